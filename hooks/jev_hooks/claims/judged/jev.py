"""Ask Jev: one request for each claim, each thing that appears nowhere and each project rule, all at once."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.catalog import ClaimNumbers, Stance
from jev_hooks.claims.judged import calls
from jev_hooks.claims.judged.context import JudgeContext, worth_judging
from jev_hooks.claims.judged.passages import Passage
from jev_hooks.claims.judged.retrieval import by_source, fitting
from jev_hooks.claims.judged.suspects import Suspect
from jev_hooks.claims.report import Citation, Report
from jev_hooks.judges.gate import Judge, Result
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json, encode
from jev_hooks.text.terms import terms
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import Question, Request, Response, choice

#: Bytes for the whole answer, and the bounds on one request's share. A large state degrades Jev's answers.
ANSWER_BYTES = 59_000
REQUEST_BYTES = (5_000, 8_000)
CONFIRMING_BYTES = 16_000
HEADING_CHARS = 320
MOST_SUSPECTS = 16
#: How much of the answer and of the calls goes with each of a project's rules.
RULE_SENTENCES, RULE_CALLS, RULE_CALL_CHARS = 30, 60, 5_000
#: How an option that is a call, and not a sentence, starts.
CALL_OPTION = "call "
#: P(supports) from which a claim is called borne out. It decides no block.
SUPPORTED = 0.7


class _ClaimRequest(NamedTuple):
    request: Request
    passages: list[Passage]
    coverage: float


def request_bytes(claims: int) -> int:
    low, high = REQUEST_BYTES
    return max(low, min(high, ANSWER_BYTES // max(1, claims)))


def numbers_of(response: Response, coverage: float, complete: bool) -> ClaimNumbers:
    p = response.answers["relation"].probabilities
    factual = response.answers["factual"].value
    return ClaimNumbers(factual, p["supports"], p["contradicts"], p["not_addressed"], coverage, complete)


def _closest_line(claim: Claim, passages: list[Passage]) -> Citation:
    wanted = terms(claim.text)
    lines = [(line, passage.source) for passage in passages[:3] for line in passage.text.split("\n")]
    line, source = max(lines, key=lambda pair: len(terms(pair[0]) & wanted))
    return Citation(source.label, source.event.id, line)


class _JevCheck:
    def __init__(self, context: JudgeContext, report: Report, judge: Judge) -> None:
        self._context, self._report, self._judge = context, report, judge
        self._limits = catalog.thresholds(judge.config)

    def _heading(self, claim: Claim) -> Json:
        return {"heading": self._judge.redact(claim.context)[-HEADING_CHARS:]} if claim.context else {}

    def _about_claim(self, at: int, questions: dict[str, Question], size: int) -> _ClaimRequest:
        claim = self._context.claims[at]
        state = self._heading(claim) | {"claim": claim.text}
        facts = [{"source": "established by code", "text": fact} for fact in self._context.facts_on(at)]
        search = self._context.search(at)
        passages = fitting(chain(self._context.pinned(at), search), size - len(encode([state, facts, questions])) - 60)
        evidence = [{"id": one.source.event.id, "source": one.label, "text": text} for one, text in by_source(passages)]
        return _ClaimRequest(Request(state | {"evidence": evidence + facts}, questions), passages, search.coverage)

    def _about_suspect(self, suspect: Suspect) -> Request:
        claim = self._context.claims[suspect.at]
        state = self._heading(claim) | {"sentence": claim.text, "thing": suspect.absent}
        return Request(state, catalog.SUSPECT_QUESTIONS)

    def _numbers(self, at: int, asked: _ClaimRequest, result: Result) -> ClaimNumbers | None:
        if isinstance(result, JudgeError):
            self._report.note(at, failure=result.cause)
            return None
        # Fenced text is often the agent's own draft, so it can be contradicted but never lacks support.
        return numbers_of(result, asked.coverage, self._context.is_complete and not self._context.claims[at].is_quoted)

    def _rule_on_suspect(self, suspect: Suspect, result: Result) -> None:
        if isinstance(result, JudgeError) or self._report.claims[suspect.at].is_flagged:
            return
        stance = Stance(min(answer.probabilities["asserts"] for answer in result.answers.values()))
        self._report.note(suspect.at, stance=stance, rule=suspect.rule)
        if catalog.suspect_stands(stance, self._limits):
            why = f"{suspect.fact} Jev reads the claim as asserting it (P = {stance.asserts:.2f})."
            self._report.flag(suspect.at, suspect.rule, "UNSUPPORTED", why, Citation())
            self._report.note(suspect.at, thing=suspect.absent)

    @cached_property
    def _calls(self) -> calls.CallList:
        return calls.listed(self._context, RULE_CALL_CHARS)

    def _about_rule(self, rule: str) -> Request:
        context = self._context
        sentences = {str(at): one_line(context.redact(claim.text)) for at, claim in context.claims.items()}
        sentences = dict(list(sentences.items())[:RULE_SENTENCES])
        made = {f"{CALL_OPTION}{at}": one_line(call) for at, call in list(enumerate(self._calls.made))[-RULE_CALLS:]}
        state = {"rule": rule, "answer": " ".join(sentences.values()), "calls": self._calls.text}
        nearest = choice(catalog.WHICH_SENTENCE, sentences | made)
        return Request(state, catalog.RULE_QUESTIONS | {"sentence": nearest})

    def _rule_on_rule(self, rule: str, result: Result) -> None:
        if isinstance(result, JudgeError):
            return
        stance = Stance(min(result.answers[name].probabilities["breaks"] for name in catalog.RULE_QUESTIONS))
        if not catalog.suspect_stands(stance, self._limits):
            return
        nearest = result.answers["sentence"].choice
        at = int(nearest.removeprefix(CALL_OPTION))
        if nearest.startswith(CALL_OPTION):
            at = self._report.add_call(self._calls.made[at])
        if not self._report.claims[at].is_flagged:
            why = f"Jev finds that this breaks a rule of the project (P = {stance.asserts:.2f})."
            self._report.flag(at, catalog.PROJECT_RULE, "UNSUPPORTED", why, Citation("the project's rule", "", rule))
            self._report.note(at, stance=stance)

    def _is_doubted(self, at: int, asked: _ClaimRequest, result: Result) -> bool:
        """Note Jev's first reading of a claim, and say whether it needs a second."""
        first = self._numbers(at, asked, result)
        self._report.note(at, first=first)
        if first is None or self._report.claims[at].is_flagged:
            return False
        if first.supports >= SUPPORTED:
            self._report.settle(at, "borne out", f"Jev finds that the evidence supports it (P = {first.supports:.2f}).")
        elif self._report.claims[at].status != "borne out":
            self._report.settle(at, "not examined", "Jev's numbers do not settle it.")
        verdict = catalog.verdict(first, self._limits)
        # A contradiction needs a line to show for it.
        return verdict == "UNSUPPORTED" or (verdict == "CONTRADICTED" and bool(asked.passages))

    def _confirm(self, at: int, asked: _ClaimRequest, result: Result) -> None:
        first, second = self._report.claims[at].first, self._numbers(at, asked, result)
        self._report.note(at, second=second)
        if first is None or second is None or not (verdict := catalog.confirmed_verdict(first, second, self._limits)):
            return
        if verdict == "UNSUPPORTED":
            why = f"Jev finds nothing that was read or run that addresses this (P = {second.not_addressed:.2f})."
            cited = Citation()
        else:
            why = f"Jev finds that the evidence contradicts this (P = {second.contradicts:.2f})."
            cited = _closest_line(self._context.claims[at], asked.passages)
        self._report.flag(at, catalog.JUDGE_RULES[verdict], verdict, why, cited)

    def run(self) -> None:
        context = self._context
        asserting = [at for at, claim in context.claims.items() if worth_judging(claim)]
        first = {at: self._about_claim(at, catalog.QUESTIONS, request_bytes(len(asserting))) for at in asserting}
        absent = [one for suspects in context.suspects.values() for one in suspects if one.absent][:MOST_SUSPECTS]
        rules = [rule for rule in context.policy.rules if context.claims or self._calls.made]
        narrow = [*map(self._about_suspect, absent), *map(self._about_rule, rules)]
        results = self._judge.ask_all([*(one.request for one in first.values()), *narrow])
        for suspect, result in zip(absent, results[len(first) :], strict=False):
            self._rule_on_suspect(suspect, result)
        for rule, result in zip(rules, results[len(first) + len(absent) :], strict=True):
            self._rule_on_rule(rule, result)
        doubted = [at for at, result in zip(first, results, strict=False) if self._is_doubted(at, first[at], result)]
        wider = [self._about_claim(at, catalog.CONFIRMING_QUESTIONS, CONFIRMING_BYTES) for at in doubted]
        for at, asked, result in zip(doubted, wider, self._judge.ask_all([one.request for one in wider]), strict=True):
            self._confirm(at, asked, result)


def ask_judge(context: JudgeContext, report: Report, judge: Judge) -> None:
    _JevCheck(context, report, judge).run()
