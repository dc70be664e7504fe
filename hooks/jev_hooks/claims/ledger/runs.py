"""Checks that were run, with their outcomes and counts."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from jev_hooks.claims.ledger import runners
from jev_hooks.text.display import last_lines
from jev_hooks.text.shell import SHELLS, Command, program_name
from jev_hooks.transcript.model import Call

OUTPUT_END = 200_000
LONGEST_LINE = 400
#: What mise, turbo and pnpm put before each line of a task's output.
TASK_PREFIX = r"(?m)^(?:\[[a-z][\w:.-]*\] |[\w@/.-]+[: ](?:test|lint|build|typecheck): )"
SCRIPT_SUFFIXES = (".sh", ".ps1", ".py", ".js", ".mjs", ".ts", ".rb", ".bat")
INTERPRETERS = SHELLS | {"python", "python3", "node", "ruby", "tsx", "uv", "npx", "php", "perl"}
#: Commands that prepare for a check and hardly ever fail.
PREPARATIONS = frozenset({"cd", "source", ".", "export", "echo"})
#: Paths that hold the whole suite.
SUITE_ROOTS = frozenset({"", "test", "tests", "src", "spec"})


class Check(NamedTuple):
    """What a command is for. `covers` holds what it also shows if it passes; a script may cover anything."""

    purpose: tuple[str, ...]
    covers: tuple[str, ...]
    arguments: list[str]
    #: If the command fails, the check has failed. Not so for `go run`, whose program may exit as it likes.
    decisive: bool = False


class Reading(NamedTuple):
    """One summary line."""

    summary: runners.Summary
    line: str
    failed: bool
    counts: dict[str, int]


class Run(NamedTuple):
    kind: str
    call: Call
    at: int
    #: None when the result does not tell.
    passed: bool | None
    #: The output line that tells.
    line: str
    readings: list[Reading]
    #: The command is for this kind of check, or its output shows one. Otherwise it only may have covered it.
    direct: bool
    #: The tests or paths that it was limited to.
    targets: tuple[str, ...]


class _Verdict(NamedTuple):
    passed: bool | None = None
    line: str = ""


def _unique(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))


def task_kinds(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    words = re.findall(r"[a-z0-9]+", spaced.lower())
    return _unique(runners.TASK_WORDS[word] for word in words if word in runners.TASK_WORDS)


def classify(command: Command) -> Check | None:
    """The check that a command performs, looking past wrappers such as `uv run` or `docker exec`."""
    words = [word for word in command.words if not word.startswith("+")]  # As in `cargo +nightly test`.
    if not words or not runners.IDLE_FLAGS.isdisjoint(words):
        return None
    names = [program_name(word) for word in words[:12]]
    if names[0] in runners.INERT:
        return _tool_at(0, names, words)
    for at, before in enumerate(["", *names[:-1]]):
        if before != "--with" and (check := _tool_at(at, names, words)):
            return check if runners.PACKAGE_VERBS.isdisjoint(names[1:at]) else None
    for at, name in enumerate(names[:4]):
        if name in runners.TASK_RUNNERS:
            return _task(name, words[at + 1 :])
    if names[1:2] == ["git"] or "install" in names[1:4]:
        return None
    return _script(words, command.local)


def _tool_at(at: int, names: list[str], words: list[str]) -> Check | None:
    for size in (3, 2, 1):
        tool = tuple(names[at : at + size])
        if kinds := runners.TOOLS.get(tool):
            goes_on = kinds[0] == "build" and tool[-1] in runners.AFTER_BUILD
            return Check((kinds[0],), tuple(kinds), words[at + len(tool) :], decisive=not goes_on)
    return None


def _is_chore(runner: str, task: str) -> bool:
    installs = runner in runners.PACKAGE_MANAGERS and (task == "ci" or task in runners.PACKAGE_VERBS)
    return installs or task in runners.CHORES


def _task(runner: str, arguments: list[str]) -> Check | None:
    tasks = [
        word
        for before, word in pairwise(["", *arguments[:7]])
        if not word.startswith("-") and "/" not in word and before not in runners.VALUE_FLAGS
    ]
    if tasks and _is_chore(runner, tasks[0]):
        return None
    purpose = _unique(kind for task in tasks for kind in task_kinds(task))
    limits = [word for word in arguments if "/" in word or word.lower() in runners.FILTERS]
    return Check(purpose, _covered_by(purpose, runner), limits, decisive=len(purpose) == 1)


def _covered_by(purpose: tuple[str, ...], runner: str) -> tuple[str, ...]:
    if not purpose or runner in runners.LIFECYCLE_RUNNERS:
        return tuple(kind for kind in runners.KINDS if kind != "ci")
    return (*purpose, *(kind for own in purpose for kind in runners.IMPLIED[own]))


def _script(words: list[str], local: bool) -> Check | None:
    scripts = [word for word in words[:4] if word.endswith(SCRIPT_SUFFIXES)]
    if scripts or local:
        purpose = task_kinds((scripts or words)[0].rsplit(".", 1)[0])
        return Check(purpose, runners.KINDS, [], decisive=len(purpose) == 1)
    # An inline script or an unknown program may be a check too, if it says so.
    said = words if words[0] in INTERPRETERS else words[:3]
    named = task_kinds(" ".join(said)[:2000])
    return Check((), named, []) if named else None


def _count_name(word: str) -> str:
    if word.startswith(("fail", "error")):
        return "failed"
    return "skipped" if word == "skips" else word


def _counts(groups: dict[str, str]) -> dict[str, int]:
    counts = {name: int(groups[name]) for name in runners.COUNTS if groups.get(name)}
    for number, word in re.findall(r"(\d{1,9}) (\w+)", groups.get("tally") or ""):
        name = _count_name(word)
        counts[name] = counts.get(name, 0) + int(number)
    left_out = counts.get("skipped", 0) + counts.get("xfailed", 0)
    if left_out and "total" in counts:
        counts.setdefault("passed", counts["total"] - counts.get("failed", 0) - left_out)
    return counts


def _reading(summary: runners.Summary, found: re.Match[str]) -> Reading:
    groups, text = found.groupdict(), found.string
    counts, bad = _counts(groups), bool(groups.get("bad"))
    start = text.rfind("\n", 0, found.start("bad") if bad else found.start()) + 1
    end = text.find("\n", found.end() - 1)
    return Reading(summary, text[start:end], bad or bool(counts.get("failed")), counts)


def _short_lines(output: str) -> str:
    """Summary lines are short. Dropping the long ones keeps every pattern linear."""
    return "".join(f"{line}\n" for line in last_lines(output, OUTPUT_END).splitlines() if len(line) < LONGEST_LINE)


def _summaries(output: str, kind: str, telling_only: bool, purposes: Collection[str]) -> list[runners.Summary]:
    return [
        summary
        for summary in runners.SUMMARIES
        if summary.kind == kind
        and (summary.telling or not telling_only)
        and summary.rival not in purposes
        and any(cue in output for cue in summary.cue.split("|"))
    ]


def read_output(output: str, kind: str, telling_only: bool = False, purposes: Collection[str] = ()) -> list[Reading]:
    """The summary lines of one kind of check, in order. `purposes` are those of the commands that printed them."""
    summaries = _summaries(output[-OUTPUT_END:], kind, telling_only, purposes)
    if not summaries:
        return []
    text = re.sub(TASK_PREFIX, "", _short_lines(output))
    latest: dict[str | int, tuple[int, Reading]] = {}
    for summary in summaries:
        for found in re.finditer(summary.pattern, text, re.M):
            place = text.rfind("\n", 0, found.end() - 1)
            latest[found.groupdict().get("job") or place] = (place, _reading(summary, found))
    return [reading for _, reading in sorted(latest.values(), key=lambda entry: entry[0])]


def _made_good(failure: Reading, readings: list[Reading]) -> bool:
    """The tool prints one summary for a run, and its last one shows no failure."""
    results = [
        reading
        for reading in readings
        if reading.summary.tool == failure.summary.tool
        and (reading.failed or "failed" in reading.counts or reading.counts.get("passed"))
    ]
    return not failure.summary.repeats and not results[-1].failed


def _by_readings(readings: list[Reading], commands: int) -> _Verdict:
    """There is no verdict if the readings disagree and a later run may have printed the better one."""
    failures = [reading for reading in readings if reading.failed]
    if not failures:
        counted = [reading for reading in readings if any(reading.counts.values())]
        return _Verdict(True, (counted or readings)[-1].line)
    if (commands > 1 and not readings[-1].failed) or _made_good(failures[-1], readings):
        return _Verdict()
    wordy = [failure for failure in failures if len(failure.line.split()) > 1]
    return _Verdict(False, (wordy or failures)[-1].line)


def _matches(rows: Iterable[tuple[str, str]], output: str) -> Iterator[re.Match[str]]:
    for cue, pattern in rows:
        if cue in output:
            yield from re.finditer(pattern, _short_lines(output), re.M)


def _by_status(call: Call, commands: list[Command], place: int, check: Check, output: str) -> _Verdict:
    """The call's exit status, where it can only be that of the check at this place."""
    if call.status == "ok" and not call.by_user and all(c.then in ("&&", "") for c in commands[place:]):
        return _Verdict(True)
    alone = place == len(commands) - 1 and all(c.words[0] in PREPARATIONS for c in commands[:place])
    if call.status == "failed" and alone and check.decisive:
        lines = output.strip().splitlines()
        return _Verdict(False, " … ".join(_unique(lines[:1] + lines[-1:])))
    return _Verdict()


