"""The settings that a hook would see. Claude Code applies the `env` blocks of its settings; a terminal does not."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.settings.config import API_KEY, HOME, HOOK, JUDGE, MODEL, Config
from jev_hooks.settings.json_file import read_settings
from jev_hooks.text.json_values import as_object

#: Commands do not take these from a project's shared settings.
NOT_FROM_A_CLONE = (API_KEY.name, MODEL.name, HOME.name)


class Layers(NamedTuple):
    config: Config
    #: The file that each variable came from, where it was not the environment.
    origins: dict[str, Path]
    project: Path
    #: The settings files, weakest first.
    files: list[Path]
    unreadable: list[str]


def project_root(start: Path, config: Config) -> Path:
    """The nearest folder from `start` upwards that is a repository or has Claude settings; else `start`."""
    for folder in (start, *start.parents):
        if folder == Path(config.user_home):
            break
        if (folder / ".git").exists() or (folder / ".claude").is_dir():
            return folder
    return start


def _switches_off(name: str, value: str) -> bool:
    return any(name == setting.name and setting.of(Config({name: value})) == "off" for setting in (JUDGE, HOOK))


def load(env: Mapping[str, str], start: Path) -> Layers:
    """The environment over the settings files, except that a file can always switch sending off."""
    plain = Config(env)
    project = project_root(start, plain)
    shared = project / ".claude" / "settings.json"
    paths = list(
        dict.fromkeys([Path(plain.claude_dir, "settings.json"), shared, shared.with_name("settings.local.json")])
    )
    values: dict[str, tuple[str, Path]] = {}
    unreadable = []
    for path in paths:
        try:
            _, data = read_settings(path)
        except (Refusal, OSError) as error:
            unreadable.append(str(error))
            continue
        for name, value in as_object(data.get("env")).items():
            comes_with_clone = name in NOT_FROM_A_CLONE and path == shared != paths[0]
            if name.startswith(("JEV_", "TYPESAFE_")) and not comes_with_clone:
                values[name] = (str(value), path)
    used = {
        name: entry for name, entry in values.items() if not env.get(name, "").strip() or _switches_off(name, entry[0])
    }
    merged = {**env, **{name: value for name, (value, _) in used.items()}}
    if unreadable:  # It may be the very file that says to send nothing.
        merged[JUDGE.name] = "off"
    # Inside Claude Code, the environment already holds what the project's files set.
    own = frozenset() if env.get("CLAUDECODE") or env.get("CLAUDE_PROJECT_DIR") else frozenset(env.keys() - used.keys())
    origins = {name: path for name, (_, path) in used.items()}
    return Layers(Config(merged, str(project), own), origins, project, paths, unreadable)


def for_projects(settings: Layers, *folders: str) -> Config:
    """The configuration for text that comes from other projects, whose own settings may forbid sending it."""
    shell = {name: value for name, value in settings.config.env.items() if name not in settings.origins}
    for folder in filter(os.path.isdir, folders):
        theirs = load(shell, Path(folder)).config
        if "off" in (JUDGE.of(theirs), HOOK.of(theirs)):
            return settings.config.changed({JUDGE.name: "off"})
    return settings.config
