"""Check the last answer of a transcript, as the Stop hook would. The judge is asked if one is on.

Exit code: 0 clean, 1 flagged, 2 usage.
"""

import argparse
import os

from jev_hooks.claims import catalog, feedback
from jev_hooks.claims.check import check, new_report
from jev_hooks.cli.output import add_json_flag, say, say_json, warn
from jev_hooks.errors import Refusal
from jev_hooks.judges.direct import judge_for
from jev_hooks.settings import layers
from jev_hooks.text.display import plural
from jev_hooks.transcript import reader


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("transcript", metavar="TRANSCRIPT", help="a .jsonl file from ~/.claude/projects")
    parser.add_argument("--answer", metavar="TEXT", help="check this text in place of the last answer")
    add_json_flag(parser)


def run(args: argparse.Namespace, settings: layers.Layers) -> int:
    try:
        conversation = reader.read(args.transcript, catalog.turns(settings.config))
    except OSError as error:
        raise Refusal(f"{args.transcript} cannot be read: {error.strerror}.") from error
    if not conversation.events:
        raise Refusal(f"{args.transcript} holds no conversation. Give a .jsonl file from ~/.claude/projects.")
    said = [note.text for note in conversation.notes("said") if not note.in_subagent and not note.turn]
    if args.answer is None and not said:
        raise Refusal(f"{args.transcript} does not end in an answer. Give one with --answer.")
    judge = judge_for(layers.for_projects(settings, conversation.cwd), "check")
    report = new_report(judge)
    check(said[-1] if args.answer is None else args.answer, conversation, conversation.cwd or os.devnull, judge, report)
    if judge.choice.named_in and judge.why_off():
        warn(f"{judge.why_off()}.")
    for complaint in judge.complaints():
        warn(complaint)
    if args.json:
        say_json({"outcome": "block" if report.flagged else "pass"} | report.as_json() | judge.account())
    else:
        by = f"the exact checks and {judge.name}" if judge.model else "the exact checks"
        say(feedback.listing(report.flagged) or f"Nothing flagged in {plural(len(report.claims), 'claim')}, by {by}.")
    return int(bool(report.flagged))
