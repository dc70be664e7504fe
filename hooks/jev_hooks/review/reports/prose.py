"""Which blocks of a Markdown report are findings. Where a block could be one finding or several, it is one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.review.citations import Place, after_leading_place, places_in, without_places
from jev_hooks.review.reports import words
from jev_hooks.review.reports.blocks import Block

#: The columns that say what is wrong, in the order in which they are looked for.
_STATEMENT_COLUMNS = (
    "issue|finding|problem|title|summary|vulnerability|defect|bug|concern|问题|問題|指摘",
    "description|内容",
)
#: A cell this short under "Issue" is its number.
LONGEST_LABEL = 5


class Setting(NamedTuple):
    """What the headings above a block say of it."""

    #: A heading or a lead-in announces findings.
    announced: bool = False
    rated: bool = False
    #: It is in a summary, which may only repeat the findings.
    recap: bool = False
    #: The one file that a heading names.
    file: str = ""


class Found(NamedTuple):
    block: Block
    places: list[Place]
    setting: Setting

    @property
    def has_severity(self) -> bool:
        return self.setting.rated or _states_severity(self.block)

    @property
    def is_unmistakable(self) -> bool:
        return words.is_called_finding(self.block.title) or _states_severity(self.block)

    @property
    def is_marked(self) -> bool:
        """Its form alone shows that it is meant as a finding."""
        block = self.block
        by_column = block.kind == "row" and _column(block, _STATEMENT_COLUMNS[0])
        by_form = words.is_called_finding(block.title) or words.proposes_fix(block.prose) or by_column
        return bool(self.setting.announced or self.has_severity or by_form)

    @property
    def title(self) -> str:
        if self.block.kind != "row":
            return after_leading_place(self.block.title)
        named = (_column(self.block, names) for names in _STATEMENT_COLUMNS)
        statements = (cell for cell in named if len(words.without_label(cell)) > LONGEST_LABEL)
        return next(statements, "") or max(_cells(self.block), key=lambda cell: len(without_places(cell)))

    @property
    def label(self) -> str:
        if self.block.kind == "row":
            first = _cells(self.block)[0].strip("* ")
            return words.label_of(f"{first}:") if len(words.without_label(f"{first}:")) <= 1 else ""
        return self.block.number or words.label_of(self.block.title)


def _cells(row: Block) -> list[str]:
    return [line.partition(": ")[2] for line in row.text.split("\n")]


def _column(row: Block, names: str) -> str:
    found = re.search(rf"(?im)^(?:{names})s?: (.*)", row.text)
    return found[1] if found else ""


def _own_lines(block: Block) -> list[str]:
    """Its first paragraph and its fields, without the blocks that could be findings themselves."""
    below = [item for child in block.children for item in (child.children if child.kind == "list" else [child])]
    lines = [line for one in below if one.kind in ("paragraph", "item") for line in one.text.split("\n")]
    return [*block.text.split("\n"), *filter(words.is_field, lines)]


def _states_severity(block: Block) -> bool:
    return words.has_severity("\n".join(_own_lines(block)))


def _has_fields(block: Block) -> bool:
    return any(words.is_field(line) for line in _own_lines(block)[1:])


def _places(block: Block, setting: Setting) -> list[Place]:
    """Those that it gives as its location come first."""
    if block.kind == "row":
        cells = block.text.split("\n")
        where = [cell for cell in cells if re.match(r"(?i)(?:file|path|location|line|where)[^:]{0,20}:", cell)]
        where.sort(key=lambda cell: cell.lower().startswith("line"))
        return places_in("\n".join([*where, *(cell for cell in cells if cell not in where)]), setting.file)
    places = places_in(block.prose, setting.file)
    given = [line for line in _own_lines(block) if re.match(r"(?i)\W{0,4}(?:file|location|line|where)", line)]
    stated = {place.line for place in places_in("\n".join(given)) if place.line}
    return sorted(places, key=lambda place: place.line not in stated)


def _is_cleared(block: Block) -> bool:
    if block.kind == "row":
        return any(words.is_cleared(cell) for cell in _cells(block) if len(cell) < words.SHORTEST_BODY)
    verdicts = [line for line in _own_lines(block) if re.match(r"(?i)\W{0,4}(?:verdict|status|severity)", line)]
    title = block.title[: words.SHORTEST_BODY * 2]
    is_praise = words.praises(block.title) and not (words.is_called_finding(title) or _states_severity(block))
    return is_praise or any(map(words.is_cleared, [title, *verdicts]))


def _stands_alone(found: Found) -> bool:
    """Inside a block that could be a finding, it is plainly a finding of its own and not one of that one's places."""
    block = found.block
    if words.is_field(block.title) and block.kind != "row":
        return False
    is_titled = block.kind in ("section", "entry") and bool(found.label) and _has_fields(block)
    return is_titled or words.is_called_finding(block.title) or _states_severity(block)


