"""Run the rules on each claim, and decide what becomes of their flags. The policy is stated here, and only here.

1. What is on record stands until something on record replaces it.
2. A call that is not understood weakens only a claim of absence.
3. The answer owns up to a flag only by speaking of its subject.
4. A flag that is too doubtful to block is kept, as a warning or a suspect.
5. "Borne out" is said only when it is known: one doubt outweighs any support.
"""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, get_args

from jev_hooks.claims import rules
from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.model import Assertion, Performed, Subject
from jev_hooks.claims.catalog import is_muted
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import START, Position
from jev_hooks.claims.rule import Abstention, Flag, Holds, Verdict
from jev_hooks.transcript.model import Note

if TYPE_CHECKING:  # It is loaded only once there is a flag.
    from jev_hooks.claims.told import Told


class Weighed(NamedTuple):
    """An opinion on a claim, and the rule that gave it."""

    rule: str
    opinion: Flag | Abstention | Holds


UNCLEAR = Weighed("", Abstention("The calls do not show how it went."))


class Engine:
    def __init__(self, statement: Statement, ledger: Ledger, muted: Collection[str] = ()) -> None:
        self.statement, self.ledger, self._muted = statement, ledger, muted
        self._weighed: dict[tuple[type, Assertion], list[Weighed]] = {}
        self._settled: dict[tuple[object, ...], Abstention | str] = {}

    @cached_property
    def _told(self) -> "Told":
        from jev_hooks.claims.told import Told

        return Told(self.ledger)

    def _unknown(self, flag: Flag, since: Position) -> str:
        """What may have happened out of view, as a sentence; empty if nothing can have."""
        conversation, topic = self.ledger.conversation, flag.subject.topic
        for one in self.ledger.unknown_after(since):
            if topic in one.could_be or (topic == "checks" and "lint" in one.could_be):
                return "A subagent's calls are not on file." if one.call.opaque else "A later call may have done it."
        if flag.verdict != "UNSUPPORTED":
            return ""
        if since == START and (conversation.start or conversation.forked):
            return "Earlier parts of the conversation were not read."
        notes = (event for event in conversation.events[since[0] + 1 :] if isinstance(event, Note))
        return "A picture may show it." if any(note.unreadable for note in notes) else ""

    def disclosure(self, subject: Subject) -> str:
        from jev_hooks.claims.assertions.disclosure import disclosure

        return disclosure(self.statement, subject)

    def _against(self, flag: Flag) -> Abstention | str:
        """Why the flag falls; or else the doubt about it, which may be empty."""
        if self.ledger.conversation.lags:
            return Abstention("The last result of this turn could not be read.")
        if (disclosed := self.disclosure(flag.subject)) == "told":
            return Abstention("The answer says so itself.")
        doubt = "The answer may say so, in words of its own." if disclosed == "hinted" else ""
        if flag.since is None:
            return doubt
        if self._told.done(flag.subject, flag.since, with_documents=flag.verdict == "UNSUPPORTED"):
            return Abstention("A later message or log tells of it.")
        return self._unknown(flag, flag.since) if flag.is_absence and not doubt else doubt

    def apply_policy(self, flag: Flag) -> Flag | Abstention:
        key = (flag.verdict, flag.subject, flag.since, flag.is_absence)
        if key not in self._settled:
            self._settled[key] = self._against(flag)
        against = self._settled[key]
        return against if isinstance(against, Abstention) else flag._replace(doubt=flag.doubt or against)

    def _opinions(self, assertion: Assertion) -> list[Weighed]:
        key = (type(assertion), assertion)
        if key not in self._weighed:
            given = {name: rule.check(assertion, self.ledger) for name, rule in rules.for_assertion(assertion).items()}
            found = [
                Weighed(name, self.apply_policy(one) if isinstance(one, Flag) else one)
                for name, one in given.items()
                if one
            ]
            # Most sentences in the past tense are about no call at all.
            is_vague = isinstance(assertion, Performed) or bool(getattr(assertion, "words", None))
            self._weighed[key] = found if found or is_vague else [UNCLEAR]
        return self._weighed[key]

    def _rank(self, weighed: Weighed) -> tuple[int, bool, bool, int]:
        """Flags first: a sure one before a doubtful one, a muted one after any other, and then the gravest."""
        rule, opinion = weighed
        if isinstance(opinion, Flag):
            muted = is_muted(rule, opinion.subject.topic, self._muted)
            return 0, bool(opinion.doubt), muted, get_args(Verdict).index(opinion.verdict)
        return 1 if isinstance(opinion, Abstention) else 2, False, False, 0

    def weigh(self, assertions: list[Assertion]) -> Weighed | None:
        """The opinion that counts for a claim with these assertions; None if no rule has one."""
        opinions = (weighed for assertion in assertions for weighed in self._opinions(assertion))
        return min(opinions, key=self._rank, default=None)
