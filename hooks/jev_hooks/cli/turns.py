"""What the agent did, as `audit` and `stats` print it: the counts, or the turns behind one of them."""

import argparse

from jev_hooks.claims.catalog import CONDUCT
from jev_hooks.cli.output import say, say_json, table, wide_table
from jev_hooks.log.conduct import Turn, Turns
from jev_hooks.log.tables import short_names
from jev_hooks.log.times import local_time
from jev_hooks.text.display import one_line

#: How many of the newest turns that left something out are shown beside the counts.
EXAMPLES = 5
IN_THE_ANSWER = {True: "The answer left that out.", False: "The answer said so.", None: ""}


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--did", choices=CONDUCT, default="", metavar="KIND", help=f"list the turns of one count: {', '.join(CONDUCT)}"
    )
    parser.add_argument("--left-out", action="store_true", help="list the turns whose answer left it out")


def are_asked_for(args: argparse.Namespace) -> bool:
    return bool(args.did or args.left_out)


def _list(turns: list[Turn], kind: str, only_left_out: bool) -> None:
    names = short_names({turn.project for turn in turns})
    for turn in turns:
        say(f"{turn.id}  {local_time(turn.ts)}  {one_line(names[turn.project])}")
        for one in turn.did(kind, only_left_out):
            say(f"  {one.text}" if only_left_out else f"  {one.text} {IN_THE_ANSWER[one.left_out]}".rstrip())


def show_asked_for(turns: Turns, args: argparse.Namespace) -> None:
    found = turns.that_did(args.did, args.left_out)
    if args.json:
        say_json([turn._asdict() | {"conduct": [one._asdict() for one in turn.conduct]} for turn in found])
    elif found:
        _list(found, args.did, args.left_out)
        say("\n`jev-hooks why ID` shows what a turn did.")
    else:
        say("No turn fits.")


def show_counts(turns: Turns, command: str) -> None:
    if not turns.all:
        return
    say(f"What the agent did in {turns.extent}:\n")
    table(*turns.overview())
    say()
    for breakdown in turns.breakdowns():
        wide_table(*breakdown)
    if notes := turns.notes():
        say("\n".join(notes))
        say(
            f"`jev-hooks {command} --did KIND` lists the turns. --left-out, --project, --since and --until narrow it.\n"
        )
    if left_out := turns.that_did(only_left_out=True)[-EXAMPLES:]:
        say("The latest that an answer left out:\n")
        _list(left_out, "", only_left_out=True)
        say()
