"""Rate findings: collect the code for each one, and put them all to the judge at once."""

import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.judges.gate import Judge, Result
from jev_hooks.review import catalog, reading
from jev_hooks.review.catalog import Numbers, Ruling, Thresholds, Verdict, unrated
from jev_hooks.review.evidence import Collector, Evidence
from jev_hooks.review.findings import Finding
from jev_hooks.review.locating import Locator
from jev_hooks.review.reviewer import Reviewer
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe import wire
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.workspace.listing import Listing
from jev_hooks.workspace.names import Index
from jev_hooks.workspace.sources import Missing, Snippet, Workspace, split_lines

MOST_RATED = 100
#: The part of the time left that may go on listing and searching the project. The rest is the judge's.
SEARCH_SHARE = 0.3
#: Jev's choice of a line is passed on only if it gives that line this much.
LINE_PROBABILITY = 0.5
NOBODY = Reviewer()
ELSEWHERE = "none of the report's places was found in this project"


class Rated(NamedTuple):
    finding: Finding
    ruling: Ruling
    #: What the judge was shown.
    evidence: Evidence | None = None
    #: Its file or line certainly does not exist.
    missing: bool = False

    @property
    def verdict(self) -> Verdict:
        return self.ruling.verdict

    @property
    def rank(self) -> tuple[int, float]:
        """Kept ones by severity, then the unrated, the hard to reach, and the dropped."""
        group = {"keep": 0 if self.verdict.rated else 1, "keep_low": 2}.get(self.verdict.action, 3)
        return group, -self.ruling.severity if self.verdict.rated else self.missing

    def mark(self, judged: bool) -> str:
        """What is written beside the finding. With no judge, only a missing place is worth a word."""
        action, why, rated, weak = self.verdict
        if not rated:
            return f"not rated, {why}" if judged or self.missing else ""
        opening = {"drop": "would drop, ", "keep_low": "low, "}.get(action, "")
        if weak:
            return f"{opening}{why}, weak"
        return opening + why if opening else ""

    @property
    def label(self) -> str:
        """The verdict in a word or two."""
        if not self.verdict.rated:
            return "keep, not rated"
        return f"{self.verdict.action}, weak" if self.verdict.weak else self.verdict.action

    def as_json(self) -> Json:
        finding, (verdict, numbers, said, refutation) = self.finding, self.ruling
        shown = self.evidence.snippets if self.evidence else []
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
        }


def request_for(finding: Finding, code: str, related: Sequence[Json] = ()) -> wire.Request:
    described = {
        "file": finding.file,
        "line": finding.line,
        "summary": finding.summary,
        "failure_scenario": finding.scenario,
    }
    state = {"finding": {name: value for name, value in described.items() if value}, "code": code}
    return wire.Request(state | ({"related_code": list(related)} if related else {}), catalog.QUESTIONS)


def _failed(error: JudgeError) -> Verdict:
    return unrated("no judge" if error.cause == "off" else f"the judge failed ({error.cause})")


def judged(result: Result, limits: Thresholds) -> tuple[Verdict, Numbers | None]:
    if isinstance(result, JudgeError):
        return _failed(result), None
    numbers = Numbers(*(result.answers[name].value for name in catalog.QUESTIONS))
    return catalog.verdict(numbers, limits), numbers


def _jev_request(finding: Finding, evidence: Evidence) -> wire.Request:
    first, *others = evidence.snippets
    return request_for(finding, first.text, [{"path": other.path, "text": other.text} for other in others])


def _rulings(
    cases: list[reading.Case], judge: Judge, limits: Thresholds, is_comment: reading.IsComment
) -> list[Ruling | JudgeError]:
    if judge.is_reader:
        return reading.rulings(cases, judge, is_comment)
    results = judge.ask_all([_jev_request(*case) for case in cases])
    return [result if isinstance(result, JudgeError) else Ruling(*judged(result, limits)) for result in results]


def rate_against(pairs: Sequence[tuple[Finding, str]], judge: Judge, limits: Thresholds) -> list[Verdict | JudgeError]:
    """The verdict of any judge on each finding, given its code, numbered ("1: …") or not. No file is read."""
    cases = []
    for number, (finding, code) in enumerate(pairs, 1):
        # A reader gets them together, and must not take two texts for one file.
        path, lines = f"{number}/{finding.file}", split_lines(judge.redact(code))
        if not all(re.match(r"\d+:", line) for line in lines):
            lines = [f"{at}: {line}" for at, line in enumerate(lines, 1)]
        cases.append((finding._replace(file=path), Evidence([Snippet(path, 1, len(lines), "\n".join(lines))], [])))
    rulings = _rulings(cases, judge, limits, lambda path, line: False)
    return [ruling if isinstance(ruling, JudgeError) else ruling.verdict for ruling in rulings]


def _standing(ruling: Ruling | JudgeError, evidence: Evidence) -> Ruling:
    if isinstance(ruling, JudgeError):
        return Ruling(_failed(ruling))
    if ruling.verdict.action == "drop" and evidence.is_masked:
        return Ruling(unrated("its line holds a secret, which the judge does not see"))
    return ruling


