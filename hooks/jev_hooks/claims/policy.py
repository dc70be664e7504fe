"""What the user and the project have said about the check, from all three places where they can say it."""

from typing import NamedTuple

from jev_hooks.claims import catalog, project_file
from jev_hooks.claims.programs.entry import Declared
from jev_hooks.settings.config import Config
from jev_hooks.state import mutes
from jev_hooks.text.json_values import Json


class Policy(NamedTuple):
    #: Rules that never block.
    muted: frozenset[str] = frozenset()
    #: Names that are never suspects.
    known: frozenset[str] = frozenset()
    required: tuple[str, ...] = ()
    checks: tuple[Declared, ...] = ()
    #: The project's rules in plain words, for the judge.
    rules: tuple[str, ...] = ()
    mistakes: tuple[str, ...] = ()


_MUTABLE = (*catalog.RULE_NAMES, *catalog.RETIRED_RULES)


def file_of(config: Config, project: str) -> project_file.ProjectFile:
    path = project_file.find(project, config.user_home)
    return project_file.read(path, _MUTABLE) if path else project_file.ProjectFile()


def load(config: Config, project: str, entries: Json | None = None) -> Policy:
    """`entries` take the place of the project's file."""
    file = project_file.understood("The case", "", entries, _MUTABLE) if entries else file_of(config, project)
    stored = [mute for mute in mutes.load(config) if mute.holds_in(project)]
    return Policy(
        muted=catalog.MUTE.names(config).union(file.mute, (mute.what for mute in stored if mute.kind == "rule")),
        known=frozenset(file.known).union(mute.what for mute in stored if mute.kind == "name"),
        required=file.require,
        checks=(*file.checks, *(Declared(command) for command in file.require)),
        rules=file.rules,
        mistakes=file.mistakes,
    )
