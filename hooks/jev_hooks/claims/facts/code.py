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


def tokens(text: str, suffix: str) -> list[str]:
    """The words and signs of some source code, without comments, docstrings and trailing commas."""
    lines = [line for line in _without_comments(text, suffix).splitlines() if not is_prose(line, suffix)]
    return re.findall(r"\w+|,(?!\s*+[)\]}])|[^\s,]", "\n".join(lines))
