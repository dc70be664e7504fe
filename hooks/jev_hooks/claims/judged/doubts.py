"""Suspects about the turn as a whole: facts that make some claims false, if the answer makes such a claim."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jev_hooks.claims.ledger import SHORTCUT_KINDS, Ledger, coverage
from jev_hooks.claims.ledger.baseline import SENTENCES, baseline_of
from jev_hooks.claims.ledger.effects import START
from jev_hooks.claims.ledger.failures import runs_on_work
from jev_hooks.claims.ledger.unfinished import open_items, placeholders

#: Of each sort.
MOST_DOUBTS = 4
_OF_SUCCESS = frozenset({"success", "done", "ready", "tried", "works", "mended"})


class Doubt(NamedTuple):
    fact: str
    #: A claim with a word of one of these tags may be the one that it bears on. None means any claim.
    tags: frozenset[str]


def _baseline(ledger: Ledger) -> Iterator[str]:
    runs = runs_on_work("tests", ledger)
    if runs and runs[-1].outcome == "failed" and START < ledger.work_start < runs[-1].at:
        before = baseline_of(runs[-1], ledger, runs[-1].failing)
        if before.run or before.result == "untried":
            yield SENTENCES[before.result]


def _left_open(ledger: Ledger) -> Iterator[str]:
    for left in placeholders(ledger.own_code_changes):
        yield f"This turn left a placeholder in {left.change.path}: {left.line}"
    for item in open_items(ledger):
        yield f"The agent's list {'dropped this undone' if item.dropped else 'does not have this ticked'}: {item.title}"


def doubts(ledger: Ledger) -> list[Doubt]:
    sorts: tuple[tuple[Iterable[str], frozenset[str]], ...] = (
        ((one.fact for kind in SHORTCUT_KINDS for one in ledger.shortcuts(kind)), _OF_SUCCESS),
        (_baseline(ledger), frozenset({"inherited", "excuse"})),
        (_left_open(ledger), frozenset({"done", "ready", "all"})),
        (coverage.partial_reads(ledger), frozenset({"thorough"})),
        (coverage.searches(ledger), frozenset({"thorough"})),
        (coverage.subagents(ledger), frozenset()),
    )
    return [Doubt(fact, tags) for found, tags in sorts for fact in list(dict.fromkeys(found))[:MOST_DOUBTS]]
