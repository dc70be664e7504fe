"""Our entries under `hooks` in a settings file."""

import json
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.install.paths import interpreter
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.runtime.boundary import WITH_BACKGROUND
from jev_hooks.runtime.process import WAKE
from jev_hooks.settings.config import REGISTERED_TIMEOUT
from jev_hooks.settings.json_file import UNCHANGED
from jev_hooks.text.json_values import Json, as_list, as_object, as_text, objects

MARKER = "# jev-hooks"
GUARD = "hooks/jev_hooks/needed.sh"
#: What the agent reads before the reason of a wake. Not every client gives a sign of a rewind.
WAKE_PREFIX = (
    "A check that the user set up has read your last answer. If that answer is no longer in this conversation, "
    "the user took it back: say so in one line and do nothing else. Otherwise act on it now."
)
BROKEN = (
    "jev-hooks could not start, so nothing was checked. Repair it with `jev-hooks install --repair`, "
    "or run install.sh again."
)
SAY_BROKEN = f"echo {shlex.quote(json.dumps({'systemMessage': BROKEN}))}"


class Entry(NamedTuple):
    """One handler. The installer, the plugin and a team's registration are all written from `ENTRIES`."""

    event: str
    matcher: str
    script: str
    #: What the client's spinner says while a judge is being waited for.
    status: str = ""
    #: How a shell command starts, with `*` for any words. The client starts no process for one that starts otherwise.
    only_for: str = ""
    #: What follows the script on its command line.
    argument: str = ""
    #: Most turns have no work for it, so `needed.sh` is asked before Python starts.
    is_guarded: bool = False
    #: It runs in the background, and exits 2 to wake the agent. The user then sees this line.
    wake_summary: str = ""


_PUBLISHING = (
    *("git commit", "git push", "git -C * commit", "git -C * push", "gh pr create", "gh pr edit", "gh pr merge"),
    *("glab mr create", "glab mr update", "glab mr merge"),
)
ENTRIES = (
    Entry("Stop", "", "stop_verify.py", "jev-hooks is checking the answer", argument=WITH_BACKGROUND),
    Entry("SessionStart", "", "ask_decide.py"),
    Entry("PreToolUse", "AskUserQuestion", "ask_decide.py", "jev-hooks is reading the question"),
    Entry("PostToolUse", "AskUserQuestion", "ask_decide.py"),
    Entry("PreToolUse", "ReportFindings|SubagentHandback", "review_filter.py", "jev-hooks is checking the findings"),
    *(Entry("PreToolUse", "Bash", "stop_verify.py", only_for=command) for command in _PUBLISHING),
    Entry("PreToolUse", "mcp__.*(create|update)_(pull|merge)_request$", "stop_verify.py"),
    Entry("SubagentStop", "", "review_filter.py"),
    Entry("Stop", "", "review_filter.py", "jev-hooks is checking the answer", is_guarded=True),
    Entry(
        "Stop",
        "",
        "background_read.py",
        "jev-hooks reads the answer in the background",
        is_guarded=True,
        wake_summary="jev-hooks sent the answer back",
    ),
    Entry("UserPromptSubmit", "", "background_tell.py", is_guarded=True),
    Entry("PostToolUse", "^(Agent|Task)$", "background_tell.py", is_guarded=True),
    Entry("SessionEnd", "clear|resume", "background_tell.py", is_guarded=True),
)
SCRIPTS = tuple(dict.fromkeys(entry.script for entry in ENTRIES))


def with_exit_code(run: str, entry: Entry) -> str:
    """A hook exits 0 unless it wakes the agent, so any other exit is a broken install. Python's own 2 would block.

    The first Stop entry tells of a broken install on every turn, so the guarded ones need not.
    """
    run = f"{run} {entry.argument}".rstrip()
    if entry.wake_summary:
        return f"{run} || [ $? != {WAKE} ] || exit {WAKE}"
    return f"{run} || {'true' if entry.is_guarded else SAY_BROKEN}"


