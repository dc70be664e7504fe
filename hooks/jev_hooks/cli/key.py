"""Verify a TypeSafe key with one small request, and store it with mode 0600.

The key comes from TYPESAFE_API_KEY or a hidden prompt, never from an argument. It is stored with the server
that accepted it (TYPESAFE_BASE_URL, or TypeSafe's), and is never sent to another.
"""

import argparse
import getpass
import sys
from pathlib import Path

from jev_hooks.cli import disclosure
from jev_hooks.cli.output import say, warn
from jev_hooks.errors import Refusal
from jev_hooks.judges import credentials, trust
from jev_hooks.judges.choice import Choice
from jev_hooks.judges.direct import PROBE, judge_for
from jev_hooks.settings.config import API_KEY, BASE_URL, HOME, JUDGE, READERS, Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import inventory, stored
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
    if inventory.is_a_strangers(config, stored.KEY):
        raise Refusal(f"{credentials.key_path(config)} is not a file of ours, and stays. Change {HOME.name}.")
    if args.remove:
        Path(credentials.key_path(config)).unlink(missing_ok=True)
        say("No key is stored now.")
        return 0
    theirs = trust.set_by_project(config)
    for setting in (BASE_URL, HOME):
        if setting in theirs:
            raise Refusal(
                f"{theirs[setting]} sets {setting.name}, which would decide where your key goes. "
                "Set it in this shell if you mean it."
            )
    url = BASE_URL.text(config).rstrip("/")
    say(disclosure.of(Choice("jev", credentials.Endpoint(url, "")), config))
    if API_KEY in theirs:
        warn(f"The key in {theirs[API_KEY]} is that project's, and is not stored for the others.")
    key = API_KEY.raw(trust.without_project(config, theirs)) or _typed_key()
    if not key and args.optional:
        return 0
    if not key:
        raise Refusal("No key was given. Set TYPESAFE_API_KEY, or run this in a terminal.")
    return _verify_and_store(credentials.Endpoint(url, key), config)


def _verify_and_store(endpoint: credentials.Endpoint, config: Config) -> int:
    uses_a_reader = JUDGE.of(config) in READERS
    probing = {API_KEY.name: endpoint.key, BASE_URL.name: endpoint.url} | ({JUDGE.name: "on"} if uses_a_reader else {})
    judge = judge_for(config.changed(probing), "key")
    try:
        judge.ask(PROBE)
    except BadKey as error:
        warn(f"The key was not stored: {error}.")
        return 3
    credentials.store(config, endpoint)
    say(f"The key works ({judge.model}), and is stored in {credentials.key_path(config)}.")
    if uses_a_reader:
        say(f"The judge is still {JUDGE.of(config)}; `jev-hooks judge jev` changes that.")
    return 0
