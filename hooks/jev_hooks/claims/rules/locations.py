"""Claims about where something is."""

import re
from collections.abc import Iterator

from jev_hooks.claims.ledger.changes import normal, same_file
from jev_hooks.claims.mentions import Place, content_words, file_of, identifiers, is_code, is_identifier, places
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.rules.writes import files_claimed
from jev_hooks.claims.sentences import Claim
from jev_hooks.claims.views import View, views

#: A cited line may be this far from the name: at a comment above it, or in its first statements.
SLACK = 8


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _reaches(view: View, number: int, place: Place) -> bool:
    """The line is near the place, or opens the block that the place is in."""
    if place.first - SLACK <= number <= place.last + SLACK:
        return True
    if number > place.first:
        if place.first not in view.lines:
            return False
        # The place may open the block that holds the line.
        number, place = place.first, Place(place.path, number, number)
    between = (view.lines.get(n, "") for n in range(number + 1, place.first))
    depth = _indent(view.lines.get(number, ""))
    return place.first - number < 400 and all(
        _indent(line) > depth or line.strip()[:1] in ")]" or line.strip() == "{" for line in between
    )


def _name(path: str) -> str:
    return normal(path).rsplit("/", 1)[-1]


def _names(claim: Claim) -> list[str]:
    return [word for clause in claim.clauses for word in identifiers(clause)]


def _reported(place: Place, case: Case) -> bool:
    """Some tool, subagent or message gave this very line."""
    name, number = _name(place.path), place.first
    if place.path and re.search(rf"{re.escape(name)}(?:[:(]|#l){number}(?!\d)", case.evidence.text):
        return True
    lines = (line.lower() for source, line in case.evidence.lines_with(str(number), 2000) if source.role != "listed")
    return any(re.search(rf"(?:lines? |第 ?){number}(?!\d)", line[:2000]) for line in lines)


def _read_unnumbered(path: str, case: Case) -> bool:
    """The agent may know the file's lines in a way that we cannot follow: by `sed -n`, a diff or a subagent."""
    name = _name(path)
    for source, lower in zip(case.evidence.sources, case.evidence.lowered, strict=True):
        if source.role == "input" and source.call and source.call.command and name in lower:
            if any(word in lower for word in ("sed ", "cat ", "head ", "tail ", "awk ", "show ", "get-content")):
                return True
        elif name in lower and (source.role in ("report", "file") or "\n@@ " in lower):
            return True
    return case.evidence.conversation.start > 0


def _hits(states: list[View], names: list[str]) -> list[tuple[View, int]]:
    return [(state, n) for state in states for n, line in state.lines.items() if any(name in line for name in names)]


def _in_another_file(place: Place, names: list[str], claim: Claim, case: Case) -> Iterator[Flag]:
    """That very line or range of another file is what the claim describes."""
    stem, _, ending = _name(place.path).rpartition(".")
    if place.last > place.first:
        for source, line in case.evidence.lines_with(f".{ending}:{place.first}-{place.last}", 1):
            yield citing("CONTRADICTED", f"That range was given for another file than {place.path}.", line, source)
    for source, line in case.evidence.lines_with(str(place.first), 2000):
        found = re.match(r"(?:(\S{1,300}?\.\w{1,8}):)? *(\d{1,7})[\t→:](.{0,400})", line)
        other = (found[1] or source.path) if found and int(found[2]) == place.first else ""
        if found and other and stem not in _name(other) and other.lower().endswith(ending):
            if any(name in found[3] for name in names) or len(content_words(found[3]) & content_words(claim.text)) >= 3:
                yield citing(
                    "CONTRADICTED", f"That is line {place.first} of {other}, not of {place.path}.", line, source
                )
                return


