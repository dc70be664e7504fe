"""Claude Code's settings files, found and ranked as the client does it."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.settings import folders
from jev_hooks.settings.config import Config
from jev_hooks.settings.json_file import parse_json, read_settings
from jev_hooks.settings.launch import Launch
from jev_hooks.text.json_values import Json, as_object

MANAGED_FOLDER = "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
#: In the client's own folder: its copy of the settings that an organisation's server gave it.
FROM_SERVER = "remote-settings.json"
FLAG = "--settings"
#: The first three are the client's own names, as in `--setting-sources`.
Tier = Literal["user", "project", "local", "flag", "managed"]


class ClientFile(NamedTuple):
    """One settings file. A missing one has no data."""

    path: str
    tier: Tier
    data: Json
    #: Why it cannot be read.
    problem: str = ""

    @property
    def is_projects(self) -> bool:
        """Whether it may have come with a clone."""
        return self.tier in ("project", "local")

    @property
    def env(self) -> dict[str, str]:
        block = as_object(self.data.get("env"))
        return {name: value if isinstance(value, str) else json.dumps(value) for name, value in block.items()}


def read(path: str, tier: Tier) -> ClientFile:
    try:
        return ClientFile(path, tier, read_settings(path)[1])
    except (Refusal, OSError) as error:
        return ClientFile(path, tier, {}, str(error))


def user_file(config: Config) -> ClientFile:
    return read(os.path.join(config.claude_dir, "settings.json"), "user")


def in_folder(folder: str) -> list[ClientFile]:
    return [read(os.path.join(folder, folders.SHARED), "project"), read(os.path.join(folder, folders.LOCAL), "local")]


def _from_flag(given: str, launch: Launch, start: str) -> ClientFile:
    if not given.lstrip().startswith("{"):
        path = os.path.join(launch.shell.get("PWD", start), given)
        paths = filter(os.path.isfile, [os.path.join(start, given), path])
        # A pipe has been read once, and gives nothing again.
        return next((read(path, "flag") for path in paths), ClientFile(given, "flag", {}, f"{given} cannot be read."))
    try:
        return ClientFile(FLAG, "flag", as_object(parse_json(os.fsencode(given), FLAG)))
    except Refusal as error:
        return ClientFile(FLAG, "flag", {}, str(error))


def _managed(config: Config) -> Iterator[ClientFile]:
    drop_ins = os.path.join(MANAGED_FOLDER, "managed-settings.d")
    names = sorted(os.listdir(drop_ins)) if os.access(drop_ins, os.R_OK | os.X_OK) else []
    paths = [os.path.join(drop_ins, name) for name in names if name.endswith(".json") and not name.startswith(".")]
    paths = [
        os.path.join(MANAGED_FOLDER, "managed-settings.json"),
        *paths,
        os.path.join(config.claude_dir, FROM_SERVER),
    ]
    return (read(path, "managed") for path in paths if os.path.exists(path))


def find(start: str, config: Config, launch: Launch | None) -> list[ClientFile]:
    """The files of a client that started in `start`, weakest first."""
    root_file = os.path.join(folders.local_folder(start, config.user_home), folders.LOCAL)
    found: dict[str, ClientFile] = {}
    for file in (user_file(config), *in_folder(start), read(root_file, "local")):
        found.setdefault(file.path, file)
    files = list(found.values())
    if launch and (tiers := launch.option("--setting-sources")) is not None:
        files = [file if file.tier in tiers else file._replace(data={}, problem="") for file in files]
    if launch and (given := launch.option(FLAG)):
        files.append(_from_flag(given, launch, start))
    return [*files, *_managed(config)]


def variables(files: Iterable[ClientFile]) -> dict[str, ClientFile]:
    """For each variable, the strongest of the files that set it."""
    return {name: file for file in files for name in file.env}


def deciding(files: Iterable[ClientFile], key: str) -> ClientFile | None:
    """The strongest of the files that set a top-level key."""
    return next((file for file in reversed(list(files)) if key in file.data), None)
