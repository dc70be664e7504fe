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
from jev_hooks.cli import disclosure, judge
from jev_hooks.cli.inputs import agrees
from jev_hooks.cli.output import say, warn
from jev_hooks.cli.scope import add_registration_flags, registration_scope, set_variables
from jev_hooks.errors import Refusal
from jev_hooks.install import companions, demo, environment, manifest, paths, registration, shared
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.judges import credentials
from jev_hooks.judges.choice import Choice, choose
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings.config import API_KEY, JUDGE, Config
from jev_hooks.settings.layers import Layers

READABLE_BY_ALL = 0o644


def configure(parser: argparse.ArgumentParser) -> None:
    add_registration_flags(parser)
    parser.add_argument(
        "--hooks-only", action="store_true", help="leave out the MCP server, skill, commands and Pillow"
    )
    parser.add_argument("--repair", action="store_true", help="reinstall the environment, and change no settings")
    parser.add_argument("--judge", choices=judge.NAMES, help="choose the judge too, as `jev-hooks judge` does")
    judge.add_server_flags(parser)


def _install(args: argparse.Namespace, scope: paths.Scope, root: Path) -> str:
    """Returns what went wrong with the dependencies, if anything."""
    before = manifest.load(root)
    extras = before.extras if args.repair or scope.shared else not args.hooks_only
    environment.copy_code(root)
    failure = environment.build(root, extras, again=args.repair)
    # A purge visits these projects. It leaves a team's registration alone.
    projects = before.projects | ({str(scope.project)} if scope.project and not scope.shared else set())
    manifest.save(root, manifest.Manifest(extras or before.extras, projects))
    _command(scope.config, root)
    if args.repair:
        return failure
    if scope.shared:
        _share(scope)
    else:
        _register(scope, root, extras and not failure)
    return failure


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, root = settings.config, paths.install_root(settings.config)
    scope, chosen = registration_scope(args, settings), judge.variables(args, config)
    if args.repair and chosen:
        raise Refusal("--repair changes no settings, so it does not go with --judge. Use `jev-hooks judge`.")
    if args.repair and not root.is_dir():
        raise Refusal(f"Nothing is installed in {root}. Run `jev-hooks install`, or install.sh from a checkout.")
    # The settings are read and merged first, so that a file that is refused leaves nothing half done.
    if not args.repair and scope.shared:
        _merged_for_team(scope)
    elif not args.repair:
        _merged(scope, root, not args.hooks_only)

    say(f"Installing jev-hooks {__version__} in {root} …")
    with environment.locked(root):
        failure = _install(args, scope, root)
    # A judge is each person's own choice, so with --shared too it goes to the project's local settings.
    if failure and chosen:
        _select(chosen, scope, settings, root)
    elif not failure and not args.repair:
        _judge(chosen, scope, settings, root)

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


def _merged(scope: paths.Scope, root: Path, extras: bool) -> tuple[SettingsFile, SettingsFile]:
    hooks, servers = SettingsFile(scope.settings), SettingsFile(scope.servers)
    registration.add(hooks, root)
    if extras:
        companions.add_server(servers, scope, root)
    else:
        companions.remove_server(servers, scope)
    return hooks, servers


def _register(scope: paths.Scope, root: Path, extras: bool) -> None:
    # Read again: Claude Code may have written to them while the environment was being built.
    hooks, servers = _merged(scope, root, extras)
    backup = hooks.save(scope.backups)
    servers.save(paths.backups(scope.config))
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
    say(
        f"The MCP server, the skill and the slash commands are installed too: {', '.join(companions.slash_commands())}."
    )


def _merged_for_team(scope: paths.Scope) -> SettingsFile:
    hooks = SettingsFile(scope.settings)
    registration.put(hooks, shared.hooks_section())
    return hooks


def _share(scope: paths.Scope) -> None:
    scope.folder.mkdir(exist_ok=True)
    backup = _merged_for_team(scope).save(scope.backups, READABLE_BY_ALL)
    say(f"The hooks are registered in {scope.settings}" + (f" (backup: {backup})." if backup else "."))
    say("Commit that file: it holds no path of this machine. A teammate who lacks jev-hooks is told how to get it.")
    say("The MCP server, the skill and the commands are not shared; an install without --shared adds them for you.")


def _command(config: Config, root: Path) -> None:
    path = paths.launcher(config)
    if not environment.write_launcher(path, root):
        say(f"{path} is another program's, and was left as it is.")
    elif str(path.parent) not in (folder.rstrip("/") for folder in config.env.get("PATH", "").split(os.pathsep)):
        say(f'{path.parent} is not on PATH. To run `jev-hooks`, add: export PATH="$HOME/.local/bin:$PATH"')


def _select(chosen: dict[str, str], scope: paths.Scope, settings: Layers, root: Path) -> None:
    with environment.locked(root):  # Another installer may be rewriting the same settings.
        judge.select(chosen, scope.project is not None, settings)


def _judge(chosen: dict[str, str], scope: paths.Scope, settings: Layers, root: Path) -> None:
    """Store a key if there is one. Set the judge that was chosen, or in a terminal offer one."""
    config = settings.config.changed(chosen)
    say()
    prompts = sys.stdin.isatty() and JUDGE.of(config) == "on" and credentials.stored(config) is None
    # Verifying a key sends a request, which a judge that is off forbids.
    asks_for_key = prompts or (bool(API_KEY.raw(config)) and JUDGE.of(config) != "off")
    if asks_for_key and chosen and JUDGE.of(settings.config) == "off":  # `key` would obey the `off` on file.
        with environment.locked(root):
            set_variables(scope._replace(shared=False), chosen, settings)
    # The installed copy does this, since it has the HTTP client.
    if asks_for_key and subprocess.run([*environment.cli(root), "key", "--optional"], check=False).returncode:
        warn("The key was not stored. `jev-hooks key` tries again.")
    choice = choose(config)
    if prompts and choice.kind == "none" and not JUDGE.raw(config) and _wants_claude(config):
        chosen = {JUDGE.name: "claude"}
    if chosen:
        _select(chosen, scope, settings, root)
    elif choice.kind != "jev" or not asks_for_key:
        say(redactor(config)(disclosure.of(choice, config)))


def _wants_claude(config: Config) -> bool:
    say(f"\nWith no key, your own Claude can be the judge. {disclosure.of(Choice('claude'), config)}")
    return agrees("Use your own Claude as the judge?")
