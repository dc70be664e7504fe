"""A finding with its verdict: how it is ranked, marked and logged."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from jev_hooks.review.catalog import FindingRuling, Verdict
from jev_hooks.review.dismissals import Dismissal
from jev_hooks.review.evidence import CitedCode, Evidence
from jev_hooks.review.findings import Finding
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json

DISMISSED = "dismissed earlier"
LONGEST_REASON = 120


class Rated(NamedTuple):
    finding: Finding
    ruling: FindingRuling
    #: What the judge was shown.
    evidence: Evidence | None = None
    #: Its file or line certainly does not exist.
    missing: bool = False
    cited_code: CitedCode = CitedCode()
    dismissal: Dismissal | None = None
    #: For a duplicate in other words, the finding that stays.
    same_as: Finding | None = None
    #: For one that may be removed, all of it as it was given, redacted.
    given: object = None

    @property
    def verdict(self) -> Verdict:
        return self.ruling.verdict

    @property
    def is_removable(self) -> bool:
        return self.verdict.action in ("drop", "duplicate")

    @property
    def is_exact_duplicate(self) -> bool:
        return self.verdict.action == "duplicate" and not self.same_as

    @property
    def is_dismissed(self) -> bool:
        return self.dismissal is not None and not self.is_removable

    def is_removed(self, mode: str) -> bool:
        """Whether the finding is taken out of the review.

        An exact duplicate goes in any mode, since it says nothing of its own.
        """
        return self.is_exact_duplicate or (self.is_removable and mode == "filter")

    def rank(self, judged: bool) -> tuple[int, float]:
        """The key to sort by: kept findings by severity, then unrated, hard to reach, dismissed and refuted ones."""
        if self.is_removable and judged:
            return 4, 0
        if self.dismissal:
            return 3, 0
        if not judged:
            return 0, 0
        if not self.verdict.rated:
            return 1, self.missing
        return 2 if self.verdict.action == "keep_low" else 0, -self.ruling.severity

    def mark(self, judged: bool) -> str:
        """What is written beside the finding. With no judge, only a dismissal or a missing location is worth a word."""
        action, why, rated, weak = self.verdict
        if self.dismissal and not self.is_removable:
            return ": ".join(filter(None, [DISMISSED, one_line(self.dismissal.reason, LONGEST_REASON)]))
        if not rated:
            return f"not rated, {why}" if judged or self.missing else ""
        opening = {"drop": "would drop, ", "duplicate": "would merge, ", "keep_low": "low, "}.get(action, "")
        if weak:
            return f"{opening}{why}, weak"
        return opening + why if opening else ""

    @property
    def label(self) -> str:
        """The verdict in a word or two."""
        if self.is_dismissed:
            return "keep, dismissed"
        if not self.verdict.rated:
            return "keep, not rated"
        return f"{self.verdict.action}, weak" if self.verdict.weak else self.verdict.action

    def as_json(self) -> Json:
        finding, (verdict, numbers, said, refutation) = self.finding, self.ruling
        shown = self.evidence.snippets if self.evidence else []
        dismissal = self.dismissal and {name: getattr(self.dismissal, name) for name in ("decision", "item", "reason")}
        return {
            "file": finding.file,
            "line": finding.line,
            "summary": finding.summary,
            "failure_scenario": finding.scenario,
            "verdict": verdict.action,
            "why": verdict.why,
            "rated": verdict.rated,
            "weak": verdict.weak,
            "numbers": numbers and numbers._asdict(),
            "lines": f"{shown[0].first}-{shown[0].last}" if shown else "",
            "shown": [f"{snippet.path}:{snippet.first}-{snippet.last}" for snippet in shown],
            "reading": said,
            "refutation": refutation,
            "cited_code": self.cited_code._asdict(),
            "dismissed": dismissal,
            "given": self.given,
        }


def as_given(finding: Finding, redact: Callable[[str], str]) -> object:
    """The finding as it was given, redacted.

    An object is redacted as one text, since a field's name may be all that shows its value to be secret.
    """
    if isinstance(finding.raw, str):
        return redact(finding.raw)
    text = redact(json.dumps(finding.raw, ensure_ascii=False))
    with suppress(ValueError):
        return json.loads(text)
    return text
