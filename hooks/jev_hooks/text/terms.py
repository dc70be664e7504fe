"""The words by which texts are matched: stemmed, in lower case, and without those that every text has."""

import re
from functools import cache

from jev_hooks.text.lexicon import is_unspaced

STOP_WORDS = frozenset(
    """a an the and or but of to in on at by for with from as is are was were be been it its this that these those
    i we you now also so not no has have had do does did which there their them they than then into all""".split()
)


def stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            return word[: -len(ending)]
    return word


@cache
def _word_terms(word: str) -> tuple[str, ...]:
    """The terms of a word: `parseConfig` gives "parseconfig", "pars" and "config". Unspaced text gives pairs."""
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
    return tuple({stem(part) for part in map(str.lower, [word, *parts]) if part not in STOP_WORDS})


def terms(text: str) -> set[str]:
    return {term for word in set(re.findall(r"\w{1,80}", text)) for term in _word_terms(word)}
