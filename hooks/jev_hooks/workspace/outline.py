"""The blocks of a source file. Once comments and strings are set aside, indentation tells them in most languages."""

import os
import re
from typing import NamedTuple

from jev_hooks.text import source

WINDOW = 25
LONGEST_FUNCTION = 400
#: Decorators, a comment and a return type may stand above a block's first line.
LONGEST_LEAD = 12
#: A longer line is data or minified code, and patterns look only at its start.
LONGEST_LINE = 400

#: What stands in a bare line for a comment, and for the later lines of a string.
_COMMENT, _IN_STRING = "\x01", "\x02"
_PROSE = frozenset(".md .mdx .rst .txt .adoc".split())
#: A line that goes on with the statement above it, at that statement's own depth.
_GOES_ON = r"[)\]}{>]|(?:where|throws|end|else|elif|elsif|except|finally|rescue|ensure|catch|fi|done|esac)\b(?!\s*[=.])"
#: Directives, and labels such as `public:` or `cleanup:`, are indented in any way.
_ADRIFT = r"\#(?!\[|\w+\s*[(=;])|(?!else|try|finally|except)\w+:\s*$"
_CONTAINER = r"""(?x) (?:(?!def\b|fn\b|func\b|function\b)[\w@]+(?:\(\w+\))?\s+){0,5}
    (?: class | namespace | module | defmodule | mod | impl | trait | interface | object | extension ) [\s<]"""


class Span(NamedTuple):
    """Lines of a file, counted from 1."""

    first: int
    last: int

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def holds(self, line: int) -> bool:
        return self.first <= line <= self.last


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _blank(piece: source.Piece) -> str:
    if not (piece.comment or piece.string):
        return piece.code
    first, later = (_COMMENT, _COMMENT) if piece.comment else ('""', _IN_STRING)
    return piece.code + first + f"\n{later}" * (piece.comment or piece.string).count("\n")


def _depth(line: str) -> int | None:
    """The indentation; None for a line that tells nothing by it."""
    text = line.lstrip()
    if not text or text.startswith((_COMMENT, _IN_STRING)) or re.match(_ADRIFT, text.rstrip(_COMMENT)):
        return None
    return len(line[: len(line) - len(text)].expandtabs(4))


class Outline:
    def __init__(self, path: str, lines: list[str]) -> None:
        text, suffix = "\n".join(lines), suffix_of(path)
        bare = text if suffix in _PROSE else "".join(map(_blank, source.pieces(text, suffix[1:])))
        #: The lines without their comments and the contents of their strings.
        self.bare = [line[:LONGEST_LINE] for line in bare.split("\n")] if lines else []
        self._depths = [_depth(line) for line in self.bare]

    def is_comment(self, line: int) -> bool:
        return set(self.bare[line - 1].strip()) == {_COMMENT}

    def _opening_depth(self, line: int) -> int | None:
        """The depth of a line that starts a statement."""
        return None if re.match(_GOES_ON, self.bare[line - 1].lstrip()) else self._depths[line - 1]

    def block(self, start: int) -> Span:
        """The statement that starts on a line, with all that is indented under it."""
        own, last = self._depths[start - 1] or 0, start
        for line in range(start + 1, len(self.bare) + 1):
            depth = self._depths[line - 1]
            if depth is not None and (depth < own or self._opening_depth(line) == own):
                break
            if depth is not None or self.bare[line - 1].startswith(_IN_STRING):
                last = line
        return Span(start, last)

    def with_lead(self, block: Span) -> Span:
        first = block.first
        while first > max(1, block.first - LONGEST_LEAD):
            above = self.bare[first - 2].rstrip(f" {_COMMENT}")
            if not self.bare[first - 2].strip() or above.endswith(("}", ";", "{", ":")):
                break
            first -= 1
        return Span(first, block.last)

    def _openings(self, line: int) -> list[int]:
        """The first line of each block around a line, outermost first."""
        found: list[int] = []
        for above in range(line, 0, -1):
            depth = self._opening_depth(above)
            if depth is not None and (not found or depth < (self._depths[found[-1] - 1] or 0)):
                found.append(above)
                if not depth:
                    break
        return found[::-1]

    def function_at(self, line: int) -> Span | None:
        """The outermost block around a line that is no class or module and is not too long.

        So no signature has to be recognised, and a closure comes with the function that holds it.
        """
        for start in self._openings(line):
            if not re.match(_CONTAINER, self.bare[start - 1].lstrip()):
                block = self.block(start)
                if block.holds(line) and 1 < block.length <= LONGEST_FUNCTION:
                    return block
        return None

    def around(self, cited: Span) -> Span:
        """The cited lines with their enclosing function, and at least a window on each side."""
        last_cited = min(cited.last, cited.first + LONGEST_FUNCTION, len(self.bare))
        first, last = cited.first - WINDOW, last_cited + WINDOW
        # A finding often cites the decorator or the comment above a function.
        below = range(last_cited, min(last_cited + LONGEST_LEAD, len(self.bare)) + 1)
        opened = next((line for line in below if not self._is_lead(line)), last_cited)
        for function in filter(None, map(self.function_at, {cited.first, last_cited, opened})):
            first, last = min(first, self.with_lead(function).first), max(last, function.last)
        return Span(max(1, first), min(len(self.bare), last))

    def _is_lead(self, line: int) -> bool:
        return self.is_comment(line) or self.bare[line - 1].lstrip().startswith(("@", "#[", "[", "template"))
