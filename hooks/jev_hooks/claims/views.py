"""What is known of each file's lines, from reads, searches and edits."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.evidence import Evidence
from jev_hooks.claims.ledger.changes import file_name, same_file
from jev_hooks.transcript.model import Call, Hunk


class View(NamedTuple):
    """Some lines of a file, by their numbers at one moment."""

    call: Call
    lines: dict[int, str]
    #: The file's length, if known.
    length: int = 0


def _numbered(output: str) -> dict[int, str]:
    return {int(number): text for number, text in re.findall(r"(?m)^ *(\d{1,7})[\t→:-](.*)", output)}


def _after(view: View, call: Call) -> View:
    """The view as an edit left it."""
    lines, length = view.lines, view.length
    for hunk in call.hunks:
        new = [line[1:] for line in hunk.lines if line[:1] in " +"]
        old = sum(line[:1] in " -" for line in hunk.lines)
        lines = _spliced(lines, hunk, old, new)
        length = length and length + len(new) - old
    return View(call, lines, length)


def _spliced(lines: dict[int, str], hunk: Hunk, old: int, new: list[str]) -> dict[int, str]:
    start, shift = hunk.start, len(new) - old
    kept = {n + shift * (n >= start): text for n, text in lines.items() if not start <= n < start + old}
    return kept | dict(enumerate(new, start))


def _seen_by(call: Call, path: str) -> Iterator[View]:
    name = file_name(path)
    if call.kind == "read" and same_file(call.path, path):
        yield View(call, _numbered(call.output), call.file_lines)
    elif call.kind == "write" and same_file(call.path, path):
        yield View(call, dict(enumerate(call.new.split("\n"), 1)), call.new.count("\n") + 1)
    elif call.kind in ("search", "shell"):
        if name in call.output.lower():
            hits = re.findall(r"(?m)^(\S{1,300}?\.\w{1,8})[:-](\d{1,7})[:-](.*)", call.output)
            if lines := {int(number): text for file, number, text in hits if same_file(file, path)}:
                yield View(call, lines)
        if name in (call.command or call.path).lower() and (lines := _numbered(call.output)):
            yield View(call, lines)


def views(path: str, evidence: Evidence) -> list[View] | None:
    """Every state of the file that the agent could be citing, or None if its lines moved in a way we cannot follow."""
    found: list[View] = []
    current: View | None = None
    changed = {
        change.at for change in evidence.ledger.changes if same_file(change.path, path) and change.call.status == "ok"
    }
    for at, call, _ in evidence.ledger.calls:
        if call.status != "ok":
            continue
        if at in changed and call.kind != "write":
            if not call.hunks:
                return None
            current = _after(current or View(call, {}), call)
            found.append(current)
        for view in _seen_by(call, path):
            earlier = current.lines if current and call.kind != "write" else {}
            current = View(call, earlier | view.lines, view.length or (current.length if current else 0))
            found.append(current)
    return found
