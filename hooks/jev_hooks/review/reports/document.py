"""Read a report as a document: find its findings, and write it again without some of them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.findings import Finding
from jev_hooks.review.reports import blocks, editing, listed, overviews, prose, recognition, words
from jev_hooks.review.reports.blocks import Node
from jev_hooks.review.reports.editing import Edit
from jev_hooks.review.reports.recognition import FindingSigns, Purpose
from jev_hooks.text.json_values import as_object

#: A longer report could not be passed back to its subagent whole.
LONGEST = 45_000
MOST_LINES = 1500


class Written(NamedTuple):
    """A finding in Markdown: its own block, and then those that repeat it in an overview."""

    finding: Finding
    blocks: list[Node]


class ReviewReport(NamedTuple):
    text: str
    document: Node
    lists: list[listed.Listed]
    written: list[Written]
    #: For a finding in JSON, the blocks that repeat it.
    repeated: list[Written]

    @property
    def findings(self) -> list[Finding]:
        return [*(one.finding for one in self.written), *(finding for one in self.lists for finding in one.findings)]

    @property
    def _only_json(self) -> listed.Member | None:
        """The report's JSON value, if it holds nothing else."""
        if not self.lists:
            return None
        whole = self.lists[0].document
        around = self.text[: whole.start] + self.text[whole.end :]
        return whole if re.fullmatch(r"[\s\ufeff]*(?:```\w*\s*```)?\s*", around) else None

    @property
    def has_room_for_notes(self) -> bool:
        """Whether it is more than a list in JSON, whose shape a program may rely on."""
        whole = self._only_json
        return not whole or (isinstance(whole.value, dict) and list(whole.value) != [self.lists[0].whole.key])

    def rewritten(
        self,
        kept: list[tuple[Finding, str]],
        notes: Sequence[str] = (),
        last: Sequence[Finding] = (),
        may_add_prose: bool = False,
    ) -> str:
        """The report with only the kept findings, their marks, and closing notes.

        A JSON list takes their order. Prose keeps its own, except that those in `last` go to the end. A report that is
        only JSON stays so, unless `may_add_prose`.
        """
        marks = {id(finding): mark for finding, mark in kept}
        in_prose = [one for one in self.written if id(one.finding) in marks]
        moved, rows = self._to_move(in_prose, last)
        gone = {b for one in [*self.written, *self.repeated] if id(one.finding) not in marks for b in one.blocks}
        staying = (one for one in self.written if one not in moved and one not in rows)
        marked = {one.blocks[0]: mark for one in staying if (mark := marks.get(id(one.finding)))}
        edits = [Edit(one.whole.start, one.whole.end, listed.rewritten(self.text, one, kept)) for one in self.lists]
        edits += editing.edits(self.text, self.document, gone | {one.blocks[0] for one in moved}, marked)
        edits += editing.reordered_rows(self.text, [(one.blocks[0], marks[id(one.finding)]) for one in rows])
        paragraphs = []
        for finding, (block, *_) in moved:
            # Its file may have been named only by the heading that it stood under.
            paragraphs.append(f"[jev: moved to the end, at {finding.location}]")
            paragraphs.append(editing.marked_copy(self.text, self.document, block, marks[id(finding)]))
        edits += self._closing(paragraphs, notes, may_add_prose) if notes or moved else ()
        text = self.text
        for edit in sorted(edits, reverse=True):
            text = text[: edit.start] + edit.text + text[edit.end :]
        return text

    def _to_move(self, kept: list[Written], last: Sequence[Finding]) -> tuple[list[Written], list[Written]]:
        """The findings that go to the end of the report; and the rows of a table that ends it, in their new order.

        One in `last` stays where it is if no other kind of finding follows it.
        """
        end = max((at for at, one in enumerate(kept) if one.finding not in last), default=0)
        table = editing.table_of(kept[end].blocks[0], self.document) if kept else None
        rows = [one for one in kept if table and one.blocks[0] in table.children]
        moved = [one for one in kept[:end] if one.finding in last and one not in rows]
        return moved, sorted(rows, key=lambda one: one.finding in last)

    def _closing(self, paragraphs: list[str], notes: Sequence[str], may_add_prose: bool) -> Iterator[Edit]:
        """The edit that adds these. In JSON the notes are a field, if its object holds more than the list."""
        if may_add_prose or not (whole := self._only_json):
            ending = "\r\n" if "\r\n" in self.text else "\n"
            gap = ending if self.text.endswith("\n") else ending + ending
            added = filter(None, [*paragraphs, ending.join(f"[jev: {note}]" for note in notes)])
            yield Edit(len(self.text), len(self.text), gap + (ending + ending).join(added))
        elif self.has_room_for_notes:
            field = json.dumps("\n".join(notes), ensure_ascii=False)
            yield Edit(whole.start + 1, whole.start + 1, f'"jev": {field},')


