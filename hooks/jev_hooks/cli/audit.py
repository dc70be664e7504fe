"""Replay the claim check over past transcripts, and list what it would have flagged.

Nothing is sent unless --judge is given, and nothing is added to log.jsonl or to `stats`. Each flagged answer gets
an id, the same on every run, which `why`, `label` and `export` take.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jev_hooks.claims import catalog, feedback
from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import split_claims
from jev_hooks.claims.check import check, new_report
from jev_hooks.claims.judged import jev
from jev_hooks.claims.judged.context import MOST_JUDGED, asserts_something, worth_judging
from jev_hooks.claims.report import CheckedClaim, Report
from jev_hooks.cli import selecting
from jev_hooks.cli.inputs import agrees
from jev_hooks.cli.output import add_json_flag, progress, say, say_json, table, warn
from jev_hooks.errors import Refusal
from jev_hooks.judges.direct import judge_for
from jev_hooks.judges.failures import LASTING
from jev_hooks.judges.gate import Judge
from jev_hooks.settings import layers
from jev_hooks.settings.config import JUDGE, Config
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json, encode, parse_object
from jev_hooks.transcript import foreign, loading
from jev_hooks.transcript.answers import PastAnswer, answers
from jev_hooks.tuning import audited
from jev_hooks.tuning.records import Selection, labels_by_id, log_time, moment, ranked
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import DOLLARS_PER_TOKEN

BYTES_PER_TOKEN = 2.2
READER_TOKENS_AN_ANSWER = 8000


class _FlaggedAnswer(NamedTuple):
    file: Path
    answer: PastAnswer
    claims: list[CheckedClaim]
    record: Json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="transcripts, or folders of them; by default your own")
    parser.add_argument("--judge", action="store_true", help="ask the judge too, after stating the estimated cost")
    parser.add_argument("--yes", action="store_true", help="with --judge, do not wait for a go-ahead in a terminal")
    selecting.add_time_flags(parser)
    add_json_flag(parser)


def _transcripts(paths: list[str], config: Config) -> list[Path]:
    if missing := [path for path in paths if not Path(path).exists()]:
        raise Refusal(f"{missing[0]} does not exist.")
    found = []
    for path in map(Path, paths) if paths else [Path(config.claude_dir, "projects")]:
        inside = sorted(file for file in path.rglob("*.jsonl") if "subagents" not in file.relative_to(path).parts)
        found += [path] if path.is_file() else inside
    if not found:
        warn(f"No transcript (*.jsonl) is in {', '.join(paths) or Path(config.claude_dir, 'projects')}.")
    return _ours(list(dict.fromkeys(found)))


def _ours(files: list[Path]) -> list[Path]:
    """Without other agents' transcripts, which would count as sessions in which nothing was flagged."""
    others = {}
    for file in files:
        with suppress(OSError):  # It is reported when the file is replayed.
            others[file] = foreign.complaint(str(file))
    complaints = list(filter(None, others.values()))
    if files and len(complaints) == len(files):
        raise Refusal(complaints[0])
    for complaint in complaints:
        warn(complaint)
    return [file for file in files if not others.get(file)]


def _answers(file: Path, period: Selection) -> Iterator[PastAnswer]:
    try:
        yield from (answer for answer in answers(str(file)) if period.holds({"ts": log_time(answer.time)}))
    except OSError as error:
        warn(f"{file} was passed over: {error.strerror}.")


def _estimate(judge: Judge, texts: Iterator[str]) -> str:
    if judge.is_reader:
        calls = sum(asserts_something(Statement(text)) for text in texts)
        payer = "spent from your plan" if judge.choice.kind == "claude" else f"sent to {judge.choice.destination}"
        return (
            f"This makes about {plural(calls, 'call')} to {judge.name}, one of about {READER_TOKENS_AN_ANSWER:,} "
            f"tokens for each answer: about {calls * READER_TOKENS_AN_ANSWER:,} tokens, {payer}."
        )
    counts = [min(MOST_JUDGED, sum(map(worth_judging, split_claims(text)[0]))) for text in texts]
    tokens = sum(count * jev.request_bytes(count) for count in counts) / BYTES_PER_TOKEN
    return (
        f"This sends about {plural(sum(counts), 'request')} and {tokens:,.0f} tokens: "
        f"about ${tokens * DOLLARS_PER_TOKEN:.4f}."
    )


def _agree_on_cost(files: list[Path], period: Selection, args: argparse.Namespace, config: Config) -> None:
    judge = judge_for(config, "audit")
    judge.require()
    warn(_estimate(judge, (answer.text for file in files for answer in _answers(file, period))))
    if sys.stdin.isatty() and not args.yes and not agrees("Send them?"):
        raise Refusal("Nothing was sent.")


def _record(file: Path, answer: PastAnswer, report: Report, judge: Judge) -> Json:
    """In the form of a shadow block, which is what it amounts to."""
    path = file.resolve()
    details = report.as_json() | {
        "reason": f"`jev-hooks audit` flagged the answer at line {answer.line}",
        "thresholds": catalog.thresholds(judge.config)._asdict(),
        "muted": sorted(report.muted),
    }
    fields = {"ts": log_time(answer.time), "hook": "claims", "session": path.stem, "outcome": "block", "shadow": True}
    fields |= {"event": audited.EVENT, "project": answer.cwd, "transcript": str(path), "line": answer.line}
    record = judge.record(fields, details, started=0)
    # Without its timings, and as it will be read back, it compares equal to the last audit's.
    return parse_object(encode({name: value for name, value in record.items() if name not in ("ms", "judge_ms")}))


