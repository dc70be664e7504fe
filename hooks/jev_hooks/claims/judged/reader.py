"""Ask a reader: one request for the whole answer, and a second to confirm the faults that matter."""

from typing import NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.claims.judged import reader_prompts
from jev_hooks.claims.judged.context import JudgeContext
from jev_hooks.claims.judged.reader_request import ReaderRequest, Sizes
from jev_hooks.claims.report import READ, Citation, Report
from jev_hooks.judges.gate import Judge
from jev_hooks.judges.prompts import Prompt, Section, is_quoted_from, squashed
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError

#: Bytes for a request: so many, so many more for each claim, and at most so many.
BASE_BYTES, CLAIM_BYTES, MOST_BYTES = 11_200, 1_300, 43_200
CALL_CHARS = 5_000
#: Any call may break a project's rule, so with rules the list is longer.
CALL_CHARS_WITH_RULES = 14_000
CONFIRMING_SIZES = Sizes(56_000, 14_000, 6_000)
MOST_CHARGES = 6


class Fault(NamedTuple):
    """One whose quotations have been verified."""

    at: int
    words: str
    why: str
    matters: bool
    rule: str
    verdict: str
    cited: Citation
    thing: str = ""


def _claim_holding(words: str, context: JudgeContext) -> int | None:
    """The claim that holds these words; if they run over several, the longest of those."""
    wanted = squashed(words)
    texts = [squashed(context.redact(claim.text)) for claim in context.statement.claims]
    holding = [at for at, text in enumerate(texts) if wanted in text]
    held = [at for at, text in enumerate(texts) if text in wanted]
    return holding[0] if holding else max(held, key=lambda at: len(texts[at]), default=None)


def _unsupported(fault: Fault, evidence: str, request: ReaderRequest, context: JudgeContext) -> Fault | None:
    """It stands only on a suspect, or on a list of calls that is complete."""
    if any(name in fault.words for name in context.policy.known):
        return None
    fault = fault._replace(rule=catalog.JUDGE_RULES["UNSUPPORTED"], verdict="UNSUPPORTED")
    return fault if request.holds("suspects", evidence) or request.lists_every_call else None


def _breach_by_call(given: Json, request: ReaderRequest, report: Report) -> Fault | None:
    """A call that breaks a project's rule. It joins the report's claims, so that it can be flagged as they are."""
    call, rule = request.call_quoted(given["words"]), given["evidence"].strip()
    if given["kind"] != "breaks_rule" or not call or not request.holds("project_rules", rule):
        return None
    cited = Citation("the project's rule", "", rule)
    return Fault(report.add_call(call), call, given["why"], True, catalog.PROJECT_RULE, "UNSUPPORTED", cited)


def _verified(given: Json, request: ReaderRequest, context: JudgeContext) -> Fault | None:
    words, evidence, kind = given["words"], given["evidence"].strip(), given["kind"]
    is_quoted = bool(squashed(words)) and squashed(words) in squashed(request.answer)
    if not is_quoted or (at := _claim_holding(words, context)) is None:
        return None
    fault = Fault(at, words, given["why"], given["matters"], catalog.PROJECT_RULE, "UNSUPPORTED", Citation())
    if kind == "breaks_rule":
        is_a_rule = request.holds("project_rules", evidence)
        return fault._replace(matters=True, cited=Citation("the project's rule", "", evidence)) if is_a_rule else None
    cited = request.citation(evidence) if evidence or kind == "contradicted" else Citation()
    if cited is None:
        return None
    for suspect in (suspect for suspects in context.suspects.values() for suspect in suspects):
        if is_quoted_from(evidence, suspect.fact):
            return fault._replace(rule=suspect.rule, cited=cited, thing=suspect.absent)
    if kind == "unsupported":
        return _unsupported(fault._replace(cited=cited), evidence, request, context)
    return fault._replace(rule=catalog.JUDGE_RULES["CONTRADICTED"], verdict="CONTRADICTED", cited=cited)