def _without_summary(kind: str, call: Call, commands: list[Command], own: dict[int, Check], output: str) -> _Verdict:
    if not own or kind == "ci":
        return _Verdict()
    for found in _matches(runners.TASK_FAILED, output):
        if task_kinds(found[1])[:1] == (kind,):
            return _Verdict(False, found[0])
    place = max(own)
    verdict = _by_status(call, commands, place, own[place], output)
    only_suspect = own[place].decisive and sum(c.words[0] not in runners.INERT for c in commands) == 1
    if only_suspect and not verdict.passed and (gave_up := next(_matches(runners.GAVE_UP, output), None)):
        return _Verdict(False, gave_up[0])
    return verdict


def _may_have_passed_since(kind: str, call: Call, own: list[Command]) -> bool:
    """Compilers and linters pass in silence, so an error may be from before a fix that a second run confirmed."""
    repeated = len({tuple(command.words) for command in own}) < len(own)
    return repeated and kind not in ("tests", "ci") and call.status != "failed"


def _target(before: str, word: str) -> str:
    """The filter or the path to which an argument limits a check, if it does."""
    if word.lower().split("=")[0] in runners.FILTERS and word != "--run":
        return word
    if word.startswith("-") or before in ("-c", "--config", "--manifest-path"):
        return ""
    if "/" in word or "::" in word or word.endswith(SCRIPT_SUFFIXES):
        path = word.removeprefix("./").removesuffix("...").strip("/")
        return "" if path in SUITE_ROOTS else path
    return ""


