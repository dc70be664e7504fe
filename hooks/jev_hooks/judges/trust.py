"""Which of the variables that choose a judge were set by a project's files, which may be a stranger's."""

import os
from collections.abc import Mapping

from jev_hooks.settings.config import API_KEY, BASE_URL, CHAT_KEY, CHAT_URL, HOME, JUDGE, Config, Setting
from jev_hooks.state import files, stored
from jev_hooks.text.json_values import Json, as_object, as_text

CHOOSING = (JUDGE, BASE_URL, API_KEY, CHAT_URL, CHAT_KEY, HOME)


def _env_block(path: str) -> Json:
    return as_object(files.read_object(path).get("env"))


def _project_files(config: Config) -> list[str]:
    if not config.project:
        return []
    return [os.path.join(config.project, ".claude", name) for name in ("settings.json", "settings.local.json")]


def _comes_from(block: Json, setting: Setting, config: Config) -> bool:
    """The block gave one of the setting's variables its value. A blank counts: it hides the user's own value.

    Claude Code turns any other JSON value into text in its own way, so such a one is taken to match.
    """
    return any(
        name in config.env and (not isinstance(block[name], str) or block[name].strip() == config.env[name].strip())
        for name in setting.variables
        if name in block and name not in config.own
    )


def is_spelled_out(config: Config, setting: Setting) -> bool:
    """The value in force stands in the project's files, so it is no secret of the user's."""
    blocks = map(_env_block, _project_files(config))
    return any(
        as_text(block.get(name)).strip() == setting.raw(config) for block in blocks for name in setting.variables
    )


def remember_choice(config: Config, project: str, values: Mapping[str, str]) -> None:
    """Record that the user put these values into a project's settings."""
    with stored.edited(config, stored.CHOSEN) as choices:
        choices[os.path.realpath(project)] = as_object(choices.get(os.path.realpath(project))) | dict(values)


def _choices(config: Config) -> Json:
    return as_object(stored.read(config, stored.CHOSEN).get(os.path.realpath(config.project)))


def accept(config: Config, place: str) -> None:
    """Record that this project's text may go to a place that the project names. No key of the user's goes with it."""
    remember_choice(config, config.project, {"accepted": place})


def is_accepted(config: Config, place: str) -> bool:
    return _choices(config).get("accepted") == place


def without_project(config: Config, set_by_it: Mapping[Setting, str]) -> Config:
    """The variables as the user has them elsewhere."""
    if not set_by_it:
        return config
    in_its_files = {name for path in _project_files(config) for name in _env_block(path)}
    names = {name for setting in set_by_it for name in setting.variables if name in in_its_files - config.own}
    own = _env_block(os.path.join(config.claude_dir, "settings.json"))
    kept = {name: value for name, value in config.env.items() if name not in names}
    return Config({name: str(value) for name, value in own.items()} | kept)


def set_by_project(config: Config) -> dict[Setting, str]:
    """Each such setting whose value in force is the project's and not also the user's, with the file that holds it."""
    found: dict[Setting, str] = {}
    for path in _project_files(config):
        block = _env_block(path)
        found |= {setting: path for setting in CHOOSING if _comes_from(block, setting, config)}
    if not found:
        return {}
    chosen, own = _choices(config), without_project(config, found)
    # An address that the user gave for this project is still not the one that their key elsewhere was given for.
    if CHAT_URL.raw(own):
        chosen.pop(CHAT_URL.name, None)
    return {
        setting: path
        for setting, path in found.items()
        if setting.of(own) != setting.of(config) and chosen.get(setting.name) != setting.raw(config)
    }
