"""Verify a TypeSafe key with one small request, and store it with mode 0600.

The key comes from TYPESAFE_API_KEY or a hidden prompt, never from an argument. It is stored with the server
that accepted it (TYPESAFE_BASE_URL, or TypeSafe's), and is never sent to another.
"""

import argparse
import getpass
import sys

from jev_hooks.cli import disclosure
from jev_hooks.cli.output import say, warn
from jev_hooks.errors import Refusal
from jev_hooks.install import keys
from jev_hooks.judges.choice import Choice
from jev_hooks.settings.config import JUDGE, READERS
from jev_hooks.settings.layers import Layers
from jev_hooks.state import announcements, stored
from jev_hooks.typesafe.errors import BadKey


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="delete the stored key")
    parser.add_argument("--optional", action="store_true", help="an empty answer at the prompt is no error")


def _typed_key() -> str:
    try:
        return getpass.getpass("TypeSafe API key (hidden; Enter for none): ").strip() if sys.stdin.isatty() else ""
    except EOFError:
        return ""


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    if args.remove:
        if keys.remove(config):
            announcements.add(config, "removed the stored key for Jev. `jev-hooks key` stores one.")
        say("No key is stored now.")
        return 0
    endpoint, projects_file = keys.offered(config)
    say(disclosure.of(Choice("jev", endpoint._replace(key="")), config))
    if projects_file:
        warn(f"The key in {projects_file} is that project's, and is not stored for the others.")
    key = endpoint.key or _typed_key()
    if not key and args.optional:
        return 0
    if not key:
        raise Refusal("No key was given. Set TYPESAFE_API_KEY, or run this in a terminal.")
    try:
        model = keys.verify_and_store(endpoint._replace(key=key), config)
    except BadKey as error:
        warn(f"The key was not stored: {error}.")
        return 3
    say(f"The key works ({model}), and is stored in {stored.KEY.path(config)}.")
    if JUDGE.of(config) in READERS:
        say(f"The judge is still {JUDGE.of(config)}; `jev-hooks judge jev` changes that.")
    return 0