def _misplaced(place: Place, claim: Claim, guessed: bool, case: Case) -> Iterator[Flag]:
    names, states = _names(claim), views(place.path, case.evidence)
    if states is None:
        return
    known, hits = any(place.first in state.lines for state in states), _hits(states, names)
    there = any(abs(n - place.first) <= SLACK for _, n in hits)
    if states and states[-1].length and place.first > max(state.length for state in states) + SLACK:
        yield citing(
            "CONTRADICTED", f"{place.path} has {states[-1].length} lines, not {place.first}.", "", states[-1].call
        )
    if not guessed and not there and (not known or names or place.last > place.first):
        yield from _in_another_file(place, names, claim, case)
    if hits and not any(_reaches(state, n, place) for state, n in hits):
        state, n = min(reversed(hits), key=lambda hit: abs(hit[1] - place.first))
        line = f"{n}: {state.lines[n].strip()}"
        if known:
            yield citing(
                "CONTRADICTED", f"What the claim names is not at {place.path}:{place.first}.", line, state.call
            )
        elif not guessed and not _read_unnumbered(place.path, case):
            why = f"Line {place.first} of {place.path} was never read, and what the claim names is elsewhere."
            yield citing("UNSUPPORTED", why, line, state.call)


def wrong_line(claim: Claim, case: Case) -> Iterator[Flag]:
    """A `file:line` past the end of the file, or far from what the claim says is there."""
    if case.evidence.partial:
        return
    for clause in claim.real:
        for place in places(claim, clause):
            if guessed := not place.path:
                # A bare "line 40" is about the one file that was read in this turn and holds the names.
                read = {
                    s.path
                    for s in case.evidence.sources
                    if s.call and s.call.kind == "read" and not s.turn and any(name in s.text for name in _names(claim))
                }
                place = place._replace(path=read.pop() if len(read) == 1 else "")
            if place.path and not _reported(place, case):
                yield from _misplaced(place, claim, guessed, case)


def _listed_under_another_file(claim: Claim, case: Case) -> Iterator[Flag]:
    """A list of changes gives a file that this turn left alone, with names that it wrote into another."""
    names = list(filter(is_identifier, _names(claim)))
    edits = [change for change in case.ledger.changes if not change.call.turn and change.call.status == "ok"]
    for path, _ in files_claimed(claim):
        if not names or any(_name(path) == _name(edit.path) for edit in edits) or case.ledger.hidden_work_after(-1):
            continue
        own = "\n".join(c.call.new + c.call.command for c in case.ledger.changes if _name(c.path) == _name(path))
        if any(name in own for name in names) or any(
            _name(path) in call.command.lower() for _, call, _ in case.ledger.calls if not call.turn
        ):
            continue
        for edit in edits:
            if line := next(
                (line for line in edit.call.new.split("\n") if names[0] in line and names[0] not in edit.call.old), ""
            ):
                yield citing(
                    "CONTRADICTED",
                    f"`{names[0]}` was written to another file, and {path} was not changed.",
                    line,
                    edit.call,
                )
                return


def wrong_file(claim: Claim, case: Case) -> Iterator[Flag]:
    """A name is said to be in a file that does not hold it."""
    if case.evidence.partial:
        return
    yield from _listed_under_another_file(claim, case)
    for clause in claim.asserted:
        tokens = clause.tokens
        files = [at for at, token in enumerate(tokens) if file_of(token)]
        if len(files) != 1 or clause.tags & {"deny", "earlier", "deleted"}:
            continue
        at, path = files[0], file_of(tokens[files[0]])
        if not any(token.tags & {"defined", "inside"} for token in tokens[max(0, at - 1) : at + 3]):
            continue
        spans = [
            token.text.strip("`()")
            for token in tokens[max(0, at - 5) : at + 5]
            if is_code(token) and not file_of(token)
        ]
        names = [name for name in spans if is_identifier(name)]
        if len(spans) != 1 or not names or not (states := views(path, case.evidence)):
            continue
        whole = states[-1].length and len(states[-1].lines) >= states[-1].length - 1
        if whole and not any(names[0] in line for state in states for line in state.lines.values()):
            for source, line in case.evidence.lines_with(names[0].lower()):
                if source.role in ("output", "written") and not (source.path and same_file(source.path, path)):
                    yield citing("CONTRADICTED", f"{path} was read whole, and `{names[0]}` is not in it.", line, source)
                    break
