"""The evidence cut into passages of a few lines, redacted first so that no cut can split a secret."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from jev_hooks.claims.evidence import Evidence, Source
from jev_hooks.text.display import one_line
from jev_hooks.transcript import withheld

PASSAGE_CHARS = 480
#: Evidence fades with each turn, down to this weight.
OLDEST_WEIGHT = 0.4
LONGEST_LINE = 700
#: The newest evidence that is searched, in characters.
SEARCHED_CHARS = 1_500_000
COMMENT_STARTS = ("//", "#", "/*", "*", '"""', "'''", "--", "@")
ROLE_WEIGHTS = {"replaced": 0.6, "listed": 0.6, "context": 0.7}


class Passage(NamedTuple):
    source: Source
    #: The source as the judge is told of it.
    label: str
    text: str
    #: Its place among the passages of its source.
    order: int
    weight: float


def _code(line: str) -> str:
    """The line without the number that Read puts before it."""
    return re.sub(r"^\d+[\t→]", "", line).strip()


def _cut(text: str, gone: frozenset[str]) -> Iterator[str]:
    """Runs of lines. A comment stays with the code below it, and a docstring with the code above."""
    lines: list[str] = []
    size, in_comment = 0, False
    for raw in text.split("\n"):
        line = raw.strip()
        code = _code(line) if line[:1].isdigit() else line
        if not code or (code.isdigit() and line != code):
            continue
        if code in gone:
            line += "  [since replaced]"
        for start in range(0, len(line), LONGEST_LINE - 100) if len(line) > LONGEST_LINE else (0,):
            held = (in_comment or code.startswith(('"""', "'''"))) and size < 2 * PASSAGE_CHARS
            if size >= PASSAGE_CHARS and not held:
                yield "\n".join(lines)
                lines, size = [], 0
            lines.append(line[start : start + LONGEST_LINE].replace("\t", " "))
            size += len(lines[-1])
        in_comment = code.startswith(COMMENT_STARTS)
    if lines:
        yield "\n".join(lines)


def _label(source: Source, redact: Callable[[str], str], outdated: bool) -> str:
    call = source.call
    notes = [
        {
            "written": "new text",
            "replaced": "old text, removed",
            "input": "input",
            "listed": "the agent's own words",
        }.get(source.role, "")
    ]
    notes.append(call.status if call and call.status != "ok" else "")
    notes.append("run again since" if outdated else "")
    notes.append(f"{source.turn} turn(s) ago" if source.turn else "")
    label = redact(source.label)
    label = one_line(label if label.startswith("`") or len(label) < 90 else f"{label.split()[0]} …{label[-70:]}", 140)
    return f"{label} ({'; '.join(filter(None, notes))})" if any(notes) else label


def passages(evidence: Evidence, redact: Callable[[str], str]) -> tuple[list[Passage], bool]:
    """The passages that may be sent, newest source first, and whether they are all of this turn's evidence."""
    found: list[Passage] = []
    seen: set[str] = set()
    commands: dict[str, str] = {}
    replaced: dict[str, frozenset[str]] = {}
    room, complete = SEARCHED_CHARS, True
    for source in reversed(evidence.sources):
        call = source.call
        if call and call.tool.startswith(("Todo", "Task")) and call.kind == "plan":
            continue
        if room <= 0 or withheld.is_secret(evidence.conversation.events[source.at]):
            complete = complete and source.turn > 0
            continue
        room -= len(source.text)
        text = withheld.split_secret_lines(source.text)[0] if call and call.kind in ("shell", "search") else source.text
        outdated = bool(call and call.command and commands.setdefault(call.command, call.id) != call.id)
        gone = replaced.get(source.path, frozenset())
        if call and source.role == "replaced" and call.status == "ok":
            lost = {line.strip() for line in call.old.split("\n")} - {line.strip() for line in call.new.split("\n")}
            replaced[source.path] = gone | {line for line in lost if len(line) > 8}
        own = bool(call and call.kind in ("edit", "write") and source.role == "written")
        weight = (
            ROLE_WEIGHTS.get(source.role, 1.0)
            * (0.6 if outdated else 1)
            * (OLDEST_WEIGHT + (1 - OLDEST_WEIGHT) / (1 + source.turn))
        )
        label = _label(source, redact, outdated)
        kept = frozenset(line.strip() for line in call.new.split("\n")) if own and call else frozenset()
        for order, piece in enumerate(_cut(redact(text), gone - kept)):
            if piece not in seen:
                seen.add(piece)
                found.append(Passage(source, label, piece, order, weight))
    return found, complete
