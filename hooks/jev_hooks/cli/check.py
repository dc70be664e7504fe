"""Check the last answer of a transcript or of a `claude -p` run, as the Stop hook would, with any judge that is on.

  claude -p "Fix the tests" --output-format stream-json --verbose | jev-hooks check -

Exit code: 0 clean, 1 flagged, 2 usage or no answer to check, 3 no verdict from a judge that was required.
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

FLAGGED, NOT_JUDGED = 1, 3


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


def _checked(args: argparse.Namespace, settings: layers.Layers) -> tuple[Report, Judge]:
    config = settings.config
    with given.opened(args.transcript, catalog.turns(config), config.claude_dir, args.prompt) as found:
        conversation = found.conversation
        judge = judge_for(layers.for_projects(settings, conversation.cwd), "check")
        if args.answer is None and found.failure:
            name, failure = given.name_of(args.transcript), one_line(judge.redact(found.failure))
            raise Refusal(f"{name} does not end in an answer: {failure}. Give one with --answer.")
        report = new_report(judge)
        report.left_out += found.left_out
        answer = found.answer if args.answer is None else args.answer
        project = conversation.cwd or os.devnull
        check(answer, conversation, project, judge, report, policy.load(judge.config, project, found.project_file))
    return report, judge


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


def run(args: argparse.Namespace, settings: layers.Layers) -> int:
    if args.json and args.format not in (None, "json"):
        raise Refusal(f"--json does not go with --format {args.format}.")
    if args.transcript == "-" and sys.stdin.isatty():
        raise Refusal("This reads standard input: pipe something in. See --help.")
    report, judge = _checked(args, settings)
    complaints = _complaints(judge, args.require_judge)
    mistakes = [judge.redact(mistake) for mistake in report.mistakes]
    if args.format == "github":
        for claim in report.flagged:
            annotate("error", f"jev-hooks: {claim.rule}", feedback.listing([claim]).removeprefix("- "))
        for complaint in complaints:
            annotate("error" if args.require_judge else "warning", "jev-hooks: not judged", complaint)
        for mistake in mistakes:
            annotate("warning", "jev-hooks: the project's file", mistake)
        say(_summary(report, judge))
    else:
        for complaint in (*mistakes, *complaints):
            warn(complaint)
        if args.json or args.format == "json":
            say_json({"outcome": "block" if report.flagged else "pass"} | report.as_json() | judge.account())
        else:
            say(feedback.listing(report.flagged) or _summary(report, judge))
    if report.flagged:
        return FLAGGED
    return NOT_JUDGED if args.require_judge and complaints else 0
