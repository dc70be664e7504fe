"""The registration that a team commits. It names no path of one machine: each teammate's shell finds their own copy.

Repositories keep these commands for years, so every later version must install what they look for.
"""

import json
import shlex
from pathlib import Path

from jev_hooks.errors import NEEDS_WSL
from jev_hooks.install import registration
from jev_hooks.install.registration import GUARD, MARKER, Entry
from jev_hooks.text.json_values import Json, as_text

#: The folder, inside the installed `hooks`, that holds the executables for this registration.
FOLDER = "shared"
MISSING = (
    "This project uses jev-hooks, which you have not installed. To add it, run install.sh from a checkout of jev-hooks."
)
#: The same folder as `paths.install_root`.
_FIND_COPY = 'jev="${XDG_DATA_HOME:-$HOME/.local/share}/jev-hooks"'
_NOTICE_SECONDS = 10


def folder(root: Path) -> Path:
    return root / "hooks" / FOLDER


def command(entry: Entry) -> str:
    """The shell command for one entry. A teammate may have no copy, or an older one that has no guard."""
    path, guard = f'"$jev/hooks/{FOLDER}/{entry.script}"', f'"$jev/{GUARD}"'
    run = registration.with_exit_code(f'"$jev/.venv/bin/python" -Es {path}', entry)
    is_needed = f" && {{ [ ! -f {guard} ] || /bin/sh {guard} {entry.script}; }}" if entry.is_guarded else ""
    run = registration.only_if_named(entry, registration.only_when(f"[ -f {path} ]{is_needed}", run))
    return f"{_FIND_COPY}; {run} {MARKER}"


def _notice() -> str:
    """The shell command that tells a teammate who has no jev-hooks in any form, when a conversation starts."""
    find_settings = 'claude="${CLAUDE_CONFIG_DIR:-$HOME/.claude}"'
    has_copy = f'[ -d "$jev/hooks/{FOLDER}" ]'
    has_plugin_or_own_entries = (
        f"grep -qs -e 'jev-hooks@' -e '{MARKER}' \"$claude/settings.json\" \"$claude/plugins/installed_plugins.json\""
    )
    wants_none = '[ "$JEV_HOOK" = off ]'
    missing, needs_wsl = (shlex.quote(json.dumps({"systemMessage": text})) for text in (MISSING, NEEDS_WSL))
    tell = f"case $(uname -s) in MINGW*|MSYS*|CYGWIN*) echo {needs_wsl};; *) echo {missing};; esac"
    steps = " || ".join((has_copy, has_plugin_or_own_entries, wants_none, tell))
    return f"cat >/dev/null; {_FIND_COPY}; {find_settings}; {steps} {MARKER}"


def hooks_section() -> dict[str, list[Json]]:
    section = registration.hooks_section(lambda entry: {"command": command(entry)})
    notice = {"type": "command", "command": _notice(), "timeout": _NOTICE_SECONDS}
    section.setdefault("SessionStart", []).append({"matcher": "startup", "hooks": [notice]})
    return section


def is_shared(hook: Json) -> bool:
    return _FIND_COPY in as_text(hook.get("command"))
