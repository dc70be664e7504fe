"""Whether an edit changes what a program does, or only its comments and layout."""

import re

SOURCE_SUFFIXES = frozenset(
    """py pyi js jsx mjs cjs ts tsx mts cts vue svelte go rs java kt kts scala groovy cs fs rb php c h cc cpp hpp m mm
    swift dart ex exs erl hs ml lua pl r jl zig clj ps1 psm1 sh sql""".split()
)
_HASH_COMMENTS = frozenset("py pyi rb sh pl r jl ex exs ps1 psm1".split())
_DASH_COMMENTS = frozenset({"sql", "lua", "hs"})
#: Code has no three plain words in a row, keywords apart. An edit inside a long comment shows only its prose.
_PROSE = r"(?<![\w.])(?:[A-Za-z][a-z']* ){2}[a-z]+\b"
_KEYWORDS = r"""(?x) \b(?:
    if|elif|else|for|while|return|assert|raise|throw|import|from|export|default|with|as|not|and|or
    |in|is|async|await|new|const|let|var|pub|mut|fn|func|function|def|class|struct|type|chan|public|private|protected
    |static|final|void|extends|implements|unsigned )\b"""


def _without_comments(text: str, suffix: str) -> str:
    string = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
    if suffix in _HASH_COMMENTS:
        comment = r'^[ \t]*+r?"""(?s:.*?)(?:"""|\Z)|#.*'
    elif suffix in _DASH_COMMENTS:
        comment = r"--.*"
    else:
        comment = r"//.*|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*+\*(?: .*|/|$)"
    return re.sub(f"(?m){comment}|({string})", lambda found: found[1] or "", text)


def is_prose(line: str, suffix: str) -> bool:
    if suffix in ("sh", "sql", "ps1") or not set(line).isdisjoint('={}"\n'):
        return False
    return bool(re.search(_PROSE, re.sub(_KEYWORDS + r"|'[^']*'", "|", line[:400])))


def differing_tokens(old: str, new: str, suffix: str) -> tuple[list[str], list[str]]:
    """The words and signs of two versions of some code, in the stretch of lines where they differ.

    Comments, docstrings and trailing commas are left out.
    """
    before, after = (_without_comments(text, suffix).splitlines() for text in (old, new))
    start = _shared(before, after)
    # The line that follows stays, since it shows whether a comma is a trailing one.
    end = max(0, _shared(before[start:][::-1], after[start:][::-1]) - 1)
    return _tokens(before[start : len(before) - end], suffix), _tokens(after[start : len(after) - end], suffix)


def _shared(one: list[str], other: list[str]) -> int:
    """How many lines they start with alike."""
    differences = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(one), len(other)))


def _tokens(lines: list[str], suffix: str) -> list[str]:
    return re.findall(r"\w+|,(?!\s*+[)\]}])|[^\s,]", "\n".join(line for line in lines if not is_prose(line, suffix)))