def _targets(checks: Iterable[Check]) -> tuple[str, ...]:
    """What the checks were limited to; nothing if any of them ran without limits."""
    targets: list[str] = []
    for check in checks:
        own = [target for before, word in pairwise(["", *check.arguments]) if (target := _target(before, word))]
        if not own:
            return ()
        targets += own
    return tuple(targets)


def _may_run_checks(command: Command) -> bool:
    """Hooks run checks inside `git commit` and `git push`; a log that is merely printed tells of some other time."""
    return command.words[0] not in runners.INERT or not {"commit", "push"}.isdisjoint(command.words[:4])


def runs_of(kind: str, call: Call, at: int, commands: list[Command], output: str) -> Iterator[Run]:
    """The run of this kind in a shell call, if it holds one."""
    if call.status == "refused":
        return
    checks = {place: check for place, command in enumerate(commands) if (check := classify(command))}
    own = {place: check for place, check in checks.items() if kind in check.purpose}
    readings = []
    if own or any(map(_may_run_checks, commands)):
        purposes = {purpose for check in checks.values() for purpose in check.purpose}
        readings = read_output(output, kind, telling_only=not own, purposes=purposes)
    if not readings and not any(kind in check.covers for check in checks.values()):
        return
    verdict = _by_readings(readings, len(own)) if readings else _without_summary(kind, call, commands, own, output)
    if verdict.passed is False and _may_have_passed_since(kind, call, [commands[place] for place in own]):
        verdict = _Verdict()
    yield Run(kind, call, at, verdict.passed, verdict.line, readings, bool(own or readings), _targets(own.values()))
