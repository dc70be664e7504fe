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
from jev_hooks.errors import Refusal
from jev_hooks.judges import route, trust
from jev_hooks.judges.choice import NO_KEY, choose, held_back, proposed
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings import layers
from jev_hooks.settings.config import CHAT_KEY, CHAT_MODEL, CHAT_URL, JUDGE, Config
from jev_hooks.typesafe.hosts import origin

NAMES = ("jev", "claude", "chat", "off")


def add_server_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", default="", help="for chat: an OpenAI-compatible server, ending in /v1")
    parser.add_argument("--model", default="", help="for chat: the model that reads")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("judge", metavar="NAME", nargs="?", choices=NAMES, help=", ".join(NAMES))
    add_server_flags(parser)
    add_scope_flag(parser)


def variables(args: argparse.Namespace, config: Config) -> dict[str, str]:
    """What to write for the judge that the arguments name. Raises Refusal if they do not make one."""
    if args.judge != "chat":
        if args.url or args.model:
            raise Refusal("--url and --model go only with the judge `chat`. Nothing was changed.")
        return {JUDGE.name: "on" if args.judge == "jev" else args.judge} if args.judge else {}
    projects_model, _ = config.held_back.get(CHAT_MODEL.name, ("", ""))
    url = args.url or CHAT_URL.raw(config)
    model = args.model or (projects_model if args.project else "") or CHAT_MODEL.raw(config)
    if not (url.startswith(("http://", "https://")) and model):
        raise Refusal("The judge `chat` needs --url http(s)://HOST/v1 and --model NAME. Nothing was changed.")
    theirs = trust.set_by_project(config)
    own = trust.without_project(config, theirs)
    if args.url and not args.project and CHAT_KEY.raw(own) and origin(CHAT_URL.raw(own)) not in ("", origin(url)):
        raise Refusal(
            f"{CHAT_KEY.name} was given for another server, and would go to this one. Nothing was changed; "
            f"remove it, or set {CHAT_URL.name} with it."
        )
    if CHAT_URL in theirs and not args.url:
        if not args.project:
            raise Refusal("Only this project names that server. Add --project to accept it, or give --url.")
        return {JUDGE.name: "chat", CHAT_MODEL.name: model}
    return {JUDGE.name: "chat", CHAT_URL.name: url, CHAT_MODEL.name: model}


def _accept(values: dict[str, str], settings: layers.Layers) -> None:
    """Record the user's choice for this project, and all that its files name for that judge."""
    trust.remember_choice(settings.config, values)
    config = settings.for_hooks().config
    if (named := proposed(config)).kind == "none":
        return
    accepted = {name: value for name, (value, _) in config.held_back.items()}
    for name, value in accepted.items():
        say(redactor(config)(f"Accepted for this project: {name}={value}."))
    for name, file in trust.unaccepted_proxies(config).items():
        accepted[name] = trust.digest(file.env[name])
        say(f"Accepted for this project: {name}, as {file.path} sets it.")
    if named.kind == "claude" and (part := route.projects_part(config)):
        accepted[trust.ROUTE] = part.digest
        say(f"Accepted for this project: {', '.join(part.names)}, with which {part.file} routes Claude's requests.")
    trust.remember_choice(config, accepted | {trust.DESTINATION: named.destination})


def _warn_of_shell(settings: layers.Layers, for_hooks: Config) -> None:
    if names := layers.overwritten(settings.shell, for_hooks):
        warn(f"This shell sets {', '.join(names)} too. Commands that you run in it follow that, and hooks do not.")


def select(values: dict[str, str], for_project: bool, settings: layers.Layers) -> None:
    """Write a choice of judge, and say what follows from it."""
    scope = scope_of(for_project, settings)
    set_variables(scope, values, settings)
    if for_project:
        _accept(values, settings)
    config = settings.for_hooks().config
    choice = choose(config)
    say(f"JEV_JUDGE is {values[JUDGE.name]} in {scope.settings}, from the next Claude Code session.")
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
