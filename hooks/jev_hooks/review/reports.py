"""Find the list of findings in a subagent's report, and write the report again around a new list."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.findings import Finding, from_list
from jev_hooks.text.json_values import Json

LONGEST = 45_000
REVIEW_WORDS = ("review", "audit", "レビュー", "审查", "评审")

_FENCE = r"(?ms)^ {0,3}```\w*[ \t]*\r?\n(.*?)\r?\n {0,3}```[ \t\r]*$"
_ITEM = r"""(?x)
    (?: [-*+]\ + | \d{1,3}[.)]\ + )?  (?: \[[\w\ ]{1,20}\]\ + )?     # a bullet, and a tag such as [high]
    [*`]{0,3} (?P<file> [^\s:*`]{1,300}[./][^\s:*`]{1,60} | \w{1,40}file )
    : (?P<line>\d{1,9}) (?:[-–:]\d+)? [*`]{0,3}
    [\ :—–-]+ (?P<text>\S.*)"""
#: What sets a defect apart from a note on where something is: a severity at the start, or a word for a fault.
_SEVERITY = r"(?i)\W{0,4}(?:important|nit|pre_existing|critical|major|minor|blocker|high|medium|low|bug)\W{0,3}[\]):—–]"
_DEFECT = (
    r"(?i)\b(?:bug|defect|vulnerab\w+|injection|leaks|crashes|race condition|overflows|off-by-one|unchecked|"
    r"unhandled|incorrect\w*|no \w+ (?:guard|check))\b|バグ|不具合|脆弱|漏洞|缺陷|泄漏|崩溃"
)
_FIXED = r"(?i)\W{0,4}(?:fixed|added|removed|changed|updated|replaced|renamed|moved|now)\b|修正しました|已修复|修复了"
#: A line under an item that is still part of it.
_DETAIL = r"(?i)[ \t]+\S|\W{0,4}(?:fix|suggest\w*|scenario|failure scenario|impact|why)\W{0,2}:"
NONE_LEFT = "(The findings that were listed here have all been dropped.)"


class Report(NamedTuple):
    """`pieces` is the prose: one piece before each slot and one at the end. A JSON list is one slot."""

    findings: list[Finding]
    pieces: list[str]
    #: For a JSON list, the object that holds it under "findings" (empty if it stands alone). None for items.
    holder: Json | None

    def _most(self, holds: Callable[[Finding], object]) -> bool:
        return 2 * sum(bool(holds(finding)) for finding in self.findings) > len(self.findings)

    def is_review(self, purpose: str) -> bool:
        """Lists of search results, of planned steps and of finished fixes look much the same, and must stay whole."""
        if self._most(_is_rated):
            return True
        if purpose.startswith(("explore", "plan")) or self._most(lambda finding: re.match(_FIXED, finding.summary)):
            return False
        return any(word in purpose for word in REVIEW_WORDS) or self._most(lambda f: re.search(_DEFECT, f.summary))

    def rewritten(self, kept: list[tuple[Finding, str]]) -> str:
        """The report with these findings and their marks in the place of the old ones."""
        text, gone = self._with(kept), len(self.findings) - len(kept)
        # Its prose may still give the old count. A report that is only JSON must stay so.
        if gone and any(piece.strip("`json \n") for piece in self.pieces):
            return f"{text}\n\n[jev: {gone} of the {len(self.findings)} findings were removed as false or repeated.]"
        return text

    def _with(self, kept: list[tuple[Finding, str]]) -> str:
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
            slots = [re.sub(r"^\d+(?=[.)] )", str(n), str(f.marked(mark))) for n, (f, mark) in enumerate(kept, 1)]
            slots = slots or [NONE_LEFT]
            slots += [""] * (len(self.findings) - len(slots))
        return "".join(
            piece + (slot and slot + "\n") for piece, slot in zip(self.pieces, [*slots, ""], strict=True)
        ).rstrip()


def _is_rated(finding: Finding) -> bool:
    if isinstance(finding.raw, dict):
        return "failure_scenario" in finding.raw or "severity" in finding.raw
    return any(re.match(_SEVERITY, text) for text in (finding.summary, finding.raw.lstrip("-*+0123456789.) ")))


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
        if not fenced and (found := re.match(_ITEM, line.lstrip())):
            items.append((found, [line]))
            pieces.append("")
        elif items and not pieces[-1].strip() and re.match(_DETAIL, line):
            items[-1][1].append(pieces[-1] + line)
            pieces[-1] = ""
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
