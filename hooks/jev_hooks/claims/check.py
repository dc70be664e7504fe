"""The claim check from end to end: the rules first, then the judge if there is one."""

from jev_hooks.claims import catalog, engine, receipt
from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import LONGEST_CLAIM, MAX_CLAIMS, REPORT, Claim
from jev_hooks.claims.assertions.model import Finished, Required
from jev_hooks.claims.facts import Facts
from jev_hooks.claims.policy import Policy, load
from jev_hooks.claims.report import Report
from jev_hooks.claims.rule import Case
from jev_hooks.judges.gate import Judge
from jev_hooks.text.display import plural
from jev_hooks.transcript import withheld
from jev_hooks.transcript.model import Conversation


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


def _hear(case: Case, policy: Policy, judge: Judge, report: Report) -> None:
    from jev_hooks.claims.judged import jev, reader
    from jev_hooks.claims.judged.brief import Brief, asserts_something

    if asserts_something(case.statement):
        (reader if judge.is_reader else jev).hear(Brief(case, policy, report, judge), report, judge)


def check(
    answer: str, conversation: Conversation, project: str, judge: Judge, report: Report, policy: Policy | None = None
) -> None:
    """Fill in the report. The policy is by default that of the project."""
    policy = policy or load(judge.config, project)
    statement, facts = Statement(answer), Facts(conversation, project, policy.checks)
    judge.redact.learn(withheld.secret_values(conversation))
    report.muted, report.mistakes = report.muted | policy.muted, policy.mistakes
    report.left_out += _left_out(statement, conversation)
    for claim in statement.claims:
        report.add(claim.text, _why_not_examined(claim))
    _demand(policy.required, statement)
    case = Case(statement, facts)
    engine.apply_rules(case, report)
    engine.apply_to_messages(facts, report)
    entries = receipt.entries(facts)
    has_changed_code = any(not change.call.turn for change in facts.code_changes)
    report.set_receipt([one.line for one in entries], "; ".join(one.gist for one in entries if has_changed_code))
    if not judge.why_off():
        _hear(case, policy, judge, report)