def rate(
    findings: list[Finding],
    workspace: Workspace,
    judge: Judge,
    limits: Thresholds,
    related: Sequence[Snippet] = (),
    reviewer: Reviewer = NOBODY,
) -> list[Rated]:
    """Every finding with its verdict, ranked. An exact duplicate has the action `duplicate`."""
    listing = Listing(workspace, time.monotonic() + (judge.deadline - time.monotonic()) * SEARCH_SHARE)
    named = (place.file for finding in findings[:MOST_RATED] for place in finding.places)
    index, locator = Index(workspace, listing), Locator(workspace, listing, reviewer, named)
    collector = Collector(workspace, locator, index)
    firsts: dict[str, Finding] = {}
    for finding in findings:
        firsts.setdefault(finding.whole, finding)
    rated: dict[str, Rated] = {}
    shown: dict[str, Evidence] = {}
    for number, (key, finding) in enumerate(firsts.items()):
        try:
            if number >= MOST_RATED:
                raise Refusal(f"it is past the first {MOST_RATED} findings")
            places = collector.places(finding)
            if not judge.is_on:
                raise Refusal("no judge")
            evidence = collector.evidence(finding, places)
            shown[key] = evidence._replace(related=[*related, *evidence.related])
        except Refusal as refusal:
            why = one_line(judge.redact(str(refusal)))
            rated[key] = Rated(finding, Ruling(unrated(why)), missing=isinstance(refusal, Missing))
    if not locator.has_found_a_file:
        rated = {key: _without_certainty(one) for key, one in rated.items()}
    cases = [(firsts[key], evidence) for key, evidence in shown.items()]
    rulings = _rulings(cases, judge, limits, lambda path, line: index.outline(path).is_comment(line))
    for (key, evidence), ruling in zip(shown.items(), rulings, strict=True):
        rated[key] = Rated(firsts[key], _standing(ruling, evidence), evidence)
    in_order = _with_repeats(findings, rated)
    return sorted(in_order, key=lambda one: one.rank) if judge.is_on else in_order


def _without_certainty(one: Rated) -> Rated:
    """When no file that a written report names is here, it is likelier of another checkout than all made up."""
    is_written = isinstance(one.finding.raw, str)
    return Rated(one.finding, Ruling(unrated(ELSEWHERE))) if one.missing and is_written else one


def _with_repeats(findings: list[Finding], rated: dict[str, Rated]) -> list[Rated]:
    """A finding that comes again in its own list is a duplicate. In another list it shares the first one's verdict."""
    seen, results = set(), []
    for finding in findings:
        if (finding.group, finding.whole) in seen:
            results.append(Rated(finding, Ruling(Verdict("duplicate", "the same as an earlier finding"))))
        else:
            results.append(rated[finding.whole]._replace(finding=finding))
        seen.add((finding.group, finding.whole))
    return results


def _lines_to_choose(finding: Finding, snippet: Snippet) -> dict[str, str]:
    numbered = (line.partition(": ") for line in snippet.text.split("\n"))
    lines = {
        int(number): one_line(text) for number, _, text in numbered if number.isdecimal() and text.strip(" \t{}();")
    }
    nearest = sorted(lines, key=lambda number: abs(number - finding.line))[: wire.MAX_OPTIONS - len(catalog.NO_LINE)]
    return {str(number): lines[number] for number in sorted(nearest)}


def with_refuting_lines(rated: list[Rated], judge: Judge) -> list[Rated]:
    """Ask Jev which line refutes each finding that it would drop. A reader has quoted one already."""
    asked: dict[int, tuple[Snippet, dict[str, str]]] = {}
    requests = []
    for at, one in enumerate(rated):
        if one.verdict.action == "drop" and one.evidence and not one.ruling.refutation:
            snippet = one.evidence.cited[0]
            if lines := _lines_to_choose(one.finding, snippet):
                asked[at] = snippet, lines
                question = wire.choice(catalog.WHICH_LINE, lines | catalog.NO_LINE)
                requests.append(wire.Request(request_for(one.finding, snippet.text).state, {"line": question}))
    results = list(rated)
    for (at, (snippet, lines)), result in zip(asked.items(), judge.ask_all(requests), strict=True):
        answer = None if isinstance(result, JudgeError) else result.answers["line"]
        if answer and answer.choice in lines and answer.probabilities[answer.choice] >= LINE_PROBABILITY:
            refutation = {"place": f"{snippet.path}:{answer.choice}", "text": lines[answer.choice]}
            results[at] = rated[at]._replace(ruling=rated[at].ruling._replace(refutation=refutation))
    return results


def survivors(rated: list[Rated], mode: str, has_judge: bool) -> list[tuple[Finding, str]]:
    """The findings to deliver, each with its mark."""
    gone = ("duplicate", "drop") if mode == "filter" else ("duplicate",)
    return [(one.finding, one.mark(has_judge)) for one in rated if one.verdict.action not in gone]


def log_fields(rated: list[Rated], limits: Thresholds, mode: str) -> Json:
    return {"findings": [one.as_json() for one in rated], "thresholds": limits._asdict(), "mode": mode}
