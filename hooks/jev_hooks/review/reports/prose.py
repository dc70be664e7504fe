"""Which blocks of a Markdown report are findings. Where a block could be one finding or several, it is one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.review.citations import Location, after_leading_location, locations_in, without_locations
from jev_hooks.review.reports import words
from jev_hooks.review.reports.blocks import Node

#: The columns that say what is wrong, in the order in which they are looked for.
_STATEMENT_COLUMNS = (
    "issue|finding|problem|title|summary|vulnerability|defect|bug|concern|问题|問題|指摘",
    "description|内容",
)
#: A cell this short under "Issue" is its number.
LONGEST_LABEL = 5


class Headings(NamedTuple):
    """What the headings above a block say of it."""

    #: A heading or a lead-in announces findings.
    announced: bool = False
    rated: bool = False
    #: It is in a summary, which may only repeat the findings.
    recap: bool = False
    #: The one file that a heading names.
    file: str = ""


class Found(NamedTuple):
    block: Node
    locations: list[Location]
    headings: Headings

    @property
    def has_severity(self) -> bool:
        return self.headings.rated or _states_severity(self.block)

    @property
    def is_unmistakable(self) -> bool:
        return words.is_called_finding(self.block.title) or _states_severity(self.block)

    @property
    def is_marked(self) -> bool:
        """Whether its form alone shows that it is meant as a finding."""
        block = self.block
        by_column = block.kind == "row" and _column(block, _STATEMENT_COLUMNS[0])
        by_form = words.is_called_finding(block.title) or words.proposes_fix(block.prose) or by_column
        return bool(self.headings.announced or self.has_severity or by_form)

    @property
    def title(self) -> str:
        if words.is_only_a_severity(self.block.title):
            return after_leading_location(self.block.prose.partition("\n")[2].partition("\n")[0])
        if self.block.kind != "row":
            return after_leading_location(self.block.title)
        named = (_column(self.block, names) for names in _STATEMENT_COLUMNS)
        statements = (cell for cell in named if len(words.without_label(cell)) > LONGEST_LABEL)
        return next(statements, "") or max(_cells(self.block), key=lambda cell: len(without_locations(cell)))

    @property
    def label(self) -> str:
        if self.block.kind == "row":
            first = _cells(self.block)[0].strip("* ")
            return words.label_of(f"{first}:") if len(words.without_label(f"{first}:")) <= 1 else ""
        return self.block.number or words.label_of(self.block.title)


def _cells(row: Node) -> list[str]:
    return [line.partition(": ")[2] for line in row.text.split("\n")]


def _column(row: Node, names: str) -> str:
    found = re.search(rf"(?im)^(?:{names})s?: (.*)", row.text)
    return found[1] if found else ""


def _own_lines(block: Node) -> list[str]:
    """Its first paragraph and its fields, without the blocks that could be findings themselves."""
    below = [item for child in block.children for item in (child.children if child.kind == "list" else [child])]
    lines = [line for one in below if one.kind in ("paragraph", "item") for line in one.text.split("\n")]
    return [*block.text.split("\n"), *filter(words.is_field, lines)]


def _states_severity(block: Node) -> bool:
    return words.has_severity("\n".join(_own_lines(block)))


def _has_fields(block: Node) -> bool:
    return any(words.is_field(line) for line in _own_lines(block)[1:])


def _locations(block: Node, headings: Headings) -> list[Location]:
    """The locations that a block cites. Those that it gives as its own come first."""
    if block.kind == "row":
        cells = block.text.split("\n")
        where = [cell for cell in cells if re.match(r"(?i)(?:file|path|location|line|where)[^:]{0,20}:", cell)]
        where.sort(key=lambda cell: cell.lower().startswith("line"))
        return locations_in("\n".join([*where, *(cell for cell in cells if cell not in where)]), headings.file)
    locations = locations_in(block.prose, headings.file)
    given = [line for line in _own_lines(block) if re.match(r"(?i)\W{0,4}(?:file|location|line|where)", line)]
    stated = {location.line for location in locations_in("\n".join(given)) if location.line}
    return sorted(locations, key=lambda location: location.line not in stated)


def _is_cleared(block: Node) -> bool:
    if block.kind == "row":
        return any(words.is_cleared(cell) for cell in _cells(block) if len(cell) < words.SHORTEST_BODY)
    verdicts = [line for line in _own_lines(block) if re.match(r"(?i)\W{0,4}(?:verdict|status|severity)", line)]
    title = block.title[: words.SHORTEST_BODY * 2]
    is_praise = words.praises(block.title) and not (words.is_called_finding(title) or _states_severity(block))
    return is_praise or any(map(words.is_cleared, [title, *verdicts]))


def _stands_alone(found: Found) -> bool:
    """Whether, inside a block that could be a finding, it is plainly its own finding and not just a location."""
    block = found.block
    if words.is_field(block.title) and block.kind != "row":
        return False
    is_titled = block.kind in ("section", "entry") and bool(found.label) and _has_fields(block)
    return is_titled or words.is_called_finding(block.title) or _states_severity(block)


def _is_only_a_heading(block: Node, inner: list[Found]) -> bool:
    """Whether it has no claim of its own: its title is a severity, a file's name or a topic, with findings under it."""
    if words.is_group_title(block.title) or not words.says_something(block.title):
        return not (_has_fields(block) and (words.label_of(block.title) or locations_in(block.title)))
    if any(map(_stands_alone, inner)):
        return True
    title = block.title
    if block.kind == "item" or words.is_called_finding(title) or any(location.line for location in locations_in(title)):
        return False
    if _is_a_chapter(block) and not words.has_severity(title):
        return True
    if _has_fields(block) or not inner:
        return False
    if words.speaks_of_findings(title) and not words.label_of(title):
        return True
    own_prose = [child for child in block.children if child.kind == "paragraph"]
    all_titled = all(one.block.kind in ("section", "row") or _is_titled(one.block) for one in inner)
    return all_titled and not any(location.line for one in own_prose for location in locations_in(one.text))


