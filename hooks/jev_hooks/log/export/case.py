"""A case, and what the exact checks make of it."""

import copy
import os
import re
from typing import NamedTuple, TypeVar

from jev_hooks.claims import catalog
from jev_hooks.claims.check import check, new_report
from jev_hooks.claims.policy import Policy
from jev_hooks.claims.report import CheckedClaim
from jev_hooks.judges.direct import judge_for
from jev_hooks.privacy.redact import MASK
from jev_hooks.settings.config import HOME, JUDGE, Config
from jev_hooks.text.json_values import Json
from jev_hooks.transcript import loading, writer
from jev_hooks.transcript.model import Call, Conversation, Event, Note

One = TypeVar("One", Call, Note, Event)


class Case(NamedTuple):
    events: list[Event]
    answer: str
    project: str
    #: The checks that the project's own file requires or names.
    policy: Policy

    def as_bytes(self, about: Json | None = None) -> bytes:
        return writer.write(self.events, self.answer, self.project, about)

    def with_event(self, at: int, **fields: object) -> "Case":
        return self._replace(events=[*self.events[:at], changed(self.events[at], **fields), *self.events[at + 1 :]])


def changed(event: One, **fields: object) -> One:
    other = copy.copy(event)
    vars(other).update(fields)
    return other


def texts_of(event: Event) -> dict[str, str]:
    """The fields that hold free text, by name."""
    names = ("original", "arguments", "output", "old", "new", "command") if isinstance(event, Call) else ("text",)
    return {name: text for name in names if (text := getattr(event, name))}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def holds_text(text: str, logged: str) -> bool:
    """The text has this logged one in it, which may be cut, masked, and rid of its Markdown."""
    letters = _letters(text)
    return all(_letters(piece) in letters for piece in logged.split(MASK))


class Bench:
    """Runs the exact checks as the reader of a bug report would: with no judge, and none of the user's settings."""

    def __init__(self, folder: str) -> None:
        self._config = Config({"HOME": folder, HOME.name: folder, JUDGE.name: "off"})
        self._path = os.path.join(folder, "case.jsonl")

    def flags_in(self, conversation: Conversation, answer: str, project: str, policy: Policy) -> list[CheckedClaim]:
        judge = judge_for(self._config, "export")
        report = new_report(judge)
        check(answer, conversation, project, judge, report, policy)
        return report.flagged

    def flags(self, case: Case) -> list[CheckedClaim]:
        """From the very bytes that would be exported."""
        with open(self._path, "wb") as file:
            file.write(case.as_bytes())
        conversation = loading.read(self._path, catalog.turns(self._config))
        return self.flags_in(conversation, case.answer, conversation.cwd, case.policy)
