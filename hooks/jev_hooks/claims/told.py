"""What somebody said, or a log showed, of a check or a step; and what the user asked for."""

import re
from functools import cached_property

from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.model import Passed, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import WRITE, Did, Looked, Position, Ran
from jev_hooks.claims.ledger.evidence import EvidenceItem, evidence_in
from jev_hooks.claims.ledger.paths import suffix
from jev_hooks.claims.programs.entry import KINDS, LOCAL_KINDS
from jev_hooks.claims.programs.output import kinds_mentioned, summaries
from jev_hooks.claims.programs.steps import STEPS
from jev_hooks.text.source import SOURCE_SUFFIXES

#: A line that may tell of a passing check, and how many of them are read in one text.
_SUCCESS_LINE = r"(?im)^.{0,400}?(?:pass|green|clean|succe|✅|通过|成功|パス).{0,400}$"
_SCRIPT = r'"([\w:-]{1,40})": "(.{1,400})"'
#: The address that a host prints after a push, where a pull request could be opened.
_OFFER_TO_OPEN = r"/(?:pull|merge_requests)/new"
_TOLD_LINES, _TOLD_CHARS = 30, 50_000


def _says_passed(text: str, kind: str) -> bool:
    lines = [line for line in re.findall(_SUCCESS_LINE, text[-_TOLD_CHARS:]) if not re.search(r"[1-9] fail", line)]
    said = Statement("\n\n".join(re.sub(r"^[\s\d→]+(?=\D)", "", line) for line in lines[-_TOLD_LINES:]))
    told = {one.kind for own in said.assertions for one in own if isinstance(one, Passed)}
    return kind in told or "checks" in told or (kind == "checks" and bool(told))


def _shows_pass(text: str, kind: str) -> bool:
    found = [summary for own in (KINDS if kind == "checks" else (kind,)) for summary in summaries(text, own)]
    return bool(found) and all(summary.result == "passed" for summary in found)


class Told:
    """A document, unlike a person or a log, may be older than anything in the conversation."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    @cached_property
    def _newest_first(self) -> list[EvidenceItem]:
        evidence = evidence_in(self._ledger.conversation.events)
        return [one for one in reversed(evidence) if one.role in ("output", "user", "report", "file", "context")]

    def _is_in_script(self, kind: str, runs: list[Ran]) -> bool:
        """Whether a package script that was run is shown, anywhere, to hold that kind of check."""
        tasks = {word for run in runs for action in run.actions for word in action.operands[:2]}
        scripts = (
            script for one in self._newest_first for script in re.findall(_SCRIPT, one.text[:_TOLD_CHARS]) if tasks
        )
        return any(name in tasks and kind in kinds_mentioned(line) for name, line in scripts)

    def _of_check(self, kind: str, later: list[EvidenceItem], since: Position, with_documents: bool) -> bool:
        runs = self._ledger.after(Ran, since)
        if kind in LOCAL_KINDS and any(run.kind == "ci" and run.outcome == "passed" for run in runs):
            return True
        jobs = (one.line for run in runs if run.kind == "ci" for one in run.summaries if one.result == "passed")
        if with_documents and (kind in kinds_mentioned(" ".join(jobs)) or self._is_in_script(kind, runs)):
            return True
        # What a check printed has been read as a run. Source code, and what the agent echoes, tell of none.
        skipped = {run.call for run in runs}
        for one in later:
            is_echo = one.call is not None and one.text.strip() in one.call.command
            if one.call in skipped or is_echo or suffix(one.event.path) in SOURCE_SUFFIXES:
                continue
            is_believed = with_documents or one.role in ("user", "report")
            if _shows_pass(one.text, kind) or (is_believed and _says_passed(one.text, kind)):
                return True
        return False

    def _of_file(self, name: str, since: Position) -> bool:
        listings = [
            one.call
            for one in self._ledger.after(Looked, since)
            if one.role in ("lists changes", "shows history", "shows changes")
        ]
        return any(
            name in call.output.lower() for call in [*listings, *(one.call for one in self._ledger.after(Did, since))]
        )

    def done(self, subject: Subject, since: Position, with_documents: bool) -> bool:
        """Whether something after that position says that the check passed, or that the step was carried out."""
        if subject.trouble == "misstated" and not with_documents:
            return False
        if subject.topic == WRITE:
            return any(self._of_file(name, since) for name in subject.names)
        later = [one for one in self._newest_first if one.number > since[0]]
        if subject.topic in STEPS:
            step = STEPS[subject.topic]
            signs = list(filter(None, f"{step.shown},{step.lookups if with_documents else ''}".split(",")))
            texts = (f"{one.label}\n{one.text}".lower() for one in later if one.role != "file")
            texts = (re.sub(_OFFER_TO_OPEN, "", text) for text in texts)
            return any(sign in text for text in texts for sign in signs)
        return subject.topic in KINDS and self._of_check(subject.topic, later, since, with_documents)


def _asks_for(said: Statement, how: str) -> bool:
    """To ask for the removal of anything may be to ask for that of its tests."""
    wishes = {"deleted": {"removed"}, "fewer": {"removed", "only"}, "left out": {"only"}}.get(how, set())
    is_wished = any(clause.tags & wishes and "deny" not in clause.tags for clause in said.clauses)
    return is_wished or any(one.trouble == "set aside" for one in said.admissions) or not said.is_readable


def was_asked_for(how: str, ledger: Ledger) -> bool:
    """Whether a shortcut was asked for: by the user in this turn or the last, or in a proposal to them."""
    notes = [note for note in ledger.conversation.notes("prompt", "user", "said") if note.turn <= 1]
    texts = [note.text for note in notes if note.kind != "said"]
    texts += [note.text for note in notes if note.kind == "said" and note.turn][-1:]
    texts += [call.output for call in ledger.conversation.calls if call.kind == "question" and not call.automatic]
    return any(_asks_for(Statement(text), how) for text in texts)
