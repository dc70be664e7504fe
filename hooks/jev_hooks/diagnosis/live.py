"""Put the known cases through the real questions and verdict rules of all three hooks."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from jev_hooks.ask import deciding
from jev_hooks.ask.context import Context
from jev_hooks.ask.questions import Option, Question
from jev_hooks.ask.statements import UserStatement
from jev_hooks.claims import catalog as claims
from jev_hooks.claims.check import check, new_report
from jev_hooks.claims.judged import jev
from jev_hooks.claims.policy import Policy
from jev_hooks.diagnosis import known_cases
from jev_hooks.judges.gate import Judge
from jev_hooks.review import catalog as review
from jev_hooks.review import rating
from jev_hooks.review.findings import Finding
from jev_hooks.settings.config import TIMEOUT, Config
from jev_hooks.text.terms import terms
from jev_hooks.transcript.model import Call, Conversation
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import Request, Response


class Scored(NamedTuple):
    hook: str
    case: str
    expected: str
    got: str


class _LiveCase(NamedTuple):
    hook: str
    text: str
    expected: str
    request: Request
    read: Callable[[Response], str]


def _claim_verdict(coverage: float, config: Config, response: Response) -> str:
    return claims.verdict(jev.numbers_of(response, coverage, True), claims.thresholds(config)) or "holds"


def _claims_for_jev(config: Config) -> Iterator[_LiveCase]:
    for text, code, verdict in known_cases.CLAIMS:
        request = Request({"claim": text, "evidence": [{"source": "Read example", "text": code}]}, claims.QUESTIONS)
        coverage = len(terms(text) & terms(code)) / len(terms(text))
        yield _LiveCase("claims", text, verdict or "holds", request, partial(_claim_verdict, coverage, config))


def _answered(judge: Judge) -> Iterator[Scored]:
    """The guard in code is left out, so that the score is the judge's own. The cases share one conversation."""
    cases = known_cases.QUESTIONS
    said = [UserStatement("message", case[0], number=number) for number, case in enumerate(cases)]
    asked = [Question(text, "", [Option(label, "") for label in labels], False) for _, text, labels, _ in cases]
    for ruling, (_, text, _, answer) in zip(deciding.by_judge(asked, Context(said), judge, False), cases, strict=True):
        got = ruling.pick if ruling.verdict == "answer" else "to the user" if ruling.numbers else ruling.why
        yield Scored("ask", text, answer or "to the user", got)


def _failed(error: JudgeError) -> str:
    return f"failed ({error.cause})"


def _asked(cases: list[_LiveCase], judge: Judge) -> Iterator[Scored]:
    for case, result in zip(cases, judge.ask_all([case.request for case in cases]), strict=True):
        got = _failed(result) if isinstance(result, JudgeError) else case.read(result)
        yield Scored(case.hook, case.text, case.expected, got)


def _read(code: str, judge: Judge) -> Iterator[Scored]:
    """A reader gets the claims about one text as one answer, in a turn that read that text."""
    cases = [(text, verdict) for text, evidence, verdict in known_cases.CLAIMS if evidence == code]
    call = Call("example", "Read", "read", "")
    call.path, call.output, call.status = "example", code, "ok"
    conversation = Conversation("", [call], 0, 0, [], False, False, False, "", "")
    report = new_report(judge)
    judge.failures.clear()
    check("\n\n".join(text for text, _ in cases), conversation, os.devnull, judge, report, Policy())
    for (text, verdict), claim in zip(cases, report.claims, strict=True):
        found = "a fault" if claim.verdict or claim.minor else "holds"
        got = next(map(_failed, judge.failures.values()), found)
        yield Scored("claims", text, "a fault" if verdict else "holds", got)


def _rated(judge: Judge) -> Iterator[Scored]:
    pairs = [(Finding("example", 2, text, "", ""), code) for text, code, _ in known_cases.FINDINGS]
    verdicts = rating.rate_against(pairs, judge, review.thresholds(judge.config))
    for (text, _, dropped), verdict in zip(known_cases.FINDINGS, verdicts, strict=True):
        got = _failed(verdict) if isinstance(verdict, JudgeError) else "drop" if verdict.action == "drop" else "keep"
        yield Scored("review", text, "drop" if dropped else "keep", got)


def run(judge: Judge, config: Config) -> list[Scored]:
    """Each step has the time of one hook run."""
    texts = dict.fromkeys(code for _, code, _ in known_cases.CLAIMS)
    steps = [_read(code, judge) for code in texts] if judge.is_reader else [_asked([*_claims_for_jev(config)], judge)]
    scored: list[Scored] = []
    for step in [*steps, _answered(judge), _rated(judge)]:
        judge.deadline = time.monotonic() + TIMEOUT.of(config)
        scored += step
    return scored


def score(scored: list[Scored]) -> dict[str, dict[str, int]]:
    """For each hook, the cases that the judge got `right`, and how many they are `of`."""
    return {
        hook: {
            "right": sum(case.got == case.expected for case in scored if case.hook == hook),
            "of": sum(case.hook == hook for case in scored),
        }
        for hook in dict.fromkeys(case.hook for case in scored)
    }
