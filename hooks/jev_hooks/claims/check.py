"""The claim check from end to end: the rules first, then the judge if there is one."""

from functools import cached_property
from typing import TYPE_CHECKING

from jev_hooks.claims import catalog
from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import LONGEST_ANSWER, LONGEST_CLAIM, MAX_CLAIMS, REPORT, Claim
from jev_hooks.claims.assertions.model import Finished, Performed, Required, Requirement
from jev_hooks.claims.policy import Policy, load
from jev_hooks.claims.report import Report
from jev_hooks.judges.gate import Judge
from jev_hooks.privacy.screen import Screen
from jev_hooks.text.display import plural
from jev_hooks.transcript.model import Call, Conversation

if TYPE_CHECKING:
    from jev_hooks.claims.engine import Engine

#: Words of success, and flags that take the text from a file.
_MESSAGE_CUES = ("pass", "green", "clean", "succe", "builds", "compiles", "no err", "✅", "通", "成功", "-file", " -f ")
_CHANGE_CUES = ("> ", "sed -i", "commit ", "--no-verify")
#: The output of anything that failed behind a pipe holds one of these, in some letter case.
_FAILURE_CUES = (
    "fail",
    "err",
    "fatal",
    "reject",
    "conflict",
    "abort",
    "found",
    "issue",
    "problem",
    "!!!",
    "invalid",
    '"ok"',
)


def left_out_of(statement: Statement) -> list[str]:
    """What a limit kept of the answer from being checked."""
    claims = f"{plural(statement.left_out, 'claim')} past {MAX_CLAIMS}, or over {LONGEST_CLAIM} characters"
    middle = f"the middle of an answer of over {LONGEST_ANSWER} characters"
    return [what for what, holds in ((claims, statement.left_out), (middle, statement.is_cut)) if holds]


def _left_out(conversation: Conversation) -> list[str]:
    this_turn = ", with part of this turn" if conversation.turn_cut else ""
    start = [f"the first {conversation.start} bytes of the transcript{this_turn}"] if conversation.start else []
    return [*conversation.gaps, *start]


def _why_not_examined(claim: Claim) -> str:
    moods = [clause.mood for clause in claim.clauses] or [claim.mood]
    return "No rule reads such a claim." if REPORT in moods else f"It is {moods[0]}."


def new_report(judge: Judge) -> Report:
    return Report(judge.redact, catalog.MUTE.names(judge.config))


def is_summary(line: str) -> bool:
    """Whether a line is a check's own summary, which may be shown even of an output that is withheld."""
    from jev_hooks.claims.programs.entry import KINDS
    from jev_hooks.claims.programs.output import summaries

    return any(summaries(line, kind) for kind in KINDS)


def _demand(required: tuple[Requirement, ...], statement: Statement) -> None:
    """Add the project's requirements to the claim that says that the work is done, or else to the first report."""
    if not required or not statement.is_readable or statement.awaits_answer:
        return
    finishing = [at for at, own in enumerate(statement.assertions) if any(isinstance(one, Finished) for one in own)]
    reporting = [at for at, claim in enumerate(statement.claims) if claim.reports and claim.form != "heading"]
    for at in (finishing + reporting)[:1]:
        statement.assertions[at].append(Required(required))


def may_hold_claim(call: Call) -> bool:
    """A quick look for a commit message or a pull request's body that speaks of success."""
    text = (call.command or call.arguments).lower()
    is_writing = "commit" in text or "pr " in text or "mr " in text or "_request" in call.tool
    return is_writing and any(cue in text for cue in _MESSAGE_CUES)


def _may_have_changed(call: Call) -> bool:
    """A quick look for an edit, or for git's hooks being set aside."""
    return call.kind in ("edit", "write") or any(cue in call.command for cue in _CHANGE_CUES)


def _may_have_failed(conversation: Conversation) -> bool:
    """A quick look for a failure in this turn or the last."""
    calls = [call for call in conversation.calls if call.turn <= 1 and call.kind in ("shell", "other")]
    outputs = (f"{call.output}{call.job_output}".lower() for call in calls)
    has_failed = any("failed" in (call.status, call.job_status) for call in calls)
    return has_failed or any(cue in output for output in outputs for cue in _FAILURE_CUES)


class ClaimCheck:
    """It fills in the report. Most answers never load the ledger or the rules."""

    def __init__(
        self,
        answer: str,
        conversation: Conversation,
        project: str,
        judge: Judge,
        report: Report,
        policy: Policy | None = None,
        *,
        is_live: bool = False,
    ) -> None:
        self.statement, self.policy = Statement(answer), policy or load(judge.config, project)
        self._conversation, self._project, self._judge, self._report = conversation, project, judge, report
        #: The turn has only just ended, so the disk may be asked.
        self._is_live = is_live
        self.screen = Screen(conversation, judge.redact, is_summary)
        report.redact, report.quote = self.screen.redact, self.screen.quoted
        report.muted, report.mistakes = report.muted | self.policy.muted, self.policy.all_mistakes()

    @cached_property
    def engine(self) -> "Engine":
        from jev_hooks.claims.engine import Engine
        from jev_hooks.claims.ledger import Ledger

        ledger = Ledger(self._conversation, self._project, self.policy.checks, self._is_live)
        return Engine(self.statement, ledger, self._report.muted)

    def apply_rules(self, ends_turn: bool = False) -> None:
        """With `ends_turn`, also find the bad news that the turn ends with."""
        statement, report = self.statement, self._report
        report.left_out += [*_left_out(self._conversation), *left_out_of(statement)]
        for claim in statement.claims:
            report.add(claim.text, _why_not_examined(claim))
        _demand(self.policy.required, statement)
        has_claim = any(not isinstance(one, Performed) for own in statement.assertions for one in own)
        calls = [call for call in self._conversation.calls if not call.turn]
        has_message, has_failure = any(map(may_hold_claim, calls)), _may_have_failed(self._conversation)
        has_news = ends_turn and (has_failure or any(map(_may_have_changed, calls)))
        if has_claim or has_message or has_failure or has_news:
            from jev_hooks.claims import examining

            examining.apply_rules(self.engine, report)
            if has_message:
                examining.apply_to_messages(self.engine.ledger, report)
            if has_news:
                examining.tell_problems(self.engine, report)
            report.mistakes = self.policy.all_mistakes()

    def write_receipt(self) -> None:
        from jev_hooks.claims import receipt

        if self._report.receipt is None:
            self._report.set_receipt(*receipt.of(self.engine.ledger))

    def ask_judge(self) -> None:
        from jev_hooks.claims.judged import jev, reader
        from jev_hooks.claims.judged.context import JudgeContext, asserts_something

        # A long turn takes seconds to learn from. The rules have run by now, so their flags stand if time runs out.
        self.screen.learn_all()
        self.write_receipt()
        if asserts_something(self.statement) or self.policy.rules:
            context = JudgeContext(self.engine, self.screen, self.policy, self._report, self._judge)
            (reader if self._judge.is_reader else jev).ask_judge(context, self._report, self._judge)


def check(
    answer: str, conversation: Conversation, project: str, judge: Judge, report: Report, policy: Policy | None = None
) -> ClaimCheck:
    """The whole check of a past answer, with the judge if it is on. The policy is by default that of the project."""
    claim_check = ClaimCheck(answer, conversation, project, judge, report, policy)
    claim_check.apply_rules(ends_turn=True)
    if report.flagged:
        claim_check.write_receipt()
    if judge.is_on:
        claim_check.ask_judge()
    return claim_check
