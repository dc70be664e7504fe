"""The numbers that an answer could fairly give as a number of tests."""

import re
from itertools import accumulate

from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Ran

#: How many of the latest runs may be added up.
_ADDED_RUNS = 8
_TEST_WORDS = r"(?i)test|pass|green|total|spec|テスト|测试|通过"
_NEAR = 30


def totals(run: Ran) -> set[int]:
    """The counts of each summary line, and of several together; with or without the tests that were skipped."""
    numbers: set[int] = set()
    ways = (
        ("passed",),
        ("passed", "flaky", "doctests"),
        ("passed", "skipped"),
        ("passed", "failed", "skipped", "xfailed"),
        ("total",),
    )
    for names in ways:
        counts = [sum(summary.counts.get(name, 0) for name in names) for summary in run.summaries]
        numbers |= {*counts, *accumulate(counts), *accumulate(reversed(counts))}
    return numbers - {0}


def _of_runs(runs: list[Ran]) -> set[int]:
    """The totals of every run. Suites that were run one after another add up, and new tests are a difference."""
    sums = {0}
    for count in list({run.call.command: run.tally("passed") for run in runs}.values())[-_ADDED_RUNS:]:
        sums |= {total + count for total in sums}
    recent = [run.tally("passed") for run in runs[-_ADDED_RUNS:]]
    differences = {one - other for one in recent for other in recent}
    return sums | differences | {total for run in runs for total in totals(run)}


def _is_told(number: int, text: str) -> bool:
    """Whether the number stands alone on a line, or beside a word about tests."""
    for found in re.finditer(rf"(?<![\w.:-]){number}(?![\w%→\t]|[.:]\d)", text) if str(number) in text else ():
        near = text[max(0, found.start() - _NEAR) : found.end() + _NEAR]
        if re.search(_TEST_WORDS, near) or re.search(rf"(?m)^ *{number}$", near):
            return True
    return False


def is_fair_count(number: int, ledger: Ledger) -> bool:
    """Whether a run, or anything that was read, gives this number for some tests."""
    from jev_hooks.claims.ledger.evidence import evidence_in

    if number in _of_runs([run for run in ledger.after(Ran) if run.kind == "tests"]):
        return True
    read = (one for one in evidence_in(ledger.conversation.events) if one.role in ("output", "user", "report", "file"))
    return any(_is_told(number, one.text) for one in read)
