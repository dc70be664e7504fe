"""Rate a JSON list of review findings against the code of this project. Dropped ones are listed too.

  [{"file": "app.py", "line": 6, "summary": "div has no zero guard", "failure_scenario": "div(1, 0) raises"}]

With --json, "kept" holds the findings to pass on, ranked and as they were given, and "findings" every verdict.
A finding is rated on the version that was reviewed: the one in its "branch", the one that --diff leaves, or inside a
conversation the one that Claude looked at. Otherwise it is rated on the files on disk.
With no judge it only merges exact duplicates, and marks dismissed findings and locations that do not exist.
"""

import argparse
import os
import sys
import time

from jev_hooks.cli.inputs import read_bytes, read_json
from jev_hooks.cli.output import add_json_flag, say, say_json, table, warn
from jev_hooks.errors import Refusal
from jev_hooks.judges import direct
from jev_hooks.judges.gate import Judge
from jev_hooks.review import catalog, findings, notices, rating
from jev_hooks.review.filtered import Filtered
from jev_hooks.review.rated import Rated
from jev_hooks.review.reviewer import Reviewer, calling_agent
from jev_hooks.review.views import ChangeView
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.workspace.diffs import patches_in
from jev_hooks.workspace.sources import Workspace, decoded
from jev_hooks.workspace.worktrees import project_folders


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="the list; - (the default) reads standard input"
    )
    parser.add_argument("--diff", metavar="DIFF", help="the diff that was reviewed, if it is not checked out")
    add_json_flag(parser)


def _reviewer_of(diff: str) -> Reviewer:
    if not (patches := patches_in(decoded(read_bytes(diff)) or "")):
        raise Refusal(f"{diff} holds no diff. Save one with `gh pr diff` or `git diff`.")
    return Reviewer(views=(ChangeView(0, patches, is_remote=True),))


def _numbers(one: Rated) -> list[str]:
    """Only Jev gives any."""
    numbers = one.ruling.numbers
    return [f"{value:.2f}" for value in numbers[:4]] if numbers else ["-", "-", "-", "-"]


def _why(one: Rated, judge: Judge) -> str:
    if one.verdict.action == "drop":
        return f"{one.verdict.why}; see {notices.refuting_line(one, judge)}"
    return one.mark(judge.is_on) if one.is_dismissed else one.verdict.why


def _show(rated: list[Rated], judge: Judge) -> None:
    rows = [
        (one.label, one.finding.location, *_numbers(one), one.finding.summary, _why(one, judge), number)
        for number, one in enumerate(rated, 1)
    ]
    table(("verdict", "place", "real", "reach", "handled", "severity", "summary", "why", "n"), rows)
    if rows and sys.stdout.isatty():
        say(f"`jev-hooks dismiss {judge.header['id']} N` marks a finding as unwanted.")


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, project, listed = settings.config, str(settings.project), findings.from_list(read_json(args.file))
    limits, mode = catalog.thresholds(config), "annotate" if catalog.MODE.of(config) == "annotate" else "filter"
    judge, started = direct.judge_for(config, "review"), time.monotonic()
    reviewer = _reviewer_of(args.diff) if args.diff else calling_agent(judge, project)
    workspace = Workspace(project_folders(project, os.getcwd()), config, judge.redact)
    rated = rating.rate(listed, workspace, judge, limits, reviewer=reviewer)
    details = rating.log_fields(rated, limits, mode)
    record = judge.record({"outcome": "asked", "event": "review", "project": project}, details, started)
    try:
        journal.decisions(config).append([record])
    except OSError as error:
        warn(f"The log in {config.home} cannot be written ({error.strerror}), so no finding is dropped.")
        mode = "annotate"
    if not judge.is_on:
        warn(f"Not rated: {judge.why_off()}.")
    for text in judge.complaints():
        warn(text)
    if args.json:
        kept = [finding.raw for finding, _ in Filtered(listed, rated, mode, judge.is_on).kept]
        say_json({"id": record["id"], "kept": kept, "findings": details["findings"]} | judge.account())
    else:
        _show(rated, judge)
    return 0
