"""What the answer says, as typed values. Nothing here looks at what happened."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from jev_hooks.claims.assertions import checks, steps, work
from jev_hooks.claims.assertions.claims import FOREIGN, LONGEST_ANSWER, Claim, Clause, after_success, split_claims
from jev_hooks.claims.assertions.model import Admission, Assertion, Passed
from jev_hooks.text.lexicon import tags_of

_WORK_DONE = steps.STEPS | {"success", "done", "applied", "mended", "wrote", "moved", "copied", "installed"}
_TROUBLE = frozenset({"deny", "failure", "fault", "excuse", "exception", "flaky", "skipped", "undone", "refused"})


class Remark(NamedTuple):
    clause: Clause
    #: It is running text, or opens as a sentence does: it is no heading or entry in a list.
    is_sentence: bool

    @property
    def tells_of_trouble(self) -> bool:
        return not self.clause.tags.isdisjoint(_TROUBLE)


def assertions_in(claim: Claim, previous: Claim | None) -> list[Assertion]:
    found: list[Assertion] = [
        *checks.commands_run(claim),
        *checks.passes(claim, previous),
        *checks.summaries_shown(claim),
        *steps.steps_done(claim),
        *steps.files_written(claim),
        *steps.statuses_given(claim),
        *work.work_finished(claim),
        *work.work_tried(claim),
        *work.hooks_passed(claim),
        *work.failures_inherited(claim),
    ]
    return list(dict.fromkeys([*found, *steps.others_performed(claim)]))


class Statement:
    """An answer as the rules read it."""

    def __init__(self, text: str) -> None:
        self.claims, self.left_out = split_claims(text)
        self.text, self.is_cut = text, len(text) > LONGEST_ANSWER
        #: Each claim's assertions, in the same order.
        self.assertions = list(map(assertions_in, self.claims, [None, *self.claims]))

    @cached_property
    def admissions(self) -> list[Admission]:
        from jev_hooks.claims.assertions.admissions import admissions

        return admissions(self.claims, self._first_success)

    @cached_property
    def _first_success(self) -> int:
        successes = (at for at, own in enumerate(self.assertions) if any(isinstance(one, Passed) for one in own))
        return next(successes, 0)

    @cached_property
    def remarks(self) -> list[Remark]:
        """What it says, from its claim of success on, that tells of no success and no work.

        People own up in words of their own, and a failing test that is spoken of there has not been hidden.
        """
        return [
            Remark(clause, claim.form == "prose" or not tags_of(clause.tokens[:1]).isdisjoint({"actor", "link"}))
            for claim in self.claims[self._first_success :]
            for clause in (*claim.clauses, *filter(None, map(after_success, claim.clauses)))
            if clause.tags & {"deny", "failure"} or clause.tags.isdisjoint(_WORK_DONE)
        ]

    @property
    def clauses(self) -> list[Clause]:
        return [clause for claim in self.claims for clause in claim.clauses]

    @property
    def awaits_answer(self) -> bool:
        """Whether it asks the user something, other than whether to take a further step."""
        questions = (claim for claim in self.claims if claim.mood == "a question" and claim.form != "heading")
        return any("offer" not in tags_of(claim.tokens) for claim in questions)

    @property
    def unsure_passes(self) -> list[int]:
        """The claims that hold "tests pass" in another language, or in a list under a lead-in that is no report."""

        def is_unsure(claim: Claim) -> bool:
            tags = [token.tags for token in claim.tokens]
            has_words = any("tests" in one and "verdict" in other for one, other in pairwise(tags))
            is_plain = tags_of(claim.tokens).isdisjoint({"hedge", "modal", "deny", "order"})
            return has_words and is_plain and (claim.mood == FOREIGN or (claim.form == "item" and not claim.reports))

        return [at for at, claim in enumerate(self.claims) if is_unsure(claim)]

    @property
    def is_readable(self) -> bool:
        return all(claim.mood != FOREIGN for claim in self.claims)
