"""The checks that a word of success is said of: "build, lint and all 12 parser tests" before "pass"."""

from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.assertions.tokens import is_code, kinds_of, number
from jev_hooks.text.lexicon import Token, tags_of

_SEPARATORS = frozenset({*",，、/+&・", "and", "plus", "和", "与", "及", "以及", "と", "や"})
_SIGNS = frozenset(":：|→=->–—")
_CLOSING = {")": "(", "）": "（"}
#: In Chinese and Japanese, what makes the word before it a qualifier: "X 的测试".
POSSESSIVES = ("的", "の")
#: How many words may stand before a check's name to say which, and after it to say where.
_QUALIFIERS, _LOCATION_WORDS = 3, 5


class NounPhrase(NamedTuple):
    #: The word that names the check; None in a bare "42 passed" or "all green".
    head: Token | None
    #: The words around it that the wordings know, and numbers.
    known: list[Token]
    #: The others, which say which of the tests are meant.
    qualifiers: list[Token]


def _is_filler(token: Token) -> bool:
    if token.text in _SEPARATORS or kinds_of(token):
        return False
    fills = not token.tags.isdisjoint({"link", "all", "part", "existing", "count", "mark"})
    return fills or token.text in _SIGNS or token.text[0].isdigit()


def _without_brackets(tokens: list[Token]) -> list[Token]:
    """Of a closed bracket only a leading number stays: "tests (42) pass"."""
    kept: list[Token] = []
    for token in tokens:
        openings = [at for at, earlier in enumerate(kept) if earlier.text == _CLOSING.get(token.text)]
        if token.text in _CLOSING and openings:
            kept[openings[-1] :] = [inner for inner in kept[openings[-1] + 1 : openings[-1] + 2] if number(inner)]
        else:
            kept.append(token)
    return kept


def _take_fillers(rest: list[Token]) -> list[Token]:
    taken: list[Token] = []
    while rest and _is_filler(rest[-1]):
        taken.insert(0, rest.pop())
    return taken


def _take_location(rest: list[Token]) -> list[Token]:
    """Take "in `test_cart.py`" from the end, if tests are named before it."""
    for at in range(len(rest) - 2, max(0, len(rest) - _LOCATION_WORDS - 1), -1):
        if rest[at + 1].text in _SEPARATORS:
            break
        if "within" in rest[at].tags and "tests" in rest[at - 1].tags:
            location, rest[at:] = rest[at + 1 :], []
            return location
    return []


def _is_qualifier(token: Token) -> bool:
    is_word = is_code(token) or (token.text.isascii() and token.text[0].isalpha())
    ends_phrase = token.tags & {"link", "all", "goal", "success", "wrote", "actor", "run", "verified", "within"}
    return is_word and not ends_phrase and token.text not in _SEPARATORS


def _take_subject(rest: list[Token]) -> NounPhrase:
    known, qualifiers = _take_fillers(rest), _take_location(rest)
    if not rest or not kinds_of(rest[-1]):
        return NounPhrase(None, known, [])
    head = rest.pop()
    while rest and len(qualifiers) < _QUALIFIERS + _LOCATION_WORDS:
        token = rest[-1]
        if token.text in POSSESSIVES and len(rest) > 1 and rest[-2].tags.isdisjoint({"all", "existing", "count"}):
            qualifiers.append(rest.pop())
        elif _is_filler(token) and token.text not in _SIGNS:
            known.insert(0, rest.pop())
        elif _is_qualifier(token) and not any(word.tags & {"link", "all"} for word in known if word.start < head.start):
            qualifiers.append(rest.pop())
        else:
            break
    return NounPhrase(head, known, qualifiers)


def _opens_phrase(rest: list[Token]) -> bool:
    """Nothing before the subject governs it, as "fixed" does in "fixed the build and tests pass"."""
    if not rest or rest[-1].text == "#":  # "Step #2" counts nothing.
        return not rest
    return rest[-1].text in _SEPARATORS or not rest[-1].text[0].isalnum() or not rest[-1].text.isascii()


def subjects_before(tokens: list[Token]) -> Iterator[NounPhrase]:
    """The subjects with which these tokens end, nearest first."""
    rest = _without_brackets(tokens[-40:])
    nearest = _take_subject(rest)
    if (rest and "goal" in rest[-1].tags) or (nearest.head is None and not _opens_phrase(rest)):
        return
    yield nearest
    while nearest.head and rest and rest[-1].text in _SEPARATORS:
        while rest and rest[-1].text in _SEPARATORS:
            rest.pop()
        other = _take_subject(rest)
        if other.head is None or other.qualifiers or not _opens_phrase(rest):
            return
        yield other


def subject_after(tokens: list[Token]) -> tuple[NounPhrase, int] | None:
    """The check with which these tokens start, as in "passes all 12 tests", and how many tokens that takes."""
    for at, token in enumerate(tokens[:4]):
        if kinds_of(token):
            return NounPhrase(token, tokens[:at], []), at + 1
        if not _is_filler(token) or "mark" in tags_of([token]):
            break
    return None
