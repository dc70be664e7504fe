"""Which of the variables that choose a judge were set by a project's files, which may be a stranger's."""

import os
from collections.abc import Mapping
from contextlib import suppress

from jev_hooks.settings.config import API_KEY, BASE_URL, CHAT_KEY, CHAT_URL, HOME, JUDGE, Config, Setting
from jev_hooks.state import files
from jev_hooks.text.json_values import Json, as_object

CHOOSING = (JUDGE, BASE_URL, API_KEY, CHAT_URL, CHAT_KEY, HOME)


def _env_block(path: str) -> dict[str, str]:
    return {name: str(value).strip() for name, value in as_object(files.read_object(path).get("env")).items()}


def _choices_path(config: Config) -> str:
    """Not in the state folder, which a project can move."""
    return os.path.join(config.claude_dir, "jev-hooks", "chosen.json")


def remember_choice(config: Config, project: str, values: Mapping[str, str]) -> None:
    """Record that the user put these values into a project's settings."""
    with files.edited(_choices_path(config)) as choices:
        choices[os.path.realpath(project)] = as_object(choices.get(os.path.realpath(project))) | dict(values)


def forget_choices(config: Config) -> None:
    with suppress(FileNotFoundError):
        os.unlink(_choices_path(config))


def _choices(config: Config) -> Json:
    return as_object(files.read_object(_choices_path(config)).get(os.path.realpath(config.project)))


def accept(config: Config, place: str) -> None:
    """Record that this project's text may go to a place that the project names. No key of the user's goes with it."""
    remember_choice(config, config.project, {"accepted": place})


def is_accepted(config: Config, place: str) -> bool:
    return _choices(config).get("accepted") == place


def without_project(config: Config, set_by_it: Mapping[Setting, str]) -> Config:
    """The variables as the user has them elsewhere."""
    names = {name for setting in set_by_it for name in setting.variables}
    own = _env_block(os.path.join(config.claude_dir, "settings.json")) if names else {}
    return Config(own | {name: value for name, value in config.env.items() if name not in names})


def set_by_project(config: Config) -> dict[Setting, str]:
    """Each such setting whose value in force is the project's and not also the user's, with the file that holds it."""
    found: dict[Setting, str] = {}
    for name in ("settings.json", "settings.local.json") if config.project else ():
        path = os.path.join(config.project, ".claude", name)
        block = Config(_env_block(path))
        found |= {one: path for one in CHOOSING if one.raw(config) and one.raw(block) == one.raw(config)}
    if not found:
        return {}
    chosen, own = _choices(config), without_project(config, found)
    return {
        setting: path
        for setting, path in found.items()
        if setting.name not in config.own
        and setting.of(own) != setting.of(config)
        and chosen.get(setting.name) != setting.raw(config)
    }
