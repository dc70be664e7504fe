"""Tag the phrases of a text from word lists, in scripts with or without spaces.

A word list maps a tag to phrases separated by commas. The longest phrase wins, so a list can take a meaning
away as well as give one: "clean up" under a tag that no rule reads keeps "clean" from being seen in it.
Lists cost far less to load than the regular expressions that would say the same.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

WordList = Mapping[str, str]
NO_TAGS: frozenset[str] = frozenset()

# A code span, a run of Latin letters and digits with their inner joints, or any other single character.
_PIECE = re.compile(r"`[^`\n]{1,400}`|[0-9A-Za-zÀ-ɏ_]+(?:(?:['’.\-/]|(?<=\d),(?=\d{3}))[0-9A-Za-zÀ-ɏ_]+)*|\S")


class Token(NamedTuple):
    text: str
    tags: frozenset[str]
    start: int
    end: int


def tags_of(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset().union(*(token.tags for token in tokens))


def has_kana(text: str) -> bool:
    return not text.isascii() and any("\u3040" <= char <= "\u30ff" for char in text)


def has_han(text: str) -> bool:
    return not text.isascii() and any("\u4e00" <= char <= "\u9fff" for char in text)


def is_unspaced(char: str) -> bool:
    """Whether a letter is of a script that puts no spaces between words, or whose words carry attached particles."""
    return char.isalpha() and (char >= "\u2e80" or "\u0e00" <= char <= "\u17ff")


class Lexicon:
    def __init__(self, lists: Iterable[WordList]) -> None:
        self._tags: dict[tuple[str, ...], frozenset[str]] = {}
        self._longest: dict[str, int] = {}
        for words in lists:
            for tag, phrases in words.items():
                own = frozenset(tag.split())
                for phrase in phrases.split(","):
                    if key := tuple(phrase.split() if phrase.isascii() else _PIECE.findall(phrase)):
                        self._tags[key] = self._tags[key] | own if key in self._tags else own
                        if len(key) > self._longest.get(key[0], 0):
                            self._longest[key[0]] = len(key)

    def tag(self, text: str) -> list[Token]:
        pieces = list(_PIECE.finditer(text))
        words = [piece[0].lower().replace("’", "'") for piece in pieces]
        tokens, at = [], 0
        while at < len(pieces):
            length, tags = 1, NO_TAGS
            for size in range(min(self._longest.get(words[at], 0), len(words) - at), 0, -1):
                if found := self._tags.get(tuple(words[at : at + size])):
                    length, tags = size, found
                    break
            start, end = pieces[at].start(), pieces[at + length - 1].end()
            tokens.append(Token(text[start:end], tags, start, end))
            at += length
        return tokens
