"""The names of functions, variables and types, in a finding's words or in code."""

import re

from jev_hooks.review.citations import without_locations

NAME = r"[A-Za-z_][A-Za-z0-9_]{2,60}"
LOOKS_LIKE_CODE = r"[a-z][A-Z]|\w_|_\w"
_KEYWORDS = frozenset(
    """and any async await bool boolean break case catch char class const continue def default dict double elif else
    enum err error except false float for from func function import int interface len let list map new nil none not
    null nullptr number object print private protected pub public raise range return self set sizeof static std str
    string struct super switch the this throw true try type typeof undefined var void while with yield""".split()
)


def without_keywords(found: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(found) if name.lower() not in _KEYWORDS]


def names_in(text: str) -> list[str]:
    """Words in backticks, words that are called, and words that only code would spell so."""
    found = []
    for at, piece in enumerate(without_locations(re.sub(r"(?s)```.*?```", " ", text)).split("`")):
        is_quoted = at % 2 == 1
        for name, call in re.findall(rf"({NAME})(\(?)", piece):
            if is_quoted or call or re.search(LOOKS_LIKE_CODE, name):
                found.append(name)
    return without_keywords(found)


def identifiers(code: str) -> set[str]:
    """The names in some code, without keywords and the shortest ones."""
    return set(without_keywords(re.findall(NAME, code)))
