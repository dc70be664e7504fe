"""End a wrong block or an unwanted warning, as narrowly as it can be done. A block is also labelled wrong.

  jev-hooks mute last            what was last shown in this project
  jev-hooks mute 3f2a            that rule, for that kind of check or step
  jev-hooks mute stale-run       all of a rule, or of a kind of warning
  jev-hooks mute                 list what is muted
  jev-hooks mute --undo 3f2a     by the decision, the rule, the name or `last`

A mute is yours alone, holds at once, and covers one project unless you give --user. For a team, put it in
.claude/jev-hooks.toml.
"""

import argparse

from jev_hooks.claims import catalog
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.errors import Refusal
from jev_hooks.log import muting
from jev_hooks.log.search import labels_by_id
from jev_hooks.settings.layers import Layers
from jev_hooks.state import announcements
from jev_hooks.state.mutes import Mute

EVERYWHERE = "all projects"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", nargs="?", default="", help="a decision's id, or its start; `last`; or a rule"
    )
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--project", action="store_true", help="for that project alone, which is the default")
    scope.add_argument("--user", action="store_true", help="for all of your projects")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="list what is muted, as with no ID")
    action.add_argument("--undo", action="store_true", help="take a mute back. The label stays")
    add_json_flag(parser)


def _described(mute: Mute) -> str:
    if mute.kind != "rule":
        return f"The {mute.kind} `{mute.what}`"
    noun = "warning" if mute.rule in catalog.WARNINGS else "rule"
    return f"The {noun} `{mute.rule}`" + (f", for `{mute.topic}` alone," if mute.topic else "")


def _list(args: argparse.Namespace, settings: Layers) -> None:
    listed = muting.in_force(settings)
    if args.json:
        say_json([mute._asdict() | {"set_by": set_by} for mute, set_by in listed])
    elif listed:
        rows = [(mute.kind, mute.what, mute.project or EVERYWHERE, set_by) for mute, set_by in listed]
        table(("kind", "muted", "where", "set by"), rows)
    else:
        say("Nothing is muted.")


def _add(args: argparse.Namespace, settings: Layers) -> None:
    added, is_labelled = muting.add(args.id, args.user, settings)
    names, where = ", ".join(f"`{mute.what}`" for mute in added), added[0].project or EVERYWHERE
    undo = f"`jev-hooks mute --undo {added[0].decision or args.id}` takes the mute back."
    announcements.add(settings.config, f"muted {names} in {where}. {undo}")
    if args.json:
        say_json({"muted": [mute._asdict() for mute in added]})
        return
    for mute in added:
        say(f"{_described(mute)} is now muted in {mute.project or EVERYWHERE}.")
    if any(mute.rule and not mute.topic for mute in added):
        say("That covers all of it, right or wrong. `jev-hooks why ID` still shows what it finds.")
    labelled = "The decision is labelled wrong. " if is_labelled else ""
    say(f"{labelled}{undo}")


def _undo(args: argparse.Namespace, settings: Layers) -> None:
    removed = muting.undo(args.id, settings)
    if args.json:
        say_json({"undone": [mute._asdict() for mute in removed]})
        return
    for mute in removed:
        say(f"{_described(mute)} is no longer muted in {mute.project or EVERYWHERE}.")
    if labels_by_id(settings.config).get(decision := removed[0].decision) == "wrong":
        say(f"Its decision is still labelled wrong; `jev-hooks label {decision} right` changes that.")


def run(args: argparse.Namespace, settings: Layers) -> int:
    if args.undo and not args.id:
        raise Refusal("Say which mute to undo: a decision's id, a rule or a name. `jev-hooks mute` lists them.")
    if args.list or not args.id:
        _list(args, settings)
    elif args.undo:
        _undo(args, settings)
    else:
        _add(args, settings)
    return 0
