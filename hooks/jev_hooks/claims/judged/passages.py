"""The evidence cut into passages of a few lines. It is screened first, so that no cut can split a secret."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.ledger.evidence import EvidenceItem, evidence_in
from jev_hooks.privacy.screen import Screen
from jev_hooks.text.display import one_line
from jev_hooks.transcript.numbering import unnumbered

PASSAGE_CHARS = 520
#: Evidence fades with each turn, down to this weight.
OLDEST_WEIGHT = 0.4
#: The weight of a command's output once the command has been run again.
OUTDATED_WEIGHT = 0.6
LONGEST_LINE = 700
LINE_OVERLAP = 100
#: The newest evidence that is searched, in characters.
SEARCHED_CHARS = 1_500_000
COMMENT_STARTS = ("//", "#", "/*", "*", '"""', "'''", "--", "@")
ROLE_WEIGHTS = {"replaced": 0.6, "listed": 0.6, "context": 0.7}
ROLE_NOTES = {
    "written": "new text",
    "replaced": "old text, removed",
    "input": "input",
    "listed": "the agent's own words",
    "hearsay": "a subagent's own words",
}


class Passage(NamedTuple):
    source: EvidenceItem
    #: The source as the judge is told of it.
    label: str
    text: str
    #: Its number among the passages of its source.
    order: int
    weight: float


def _lines(text: str, gone: set[str]) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, or each part of a long one, with its code."""
    for line in map(str.strip, text.split("\n")):
        code = unnumbered(line).strip() if line[:1].isdigit() and not line.isdigit() else line
        marked = f"{line}  [since replaced]" if code in gone else line
        for start in range(0, len(marked) if code else 0, LONGEST_LINE - LINE_OVERLAP):
            if not start or start + LINE_OVERLAP < len(marked):
                yield marked[start : start + LONGEST_LINE].replace("\t", " "), code


def _cut(text: str, gone: set[str]) -> Iterator[str]:
    """Runs of lines. A comment stays with the code below it, and a docstring with the code above."""
    lines: list[str] = []
    size, in_comment = 0, False
    for line, code in _lines(text, gone):
        belongs = in_comment or code.startswith(('"""', "'''"))
        if lines and size + len(line) > (2 * PASSAGE_CHARS if belongs else PASSAGE_CHARS):
            yield "\n".join(lines)
            lines, size = [], 0
        lines.append(line)
        size, in_comment = size + len(line), code.startswith(COMMENT_STARTS)
    if lines:
        yield "\n".join(lines)


def shortened(label: str, project: str) -> str:
    return re.sub(r"^`cd \S+ *(?:&&|;|\n) *", "`", label).replace(f"{project}/", "")


def label_of(source: EvidenceItem, project: str, outdated: bool = False) -> str:
    call, turn = source.call, source.event.turn
    notes = [
        ROLE_NOTES.get(source.role, ""),
        call.status if call and call.status != "ok" else "",
        "run again since" if outdated else "",
        f"{turn} turn(s) ago" if turn else "",
    ]
    label = shortened(source.label, project)
    label = one_line(label if label.startswith("`") or len(label) < 90 else f"{label.split()[0]} …{label[-70:]}", 110)
    return f"{label} ({'; '.join(filter(None, notes))})" if any(notes) else label


class Pool:
    """The passages that may be sent, from the newest source back."""

    def __init__(self, screen: Screen, project: str) -> None:
        self.passages: list[Passage] = []
        #: The whole text of each source that may be sent, by its number and role.
        self.texts: dict[tuple[int, str], str] = {}
        #: They are all of this turn's evidence.
        self.is_complete = True
        self._project = project
        self.evidence = evidence_in(screen.conversation.events)
        self._seen: set[str] = set()
        self._latest_calls: dict[str, str] = {}
        self._replaced: dict[str, set[str]] = {}
        room = SEARCHED_CHARS
        for source in reversed(self.evidence):
            if source.call and source.call.kind == "plan" and source.call.tool.startswith(("Todo", "Task")):
                continue
            if room <= 0 or screen.is_withheld(source.event):
                self.is_complete = self.is_complete and source.event.turn > 0
            if room > 0:
                room -= len(source.text)
                self.texts[source.number, source.role] = source.text
                self._add(source, source.text)

    def _lines_gone(self, source: EvidenceItem) -> set[str]:
        """The lines that later edits took out of its file."""
        call, gone = source.call, self._replaced.setdefault(source.event.path, set())
        if call and source.role == "replaced" and call.status == "ok":
            kept = set(map(str.strip, call.new.split("\n")))
            gone.update(line for line in map(str.strip, call.old.split("\n")) if len(line) > 8 and line not in kept)
            return set()
        return gone

    def _add(self, source: EvidenceItem, text: str) -> None:
        call = source.call
        outdated = bool(call and call.command and self._latest_calls.setdefault(call.command, call.id) != call.id)
        freshness = OLDEST_WEIGHT + (1 - OLDEST_WEIGHT) / (1 + source.event.turn)
        weight = ROLE_WEIGHTS.get(source.role, 1.0) * (OUTDATED_WEIGHT if outdated else 1) * freshness
        label = label_of(source, self._project, outdated)
        for order, piece in enumerate(_cut(text, self._lines_gone(source))):
            if piece not in self._seen:
                self._seen.add(piece)
                self.passages.append(Passage(source, label, piece, order, weight))
