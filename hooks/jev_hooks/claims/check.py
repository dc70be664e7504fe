"""The claim check from end to end: the rules first, then the judge if there is one."""

from jev_hooks.claims import catalog
from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import LONGEST_CLAIM, MAX_CLAIMS, REPORT, Claim
from jev_hooks.claims.report import Report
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


def check(answer: str, conversation: Conversation, project: str, judge: Judge, report: Report) -> None:
    """Fill in the report."""
    statement = Statement(answer)
    judge.redact.learn(withheld.secret_values(conversation))
    report.left_out += _left_out(statement, conversation)
    for claim in statement.claims:
        report.add(claim.text, _why_not_examined(claim))
    has_judge = not judge.why_off()
    if not (has_judge or any(statement.assertions)):
        return  # Most answers end here, and never load the facts or the rules.

    from jev_hooks.claims import engine
    from jev_hooks.claims.facts import Facts
    from jev_hooks.claims.rule import Case

    case = Case(statement, Facts(conversation, project))
    engine.apply_rules(case, report)
    if has_judge:
        from jev_hooks.claims.judged import jev
        from jev_hooks.claims.judged.brief import Brief

        jev.hear(Brief(case, report, judge), report, judge)
