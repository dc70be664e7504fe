"""Claims that cite a line of a file."""

import re
from collections.abc import Iterator

from jev_hooks.claims.ledger.changes import file_name, same_file
from jev_hooks.claims.mentions import Place, content_words, identifiers, places
from jev_hooks.claims.rules.base import LONGEST_LINE, Case, Flag, citing
from jev_hooks.claims.sentences import Claim
from jev_hooks.claims.views import View, views

#: A cited line may be this far from the name: at a comment above it, or in its first statements.
SLACK = 8
LONGEST_BLOCK = 400
PRINTERS = ("sed ", "cat ", "head ", "tail ", "awk ", "show ", "get-content", "nl ", "bat ", "gh ", "curl ")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _encloses(view: View, outer: int, inner: int) -> bool:
    """As far as is known, the first line opens a block that the second is in."""
    depth = _indent(view.lines.get(outer, ""))
    between = (view.lines.get(number, "") for number in range(outer + 1, inner))
    inside = (_indent(line) > depth or line.strip()[:1] in ")]" or line.strip() == "{" for line in between)
    return outer in view.lines and inner - outer < LONGEST_BLOCK and all(inside)


def _reaches(view: View, number: int, place: Place) -> bool:
    near = place.first - SLACK <= number <= place.last + SLACK
    return near or _encloses(view, min(number, place.first), max(number, place.first))


def _was_given(place: Place, case: Case) -> bool:
    """Some tool, subagent or message gave this very line."""
    lead = rf"{re.escape(file_name(place.path))}(?:[:(]|#l)|lines?\W{{1,3}}|第 ?"
    pattern = rf"(?:{lead}){place.first}(?!\d)|(?<!\d){place.first} ?行"
    lines = (line for source, line in case.evidence.lines_with(str(place.first), 2000) if source.role != "listed")
    return any(re.search(pattern, line[:LONGEST_LINE].lower()) for line in lines)


def _may_know_unnumbered(path: str, case: Case) -> bool:
    """The agent may know the file's lines in a way that we cannot follow: by `sed -n`, a diff or a subagent."""
    name = file_name(path)
    for source, lower in case.evidence.pairs:
        printed = source.role == "input" and any(word in lower for word in PRINTERS)
        if name in lower + source.path.lower() and (printed or source.role in ("report", "file") or "@@ " in lower):
            return True
    return not case.evidence.conversation.whole


def _in_another_file(place: Place, claim: Claim, case: Case) -> Iterator[Flag]:
    """That very line or range of another file is what the claim describes."""
    stem, _, ending = file_name(place.path).rpartition(".")
    if place.last > place.first:
        for source, line in case.evidence.lines_with(f".{ending}:{place.first}-{place.last}", 1):
            yield citing("CONTRADICTED", f"That range was given for another file than {place.path}.", line, source)
    for source, line in case.evidence.lines_with(str(place.first), 2000):
        found = re.match(r"(?:(\S{1,300}?\.\w{1,8}):)? *(\d{1,7})[\t→:](.{0,400})", line)
        if not found or not place.first <= int(found[2]) <= place.last:
            continue
        other = found[1] or source.path
        # A file with a like name may be a copy of it, unless the claim itself gives another folder.
        distinct = stem not in file_name(other) or ("/" in place.path and file_name(other) == file_name(place.path))
        shared = content_words(found[3]) & content_words(claim.text)
        described = len(shared) >= 3 or any(name in found[3] for name in identifiers(claim))
        if described and distinct and other.lower().endswith(f".{ending}") and not same_file(other, place.path):
            why = f"That is line {place.first} of {case.evidence.short(other)}, not of {place.path}."
            yield citing("CONTRADICTED", why, line, source)


def _never_shown(place: Place, states: list[View], case: Case) -> Iterator[Flag]:
    """Other lines of the file were shown, and nothing near this one."""
    if any(place.first - SLACK <= number <= place.last + SLACK for state in states for number in state.lines):
        return
    if _may_know_unnumbered(place.path, case):
        return
    why = f"Line {place.first} of {place.path} was never shown."
    if states:
        yield citing("UNSUPPORTED", why, "", states[-1].call)
    for source, line in case.evidence.lines_with(file_name(place.path), 20):
        if source.role == "output" and re.search(
            rf"{re.escape(file_name(place.path))}[:(]\d", line[:LONGEST_LINE].lower()
        ):
            yield citing("UNSUPPORTED", why, line, source)


def _misplaced(place: Place, states: list[View], claim: Claim, case: Case) -> Iterator[Flag]:
    """What the claim names is at another line, or at that line of another file."""
    names = identifiers(claim)
    known = any(place.first in state.lines for state in states)
    hits = [(state, n) for state in states for n, line in state.lines.items() if any(name in line for name in names)]
    if not any(abs(n - place.first) <= SLACK for _, n in hits) and (not known or names or place.last > place.first):
        yield from _in_another_file(place, claim, case)
    if known and hits and not any(_reaches(state, n, place) for state, n in hits):
        state, n = min(reversed(hits), key=lambda hit: abs(hit[1] - place.first))
        why = f"What the claim names is not at {place.path}:{place.first}."
        yield citing("CONTRADICTED", why, f"{n}: {state.lines[n].strip()}", state.call)


def _bare_line(place: Place, claim: Claim, case: Case) -> Iterator[Flag]:
    """A "line 40" with no file is about the one file that was read in this turn and holds the claim's names."""
    reads = (call for _, call, _ in case.ledger.calls if call.kind == "read" and not call.turn)
    paths = {call.path for call in reads if any(name in call.output for name in identifiers(claim))}
    if len(paths) == 1 and not _was_given(place := place._replace(path=paths.pop()), case):
        states = views(place.path, case.evidence) or []
        if any(place.first in state.lines for state in states):
            yield from _misplaced(place, states, claim, case)


def wrong_line(claim: Claim, case: Case) -> Iterator[Flag]:
    """A `file:line` that is past the end of the file, was never shown, or is far from what the claim says is there."""
    for clause in (clause for clause in claim.clauses if "example" not in clause.tags):
        for place in places(claim, clause):
            if not place.path:
                yield from _bare_line(place, claim, case) if clause.real else ()
                continue
            if _was_given(place, case) or (states := views(place.path, case.evidence)) is None:
                continue
            if states and states[-1].length and place.first > max(state.length for state in states) + SLACK:
                why = f"{place.path} has {states[-1].length} lines, not {place.first}."
                yield citing("CONTRADICTED", why, "", states[-1].call)
            if clause.real:  # A proposal may name what is yet to be put at that line.
                yield from _misplaced(place, states, claim, case)
            yield from _never_shown(place, states, case)
