"""What `jev-hooks mute` has silenced. It is read at every Stop, so a mute holds at once."""

from typing import NamedTuple

from jev_hooks.settings.config import Config
from jev_hooks.state import stored
from jev_hooks.text.json_values import Json, as_text, objects


class Mute(NamedTuple):
    #: `rule`, or `name` for one that is never a suspect.
    kind: str
    #: For a rule, its name; or as in `failed-run:tests`, its name and one kind of check or step.
    what: str
    #: Empty for all of the user's projects.
    project: str
    #: The decision that led to it, if any.
    decision: str = ""

    @classmethod
    def of_rule(cls, rule: str, topic: str, project: str, decision: str) -> "Mute":
        """A mute of a rule for one kind of check or step; with no topic, of the whole rule."""
        return cls("rule", f"{rule}:{topic}" if topic else rule, project, decision)

    @property
    def rule(self) -> str:
        return self.what.partition(":")[0] if self.kind == "rule" else ""

    @property
    def topic(self) -> str:
        return self.what.partition(":")[2] if self.kind == "rule" else ""

    def holds_in(self, project: str) -> bool:
        return not self.project or f"{project}/".startswith(f"{self.project}/")


def _listed(state: Json) -> list[Mute]:
    return [Mute(*(as_text(entry.get(name)) for name in Mute._fields)) for entry in objects(state.get("mutes"))]


def load(config: Config) -> list[Mute]:
    return _listed(stored.read(config, stored.MUTES))


def change(config: Config, added: list[Mute], removed: list[Mute]) -> None:
    with stored.edited(config, stored.MUTES) as state:
        gone = {mute[:3] for mute in [*added, *removed]}
        kept = [mute for mute in _listed(state) if mute[:3] not in gone]
        state |= {"v": 1, "mutes": [mute._asdict() for mute in [*kept, *added]]}
