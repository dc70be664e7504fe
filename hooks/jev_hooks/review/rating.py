"""Rate findings: collect the code for each one, and put them all to the judge at once."""

import re
from collections.abc import Sequence
from functools import partial

from jev_hooks.errors import Refusal
from jev_hooks.judges.gate import Judge
from jev_hooks.review import dismissals, jev_verdicts, reader_verdicts
from jev_hooks.review.cases import FindingCase, Judged
from jev_hooks.review.catalog import FindingRuling, ReviewThresholds, Verdict, unrated
from jev_hooks.review.citations import Location
from jev_hooks.review.collectors import Collectors
from jev_hooks.review.dismissals import Dismissal
from jev_hooks.review.evidence import CitedCode, Collector, Evidence
from jev_hooks.review.findings import Finding
from jev_hooks.review.rated import Rated, as_given
from jev_hooks.review.reviewer import Reviewer
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.workspace.outline import Outline
from jev_hooks.workspace.sources import Missing, Snippet, Workspace, split_lines

MOST_RATED = 100
NOBODY = Reviewer()
ELSEWHERE = "none of the report's locations was found in this project"
#: The fingerprint of a location that does not exist.
NO_CODE = "none"


def rate_against(
    pairs: Sequence[tuple[Finding, str]], judge: Judge, limits: ReviewThresholds
) -> list[Verdict | JudgeError]:
    """The verdict of any judge on each finding, given its code, numbered ("1: …") or not. No file is read."""
    cases = []
    for number, (finding, code) in enumerate(pairs, 1):
        # A reader gets them together, and must not take two texts for one file.
        path = f"{number}/{finding.file}"
        lines = [re.sub(r"^\d+: ?", "", line) for line in split_lines(judge.redact(code))]
        snippet = Snippet(path, 1, len(lines), "\n".join(f"{at}: {line}" for at, line in enumerate(lines, 1)))
        evidence = Evidence([Location(path, 1, len(lines))], [snippet], [], {path: Outline(path, lines)})
        cases.append(FindingCase(finding._replace(file=path), evidence, wider=partial(evidence.with_related, ())))
    results = reader_verdicts.judged(cases, judge) if judge.is_reader else jev_verdicts.rated(cases, judge, limits)
    return [one.error or one.ruling.verdict for one in results]


class _Rating:
    """The findings of one review, each up to the point where it needs the judge."""

    def __init__(self, collectors: Collectors, workspace: Workspace, judge: Judge, related: Sequence[Snippet]) -> None:
        self._collectors, self._workspace, self._judge, self._related = collectors, workspace, judge, related
        self._dismissals = dismissals.in_project(judge.config, workspace.roots[0])
        self.rated: dict[str, Rated] = {}
        self.cases: list[FindingCase] = []

    def add(self, finding: Finding) -> None:
        cited_code, why, is_missing = CitedCode(), "no judge", False
        try:
            if len(self.rated) >= MOST_RATED:
                raise Refusal(f"it is past the first {MOST_RATED} findings")
            collector = self._collectors.of(finding)
            locations = collector.locations(self._collectors.renamed(finding))
            cited_code = collector.cited_code(locations)
            if self._judge.is_on:
                self.cases.append(self._case(finding, collector, locations, cited_code))
        except Refusal as refusal:
            why, is_missing = one_line(self._judge.redact(str(refusal))), isinstance(refusal, Missing)
            cited_code = CitedCode(finding.file, NO_CODE) if is_missing else cited_code
        dismissal = self._dismissal_of(finding, cited_code)
        self.rated[finding.whole] = Rated(finding, FindingRuling(unrated(why)), None, is_missing, cited_code, dismissal)

    def _case(self, finding: Finding, collector: Collector, locations: list[Location], cited: CitedCode) -> FindingCase:
        # What the caller adds is read from the disk, so it says nothing of another version.
        added = self._related if collector.version.code is self._workspace else ()
        return FindingCase(
            finding,
            collector.evidence(finding, locations).with_related(added),
            wider=lambda: self._collectors.wider(collector, finding, locations).with_related(added),
            version=self._collectors.number_of(collector),
            dismissed=self._dismissed(cited),
        )

    def _dismissal_of(self, finding: Finding, cited_code: CitedCode) -> Dismissal | None:
        """The dismissal that has nearly the same words at nearly the same line. Its words were stored redacted."""
        near = (one for one in self._dismissed(cited_code) if one.is_near(cited_code.offset))
        redact = self._judge.redact
        return next(
            (one for one in near if one.is_worded_like(redact(finding.summary), redact(finding.scenario))), None
        )

    def _dismissed(self, cited_code: CitedCode) -> tuple[Dismissal, ...]:
        return tuple(one for one in reversed(self._dismissals) if one.is_about(cited_code.file, cited_code.code))

    def settle(self, finding: Finding, judged: Judged) -> None:
        """Earlier findings must be settled first, since a finding is merged only into one that stays."""
        one = self.rated[finding.whole]._replace(ruling=judged.ruling, evidence=judged.evidence)
        if isinstance(judged.repeats, Dismissal):
            one = one._replace(dismissal=judged.repeats)
        elif judged.repeats and not one.is_removable:
            earlier = self.rated[judged.repeats.whole]
            stays = self.rated[earlier.same_as.whole] if earlier.same_as else earlier
            if not stays.is_removable:
                why = f"{self._judge.name} says it rewords the finding at {stays.finding.location}"
                one = one._replace(ruling=one.ruling._replace(verdict=Verdict("duplicate", why)), same_as=stays.finding)
        self.rated[finding.whole] = one


