"""Rate findings: read the code at each one, and ask Jev about them all at once."""

from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.judges.gate import Judge, Result
from jev_hooks.review import catalog
from jev_hooks.review.catalog import Numbers, Thresholds, Verdict, unrated
from jev_hooks.review.findings import Finding
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import Request
from jev_hooks.workspace import excerpt
from jev_hooks.workspace.sources import Missing, Snippet, Workspace

MOST_RATED = 100
#: A finding that gives no line is rated only against a whole file, of at most this many lines.
WHOLE_FILE = 400


class Rated(NamedTuple):
    finding: Finding
    verdict: Verdict
    numbers: Numbers | None = None
    #: The lines that the judge was shown.
    lines: str = ""
    #: Its file or line does not exist.
    missing: bool = False

    @property
    def rank(self) -> tuple[int, float]:
        """Kept ones by severity, then the unrated, the hard to reach, and the dropped."""
        group = {"keep": 0 if self.verdict.rated else 1, "keep_low": 2}.get(self.verdict.action, 3)
        return group, -self.numbers.severity if self.numbers and self.verdict.rated else self.missing

    def mark(self, judged: bool) -> str:
        """What the reader is told beside the finding. With no judge, only a missing place is worth a word."""
        action, why, rated, weak = self.verdict
        if not rated:
            return f"not rated, {why}" if judged or self.missing else ""
        opening = {"drop": "would drop, ", "keep_low": "low, "}.get(action, "")
        return opening + why + ", weak" * weak if opening or weak else ""

    @property
    def label(self) -> str:
        """The verdict in a word or two."""
        return (self.verdict.action if self.verdict.rated else "keep, not rated") + ", weak" * self.verdict.weak

    def as_json(self) -> Json:
        finding, verdict = self.finding, self.verdict
        return {
            "file": finding.file,
            "line": finding.line,
            "summary": finding.summary,
            "failure_scenario": finding.scenario,
            "verdict": verdict.action,
            "why": verdict.why,
            "rated": verdict.rated,
            "weak": verdict.weak,
            "numbers": self.numbers and self.numbers._asdict(),
            "lines": self.lines,
        }


def _code(finding: Finding, workspace: Workspace) -> Snippet:
    source = workspace.open(finding.file)
    if source.lines is None:
        raise Refusal(f"{finding.file} is a binary file")
    if finding.line > len(source.lines):
        raise Missing(f"{finding.file} has {len(source.lines)} lines, so line {finding.line} does not exist")
    if not finding.line and len(source.lines) > WHOLE_FILE:
        raise Refusal("it gives no line in a long file")
    first, last = excerpt.around(source.lines, finding.line) if finding.line else (1, len(source.lines))
    snippet = source.snippet(first, last, workspace.cap)
    if snippet.cut and not 0 < finding.line < snippet.last:
        raise Refusal("its code does not fit in JEV_SNIPPET_BYTES")
    return snippet


def request_for(finding: Finding, code: str, related: Sequence[Json] = ()) -> Request:
    described = {
        "file": finding.file,
        "line": finding.line,
        "summary": finding.summary,
        "failure_scenario": finding.scenario,
    }
    state = {"finding": {name: value for name, value in described.items() if value}, "code": code}
    return Request(state | ({"related_code": list(related)} if related else {}), catalog.QUESTIONS)


def judged(result: Result, limits: Thresholds) -> tuple[Verdict, Numbers | None]:
    if isinstance(result, JudgeError):
        return unrated("no judge" if result.cause == "off" else f"the judge failed ({result.cause})"), None
    numbers = Numbers(*(result.answers[name].value for name in catalog.QUESTIONS))
    return catalog.verdict(numbers, limits), numbers


def rate(
    findings: list[Finding], workspace: Workspace, judge: Judge, limits: Thresholds, related: Sequence[Json] = ()
) -> list[Rated]:
    """Every finding with its verdict, ranked. An exact duplicate has the action `duplicate`."""
    rated: dict[int, Rated] = {}
    shown: dict[int, Snippet] = {}
    seen: set[str] = set()
    for at, finding in enumerate(findings):
        if finding.whole in seen:
            rated[at] = Rated(finding, Verdict("duplicate", "the same as an earlier finding"))
            continue
        seen.add(finding.whole)
        try:
            if len(shown) >= MOST_RATED:
                raise Refusal(f"it is past the first {MOST_RATED} findings")
            shown[at] = _code(finding, workspace)
        except Refusal as refusal:
            rated[at] = Rated(
                finding, unrated(one_line(judge.redact(str(refusal)))), missing=isinstance(refusal, Missing)
            )
    if judge.why_off():
        rated |= {at: Rated(findings[at], unrated("no judge")) for at in shown}
        return [rated[at] for at in sorted(rated)]
    results = judge.ask_all([request_for(findings[at], snippet.text, related) for at, snippet in shown.items()])
    for (at, snippet), result in zip(shown.items(), results, strict=True):
        rated[at] = Rated(findings[at], *judged(result, limits), f"{snippet.first}-{snippet.last}")
    return sorted((rated[at] for at in sorted(rated)), key=lambda one: one.rank)


def survivors(rated: list[Rated], mode: str, has_judge: bool) -> list[tuple[Finding, str]]:
    """The findings to deliver, each with its mark."""
    gone = ("duplicate", "drop") if mode == "filter" else ("duplicate",)
    return [(one.finding, one.mark(has_judge)) for one in rated if one.verdict.action not in gone]


def log_fields(rated: list[Rated], limits: Thresholds, mode: str) -> Json:
    return {"findings": [one.as_json() for one in rated], "thresholds": limits._asdict(), "mode": mode}
