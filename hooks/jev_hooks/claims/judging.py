"""Ask Jev about the claims that the exact checks left: one request a claim, all at once."""

from itertools import groupby
from typing import NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.claims.catalog import Numbers, Thresholds
from jev_hooks.claims.evidence import Evidence
from jev_hooks.claims.passages import passages
from jev_hooks.claims.retrieval import Found, Index, terms
from jev_hooks.claims.rules.base import Flag
from jev_hooks.claims.sentences import Claim
from jev_hooks.judges.gate import Judge, Result
from jev_hooks.text.json_values import encode
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import Question, Request, Response

MOST_JUDGED = 64
#: Bytes for the whole answer, and the bounds on one request's share. A large state degrades Jev's answers.
ANSWER_BYTES = 61_000
REQUEST_BYTES = (5_000, 7_900)
HEADING_CHARS = 320
CONFIRMING_BYTES = 16_000


class Judged(NamedTuple):
    first: Numbers | None = None
    second: Numbers | None = None
    verdict: str = ""
    flag: Flag | None = None
    failure: str = ""


def worth_judging(claim: Claim) -> bool:
    """Not a question, a word of courtesy, or code that is only proposed."""
    if claim.quoted:
        return "plan" not in claim.context_tags and bool(claim.context)
    text = claim.text.rstrip("*_ ")
    return not text.endswith(("?", "？")) and (
        len(terms(text)) > 1 or "`" in text or bool(claim.tags & {"success", "committed", "pushed"})
    )


def request_for(claim: Claim, found: Found, questions: dict[str, Question]) -> Request:
    in_order = sorted(found.passages, key=lambda passage: (passage.source.at, passage.label, passage.order))
    evidence = [
        {"id": source_id, "source": label, "text": "\n…\n".join(passage.text for passage in group)}
        for (source_id, label), group in groupby(in_order, lambda passage: (passage.source.id, passage.label))
    ]
    return Request(
        ({"heading": claim.context} if claim.context else {}) | {"claim": claim.text, "evidence": evidence}, questions
    )


def numbers_of(response: Response, coverage: float, complete: bool) -> Numbers:
    p = response.answers["relation"].probabilities
    return Numbers(
        response.answers["factual"].value, p["supports"], p["contradicts"], p["not_addressed"], coverage, complete
    )


def _numbers(result: Result, found: Found, claim: Claim, complete: bool) -> Numbers | None:
    # Fenced text is often the agent's own draft, so it can be contradicted but never lacks support.
    return None if isinstance(result, JudgeError) else numbers_of(result, found.coverage, complete and not claim.quoted)


def _flag(claim: Claim, found: Found, numbers: Numbers, verdict: str) -> Flag:
    if verdict == "UNSUPPORTED":
        return Flag(
            "UNSUPPORTED",
            f"Jev finds nothing that was read or run that addresses this (P = {numbers.not_addressed:.2f}).",
        )
    why = f"Jev finds that the evidence contradicts this (P = {numbers.contradicts:.2f})."
    wanted = terms(claim.text)
    lines = [(line, passage) for passage in found.passages[:3] for line in passage.text.split("\n")]
    line, passage = max(lines, key=lambda pair: len(terms(pair[0]) & wanted))
    return Flag("CONTRADICTED", why, line, passage.source.label, passage.source.id)


def request_bytes(claims: int) -> int:
    low, high = REQUEST_BYTES
    return max(low, min(high, ANSWER_BYTES // max(1, claims)))


def first_wave(claims: list[Claim], index: Index) -> list[Found]:
    size = request_bytes(len(claims)) - len(encode(catalog.QUESTIONS)) - 100
    return [index.search(claim, size - len(encode([claim.text, claim.context]))) for claim in claims]


def _wave(claims: list[Claim], found: list[Found], questions: dict[str, Question], judge: Judge) -> list[Result]:
    return judge.ask_all([request_for(claim, hits, questions) for claim, hits in zip(claims, found, strict=True)])


def _cause(result: Result) -> str:
    return result.cause if isinstance(result, JudgeError) else ""


def judge_claims(claims: list[Claim], evidence: Evidence, judge: Judge, limits: Thresholds) -> list[Judged]:
    claims = [claim._replace(context=judge.redact(claim.context)[-HEADING_CHARS:]) for claim in claims]
    pool, all_sent = passages(evidence, judge.redact)
    index = Index(pool)
    # The agent may have read it in a picture, or in a turn that is past the window.
    complete = all_sent and evidence.conversation.whole and not (evidence.has_holes or evidence.has_pictures)
    found = first_wave(claims, index)
    judged = [
        Judged(_numbers(result, hits, claim, complete), failure=_cause(result))
        for result, hits, claim in zip(_wave(claims, found, catalog.QUESTIONS, judge), found, claims, strict=True)
    ]
    doubts = {at: catalog.verdict(one.first, limits) for at, one in enumerate(judged) if one.first}
    # A contradiction needs a line to show for it.
    doubted = [at for at, doubt in doubts.items() if doubt == "UNSUPPORTED" or (doubt and found[at].passages)]
    wider = [index.search(claims[at], CONFIRMING_BYTES) for at in doubted]
    again = _wave([claims[at] for at in doubted], wider, catalog.CONFIRMING_QUESTIONS, judge)
    for at, hits, result in zip(doubted, wider, again, strict=True):
        first, second = judged[at].first, _numbers(result, hits, claims[at], complete)
        verdict = catalog.confirmed_verdict(first, second, limits) if first else ""
        flag = _flag(claims[at], hits, second, verdict) if second and verdict else None
        judged[at] = Judged(first, second, verdict, flag, _cause(result))
    return judged
