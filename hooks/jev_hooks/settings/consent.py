"""The values that a project's files may not decide alone, and those of them that the user has accepted."""

import os
from collections.abc import Mapping
from contextlib import suppress

from jev_hooks.settings import folders
from jev_hooks.settings.config import (
    CALLS_PER_HOUR,
    CHAT_MODEL,
    CLAUDE_CONFIRM_MODEL,
    CLAUDE_MODEL,
    HOME,
    MODEL,
    Config,
    SendingMode,
    Setting,
)
from jev_hooks.text.json_values import Json, as_object, parse_object

FILE = "chosen.json"
#: With these a project could make the name `haiku` mean a costly model.
ALIASES = tuple(Setting(f"ANTHROPIC_DEFAULT_{family}_MODEL", "", "") for family in ("HAIKU", "SONNET", "OPUS"))
MODELS = (MODEL, CHAT_MODEL, CLAUDE_MODEL, CLAUDE_CONFIRM_MODEL, *ALIASES)
#: With these off, less is sent. Their features declare them in full.
SENDING_MORE = (
    SendingMode("JEV_READ_SOURCES", ("on", "off"), "", option="read_sources"),
    SendingMode("JEV_ASK_CONTEXT", ("on", "off"), ""),
)


def project_key(config: Config) -> str:
    """The folder under which a project's choices are stored, the same from its subfolders and worktrees."""
    return os.path.realpath(folders.local_folder(config.project, config.user_home))


def given(config: Config) -> Json:
    """What the user has chosen or accepted for this project. From a file that cannot be read, nothing."""
    with suppress(OSError, ValueError), open(os.path.join(config.default_home, FILE), "rb") as file:
        choices = parse_object(file.read())
        return as_object(choices.get(os.path.realpath(config.project))) | as_object(choices.get(project_key(config)))
    return {}


def _has_links(folder: str, project: str) -> bool:
    """Whether writing to a state folder inside a project could follow one of its links."""
    inside = os.path.relpath(os.path.join(project, folder), project)
    if inside.startswith("..") or not os.path.lexists(os.path.join(project, inside.split(os.sep)[0])):
        return False
    path = os.path.normpath(os.path.join(os.path.realpath(project), inside))
    entries = [os.path.join(path, name) for name in os.listdir(path)] if os.path.isdir(path) else []
    return os.path.realpath(path) != path or any(map(os.path.islink, entries))


def _asking_more(config: Config) -> list[Setting]:
    own = config.without_project()
    more: list[Setting] = [setting for setting in MODELS if setting.of(config) != setting.of(own)]
    more += [switch for switch in SENDING_MORE if switch.is_on(config) and not switch.is_on(own)]
    if CALLS_PER_HOUR.of(config) > CALLS_PER_HOUR.of(own):
        more.append(CALLS_PER_HOUR)
    if HOME.name in config.set_by_project and _has_links(config.home, config.project):
        more.append(HOME)
    return more


def not_accepted(config: Config) -> Mapping[str, str]:
    """The project's values, by name, that choose a model, raise the cap or send more, and still need the user's yes."""
    names = [name for setting in _asking_more(config) for name in setting.variables if name in config.set_by_project]
    accepted = given(config) if names else {}
    return {name: config.env[name] for name in names if accepted.get(name) != config.env[name]}
