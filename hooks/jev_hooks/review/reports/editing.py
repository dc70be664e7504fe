"""Take findings out of a Markdown report and mark others, leaving every other byte as it was written."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import accumulate, pairwise
from typing import NamedTuple

from jev_hooks.review.findings import as_note
from jev_hooks.review.reports.blocks import Node, source_lines


class Edit(NamedTuple):
    """A stretch of the source, and what takes its place."""

    start: int
    end: int
    text: str = ""


def _is_lead_in(block: Node) -> bool:
    """A few words that only announce what follows, such as "Two minor ones:"."""
    return block.kind == "paragraph" and re.fullmatch(r"[^.!?。\n]{1,80}[:：]\**", block.text) is not None


def _removed(block: Node, dropped: Set[Node]) -> list[Node]:
    """The block itself if it is dropped or emptied; otherwise what goes from inside it."""
    if block in dropped:
        return [block]
    gone = [one for child in block.children for one in _removed(child, dropped)]
    emptied = [after for after in block.children if after in gone and after.kind in ("list", "table")]
    gone += [before for before, after in pairwise(block.children) if after in emptied and _is_lead_in(before)]
    is_emptied = bool(gone) and all(child in gone or child.kind == "rule" for child in block.children)
    is_only_a_title = block.kind in ("list", "table") or (block.text and "\n" not in block.text)
    # An item above other findings may make a claim of its own.
    has_claim = block.kind in ("item", "entry") and re.search(r":\d", block.text)
    return [block] if is_emptied and is_only_a_title and not has_claim else gone


def _lines_to_remove(lines: list[str], document: Node, dropped: Set[Node]) -> set[int]:
    gone: set[int] = set()
    rules = {block.start for block in document.walk() if block.kind == "rule"}

    def is_blank(at: int) -> bool:
        return at < len(lines) and not lines[at].strip()

    def past_blanks(at: int) -> int:
        return next(line for line in range(at, len(lines) + 1) if not is_blank(line))

    for block in sorted(_removed(document, dropped), key=lambda block: block.start):
        end = next(at for at in range(block.end, block.start, -1) if not is_blank(at - 1))
        above = [at for at in range(block.start) if at not in gone]
        text_above = next((at for at in reversed(above) if not is_blank(at)), None)
        # The blank lines and the rule that set it apart go too, unless they are all that sets its neighbours apart.
        if not above or is_blank(above[-1]):
            end = past_blanks(end)
        if text_above in rules and past_blanks(end) in rules:
            end = past_blanks(past_blanks(end) + 1)
        gone.update(range(block.start, end))
    return gone


def _mark_column(line: str, block: Node) -> int:
    """The end of the first line's text, which in a row is inside its last cell."""
    text = line.rstrip()
    return len(text.removesuffix("|").rstrip() if block.kind == "row" else text)


def _marked(line: str, block: Node, mark: str) -> str:
    at = _mark_column(line, block)
    return line[:at] + as_note(mark) + line[at:]


def table_of(block: Node, document: Node) -> Node | None:
    return next((table for table in document.walk() if table.kind == "table" and block in table.children), None)


def marked_copy(text: str, document: Node, block: Node, mark: str) -> str:
    """A block's source with its mark, and without the indentation of the blocks around it. A row has its header."""
    lines, table = source_lines(text), table_of(block, document)
    header = lines[table.start : table.children[0].start] if table else []
    first, *rest = lines[block.start : block.end]
    return textwrap.dedent("".join([*header, _marked(first, block, mark), *rest])).rstrip()


def reordered_rows(text: str, rows: Sequence[tuple[Node, str]]) -> Iterator[Edit]:
    """The edits that put these rows of one table, each with its mark, on the same lines in this order."""
    lines = source_lines(text)
    offsets = [0, *accumulate(map(len, lines))]
    for line, (row, mark) in zip(sorted(row.start for row, _ in rows), rows, strict=True):
        end = offsets[line] + len(lines[line].rstrip("\r\n"))
        yield Edit(offsets[line], end, _marked(lines[row.start], row, mark).rstrip("\r\n"))


def edits(text: str, document: Node, dropped: Set[Node], marks: Mapping[Node, str]) -> Iterator[Edit]:
    lines = source_lines(text)
    offsets = [0, *accumulate(map(len, lines))]
    for line in _lines_to_remove(lines, document, dropped):
        yield Edit(offsets[line], offsets[line + 1])
    for block, mark in marks.items():
        at = offsets[block.start] + _mark_column(lines[block.start], block)
        yield Edit(at, at, as_note(mark))
