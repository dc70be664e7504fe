"""A Markdown report as a tree of sections and blocks, each with its lines in the source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from jev_hooks.review.citations import locations_in
from jev_hooks.review.reports import words

#: A `section` is a heading with what follows it. An `entry` is a paragraph that acts as a heading, with what follows.
Kind = Literal["section", "entry", "list", "item", "table", "row", "paragraph", "code", "rule", "other"]
_KINDS: dict[str, Kind] = {"fence": "code", "code_block": "code", "hr": "rule"}
#: Reviewers write `---` between findings, right under a line of text, and do not mean it as a heading.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "lheading", "reference"])


@dataclass(eq=False)
class Node:
    kind: Kind
    #: Its lines, counted from 0, without `end`.
    start: int
    end: int
    #: Without a bullet or a heading's marks. A row is its cells, each on a line after its column's name.
    text: str = ""
    children: list["Node"] = field(default_factory=list)
    level: int = 0
    #: An item's number in an ordered list.
    number: str = ""

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0]

    @property
    def first_line(self) -> str:
        return self.children[0].title if self.kind == "list" else self.title

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def prose(self) -> str:
        """All that it says outside code blocks."""
        return "\n".join(block.text for block in self.walk() if block.text)

    def adopt(self, blocks: list["Node"]) -> None:
        self.children += blocks
        self.end = max([self.end, *(block.end for block in blocks)])


def source_lines(text: str) -> list[str]:
    """The text's lines with their endings, broken where Markdown breaks them."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def _is_label_above(lines: list[str], at: int) -> bool:
    """Whether a line is only a severity, for the finding on the next line."""
    return words.is_only_a_severity(lines[at]) and words.cites_a_line("".join(lines[at + 1 : at + 2]))


def _paragraphs(start: int, text: str, nested: bool) -> Iterator[Node]:
    """A paragraph, split where a new finding starts.

    Findings are often written on consecutive lines, which Markdown joins into one paragraph.
    """
    lines = text.split("\n")
    opening = (at for at in range(1, len(lines)) if words.opens_finding(lines[at]) or _is_label_above(lines, at))
    breaks = [] if nested else list(opening)
    for first, end in pairwise([0, *breaks, len(lines)]):
        yield Node("paragraph", start + first, start + end, "\n".join(lines[first:end]))


def _table(node: SyntaxTreeNode, start: int, end: int) -> Node:
    head, *body = (row for part in node.children for row in part.children)
    columns = [cell.children[0].content.strip("*") for cell in head.children]
    rows = []
    for row in body:
        cells = zip(columns, (cell.children[0].content for cell in row.children), strict=False)
        rows.append(Node("row", *(row.map or (start, end)), "\n".join(f"{name}: {cell}" for name, cell in cells)))
    return Node("table", start, end, children=rows)


def _item(node: SyntaxTreeNode) -> Node:
    children = _blocks(node, nested=True)
    text = children.pop(0).text if children and children[0].kind == "paragraph" else ""
    return Node("item", *(node.map or (0, 0)), text, children, number=node.info)


def _is_complete(item: Node) -> bool:
    return words.starts_with_location(item.title) and words.has_severity(item.title)


def _unnested(item: Node) -> list[Node]:
    """The items, with nested findings moved up.

    An item with its own location and severity is a finding beside the one that it is indented under.
    """
    inner = item.children[-1] if item.children else item
    if not (inner.kind == "list" and _is_complete(item) and all(map(_is_complete, inner.children))):
        return [item]
    item.end = item.children.pop().start
    return [item, *inner.children]


def _blocks(parent: SyntaxTreeNode, nested: bool) -> list[Node]:
    blocks: list[Node] = []
    for node in parent.children:
        start, end = node.map or (0, 0)
        if node.type == "paragraph":
            blocks += _paragraphs(start, node.children[0].content, nested)
        elif node.type == "heading":
            blocks.append(Node("section", start, end, node.children[0].content, level=int(node.tag[1])))
        elif node.type.endswith("_list"):
            blocks.append(
                Node("list", start, end, children=[one for item in node.children for one in _unnested(_item(item))])
            )
        elif node.type == "table":
            blocks.append(_table(node, start, end))
        else:
            blocks.append(Node(_KINDS.get(node.type, "other"), start, end))
    return blocks


def _is_detail(block: Node, before: Node) -> bool:
    """Whether it plainly goes on with what stands before it."""
    if block.kind == "paragraph":
        return words.is_field(block.title) or before.kind == "code" or before.text.rstrip("*").endswith((":", "："))
    return block.kind != "rule"


def _own_length(head: Node, following: list[Node], is_open_ended: bool) -> int:
    """How many of the blocks after a title are its own. With no title after them, they may end in a closing remark."""
    for at, (before, block) in enumerate(pairwise([head, *following])):
        ahead = following[at + 1 : at + 2]
        if block.kind == "rule" and not (ahead and words.is_field(ahead[0].first_line)):
            return at
        if block.kind == "paragraph" and is_open_ended:
            is_complete = words.has_body(head.text) and head.kind != "section"
            is_complete |= any(words.proposes_fix(one.text) for one in following[:at])
            if words.closes_report(block.title) or (is_complete and not _is_detail(block, before)):
                return at
    return len(following)


