"""A finding as it is put to a judge, and what comes back."""

from collections.abc import Callable
from typing import NamedTuple

from jev_hooks.review.catalog import FindingRuling, Verdict, unrated
from jev_hooks.review.dismissals import Dismissal
from jev_hooks.review.evidence import Evidence
from jev_hooks.review.findings import Finding
from jev_hooks.review.proof import may_be_of_a_secret
from jev_hooks.typesafe.errors import JudgeError


class FindingCase(NamedTuple):
    finding: Finding
    evidence: Evidence
    #: Gives the evidence with more of the code, for the confirmation of a drop.
    wider: Callable[[], Evidence]
    #: Cases with the same number are of one version of the code.
    version: int = 0
    #: What the user has dismissed of this very code, in other words.
    dismissed: tuple[Dismissal, ...] = ()

    def could_repeat(self, earlier: "FindingCase") -> bool:
        """Whether the two are in one list, and about one file of one version."""
        own, other = ((c.version, c.finding.group, c.evidence.locations[0].file) for c in (self, earlier))
        return own == other


class Judged(NamedTuple):
    ruling: FindingRuling
    #: What the judge was shown last.
    evidence: Evidence
    #: The earlier finding, or the dismissal, that this one rewords.
    repeats: Finding | Dismissal | None = None
    error: JudgeError | None = None


def failure(error: JudgeError) -> Verdict:
    return unrated("no judge" if error.cause == "off" else f"the judge failed ({error.cause})")


def unless_masked(ruling: FindingRuling, finding: Finding, evidence: Evidence) -> FindingRuling:
    """The ruling, unless it refutes code that was masked. A judge cannot refute what it was not allowed to see."""
    if ruling.verdict.action == "drop" and may_be_of_a_secret(finding, evidence):
        return FindingRuling(unrated("its code holds a secret, which the judge does not see"))
    return ruling
