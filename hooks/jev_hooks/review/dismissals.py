"""The findings that the user does not want in a project, for as long as their code stays as it is."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.citations import without_locations
from jev_hooks.review.findings import without_marks
from jev_hooks.settings.config import Config
from jev_hooks.state import stored
from jev_hooks.text.json_values import Json, as_number, as_text, objects
from jev_hooks.text.terms import terms
from jev_hooks.workspace.worktrees import main_checkout

FORMAT = 1
#: With no judge, two summaries say the same if one has all the words of the other, and those are this share of its own.
SHARED_WORDS = 2 / 3
#: The same words further off than this many lines are about another statement of the function.
NEAR = 3
#: A review numbers and grades its findings anew each time.
_RANK = r"(?i)^\W*(?:(?:finding|issue|vuln)\W*)?\d+\W|\b(?:critical|high|medium|low|important|nit|pre_existing)\b"


class Dismissal(NamedTuple):
    """A finding that the user does not want to see again. Its texts come from the log, so they are redacted."""

    #: The decision and the finding in it, as `why` numbers them.
    decision: str
    item: int
    #: The main checkout, so that it holds in every worktree.
    project: str
    file: str
    line: int
    summary: str
    failure_scenario: str
    #: The fingerprint of the code at the finding's locations.
    code: str
    #: How many lines into that code the finding is.
    offset: int
    reason: str
    ts: str

    @property
    def text(self) -> str:
        return f"{self.summary}\n{self.failure_scenario}".strip()

    def is_about(self, file: str, code: str) -> bool:
        """Whether this dismissal is about that file.

        One path may be longer than the other, when a session starts in a subfolder.
        """
        is_same_file = f"/{self.file}".endswith(f"/{file}") or f"/{file}".endswith(f"/{self.file}")
        return self.code == code and is_same_file

    def is_near(self, offset: int) -> bool:
        return abs(self.offset - offset) <= NEAR

    def is_worded_like(self, summary: str, scenario: str) -> bool:
        own, other = _statement(self.summary, self.failure_scenario), _statement(summary, scenario)
        shorter, longer = sorted([terms(own), terms(other)], key=len)
        return shorter <= longer and len(shorter) >= SHARED_WORDS * len(longer)

    def is_of_the_same_finding(self, other: "Dismissal") -> bool:
        is_same_code = self.project == other.project and self.is_about(other.file, other.code)
        return (
            is_same_code and self.is_near(other.offset) and self.is_worded_like(other.summary, other.failure_scenario)
        )


def _statement(summary: str, scenario: str) -> str:
    """What a finding says is wrong. A title may be only a location and a severity."""
    said = re.sub(_RANK, "", without_locations(without_marks(summary)))
    return said if terms(said) else f"{said} {without_locations(scenario)}"


def _from(entry: Json) -> Dismissal:
    fields: Json = {name: as_text(entry.get(name)) for name in Dismissal._fields}
    fields |= {name: int(as_number(entry.get(name)) or 0) for name in ("item", "line", "offset")}
    return Dismissal(**fields)


def load(config: Config) -> list[Dismissal]:
    """The dismissals of all projects, oldest first."""
    return [_from(entry) for entry in objects(stored.read(config, stored.DISMISSALS).get("dismissals"))]


def in_project(config: Config, folder: str) -> list[Dismissal]:
    every = load(config)
    project = main_checkout(folder) if every else ""
    return [one for one in every if one.project == project]


def change(config: Config, added: Iterable[Dismissal], removed: Iterable[Dismissal]) -> None:
    """Store a change to the dismissals. Raises OSError, and changes nothing, if the file cannot be written."""
    added = list(added)
    with stored.edited(config, stored.DISMISSALS) as state:
        if (as_number(state.get("v")) or FORMAT) > FORMAT:
            path = stored.DISMISSALS.path(config)
            raise Refusal(f"{path} was written by a later jev-hooks. Nothing was changed; upgrade and run again.")
        gone = {one[:2] for one in [*added, *removed]}
        kept = [entry for entry in objects(state.get("dismissals")) if _from(entry)[:2] not in gone]
        state |= {"v": FORMAT, "dismissals": [*kept, *(one._asdict() for one in added)]}
