"""Ask the judge a yes/no question.

git diff | jev-hooks yes "Does this change a public interface?" --state -
"""

import argparse

from jev_hooks.cli import verbs
from jev_hooks.settings.layers import Layers
from jev_hooks.typesafe import wire


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION")
    verbs.add_flags(parser)


def run(args: argparse.Namespace, settings: Layers) -> int:
    questions = {"answer": wire.noul(verbs.question_text(args.question))}
    return verbs.show(verbs.ask("yes", verbs.state_of(args), questions, args, settings), args)
