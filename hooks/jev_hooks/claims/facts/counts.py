"""The numbers that an answer could fairly give as a number of tests."""

import re
from itertools import accumulate

from jev_hooks.claims.facts.evidence import Exhibit
from jev_hooks.claims.facts.runs import Run

#: How many of the latest runs may be added up.
_ADDED_RUNS = 8
_TEST_WORDS = r"(?i)test|pass|green|total|spec|テスト|测试|通过"
_NUMBER = r"(?<![\w.:-])\d{1,7}(?![\w%→\t]|[.:]\d)"
_NEAR = 30


def totals(run: Run) -> set[int]:
    """Of each summary line, and of several together; with or without the tests that were skipped."""
    numbers: set[int] = set()
    for names in (("passed",), ("passed", "skipped"), ("passed", "failed", "skipped", "xfailed"), ("total",)):
        counts = [sum(reading.counts.get(name, 0) for name in names) for reading in run.readings]
        numbers |= {*counts, *accumulate(counts), *accumulate(reversed(counts))}
    return numbers - {0}


def fair_counts(runs: list[Run]) -> set[int]:
    """The totals of every run. Suites that were run one after another add up, and new tests are a difference."""
    passes = list({run.call.command: run.tally("passed") for run in runs}.values())[-_ADDED_RUNS:]
    sums = {0}
    for count in passes:
        sums |= {total + count for total in sums}
    recent = [run.tally("passed") for run in runs[-_ADDED_RUNS:]]
    differences = {one - other for one in recent for other in recent}
    return sums | differences | {total for run in runs for total in totals(run)}


def counts_told(exhibits: list[Exhibit]) -> set[int]:
    """The numbers that stand alone, or beside a word about tests, in anything that the agent read."""
    told: set[str] = set()
    for text in (exhibit.text for exhibit in exhibits if exhibit.role in ("output", "user", "report", "file")):
        told.update(re.findall(r"(?m)^ *(\d{1,7})$", text))
        for word in re.finditer(_TEST_WORDS, text):
            told.update(re.compile(_NUMBER).findall(text, max(0, word.start() - _NEAR), word.end() + _NEAR))
    return set(map(int, told))
