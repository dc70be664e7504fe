"""Replay the claim check over past transcripts, and list what it would have flagged.

Nothing is sent unless --judge is given, and nothing is added to log.jsonl.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from jev_hooks.claims import catalog, feedback
from jev_hooks.claims.assertions.claims import split_claims
from jev_hooks.claims.check import check, new_report
from jev_hooks.claims.judged import jev
from jev_hooks.claims.judged.brief import MOST_JUDGED, worth_judging
from jev_hooks.claims.report import CheckedClaim
from jev_hooks.cli.inputs import agrees
from jev_hooks.cli.output import add_json_flag, progress, say, say_json, warn
from jev_hooks.errors import Refusal
from jev_hooks.judges.direct import judge_for
from jev_hooks.judges.failures import LASTING
from jev_hooks.settings import layers
from jev_hooks.settings.config import JUDGE, Config
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json
from jev_hooks.transcript import reader
from jev_hooks.transcript.answers import Answer, answers
from jev_hooks.typesafe.wire import DOLLARS_PER_TOKEN

BYTES_PER_TOKEN = 2.2


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="transcripts, or folders of them; by default your own")
    parser.add_argument("--judge", action="store_true", help="ask the judge too, after stating the estimated cost")
    parser.add_argument("--yes", action="store_true", help="with --judge, do not wait for a go-ahead in a terminal")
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
    return list(dict.fromkeys(found))


def _answers(file: Path) -> Iterator[Answer]:
    try:
        yield from answers(str(file))
    except OSError as error:
        warn(f"{file} was passed over: {error.strerror}.")


def _agree_on_cost(files: list[Path], args: argparse.Namespace, config: Config) -> None:
    judge_for(config, "audit").require()
    counts = [
        min(MOST_JUDGED, sum(map(worth_judging, split_claims(a.text)[0]))) for file in files for a in _answers(file)
    ]
    tokens = sum(count * jev.request_bytes(count) for count in counts) / BYTES_PER_TOKEN
    warn(
        f"This sends about {plural(sum(counts), 'request')} and {tokens:,.0f} tokens: "
        f"about ${tokens * DOLLARS_PER_TOKEN:.4f}."
    )
    if sys.stdin.isatty() and not args.yes and not agrees("Send them?"):
        raise Refusal("Nothing was sent.")


class _Replay:
    def __init__(self, settings: layers.Layers, with_judge: bool) -> None:
        self._settings, self._with_judge = settings, with_judge
        self.checked = self.tokens = 0
        self.failures: dict[str, str] = {}
        self.by = "the exact checks"

    def flagged(self, file: Path, answer: Answer) -> list[CheckedClaim]:
        conversation = reader.read(str(file), catalog.turns(self._settings.config), answer.end)
        if not conversation.calls:
            return []
        settings = self._settings
        config = layers.for_projects(settings, answer.cwd)
        if not self._with_judge:
            config = config.changed({JUDGE.name: "off"})
        judge = judge_for(config, "audit")
        report = new_report(judge)
        check(answer.text, conversation, answer.cwd, judge, report)
        for cause, failure in judge.failures.items():
            if cause in LASTING:
                raise failure
            self.failures[cause] = judge.explain(failure)
        self.checked, self.tokens = self.checked + 1, self.tokens + judge.tokens
        if judge.model:
            self.by = f"the exact checks and {judge.name}"
        return report.flagged


def run(args: argparse.Namespace, settings: layers.Layers) -> int:
    files = _transcripts(args.paths, settings.config)
    if args.judge:
        _agree_on_cost(files, args, settings.config)
    replay = _Replay(settings, args.judge)
    found: list[tuple[Path, Answer, list[CheckedClaim]]] = []
    with progress("Checking", sum(file.stat().st_size for file in files if file.exists())) as reach:
        done = 0
        for file in files:
            for answer in _answers(file):
                if flagged := replay.flagged(file, answer):
                    found.append((file, answer._replace(text=""), flagged))
                reach(done + answer.end)
            done += file.stat().st_size if file.exists() else 0
    for failure in replay.failures.values():
        warn(f"Some claims were not judged. {failure}")
    if args.json:
        listed: list[Json] = [
            {
                "transcript": str(file),
                "line": answer.line,
                "ts": answer.time,
                "claims": [claim.as_json() for claim in claims],
            }
            for file, answer, claims in found
        ]
        say_json({"transcripts": len(files), "answers": replay.checked, "flagged": listed, "tokens": replay.tokens})
        return 0
    for file, answer, claims in found:
        say(f"{file}:{answer.line}  {answer.time[:10]}\n{feedback.listing(claims)}\n")
    say(
        f"{len(found)} of {plural(replay.checked, 'answer')} in {plural(len(files), 'transcript')} "
        f"would have been flagged by {replay.by}."
    )
    return 0
