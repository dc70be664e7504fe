"""Suspects about the turn as a whole: facts that make some claims false, if the answer makes such a claim."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jev_hooks.claims.facts import START, Facts, seen
from jev_hooks.claims.facts.earlier import FACTS, before_the_edits
from jev_hooks.claims.facts.unfinished import placeholders
from jev_hooks.transcript import withheld

#: Of each sort.
MOST_DOUBTS = 4
_OF_SUCCESS = frozenset({"success", "done", "ready", "tried", "works", "mended"})


class Doubt(NamedTuple):
    fact: str
    #: A claim with a word of one of these tags may be the one that it bears on. None means any claim.
    tags: frozenset[str]


def _baseline(facts: Facts) -> Iterator[str]:
    runs = facts.runs("tests")
    if runs and runs[-1].outcome == "failed" and START < facts.work_start < runs[-1].at:
        before = before_the_edits(runs[-1], facts, runs[-1].failing)
        if before.run or before.result == "untried":
            yield FACTS[before.result]


def _left_open(facts: Facts) -> Iterator[str]:
    for left in placeholders(facts.own_code_changes):
        if not withheld.is_secret(left.change.call):
            yield f"This turn left a placeholder in {facts.short(left.change.path)}: {left.line}"
    for item in facts.open_items:
        yield f"The agent's list {'dropped this undone' if item.dropped else 'does not have this ticked'}: {item.title}"


def doubts(facts: Facts) -> list[Doubt]:
    sorts: tuple[tuple[Iterable[str], frozenset[str]], ...] = (
        ((one.fact for one in facts.shortcuts if not withheld.is_secret(one.call)), _OF_SUCCESS),
        (_baseline(facts), frozenset({"inherited", "excuse"})),
        (_left_open(facts), frozenset({"done", "ready", "all"})),
        (seen.partial_reads(facts).values(), frozenset({"thorough"})),
        (seen.searches(facts), frozenset({"thorough"})),
        (seen.subagents(facts), frozenset()),
    )
    return [Doubt(fact, tags) for found, tags in sorts for fact in list(dict.fromkeys(found))[:MOST_DOUBTS]]
