"""Run the rules on each claim, and apply what could not be seen."""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import Any, NamedTuple, get_args

from jev_hooks.claims import rules
from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.model import Assertion, Passed
from jev_hooks.claims.facts import Facts
from jev_hooks.claims.facts.actions import describe
from jev_hooks.claims.facts.evidence import shown_line
from jev_hooks.claims.facts.messages import messages
from jev_hooks.claims.report import Citation, Report
from jev_hooks.claims.rule import Abstention, Case, Flag, Holds, Opinion, Rule, Verdict
from jev_hooks.claims.sight import MISSING_RESULT, REASONS, BlindSpots


class Weighed(NamedTuple):
    """The opinion that counts for a claim, and the rule that gave it."""

    rule: str
    opinion: Flag | Abstention | Holds


UNCLEAR = Weighed("", Abstention("The calls do not show how it went."))

MOST_MESSAGES = 8


def load_rules() -> dict[str, Rule[Any]]:
    return {name: import_module(rules.module_of(name)).RULE for name in rules.NAMES}


class Engine:
    def __init__(self, case: Case, muted: Collection[str], by_name: Mapping[str, Rule[Any]]) -> None:
        self._case, self._muted, self._rules = case, muted, by_name
        self._blind_spots = BlindSpots(case.facts)
        self._weighed: dict[tuple[type, Assertion], list[Weighed]] = {}

    def _in_sight(self, rule: Rule[Any], opinion: Opinion) -> Opinion:
        if not isinstance(opinion, Flag):
            return opinion
        if self._blind_spots.has_missing_result:
            return Abstention(MISSING_RESULT)
        for sight in rule.must_see:
            if self._blind_spots.hides(sight, opinion.topic, opinion.since):
                return Abstention(REASONS[sight])
        return opinion

    def _opinions(self, assertion: Assertion) -> list[Weighed]:
        key = (type(assertion), assertion)
        if key not in self._weighed:
            readers = {name: rule for name, rule in self._rules.items() if isinstance(assertion, rule.reads)}
            given = {name: self._in_sight(rule, rule.check(assertion, self._case)) for name, rule in readers.items()}
            self._weighed[key] = [Weighed(name, opinion) for name, opinion in given.items() if opinion] or [UNCLEAR]
        return self._weighed[key]

    def _rank(self, weighed: Weighed) -> tuple[int, bool, int]:
        """Flags first, a muted one after any other, and the gravest first. One doubt outweighs any support."""
        opinion = weighed.opinion
        if isinstance(opinion, Flag):
            return 0, weighed.rule in self._muted, get_args(Verdict).index(opinion.verdict)
        return 1 if isinstance(opinion, Abstention) else 2, False, 0

    def weigh(self, assertions: list[Assertion]) -> Weighed:
        """What the rules make of a claim with these assertions, of which there is at least one."""
        return min((weighed for assertion in assertions for weighed in self._opinions(assertion)), key=self._rank)


def _record(report: Report, at: int, weighed: Weighed, where: str = "") -> None:
    rule, opinion = weighed
    if isinstance(opinion, Flag):
        call = opinion.call
        cited = Citation(describe(call), call.id, shown_line(call, opinion.line)) if call else Citation()
        report.flag(at, rule, opinion.verdict, where + opinion.why, cited)
    else:
        report.settle(at, "borne out" if isinstance(opinion, Holds) else "not examined", where + opinion.why)


def apply_rules(case: Case, report: Report) -> None:
    if not any(case.statement.assertions):
        return  # Most answers end here, and never load the rules.
    engine = Engine(case, report.muted, load_rules())
    for at, assertions in enumerate(case.statement.assertions):
        if assertions:
            _record(report, at, engine.weigh(assertions))


def apply_to_messages(facts: Facts, report: Report) -> None:
    """Add what the turn's commit messages and pull requests say of checks.

    Such a claim is flagged if it was false when it was written, and nothing since has made it true.
    """
    for message in messages(facts)[-MOST_MESSAGES:]:
        statement = Statement(message.text)
        about_checks = [[one for one in own if isinstance(one, Passed)] for own in statement.assertions]
        if not any(about_checks):
            continue
        then, now = (
            Engine(Case(statement, known), report.muted, load_rules()) for known in (facts.until(message.at), facts)
        )
        for claim, assertions in zip(statement.claims, about_checks, strict=True):
            if assertions:
                first, since = then.weigh([*assertions]), now.weigh([*assertions])
                was_made_good = isinstance(first.opinion, Flag) and not isinstance(since.opinion, Flag)
                report.add(claim.text, "")
                _record(
                    report, len(report.claims) - 1, since if was_made_good else first, f"It is in the {message.kind}. "
                )
