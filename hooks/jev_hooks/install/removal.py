"""Removing the registration, or everything that was installed and stored."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jev_hooks.errors import Refusal
from jev_hooks.install import companions, environment, manifest, paths, registration, shared
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import files, inventory, stored


def _hook_files(scope: paths.Scope) -> list[SettingsFile]:
    """The client still reads a local file in the folder that it starts in, and an earlier release wrote there."""
    beside = scope.folder / scope.settings.name
    is_ours_to_change = scope.project and not files.leads_out(str(beside), str(scope.project))
    return [
        SettingsFile(path) for path in dict.fromkeys([scope.settings, beside if is_ours_to_change else scope.settings])
    ]


def unregister(scopes: list[paths.Scope], say: Callable[[str], None]) -> None:
    hook_files, servers = list(map(_hook_files, scopes)), SettingsFile(scopes[0].servers)
    for scope, own in zip(scopes, hook_files, strict=True):
        had_hooks = [str(file.path) for file in own if registration.registered(file.data)]
        for file in own:
            registration.remove(file)
            file.save(scope.backups)
        if not scope.shared:
            companions.remove_server(servers, scope)
            companions.remove_prompts(scope)
        say(f"Removed from {' and '.join(had_hooks)}." if had_hooks else f"It was not registered in {scope.settings}.")
    servers.save(paths.backups(scopes[0].config))


def _may_be_changed(scope: paths.Scope, warn: Callable[[str], None]) -> bool:
    try:
        scope.refuse_links_out()
    except Refusal:
        warn(f"{scope.settings} leads out of its project through a link, and was left as it is.")
        return False
    return True


def purge(scope: paths.Scope, root: Path, say: Callable[[str], None], warn: Callable[[str], None]) -> None:
    config = scope.config
    # Any registration that stayed would point at deleted code.
    projects = [None, *map(Path, sorted(manifest.load(root).projects))]
    scopes = dict.fromkeys([scope, *(paths.Scope(config, project) for project in projects)])
    unregister([one for one in scopes if _may_be_changed(one, warn)], say)
    _delete_state(config)
    for backup in paths.Scope(config).backups.glob(Path(stored.BACKUPS.name).name):
        backup.unlink()
    if environment.is_our_launcher(paths.launcher(config)):
        paths.launcher(config).unlink()
    environment.delete(root)


def is_shared_here(settings: Layers) -> bool:
    team = files.read_object(str(paths.Scope(settings.config, settings.project, shared=True).settings))
    return any(shared.is_shared(hook) for _, hook in registration.registered(team))


def _delete_state(config: Config) -> None:
    for path in inventory.everything(config):
        Path(path).unlink(missing_ok=True)
    for folder in sorted({Path(file.path(config)).parent for file in stored.TABLE}, reverse=True):
        with suppress(OSError):
            folder.rmdir()
