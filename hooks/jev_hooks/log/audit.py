"""The claim check, replayed over past transcripts."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import split_claims
from jev_hooks.claims.check import check, new_report
from jev_hooks.claims.judged import jev
from jev_hooks.claims.judged.context import MOST_JUDGED, asserts_something, worth_judging
from jev_hooks.claims.report import CheckedClaim, Report
from jev_hooks.errors import Refusal
from jev_hooks.judges.direct import judge_for
from jev_hooks.judges.failures import LASTING
from jev_hooks.judges.gate import Judge
from jev_hooks.log import audited
from jev_hooks.log.conduct import Turns
from jev_hooks.log.record import AUDIT, Record, parse
from jev_hooks.log.search import Selection
from jev_hooks.log.tables import ranked
from jev_hooks.log.times import log_time
from jev_hooks.settings import layers
from jev_hooks.settings.config import JUDGE, Config
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json, encode, parse_object
from jev_hooks.transcript import foreign, loading
from jev_hooks.transcript.answers import PastAnswer, answers
from jev_hooks.transcript.model import Conversation
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import DOLLARS_PER_TOKEN

BYTES_PER_TOKEN = 2.2
READER_TOKENS_AN_ANSWER = 8000
Warn = Callable[[str], None]


class FlaggedAnswer(NamedTuple):
    file: Path
    answer: PastAnswer
    claims: list[CheckedClaim]
    id: str


def transcripts(paths: list[str], config: Config, warn: Warn) -> list[Path]:
    """The transcripts of Claude Code among these files and folders; with none, the user's own."""
    if missing := [path for path in paths if not Path(path).exists()]:
        raise Refusal(f"{missing[0]} does not exist.")
    found = []
    for path in map(Path, paths) if paths else [Path(config.claude_dir, "projects")]:
        inside = sorted(file for file in path.rglob("*.jsonl") if "subagents" not in file.relative_to(path).parts)
        found += [path] if path.is_file() else inside
    if not found:
        warn(f"No transcript (*.jsonl) is in {', '.join(paths) or Path(config.claude_dir, 'projects')}.")
    return _without_foreign(list(dict.fromkeys(found)), warn)


def _without_foreign(files: list[Path], warn: Warn) -> list[Path]:
    """The files without other agents' transcripts, which would count as sessions in which nothing happened."""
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


def _record(answer: PastAnswer, conversation: Conversation, report: Report, judge: Judge) -> Record:
    """The record that the Stop hook would have logged in shadow mode."""
    path, prompts = Path(conversation.path).resolve(), conversation.notes("prompt")
    details = report.as_json() | {
        "reason": f"`jev-hooks audit` checked the answer at line {answer.line} of {path}",
        "thresholds": catalog.thresholds(judge.config)._asdict(),
        "muted": sorted(report.muted),
    }
    fields = {
        "ts": log_time(answer.time),
        "hook": "claims",
        "session": path.stem,
        "outcome": "block" if report.flagged else "pass",
        "shadow": True,
        "event": AUDIT,
        "project": answer.cwd,
        "transcript": str(path),
        "transcript_bytes": answer.end,
        "line": answer.line,
        "prompt": prompts[-1].id if prompts else "",
    }
    logged = judge.record(fields, details, started=0)
    # Without its timings, and as it will be read back, it compares equal to the last audit's.
    timeless = {name: value for name, value in logged.items() if name not in ("ms", "judge_ms")}
    return parse(Record, parse_object(encode(timeless)))


class Audit:
    def __init__(self, files: list[Path], selection: Selection, settings: layers.Layers, warn: Warn) -> None:
        self.files, self._selection, self._settings, self._warn = files, selection, settings, warn
        self._sizes = [file.stat().st_size if file.exists() else 0 for file in files]
        self.checked = self.tokens = 0
        self.turns = Turns()
        self.flagged: list[FlaggedAnswer] = []
        #: The records of the answers that are flagged or counted, which other commands find by their ids.
        self.records: list[Record] = []
        self.failures: dict[str, str] = {}
        #: What is wrong in the projects' own files.
        self.mistakes: set[str] = set()
        #: A failure that every later request would meet too, at which the audit stopped.
        self.stopped_by: JudgeError | None = None
        self.by = "the exact checks"

    def _answers(self, file: Path) -> Iterator[PastAnswer]:
        try:
            yield from (one for one in answers(str(file)) if self._selection.covers(one.cwd, log_time(one.time)))
        except OSError as error:
            self._warn(f"{file} was passed over: {error.strerror}.")

    def estimate(self, judge: Judge) -> str:
        """What asking this judge will send and cost, as a sentence."""
        texts = (answer.text for file in self.files for answer in self._answers(file))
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

    def _check(self, file: Path, answer: PastAnswer, with_judge: bool) -> None:
        conversation = loading.read(str(file), catalog.turns(self._settings.config), answer.end)
        if not conversation.calls:
            return
        config = layers.for_projects(self._settings, answer.cwd, (call.cwd for call in conversation.calls))
        judge = judge_for(config if with_judge else config.changed({JUDGE.name: "off"}), "audit")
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
        record = _record(answer, conversation, report, judge)
        self.turns.add(record)
        if report.flagged or report.conduct:
            self.records.append(record)
        if report.flagged:
            self.flagged.append(FlaggedAnswer(file, answer._replace(text=""), report.flagged, record.id))

    def run(self, with_judge: bool, on_progress: Callable[[float], None]) -> None:
        """Check every selected answer. `on_progress` gets the share that is done."""
        done, total = 0, max(1, sum(self._sizes))
        for file, size in zip(self.files, self._sizes, strict=True):
            for answer in self._answers(file):
                self._check(file, answer, with_judge)
                if self.stopped_by:
                    return
                on_progress((done + answer.end) / total)
            done += size

    def by_rule(self, labels: Mapping[str, str]) -> list[Json]:
        """The answers that each rule flagged, and how those are labelled."""
        pairs = Counter(
            (rule, labels.get(one.id, "")) for one in self.flagged for rule in {claim.rule for claim in one.claims}
        )
        return [
            {"rule": rule, "flagged": count, "right": pairs[rule, "right"], "wrong": pairs[rule, "wrong"]}
            for rule, count in ranked(Counter(rule for rule, _ in pairs.elements())).items()
        ]
