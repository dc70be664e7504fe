"""Ask the judge any mix of noul, choice and score. It reads JSON on standard input, and prints the answers as JSON.

echo '{"state": "Refund me now!", "questions": {"angry": {"type": "noul", "instructions": "Is it angry?"}}}' |
  jev-hooks ask
"""

import argparse

from jev_hooks.advice.asking import as_json, checked
from jev_hooks.cli import verbs
from jev_hooks.cli.inputs import read_json
from jev_hooks.cli.output import say_json
from jev_hooks.errors import Refusal
from jev_hooks.settings.layers import Layers


def configure(parser: argparse.ArgumentParser) -> None:
    verbs.add_flags(parser)


def run(args: argparse.Namespace, settings: Layers) -> int:
    if args.state == "-":
        raise Refusal('Standard input holds the questions, so put the state in its "state" field.')
    given = read_json("-")
    if not isinstance(given, dict) or not set(given) <= {"state", "questions"}:
        raise Refusal('Standard input must be a JSON object with "state" and "questions", and nothing else.')
    if args.state is not None and "state" in given:
        raise Refusal("The state is given twice: by --state and on standard input.")
    state = given.get("state", args.state or "")
    asked = verbs.ask("ask", state, checked(state, given.get("questions")), args, settings)
    answers = {name: as_json(answer, asked.judge) for name, answer in asked.answers.items()}
    say_json({"answers": answers} | asked.judge.usage())
    return 0
