"""Switching the hooks off, to warnings or on, for one project or for all."""

from pathlib import Path
from typing import NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.install.paths import Scope
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.settings import consent, layers
from jev_hooks.settings.config import HOOK, OFF_WORDS, Config, Mode
from jev_hooks.settings.switching import EVERY_PROJECT, OFF, POSITIONS, WARN
from jev_hooks.state import stored
from jev_hooks.text.json_values import as_object


class Override(NamedTuple):
    """A variable that keeps this project from the position that was chosen."""

    name: str
    value: str
    #: Empty for the shell.
    file: str
    #: `user`, `project` for a team's file, `local` or `managed`; empty if it is none of this project's files.
    tier: str


class Switched(NamedTuple):
    project: str
    #: With all projects switched, those that keep a quieter position of their own.
    quieter: dict[str, str]
    #: The user's own settings file from which an `off` was removed, if any.
    cleared: Path | None
    override: Override | None


def _store(chosen: str, project: str, everywhere: bool, config: Config) -> dict[str, str]:
    """Save the position. Returns the other projects that keep a quieter one than all the rest."""
    with stored.edited(config, stored.SWITCH) as state:
        before, louder = as_object(state.get("positions")), POSITIONS[POSITIONS.index(chosen) :]
        # A project may have been switched off to keep its text from a judge.
        quieter = {key: one for key, one in before.items() if one not in louder and key not in (EVERY_PROJECT, project)}
        state |= {"v": 1, "positions": quieter | {EVERY_PROJECT: chosen} if everywhere else before | {project: chosen}}
    return quieter if everywhere else {}


def _clear_own_off(scope: Scope) -> Path | None:
    """Remove JEV_HOOK=off from the user's own settings of this scope. Returns the file if it had that."""
    own = next((file for file in scope.config.files if file.path == str(scope.settings)), None)
    if own is None or own.env.get(HOOK.name, "").strip().lower() not in OFF_WORDS:
        return None
    scope.refuse_links_out()
    file = SettingsFile(scope.settings)
    del file.section("env")[HOOK.name]
    file.save(scope.backups)
    return scope.settings


def _override(chosen: str, config: Config) -> Override | None:
    wanted: dict[Mode, str] = {HOOK: "off"}
    if chosen != OFF:
        wanted = {HOOK: "on", catalog.MODE: "warn" if chosen == WARN else "on"}
    for setting, value in wanted.items():
        if setting.of(config) != value:
            path = config.origins.get(setting.name, "")
            tier = next((file.tier for file in config.files if file.path == path), "")
            return Override(setting.name, setting.of(config), path, tier)
    return None


def switch(chosen: str, everywhere: bool, settings: layers.Layers) -> Switched:
    config = settings.config
    project = consent.project_key(config)
    cleared = None if chosen == OFF else _clear_own_off(Scope(config, None if everywhere else settings.project))
    quieter = _store(chosen, project, everywhere, config)
    # A shell inside a conversation has inherited the value that was just removed.
    shell = {name: value for name, value in settings.shell.items() if not (cleared and name == HOOK.name)}
    in_force = layers.load(shell, Path(config.project)).for_hooks().config
    return Switched(project, quieter, cleared, _override(chosen, in_force))
