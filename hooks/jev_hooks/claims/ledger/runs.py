"""Checks that were run, with their outcomes and counts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.ledger import runners
from jev_hooks.claims.ledger.shell import SHELLS, Command, program_name
from jev_hooks.transcript.model import Call

OUTPUT_END = 200_000
#: What mise, turbo and pnpm put before each line of a task's output.
TASK_PREFIX = r"(?m)^(?:\[[a-z][\w:.-]*\] |[\w@/.-]+[: ](?:test|lint|build|typecheck): )"
SCRIPT_SUFFIXES = (".sh", ".ps1", ".py", ".js", ".mjs", ".ts", ".rb", ".bat")
INTERPRETERS = SHELLS | {"python", "python3", "node", "ruby", "tsx", "uv", "npx", "php", "perl"}


class Check(NamedTuple):
    """What a command is for. `covers` holds what it also shows if it passes; a script may cover anything."""

    purpose: tuple[str, ...]
    covers: tuple[str, ...]
    arguments: list[str]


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


def task_kinds(name: str) -> tuple[str, ...]:
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return tuple(dict.fromkeys(runners.TASK_WORDS[word] for word in words if word in runners.TASK_WORDS))


def classify(command: Command) -> Check | None:
    """The check that a command performs, looking past wrappers such as `uv run` or `docker exec`."""
    words = command.words
    names = [program_name(word) for word in words[:12]]
    if {"--version", "--help", "--collect-only", "--list", "--no-run", "--dry-run"} & set(words):
        return None
    for at in range(1 if names[0] in runners.INERT else len(names)):
        if at and names[at - 1] in ("install", "add", "i", "remove", "--with"):
            return None
        rest = [name for name in names[at:] if not name.startswith("+")]
        for size in (3, 2, 1):
            if kinds := runners.TOOLS.get(tuple(rest[:size])):
                return Check((kinds[0],), tuple(kinds), words[at + size :])
    if names[0] in runners.INERT:
        return None
    if (start := next((at for at, name in enumerate(names[:4]) if name in runners.TASK_RUNNERS), None)) is not None:
        tasks = [word for word in words[start + 1 : start + 8] if not word.startswith("-") and "/" not in word]
        if runners.CHORES & set(tasks[:1]):
            return None
        purpose = tuple(dict.fromkeys(kind for task in tasks for kind in task_kinds(task)))
        paths = [word for word in words[start + 1 :] if "/" in word or word.lower() in runners.FILTERS]
        return Check(purpose, _covered_by(purpose, names[start]), paths)
    script = next((word for word in words[:4] if word.endswith(SCRIPT_SUFFIXES)), words[0] if command.local else "")
    if "git" in names[1:2]:
        return None
    if script:
        return Check(task_kinds(script.rsplit(".", 1)[0]), runners.KINDS, [])
    # An inline script or an unknown program may be a check too, if it says so.
    named = task_kinds(" ".join(words)[:2000]) if names[0] in INTERPRETERS else task_kinds(" ".join(words[:3]))
    return Check((), named, []) if named else None


def _covered_by(purpose: tuple[str, ...], runner: str) -> tuple[str, ...]:
    if not purpose or runner in ("gradle", "gradlew", "mvn", "mvnw"):
        return runners.KINDS[:-1]
    implied = {"tests": ("build",), "build": ("types",), "lint": ("format", "build"), "types": ("build",), "format": ()}
    return (*purpose, *(kind for own in purpose for kind in implied[own]))


def _reading(summary: runners.Summary, found: re.Match[str]) -> Reading:
    groups = found.groupdict()
    counts = {name: int(groups[name]) for name in ("passed", "failed", "total") if groups.get(name)}
    for number, word in re.findall(r"(\d{1,9}) (\w+)", groups.get("tally") or ""):
        name = "failed" if word.startswith(("fail", "error")) else word
        counts[name] = counts.get(name, 0) + int(number)
    text, anchor = found.string, found.start("bad") if groups.get("bad") else found.start()
    start, end = text.rfind("\n", 0, anchor) + 1, text.find("\n", found.end() - 1)
    return Reading(
        summary, text[start : end if end >= 0 else None], bool(groups.get("bad") or counts.get("failed")), counts
    )


def read_output(output: str, kind: str, telling_only: bool = False) -> list[Reading]:
    """The summary lines of one kind of check, in order."""
    # Summary lines are short. Dropping the long ones keeps every pattern linear.
    text = "\n".join(line for line in output[-OUTPUT_END:].splitlines() if len(line) < 400)
    text = re.sub(TASK_PREFIX, "", text)
    found: dict[int, Reading] = {}
    for summary in runners.SUMMARIES:
        if (
            summary.kind == kind
            and (summary.telling or not telling_only)
            and any(c in text for c in summary.cue.split("|"))
        ):
            for match in re.finditer(summary.pattern, text, re.M):
                found[text.rfind("\n", 0, match.end() - 1)] = _reading(summary, match)
    return [found[at] for at in sorted(found)]


def _verdict(readings: list[Reading], commands: int) -> Reading | None:
    """The reading that decides, or None if they disagree and several commands may have printed them."""
    failures = [reading for reading in readings if reading.failed]
    if not failures:
        return max(reversed(readings), key=lambda reading: bool(reading.counts) and any(reading.counts.values()))
    if commands > 1 and len(failures) < len(readings) and not readings[-1].failed:
        return None
    last = [
        r
        for r in readings
        if r.summary.tool == failures[-1].summary.tool and (r.failed or "failed" in r.counts or r.counts.get("passed"))
    ]
    if not failures[-1].summary.repeats and not last[-1].failed:
        return None
    return max(reversed(failures), key=lambda reading: len(reading.line.split()) > 1)


def _failed_task(output: str, kind: str) -> str:
    for cue, pattern in runners.TASK_FAILED:
        if cue in output:
            for found in re.finditer(pattern, output[-OUTPUT_END:]):
                if task_kinds(found[1])[:1] == (kind,):
                    return found[0]
    return ""


def _targets(check: Check) -> tuple[str, ...]:
    targets = []
    for before, word in zip(["", *check.arguments], check.arguments, strict=False):
        if word.lower().split("=")[0] in runners.FILTERS and word != "--run":
            targets.append(word)
        elif "/" in word or "::" in word or word.endswith(SCRIPT_SUFFIXES):
            plain = word.removeprefix("./").removesuffix("...").strip("/")
            if (
                word[0] != "-"
                and before not in ("-c", "--config", "--manifest-path")
                and plain not in ("", "test", "tests", "src", "spec")
            ):
                targets.append(plain)
    return tuple(targets)


def runs_of(kind: str, call: Call, at: int, commands: list[Command], output: str) -> Iterator[Run]:
    """The run of this kind in a shell call, if it holds one."""
    checks = [(place, check) for place, command in enumerate(commands) if (check := classify(command))]
    own = [(place, check) for place, check in checks if kind in check.purpose]
    covering = [(place, check) for place, check in checks if kind in check.covers]
    # Hooks run checks inside `git commit` and `git push`; a log that is merely printed tells of some other time.
    active = any(c.words[0] not in runners.INERT or {"commit", "push"} & set(c.words[:4]) for c in commands)
    readings = read_output(output, kind, telling_only=not own) if active or own else []
    if not (covering or readings) or call.status == "refused":
        return
    passed, line = None, ""
    if readings:
        if decisive := _verdict(readings, len(own)):
            passed, line = not decisive.failed, decisive.line
    if passed is not False and own and (task := _failed_task(output, kind)) and not readings:
        passed, line = False, task
    if passed is None and not readings and own and kind != "ci":
        place = own[-1][0]
        alone = all(c.words[0] in ("cd", "source", ".", "export", "echo") for c in commands[:place])
        if call.status == "ok" and not call.by_user and all(c.then in ("&&", "") for c in commands[place:]):
            passed = True
        elif call.status == "failed" and alone and place == len(commands) - 1 and len(own[-1][1].purpose) == 1:
            passed, line = (
                False,
                " … ".join(dict.fromkeys(output.strip().splitlines()[:1] + output.strip().splitlines()[-1:])),
            )
    limited = [_targets(check) for _, check in own]
    targets = tuple(target for some in limited for target in some) if all(limited) else ()
    yield Run(kind, call, at, passed, line, readings, bool(own or readings), targets)
