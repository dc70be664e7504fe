"""Make an answer to one of Claude's questions standing, so that it is given whenever that question comes again.

  jev-hooks remember               your last answer in this project
  jev-hooks remember 3f2a          the answer in that decision, as `jev-hooks log` lists it
  jev-hooks remember --user        in all of your projects
  jev-hooks remember --list        list your standing answers
  jev-hooks remember --undo 3f2a   end one, by its id or by words of its question

It needs no judge, and holds at once. An approval cannot be remembered, nor can an answer that you typed.
"""

import argparse

from jev_hooks.ask import catalog, standing
from jev_hooks.ask.memory import project_of
from jev_hooks.cli import selecting
from jev_hooks.cli.output import add_json_flag, say, say_json, table, warn
from jev_hooks.errors import Refusal
from jev_hooks.log import answered, search
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import answers, stored
from jev_hooks.state.answers import Answered
from jev_hooks.text.display import one_line

EVERYWHERE = "all projects"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="*", help="a decision's id or its start; for --undo, words will do")
    parser.add_argument(
        "--item", type=selecting.positive, metavar="N", help="only this question of the call, as `why` numbers them"
    )
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--project", action="store_true", help="for that project alone, which is the default")
    scope.add_argument("--user", action="store_true", help="for all of your projects")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="list your standing answers")
    action.add_argument("--undo", action="store_true", help="end one; by default the newest that holds here")
    add_json_flag(parser)


def _named(args: argparse.Namespace) -> str:
    """The id or the words that were given; empty for the last answer."""
    return "" if args.id == [search.LAST] else " ".join(args.id)


def _add(args: argparse.Namespace, config: Config, project: str) -> list[Answered]:
    decision, given = answered.find(config, _named(args), project)
    accepted, refusals = standing.sort_out(config, decision, given, args.item)
    added = standing.add(config, accepted, everywhere=args.user)
    for refusal in refusals:
        warn(refusal)
    return added


def _undo(args: argparse.Namespace, config: Config, project: str) -> list[Answered]:
    if args.item:
        raise Refusal("To end one answer of several, give words of its question: jev-hooks remember --undo WORDS")
    return standing.end(config, _named(args), project)


def _asked(answer: Answered) -> str:
    return f'"{one_line(answer.question)}"'


def _list(args: argparse.Namespace, config: Config) -> None:
    listed = answers.load(config, stored.STANDING)
    if args.json:
        say_json([answer._asdict() for answer in listed])
    elif listed:
        rows = [(one.decision, _asked(one), one.text, one.project or EVERYWHERE) for one in listed]
        table(("id", "question", "answer", "where"), rows)
    else:
        say("You have no standing answers. `jev-hooks remember` makes your last answer one.")


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    if args.list:
        _list(args, config)
        return 0
    changed = (_undo if args.undo else _add)(args, config, project_of(str(settings.project), config))
    if args.json:
        say_json({"undone" if args.undo else "remembered": [answer._asdict() for answer in changed]})
        return 0
    for answer in changed:
        state = "no longer" if args.undo else "now"
        say(f"{one_line(answer.text)} is {state} your answer to {_asked(answer)}, in {answer.project or EVERYWHERE}.")
    if not args.undo:
        say("It also holds if the same options come again under another wording of the question.")
        say(f"`jev-hooks remember --undo {changed[0].decision}` takes that back.")
        if (mode := catalog.MODE.of(config)) in ("suggest", "off"):
            say(f"While JEV_ASK is {mode}, no answer is given for you.")
    return 0