def _with_whole_items(blocks: list[Node]) -> list[Node]:
    """The blocks, with each list item given its explanation, even one that is not indented under it."""
    result: list[Node] = []
    at = 0
    while at < len(blocks):
        block, at = blocks[at], at + 1
        result.append(block)
        while block.kind == "list" and (taken := _tail_length(block.children[-1], blocks[at:])):
            block.children[-1].adopt(blocks[at : at + taken])
            block.end, at = block.children[-1].end, at + taken
            if at == len(blocks) or not _goes_on(block.children[-1], blocks[at]):
                break
            block.adopt(blocks[at].children)
            at += 1
    return result


def _goes_on(item: Node, block: Node) -> bool:
    if block.kind != "list":
        return False
    first = block.children[0]
    if item.number or first.number:
        return bool(item.number and first.number) and int(first.number) == int(item.number) + 1
    return words.opens_finding(item.title) and words.opens_finding(first.title)


def _tail_length(item: Node, rest: list[Node]) -> int:
    if not (item.number or words.opens_finding(item.title)):
        return 0
    for at, block in enumerate(rest):
        if _goes_on(item, block):
            return at
        starts_anew = block.kind == "list" and bool(item.number) and block.children[0].number == item.number
        if starts_anew:  # Some writers number every item 1.
            return at
        if block.kind == "paragraph" and words.title_style(block.title):
            return _own_length(item, rest[:at], is_open_ended=True)
    return _own_length(item, rest, is_open_ended=True)


def _with_records(blocks: list[Node]) -> list[Node] | None:
    """Findings with no titles, each a run of fields that starts with the same one. None if these are not such runs."""
    names = [words.field_name(block.first_line) for block in blocks]
    opening = next(filter(None, names), None)
    starts = [at for at, name in enumerate(names) if name == opening]
    if len(starts) < 2:
        return None
    result = blocks[: starts[0]]
    for start, end in pairwise([*starts, len(blocks)]):
        record = Node("entry", blocks[start].start, blocks[start].end)
        rest = start + _own_length(record, blocks[start:end], is_open_ended=end == len(blocks))
        record.adopt(blocks[start:rest])
        record.text = words.stated_problem(record.prose)
        if not (record.text and locations_in(record.prose)):
            return None
        result += [record, *blocks[rest:end]]
    return result


def _style(block: Node, following: list[Node]) -> words.Style | None:
    """How a block acts as a heading. A bare severity heads a group, unless plain prose under it is the finding."""
    if block.kind != "paragraph":
        return None
    if words.is_only_a_severity(block.title):
        below = [one.text for one in following if one.kind == "paragraph" and not words.title_style(one.title)]
        if words.cites_a_line(block.text.partition("\n")[2] or "".join(below)):
            return words.Style.RATED
    return words.title_style(block.title)


def _with_entries(blocks: list[Node]) -> list[Node]:
    """Give each paragraph that acts as a heading the blocks under it."""
    styles = [_style(block, blocks[at + 1 : at + 2]) for at, block in enumerate(blocks)]
    if not any(styles):
        return _with_records(blocks) or _with_whole_items(blocks)
    # Only the highest style divides here. The others divide what is under it, or are a finding's own small headings.
    highest = min(filter(None, styles))
    starts = [at for at, style in enumerate(styles) if style == highest]
    result = _with_entries(blocks[: starts[0]])
    for start, end in pairwise([*starts, len(blocks)]):
        head, following = blocks[start], blocks[start + 1 : end]
        is_group = highest == words.Style.GROUP
        own = len(following) if is_group else _own_length(head, following, is_open_ended=end == len(blocks))
        head.kind = "entry"
        head.adopt(_with_entries(following[:own]))
        result += [head, *_with_entries(following[own:])]
    return result


def _nested(blocks: list[Node]) -> list[Node]:
    """Give each heading the blocks up to the next heading of its rank."""
    first = next((at for at, block in enumerate(blocks) if block.kind == "section"), len(blocks))
    result, at = _with_entries(blocks[:first]), first
    while at < len(blocks):
        head = blocks[at]
        ends = (n for n in range(at + 1, len(blocks)) if blocks[n].kind == "section" and blocks[n].level <= head.level)
        end = next(ends, len(blocks))
        following, own = blocks[at + 1 : end], end - at - 1
        holds_titles = any(one.kind == "section" or words.opens_finding(one.title) for one in following)
        if not holds_titles and not words.is_group_title(head.text):
            own = _own_length(head, following, is_open_ended=end == len(blocks))
        head.adopt(_nested(following[:own]))
        result += [head, *_with_entries(following[own:])]
        at = end
    return result


def parse(text: str) -> Node:
    blocks = _blocks(SyntaxTreeNode(_PARSER.parse(text.removeprefix("\ufeff"))), nested=False)
    return Node("section", 0, len(source_lines(text)), children=_nested(blocks))
