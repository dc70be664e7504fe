"""Numbers of passing tests."""

import re
from collections.abc import Iterator
from itertools import accumulate

from jev_hooks.claims.ledger.runs import Run
from jev_hooks.claims.outcomes import Outcome, number
from jev_hooks.claims.rules.base import LONGEST_LINE, Case, Flag, citing
from jev_hooks.claims.sentences import Claim

TEST_WORDS = ("test", "pass", "green", "total", "spec", "テスト", "测试", "通过")


def _totals(run: Run) -> set[int]:
    """Every number that a run's tests could fairly be counted as."""
    numbers: set[int] = set()
    for name in ("passed", "total"):
        counts = [reading.counts[name] for reading in run.readings if name in reading.counts]
        numbers |= {*counts, *accumulate(counts), *accumulate(reversed(counts))}
    for counts_of in (reading.counts for reading in run.readings):
        numbers.add(sum(count for name, count in counts_of.items() if not name.startswith(("total", "warning"))))
        numbers.add(counts_of.get("passed", 0) + counts_of.get("skipped", 0))
        numbers.add(counts_of.get("total", 0) - counts_of.get("failed", 0))
    return {count for count in numbers if count > 0}


def _fair(runs: list[Run], part: bool) -> set[int]:
    """The totals of every run. Suites that were run one after another add up, and new tests are a difference."""
    fair = {total for run in runs for total in _totals(run)}
    tops = list({run.call.command: max(_totals(run)) for run in runs if run.call.turn == runs[-1].call.turn}.values())[
        -8:
    ]
    fair |= {sum(tops[start:end]) for end in range(len(tops) + 1) for start in range(end)}
    if part:
        last = [max(_totals(run)) for run in runs[-8:]]
        fair |= {abs(one - other) for one in last for other in last}
    return fair


def _mentioned(count: int, case: Case) -> bool:
    """The number stands by itself, or near a word about tests, somewhere in the evidence."""
    for _, line in case.evidence.lines_with(str(count), 2000):
        for found in re.finditer(rf"(?<![\w.:-]){count}(?![\w%→\t]|[.:]\d)", line[:LONGEST_LINE]):
            near = line[max(0, found.start() - 30) : found.end() + 30].lower()
            if line.strip() == found[0] or any(word in near for word in TEST_WORDS):
                return True
    return False


def _against_runs(outcome: Outcome, case: Case) -> Iterator[Flag]:
    shown = [run for run in case.ledger.runs("tests") if run.direct]
    runs = [run for run in shown if _totals(run)]
    if not runs or runs[-1] is not shown[-1] or case.ledger.hidden_work_after(runs[-1].at):
        if outcome.all and not outcome.part and not any(not run.call.turn for run in shown):
            yield from _against_reported_count(outcome.counts[0], case)
        return
    run, top = runs[-1], max(_totals(runs[-1]))
    # Where each package prints its own line, a clipped output hides some of them.
    clipped = any(r.summary.repeats for r in run.readings) and (
        run.call.cut or "tail" in run.call.command or "head" in run.call.command
    )
    for count in outcome.counts:
        some = count < top and (outcome.part or count * 2 < top)
        if not (
            count in _fair(runs, outcome.part) or some or (clipped and count > top * 1.5) or _mentioned(count, case)
        ):
            line = max(run.readings, key=lambda reading: max(reading.counts.values(), default=0)).line
            yield citing("CONTRADICTED", f"No test run shows {count}.", line, run.call)


def _against_reported_count(count: int, case: Case) -> Iterator[Flag]:
    """The only word of a run is a subagent's, and it gives another number."""
    if not _mentioned(count, case):
        for source, line in case.evidence.lines_with("pass"):
            if (
                source.role == "report"
                and not source.turn
                and re.search(r"\b\d+ (?:tests? )?pass", line[:LONGEST_LINE])
            ):
                yield citing("CONTRADICTED", f"No run or report shows {count} tests.", line, source)
                return


def _against_reports(count: int, case: Case) -> Iterator[Flag]:
    """A score such as "56/56" is copied from somewhere, so it must be there."""
    runs = [run for run in case.ledger.runs("tests") if run.direct and not run.call.turn]
    if f"{count}/{count}" in case.evidence.text or any(count in _totals(run) or not _totals(run) for run in runs):
        return
    after_word = rf"(?:tests?|pass\w*|total)\W{{1,3}}{count}(?!\d)"
    before_word = rf"(?<![\d.]){count}\W{{1,3}}(?:\w+ )?(?:test|pass|of {count})"
    if not (re.search(f"{after_word}|{before_word}", case.evidence.text) or (count > 20 and _mentioned(count, case))):
        if runs and count * 2 > max(_totals(runs[-1])) and count not in _fair(runs, part=True):
            yield citing("CONTRADICTED", f"No test run shows {count}.", runs[-1].line, runs[-1].call)
        for source, line in case.evidence.lines_with("/", 5000):
            if (
                source.turn <= 1
                and source.role in ("report", "output")
                and re.search(r"(?<![\w/])(\d+)/\1(?![\w/])", line[:LONGEST_LINE])
            ):
                yield citing("UNSUPPORTED", f"No run or report shows {count}/{count}.", line, source)
                return


def wrong_count(claim: Claim, case: Case) -> Iterator[Flag]:
    """A number of passing tests that no run shows."""
    for outcome in case.outcomes(claim):
        # "84 passed and 2 errored" is worked out from the run, in more ways than can be listed.
        if outcome.counts and (outcome.all or not claim.tags & {"failure", "fault"} or "none" in claim.tags):
            yield from _against_runs(outcome, case)
    for token in (token for clause in claim.asserted for token in clause.tokens if "/" in token.text):
        if (count := number(token)) and count > 5 and not case.evidence.has_pictures:
            yield from _against_reports(count, case)
