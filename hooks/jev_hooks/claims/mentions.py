"""The names, paths and places that a claim mentions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.ledger.changes import SOURCE_SUFFIXES, suffix
from jev_hooks.claims.sentences import Claim, Clause
from jev_hooks.lexicon import Token

FILE_SUFFIXES = (SOURCE_SUFFIXES - {"r", "m", "c", "h", "pl", "ml"}) | frozenset(
    """md mdx rst txt json jsonl jsonc yaml yml toml ini cfg conf xml html css scss csv lock proto graphql gradle tf
    ipynb csproj mod properties""".split()
)
#: Products that are named like files.
NOT_FILES = frozenset("node.js next.js vue.js nuxt.js react.js three.js d3.js express.js chart.js nest.js".split())
NAMED_FILES = frozenset({"makefile", "dockerfile", "justfile", "gemfile", ".gitignore", ".env", "readme", "changelog"})


class Place(NamedTuple):
    path: str
    first: int
    last: int


def is_code(token: Token) -> bool:
    return len(token.text) > 2 and token.text[0] == "`"


def file_of(token: Token) -> str:
    """The path that a token names, without a line number; empty if it names none."""
    if token.text in ("README", "CHANGELOG", "Makefile", "Dockerfile"):
        return token.text
    path = re.split(r":\d|#L\d", token.text.strip("`"))[0] if "." in token.text or is_code(token) else ""
    if not path or path.lower() in NOT_FILES or any(char in path for char in " *{}<>()$,=:…") or "..." in path:
        return ""
    name = path.replace("\\", "/").rsplit("/", 1)[-1]
    short = is_code(token) and suffix(name) in ("c", "h")
    return path if ("." in name[1:] and (suffix(name) in FILE_SUFFIXES or short)) or name.lower() in NAMED_FILES else ""


def is_identifier(word: str) -> bool:
    """Shaped like a name in code and unlike a word: snake_case, camelCase or PascalCase."""
    inner = word.strip("_")
    return (
        word.isidentifier()
        and word.isascii()
        and ("_" in inner or any(a.islower() and b.isupper() for a, b in zip(inner, inner[1:], strict=False)))
    )


def is_hash(word: str) -> bool:
    return 7 <= len(word) <= 40 and not word.strip("0123456789abcdef") and not word.isalpha() and not word.isdigit()


def hashes(claim: Claim) -> list[str]:
    """The short forms of the hashes in a claim."""
    words = (token.text.strip("`") for clause in claim.clauses for token in clause.tokens)
    return [word[:7] for word in words if is_hash(word)]


def content_words(text: str) -> set[str]:
    """The longer words of a text, with names split into their parts."""
    return {word.lower().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]{4,}|[A-Z]{4,}", text)}


def identifiers(clause: Clause) -> list[str]:
    """The names in a clause's code spans, other than files."""
    spans = (token.text for token in clause.tokens if is_code(token) and not file_of(token))
    return [word for span in spans for word in re.findall(r"[A-Za-z_][\w-]{3,}", span)]


def places(claim: Claim, clause: Clause) -> Iterator[Place]:
    """Each `file:12`, `file:12-20` and "line 12 of `file`" in a clause."""
    tokens = clause.tokens
    files = [path for token in tokens if (path := file_of(token))]
    for at, token in enumerate(tokens):
        if path := file_of(token):
            found = re.match(
                r"`?(?::|#L)(\d{1,7})(?:[-–]L?(\d{1,7}))?",
                claim.text[claim.text.index(path, token.start) + len(path) :],
            )
        elif "line" in token.tags and len(set(files)) <= 1:
            path = files[0] if files else ""
            beside = tokens[at + 1 : at + 2] if token.text.isascii() else tokens[at - 1 : at]
            counted = token.text == "行" and (at < 2 or "line" not in tokens[at - 2].tags)  # "30 行" is a length.
            found = re.fullmatch(r"(\d{1,7})(?:[-–](\d{1,7}))?", beside[0].text) if beside and not counted else None
        else:
            continue
        if found:
            yield Place(path, int(found[1]), max(int(found[1]), int(found[2] or 0)))
