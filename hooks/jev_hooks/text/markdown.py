"""Markdown as sentences, each with the headings above it. It needs no library, since it runs on every turn."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

#: `label` is a paragraph that is all bold, `task` an unticked box, and `more` a paragraph under a list item.
Form = Literal["prose", "heading", "label", "item", "task", "more", "row", "code", "quote"]

CODE_INDENT = 4
_LABEL_DEPTH = 9
_MARKER = re.compile(r"(?:[-*+•]|\d{1,3}[.)、])\s+(?:\[([xX ])\]\s+)?")
_FENCE = re.compile(r"(?:[-*] |\d+\. )?(`{3,}+(?=[^`]*$)|~{3,})")
_BOUNDARY = re.compile(r"`[^`\n]*+`|((?<![.!?…])[.!?…।؟]++[*_\"”')]*+\s+|[。！？]+[*」』）”]*\s*)")
_ABBREVIATIONS = ("e.g.", "i.e.", "vs.", "etc.", "cf.", "approx.", "incl.", " no.", "...")
_LINE_ENDS = tuple(".!?:。！？：✅✓✔")


class Block(NamedTuple):
    form: Form
    #: As written, without markers. Wrapped lines are joined when the block is complete.
    lines: list[str]
    #: A heading's level, or a list item's indentation.
    depth: int = 0
    is_ticked: bool = False


class Sentence(NamedTuple):
    """A sentence, or the whole of a table row or a code block."""

    text: str
    form: Form
    #: The headings, lead-in line, parent items and table header that give it sense, outermost first.
    above: tuple[str, ...]
    #: It stands in a ticked box.
    is_ticked: bool = False


def _is_wrapped(before: str, line: str) -> bool:
    """Whether the line goes on with the sentence before it. Agents also write lists with no markers, a line an item."""
    is_entry = not (line[0].isalnum() or line[0] in "`(\"'") or ":" in line[:20].split(" ")[0]
    return not (is_entry or before.rstrip("*_").endswith(_LINE_ENDS))


class _Blocks:
    """Splits Markdown into blocks. It takes lines one at a time."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._fence = ""
        self._after_blank = True
        #: The column at which the text of the open list item starts; 0 outside a list.
        self._margin = 0

    def _last(self, *forms: Form) -> Block | None:
        """The block that is still open, if it has one of these forms."""
        return self.blocks[-1] if not self._after_blank and self.blocks[-1].form in forms else None

    def _extend(self, form: Form, text: str) -> None:
        if last := self._last(form):
            last.lines.append(text)
        else:
            self.blocks.append(Block(form, [text]))

    def add(self, line: str) -> None:
        text = line.strip()
        if self._fence:
            if text.startswith(self._fence) and not text.strip(self._fence[0]):
                self._fence, self._after_blank = "", True
            else:
                self.blocks[-1].lines.append(text)
        elif not text.strip("-=*_|: "):
            self._rule(text)
        else:
            self._text(text, len(line) - len(line.lstrip()))
            self._after_blank = False

    def _rule(self, text: str) -> None:
        """Take a blank line, a horizontal rule, the line under a table's header, or the one under a heading."""
        last = self._last("prose")
        if last and set(text) in ({"="}, {"-"}):
            self.blocks[-1] = Block("heading", last.lines, 1 if text[0] == "=" else 2)
        self._after_blank = self._after_blank or "|" not in text

    def _text(self, text: str, indent: int) -> None:
        if fence := _FENCE.match(text):
            self._fence = fence[1]
            self.blocks.append(Block("code", []))
        elif indent >= self._margin + CODE_INDENT and (self._after_blank or self._last("code")):
            self._extend("code", text)
        elif text.startswith(">"):
            self._extend("quote", text.lstrip("> "))
        elif text.startswith("|"):
            self._extend("row", text)
        elif marker := _MARKER.match(text):
            self._margin = indent + marker.end()
            form: Form = "task" if marker[1] == " " else "item"
            self.blocks.append(Block(form, [text[marker.end() :]], indent, marker[1] in ("x", "X")))
        else:
            self._prose(text, indent)

    def _prose(self, text: str, indent: int) -> None:
        title = text.lstrip("#")
        last = self._last("prose", "item", "task", "more")
        if title != text and title.startswith(" "):
            block = Block("heading", [title.strip()], len(text) - len(title))
        elif last and _is_wrapped(last.lines[-1], text):
            last.lines.append(text)
            return
        elif indent and self._margin:
            block = Block("more", [text])
        else:
            all_bold = text.startswith("**") and text.rstrip(":：").endswith("**") and text.count("**") == 2
            block = Block("label", [text], _LABEL_DEPTH) if all_bold else Block("prose", [text])
        self._margin = self._margin if block.form == "more" else 0
        self.blocks.append(block)


def split_sentences(line: str) -> list[str]:
    parts, start = [], 0
    for mark in _BOUNDARY.finditer(line):
        ending = line[max(start, mark.start() - 12) : mark.end()].strip()
        if mark[1] and not ending.lower().endswith(_ABBREVIATIONS) and len(ending.strip("*.0123456789 ")) > 1:
            parts.append(line[start : mark.end()].strip())
            start = mark.end()
    return [*parts, line[start:].strip()] if line[start:].strip() else parts or [line]


class _BlocksAbove:
    """What stands above the block at hand."""

    def __init__(self) -> None:
        self._headings: dict[int, str] = {}
        self._parents: dict[int, str] = {}
        self._lead = ""

    def enter(self, block: Block, text: str) -> tuple[str, ...]:
        """What stands above this block. The block then stands above what follows, if it is of that sort."""
        if block.form in ("heading", "label"):
            self._headings = {depth: title for depth, title in self._headings.items() if depth < block.depth}
        if block.form == "prose" and self._parents:  # A label ends with its list.
            self._headings.pop(_LABEL_DEPTH, None)
        if block.form in ("heading", "label", "prose"):
            self._parents, self._lead = {}, ""
        elif block.form in ("item", "task"):
            self._parents = {depth: item for depth, item in self._parents.items() if depth < block.depth}
        above = tuple(filter(None, [*self._headings.values(), self._lead, *self._parents.values()]))
        if block.form in ("heading", "label"):
            self._headings[block.depth] = text
        elif block.form in ("item", "task"):
            self._parents[block.depth] = text
        elif block.form == "prose" and text.rstrip("*").endswith((":", "：")):
            self._lead = split_sentences(text)[-1]
        return above


def sentences(markdown: str) -> Iterator[Sentence]:
    parser, outline = _Blocks(), _BlocksAbove()
    for line in markdown.expandtabs(CODE_INDENT).splitlines():
        parser.add(line)
    for block in parser.blocks:
        text = " ".join(block.lines)
        above = outline.enter(block, text)
        if block.form == "code":
            yield Sentence("\n".join(filter(None, block.lines)), "code", above)
        elif block.form == "quote":
            yield from (Sentence(part, "quote", above) for line in block.lines for part in split_sentences(line))
        elif block.form == "row":
            header, *rows = block.lines
            yield from (Sentence(row, "row", (*above, header)) for row in rows)
        else:
            yield from (Sentence(sentence, block.form, above, block.is_ticked) for sentence in split_sentences(text))
