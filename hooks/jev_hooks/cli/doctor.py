"""Check the registration, interpreter, key, model, judge and state folder, and show each setting in force.

With a judge on, it sends one small request. Exit code: 0, or 1 if there is a problem.
"""

import argparse

from jev_hooks import diagnosis
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.diagnosis import live
from jev_hooks.judges.direct import judge_for
from jev_hooks.settings.layers import Layers


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--live", action="store_true", help="also score the judge on made-up cases with known answers")
    add_json_flag(parser)


def run(args: argparse.Namespace, settings: Layers) -> int:
    judge = judge_for(settings.config, "doctor")
    if args.live:
        judge.require()
    checks, in_force = diagnosis.examine(settings), diagnosis.settings_in_force(settings)
    has_answered = not any(check.status == "problem" and check.topic == "judge" for check in checks)
    scored = live.run(judge, settings.config) if args.live and has_answered else []
    score = {
        hook: {
            "right": sum(case.got == case.expected for case in scored if case.hook == hook),
            "of": sum(case.hook == hook for case in scored),
        }
        for hook in dict.fromkeys(case.hook for case in scored)
    }
    if args.json:
        result = (
            {"live": {"score": score, "cases": [case._asdict() for case in scored]} | judge.usage()} if scored else {}
        )
        say_json({"checks": [check._asdict() for check in checks], "settings": in_force} | result)
    else:
        table(("setting", "value", "from"), [list(row.values()) for row in in_force])
        say()
        table(
            ("status", "topic", "detail"),
            [(c.status, c.topic, f"{c.detail} Fix: {c.fix}" if c.fix else c.detail) for c in checks],
        )
        if missed := [case for case in scored if case.got != case.expected]:
            say()
            table(("hook", "missed case", "expected", "got"), missed)
        if scored:
            parts = ", ".join(f"{hook} {part['right']}/{part['of']}" for hook, part in score.items())
            say(
                f"\n{judge.model or 'The judge'} got {len(scored) - len(missed)} of {len(scored)} "
                f"known cases right: {parts}. They are easy, so a judge to leave on should miss few."
            )
    return int(any(check.status == "problem" for check in checks))
