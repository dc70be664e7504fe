"""A text prepared for searching, with the means that every kind of shape uses."""

import re
from collections.abc import Iterable, Iterator

Span = tuple[int, int]
#: What Read or grep puts before a line.
MARGIN = r"(?:\ *\d+[\t→:-]|[^\s:]{1,200}?[:-]\d+[:-])?"


class Scan:
    def __init__(self, text: str) -> None:
        self.text = text
        #: With "?" for all but ASCII, which keeps every offset and is quicker to search.
        self.lower = text.encode("ascii", "replace").lower().decode()

    def has_any(self, cues: Iterable[str]) -> bool:
        return any(map(self.lower.__contains__, cues))

    def line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return end if end >= 0 else len(self.text)

    def lines_with(self, cue: str) -> Iterator[Span]:
        """Each line that holds the cue, once, with the lines that a backslash joins to it."""
        at = self.lower.find(cue)
        while at >= 0:
            start, end = self.text.rfind("\n", 0, at) + 1, self.line_end(at)
            while end < len(self.text) and self.text[end - 1] == "\\":
                end = self.line_end(end + 1)
            yield start, end
            at = self.lower.find(cue, end)

    def lines_after(self, at: int) -> Iterator[Span]:
        """The lines below the one that `at` is in, without their margins."""
        end = self.line_end(at)
        while end < len(self.text):
            start, end = end + 1, self.line_end(end + 1)
            yield self.past_margin(start, end), end

    def past_margin(self, start: int, end: int) -> int:
        margin = re.compile(MARGIN).match(self.text, start, end)
        return margin.end() if margin else start

    def indent(self, line: Span) -> int:
        text = self.text[line[0] : line[1]]
        return len(text) - len(text.lstrip())

    def block_under(self, line: Span) -> Iterator[Span]:
        """The text of each line that is indented below this one."""
        depth = self.indent(line)
        for start, end in self.lines_after(line[0]):
            if body := self.text[start:end].strip():
                indent = self.indent((start, end))
                if indent <= depth:
                    return
                yield start + indent, start + indent + len(body)
