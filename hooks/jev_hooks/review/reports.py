"""Find the list of findings in a subagent's report, and write the report again around a new list."""

import json
import re
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.findings import Finding, from_list
from jev_hooks.values import Json

LONGEST = 45_000

_FENCE = r"(?ms)^ {0,3}```(?i:jsonc?)?[ \t]*\r?\n(.*?)\r?\n {0,3}```[ \t\r]*$"
_ITEM = r"""(?x)
    (?: [-*+]\ + | \d{1,3}[.)]\ + )?  (?: \[[\w\ ]{1,20}\]\ + )?     # a bullet, and a tag such as [high]
    [*`]{0,3} (?P<file> [^\s:*`]{1,300}[./][^\s:*`]{1,60} | \w{1,40}file )
    : (?P<line>\d{1,9}) (?:[-–:]\d+)? [*`]{0,3}
    [\ :—–-]+ (?P<text>\S.*)"""
#: Words that set a defect apart from a note on where something is.
_DEFECT = (
    r"(?i)\b(?:important|nit|pre_existing|critical|major|minor|blocker|high|medium|low|bug|defect|vulnerab\w+|"
    r"injection|leaks?|crash\w*|race|overflows?|off-by-one|unchecked|unhandled|missing|never|incorrect\w*|wrong|"
    r"no \w+ (?:guard|check))\b|バグ|不具合|脆弱|漏洞|缺陷|泄漏|崩溃"
)
_RATING_KEYS = frozenset({"failure_scenario", "severity", "issue", "finding", "problem", "priority"})
NONE_LEFT = "No findings remain."


class Report(NamedTuple):
    """`pieces` is the prose: one piece before each slot and one at the end. A JSON list is one slot."""

    findings: list[Finding]
    pieces: list[str]
    #: For a JSON list, the object that holds it under "findings" (empty if it stands alone). None for items.
    holder: Json | None

    @property
    def speaks_of_defects(self) -> bool:
        """Most entries carry a severity or a word for a fault. A list of search results looks the same otherwise."""
        faults = [
            f
            for f in self.findings
            if (isinstance(f.raw, dict) and _RATING_KEYS & f.raw.keys()) or re.search(_DEFECT, f.summary)
        ]
        return 2 * len(faults) > len(self.findings)

    def rewritten(self, kept: list[tuple[Finding, str]]) -> str:
        """The report with these findings and their marks in the place of the old ones."""
        if self.holder is not None:
            entries = [finding.marked(mark) for finding, mark in kept]
            listed = json.dumps(
                self.holder | {"findings": entries} if self.holder else entries, indent=2, ensure_ascii=False
            )
            return listed.join(self.pieces)
        # Under several headings each item stays where it is, since its heading may be its severity.
        if any(piece.strip() for piece in self.pieces[1:-1]):
            marks = {id(finding): mark for finding, mark in kept}
            slots = [str(f.marked(marks[id(f)])) if id(f) in marks else "" for f in self.findings]
        else:
            slots = [re.sub(r"^\d+(?=[.)] )", str(n), str(f.marked(mark))) for n, (f, mark) in enumerate(kept, 1)] or [
                NONE_LEFT
            ]
            slots += [""] * (len(self.findings) - len(slots))
        return "".join(
            piece + (slot and slot + "\n") for piece, slot in zip(self.pieces, [*slots, ""], strict=True)
        ).rstrip()


def _json_list(text: str) -> Report | None:
    spans = [found.span(1) for found in re.finditer(_FENCE, text)] if "```" in text else [(0, len(text))]
    for start, end in reversed(spans):
        try:
            value = json.loads(text[start:end])
            return Report(from_list(value), [text[:start], text[end:]], value if isinstance(value, dict) else {})
        except (ValueError, RecursionError, Refusal):
            continue
    return None


def _items(text: str) -> Report | None:
    items: list[tuple[re.Match[str], list[str]]] = []
    pieces, fenced = [""], False
    for line in text.replace("\r\n", "\n").split("\n"):
        # An indented line belongs to the item above it, even after a blank one.
        if items and not pieces[-1].strip() and line[:1] in (" ", "\t") and line.strip():
            items[-1][1].append(pieces[-1] + line)
            pieces[-1] = ""
        elif not fenced and (found := re.match(_ITEM, line)):
            items.append((found, [line]))
            pieces.append("")
        else:
            fenced ^= line.startswith("```")
            pieces[-1] += line + "\n"
    findings = [
        Finding(m["file"], int(m["line"]), m["text"], "\n".join(lines[1:]).strip(), "\n".join(lines))
        for m, lines in items
    ]
    return Report(findings, pieces, None) if findings else None


def parse(text: str) -> Report | None:
    """The report's list of findings, if it has one and is short enough to be passed back whole."""
    if len(text) > LONGEST:
        return None
    listed = _json_list(text) if "[" in text else None
    return listed if listed and listed.findings else (_items(text) if ":" in text else None) or listed
