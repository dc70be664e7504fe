"""Choose the judge, and write that to the env block of your settings. With no NAME it shows the one in force.

  jev-hooks judge claude      your own Claude; it spends your plan
  jev-hooks judge jev         Jev; `jev-hooks key` stores its key
  jev-hooks judge chat --url http://localhost:11434/v1 --model qwen3
  jev-hooks judge off         the exact checks alone

With --project it also accepts what the project's own settings name for that judge: its host, its models and a higher
cap. No key of yours goes to that host.
"""

import argparse

from jev_hooks.cli import disclosure
from jev_hooks.cli.output import say, warn
from jev_hooks.cli.scope import add_scope_flag, scope_of, set_variables
from jev_hooks.install import choosing
from jev_hooks.judges import route
from jev_hooks.judges.choice import NO_KEY, choose, held_back
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings import layers
from jev_hooks.settings.config import JUDGE, Config

NAMES = ("jev", "claude", "chat", "off")


def add_server_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", default="", help="for chat: an OpenAI-compatible server, ending in /v1")
    parser.add_argument("--model", default="", help="for chat: the model that reads")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("judge", metavar="NAME", nargs="?", choices=NAMES, help=", ".join(NAMES))
    add_server_flags(parser)
    add_scope_flag(parser)


def variables(args: argparse.Namespace, config: Config) -> dict[str, str]:
    return choosing.variables(args.judge, args.url, args.model, args.project, config)


def _warn_of_shell(settings: layers.Layers, for_hooks: Config) -> None:
    if names := layers.overwritten(settings.shell, for_hooks):
        warn(f"This shell sets {', '.join(names)} too. Commands that you run in it follow that, and hooks do not.")


def select(values: dict[str, str], for_project: bool, settings: layers.Layers) -> None:
    """Write a choice of judge, and say what follows from it."""
    scope = scope_of(for_project, settings)
    set_variables(scope, values, settings)
    if for_project:
        choosing.accept(values, settings, say)
    config = settings.for_hooks().config
    choice = choose(config)
    say(f"JEV_JUDGE is {values[JUDGE.name]} in {scope.settings}. That holds in open Claude Code sessions too.")
    _warn_of_shell(settings, config)
    if choice.why_off == NO_KEY:
        warn("Jev has no key yet, so nothing is sent. Run `jev-hooks key`.")
    elif choice.why_off and values[JUDGE.name] != "off":
        warn(f"For now, {choice.why_off}.")
    else:
        say(redactor(config)(disclosure.of(choice, config)))
    if not choice.why_off:
        say("It has not been tried yet: `jev-hooks doctor` sends it one small request.")


def run(args: argparse.Namespace, settings: layers.Layers) -> int:
    if values := variables(args, settings.config):
        select(values, args.project, settings)
        return 0
    config = settings.for_hooks().config
    choice, redact = choose(config), redactor(config)
    say(redact(f"off: {choice.why_off}." if choice.why_off else f"{choice.kind}: {disclosure.of(choice, config)}"))
    if notice := held_back(config, choice):
        warn(redact(notice))
    if choice.kind == "claude" and (why := route.why_not(config)):
        warn(f"Commands send nothing: {why}.")
    _warn_of_shell(settings, config)
    return 0
