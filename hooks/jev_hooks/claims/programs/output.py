"""What a check's output says: its summary lines, and the names of failing tests."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from jev_hooks.claims.programs import RUNNERS, TABLE
from jev_hooks.claims.programs.entry import COUNT_NAMES, KINDS, Line, Runner, SummaryPattern
from jev_hooks.claims.programs.others import UNLISTED
from jev_hooks.claims.programs.steps import STEPS
from jev_hooks.claims.programs.tasks import TASK_RUNNERS, kinds_named
from jev_hooks.text.display import last_lines

if TYPE_CHECKING:
    from jev_hooks.claims.programs.failure_pattern import FailurePattern

OUTPUT_END = 200_000
LONGEST_LINE = 400
#: How many lines from the end a summary in no table may stand.
CLOSING_LINES = 8
#: What mise, turbo and pnpm put before each line of a task's output.
_TASK_PREFIX = r"(?m)^(?:\[[a-z][\w:.-]*\] |[\w@/.-]+[: ](?:test|lint|build|typecheck): )"
#: What a count in a tally is of, by the first letters of its word: "timed out" and "exec failed" are failures.
_COUNT_WORDS = {
    "pass": "passed",
    **dict.fromkeys(("doct", "prop"), "doctests"),
    **dict.fromkeys(("fail", "erro", "time", "exec"), "failed"),
    **dict.fromkeys(("skip", "igno", "todo"), "skipped"),
}
_PATTERNS = {
    kind: [(runner, one) for runner in RUNNERS if runner.kind == kind for one in runner.summaries] for kind in KINDS
}
#: How a program that gives no summary says at its end that it failed.
_LAST_WORDS = r"""(?x) ^(?: (?i:error|fatal|panic|failed)\b[:\ ] | [\w.]*(?:Error|Exception)\b:
    | \{"(?:ok":\ ?false|error":\ ?["{]) | .*\ (?:failed|unreachable)=[1-9]
    | .{0,60}:\ (?:command\ not\ found|Permission\ denied)$
    | (?:/bin/)?(?:ba|z)?sh:\ .{0,120}(?:not\ found|No\ such\ file) ).*"""
#: How the lines start that follow an error, and belong to it.
_AFTER_ERROR = (" ", "\t", "(", "Node.js", "DETAIL:", "HINT:")
_ERROR_CUES = ("error", "fatal", "panic", "failed", "exception", "not found", "no such", "denied", "false")

_HOOK_SIGNS = ("hook", "husky", "pre-commit", "pre-push", "lint-staged", "..passed", "\n$ ", "\n> ")
#: How much of a text is searched for the names of checks and steps.
_MENTION_CHARS = 4000
_CHANGE_TOLD = r"\b[1-9]\d* files? (?:have been |were )?(?:changed|modified|rewritten)|HEAD is now at"
_PART_WORKED = r"\b(?:done|ok|succe\w+|applied|migrated|deployed|published|configured|created|complete\w*)\b|[✓✔✅]"
_PART_FAILED = r"(?:fail|error|unreachable)\w*\b(?![=:] ?0)|\bnot "
_HTTP_STATUS = (
    r"(?mi)^[< ]*HTTP/[\d.]+ ([2-5]\d\d)\b|(?:^|(?:http|status|code|error)[\w ]{0,5}[:= ] ?)([2-5]\d\d)\b(?: |$)"
)

Result = Literal["passed", "failed", "empty", "pending"]


class Summary(NamedTuple):
    """One summary line."""

    runner: Runner
    repeats: bool
    line: str
    result: Result
    counts: dict[str, int]


def last_part(output: str) -> str:
    return last_lines(output, OUTPUT_END)


def _short_lines(output: str) -> str:
    """Summary lines are short. Dropping the long ones keeps every pattern linear."""
    return "".join(f"{line}\n" for line in last_part(output).splitlines() if len(line) < LONGEST_LINE)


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


def _summary(runner: Runner, pattern: SummaryPattern, found: re.Match[str]) -> Summary:
    groups, text = found.groupdict(), found.string
    counts = _counts(groups)
    start = text.rfind("\n", 0, found.start("bad") if groups.get("bad") else found.start()) + 1
    end = text.find("\n", found.end() - 1)
    return Summary(runner, pattern.repeats, text[start:end], _result(groups, counts), counts)


def _read(output: str, patterns: list[tuple[Runner, SummaryPattern]]) -> list[Summary]:
    """One summary for each line or job, in order. Where two patterns fit a line, the first one reads it."""
    text = re.sub(_TASK_PREFIX, "", _short_lines(output))
    by_line: dict[int, tuple[str, Summary]] = {}
    for runner, pattern in patterns:
        for found in re.finditer(pattern.line.pattern, text, re.M):
            line_start = text.rfind("\n", 0, found.end() - 1)
            by_line.setdefault(line_start, (found.groupdict().get("job", ""), _summary(runner, pattern, found)))
    return list({job or line_start: summary for line_start, (job, summary) in sorted(by_line.items())}.values())


def closing_lines(output: str) -> str:
    return "\n".join(last_lines(output, CLOSING_LINES * LONGEST_LINE).strip().splitlines()[-CLOSING_LINES:])


def summaries(output: str, kind: str, purposes: Collection[str] = ()) -> list[Summary]:
    """The summary lines of one kind of check. `purposes` are those of the commands that printed the output."""

    def read(text: str, patterns: list[tuple[Runner, SummaryPattern]]) -> list[Summary]:
        fitting = [
            (runner, one)
            for runner, one in patterns
            if (one.telling or kind in purposes) and one.rival not in purposes and one.line.may_be_in(text)
        ]
        return _read(text, fitting) if fitting else []

    found = read(last_part(output), _PATTERNS[kind])
    if found or not (kind == "tests" or (kind == "checks" and kind in purposes)):
        return found
    return read(closing_lines(output), [(UNLISTED, one) for one in UNLISTED.summaries])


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


def speaks_of_error(output: str) -> bool:
    ending = last_lines(output, _MENTION_CHARS).lower()
    return any(cue in ending for cue in _ERROR_CUES)


def closing_error(output: str) -> str:
    """The error with which an output ends; empty if it ends with none."""
    lines = [line for line in closing_lines(output).split("\n") if not line.startswith(_AFTER_ERROR)]
    last = "".join([line for line in lines if line][-1:])
    return last if speaks_of_error(last) and re.match(_LAST_WORDS, last) else ""


def tells_of_change(output: str) -> bool:
    """Whether it says that it changed files, as git and most programs that rewrite code do."""
    return bool(re.search(_CHANGE_TOLD, last_lines(output, _MENTION_CHARS)))


def kinds_mentioned(text: str) -> set[str]:
    """The kinds of check that a text names, by a word such as "tests" or by a tool."""
    words = set(re.findall(r"[a-z]{2,}", f"{text[:_MENTION_CHARS]} {text[-_MENTION_CHARS:]}".lower()))
    runners = (entry for word in words if isinstance(entry := TABLE.get((word,)), Runner))
    named = kinds_named(" ".join(words - {"type", "format", "unit", "package", "spec", "ci", "qa"}))
    return {*named, *(runner.kind for runner in runners)} - {"checks"}


def kinds_run_by_hooks(output: str) -> set[str]:
    """The kinds of check that git's hooks name, above git's own lines."""
    by_hooks = re.split(r"(?m)^(?:\[\S+ [0-9a-f]{7}|To \S+$)", output[:OUTPUT_END], maxsplit=1)[0]
    return kinds_mentioned(by_hooks) if any(sign in f"\n{by_hooks.lower()}" for sign in _HOOK_SIGNS) else set()


def kinds_echoed(output: str) -> set[str]:
    """The kinds of check in the script that a task runner prints before it runs it."""
    return kinds_mentioned(" ".join(re.findall(r"(?m)^[>$] (.*)", output[:_MENTION_CHARS])))


def tells_of_ci(output: str) -> bool:
    text = last_part(output).lower()
    return any(word in text for word in ("success", "pass", "✓"))


def steps_shown(output: str) -> set[str]:
    """The steps that an output speaks of, or whose usual line of success it holds."""
    ending = last_lines(output, _MENTION_CHARS)
    lowered = ending.lower()
    spoken_of = {name for name, step in STEPS.items() if any(stem in lowered for stem in step.stems.split())}
    with_lines = (name for name, step in STEPS.items() if step.worked and ending)
    return spoken_of | {name for name in with_lines if re.search(STEPS[name].worked, ending, re.M)}


def parts_worked(output: str, names: Collection[str]) -> bool:
    """Whether the output holds some of these lower-case names, and only on lines of a part that went through."""
    lines = [line for line in _short_lines(output).lower().splitlines() if any(name in line for name in names)]
    return bool(lines) and all(re.search(_PART_WORKED, line) and not re.search(_PART_FAILED, line) for line in lines)


def http_statuses(output: str) -> tuple[int, ...]:
    """The statuses in response headers, or in what `curl -w` prints."""
    statuses = [int(found[found.lastindex or 0]) for found in re.finditer(_HTTP_STATUS, _short_lines(output))]
    return tuple(statuses)


def line_matching(pattern: "FailurePattern", output: str) -> str:
    """The line in which a project's own pattern is found."""
    text = _short_lines(output)
    found = pattern.search(text)
    return text[text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0] if found else ""
