"""End a wrong block. It labels the decision wrong, and silences it as narrowly as it can: the name, else the rule.

  jev-hooks mute 3f2a            in the project where it happened
  jev-hooks mute 3f2a --user     in all of your projects
  jev-hooks mute                 list what is muted
  jev-hooks mute --undo 3f2a     by the decision, or by the rule or name

A mute is yours alone, and holds at once. For a team, put it in .claude/jev-hooks.toml.
"""

import argparse

from jev_hooks.claims import catalog, policy
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.errors import Refusal
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal, mutes
from jev_hooks.state.mutes import Mute
from jev_hooks.text.json_values import Json
from jev_hooks.tuning import records
from jev_hooks.tuning.records import field

EVERYWHERE = "all projects"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?", default="", help="a decision's id, or its start; or a rule")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--project", action="store_true", help="for that project alone, which is the default")
    scope.add_argument("--user", action="store_true", help="for all of your projects")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="list what is muted, as with no ID")
    action.add_argument("--undo", action="store_true", help="take a mute back. The label stays")
    add_json_flag(parser)


def _described(mute: Mute) -> str:
    return f"The {mute.kind} `{mute.what}`"


def _narrowest(record: Json, project: str) -> list[Mute]:
    if not (claims := records.flagged(record) or records.minor_slips(record)):
        raise Refusal(
            f"{record['id']} flagged no claim, so there is nothing to mute. `jev-hooks label` marks it wrong."
        )
    targets = (("name", field(one, "thing")) if one.get("thing") else ("rule", field(one, "rule")) for one in claims)
    return [Mute(kind, what, project, record["id"]) for kind, what in dict.fromkeys(targets)]


def _add(args: argparse.Namespace, settings: Layers) -> list[Mute]:
    config = settings.config
    if args.id in catalog.RULE_NAMES:
        added = [Mute("rule", args.id, "" if args.user else str(settings.project))]
    else:
        record = records.find(config, args.id)
        added = _narrowest(record, "" if args.user else field(record, "project") or str(settings.project))
        journal.labels(config).append([journal.label(record, "user", label="wrong", items=[])])
    mutes.change(config, added, [])
    return added


def _undo(args: argparse.Namespace, settings: Layers) -> list[Mute]:
    stored = mutes.load(settings.config)
    named = [mute for mute in stored if mute.what == args.id and mute.holds_in(str(settings.project))]
    removed = named or [mute for mute in stored if mute.what == args.id or mute.decision.startswith(args.id)]
    if not removed:
        raise Refusal(f"No mute is known by {args.id!r}. `jev-hooks mute` lists them, and says where each is set.")
    mutes.change(settings.config, [], removed)
    return removed


def _listing(settings: Layers) -> list[Json]:
    config, project = settings.config, str(settings.project)
    file, origin = policy.file_of(config, project), str(settings.origins.get(catalog.MUTE.name, "the environment"))
    found = [(mute, f"jev-hooks mute {mute.decision or mute.what}") for mute in mutes.load(config)]
    found += [(Mute("rule", rule, project), file.path) for rule in file.mute]
    found += [(Mute("name", name, project), file.path) for name in file.known]
    found += [(Mute("rule", rule, ""), f"JEV_MUTE in {origin}") for rule in sorted(catalog.MUTE.names(config))]
    return [mute._asdict() | {"set_by": set_by} for mute, set_by in found]


def _list(args: argparse.Namespace, settings: Layers) -> None:
    listed = _listing(settings)
    if args.json:
        say_json(listed)
    elif listed:
        rows = [(one["kind"], one["what"], one["project"] or EVERYWHERE, one["set_by"]) for one in listed]
        table(("kind", "muted", "where", "set by"), rows)
    else:
        say("Nothing is muted.")


def run(args: argparse.Namespace, settings: Layers) -> int:
    if args.undo and not args.id:
        raise Refusal("Say which mute to undo: a decision's id, a rule or a name. `jev-hooks mute` lists them.")
    if args.list or not args.id:
        _list(args, settings)
        return 0
    changed = _undo(args, settings) if args.undo else _add(args, settings)
    if args.json:
        say_json({"undone" if args.undo else "muted": [mute._asdict() for mute in changed]})
        return 0
    for mute in changed:
        say(f"{_described(mute)} is {'no longer' if args.undo else 'now'} muted in {mute.project or EVERYWHERE}.")
    if args.undo and changed[0].decision:
        say(f"Its decision is still labelled wrong; `jev-hooks label {changed[0].decision} right` changes that.")
    if not args.undo:
        labelled = "The decision is labelled wrong. " if changed[0].decision else ""
        if any(mute.kind == "rule" for mute in changed):
            say("A muted rule blocks nothing there, right or wrong. `jev-hooks why` still shows what it flags.")
        say(f"{labelled}`jev-hooks mute --undo {changed[0].decision or args.id}` takes the mute back.")
    return 0
