"""Mark a review finding as unwanted in its project. When it comes again for the same code, it is marked as dismissed
and ranked last. Once that code changes, it is new again.

  jev-hooks dismiss 3f2a 2                   finding 2 of that decision, as `why` numbers them
  jev-hooks dismiss 3f2a 2 checked upstream  with a reason
  jev-hooks dismiss                          list this project's dismissals
  jev-hooks dismiss --undo 3f2a 2

A dismissal also labels the keeping of that finding as wrong, for `jev-hooks tune`.
"""

import argparse

from jev_hooks.cli import selecting
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.errors import Refusal
from jev_hooks.log import dismissing
from jev_hooks.review import dismissals
from jev_hooks.review.citations import Location
from jev_hooks.review.dismissals import Dismissal
from jev_hooks.settings.layers import Layers
from jev_hooks.state import announcements
from jev_hooks.text.display import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?", default="", help="a review's id, or its start")
    parser.add_argument("item", metavar="N", nargs="?", type=selecting.positive, help="the finding's number")
    parser.add_argument("words", metavar="REASON", nargs="*", default=[], help="shown when the finding comes again")
    parser.add_argument("--reason", default="", help="the same, as a flag")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="list this project's dismissals, as with no ID")
    action.add_argument("--undo", action="store_true", help="take a dismissal back; with no N, all of that review's")
    parser.add_argument("--all", action="store_true", help="list those of all projects")
    add_json_flag(parser)


def _described(dismissal: Dismissal) -> str:
    return f'{Location(dismissal.file, dismissal.line)} "{one_line(dismissal.summary, 80)}"'


def _way_back(dismissal: Dismissal) -> str:
    return f"`jev-hooks dismiss --undo {dismissal.decision} {dismissal.item}` takes that back."


def _list(args: argparse.Namespace, settings: Layers) -> None:
    config = settings.config
    listed = dismissals.load(config) if args.all else dismissals.in_project(config, str(settings.project))
    if args.json:
        say_json([one._asdict() for one in listed])
    elif listed:
        rows = [(one.decision, one.item, one.project, _described(one), one.reason) for one in listed]
        table(("id", "n", "project", "finding", "reason"), rows)
    else:
        say("No finding is dismissed." if args.all else "No finding is dismissed in this project.")


def run(args: argparse.Namespace, settings: Layers) -> int:
    if args.undo and not args.id:
        raise Refusal("Say which dismissal to undo: jev-hooks dismiss --undo ID N. `jev-hooks dismiss` lists them.")
    if args.list or not args.id:
        _list(args, settings)
        return 0
    if args.undo:
        changed = dismissing.undo(args.id, args.item, settings.config)
    else:
        changed = dismissing.add(args.id, args.item, " ".join([args.reason, *args.words]).strip(), settings)
        announcements.add(settings.config, f"dismissed the finding {_described(changed[0])}. {_way_back(changed[0])}")
    if args.json:
        say_json({"undone" if args.undo else "dismissed": [one._asdict() for one in changed]})
        return 0
    for one in changed:
        if args.undo:
            say(f"{_described(one)} is no longer dismissed.")
        else:
            say(f"{_described(one)} is dismissed in {one.project}, until its code changes.")
            say(_way_back(one))
    return 0
