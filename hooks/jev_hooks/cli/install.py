"""Install or upgrade jev-hooks, and register it with Claude Code.

The code and a private Python environment go to ~/.local/share/jev-hooks, so the checkout can be deleted.
Running it again upgrades, and keeps the key, the settings and the logs.
"""

import argparse
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from jev_hooks import __version__
from jev_hooks.cli.key import disclosure
from jev_hooks.cli.output import say, warn
from jev_hooks.errors import Refusal
from jev_hooks.install import companions, demo, environment, manifest, places, registration
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.judges import credentials
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings.config import API_KEY, Config
from jev_hooks.settings.layers import Layers

WITHOUT_A_KEY = (
    "No key is set, so nothing leaves this machine. The exact checks work without one: test, build and lint outcomes, "
    "stale runs, git actions, file writes, names and values. `jev-hooks key` adds Jev, which judges the other claims, "
    "answers settled questions and rates review findings."
)


def add_scope_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--project",
        action="store_true",
        help="for the project that you are in, through its .claude/settings.local.json",
    )


def configure(parser: argparse.ArgumentParser) -> None:
    add_scope_flag(parser)
    parser.add_argument(
        "--hooks-only", action="store_true", help="leave out the MCP server, skill, commands and Pillow"
    )
    parser.add_argument("--repair", action="store_true", help="reinstall the environment, and change no settings")


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, root = settings.config, places.install_root(settings.config)
    scope = places.Scope(config, settings.project if args.project else None)
    before = manifest.load(root)
    if args.repair and not root.is_dir():
        raise Refusal(f"Nothing is installed in {root}. Run `jev-hooks install`, or install.sh from a checkout.")
    extras = before.extras if args.repair else not args.hooks_only
    # The settings are read and merged first, so that a file that is refused leaves nothing half done.
    if not args.repair:
        _merged(scope, root, extras)

    say(f"Installing jev-hooks {__version__} in {root} …")
    environment.copy_code(root)
    failure = environment.build(root, extras, again=args.repair)
    projects = before.projects | ({str(scope.project)} if scope.project else set())
    manifest.save(root, manifest.Manifest(extras or before.extras, projects))
    _command(config, root)
    if not args.repair:
        _register(scope, root, extras and not failure)
    if not failure and not args.repair:
        _key(config, root)

    if not (block := demo.run(root)):
        warn("The installed hook did not block the example. `jev-hooks doctor` may say why.")
        return 1
    say(f'\nThe installed hook, on an example that ends in "{demo.ANSWER}":\n\n{textwrap.indent(block, "    ")}\n')
    say("It is on from the next Claude Code session. `jev-hooks audit` shows what it would have flagged in past ones.")
    if failure:
        warn(
            f"The dependencies could not be installed:\n{redactor(config)(failure)}\n"
            "The exact checks work without them. For the rest, mend that and run the install again."
        )
    return int(bool(failure))


def _merged(scope: places.Scope, root: Path, extras: bool) -> tuple[SettingsFile, SettingsFile]:
    hooks, servers = SettingsFile(scope.settings), SettingsFile(scope.servers)
    registration.add(hooks, root)
    if extras:
        companions.add_server(servers, scope, root)
    else:
        companions.remove_server(servers, scope)
    return hooks, servers


def _register(scope: places.Scope, root: Path, extras: bool) -> None:
    # Read again: Claude Code may have written to them while the environment was being built.
    hooks, servers = _merged(scope, root, extras)
    backup = hooks.save(scope.backups)
    servers.save(places.backups(scope.config))
    say(f"The hooks are registered in {scope.settings}" + (f" (backup: {backup})." if backup else "."))
    if scope.project:
        say("That file holds paths of this machine, so keep it out of version control.")
    if not extras:
        companions.remove_prompts(scope)
        say("The MCP server, the skill and the commands are left out; an install without --hooks-only adds them.")
        return
    if not companions.has_server(servers, scope):
        warn(f"{scope.servers} has another MCP server named {companions.SERVER}, which was left as it is.")
    for kept in companions.add_prompts(scope):
        warn(f"{kept} is your own file, so it was left as it is.")
    say("The MCP server, the skill, and /jev-review, /jev-why, /jev-pick and /jev-ask are installed too.")


def _command(config: Config, root: Path) -> None:
    path = places.launcher(config)
    if not environment.write_launcher(path, root):
        say(f"{path} is another program's, and was left as it is.")
    elif str(path.parent) not in (folder.rstrip("/") for folder in config.env.get("PATH", "").split(os.pathsep)):
        say(f'{path.parent} is not on PATH. To run `jev-hooks`, add: export PATH="$HOME/.local/bin:$PATH"')


def _key(config: Config, root: Path) -> None:
    say()
    # The installed copy does this, since it has the HTTP client.
    asks = bool(API_KEY.raw(config)) or (sys.stdin.isatty() and credentials.stored(config) is None)
    if asks and subprocess.run([*environment.cli(root), "key", "--optional"], check=False).returncode:
        warn("The key was not stored. `jev-hooks key` tries again.")
    endpoint = credentials.endpoint(config)
    if endpoint is None:
        say(WITHOUT_A_KEY)
    elif not asks:
        say(disclosure(endpoint.url))
