"""Go through past transcripts: count what the agent did, and list what the claim check would have flagged.

  jev-hooks audit --since 2w
  jev-hooks audit --did red-check --left-out     the turns behind one count

Nothing is sent unless --judge is given, and nothing is added to log.jsonl or to `stats`. Each answer that is flagged
or counted gets an id, the same on every run, which `why`, `label` and `export` take.
"""

import argparse
import sys

from jev_hooks.claims import feedback
from jev_hooks.cli import selecting, turns
from jev_hooks.cli.inputs import agrees
from jev_hooks.cli.output import add_json_flag, progress, say, say_json, table, warn
from jev_hooks.errors import Refusal
from jev_hooks.judges.direct import judge_for
from jev_hooks.log import audited
from jev_hooks.log.audit import Audit, transcripts
from jev_hooks.log.search import labels_by_id
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.text.display import plural


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="transcripts, or folders of them; by default your own")
    parser.add_argument("--judge", action="store_true", help="ask the judge too, after stating the estimated cost")
    parser.add_argument("--yes", action="store_true", help="with --judge, do not wait for a go-ahead in a terminal")
    turns.add_flags(parser)
    selecting.add_project_and_time_flags(parser)
    add_json_flag(parser)


def _agree_on_cost(audit: Audit, args: argparse.Namespace, config: Config) -> None:
    judge = judge_for(config, "audit")
    judge.require()
    warn(audit.estimate(judge))
    if sys.stdin.isatty() and not args.yes and not agrees("Send them?"):
        raise Refusal("Nothing was sent.")


def _show_json(audit: Audit, labels: dict[str, str]) -> None:
    listed = [
        {
            "id": answer_id,
            "transcript": str(file),
            "line": answer.line,
            "ts": answer.time,
            "project": answer.cwd,
            "label": labels.get(answer_id),
            "claims": [claim.as_json() for claim in claims],
        }
        for file, answer, claims, answer_id in audit.flagged
    ]
    totals = {"transcripts": len(audit.files), "answers": audit.checked, "finished": audit.stopped_by is None}
    flags = {"flagged": listed, "by_rule": audit.by_rule(labels), "tokens": audit.tokens}
    say_json(totals | audit.turns.as_json() | flags)


def _show(audit: Audit, labels: dict[str, str]) -> None:
    turns.show_counts(audit.turns, "audit")
    unfinished = " The audit stopped there." if audit.stopped_by else ""
    say(
        f"{len(audit.flagged)} of {plural(audit.checked, 'answer')} in {plural(len(audit.files), 'transcript')} "
        f"would have been flagged by {audit.by}.{unfinished}"
    )
    for file, answer, claims, answer_id in audit.flagged:
        label = f"  labelled {labels[answer_id]}" if answer_id in labels else ""
        say(f"\n{file}:{answer.line}  {answer.time[:10]}  id {answer_id}{label}\n{feedback.listing(claims)}")
    if rows := audit.by_rule(labels):
        say()
        table(list(rows[0]), [list(row.values()) for row in rows])
        say("\n`jev-hooks why ID` explains one, and `jev-hooks label ID right|wrong` labels it.")


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, selection = settings.config, selecting.selection(args)
    audit = Audit(transcripts(args.paths, config, warn), selection, settings, warn)
    if args.judge:
        _agree_on_cost(audit, args, config)
    with progress("Checking") as on_progress:
        audit.run(args.judge, on_progress)
    if audit.stopped_by and not audit.checked:
        raise audit.stopped_by
    try:
        audited.keep(config, audit.records)
    except OSError as error:
        warn(f"{config.home} cannot be written ({error.strerror}), so `why`, `label` and `export` will miss these ids.")
    for mistake in sorted(audit.mistakes):
        warn(mistake)
    for failure in audit.failures.values():
        warn(f"Some claims were not judged. {failure}")
    if turns.are_asked_for(args):
        turns.show_asked_for(audit.turns, args)
    else:
        (_show_json if args.json else _show)(audit, labels_by_id(config))
    if audit.stopped_by:  # What was already paid for is shown first.
        raise audit.stopped_by
    return 0