def _is_only_a_heading(block: Block, inner: list[Found]) -> bool:
    """It has no claim of its own: its title is a severity, a file's name or a topic, with findings under it."""
    if words.is_group_title(block.title) or not words.says_something(block.title):
        return not (_has_fields(block) and (words.label_of(block.title) or places_in(block.title)))
    if any(map(_stands_alone, inner)):
        return True
    title = block.title
    if block.kind == "item" or words.is_called_finding(title) or any(place.line for place in places_in(title)):
        return False
    if _is_a_chapter(block) and not words.has_severity(title):
        return True
    if _has_fields(block) or not inner:
        return False
    if words.speaks_of_findings(title) and not words.label_of(title):
        return True
    own_prose = [child for child in block.children if child.kind == "paragraph"]
    all_titled = all(one.block.kind in ("section", "row") or _is_titled(one.block) for one in inner)
    return all_titled and not any(place.line for one in own_prose for place in places_in(one.text))


def _is_a_chapter(block: Block) -> bool:
    """It is the report's own title, or has headings under it that no single finding has."""
    parts = [child.title for child in block.children if child.kind == "section"]
    if words.speaks_of_review(without_places(block.title)) and not words.label_of(block.title):
        return not _states_severity(block)
    return not all(map(words.is_part_of_a_finding, parts)) and not _states_severity(block)


def _is_titled(block: Block) -> bool:
    is_bold = block.title.startswith("**") and not words.starts_with_place(block.title)
    if block.kind == "entry":
        return bool(words.label_of(block.title)) or (_has_fields(block) and not words.starts_with_place(block.title))
    return is_bold and not words.is_field(block.title) and words.says_something(block.title.split("**")[1])


def _under(title: str, setting: Setting) -> Setting:
    files = {place.file for place in places_in(title)}
    is_rated = words.has_severity(title) or words.has_severity(words.without_label(title).partition(" ")[0])
    return Setting(
        announced=setting.announced or words.is_group_title(title) or words.speaks_of_findings(title),
        rated=setting.rated or is_rated,
        recap=setting.recap or words.is_recap(title),
        file=files.pop() if len(files) == 1 else setting.file,
    )


def _among(blocks: list[Block], setting: Setting) -> Iterator[Found]:
    here: Setting | None = setting
    for block in blocks:
        if block.kind == "paragraph":
            lead_in = re.split(r"[.!?。]\s", block.text.rstrip("*"))[-1]
            is_lead_in = lead_in.endswith((":", "："))
            here = _under(lead_in, setting) if is_lead_in else setting
            if (is_lead_in and words.is_aside(lead_in)) or words.denies_findings(block.text):
                here = None
        elif block.kind == "section":
            yield from _in(block, setting)
        elif block.kind == "entry" and words.denies_findings(block.text):
            yield from (found for found in _among(block.children, setting) if _states_severity(found.block))
        elif here:
            yield from _in(block, here)


def _in(block: Block, setting: Setting) -> list[Found]:
    if block.kind in ("list", "table"):
        return [found for child in block.children for found in _in(child, setting)]
    if block.kind not in ("section", "entry", "item", "row") or _is_cleared(block):
        return []
    is_heading = block.kind in ("section", "entry") and not words.has_body(block.text)
    if is_heading and words.is_aside(block.title) and not _states_severity(block):
        return []
    below = _under(block.title, setting)
    inner = list(_among(block.children, below))
    is_divided_by_severity = not below.rated and any(one.setting.rated for one in inner)
    if block.kind != "row" and (is_divided_by_severity or _is_only_a_heading(block, inner)):
        # A bare place may be the title of one finding, with the claim under it.
        is_titled_by_place = not inner and bool(places_in(block.title)) and not _is_a_chapter(block)
        if not is_titled_by_place:
            return inner
    if is_heading and words.is_recap(block.title):
        return inner
    places = _places(block, setting)
    is_pointer = not words.says_something(block.prose) or (words.is_field(block.title) and not _has_fields(block))
    return [Found(block, places, setting)] if places and (block.kind == "row" or not is_pointer) else []


def candidates(document: Block) -> list[Found]:
    """In the order of the report. If it names one file in all, a bare line number is in that file."""
    files = {place.file for place in places_in(document.prose)}
    return list(_among(document.children, Setting(file=files.pop() if len(files) == 1 else "")))
