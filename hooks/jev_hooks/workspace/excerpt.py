"""The lines around a place: its enclosing function, or a fair window. Indentation tells, in most languages."""

import re

WINDOW = 25
LONGEST_FUNCTION = 250
_CONTROL = r"""(?x) [\s})\]]*
    (?:if|else|elif|for|foreach|while|switch|case|default|match|try|catch|except|finally|with|do|select
    |loop|return)\b"""
_OPENS_FUNCTION = r"""(?x)
    \b(?:def|fn|func|function|fun|sub|proc)\b
    | \w\s*\(.*\{\s*$                                    # name(…) {
    | =>\s*[{(]?\s*$                                     # an arrow function
    | ^\s*(?:public|private|protected|static)\b.*\(      # a method whose brace is on the next line
"""


def _depth(line: str) -> int | None:
    """The indentation; None for a line that tells nothing, such as a blank one or the end of a signature."""
    text = line.lstrip()
    return None if not text or text.startswith((")", "{", "#", "//")) else len(line) - len(text)


def _function_start(lines: list[str], at: int) -> int | None:
    outer = 10**6
    for number in range(at, max(-1, at - LONGEST_FUNCTION), -1):
        line, depth = lines[number][:300], _depth(lines[number])
        if depth is not None and depth < outer:
            outer = depth
            if re.search(_OPENS_FUNCTION, line) and not re.match(_CONTROL, line):
                return number
    return None


def around(lines: list[str], line: int) -> tuple[int, int]:
    """The first and last line, counted from 1."""
    first, last = line - WINDOW, line + WINDOW
    if (start := _function_start(lines, line - 1)) is not None:
        own = _depth(lines[start]) or 0
        body = range(start + 1, min(len(lines), start + LONGEST_FUNCTION))
        end = next((n for n in body if (depth := _depth(lines[n])) is not None and depth <= own), body.stop)
        # A few lines above it hold its decorators and its comment.
        first, last = min(first, start - 4), max(last, end + 1)
    return max(1, first), min(len(lines), last)
