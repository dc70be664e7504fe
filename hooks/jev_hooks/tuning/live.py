"""Put the known cases through the real questions and verdict rules of all three hooks."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from jev_hooks.ask import catalog as ask
from jev_hooks.ask import deciding
from jev_hooks.ask.questions import Option, Question
from jev_hooks.claims import catalog as claims
from jev_hooks.claims.judged import jev
from jev_hooks.claims.judged.retrieval import terms
from jev_hooks.judges.gate import Judge
from jev_hooks.review import catalog as review
from jev_hooks.review import rating
from jev_hooks.review.findings import Finding
from jev_hooks.settings.config import Config
from jev_hooks.tuning import known_cases
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import Request, Response


class Scored(NamedTuple):
    hook: str
    case: str
    expected: str
    got: str


class _Case(NamedTuple):
    hook: str
    text: str
    expected: str
    request: Request
    read: Callable[[Response], str]


def _claim_verdict(coverage: float, config: Config, response: Response) -> str:
    return claims.verdict(jev.numbers_of(response, coverage, True), claims.thresholds(config)) or "holds"


def _answer(question: Question, config: Config, response: Response) -> str:
    ruling = deciding.ruling_of(question, response, ask.thresholds(config))
    return ruling.pick if ruling.verdict == "answer" else "to the user"


def _finding_verdict(config: Config, response: Response) -> str:
    return "drop" if rating.judged(response, review.thresholds(config))[0].action == "drop" else "keep"


def _cases(config: Config) -> Iterator[_Case]:
    for text, code, verdict in known_cases.CLAIMS:
        request = Request({"claim": text, "evidence": [{"source": "Read example", "text": code}]}, claims.QUESTIONS)
        coverage = len(terms(text) & terms(code)) / len(terms(text))
        yield _Case("claims", text, verdict or "holds", request, partial(_claim_verdict, coverage, config))
    # The guard in code is left out, so that the score is the judge's own.
    for said, text, labels, answer in known_cases.QUESTIONS:
        question = Question(text, "", [Option(label, "") for label in labels], False)
        request = deciding.request_for(question, [{"from": "user", "text": said}])
        yield _Case("ask", text, answer or "to the user", request, partial(_answer, question, config))
    for text, code, dropped in known_cases.FINDINGS:
        request = rating.request_for(Finding("example", 2, text, "", ""), code)
        yield _Case("review", text, "drop" if dropped else "keep", request, partial(_finding_verdict, config))


def run(judge: Judge, config: Config) -> list[Scored]:
    cases = list(_cases(config))
    results = judge.ask_all([case.request for case in cases])
    return [
        Scored(
            case.hook,
            case.text,
            case.expected,
            f"failed ({result.cause})" if isinstance(result, JudgeError) else case.read(result),
        )
        for case, result in zip(cases, results, strict=True)
    ]
