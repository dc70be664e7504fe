"""Check the registration, interpreter, key, model, judge and state folder, and show the settings that were changed.

With a judge on, it sends one small request. Exit code: 0, or 1 if there is a problem.
"""

import argparse
from collections import Counter

from jev_hooks import __version__, diagnosis
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.diagnosis import live
from jev_hooks.diagnosis.check import STATUSES, Check
from jev_hooks.judges.direct import judge_for
from jev_hooks.settings.layers import Layers
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--live", action="store_true", help="also score the judge on made-up cases with known answers")
    parser.add_argument("--all", action="store_true", help="show the settings that are at their defaults too")
    add_json_flag(parser)


def _show_checks(checks: list[Check]) -> None:
    """A line that sums them up, and then each, with the problems first."""
    counts = Counter(check.status for check in checks)
    troubles = " and ".join(plural(counts[status], status) for status in STATUSES[:-1] if counts[status])
    say(f"jev-hooks {__version__}: {troubles or 'all is well'}.\n")
    rows = [
        (check.status, check.topic, f"{check.detail} Fix: {check.fix}" if check.fix else check.detail)
        for check in sorted(checks, key=lambda check: STATUSES.index(check.status))
    ]
    table(("status", "topic", "detail"), rows)
    say()


def _show_settings(in_force: list[Json], with_defaults: bool) -> None:
    if shown := [list(row.values()) for row in in_force if with_defaults or row["from"] != "default"]:
        table(("setting", "value", "from"), shown)
    if not with_defaults:
        say(f"Every {'other ' if shown else ''}setting is at its default. --all lists them.")


def _show_score(scored: list[live.Scored], model: str) -> None:
    if missed := [case for case in scored if case.got != case.expected]:
        say()
        table(("hook", "missed case", "expected", "got"), missed)
    parts = ", ".join(f"{hook} {part['right']}/{part['of']}" for hook, part in live.score(scored).items())
    say(
        f"\n{model or 'The judge'} got {len(scored) - len(missed)} of {len(scored)} "
        f"known cases right: {parts}. They are easy, so a judge to leave on should miss few."
    )


def run(args: argparse.Namespace, settings: Layers) -> int:
    judge = judge_for(settings.config, "doctor")
    if args.live:
        judge.require()
    checks, in_force = diagnosis.examine(settings), diagnosis.settings_in_force(settings)
    has_answered = not any(check.status == "problem" and check.topic == "judge" for check in checks)
    scored = live.run(judge, settings.config) if args.live and has_answered else []
    if args.json:
        result: Json = {"checks": [check._asdict() for check in checks], "settings": in_force}
        if scored:
            result["live"] = {"score": live.score(scored), "cases": [case._asdict() for case in scored]} | judge.usage()
        say_json(result)
    else:
        _show_checks(checks)
        _show_settings(in_force, args.all)
        if scored:
            _show_score(scored, judge.model)
    return int(any(check.status == "problem" for check in checks))
