"""Find the passages that bear on a claim, including the one that would disprove it."""

import math
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from jev_hooks.claims.passages import Passage
from jev_hooks.claims.sentences import Claim
from jev_hooks.text.lexicon import is_unspaced

STOP_WORDS = frozenset(
    """a an the and or but of to in on at by for with from as is are was were be been it its this that these those
    i we you now also so not no has have had do does did which there their them they than then into all""".split()
)
#: Words that tools print for what a claim says in other words, or in another language.
RELATED = {
    "tests": "test pass fail ran ok",
    "build": "build compil error",
    "lint": "lint issu error",
    "types": "error typecheck tsc mypy",
    "ci": "conclusion statu success check",
    "committed": "commit git chang",
    "pushed": "push origin branch ahead",
    "merged": "merg",
    "opened": "pull pr",
}
CONTEXT_WEIGHT = 0.35
#: How much a word still counts once a chosen passage holds it. The rest of the claim then gets its turn.
REPEAT_WEIGHT = 0.85
#: The share of its score that each of the best few passages lends to its neighbours.
NEIGHBOUR_WEIGHT = 0.1
LIFTING = 4
CANDIDATES = 120
#: Old evidence is sent only if it shares at least this much of the claim, so that another topic cannot block it.
LEAST_OLD_COVERAGE = 0.12


class Found(NamedTuple):
    passages: list[Passage]
    #: The share of the claim's words, by weight, that the best passage holds.
    coverage: float


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            return word[: -len(ending)]
    return word


@cache
def _word_terms(word: str) -> tuple[str, ...]:
    """A word with its parts: `parseConfig` gives "parseconfig", "pars" and "config". Unspaced text: pairs."""
    if not word.isascii() and any(map(is_unspaced, word)):
        letters = "".join(char if is_unspaced(char) else " " for char in word).split()
        others = "".join(" " if is_unspaced(char) else char for char in word).split()
        pairs = [run[at : at + 2] for run in letters for at in range(max(1, len(run) - 1))]
        # Pairs of hiragana are mostly grammar.
        return (
            *(p for p in pairs if not all("\u3040" <= c <= "\u309f" for c in p)),
            *(t for o in others for t in _word_terms(o)),
        )
    parts = (
        re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", word)
        if word.isascii() and not (word.isalpha() and word.islower())
        else []
    )
    return tuple({_stem(part) for part in map(str.lower, [word, *parts]) if part not in STOP_WORDS})


def terms(text: str) -> set[str]:
    return {term for word in set(re.findall(r"\w{1,80}", text)) for term in _word_terms(word)}


class Index:
    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages
        self._holding: dict[str, list[int]] = defaultdict(list)
        names: dict[str, set[str]] = {}
        for number, passage in enumerate(passages):
            origin = (
                passage.source.path.replace("\\", "/").rsplit("/", 2)[-2:]
                if passage.source.path
                else [passage.label[:100]]
            )
            key = " ".join(origin)
            if key not in names:
                names[key] = terms(key)
            for term in terms(passage.text) | names[key]:
                self._holding[term].append(number)

    def _rarity(self, term: str) -> float:
        return math.log(1 + len(self._passages) / (1 + len(self._holding.get(term, ()))))

    def search(self, claim: Claim, size: int) -> Found:
        """The best passages that fit in `size` bytes, best first."""
        own = {term: self._rarity(term) for term in terms(claim.text)}
        hints = terms(claim.context) | {word for tag in claim.tags & RELATED.keys() for word in RELATED[tag].split()}
        weights = {term: CONTEXT_WEIGHT * self._rarity(term) for term in hints} | own
        matched: dict[int, list[str]] = defaultdict(list)
        for term in sorted(weights):
            for number in self._holding.get(term, ()):
                matched[number].append(term)

        def own_score(number: int) -> float:
            return sum(map(weights.__getitem__, matched.get(number, ()))) * self._passages[number].weight

        # The line that disproves a claim lacks its false word, but tends to stand next to lines that match it.
        lift: dict[int, float] = defaultdict(float)
        for number in sorted(matched, key=own_score, reverse=True)[:LIFTING]:
            for near in (number - 1, number + 1):
                if 0 <= near < len(self._passages) and self._passages[near].source is self._passages[number].source:
                    lift[near] = max(lift[near], NEIGHBOUR_WEIGHT * own_score(number))
                    matched.setdefault(near, [])

        def score(number: int) -> float:
            return own_score(number) + lift.get(number, 0)

        def coverage(number: int) -> float:
            return sum(own.get(term, 0) for term in matched[number]) / (sum(own.values()) or 1)

        ranked = sorted(matched, key=lambda number: (-score(number), number))[:CANDIDATES]
        best = max(map(coverage, ranked), default=0.0)
        ranked = [n for n in ranked if self._passages[n].source.turn <= 1 or coverage(n) >= LEAST_OLD_COVERAGE]
        chosen: list[Passage] = []
        labelled: set[str] = set()
        while ranked and size > 120:
            number = max(ranked, key=score)
            ranked.remove(number)
            passage = self._passages[number]
            cost = len(passage.text.encode("utf-8", "replace")) + sum(map(passage.text.count, '\n"\\')) + 4
            cost += (
                0
                if passage.label + passage.source.id in labelled
                else len(passage.label.encode("utf-8", "replace")) + 70
            )
            if cost <= size:
                size -= cost
                chosen.append(passage)
                labelled.add(passage.label + passage.source.id)
                for term in matched[number]:
                    weights[term] *= REPEAT_WEIGHT
            elif size < 400:
                break
        return Found(chosen, round(best, 3))