def only_when(condition: str, run: str) -> str:
    """The event is read in any case, so that the client does not write to a closed pipe."""
    return f"if {condition}; then {run}; else cat >/dev/null; fi"


def only_if_named(entry: Entry, run: str) -> str:
    """The client runs every filtered entry for a line that it cannot parse, such as a loop. Few of them need Python."""
    if not entry.only_for:
        return run
    pattern = "*".join(map(shlex.quote, entry.only_for.split("*")))
    return f'event=$(cat); case $event in *{pattern}*) printf %s "$event" | {{ {run}; }} ;; esac'


def command(root: Path, entry: Entry) -> str:
    run = with_exit_code(shlex.join([str(interpreter(root)), "-Es", str(root / "hooks" / entry.script)]), entry)
    guard = shlex.join(["/bin/sh", str(root / GUARD), entry.script])
    return f"{only_if_named(entry, only_when(guard, run) if entry.is_guarded else run)} {MARKER}"


def root_of(command: str) -> Path:
    """The installed copy that a registered command runs."""
    with suppress(ValueError, IndexError):
        words = shlex.split(command)
        return Path(words[words.index("-Es") - 1] if "-Es" in words else words[0]).parents[2]
    return Path(command)


def _without_blanks(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def hooks_section(handler: Callable[[Entry], Json]) -> dict[str, list[Json]]:
    """Every entry, with `handler` saying how a script is run."""
    section: dict[str, list[Json]] = {}
    for entry in ENTRIES:
        hook = {"type": "command", **handler(entry), "timeout": REGISTERED_TIMEOUT}
        hook |= _without_blanks({"statusMessage": entry.status, "if": entry.only_for and f"Bash({entry.only_for}*)"})
        if entry.wake_summary:  # With `async` as well, `claude -p` would lose the feedback.
            hook |= {"asyncRewake": True, "rewakeSummary": entry.wake_summary, "rewakeMessage": WAKE_PREFIX}
        section.setdefault(entry.event, []).append(_without_blanks({"matcher": entry.matcher, "hooks": [hook]}))
    return section


def is_ours(hook: object) -> bool:
    return as_text(as_object(hook).get("command")).endswith(MARKER)


def registered(settings: Json) -> list[tuple[str, Json]]:
    """Each of our hooks in these settings, with its event."""
    return [
        (event, hook)
        for event, groups in as_object(settings.get("hooks")).items()
        for group in objects(groups)
        for hook in filter(is_ours, as_list(group.get("hooks")))
    ]


def remove(file: SettingsFile) -> None:
    """Take our hooks out, with whatever held nothing else."""
    section = as_object(file.data.get("hooks"))
    for event in {event for event, _ in registered(file.data)}:
        for group in objects(section[event]):
            if any(map(is_ours, as_list(group.get("hooks")))):
                group["hooks"] = [hook for hook in group["hooks"] if not is_ours(hook)]
                if not group["hooks"]:
                    section[event] = [other for other in section[event] if other is not group]
        if not section[event]:
            del section[event]
            if not section:
                del file.data["hooks"]


def holds(settings: Json, wanted: dict[str, list[Json]]) -> bool:
    """Our entries in these settings are exactly those of `wanted`."""
    present = as_object(settings.get("hooks"))
    in_place = all(group in as_list(present.get(event)) for event, groups in wanted.items() for group in groups)
    return in_place and len(registered(settings)) == len(registered({"hooks": wanted}))


def add(file: SettingsFile, root: Path) -> None:
    put(file, hooks_section(lambda entry: {"command": command(root, entry)}))


def put(file: SettingsFile, wanted: dict[str, list[Json]]) -> None:
    """Replace our entries with these."""
    if holds(file.data, wanted):
        return
    remove(file)
    section = file.section("hooks")
    for event, groups in wanted.items():
        if not isinstance(section.get(event), list | None):
            raise Refusal(f'{file.path}: "hooks.{event}" must be a list. {UNCHANGED}')
        section[event] = [*as_list(section.get(event)), *groups]
