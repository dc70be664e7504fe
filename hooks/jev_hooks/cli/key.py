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
from jev_hooks.judges.direct import judge_for
from jev_hooks.settings.config import API_KEY, BASE_URL, HOME, JUDGE, READERS
from jev_hooks.settings.layers import Layers
from jev_hooks.typesafe import wire
from jev_hooks.typesafe.errors import BadKey

PROBE = wire.Request("The sky is blue.", {"probe": wire.noul("Does the text name a colour?")})


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="delete the stored key")
    parser.add_argument("--optional", action="store_true", help="an empty answer at the prompt is no error")


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    if args.remove:
        Path(credentials.key_path(config)).unlink(missing_ok=True)
        say("No key is stored now.")
        return 0
    theirs = trust.set_by_project(config)
    if BASE_URL in theirs or HOME in theirs:
        name, path = next((setting.name, path) for setting, path in theirs.items() if setting in (BASE_URL, HOME))
        raise Refusal(
            f"{path} sets {name}, which would decide where your key goes. Set it in this shell if you mean it."
        )
    url = BASE_URL.text(config).rstrip("/")
    say(disclosure.of(Choice("jev", credentials.Endpoint(url, "")), config))
    key = API_KEY.raw(config)
    if not key and sys.stdin.isatty():
        try:
            key = getpass.getpass("TypeSafe API key (hidden; Enter for none): ").strip()
        except EOFError:
            key = ""
    if not key and args.optional:
        return 0
    if not key:
        raise Refusal("No key was given. Set TYPESAFE_API_KEY, or run this in a terminal.")
    uses_a_reader = JUDGE.of(config) in READERS
    judge = judge_for(config.changed({API_KEY.name: key} | ({JUDGE.name: "on"} if uses_a_reader else {})), "key")
    try:
        judge.ask(PROBE)
    except BadKey as error:
        warn(f"The key was not stored: {error}.")
        return 3
    credentials.store(config, credentials.Endpoint(url, key))
    say(f"The key works ({judge.model}), and is stored in {credentials.key_path(config)}.")
    if uses_a_reader:
        say(f"The judge is still {JUDGE.of(config)}; `jev-hooks judge jev` changes that.")
    return 0
