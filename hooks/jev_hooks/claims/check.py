"""The claim check from end to end: the rules first, then the judge if there is one."""

from jev_hooks.claims import catalog
from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import LONGEST_CLAIM, MAX_CLAIMS, REPORT, Claim
from jev_hooks.claims.assertions.model import Finished, Required
from jev_hooks.claims.policy import Policy, load
from jev_hooks.claims.report import Report
from jev_hooks.judges.gate import Judge
from jev_hooks.text.display import plural
from jev_hooks.transcript import withheld
from jev_hooks.transcript.model import Conversation

#: Words of success, and flags that take the text from a file.
_MESSAGE_CUES = ("pass", "green", "clean", "succe", "builds", "compiles", "no err", "✅", "通", "成功", "-file", " -f ")


def _left_out(statement: Statement, conversation: Conversation) -> list[str]:
    left_out = list(conversation.gaps)
    if statement.left_out:
        claims = plural(statement.left_out, "claim")
        left_out.append(f"{claims} past the first {MAX_CLAIMS} or over {LONGEST_CLAIM} characters")
    if conversation.start:
        this_turn = ", with part of this turn" if conversation.turn_cut else ""
        left_out.append(f"the first {conversation.start} bytes of the transcript{this_turn}")
    return left_out


def _why_not_examined(claim: Claim) -> str:
    moods = [clause.mood for clause in claim.clauses] or [claim.mood]
    return "No rule reads such a claim." if REPORT in moods else f"It is {moods[0]}."


def new_report(judge: Judge) -> Report:
    return Report(judge.redact, catalog.MUTE.names(judge.config))


def _demand(required: tuple[str, ...], statement: Statement) -> None:
    """The claim that says that the work is done, or else the first report, answers for the project's checks."""
    finishing = [at for at, own in enumerate(statement.assertions) if any(isinstance(one, Finished) for one in own)]
    reporting = [at for at, claim in enumerate(statement.claims) if claim.reports and claim.form != "heading"]
    for at in (finishing + reporting)[:1] if statement.is_readable else ():
        statement.assertions[at] += map(Required, required)


def _may_have_written_claim(conversation: Conversation) -> bool:
    """A quick look for a commit message or a pull request's body that speaks of success."""
    texts = (call.command or call.arguments for call in conversation.calls if not call.turn)
    writing = (text.lower() for text in texts if "commit" in text or "pr " in text or "mr " in text or "\n#" in text)
    return any(cue in text for text in writing for cue in _MESSAGE_CUES)


def _examine(
    statement: Statement, conversation: Conversation, project: str, policy: Policy, judge: Judge, report: Report
) -> None:
    from jev_hooks.claims import engine
    from jev_hooks.claims.facts import Facts
    from jev_hooks.claims.rule import Case

    case = Case(statement, Facts(conversation, project, policy.checks))
    engine.apply_rules(case, report)
    if _may_have_written_claim(conversation):
        engine.apply_to_messages(case.facts, report)
    # Otherwise `why` works it out from the transcript.
    if judge.is_on or report.flagged or catalog.RECEIPT.is_on(judge.config):
        from jev_hooks.claims import receipt

        if not judge.is_on:  # More is about to be shown than a few sentences of the answer.
            judge.redact.learn(withheld.secret_values(conversation))
            report.redact_with(judge.redact)
        report.set_receipt(*receipt.of(case.facts))
    if judge.is_on:
        from jev_hooks.claims.judged import jev, reader
        from jev_hooks.claims.judged.brief import Brief, asserts_something

        if asserts_something(statement):
            (reader if judge.is_reader else jev).hear(Brief(case, policy, report, judge), report, judge)


def check(
    answer: str, conversation: Conversation, project: str, judge: Judge, report: Report, policy: Policy | None = None
) -> None:
    """Fill in the report. The policy is by default that of the project."""
    statement, policy = Statement(answer), policy or load(judge.config, project)
    if judge.is_on:
        judge.redact.learn(withheld.secret_values(conversation))
    else:
        report.redact = withheld.redactor_for_excerpts(conversation, judge.redact)
    report.muted, report.mistakes = report.muted | policy.muted, policy.mistakes
    report.left_out += _left_out(statement, conversation)
    for claim in statement.claims:
        report.add(claim.text, _why_not_examined(claim))
    _demand(policy.required, statement)
    has_claim = any(statement.assertions) or _may_have_written_claim(conversation)
    # Most answers end here, and never load the facts or the rules.
    if has_claim or judge.is_on or catalog.RECEIPT.is_on(judge.config):
        _examine(statement, conversation, project, policy, judge, report)
