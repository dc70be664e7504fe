"""What the user chose when Claude asked: their recent answers, and those that they made standing."""

from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.settings.config import Config
from jev_hooks.state import stored
from jev_hooks.text.json_values import Json, as_list, as_text, objects

FORMAT = 1
MOST_RECENT = 500


class Answered(NamedTuple):
    """The user's answer to one question. The texts are redacted."""

    #: The decision on the call in which it was given.
    decision: str
    session: str
    #: Empty for a standing answer in all of the user's projects.
    project: str
    question: str
    options_id: str
    #: The options that were chosen; none if the user typed an answer.
    labels: tuple[str, ...]
    text: str
    header: str = ""
    #: The words such as "replaces" with which the chosen options were described.
    effects: tuple[str, ...] = ()


def _listed(state: Json) -> list[Answered]:
    return [
        Answered(
            decision=as_text(entry.get("decision")),
            session=as_text(entry.get("session")),
            project=as_text(entry.get("project")),
            question=as_text(entry.get("question")),
            options_id=as_text(entry.get("options_id")),
            labels=tuple(map(as_text, as_list(entry.get("labels")))),
            text=as_text(entry.get("text")),
            header=as_text(entry.get("header")),
            effects=tuple(map(as_text, as_list(entry.get("effects")))),
        )
        for entry in objects(state.get("answers"))
    ]


def load(config: Config, file: stored.StateFile) -> list[Answered]:
    """The answers in a file, oldest first. A later format could be misread, so none of it applies."""
    state = stored.read(config, file)
    return _listed(state) if state.get("v") == FORMAT else []


def set_recent(config: Config, decision: str, given: Sequence[Answered]) -> None:
    """Store the answers to one call, in place of any that it had."""
    with stored.edited(config, stored.ANSWERS) as state:
        kept = [answer for answer in _listed(state) if answer.decision != decision]
        state |= {"v": FORMAT, "answers": [answer._asdict() for answer in [*kept, *given][-MOST_RECENT:]]}


def change_standing(config: Config, added: Sequence[Answered], removed: Sequence[Answered]) -> None:
    with stored.edited(config, stored.STANDING) as state:
        if state.get("v", FORMAT) != FORMAT:
            raise Refusal(f"{stored.STANDING.path(config)} is from a later jev-hooks. Nothing was changed; upgrade.")
        kept = [answer for answer in _listed(state) if answer not in removed]
        state |= {"v": FORMAT, "answers": [answer._asdict() for answer in [*kept, *added]]}
