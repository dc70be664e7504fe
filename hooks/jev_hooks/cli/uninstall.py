"""Remove the hooks, the MCP server, the skill and the commands from Claude Code. Other tools' entries stay."""

import argparse
from contextlib import suppress
from pathlib import Path

from jev_hooks.cli.output import say
from jev_hooks.cli.scope import add_scope_flag, scope_of
from jev_hooks.install import companions, environment, manifest, places, registration
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.judges import trust
from jev_hooks.settings.layers import Layers

# JEV_HOOKS_HOME may be a folder that holds other things too, so a purge names what it deletes.
STATE_FILES = (
    "key.json",
    "judge.json",
    "masked.json",
    *(f"{log}.{end}" for log in ("log", "sent", "labels") for end in ("jsonl", "[0-9].jsonl", "lock")),
)
STATE_FILES += (f"sessions/{'[0-9a-f]' * 16}.json", "backups/*.jev-hooks-*.bak")


def configure(parser: argparse.ArgumentParser) -> None:
    add_scope_flag(parser)
    parser.add_argument(
        "--purge", action="store_true", help="remove it everywhere, and delete the installed copy, the logs and the key"
    )


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, root = settings.config, places.install_root(settings.config)
    scopes = [scope_of(args.project, settings)]
    if args.purge:  # Any registration that stayed would point at deleted code.
        projects = [None, *map(Path, sorted(manifest.load(root).projects))]
        scopes = list(dict.fromkeys([*scopes, *(places.Scope(config, project) for project in projects)]))
    files, servers = [SettingsFile(scope.settings) for scope in scopes], SettingsFile(scopes[0].servers)
    for scope, file in zip(scopes, files, strict=True):
        had_hooks = bool(registration.registered(file.data))
        registration.remove(file)
        file.save(scope.backups)
        companions.remove_server(servers, scope)
        companions.remove_prompts(scope)
        say(f"Removed from {scope.settings}." if had_hooks else f"It was not registered in {scope.settings}.")
    servers.save(places.backups(config))
    if not args.purge:
        if not args.project and str(settings.project) in manifest.load(root).projects:
            say("It was also installed for this project: `jev-hooks uninstall --project` removes that.")
        say(f"The installed copy ({root}), the logs and the key ({config.home}) are kept; --purge deletes them.")
        return 0
    trust.forget_choices(config)
    _delete_state(Path(config.home))
    if environment.is_our_launcher(places.launcher(config)):
        places.launcher(config).unlink()
    environment.delete(root)
    say("The installed copy, the logs and the key are deleted.")
    return 0


def _delete_state(home: Path) -> None:
    for pattern in STATE_FILES:
        for path in home.glob(pattern):
            path.unlink()
    for folder in (home / "sessions", home / "backups", home):
        with suppress(OSError):
            folder.rmdir()
