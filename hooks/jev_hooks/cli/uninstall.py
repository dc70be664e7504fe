"""Remove the hooks, the MCP server, the skill and the commands from Claude Code. Other tools' entries stay."""

import argparse

from jev_hooks.cli.output import say, warn
from jev_hooks.cli.scope import add_registration_flags, registration_scope
from jev_hooks.install import environment, manifest, paths, removal
from jev_hooks.settings.layers import Layers


def configure(parser: argparse.ArgumentParser) -> None:
    add_registration_flags(parser)
    parser.add_argument(
        "--purge",
        action="store_true",
        help="remove it everywhere, even with --project, and delete the installed copy, the logs and the key",
    )


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, root = settings.config, paths.install_root(settings.config)
    scope = registration_scope(args, settings)
    if args.purge:
        with environment.locked(root):
            removal.purge(scope, root, say, warn)
        say("The installed copy, the logs, the key and the backups are deleted.")
        if kept := sorted(name for name, path in settings.origins.items() if path == settings.files[0]):
            say(f"Your choices in the env block of {settings.files[0]} are kept: {', '.join(kept)}.")
    else:
        removal.unregister([scope], say)
        if not args.project and str(settings.project) in manifest.load(root).projects:
            say("It was also installed for this project: `jev-hooks uninstall --project` removes that.")
        if root.exists():
            say(f"The installed copy ({root}), the logs and the key ({config.home}) are kept; --purge deletes them.")
    if removal.is_shared_here(settings):
        say("This project's committed settings still register it. `--shared` removes that, for the whole team.")
    return 0
