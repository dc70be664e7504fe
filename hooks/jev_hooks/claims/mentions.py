"""The names, paths and places that a claim mentions."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from jev_hooks.claims.ledger.changes import SOURCE_SUFFIXES, suffix
from jev_hooks.claims.sentences import Claim, Clause
from jev_hooks.text.lexicon import Token

FILE_SUFFIXES = (SOURCE_SUFFIXES - {"r", "m", "c", "h", "pl", "ml"}) | frozenset(
    """md mdx rst txt json jsonl jsonc yaml yml toml ini cfg conf xml html css scss csv lock proto graphql gradle tf
    ipynb csproj mod properties""".split()
)
#: Products that are named like files.
NOT_FILES = frozenset("node.js next.js vue.js nuxt.js react.js three.js d3.js express.js chart.js nest.js".split())
HOST_ENDINGS = ("com", "org", "net", "io", "dev", "git")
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
    # In a folder, any lower-case ending will do, but for those of host names.
    in_folder = "/" in path and name.islower() and suffix(name).isalpha() and suffix(name) not in HOST_ENDINGS
    short = is_code(token) and (suffix(name) in ("c", "h") or (in_folder and "." not in path.split("/")[0][1:]))
    return path if ("." in name[1:] and (suffix(name) in FILE_SUFFIXES or short)) or name.lower() in NAMED_FILES else ""


def is_identifier(word: str) -> bool:
    """Shaped like a name in code and unlike a word: snake_case, camelCase or PascalCase."""
    inner = word.strip("_")
    return (
        word.isidentifier()
        and word.isascii()
        and ("_" in inner or any(a.islower() and b.isupper() for a, b in pairwise(inner)))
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


def identifiers(claim: Claim) -> list[str]:
    """The words in a claim's code spans, other than files."""
    spans = (token.text for clause in claim.clauses for token in clause.tokens if is_code(token) and not file_of(token))
    return [word for span in spans for word in re.findall(r"[A-Za-z_][\w-]{3,}", span)]


def _line_beside(tokens: list[Token], at: int) -> str:
    """The number that goes with a word for "line". In Chinese "30 行" is a length, and "第 30 行" a place."""
    if tokens[at].text.isascii():
        return "".join(token.text for token in tokens[at + 1 : at + 2])
    return tokens[at - 1].text if tokens[at].text == "行目" or (at >= 2 and tokens[at - 2].text == "第") else ""


def places(claim: Claim, clause: Clause) -> Iterator[Place]:
    """Each `file:12`, `file:12-20` and "line 12 of `file`" in a clause. A bare "line 12" has no path."""
    files = {path for token in clause.tokens if (path := file_of(token))}
    for at, token in enumerate(clause.tokens):
        if path := file_of(token):
            rest = claim.text[claim.text.index(path, token.start) + len(path) :]
            found = re.match(r"`?(?::|#L)(\d{1,7})(?:[-–]L?(\d{1,7}))?", rest)
        elif "line" in token.tags and len(files) <= 1:
            path, found = (
                min(files, default=""),
                re.fullmatch(r"(\d{1,7})(?:[-–](\d{1,7}))?", _line_beside(clause.tokens, at)),
            )
        else:
            continue
        if found:
            yield Place(path, int(found[1]), max(int(found[1]), int(found[2] or 0)))
