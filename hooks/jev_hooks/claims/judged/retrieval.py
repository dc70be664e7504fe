"""Find the passages that bear on a claim, including the one that would disprove it."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise

from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.judged.passages import Passage
from jev_hooks.text.lexicon import tags_of
from jev_hooks.text.terms import STOP_WORDS, stem, terms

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
#: What the words of a claim's headings count for, and those of the sentences beside it.
CONTEXT_WEIGHT = 0.35
NEARBY_WEIGHT = 0.2
#: How much a word still counts once a chosen passage holds it. The rest of the claim then gets its turn.
REPEAT_WEIGHT = 0.9
#: What two words in a row count for, besides each by itself.
PHRASE_WEIGHT = 1.0
CANDIDATES = 120
MOST_MATCHED = 1000
#: What a source's label takes besides its text, and the room under which no further passage is tried.
LABEL_BYTES, LEAST_ROOM = 70, 400
#: Old evidence is sent only if it shares at least this much of the claim, so that another topic cannot block it.
LEAST_OLD_COVERAGE = 0.12


def cost(passage: Passage) -> int:
    """Its bytes in a JSON string."""
    return len(passage.text.encode("utf-8", "replace")) + sum(map(passage.text.count, '\n"\\')) + 4


class Index:
    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self._holding: dict[str, list[int]] = defaultdict(list)
        label_terms = cache(terms)
        for number, passage in enumerate(passages):
            path_end = passage.source.event.path.replace("\\", "/").rsplit("/", 2)[-2:]
            for term in terms(passage.text) | label_terms(" ".join(path_end) or passage.label[:100]):
                self._holding[term].append(number)

    def rarity(self, term: str) -> float:
        return math.log(1 + len(self.passages) / (1 + len(self._holding.get(term, ()))))

    def holding(self, term: str) -> list[int]:
        """The passages that hold a term, or the newest of them if it is everywhere."""
        return self._holding.get(term, [])[:MOST_MATCHED]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _pairs(text: str, index: Index) -> dict[str, float]:
    """Each two words in a row, weighted by the commoner of them."""
    return {
        f"{one} {other}": min(index.rarity(stem(one)), index.rarity(stem(other)))
        for one, other in pairwise(_words(text))
        if STOP_WORDS.isdisjoint((one, other))
    }


def _phrase_score(passage: Passage, pairs: dict[str, float]) -> float:
    text = " ".join(_words(passage.text))
    return PHRASE_WEIGHT * sum(weight for pair, weight in pairs.items() if pair in text)


class Search:
    """The passages that bear on one claim. Iterating gives them best first."""

    def __init__(self, index: Index, claim: Claim, nearby: str) -> None:
        self._passages = index.passages
        own = {term: index.rarity(term) for term in terms(claim.text)}
        related = (word for tag in tags_of(claim.tokens) & RELATED.keys() for word in RELATED[tag].split())
        self._weights = {term: NEARBY_WEIGHT * index.rarity(term) for term in terms(nearby)}
        self._weights |= {term: CONTEXT_WEIGHT * index.rarity(term) for term in {*terms(claim.context), *related}} | own
        self._matched: dict[int, list[str]] = defaultdict(list)
        for term in sorted(self._weights):
            for number in index.holding(term):
                self._matched[number].append(term)
        self._phrases: dict[int, float] = {}
        best = heapq.nlargest(CANDIDATES, self._matched, key=self._score)
        pairs = _pairs(claim.text, index)
        self._phrases = {number: _phrase_score(self._passages[number], pairs) for number in best}
        total = sum(own.values()) or 1
        coverages = {n: sum(own.get(term, 0) for term in self._matched[n]) / total for n in best}
        #: The share of the claim's words, by weight, that the best passage holds.
        self.coverage = round(max(coverages.values(), default=0.0), 3)
        self._candidates = [
            number
            for number, coverage in coverages.items()
            if self._passages[number].source.event.turn <= 1 or coverage >= LEAST_OLD_COVERAGE
        ]

    def _score(self, number: int) -> float:
        by_terms = sum(map(self._weights.__getitem__, self._matched[number]))
        return (by_terms + self._phrases.get(number, 0)) * self._passages[number].weight

    def __iter__(self) -> Iterator[Passage]:
        while self._candidates:
            number = max(self._candidates, key=self._score)
            self._candidates.remove(number)
            yield self._passages[number]
            for term in self._matched[number]:
                self._weights[term] *= REPEAT_WEIGHT


def fitting(passages: Iterable[Passage], size: int) -> list[Passage]:
    """Those that fit in `size` bytes with their labels, taken in order."""
    chosen: list[Passage] = []
    labelled: set[tuple[int, str]] = set()
    for passage in passages:
        label = (passage.source.number, passage.label)
        needed = cost(passage) + (
            0 if label in labelled else len(passage.label.encode("utf-8", "replace")) + LABEL_BYTES
        )
        if passage in chosen:
            continue
        if needed <= size:
            size -= needed
            chosen.append(passage)
            labelled.add(label)
        elif size < LEAST_ROOM:
            break
    return chosen


def by_source(passages: Iterable[Passage]) -> list[tuple[Passage, str]]:
    """In the order of the conversation: the first passage of each source, with the text of them all."""
    in_order = sorted(passages, key=lambda passage: (passage.source.number, passage.label, passage.order))
    groups = [list(group) for _, group in groupby(in_order, lambda passage: (passage.source.number, passage.label))]
    return [(group[0], "\n…\n".join(passage.text for passage in group)) for group in groups]
