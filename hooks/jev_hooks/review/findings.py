"""One review finding, in the shapes that reviewers write."""

import json
import re
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.state.session import fingerprint
from jev_hooks.text.json_values import Json, as_text

FILE_KEYS = ("file", "path", "file_path", "filename", "location")
LINE_KEYS = ("line", "line_number", "lineNumber", "start_line", "lines")
SUMMARY_KEYS = ("summary", "title", "issue", "finding", "problem", "message", "description")
DETAIL_KEYS = ("failure_scenario", "description", "details", "explanation", "body")
MARK_START = " [jev: "


class Finding(NamedTuple):
    file: str
    #: 0 when it gives none.
    line: int
    summary: str
    scenario: str
    #: What it was read from: a JSON object, or the text of a list item.
    raw: Json | str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def identity(self) -> str:
        """The same for a finding as a subagent wrote it, with our mark, and as another agent passes it on."""
        words = (" ".join(re.sub(r" \[jev: [^\]]*\]", "", text).split()) for text in (self.summary, self.scenario))
        return fingerprint(self.file.removeprefix("./"), str(self.line), *words)

    @property
    def whole(self) -> str:
        """The same only for exact duplicates."""
        return json.dumps(self.raw, sort_keys=True) if isinstance(self.raw, dict) else self.identity

    def marked(self, mark: str) -> Json | str:
        """As it was written, with the mark at the end of its summary."""
        note = f"{MARK_START}{mark.replace(']', ')')}]" if mark else ""
        if isinstance(self.raw, str):
            first, newline, rest = self.raw.partition("\n")
            return first + note + newline + rest
        key = _key(self.raw, SUMMARY_KEYS)
        return self.raw | {key: self.raw[key] + note}


def _key(raw: Json, keys: tuple[str, ...]) -> str:
    return next((key for key in keys if as_text(raw.get(key)).strip()), "")


def from_json(raw: object) -> Finding | None:
    """The finding in an object that names a file and says something of it."""
    if not isinstance(raw, dict) or not (file_key := _key(raw, FILE_KEYS)) or not (summary := _key(raw, SUMMARY_KEYS)):
        return None
    file, given = raw[file_key].strip(), next((str(raw[key]) for key in LINE_KEYS if raw.get(key)), "")
    if place := re.fullmatch(r"(.+?):(\d+)(?:[-:]\d+)?", file[:2000]):
        file, given = place[1], given or place[2]
    line = re.match(r"[\s\[L]*(\d{1,16})", given)
    detail = _key(raw, tuple(key for key in DETAIL_KEYS if key != summary))
    return Finding(file, int(line[1]) if line else 0, raw[summary], raw.get(detail, ""), raw)


def from_list(entries: object) -> list[Finding]:
    """The findings in a JSON list, or under "findings" in an object. Raises Refusal for anything else."""
    entries = entries.get("findings") if isinstance(entries, dict) else entries
    if not isinstance(entries, list):
        raise Refusal('The findings must be a JSON list, such as [{"file": "app.py", "line": 6, "summary": "…"}].')
    findings = [from_json(entry) for entry in entries]
    if None in findings:
        raise Refusal(f'Finding {findings.index(None) + 1} needs a "file" and a "summary".')
    return [finding for finding in findings if finding]
