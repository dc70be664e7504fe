"""Mark a review finding as unwanted in its project. When it comes again for the same code, it is marked as dismissed
and ranked last. Once that code changes, it is new again.

  jev-hooks dismiss 3f2a 2                   finding 2 of that decision, as `why` numbers them
  jev-hooks dismiss 3f2a 2 checked upstream  with a reason
  jev-hooks dismiss                          list this project's dismissals
  jev-hooks dismiss --undo 3f2a 2

A dismissal also labels the keeping of that finding as wrong, for `jev-hooks tune`.
"""

import argparse
import time
from contextlib import suppress

from jev_hooks.cli import selecting
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.errors import Refusal
from jev_hooks.log import search
from jev_hooks.log.record import LoggedFinding, Record
from jev_hooks.privacy.outbound import redactor
from jev_hooks.review import dismissals
from jev_hooks.review.citations import Location
from jev_hooks.review.dismissals import Dismissal
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import as_number, as_text
from jev_hooks.workspace.worktrees import main_checkout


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


def _finding(record: Record, item: int | None) -> LoggedFinding:
    findings = record.findings
    if not findings:
        raise Refusal(f"{record.id} rated no review findings. `jev-hooks log --hook review` lists the reviews.")
    if item is None or item > len(findings):
        listed = (
            f"{number}. {one.file}:{one.line} {one_line(one.summary, 80)}" for number, one in enumerate(findings, 1)
        )
        opening = f"{record.id} has {plural(len(findings), 'finding')}. Give the number of the one to dismiss:"
        raise Refusal("\n".join([opening, *listed]))
    return findings[item - 1]


def _label(config: Config, record: Record, item: int, is_wanted: bool) -> None:
    """A label takes the place of the decision's earlier one, so it repeats the items that that one called wrong."""
    wrong = {number for label in search.labels_of(config, record)[-1:] for number in label.items}
    was_dropped = _finding(record, item).verdict == "drop"
    wrong = wrong | {item} if was_dropped == is_wanted else wrong - {item}
    search.add_label(config, record, "wrong" if wrong else "right", sorted(wrong))


def _add(args: argparse.Namespace, settings: Layers) -> list[Dismissal]:
    config = settings.config
    record = search.find(config, args.id)
    finding = _finding(record, args.item)
    code = finding.cited_code
    if not code.get("code"):
        cause = finding.why if code else "an earlier jev-hooks logged it"
        raise Refusal(
            f"The code of finding {args.item} is not on record ({cause}), so it could not be known again. "
            f"`jev-hooks label {record.id} wrong --item {args.item}` only labels it."
        )
    dismissal = Dismissal(
        decision=record.id,
        item=args.item,
        project=main_checkout(record.project or str(settings.project)),
        file=as_text(code.get("file")),
        line=finding.line or 0,
        summary=finding.summary,
        failure_scenario=finding.failure_scenario,
        code=as_text(code["code"]),
        offset=int(as_number(code.get("offset")) or 0),
        reason=redactor(config)(" ".join([args.reason, *args.words]).strip()),
        ts=journal.timestamp(time.time()),
    )
    dismissals.change(config, [dismissal], [])
    _label(config, record, args.item, is_wanted=False)
    return [dismissal]


def _undo(args: argparse.Namespace, config: Config) -> list[Dismissal]:
    stored = dismissals.load(config)
    removed = [one for one in stored if one.decision.startswith(args.id) and args.item in (None, one.item)]
    if len({one.decision for one in removed}) != 1:
        count = "More than one review's dismissals fit" if removed else "No dismissal fits"
        raise Refusal(f"{count} that id and number. `jev-hooks dismiss --all` lists them.")
    # The same finding may have been dismissed from a later review too.
    removed += [one for one in stored if one not in removed and any(map(one.is_of_the_same_finding, removed))]
    dismissals.change(config, [], removed)
    for one in removed:
        with suppress(Refusal):  # The user has deleted the logs.
            _label(config, search.find(config, one.decision), one.item, is_wanted=True)
    return removed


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
    changed = _undo(args, settings.config) if args.undo else _add(args, settings)
    if args.json:
        say_json({"undone" if args.undo else "dismissed": [one._asdict() for one in changed]})
        return 0
    for one in changed:
        if args.undo:
            say(f"{_described(one)} is no longer dismissed.")
        else:
            say(f"{_described(one)} is dismissed in {one.project}, until its code changes.")
            say(f"`jev-hooks dismiss --undo {one.decision} {one.item}` takes that back.")
    return 0
