"""One review finding, and its shapes in JSON."""

import json
import re
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.citations import Location, at_lines, locations_in
from jev_hooks.state.session import fingerprint
from jev_hooks.text.json_values import Json, as_list, as_object, as_text

FILE_KEYS = ("file", "path", "file_path", "filePath", "filename", "location")
LINE_KEYS = ("line", "line_number", "lineNumber", "start_line", "startLine", "line_start", "lines")
LAST_LINE_KEYS = ("end_line", "endLine", "line_end")
SUMMARY_KEYS = ("summary", "title", "issue", "finding", "problem", "message", "description", "comment")
DETAIL_KEYS = ("failure_scenario", "description", "details", "detail", "explanation", "body")
MARK_START = " [jev: "
LONGEST_LOCATION = 2000


class Finding(NamedTuple):
    file: str
    #: 0 when it gives none.
    line: int
    summary: str
    scenario: str
    #: What it was read from: a JSON object, or its part of a report.
    raw: Json | str
    #: Every location that it names, starting with the one above.
    locations: tuple[Location, ...] = ()
    #: Which of a report's lists it is in. Only findings of one list can be duplicates.
    group: int = 0

    @property
    def location(self) -> str:
        return str(Location(self.file, self.line))

    @property
    def text(self) -> str:
        return f"{self.summary}\n{self.scenario}".strip()

    @property
    def branch(self) -> str:
        """The branch or commit that it says it is about."""
        return as_text(as_object(self.raw).get("branch")).strip()

    @property
    def identity(self) -> str:
        """A key that stays the same when we mark a finding, and when another agent passes it on."""
        words = (" ".join(without_marks(text).split()) for text in (self.summary, self.scenario))
        return fingerprint(self.file.removeprefix("./"), str(self.line), *words)

    @property
    def whole(self) -> str:
        """A key that is the same only for exact duplicates."""
        return json.dumps([self.raw, self.locations], sort_keys=True) if isinstance(self.raw, dict) else repr(self[:4])

    def marked(self, mark: str) -> Json:
        """A JSON finding with the mark at the end of its summary."""
        entry = as_object(self.raw)
        key = summary_key(entry)
        return entry | {key: entry[key] + as_note(mark)}


def as_note(mark: str) -> str:
    """The text as a mark that can neither end itself early nor end a table's cell."""
    return f"{MARK_START}{mark.replace(']', ')').replace('|', '¦')}]" if mark else ""


def without_marks(text: str) -> str:
    return re.sub(r" \[jev: [^\]]*\]", "", text)


def _key(raw: Json, keys: tuple[str, ...]) -> str:
    return next((key for key in keys if as_text(raw.get(key)).strip()), "")


def summary_key(raw: Json) -> str:
    return _key(raw, SUMMARY_KEYS)


def _first(raw: Json, keys: tuple[str, ...]) -> str:
    return next((str(raw[key])[:LONGEST_LOCATION] for key in keys if raw.get(key)), "")


def _locations(raw: Json) -> list[Location]:
    if not (key := _key(raw, FILE_KEYS)):
        nested = [raw.get("location"), *as_list(raw.get("locations")), *as_list(raw.get("files"))]
        entries = [{"file": one} if isinstance(one, str) else as_object(one) for one in nested]
        return [location for entry in entries if _key(entry, FILE_KEYS) for location in _locations(entry)]
    file, lines = raw[key].strip(), _first(raw, LINE_KEYS)
    if lines.isdecimal() and (last := _first(raw, LAST_LINE_KEYS)).isdecimal():
        lines = f"{lines}-{last}"
    if joined := re.fullmatch(r"([^:]+?)(?::|#L)(\d+(?:[-–]L?\d+)?)(?::\d+)?", file[:LONGEST_LOCATION]):
        return at_lines(joined[1], lines or joined[2])
    spelled_out = [] if lines else [location for location in locations_in(file[:LONGEST_LOCATION]) if location.line]
    return spelled_out or at_lines(file, lines)


def from_json(raw: object) -> Finding | None:
    """The finding in an object that names a file and says something of it."""
    if not isinstance(raw, dict) or not (summary := summary_key(raw)) or not (locations := _locations(raw)):
        return None
    detail = _key(raw, tuple(key for key in DETAIL_KEYS if key != summary))
    return Finding(
        locations[0].file, locations[0].line, raw[summary], raw[detail] if detail else "", raw, tuple(locations)
    )


def from_list(entries: object) -> list[Finding]:
    """The findings in a JSON list, or under "findings" in an object. Raises Refusal for anything else."""
    entries = entries.get("findings") if isinstance(entries, dict) else entries
    if not isinstance(entries, list):
        raise Refusal('The findings must be a JSON list, such as [{"file": "app.py", "line": 6, "summary": "…"}].')
    findings = [from_json(entry) for entry in entries]
    if None in findings:
        raise Refusal(f'Finding {findings.index(None) + 1} needs a "file" and a "summary".')
    return [finding for finding in findings if finding]
