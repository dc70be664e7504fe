"""The settings of a command. Claude Code applies the `env` blocks of its settings; a terminal does not."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from jev_hooks.settings import folders
from jev_hooks.settings.config import Config
from jev_hooks.settings.resolving import resolve


class Layers(NamedTuple):
    config: Config
    project: Path
    #: The environment, before any file was applied.
    shell: Mapping[str, str]

    @property
    def origins(self) -> dict[str, Path]:
        """The file that each variable came from, where it was not the shell."""
        return {name: Path(path) for name, path in self.config.origins.items()}

    @property
    def files(self) -> list[Path]:
        """The settings files, weakest first."""
        return [Path(file.path) for file in self.config.files]

    @property
    def unreadable(self) -> list[str]:
        return self.config.unreadable

    def for_hooks(self) -> "Layers":
        """What the hooks of a session that starts from this shell will use, by the files as they are now."""
        shell = self.config.without_project().env
        own = {name: shell[name] for name in self.shell if name in shell}
        return self._replace(config=resolve(own, self.config.project, "next session", [str(self.project)]))


def project_root(start: Path, config: Config) -> Path:
    return Path(folders.project_root(str(start), config.user_home))


def load(env: Mapping[str, str], start: Path, *also_in: str) -> Layers:
    """The settings for a command.

    Outside a session, the client is taken to start at the top of the project that `start` is in.
    """
    project = project_root(start, Config(env))
    is_session = env.get("CLAUDE_PROJECT_DIR") == str(start)
    return Layers(resolve(env, str(start if is_session else project), "command", [str(start), *also_in]), project, env)


def for_projects(settings: Layers, folder: str, earlier: Iterable[str] = ()) -> Config:
    """The settings for a conversation that ended in `folder`, whose own settings may forbid sending it or route it.

    Those of the folders that it was in `earlier` may forbid it too.
    """
    if not (visited := sorted(filter(os.path.isabs, {folder, *earlier}))):
        return settings.config
    config = resolve(settings.shell, settings.config.project, "command", [str(settings.project), *visited])
    if folder in visited and project_root(Path(folder), config) != settings.project:
        own = config.without_project().env
        shell = {name: own[name] for name in settings.shell if name in own and name != "CLAUDE_PROJECT_DIR"}
        config.of_conversation = load(shell, Path(folder)).config
    return config


def overwritten(shell: Mapping[str, str], for_hooks: Config) -> list[str]:
    """The shell's variables of ours to which a settings file gives another value for hooks."""
    ours = (name for name in for_hooks.origins if name.startswith(("JEV_", "TYPESAFE_")))
    return sorted(name for name in ours if shell.get(name, "").strip() not in ("", for_hooks.env[name].strip()))
