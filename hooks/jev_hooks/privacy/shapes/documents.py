"""Secrets that only a document's structure shows: a Kubernetes Secret's data, a record's value, a column."""

import re
from collections.abc import Iterator

from jev_hooks.privacy import names, values
from jev_hooks.privacy.secret_files import secret_kind
from jev_hooks.privacy.shapes.scan import MARGIN, Scan, Span

KUBERNETES_SECRET = r"""\bkind"?: ?["']?Secret["']?,?\r?(?:$|\n|")"""
_DATA_FIELD = r""" *"?(?:data|stringData)"?: ?\{?\s*$"""
_ENTRY = r"""(?:"?[\w.-]+"?: +)?["']?(.+?)["']?,?$"""

#: A record with its value before its name. A dash or a brace between them would start the next record.
_VALUE_FIRST = rf"""(?x) (?<=[Vv]alue) "?:\ ?["']? (?P<value>[^\s"']{{4,512}}+) ["']?,? (?: \r?\n{MARGIN} )? \ {{0,40}}
    "?(?i:name|key)"?:\ ?["']? (?P<name>[\w./-]{{1,80}}+)"""

_ANNOUNCEMENT = r" (?:password|secret|token|api key) [a-z ]{1,60}:$"
_WORD_BELOW = r"(?m)\s{1,40}+([\w+/=.-]{12,512}+)$"

_SELECTION = r"""(?xs) <ide_selection> [^\n]{0,100}? \ from\ ([^\n]{1,500}?) :\s
    (.*?) (?= \s{1,4}This\ may\ or\ may\ not\ be | </ide_selection> | \Z )"""

_COLUMN_CUES = ("pass", "secret", "token", "key")
_SEPARATORS = (r"[|│]", r"\t", r",", r";", r" {2,}")
_HEADING = r"""["'`*]*[A-Za-z][\w.-]{0,40}(?: \w{1,20}){0,2}["'`*]*"""
#: Only names and separators. Few lines of code or prose are, and this is quick to tell.
_HEADER = r"""[\w\s→.|│,;"'`*-]*+(?<![,.;])"""
_RULE = r"[\s|│+:=─┼├┤-]*"
LONGEST_HEADER = 400


def _kubernetes_data(scan: Scan) -> Iterator[Span]:
    """Every `data` in a text with a Secret. Fields come in any order, so a ConfigMap beside it is masked too."""
    if not re.search(KUBERNETES_SECRET, scan.text):
        return
    done = 0
    for start, end in scan.lines_with("data"):
        start = scan.past_margin(start, end)
        if start < done or not re.compile(_DATA_FIELD).match(scan.text, start, end):
            continue
        for line in scan.block_under((start, end)):
            done = line[1]
            entry = re.compile(_ENTRY).match(scan.text, *line)
            if entry and not values.is_stand_in(entry[1]) and entry[1].strip("|>+-"):
                yield entry.span(1)


def _values_before_names(scan: Scan) -> Iterator[Span]:
    for start, _ in [*scan.lines_with("value:"), *scan.lines_with('value":')]:
        two_lines = (start, scan.line_end(scan.line_end(start) + 1))
        for record in re.compile(_VALUE_FIRST).finditer(scan.text, *two_lines):
            if names.strength(record["name"]) == "sure" and not values.is_stand_in(record["value"]):
                yield record.span("value")


def _announced(scan: Scan) -> Iterator[Span]:
    """A word alone on its line, under a sentence that names a secret and ends in a colon."""
    for start, end in scan.lines_with(":\n"):
        if re.compile(_ANNOUNCEMENT).search(scan.lower, max(start, end - LONGEST_HEADER), end):
            word = re.compile(_WORD_BELOW).match(scan.text, end)
            if word and values.looks_random(word[1]) and not values.is_path_or_url(word[1]):
                yield word.span(1)


def _cells(text: str, line: Span, separator: str) -> list[Span]:
    start, end = line
    cells = []
    for mark in re.compile(separator).finditer(text, start, end):
        cells.append((start, mark.start()))
        start = mark.end()
    return [*cells, (start, end)]


def _secret_columns(header: str, separator: str) -> list[int]:
    headings = [heading.strip() for heading in re.split(separator, header)]
    named = [heading for heading in headings if heading]
    if len(named) < 2 or not all(re.fullmatch(_HEADING, heading) for heading in named):
        return []
    return [at for at, heading in enumerate(headings) if names.names_secret(heading)]


def _rows(scan: Scan, header: Span, separator: str) -> Iterator[list[Span]]:
    width = len(_cells(scan.text, header, separator))
    for line in scan.lines_after(header[0]):
        if line[0] < line[1] and re.compile(_RULE).fullmatch(scan.text, *line):
            continue
        cells = _cells(scan.text, line, separator)
        if len(cells) != width:
            return
        yield cells


def _passwords(text: str, cells: list[Span]) -> Iterator[Span]:
    for start, end in cells:
        value = text[start:end].strip(" \r\"'`")
        is_code = "(" in value and value.endswith(")")
        if values.looks_like_password(value) and not (values.is_stand_in(value) or is_code):
            at = text.find(value, start)
            yield at, at + len(value)


def _table_columns(scan: Scan) -> Iterator[Span]:
    done = 0
    for start, end in sorted({line for cue in _COLUMN_CUES for line in scan.lines_with(cue)}):
        if start < done or end - start > LONGEST_HEADER or not re.compile(_HEADER).fullmatch(scan.text, start, end):
            continue
        header = (scan.past_margin(start, end), end)
        for separator in _SEPARATORS:
            if columns := _secret_columns(scan.text[header[0] : end], separator):
                for cells in _rows(scan, header, separator):
                    done = cells[-1][1]
                    yield from _passwords(scan.text, [cells[column] for column in columns])
                break


def selections(text: str) -> Iterator[Span]:
    """The lines of a secret file that an editor put into a prompt."""
    if "<ide_selection>" in text:
        yield from (found.span(2) for found in re.finditer(_SELECTION, text) if secret_kind(found[1]))


def find(scan: Scan) -> Iterator[Span]:
    yield from selections(scan.text)
    yield from _values_before_names(scan)
    if "\n" not in scan.text:
        return
    if "Secret" in scan.text:
        yield from _kubernetes_data(scan)
    yield from _announced(scan)
    yield from _table_columns(scan)