def rate(
    findings: list[Finding],
    workspace: Workspace,
    judge: Judge,
    limits: ReviewThresholds,
    related: Sequence[Snippet] = (),
    reviewer: Reviewer = NOBODY,
) -> list[Rated]:
    """Every finding with its verdict, ranked. One that repeats another has the action `duplicate`."""
    if not workspace.roots:
        return [Rated(finding, FindingRuling(unrated("the project's folder is not known"))) for finding in findings]
    collectors = Collectors(workspace, reviewer, findings[:MOST_RATED], judge.deadline)
    rating = _Rating(collectors, workspace, judge, related)
    for finding in findings:
        if finding.whole not in rating.rated:
            rating.add(finding)
    if judge.is_reader:
        results = reader_verdicts.judged(rating.cases, judge)
    else:
        results = jev_verdicts.judged(rating.cases, judge, limits)
    for case, judged in zip(rating.cases, results, strict=True):
        rating.settle(case.finding, judged)
    rated = rating.rated
    if not collectors.has_found_a_file:
        rated = {key: _without_certainty(one) for key, one in rated.items()}
    ranked = sorted(_with_repeats(findings, rated), key=lambda one: one.rank(judge.is_on))
    return [one._replace(given=as_given(one.finding, judge.redact)) if one.is_removable else one for one in ranked]


def _without_certainty(one: Rated) -> Rated:
    """The finding, unrated if it is written and its file is missing.

    When no file that a written report names is here, it is likelier of another checkout than all made up.
    """
    is_written = isinstance(one.finding.raw, str)
    return one._replace(ruling=FindingRuling(unrated(ELSEWHERE)), missing=False) if one.missing and is_written else one


def _with_repeats(findings: list[Finding], rated: dict[str, Rated]) -> list[Rated]:
    """The rated findings with their repeats.

    A finding that comes again in its own list is a duplicate. In another list it shares the first one's verdict.
    """
    seen, results = set(), []
    for finding in findings:
        first = rated[finding.whole]
        if (finding.group, finding.whole) in seen:
            ruling = FindingRuling(Verdict("duplicate", "the same as an earlier finding"))
            results.append(Rated(finding, ruling, cited_code=first.cited_code))
        else:
            results.append(first._replace(finding=finding))
        seen.add((finding.group, finding.whole))
    return results


def log_fields(rated: list[Rated], limits: ReviewThresholds, mode: str) -> Json:
    return {"findings": [one.as_json() for one in rated], "thresholds": limits._asdict(), "mode": mode}
