"""Ask the judge to choose among 2 to 255 options.

jev-hooks pick "What kind of change is this?" fix="repairs a fault" feature docs --state "Handle an empty list"
"""

import argparse

from jev_hooks.cli import verbs
from jev_hooks.errors import Refusal
from jev_hooks.settings.layers import Layers
from jev_hooks.typesafe import wire


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument("options", metavar="KEY[=DESCRIPTION]", nargs="+")
    verbs.add_flags(parser)


def run(args: argparse.Namespace, settings: Layers) -> int:
    options = dict(option.partition("=")[::2] for option in args.options)
    if "" in options or len(options) < len(args.options):
        raise Refusal("Each option needs a key of its own.")
    if not 2 <= len(options) <= wire.MAX_OPTIONS:
        raise Refusal(f"Give 2 to {wire.MAX_OPTIONS} options; there are {len(options)}.")
    questions = {"answer": wire.choice(verbs.question_text(args.question), options)}
    return verbs.show(verbs.ask("pick", verbs.state_of(args), questions, args, settings), args)
