"""Findings put to Jev: one request for each, and one more for the line that refutes each that it drops."""

from collections.abc import Sequence

from jev_hooks.judges.gate import Judge, Result
from jev_hooks.review import catalog
from jev_hooks.review.cases import FindingCase, Judged, failure, unless_masked
from jev_hooks.review.catalog import FindingNumbers, FindingRuling, ReviewThresholds
from jev_hooks.review.dismissals import Dismissal
from jev_hooks.review.findings import Finding
from jev_hooks.review.proof import ShownLine, bears_on, lines_of
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe import wire
from jev_hooks.typesafe.errors import JudgeError

#: A finding is compared with this many earlier ones of its function, and with this much of each.
MOST_COMPARED = 8
LONGEST_COMPARED = 800


def _state(case: FindingCase) -> Json:
    finding, (first, *others) = case.finding, case.evidence.snippets
    described = {
        "file": finding.file,
        "line": finding.line,
        "summary": finding.summary,
        "failure_scenario": finding.scenario,
    }
    more = {
        "related_code": [{"path": other.path, "text": other.text} for other in others],
        "replaced_by_the_change": [one.text for one in case.evidence.replaced],
    }
    state = {"finding": {name: value for name, value in described.items() if value}, "code": first.text}
    return state | {name: value for name, value in more.items() if value}


def _to_compare(case: FindingCase, earlier: Sequence[FindingCase]) -> dict[str, Finding | Dismissal]:
    """What the finding could be a rewording of, each under the label of its option."""
    location = case.evidence.locations[0]
    own = case.evidence.own_lines(location)
    near = [
        other.finding
        for other in sorted(earlier, key=lambda other: abs(other.evidence.locations[0].line - location.line))
        if case.could_repeat(other) and own.holds(other.evidence.locations[0].line or location.line or 1)
    ]
    others: list[Finding | Dismissal] = [*case.dismissed[:MOST_COMPARED], *near[:MOST_COMPARED]]
    return {f"same_as_{number}": other for number, other in enumerate(others, 1)}


def _request(case: FindingCase, compared: dict[str, Finding | Dismissal], judge: Judge) -> wire.Request:
    options = {
        label: one_line(judge.redact(f"At line {other.line}: {other.text}"), LONGEST_COMPARED)
        for label, other in compared.items()
    }
    repeats = {"repeats": wire.choice(catalog.WHICH_FINDING, catalog.NO_FINDING | options)} if options else {}
    return wire.Request(_state(case), catalog.QUESTIONS | repeats)


def _chosen(result: Result, question: str, least: float) -> str:
    answer = None if isinstance(result, JudgeError) else result.answers.get(question)
    return answer.choice if answer and answer.probabilities[answer.choice] >= least else ""


def _lines_to_choose(case: FindingCase) -> dict[str, ShownLine]:
    """The lines that could refute a finding, by label.

    A line of the finding's own file is labelled by its number alone.
    """
    location = case.evidence.locations[0]
    lines = sorted(
        lines_of(case.evidence), key=lambda line: (line.file != location.file, abs(line.number - location.line))
    )
    nearest = lines[: wire.MAX_OPTIONS - len(catalog.NO_LINE)]
    return {
        str(line.number) if line.file == location.file else f"{line.file}:{line.number}": line
        for line in sorted(nearest)
        if bears_on(line, case.finding, case.evidence)
    }


def _with_refuting_lines(cases: Sequence[FindingCase], results: list[Judged], judge: Judge) -> list[Judged]:
    dropped = (at for at, one in enumerate(results) if one.ruling.verdict.action == "drop")
    asked = {at: lines for at in dropped if (lines := _lines_to_choose(cases[at]))}
    requests = []
    for at, lines in asked.items():
        options = {label: one_line(line.text) for label, line in lines.items()} | catalog.NO_LINE
        requests.append(wire.Request(_state(cases[at]), {"line": wire.choice(catalog.WHICH_LINE, options)}))
    results = list(results)
    for (at, lines), result in zip(asked.items(), judge.ask_all(requests), strict=True):
        if line := lines.get(_chosen(result, "line", catalog.LINE_PROBABILITY)):
            refutation = {"place": f"{line.file}:{line.number}", "text": one_line(line.text)}
            results[at] = results[at]._replace(ruling=results[at].ruling._replace(refutation=refutation))
    return results


def rated(cases: Sequence[FindingCase], judge: Judge, limits: ReviewThresholds) -> list[Judged]:
    """Jev's ruling on each case, without the refuting lines."""
    compared = [_to_compare(case, cases[:at]) for at, case in enumerate(cases)]
    requests = [_request(case, others, judge) for case, others in zip(cases, compared, strict=True)]
    results = []
    for case, others, result in zip(cases, compared, judge.ask_all(requests), strict=True):
        if isinstance(result, JudgeError):
            results.append(Judged(FindingRuling(failure(result)), case.evidence, error=result))
            continue
        numbers = FindingNumbers(*(result.answers[name].value for name in catalog.QUESTIONS))
        ruling = unless_masked(FindingRuling(catalog.verdict(numbers, limits), numbers), case.finding, case.evidence)
        results.append(Judged(ruling, case.evidence, others.get(_chosen(result, "repeats", catalog.SAME_PROBABILITY))))
    return results


def judged(cases: Sequence[FindingCase], judge: Judge, limits: ReviewThresholds) -> list[Judged]:
    return _with_refuting_lines(cases, rated(cases, judge, limits), judge)
