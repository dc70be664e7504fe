"""Lists of findings in JSON, wherever they stand in a report, with each entry's location in the source."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.review.findings import Finding, as_note, from_json, summary_key
from jev_hooks.text.json_values import as_object

_DECODER = json.JSONDecoder()
_SEPARATORS = re.compile(r"[\s,:]*")
_OPENING = re.compile(r"(?m)^\ufeff?[ \t]*(?=\[\s*[{\]]|\{\s*\")")
#: Such as {"review": {"findings": {"high": […]}}}.
DEEPEST = 3


class Member(NamedTuple):
    #: Empty in a list.
    key: str
    value: object
    start: int
    end: int


class Listed(NamedTuple):
    """One JSON list. Its entries and its findings run in step."""

    whole: Member
    entries: list[Member]
    findings: list[Finding]
    #: The outermost value that it is part of.
    document: Member


def _members(text: str, parent: Member) -> Iterator[Member]:
    def read(at: int) -> Member:
        start = _SEPARATORS.match(text, at).end()  # type: ignore[union-attr]
        value, end = _DECODER.raw_decode(text, start)
        return Member("", value, start, end)

    at = parent.start + 1
    while text[at : parent.end - 1].strip():
        member = read(at)
        if isinstance(parent.value, dict):
            member = read(member.end)._replace(key=str(member.value))
        yield member
        at = member.end


def _lists(text: str, member: Member, document: Member, depth: int) -> Iterator[Listed]:
    if isinstance(member.value, list):
        findings = [finding for entry in member.value if (finding := from_json(entry))]
        if len(findings) == len(member.value) and (findings or member.key in ("", "findings")):
            grouped = [finding._replace(group=member.start + 1) for finding in findings]
            yield Listed(member, list(_members(text, member)), grouped, document)
    elif isinstance(member.value, dict) and depth < DEEPEST:
        for inner in _members(text, member):
            if not re.search(
                r"(?i)strength|positive|fixed|resolved|dismissed|rejected|refuted|files|changes", inner.key
            ):
                yield from _lists(text, inner, document, depth + 1)


def lists_in(text: str) -> list[Listed]:
    """The JSON lists whose entries are all findings. A list counts if it starts a line, in a code fence or not."""
    found: list[Listed] = []
    at = 0
    while opening := _OPENING.search(text, at):
        try:
            value, at = _DECODER.raw_decode(text, opening.end())
        except (ValueError, RecursionError):
            at = opening.end() + 1
            continue
        document = Member("", value, opening.end(), at)
        found += _lists(text, document, document, 0)
    return found


def _marked(text: str, entry: Member, mark: str) -> str:
    key = summary_key(as_object(entry.value))
    closing_quote = [member.end for member in _members(text, entry) if member.key == key][-1] - 1
    note = json.dumps(as_note(mark), ensure_ascii=False)[1:-1]
    return text[entry.start : closing_quote] + note + text[closing_quote : entry.end]


def rewritten(text: str, listed: Listed, kept: list[tuple[Finding, str]]) -> str:
    """The list with only these findings, in this order, each as it was written but for its mark."""
    entries = {id(finding): entry for finding, entry in zip(listed.findings, listed.entries, strict=True)}
    written = [_marked(text, entries[id(finding)], mark) for finding, mark in kept if id(finding) in entries]
    if not written:
        return "[]" if listed.entries else text[listed.whole.start : listed.whole.end]
    first, last = listed.entries[0], listed.entries[-1]
    separator = text[first.end : listed.entries[1].start] if len(written) > 1 else ""
    return text[listed.whole.start : first.start] + separator.join(written) + text[last.end : listed.whole.end]


def with_entries(text: str, listed: Listed, findings: list[Finding]) -> str:
    """The text with more findings at the start of one of its lists."""
    added = [json.dumps(finding.raw, ensure_ascii=False) for finding in findings]
    comma = "," if added and listed.entries else ""
    return text[: listed.whole.start + 1] + ",\n".join(added) + comma + text[listed.whole.start + 1 :]