def _finding(found: prose.Found, lines: list[str]) -> Finding:
    block, first = found.block, found.locations[0]
    source = "".join(lines[block.start : block.end]).strip()
    body = block.text if block.kind == "row" else "".join(lines[block.start + 1 : block.end])
    return Finding(
        first.file, first.line, found.title, body.replace("\r\n", "\n").strip(), source, tuple(found.locations)
    )


def _holds(block: Node, one: listed.Listed, text: str) -> bool:
    return block.start <= len(blocks.source_lines(text[: one.whole.start + 1])) - 1 < block.end


def _apart(
    found: list[prose.Found], lists: list[listed.Listed], text: str
) -> tuple[list[prose.Found], list[listed.Listed]]:
    """The findings in prose and the JSON lists, with none inside another.

    JSON inside a plain finding is its example. Any other block around a list of findings only introduces it.
    """
    real = [one for one in lists if one.findings]
    found = [f for f in found if f.is_unmistakable or not any(_holds(f.block, one, text) for one in real)]
    return found, [one for one in lists if not any(_holds(f.block, one, text) for f in found)]


def _series(candidates: list[prose.Found], document: Node) -> Iterable[list[prose.Found]]:
    """The candidates in groups: the items of one list, or the numbered headings under one heading."""
    parents = {child: block for block in document.walk() for child in block.children}
    series: dict[tuple[Node, str, bool], list[prose.Found]] = {}
    for found in candidates:
        stands_apart = found.block.kind == "section" and not found.label
        key = found.block if stands_apart else parents[found.block], found.block.kind, bool(found.label)
        series.setdefault(key, []).append(found)
    return series.values()


def _alleged(candidates: list[prose.Found], document: Node) -> list[prose.Found]:
    """The candidates that say that something is wrong. A review also lists what it read, and what it found in order."""
    has_marks = any(found.is_marked and not found.headings.recap for found in candidates)
    alleged = []
    for series in _series(candidates, document):
        if any(found.is_marked or words.speaks_of_defect(found.title) for found in series):
            alleged += series
        elif not has_marks and 2 * sum(words.complains(found.block.prose) for found in series) >= len(series):
            alleged += [found for found in series if found.locations[0].line]
    return sorted(alleged, key=lambda found: found.block.start)


def _assemble(text: str, document: Node, found: list[prose.Found], lists: list[listed.Listed]) -> ReviewReport:
    """Tell the findings from the rows and lines that only repeat them."""
    lines = blocks.source_lines(text)
    in_json = [("", Written(finding, [])) for one in lists for finding in one.findings]
    in_full = [one for one in found if not one.headings.recap and one.block.kind != "row"]
    written = [(one.label, Written(_finding(one, lines), [one.block])) for one in in_full]
    has_others = any(not one.headings.recap for one in found) or bool(in_json)
    originals = [*written, *in_json]
    for mention in [*(one for one in found if one not in in_full), *overviews.other_rows(document, found)]:
        at = overviews.original_of(mention, [(label, one.finding) for label, one in originals])
        if at is not None:
            originals[at][1].blocks.append(mention.block)
        elif mention.locations and not (mention.headings.recap and has_others):
            written.append((mention.label, Written(_finding(mention, lines), [mention.block])))
    in_order = sorted((one for _, one in written), key=lambda one: one.blocks[0].start)
    return ReviewReport(text, document, lists, in_order, [one for _, one in in_json])


def _signs(finding: Finding) -> FindingSigns:
    fields = as_object(finding.raw)
    return FindingSigns(finding.summary, "severity" in fields or "failure_scenario" in fields, False, finding.line > 0)


def read(text: str, purpose: Purpose) -> ReviewReport:
    """The review in a text. Raises Refusal, with the reason, for a text that is to be left alone."""
    if len(text) > LONGEST:
        raise Refusal(f"the report is over {LONGEST:,} characters long")
    if len(blocks.source_lines(text)) > MOST_LINES:
        raise Refusal(f"the report is over {MOST_LINES:,} lines long")
    document = blocks.parse(text)
    found = _alleged(prose.candidates(document), document)
    found, lists = _apart(found, listed.lists_in(text), text)
    report = _assemble(text, document, found, lists)
    if not report.findings:
        raise Refusal("no list of findings")
    signs = [FindingSigns(one.title, one.has_severity, one.is_marked, one.locations[0].line > 0) for one in found]
    signs += [_signs(finding) for one in lists for finding in one.findings]
    heading = next((block.text for block in document.children if block.kind == "section"), "")
    opening = "".join(block.text for block in document.children[:1] if block.kind == "paragraph")
    if not recognition.is_review(signs, purpose, opening, heading):
        raise Refusal("its list is not one of review findings")
    return report
