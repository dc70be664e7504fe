"""What a check's output says: its summary lines, and the names of failing tests."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple

from jev_hooks.claims.runners import RUNNERS
from jev_hooks.claims.runners.entry import COUNT_NAMES, Line, Runner, Summary
from jev_hooks.claims.runners.others import UNLISTED
from jev_hooks.claims.runners.tasks import TASK_RUNNERS, kinds_named
from jev_hooks.text.display import last_lines

OUTPUT_END = 200_000
LONGEST_LINE = 400
#: How many lines from the end a summary in no table may stand.
CLOSING_LINES = 8
#: What mise, turbo and pnpm put before each line of a task's output.
_TASK_PREFIX = r"(?m)^(?:\[[a-z][\w:.-]*\] |[\w@/.-]+[: ](?:test|lint|build|typecheck): )"
_COUNT_WORDS = {"pass": "passed", "fail": "failed", "erro": "failed", "skip": "skipped", "igno": "skipped"}

Result = Literal["passed", "failed", "empty", "pending"]


class Reading(NamedTuple):
    """One summary line."""

    runner: Runner
    repeats: bool
    line: str
    result: Result
    counts: dict[str, int]


def _short_lines(output: str) -> str:
    """Summary lines are short. Dropping the long ones keeps every pattern linear."""
    return "".join(f"{line}\n" for line in last_lines(output, OUTPUT_END).splitlines() if len(line) < LONGEST_LINE)


def _counts(groups: dict[str, str]) -> dict[str, int]:
    counts = {name: int(groups[name]) for name in COUNT_NAMES if groups.get(name)}
    for number, word in re.findall(r"(\d{1,9}) (?:(?:test|check|spec|case)s? )?(\w+)", groups.get("tally") or ""):
        name = _COUNT_WORDS.get(word[:4].lower(), word)
        counts[name] = counts.get(name, 0) + int(number)
    if "total" in counts and ("failed" in counts or not groups.get("bad")):
        not_passed = sum(counts.get(name, 0) for name in ("failed", "skipped", "xfailed"))
        counts.setdefault("passed", counts["total"] - not_passed)
    return counts


def _result(groups: dict[str, str], counts: dict[str, int]) -> Result:
    if groups.get("bad") or counts.get("failed"):
        return "failed"
    if groups.get("pending"):
        return "pending"
    return "empty" if groups.get("empty") or counts.get("passed") == 0 else "passed"


def _reading(runner: Runner, summary: Summary, found: re.Match[str]) -> Reading:
    groups, text = found.groupdict(), found.string
    counts = _counts(groups)
    start = text.rfind("\n", 0, found.start("bad") if groups.get("bad") else found.start()) + 1
    end = text.find("\n", found.end() - 1)
    return Reading(runner, summary.repeats, text[start:end], _result(groups, counts), counts)


def _read(text: str, summaries: Iterable[tuple[Runner, Summary]]) -> list[Reading]:
    """One reading for each line or job, in order. Where two patterns fit a line, the first one reads it."""
    text = re.sub(_TASK_PREFIX, "", text)
    by_line: dict[int, tuple[str, Reading]] = {}
    for runner, summary in summaries:
        for found in re.finditer(summary.line.pattern, text, re.M):
            line_start = text.rfind("\n", 0, found.end() - 1)
            by_line.setdefault(line_start, (found.groupdict().get("job", ""), _reading(runner, summary, found)))
    return list({job or place: reading for place, (job, reading) in sorted(by_line.items())}.values())


def readings(output: str, kind: str, purposes: Collection[str] = ()) -> list[Reading]:
    """The summary lines of one kind of check. `purposes` are those of the commands that printed the output."""
    end = output[-OUTPUT_END:]

    def fitting(runners: Iterable[Runner]) -> list[tuple[Runner, Summary]]:
        return [
            (runner, summary)
            for runner in runners
            for summary in runner.summaries
            if (summary.telling or kind in purposes) and summary.rival not in purposes and summary.line.may_be_in(end)
        ]

    listed = fitting(runner for runner in RUNNERS if runner.kind == kind)
    if found := _read(_short_lines(output), listed) if listed else []:
        return found
    if kind != "tests" and not (kind == "checks" and kind in purposes):
        return []
    end = "\n".join(last_lines(output, CLOSING_LINES * LONGEST_LINE).strip().splitlines()[-CLOSING_LINES:])
    return _read(_short_lines(end), fitting([UNLISTED]))


def _matches(lines: Iterable[Line | None], output: str) -> Iterator[re.Match[str]]:
    for line in lines:
        if line and line.may_be_in(output):
            yield from re.finditer(line.pattern, _short_lines(output), re.M)


def failing_tests(output: str) -> list[str]:
    """The failing tests as the tool names them, often with their file."""
    found = _matches((runner.failing for runner in RUNNERS), output)
    return list(dict.fromkeys(match[match.lastindex or 0].strip() for match in found))


def failed_task(output: str, kind: str) -> str:
    """The line in which a task runner says that a task of this kind failed."""
    found = _matches((line for runner in TASK_RUNNERS for line in runner.task_failed), output)
    return next((match[0] for match in found if kinds_named(match[1])[:1] == (kind,)), "")


def giving_up(output: str) -> str:
    """A line that tells of some failure."""
    lines = [*(runner.gave_up for runner in RUNNERS), *(runner.gave_up for runner in TASK_RUNNERS)]
    return next((match[0] for match in _matches(lines, output)), "")


def line_matching(pattern: str, output: str) -> str:
    """The line in which a project's own pattern is found."""
    text = _short_lines(output)
    found = re.search(pattern, text, re.M)
    return text[text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0] if found else ""
