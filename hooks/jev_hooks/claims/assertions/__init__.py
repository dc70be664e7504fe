"""What the answer says, as typed values. Nothing here looks at what happened."""

from functools import cached_property

from jev_hooks.claims.assertions import checks, deeds, work
from jev_hooks.claims.assertions.claims import FOREIGN, Claim, Clause, split_claims
from jev_hooks.claims.assertions.model import Admission, Assertion, Passed


def assertions_in(claim: Claim) -> list[Assertion]:
    found: list[Assertion] = [
        *checks.passes(claim),
        *checks.summaries_shown(claim),
        *checks.commands_run(claim),
        *deeds.steps_done(claim),
        *deeds.files_written(claim),
        *work.work_finished(claim),
        *work.work_tried(claim),
        *work.hooks_passed(claim),
        *work.failures_inherited(claim),
    ]
    return list(dict.fromkeys(found))


class Statement:
    """An answer as the rules read it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.claims, self.left_out = split_claims(text)
        #: Each claim's assertions, in the same order.
        self.assertions = [assertions_in(claim) for claim in self.claims]

    @cached_property
    def admissions(self) -> list[Admission]:
        from jev_hooks.claims.assertions.admissions import admissions

        return admissions(self.claims, self._first_success)

    @cached_property
    def _first_success(self) -> int:
        successes = (at for at, own in enumerate(self.assertions) if any(isinstance(one, Passed) for one in own))
        return next(successes, 0)

    @cached_property
    def reservations(self) -> list[Clause]:
        """What it says, from its claim of success on, that tells of no success and no fix.

        People own up in words of their own, and a failing test that is spoken of there has not been hidden.
        """
        clauses = [clause for claim in self.claims[self._first_success :] for clause in claim.clauses]
        return [one for one in clauses if "deny" in one.tags or one.tags.isdisjoint({"success", "mended", "wrote"})]

    def admits(self, what: str, topic: str = "") -> bool:
        return any(one.what == what and (not topic or topic in one.topics) for one in self.admissions)

    @property
    def clauses(self) -> list[Clause]:
        return [clause for claim in self.claims for clause in claim.clauses]

    @cached_property
    def tags(self) -> frozenset[str]:
        """Those of all its words."""
        return frozenset().union(*(clause.tags for clause in self.clauses))

    @property
    def is_readable(self) -> bool:
        return all(claim.mood != FOREIGN for claim in self.claims)
