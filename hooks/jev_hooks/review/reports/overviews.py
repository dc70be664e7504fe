"""A report often lists its findings a second time, in a table or a summary. Those lines go with their findings."""

import re
from collections.abc import Sequence

from jev_hooks.review.citations import Location, without_locations
from jev_hooks.review.findings import Finding
from jev_hooks.review.reports import words
from jev_hooks.review.reports.blocks import Node
from jev_hooks.review.reports.prose import Found, Headings

#: The share of a mention's words that must be in a finding, for the two to count as saying the same.
SAME_WORDS = 0.4
SAME_TITLE = 0.75
#: Above any score that adds up.
OUTRIGHT = 10
#: Words are compared by their starts, so that "leaks" meets "leaked".
STEM = 5


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in re.findall(r"[a-z0-9_]{3,}|[^\W\x00-\xff]", without_locations(text).lower())}


def _lines(locations: Sequence[Location]) -> set[tuple[str, int]]:
    return {(location.file.rpartition("/")[2], location.line) for location in locations if location.line}


def _likeness(mention: Found, label: str, finding: Finding) -> float:
    """How alike a mention and a finding are.

    0 unless two of these agree: the number, a line, the words. A mention with only words must have the title's.
    """
    said = _stems(mention.title)
    if not said or (mention.label and label and mention.label != label and mention.block.kind == "row"):
        return 0
    in_title, in_text = (len(said & _stems(text)) / len(said) for text in (finding.summary, finding.text))
    same_label = bool(label) and mention.label == label
    same_line = bool(_lines(mention.locations) & _lines(finding.locations))
    same_title = in_title >= SAME_TITLE and len(said) > 2 and not _lines(mention.locations)
    # "Issue #7" names the finding outright, where a bare 7 may count something else.
    if same_label and words.is_called_finding(mention.block.title.replace(": ", " ", 1)):
        return OUTRIGHT
    signs = sum([same_label, same_line, in_text >= SAME_WORDS, same_title])
    return signs + in_title if signs >= 2 else 0


def original_of(mention: Found, labelled: Sequence[tuple[str, Finding]]) -> int | None:
    """Which of the findings a row or a line repeats, if one fits better than any other."""
    scores = [_likeness(mention, label, finding) for label, finding in labelled]
    best = max(scores, default=0)
    return scores.index(best) if best and scores.count(best) == 1 else None


def other_rows(document: Node, taken: list[Found]) -> list[Found]:
    """The other rows of an overview. An overview may give only each finding's number and title."""
    inside = {block for found in taken for block in found.block.walk()}
    return [Found(block, [], Headings()) for block in document.walk() if block.kind == "row" and block not in inside]
