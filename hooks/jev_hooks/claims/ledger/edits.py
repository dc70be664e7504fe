"""Which changes alter what a program does, and whether a run has seen them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from jev_hooks.claims.ledger.effects import START, WRITE, Changed, Ran, Unknown
from jev_hooks.claims.ledger.paths import suffix
from jev_hooks.text import source

if TYPE_CHECKING:
    from jev_hooks.claims.ledger import Ledger

#: Code has no three plain words in a row, keywords apart.
_PROSE = r"(?<![\w.])(?:[A-Za-z][a-z']* ){2}[a-z]+\b"
_KEYWORDS = r"""(?x) \b(?:
    if|elif|else|for|while|return|assert|raise|throw|import|from|export|default|with|as|not|and|or
    |in|is|async|await|new|const|let|var|pub|mut|fn|func|function|def|class|struct|type|chan|public|private|protected
    |static|final|void|extends|implements|unsigned )\b"""


def _is_inside_comment(line: str, ending: str) -> bool:
    """Whether a line, seen without the rest of its file, reads as part of a long comment."""
    if line.lstrip().startswith(("* ", "*/")) or line.strip() == "*":
        return True
    if ending in ("sh", "sql", "ps1") or not set(line).isdisjoint('={}"'):
        return False
    return bool(re.search(_PROSE, re.sub(_KEYWORDS + r"|'[^']*'", "|", line[:400])))


def _fragments_differ(old: str, new: str, ending: str) -> bool:
    sides = [source.without_comments(text, ending) for text in (old, new)]
    if any(len(lines) == 1 and _is_inside_comment(lines[0], ending) for lines in sides):
        return False
    # These stand for the blocks around the fragment, so that a change of its depth shows.
    around = sorted({line[: len(line) - len(line.lstrip())] + "_" for lines in sides for line in lines[:1]}, key=len)
    before, after = ([*around, *(line for line in lines if not _is_inside_comment(line, ending))] for lines in sides)
    return source.tokens(before, ending) != source.tokens(after, ending)


@lru_cache(maxsize=1024)
def alters_code(change: Changed) -> bool:
    """Whether it changes more than comments and layout."""
    if texts := whole_texts(change):
        return source.differ(*texts, suffix(change.path))
    return (
        _fragments_differ(change.old, change.new, suffix(change.path))
        if change.how == "edit"
        else change.how == "rewrite"
    )


def whole_texts(change: Changed) -> tuple[str, str] | None:
    """The file before and after a change; None unless the transcript shows all of it."""
    original = change.call.original
    if change.how == "edit" and change.old and change.old in original:
        return original, original.replace(change.old, change.new, 1)
    return (change.old, change.new) if change.how == "write" else None


def _was_put_back(changes: list[Changed]) -> bool:
    """Whether these changes to one file undo each other."""
    if len(changes) < 2 or any(change.how == "rewrite" for change in changes):
        return False
    if (first := whole_texts(changes[0])) and (last := whole_texts(changes[-1])):
        return not source.differ(first[0], last[1], suffix(changes[0].path))
    # An edit may take in more of the text around it than the one that it undoes.
    swaps = Counter(_swapped(change.old, change.new) for change in changes)
    return all(swaps[new, old, before] == count for (old, new, before), count in swaps.items())


def _swapped(old: str, new: str) -> tuple[str, str, str]:
    """The words that an edit takes out and puts in, and the words just before them."""
    one, other = (re.findall(r"\w+|\S", side) for side in (old, new))
    start = source.shared_start(one, other)
    end = source.shared_start(one[start:][::-1], other[start:][::-1])
    gone, come = (" ".join(words[start : len(words) - end]) for words in (one, other))
    return gone, come, " ".join(one[max(0, start - 2) : start])


def standing(changes: Iterable[Changed]) -> list[Changed]:
    """The last change that alters each source file, oldest first; none for a file that may be as it was, or is gone."""
    by_file: dict[tuple[str, str], list[Changed]] = defaultdict(list)
    for change in changes:
        if change.went_through and change.how in ("restore", "delete"):
            by_file.pop((change.tree, change.path), None)
        elif change.went_through and change.is_code:
            by_file[change.tree, change.path].append(change)
    latest = (next(filter(alters_code, reversed(own)), None) for own in by_file.values() if not _was_put_back(own))
    return sorted(filter(None, latest), key=lambda change: change.at)


def can_change_outcome(path: str, run: Ran) -> bool:
    """Whether the run's tool reads files of this language."""
    if run.runners and all(runner.suffixes for runner in run.runners):
        return any(suffix(path) in runner.suffixes.split() for runner in run.runners)
    return suffix(path) not in ("sh", "sql")


class Freshness(NamedTuple):
    """How a run stands to the code as it is now."""

    #: The later changes that could alter its outcome, oldest first.
    edits: list[Changed]
    #: A later call that may have made more, where the disk could not be asked.
    unknown: Unknown | None = None


def _writers_after(run: Ran, ledger: "Ledger") -> list[Unknown]:
    """The later calls that may have changed files. A stash and its pop undo each other."""
    writers: list[Unknown] = []
    for one in (one for one in ledger.after(Unknown, run.at) if WRITE in one.could_be):
        stash = next((other for other in reversed(writers[-20:]) if other.role == "stashes"), None)
        if one.role == "unstashes" and stash:
            writers.remove(stash)
        else:
            writers.append(one)
    return writers


def _lost_since(run: Ran, writers: list[Unknown], ledger: "Ledger") -> list[Changed]:
    """The files that git put back after the run, and that held this turn's uncommitted work when it ran."""
    restores = {one.at for one in writers if one.role == "restores"}
    commits = [did.at for did in ledger.steps("committed", ledger.turn_start)] if restores else []
    worked_on = {one.path for one in ledger.own_code_changes if max(commits, default=START) < one.at < run.at}
    return [one for one in ledger.own_code_changes if one.at in restores and one.path in worked_on]


def _unnamed(run: Ran, writers: list[Unknown], ledger: "Ledger") -> Freshness:
    """By the disk if it can tell, and otherwise by what the calls themselves show."""
    if ledger.is_live:
        from jev_hooks.claims.ledger.disk import changes_on_disk

        if (found := changes_on_disk(run, writers, ledger)) is not None:
            return Freshness(found)
    named = {one.at for one in ledger.after(Changed, run.at) if "*" not in one.path}
    written = (one for one in writers if one.has_written and one.at not in named)
    return Freshness(
        [Changed(one.at, one.call, "code", "rewrite", True, True, run.tree) for one in written], writers[-1]
    )


def freshness(run: Ran, ledger: "Ledger") -> Freshness:
    """It is worked out once for a run, since it may ask the disk."""
    if (run.at, run.kind) not in ledger.known_freshness:
        ledger.known_freshness[run.at, run.kind] = _freshness(run, ledger)
    return ledger.known_freshness[run.at, run.kind]


def _freshness(run: Ran, ledger: "Ledger") -> Freshness:
    changes, writers = ledger.after(Changed, run.at), _writers_after(run, ledger)
    # What is pulled into another branch says nothing against the one that was checked.
    switch = next((one for one in writers if one.role == "switches"), None)
    brought_in = {one.at for one in writers if switch and one.role == "updates" and one.at > switch.at}
    in_tree = (one for one in changes if one.tree == run.tree and one.at not in brought_in)
    edits = [
        edit for edit in standing(in_tree) or _lost_since(run, writers, ledger) if can_change_outcome(edit.path, run)
    ]
    if edits or not writers or switch:
        return Freshness(edits, writers[-1] if writers else None)
    return _unnamed(run, writers, ledger)
