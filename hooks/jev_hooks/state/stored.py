"""The one table of the files in the state folder, and how the JSON ones among them are read and changed.

Such a file is only ever replaced whole. One that is damaged is renamed, so that its content can still be recovered,
and its reader goes on as if there were none.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from jev_hooks.settings import consent, switching
from jev_hooks.settings.config import HOME, Config
from jev_hooks.state import files
from jev_hooks.text.json_values import Json, encode

DAMAGED = ".json.damaged-"


class StateFile(NamedTuple):
    #: Its path in the state folder. A `.jsonl` file is a log: see `journal`.
    name: str
    #: Its row in the manual.
    holds: str
    #: What a sound file looks like: a type, a set of texts, `[shape]` for a list of such, or `{key: shape}` for an
    #: object in which each of those keys fits or is absent. The key `*` stands for every key.
    shape: object = dict
    #: Nothing that the user made is lost with it.
    is_cache: bool = False
    #: It stays in the default folder, since a project can set JEV_HOOKS_HOME.
    in_default_folder: bool = False
    #: Other programs use this name too. In a folder that JEV_HOOKS_HOME names, one that does not fit is theirs.
    has_common_name: bool = False
    #: It may say to send nothing, so nothing is sent while it is damaged. Only a change to it sets it aside.
    fails_closed: bool = False

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0]

    def folder(self, config: Config) -> str:
        return config.default_home if self.in_default_folder else config.home

    def path(self, config: Config) -> str:
        return os.path.join(self.folder(config), self.name)


LOG = StateFile("log.jsonl", "A record for every run of a hook that is on, and for every direct question")
SENT = StateFile(
    "sent.jsonl",
    "Every request: `url` and `body`, under the `id` of its decision. A retry of the same bytes is not written again. "
    "A picture is reduced to its format and size",
)
AUDIT = StateFile("audit.jsonl", "What `audit` flagged or counted. A later record of an id replaces an earlier one")
LABELS = StateFile("labels.jsonl", "Labels, each with a copy of its decision. It is never rotated")
MUTES = StateFile(
    "mutes.json",
    "What `jev-hooks mute` has silenced: each a rule, `RULE:KIND` or a name, with its project and decision",
    {"mutes": [{"kind": str, "what": str, "project": str}]},
)
DISMISSALS = StateFile("dismissals.json", "The review findings that you have dismissed", {"dismissals": [dict]})
STANDING = StateFile(
    "standing.json",
    "Your standing answers to questions, from `jev-hooks remember`",
    {"answers": [{"project": str, "question": str, "options_id": str, "labels": [str]}]},
)
ANSWERS = StateFile(
    "answers.json",
    "Your last 500 answers to questions, by which a dialog marks what you chose last time",
    {"answers": [{"options_id": str}]},
    is_cache=True,
    has_common_name=True,
)
KEY = StateFile(
    "key.json", "`key`, and the `base_url` that accepted it", {"base_url": str, "key": str}, has_common_name=True
)
CHOSEN = StateFile(
    consent.FILE,
    "What you chose or accepted for single projects. It stays in the default folder, since a project can set "
    "`JEV_HOOKS_HOME`",
    {"*": dict},
    in_default_folder=True,
)
SWITCH = StateFile(
    switching.FILE,
    "What `jev-hooks off`, `warn` and `on` have chosen, by project. It stays in the default folder too",
    {"positions": {"*": frozenset(switching.POSITIONS)}},
    in_default_folder=True,
    fails_closed=True,
)
MASKED = StateFile(
    "masked.json",
    "Where in your transcripts secret values stand, so that they are masked wherever they turn up",
    {"locations": [list]},
    is_cache=True,
)
PACING = StateFile(
    "judge.json",
    "Each judge's failed runs in a row, the pause after a plan is used up, and a reader's calls in the last hour",
    {"calls": [int | float]},
    is_cache=True,
)
SESSIONS = StateFile(
    "sessions/*.json",
    "Each conversation's counters, for 14 days",
    {"events": {"*": dict}, "told": [str], "held": [str]},
    is_cache=True,
)
LATE_LINES = StateFile(
    "late-lines.json",
    "What a reader found in a conversation that you had cleared, until your next prompt shows it",
    {"*": {"lines": [str], "until": int | float}},
    is_cache=True,
)
ANNOUNCEMENTS = StateFile(
    "announcements.json",
    "What a command in a conversation has silenced, until the end of the turn shows it. It stays in the default folder",
    {"waiting": [{"session": str, "at": int | float, "change": str}]},
    is_cache=True,
    in_default_folder=True,
)
FOR_PARENT = StateFile(
    "for-parent.json",
    "What was removed from a subagent's report in JSON, until the agent that receives the report is told",
    {"waiting": [{"session": str, "agent": str, "at": int | float, "note": str}]},
    is_cache=True,
)
BACKUPS = StateFile("backups/*.jev-hooks-*.bak", "Project settings and `.claude.json`, as they were before a change")
TABLE = tuple(value for value in list(globals().values()) if isinstance(value, StateFile))


def _fits(value: object, shape: object) -> bool:
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(
            _fits(item, shape.get(key, shape.get("*", object))) for key, item in value.items()
        )
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, frozenset):
        return isinstance(value, str) and value in shape
    return isinstance(value, shape)  # type: ignore[arg-type]


def _content(path: str, shape: object) -> Json | None:
    """What the file holds; None if it is damaged. An empty file is one that a lock has just made."""
    with open(path, "rb") as file:
        raw = file.read()
    try:
        content = json.loads(raw) if raw else {}
    except (ValueError, RecursionError):
        return None
    return content if isinstance(content, dict) and _fits(content, shape) else None


@contextmanager
def _sound(config: Config, file: StateFile) -> Iterator[Json]:
    """The content of a locked file, which is set aside first if it is damaged."""
    path = file.path(config)
    while True:
        with files.locked(path):
            if (content := _content(path, file.shape)) is not None:
                yield content
                return
            name = os.path.basename(file.stem) + DAMAGED + os.urandom(3).hex()
            os.rename(path, os.path.join(file.folder(config), name))


def read(config: Config, file: StateFile) -> Json:
    """What a JSON file holds; empty if it is missing, damaged or cannot be read. It never raises."""
    with suppress(OSError, ValueError):  # The latter is for a path that no file can have.
        if (content := _content(file.path(config), file.shape)) is not None:
            return content
        if not (file.fails_closed or (file.has_common_name and HOME.raw(config))):
            with _sound(config, file) as content:
                return content
    return {}


@contextmanager
def edited(config: Config, file: StateFile) -> Iterator[Json]:
    """What a JSON file holds, locked, and saved when the block ends. On an OSError the file stays as it was."""
    with _sound(config, file) as content:
        before = encode(content)
        yield content
        if (after := encode(content)) != before:
            # A link is the user's own, such as one into a dotfiles repository.
            files.replace(os.path.realpath(file.path(config)), after, sync=not file.is_cache)


def set_aside(config: Config) -> set[str]:
    """The paths of the damaged files that were set aside, and that nobody has deleted since."""
    found = set()
    for folder in {config.home, config.default_home}:
        with suppress(OSError, ValueError):
            found |= {os.path.join(folder, name) for name in os.listdir(folder) if DAMAGED in name}
    return found


def held_users_data(aside: str) -> bool:
    """Whether a file that was set aside is one that the user would miss."""
    return any(os.path.basename(aside).startswith(file.stem + DAMAGED) for file in TABLE if not file.is_cache)


def damage_notice(aside: str) -> str:
    name = os.path.basename(aside).partition(DAMAGED)[0] + ".json"
    if held_users_data(aside):
        return f"{name} was damaged, so what it held does not apply. It is kept as {aside}."
    return f"{name} was damaged, and starts again empty. It is kept as {aside}."