def _is_a_chapter(block: Node) -> bool:
    """Whether it is the report's own title, or has headings under it that no single finding has."""
    parts = [child.title for child in block.children if child.kind == "section"]
    if words.speaks_of_review(without_locations(block.title)) and not words.label_of(block.title):
        return not _states_severity(block)
    return not all(map(words.is_part_of_a_finding, parts)) and not _states_severity(block)


def _is_titled(block: Node) -> bool:
    is_bold = block.title.startswith("**") and not words.starts_with_location(block.title)
    if block.kind == "entry":
        return bool(words.label_of(block.title)) or (_has_fields(block) and not words.starts_with_location(block.title))
    return is_bold and not words.is_field(block.title) and words.says_something(block.title.split("**")[1])


def _under(title: str, headings: Headings) -> Headings:
    files = {location.file for location in locations_in(title)}
    is_rated = words.has_severity(title) or words.has_severity(words.without_label(title).partition(" ")[0])
    return Headings(
        announced=headings.announced or words.is_group_title(title) or words.speaks_of_findings(title),
        rated=headings.rated or is_rated,
        recap=headings.recap or words.is_recap(title),
        file=files.pop() if len(files) == 1 else headings.file,
    )


def _among(blocks: list[Node], headings: Headings) -> Iterator[Found]:
    here: Headings | None = headings
    for block in blocks:
        if block.kind == "paragraph":
            lead_in = re.split(r"[.!?。]\s", block.text.rstrip("*"))[-1]
            is_lead_in = lead_in.endswith((":", "："))
            here = _under(lead_in, headings) if is_lead_in else headings
            if (is_lead_in and words.is_aside(lead_in)) or words.denies_findings(block.text):
                here = None
        elif block.kind == "section":
            yield from _in(block, headings)
        elif block.kind == "entry" and words.denies_findings(block.text):
            yield from (found for found in _among(block.children, headings) if _states_severity(found.block))
        elif here:
            yield from _in(block, here)


def _in(block: Node, headings: Headings) -> list[Found]:
    if block.kind in ("list", "table"):
        return [found for child in block.children for found in _in(child, headings)]
    if block.kind not in ("section", "entry", "item", "row") or _is_cleared(block):
        return []
    is_heading = block.kind in ("section", "entry") and not words.has_body(block.text)
    if is_heading and words.is_aside(block.title) and not _states_severity(block):
        return []
    below = _under(block.title, headings)
    inner = list(_among(block.children, below))
    is_divided_by_severity = not below.rated and any(one.headings.rated for one in inner)
    if block.kind != "row" and (is_divided_by_severity or _is_only_a_heading(block, inner)):
        # A bare location or severity may be the title of one finding, with the claim under it.
        is_bare_title = locations_in(block.title) or (
            words.is_only_a_severity(block.title) and words.cites_a_line(block.prose)
        )
        if inner or not is_bare_title or _is_a_chapter(block):
            return inner
    if is_heading and words.is_recap(block.title):
        return inner
    locations = _locations(block, headings)
    is_pointer = not words.says_something(block.prose) or (words.is_field(block.title) and not _has_fields(block))
    return [Found(block, locations, headings)] if locations and (block.kind == "row" or not is_pointer) else []


def candidates(document: Node) -> list[Found]:
    """The blocks that could be findings, in order. If the report names one file in all, a bare line is in that file."""
    files = {location.file for location in locations_in(document.prose)}
    return list(_among(document.children, Headings(file=files.pop() if len(files) == 1 else "")))
