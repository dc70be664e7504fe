"""What `jev-hooks off`, `warn` and `on` have chosen. It is read at every event, so it holds at once.

It only ever turns the hooks down, so it cannot undo an `off` from any settings file. An `on` in the client's own
local settings would override a team's `off`, also one that is committed later.
"""

import json
import os
from collections.abc import Iterable, Mapping

from jev_hooks.settings import folders
from jev_hooks.settings.config import HOOK, OFF_WORDS, Config
from jev_hooks.text.json_values import as_object

FILE = "switch.json"
#: The quietest first.
POSITIONS = OFF, WARN, ON = "off", "warn", "on"
#: In the place of a project's folder, it stands for every project that has no position of its own.
EVERY_PROJECT = ""
CLAIMS = "JEV_CLAIMS"


def path(config: Config) -> str:
    return os.path.join(config.default_home, FILE)


def _positions(config: Config) -> dict[str, str]:
    """The position of each folder. Raises ValueError if the file is there and cannot be read."""
    try:
        with open(path(config), "rb") as file:
            content = json.loads(file.read() or "{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, RecursionError) as error:
        raise ValueError(error) from error
    positions = {} if content == {} else as_object(content).get("positions")
    if not isinstance(positions, dict) or any(one not in POSITIONS for one in positions.values()):
        raise ValueError("it holds something else than positions")
    return positions


def position(config: Config, starts: Iterable[str]) -> str:
    """The quietest position among these folders. Each has that of the nearest folder around it that has one."""
    if not (positions := _positions(config)):
        return ON

    def nearest(start: str) -> str:
        around = [] if "\0" in start else map(os.path.realpath, [start, *folders.enclosing(start, config.user_home)])
        return next((positions[folder] for folder in (*around, EVERY_PROJECT) if folder in positions), ON)

    return min(map(nearest, starts), key=POSITIONS.index)


def variables(chosen: str, env: Mapping[str, str]) -> dict[str, str]:
    """The variables that a position puts over these. One that is already quieter stays."""
    if chosen == OFF and HOOK.of(Config(env)) != "off":
        return {HOOK.name: "off"}
    if chosen == WARN and env.get(CLAIMS, "").strip().lower() not in (*OFF_WORDS, "shadow"):
        return {CLAIMS: "warn"}
    return {}