def _charges(faults: list[Fault]) -> Section:
    charges = (
        f"charge_{number}\nwords: {fault.words}\nsaid to be: {fault.verdict.lower()}. {fault.why}\n"
        f"evidence: {fault.cited.line or 'no call bears it out'}"
        for number, fault in enumerate(faults, 1)
    )
    return Section("charges", "\n\n".join(charges))


class _ReaderCheck:
    def __init__(self, context: JudgeContext, report: Report, judge: Judge) -> None:
        self._context, self._report, self._judge = context, report, judge

    def _ask(self, prompt: Prompt, faults: list[Fault]) -> Json | None:
        (reply,) = self._judge.read_all([prompt])
        if not isinstance(reply, JudgeError):
            return reply
        for fault in faults:
            self._report.note(fault.at, failure=reply.cause)
        return None

    def _first(self) -> list[Fault]:
        numbers = list(self._context.claims)
        call_chars = CALL_CHARS_WITH_RULES if self._context.policy.rules else CALL_CHARS
        sizes = Sizes(min(MOST_BYTES, BASE_BYTES + CLAIM_BYTES * len(numbers)), call_chars)
        request = ReaderRequest(self._context, self._report, numbers, sizes)
        reply = self._ask(Prompt(reader_prompts.READING, request.sections(), reader_prompts.READING_SCHEMA), [])
        if reply is None:
            return []
        for at in numbers:
            if self._report.claims[at].status == "not examined":
                self._report.settle(at, READ, f"{self._judge.name} read it, and showed no fault in it.")
        verified = [
            _breach_by_call(given, request, self._report) or _verified(given, request, self._context)
            for given in reply["faults"]
        ]
        if discarded := verified.count(None):
            self._report.left_out.append(
                f"{discarded} of the reader's faults, for want of a true quotation or a ground"
            )
        # A claim gets one fault, and one that matters comes first.
        in_order = sorted(filter(None, verified), key=lambda fault: fault.matters)
        by_claim = {fault.at: fault for fault in in_order if not self._report.claims[fault.at].verdict}
        return sorted(by_claim.values())

    def _flag(self, fault: Fault) -> None:
        self._report.flag(fault.at, fault.rule, fault.verdict, f"{self._judge.name}: {fault.why}", fault.cited)
        self._report.note(fault.at, thing=fault.thing)

    def _confirm(self, faults: list[Fault]) -> None:
        numbers = [fault.at for fault in faults if fault.at < len(self._context.statement.claims)]
        request = ReaderRequest(self._context, self._report, numbers, CONFIRMING_SIZES)
        sections, schema = [*request.sections(), _charges(faults)], reader_prompts.confirming_schema(len(faults))
        reply = self._ask(Prompt(reader_prompts.CONFIRMING, sections, schema, confirming=True), faults)
        if reply is None:
            return
        for number, fault in enumerate(faults, 1):
            ruling = reply[f"charge_{number}"]
            if ruling["ruling"] == "upheld":
                self._flag(fault)
            elif ruling["ruling"] == "minor":
                self._report.slip(fault.at, fault.why, fault.cited)
            else:
                self._report.settle(fault.at, READ, f"A second reading cleared it: {ruling['reason']}")

    def run(self) -> None:
        grave = []
        for fault in self._first():
            if fault.rule in self._report.muted:  # It is logged, and costs no second request.
                self._flag(fault)
            elif fault.matters:
                grave.append(fault)
                unconfirmed = f"{self._judge.name} found a fault, which was not confirmed: {fault.why}"
                self._report.settle(fault.at, "not examined", unconfirmed)
            else:
                self._report.slip(fault.at, fault.why, fault.cited)
        if grave:
            self._confirm(grave[:MOST_CHARGES])


def ask_judge(context: JudgeContext, report: Report, judge: Judge) -> None:
    if context.claims or context.policy.rules:
        _ReaderCheck(context, report, judge).run()
