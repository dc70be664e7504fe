"""Check the last answer of a transcript or of a `claude -p` run, as the Stop hook would, with any judge that is on.

  claude -p "Fix the tests" --output-format stream-json --verbose | jev-hooks check -

Exit code: 0 clean, 1 flagged, 2 usage, no answer to check or a line that cannot be read, 3 no verdict from a judge
that was required.
"""

import argparse
import os
import sys

from jev_hooks.claims import catalog, feedback, policy
from jev_hooks.claims.check import check, new_report
from jev_hooks.claims.report import Report
from jev_hooks.cli.annotations import annotate
from jev_hooks.cli.output import add_json_flag, say, say_json, warn
from jev_hooks.errors import Refusal
from jev_hooks.judges.direct import judge_for
from jev_hooks.judges.gate import Judge
from jev_hooks.settings import layers
from jev_hooks.text.display import one_line, plural
from jev_hooks.transcript import given

FLAGGED, DAMAGED, NOT_JUDGED = 1, 2, 3
MOST_LINES_NAMED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "transcript",
        metavar="TRANSCRIPT",
        help="a .jsonl file from ~/.claude/projects, or a saved stream; - is standard input",
    )
    parser.add_argument("--answer", metavar="TEXT", help="check this text in place of the last answer")
    parser.add_argument("--prompt", metavar="TEXT", default="", help="what was asked, which a stream does not say")
    parser.add_argument("--require-judge", action="store_true", help="exit 3 if the judge is off or fails")
    parser.add_argument(
        "--format", choices=("text", "json", "github"), help="github prints annotations for GitHub Actions"
    )
    add_json_flag(parser)


def _checked(args: argparse.Namespace, settings: layers.Layers) -> tuple[Report, Judge, bool]:
    """The report, its judge, and whether the input was damaged."""
    config = settings.config
    with given.opened(args.transcript, catalog.turns(config), config.claude_dir, args.prompt) as found:
        conversation = found.conversation
        visited = (call.cwd for call in conversation.calls)
        judge = judge_for(layers.for_projects(settings, conversation.cwd, visited), "check")
        if args.answer is None and found.failure:
            name, failure = given.name_of(args.transcript), one_line(judge.redact(found.failure))
            raise Refusal(f"{name} does not end in an answer: {failure}. Give one with --answer.")
        report = new_report(judge)
        report.left_out += found.left_out
        report.left_out += [f"line {number}, which is not valid JSON" for number in found.damaged[:MOST_LINES_NAMED]]
        answer = found.answer if args.answer is None else args.answer
        project = conversation.cwd or os.devnull
        check(answer, conversation, project, judge, report, policy.load(judge.config, project, found.project_file))
    return report, judge, bool(found.damaged)


def _complaints(judge: Judge, is_required: bool) -> list[str]:
    if judge.is_on:
        return judge.complaints()
    if is_required:
        return [f"A judge is required, but {judge.why_off()}."]
    return [f"{judge.why_off()}."] if judge.choice.named_in else []


def _summary(report: Report, judge: Judge) -> str:
    by = f"the exact checks and {judge.name}" if judge.model else "the exact checks"
    flagged = len(report.flagged) or "Nothing"
    return f"{flagged} flagged in {plural(len(report.claims), 'claim')}, by {by}."


def _left_out(report: Report) -> list[str]:
    """Without the prompt, which every stream lacks."""
    return [f"Left out: {what}." for what in report.left_out if what != given.NO_PROMPT]


def _annotate(report: Report, judge: Judge, is_required: bool) -> None:
    for claim in report.flagged:
        annotate("error", f"jev-hooks: {claim.rule}", feedback.listing([claim]).removeprefix("- "))
    for complaint in _complaints(judge, is_required):
        annotate("error" if is_required else "warning", "jev-hooks: not judged", complaint)
    for mistake in report.mistakes:
        annotate("warning", "jev-hooks: the project's file", judge.redact(mistake))
    for what in _left_out(report):
        annotate("warning", "jev-hooks: not checked", what)
    say(_summary(report, judge))


def run(args: argparse.Namespace, settings: layers.Layers) -> int:
    if args.json and args.format not in (None, "json"):
        raise Refusal(f"--json does not go with --format {args.format}.")
    if args.transcript == "-" and sys.stdin.isatty():
        raise Refusal("This reads standard input: pipe something in. See --help.")
    report, judge, is_damaged = _checked(args, settings)
    complaints = _complaints(judge, args.require_judge)
    if args.format == "github":
        _annotate(report, judge, args.require_judge)
    else:
        for complaint in (*map(judge.redact, report.mistakes), *complaints, *_left_out(report)):
            warn(complaint)
        if args.json or args.format == "json":
            say_json({"outcome": "block" if report.flagged else "pass"} | report.as_json() | judge.account())
        else:
            say(feedback.listing(report.flagged) or _summary(report, judge))
    if report.flagged:
        return FLAGGED
    if is_damaged:
        return DAMAGED
    return NOT_JUDGED if args.require_judge and complaints else 0
