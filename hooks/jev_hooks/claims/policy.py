"""What the user and the project have said about the check: in settings, in stored mutes and in the project's file."""

import os
from typing import TYPE_CHECKING, NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.claims.assertions.model import Requirement
from jev_hooks.settings.config import Config
from jev_hooks.state import mutes
from jev_hooks.text.json_values import Json

if TYPE_CHECKING:  # They are loaded only for a project that has the file.
    from jev_hooks.claims.programs.entry import Declared
    from jev_hooks.claims.project_file import ProjectFile

PROJECT_FILE = os.path.join(".claude", "jev-hooks.toml")


class Policy(NamedTuple):
    #: Rules that never block.
    muted: frozenset[str] = frozenset()
    #: Names that are never suspects.
    known: frozenset[str] = frozenset()
    required: tuple[Requirement, ...] = ()
    checks: "tuple[Declared, ...]" = ()
    #: The project's rules in plain words, for the judge.
    rules: tuple[str, ...] = ()
    mistakes: tuple[str, ...] = ()

    def all_mistakes(self) -> tuple[str, ...]:
        """The mistakes that were found on loading, and the patterns that have proved too slow since."""
        slow = (check.failed.mistake for check in self.checks if check.failed)
        return tuple(dict.fromkeys(filter(None, (*self.mistakes, *slow))))


def _find(project: str, user_home: str) -> str:
    """The nearest project file, from the project's folder up to the top of its repository; empty if there is none."""
    folder = project
    while os.path.isabs(folder) and folder != user_home:
        if os.path.lexists(path := os.path.join(folder, PROJECT_FILE)):
            return path
        if os.path.exists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            break
        folder = os.path.dirname(folder)
    return ""


def file_of(config: Config, project: str) -> "ProjectFile":
    """What the project's file says. Its path is empty if there is none."""
    from jev_hooks.claims import project_file

    path = _find(project, config.user_home)
    return project_file.read(path, project) if path else project_file.ProjectFile()


def _of_project(config: Config, project: str, entries: Json | None) -> Policy:
    if not (entries or _find(project, config.user_home)):
        return Policy()
    from jev_hooks.claims import project_file

    file = project_file.understood("The case", "", entries) if entries else file_of(config, project)
    return Policy(frozenset(file.mute), frozenset(file.known), file.require, file.declared, file.rules, file.mistakes)


def load(config: Config, project: str, entries: Json | None = None) -> Policy:
    """The policy for a project. `entries` are used instead of its file."""
    own = _of_project(config, project, entries)
    stored = [mute for mute in mutes.load(config) if mute.holds_in(project)]
    rules = [mute.what for mute in stored if mute.kind == "rule"]
    unknown = (
        f"No rule is called {rule!r}, so its mute does nothing. `jev-hooks mute --undo {rule}` removes it."
        for rule in rules
        if rule.partition(":")[0] not in catalog.RULE_NAMES
    )
    return own._replace(
        muted=own.muted.union(catalog.MUTE.names(config), rules),
        known=own.known.union(mute.what for mute in stored if mute.kind == "name"),
        mistakes=(*own.mistakes, *unknown),
    )
