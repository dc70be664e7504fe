"""What a rule is given, and what it returns."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from jev_hooks.claims.evidence import Evidence, Source, describe
from jev_hooks.claims.outcomes import Outcome, outcomes
from jev_hooks.claims.sentences import Claim
from jev_hooks.transcript.model import Call

Verdict = Literal["CONTRADICTED", "UNSUPPORTED", "STALE"]


class Flag(NamedTuple):
    """Why a claim does not hold. The texts are whole and raw: they are redacted and cut on their way out."""

    verdict: Verdict
    why: str
    line: str = ""
    #: The file or command that the line came from, and the id of its tool call.
    source: str = ""
    source_id: str = ""
    #: Lower-case words. The flag stands only if none of them is in older evidence or in the project.
    absent: tuple[str, ...] = ()


def citing(verdict: Verdict, why: str, line: str, origin: Call | Source, absent: tuple[str, ...] = ()) -> Flag:
    return Flag(verdict, why, line, describe(origin) if isinstance(origin, Call) else origin.label, origin.id, absent)


class Case:
    """An answer beside its evidence."""

    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self.claims, self.evidence, self.ledger = claims, evidence, evidence.ledger
        self._outcomes: dict[int, list[Outcome]] = {}

    def outcomes(self, claim: Claim) -> list[Outcome]:
        if id(claim) not in self._outcomes:
            self._outcomes[id(claim)] = outcomes(claim)
        return self._outcomes[id(claim)]

    @cached_property
    def tags(self) -> frozenset[str]:
        """The tags of the whole answer."""
        return frozenset().union(*(claim.tags for claim in self.claims))


Rule = Callable[[Claim, Case], Iterator[Flag]]
