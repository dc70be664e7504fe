"""The evidence cut into passages of a few lines, redacted first so that no cut can split a secret."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from jev_hooks.claims.facts import Facts
from jev_hooks.claims.facts.evidence import Exhibit
from jev_hooks.text.display import one_line
from jev_hooks.transcript import withheld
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
    exhibit: Exhibit
    #: The exhibit as the judge is told of it.
    label: str
    text: str
    #: Its place among the passages of its exhibit.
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


def label_of(exhibit: Exhibit, redact: Callable[[str], str], project: str, outdated: bool = False) -> str:
    call, turn = exhibit.call, exhibit.event.turn
    notes = [
        ROLE_NOTES.get(exhibit.role, ""),
        call.status if call and call.status != "ok" else "",
        "run again since" if outdated else "",
        f"{turn} turn(s) ago" if turn else "",
    ]
    label = shortened(redact(exhibit.label), project)
    label = one_line(label if label.startswith("`") or len(label) < 90 else f"{label.split()[0]} …{label[-70:]}", 110)
    return f"{label} ({'; '.join(filter(None, notes))})" if any(notes) else label


def sendable(exhibit: Exhibit, redact: Callable[[str], str]) -> str | None:
    """Its text without secrets; None if all of it is withheld."""
    if withheld.is_secret(exhibit.event):
        return None
    may_quote_files = exhibit.call is not None and exhibit.call.kind in ("shell", "search")
    return redact(withheld.split_secret_lines(exhibit.text)[0] if may_quote_files else exhibit.text)


class Pool:
    """The passages that may be sent, from the newest exhibit back."""

    def __init__(self, facts: Facts, redact: Callable[[str], str]) -> None:
        self.passages: list[Passage] = []
        #: The whole text of each exhibit that may be sent, by its place and role.
        self.texts: dict[tuple[int, str], str] = {}
        #: They are all of this turn's evidence.
        self.is_complete = True
        self._redact, self._project = redact, facts.project
        self._seen: set[str] = set()
        self._latest_calls: dict[str, str] = {}
        self._replaced: dict[str, set[str]] = {}
        room = SEARCHED_CHARS
        for exhibit in reversed(facts.exhibits):
            if exhibit.call and exhibit.call.kind == "plan" and exhibit.call.tool.startswith(("Todo", "Task")):
                continue
            text = sendable(exhibit, redact) if room > 0 else None
            if text is None:
                self.is_complete = self.is_complete and exhibit.event.turn > 0
            else:
                room -= len(text)
                self.texts[exhibit.at, exhibit.role] = text
                self._add(exhibit, text)

    def _lines_gone(self, exhibit: Exhibit) -> set[str]:
        """The lines that later edits took out of its file."""
        call, gone = exhibit.call, self._replaced.setdefault(exhibit.event.path, set())
        if call and exhibit.role == "replaced" and call.status == "ok":
            kept = set(map(str.strip, call.new.split("\n")))
            gone.update(line for line in map(str.strip, call.old.split("\n")) if len(line) > 8 and line not in kept)
            return set()
        return gone

    def _add(self, exhibit: Exhibit, text: str) -> None:
        call = exhibit.call
        outdated = bool(call and call.command and self._latest_calls.setdefault(call.command, call.id) != call.id)
        freshness = OLDEST_WEIGHT + (1 - OLDEST_WEIGHT) / (1 + exhibit.event.turn)
        weight = ROLE_WEIGHTS.get(exhibit.role, 1.0) * (OUTDATED_WEIGHT if outdated else 1) * freshness
        label = label_of(exhibit, self._redact, self._project, outdated)
        for order, piece in enumerate(_cut(text, self._lines_gone(exhibit))):
            if piece not in self._seen:
                self._seen.add(piece)
                self.passages.append(Passage(exhibit, label, piece, order, weight))
