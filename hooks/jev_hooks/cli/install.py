"""Install or upgrade jev-hooks, and register it with Claude Code.

The code and a private Python environment go to ~/.local/share/jev-hooks, so the checkout can be deleted.
Running it again upgrades, and keeps the key, the settings and the logs.
"""

import argparse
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
from jev_hooks.install import demo, environment, paths
from jev_hooks.install.steps import Installer
from jev_hooks.judges import credentials
from jev_hooks.judges.choice import Choice, choose
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings.config import API_KEY, JUDGE, Config
from jev_hooks.settings.layers import Layers


def configure(parser: argparse.ArgumentParser) -> None:
    add_registration_flags(parser)
    parser.add_argument(
        "--hooks-only", action="store_true", help="leave out the MCP server, skill, commands and Pillow"
    )
    parser.add_argument("--repair", action="store_true", help="reinstall the environment, and change no settings")
    parser.add_argument("--judge", choices=judge.NAMES, help="choose the judge too, as `jev-hooks judge` does")
    judge.add_server_flags(parser)


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, root = settings.config, paths.install_root(settings.config)
    scope, chosen = registration_scope(args, settings), judge.variables(args, config)
    if args.repair and chosen:
        raise Refusal("--repair changes no settings, so it does not go with --judge. Use `jev-hooks judge`.")
    if args.repair and not root.is_dir():
        raise Refusal(f"Nothing is installed in {root}. Run `jev-hooks install`, or install.sh from a checkout.")
    installer = Installer(scope, root, args.hooks_only, args.repair, say, warn)
    installer.check_settings()
    say(f"Installing jev-hooks {__version__} in {root} …")
    failure = installer.install()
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