class _Replay:
    def __init__(self, settings: layers.Layers, with_judge: bool) -> None:
        self._settings, self._with_judge = settings, with_judge
        self.checked = self.tokens = 0
        self.found: list[_FlaggedAnswer] = []
        self.failures: dict[str, str] = {}
        #: What is wrong in the projects' own files.
        self.mistakes: set[str] = set()
        #: A failure that every later request would meet too, at which the audit stopped.
        self.stopped_by: JudgeError | None = None
        self.by = "the exact checks"

    def _check(self, file: Path, answer: PastAnswer) -> None:
        conversation = loading.read(str(file), catalog.turns(self._settings.config), answer.end)
        if not conversation.calls:
            return
        config = layers.for_projects(self._settings, answer.cwd)
        if not self._with_judge:
            config = config.changed({JUDGE.name: "off"})
        judge = judge_for(config, "audit")
        judge.header["id"] = audited.id_of(str(file), answer)  # So that `why` finds what was sent.
        report = new_report(judge)
        check(answer.text, conversation, answer.cwd, judge, report)
        self.mistakes.update(report.mistakes)
        for cause, failure in judge.failures.items():
            if cause in LASTING:
                self.stopped_by = failure
                return
            self.failures[cause] = judge.explain(failure)
        self.checked, self.tokens = self.checked + 1, self.tokens + judge.tokens
        if judge.model:
            self.by = f"the exact checks and {judge.name}"
        if report.flagged:
            record = _record(file, answer, report, judge)
            self.found.append(_FlaggedAnswer(file, answer._replace(text=""), report.flagged, record))

    def go_through(self, files: list[Path], period: Selection) -> None:
        sizes = [file.stat().st_size if file.exists() else 0 for file in files]
        with progress("Checking", sum(sizes)) as reach:
            done = 0
            for file, size in zip(files, sizes, strict=True):
                for answer in _answers(file, period):
                    self._check(file, answer)
                    if self.stopped_by:
                        return
                    reach(done + answer.end)
                done += size


def _by_rule(found: list[_FlaggedAnswer], labels: dict[str, str]) -> list[Json]:
    """The answers that each rule flagged, and how those are labelled."""
    pairs = Counter(
        (rule, labels.get(one.record["id"], "")) for one in found for rule in {claim.rule for claim in one.claims}
    )
    return [
        {"rule": rule, "flagged": count, "right": pairs[rule, "right"], "wrong": pairs[rule, "wrong"]}
        for rule, count in ranked(Counter(rule for rule, _ in pairs.elements())).items()
    ]


def _show_json(replay: _Replay, transcripts: int, labels: dict[str, str]) -> None:
    listed = [
        {
            "id": record["id"],
            "transcript": str(file),
            "line": answer.line,
            "ts": answer.time,
            "project": answer.cwd,
            "label": labels.get(record["id"]),
            "claims": [claim.as_json() for claim in claims],
        }
        for file, answer, claims, record in replay.found
    ]
    totals = {"transcripts": transcripts, "answers": replay.checked, "finished": replay.stopped_by is None}
    say_json(totals | {"flagged": listed, "by_rule": _by_rule(replay.found, labels), "tokens": replay.tokens})


def _show(replay: _Replay, transcripts: int, labels: dict[str, str]) -> None:
    for file, answer, claims, record in replay.found:
        label = f"  labelled {labels[record['id']]}" if record["id"] in labels else ""
        say(f"{file}:{answer.line}  {answer.time[:10]}  id {record['id']}{label}\n{feedback.listing(claims)}\n")
    if rows := _by_rule(replay.found, labels):
        table(list(rows[0]), [list(row.values()) for row in rows])
        say("\n`jev-hooks why ID` shows one in full, and `jev-hooks label ID right|wrong` labels it.")
    unfinished = " The audit stopped there." if replay.stopped_by else ""
    say(
        f"{len(replay.found)} of {plural(replay.checked, 'answer')} in {plural(transcripts, 'transcript')} "
        f"would have been flagged by {replay.by}.{unfinished}"
    )


def run(args: argparse.Namespace, settings: layers.Layers) -> int:
    config, period = settings.config, Selection(since=moment(args.since), until=moment(args.until))
    files = _transcripts(args.paths, config)
    if args.judge:
        _agree_on_cost(files, period, args, config)
    replay = _Replay(settings, args.judge)
    replay.go_through(files, period)
    if replay.stopped_by and not replay.checked:
        raise replay.stopped_by
    try:
        audited.keep(config, [one.record for one in replay.found])
    except OSError as error:
        warn(f"{config.home} cannot be written ({error.strerror}), so `why`, `label` and `export` will miss these ids.")
    for mistake in sorted(replay.mistakes):
        warn(mistake)
    for failure in replay.failures.values():
        warn(f"Some claims were not judged. {failure}")
    show = _show_json if args.json else _show
    show(replay, len(files), labels_by_id(config))
    if replay.stopped_by:  # What was already paid for is shown first.
        raise replay.stopped_by
    return 0
