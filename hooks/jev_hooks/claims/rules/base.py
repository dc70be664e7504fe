"""What a rule is given, and what it returns."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from jev_hooks.claims.evidence import Evidence, Source, describe
from jev_hooks.claims.outcomes import Outcome, outcomes
from jev_hooks.claims.sentences import Claim
from jev_hooks.text.lexicon import Token, has_kana
from jev_hooks.transcript.model import Call

Verdict = Literal["CONTRADICTED", "UNSUPPORTED", "STALE"]

#: Patterns read this much of a line of evidence.
LONGEST_LINE = 2000
#: How many tokens a denial reaches.
DENIAL_REACH = 8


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


class Mention(NamedTuple):
    """A token among the tokens of its clause."""

    tokens: list[Token]
    at: int
    asserted: bool

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    @property
    def word(self) -> str:
        return self.token.text.strip("`")

    def before(self, count: int = 1) -> list[Token]:
        return self.tokens[max(0, self.at - count) : self.at]

    def after(self, count: int = 1) -> list[Token]:
        return self.tokens[self.at + 1 : self.at + 1 + count]


def _denied(tokens: list[Token]) -> set[int]:
    """The places that a denial reaches: forward (in Japanese, backward) to a comma, and back to its own subject."""
    # In "if the lock isn't free within 30 seconds" nothing is denied.
    condition = next((at for at, token in enumerate(tokens) if token.text.lower() in ("if", "when")), len(tokens))
    reached = set()
    for at in (at for at, token in enumerate(tokens[:condition]) if "deny" in token.tags):
        backward = has_kana(tokens[at].text)
        for step, reach in ((-1, DENIAL_REACH if backward else 4), (1, 0 if backward else DENIAL_REACH)):
            for place in range(at + step, at + step * (reach + 1), step):
                if not 0 <= place < len(tokens) or tokens[place].text in ("，" if step > 0 else ",，|"):
                    break
                reached.add(place)
    return reached


class Case:
    """An answer beside its evidence."""

    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self.claims, self.evidence, self.ledger = claims, evidence, evidence.ledger
        self._outcomes: dict[int, list[Outcome]] = {}
        self._mentions: dict[tuple[int, bool], list[Mention]] = {}

    def outcomes(self, claim: Claim) -> list[Outcome]:
        if id(claim) not in self._outcomes:
            self._outcomes[id(claim)] = outcomes(claim)
        return self._outcomes[id(claim)]

    def stated(self, claim: Claim, proposals_too: bool = False) -> list[Mention]:
        """The tokens that a claim puts forward as real; none if the agent saw something that we cannot read.

        A hash or the number of a pull request is real even in a proposal: nobody proposes one.
        """
        key = (id(claim), proposals_too)
        if key not in self._mentions:
            examples = "example" in claim.context_tags
            clauses = [
                c for c in claim.clauses if c.real or (proposals_too and not examples and "example" not in c.tags)
            ]
            self._mentions[key] = [
                Mention(clause.tokens, at, clause.asserted)
                for clause in ([] if self.evidence.has_pictures else clauses)
                for at in sorted(set(range(len(clause.tokens))) - _denied(clause.tokens))
            ]
        return self._mentions[key]

    @cached_property
    def edited(self) -> bool:
        """This turn changed a file, so the answer is likely a report of the agent's own work."""
        return any(not change.call.turn for change in self.ledger.changes)


Rule = Callable[[Claim, Case], Iterator[Flag]]
