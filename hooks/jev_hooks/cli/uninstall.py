"""Remove the hooks, the MCP server, the skill and the commands from Claude Code. Other tools' entries stay."""

import argparse
from contextlib import suppress
from pathlib import Path

from jev_hooks.cli.output import say, warn
from jev_hooks.cli.scope import add_registration_flags, registration_scope
from jev_hooks.errors import Refusal
from jev_hooks.install import companions, environment, manifest, paths, registration, shared
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import files, inventory, stored


def configure(parser: argparse.ArgumentParser) -> None:
    add_registration_flags(parser)
    parser.add_argument(
        "--purge",
        action="store_true",
        help="remove it everywhere, even with --project, and delete the installed copy, the logs and the key",
    )


def _hook_files(scope: paths.Scope) -> list[SettingsFile]:
    """The client still reads a local file in the folder that it starts in, and an earlier release wrote there."""
    beside = scope.folder / scope.settings.name
    is_ours_to_change = scope.project and not files.leads_out(str(beside), str(scope.project))
    return [
        SettingsFile(path) for path in dict.fromkeys([scope.settings, beside if is_ours_to_change else scope.settings])
    ]


def _unregister(scopes: list[paths.Scope]) -> None:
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


def _may_be_changed(scope: paths.Scope) -> bool:
    try:
        scope.refuse_links_out()
    except Refusal:
        warn(f"{scope.settings} leads out of its project through a link, and was left as it is.")
        return False
    return True


def _purge(scope: paths.Scope, root: Path) -> None:
    config = scope.config
    # Any registration that stayed would point at deleted code.
    projects = [None, *map(Path, sorted(manifest.load(root).projects))]
    scopes = dict.fromkeys([scope, *(paths.Scope(config, project) for project in projects)])
    _unregister(list(filter(_may_be_changed, scopes)))
    _delete_state(config)
    for backup in paths.Scope(config).backups.glob(Path(stored.BACKUPS.name).name):
        backup.unlink()
    if environment.is_our_launcher(paths.launcher(config)):
        paths.launcher(config).unlink()
    environment.delete(root)


def _is_shared_here(settings: Layers) -> bool:
    team = files.read_object(str(paths.Scope(settings.config, settings.project, shared=True).settings))
    return any(shared.is_shared(hook) for _, hook in registration.registered(team))


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, root = settings.config, paths.install_root(settings.config)
    scope = registration_scope(args, settings)
    if args.purge:
        with environment.locked(root):
            _purge(scope, root)
        say("The installed copy, the logs, the key and the backups are deleted.")
        if kept := sorted(name for name, path in settings.origins.items() if path == settings.files[0]):
            say(f"Your choices in the env block of {settings.files[0]} are kept: {', '.join(kept)}.")
    else:
        _unregister([scope])
        if not args.project and str(settings.project) in manifest.load(root).projects:
            say("It was also installed for this project: `jev-hooks uninstall --project` removes that.")
        if root.exists():
            say(f"The installed copy ({root}), the logs and the key ({config.home}) are kept; --purge deletes them.")
    if _is_shared_here(settings):
        say("This project's committed settings still register it. `--shared` removes that, for the whole team.")
    return 0


def _delete_state(config: Config) -> None:
    for path in inventory.everything(config):
        Path(path).unlink(missing_ok=True)
    for folder in sorted({Path(file.path(config)).parent for file in stored.TABLE}, reverse=True):
        with suppress(OSError):
            folder.rmdir()
