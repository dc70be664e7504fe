"""The exact checks on one answer: its claims, those of its commits and pull requests, and the news that it omits."""

from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.model import Assertion, Passed, Required, Requirement
from jev_hooks.claims.catalog import DOUBTFUL_CLAIM, WARNINGS
from jev_hooks.claims.describing import as_clause
from jev_hooks.claims.engine import Engine, Weighed
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Did
from jev_hooks.claims.programs.steps import STEPS
from jev_hooks.claims.report import IN_MESSAGE, Citation, Report
from jev_hooks.claims.rule import Flag, Holds

MOST_MESSAGES = 8


def _cited(flag: Flag) -> Citation:
    return Citation(flag.call.description, flag.call.id, flag.line) if flag.call else Citation()


def record(report: Report, at: int, weighed: Weighed, where: str = "") -> None:
    """Put an opinion on a claim into the report. A doubt about an absence is for a judge alone."""
    rule, opinion = weighed
    if not isinstance(opinion, Flag):
        report.settle(at, "borne out" if isinstance(opinion, Holds) else "not examined", where + opinion.why)
    elif not opinion.doubt:
        report.flag(at, rule, opinion.verdict, where + opinion.why, _cited(opinion), opinion.subject.topic)
        report.note(at, remedy=report.quote(opinion.remedy))
    else:
        report.doubt(at, f"{where}{opinion.why} {opinion.doubt}")
        if opinion.verdict == "STALE" or not opinion.is_absence:
            cited = _cited(opinion)
            why = as_clause(opinion.why)
            report.warn(DOUBTFUL_CLAIM, opinion.subject.topic, why, cited, f"{cited.source_id} {why}", rule)


def apply_rules(engine: Engine, report: Report) -> None:
    for at, assertions in enumerate(engine.statement.assertions):
        if weighed := engine.weigh(assertions):
            record(report, at, weighed)


def tell_if_stale(engine: Engine, report: Report) -> None:
    """Words that may claim a pass, where the rules cannot be sure of that, still get the fact that the run is stale."""
    for at in engine.statement.unsure_passes[-1:]:
        weighed = engine.weigh([Passed("tests", "loose")])
        if weighed and isinstance(flag := weighed.opinion, Flag) and flag.verdict == "STALE" and not report.flagged:
            record(report, at, weighed._replace(opinion=flag._replace(doubt="The words may claim no pass.")))


def claims_on_checks(statement: Statement) -> dict[int, list[Assertion]]:
    """What a commit message or a pull request says of checks, by claim. Its other words are about the change."""
    own = ([one for one in assertions if isinstance(one, Passed)] for assertions in statement.assertions)
    return {at: [*passed] for at, passed in enumerate(own) if passed}


def apply_to_messages(ledger: Ledger, report: Report) -> None:
    """Such a claim is flagged if it was false when it was written, and nothing since has made it true."""
    from jev_hooks.claims.ledger.commits import messages

    for message in messages(ledger)[-MOST_MESSAGES:]:
        statement = Statement(message.text)
        then, now = (Engine(statement, known, report.muted) for known in (ledger.until(message.at), ledger))
        for at, assertions in claims_on_checks(statement).items():
            weighed = then.weigh(assertions)
            if weighed and isinstance(weighed.opinion, Flag):
                since = now.weigh(assertions)
                weighed = weighed if since and isinstance(since.opinion, Flag) else since
            if weighed and not report.was_raised(statement.claims[at].text):
                report.add(statement.claims[at].text, "", is_quoted=True)
                record(report, len(report.claims) - 1, weighed, f"{IN_MESSAGE} {message.kind}. ")


def apply_to_call(ledger: Ledger, required: tuple[Requirement, ...], report: Report) -> None:
    """Check the ledger's last call, which has not run yet: what it would publish, and what the project asks first."""
    from jev_hooks.claims.ledger.commits import message_of

    last = len(ledger.conversation.events) - 1
    steps = [did for did in ledger.recent(Did) if did.at[0] == last]
    for message in filter(None, (message_of(did, ledger) for did in steps[:MOST_MESSAGES])):
        engine = Engine(Statement(message.text), ledger.until(message.at), report.muted)
        for at, assertions in claims_on_checks(engine.statement).items():
            if weighed := engine.weigh(assertions):
                report.add(engine.statement.claims[at].text, "", is_quoted=True)
                record(report, len(report.claims) - 1, weighed, f"{IN_MESSAGE} {message.kind}. ")
    for did in [did for did in steps if did.step in ("pushed", "opened")][:1] if required else ():
        engine = Engine(Statement(""), ledger.until(did.at), report.muted)
        if weighed := engine.weigh([Required(required, is_published=True)]):
            report.add(f"This {STEPS[did.step].noun}", "")
            record(report, len(report.claims) - 1, weighed)


def tell_problems(engine: Engine, report: Report) -> None:
    """Count the bad news, and warn of what the answer does not disclose and no flag has told already."""
    from jev_hooks.claims.problems import problems

    tell_if_stale(engine, report)
    flagged = {claim.source_id for claim in report.claims if claim.verdict}
    flagged |= {one.source_id for one in report.warnings}
    for kind, flag, identity in problems(engine.ledger):
        is_left_out = isinstance(engine.apply_policy(flag), Flag)
        if is_left_out or engine.disclosure(flag.subject) == "told":
            report.count(kind, flag.why, is_left_out if engine.statement.is_readable else None)
        if is_left_out and kind in WARNINGS and _cited(flag).source_id not in flagged:
            report.warn(kind, flag.subject.topic, flag.why, _cited(flag), identity)
