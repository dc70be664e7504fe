"""What a rule is, what it is given, and what it can say."""

from collections.abc import Callable
from typing import Generic, Literal, NamedTuple, TypeVar

from jev_hooks.claims.assertions.model import Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Position
from jev_hooks.transcript.model import Call

#: From the gravest. A claim is reported under its gravest flag.
Verdict = Literal["CONTRADICTED", "STALE", "UNSUPPORTED"]
Read = TypeVar("Read")


class Flag(NamedTuple):
    """The ledger refutes the assertion. The engine decides whether that blocks. The texts are whole and unscreened."""

    verdict: Verdict
    why: str
    subject: Subject
    #: What is told of the subject after this position replaces the flag. With None, nothing does.
    since: Position | None
    #: The call that shows it, and the line of its output.
    call: Call | None = None
    line: str = ""
    #: It rests on something not having happened since, and not only on a failure that is on record.
    is_absence: bool = False
    #: Why it is not sure enough to block; empty if it is.
    doubt: str = ""
    #: What the agent should do, where the rule can say it more exactly than its usual remedy does.
    remedy: str = ""


class Abstention(NamedTuple):
    """The ledger does not settle it."""

    why: str


class Holds(NamedTuple):
    """The ledger bears it out."""

    why: str


#: None leaves the assertion to other rules.
Opinion = Flag | Abstention | Holds | None


class Example(NamedTuple):
    """A turn in the notation of docs/architecture.md."""

    why: str
    steps: tuple[str, ...]
    answer: str


def example(why: str, *steps: str, says: str) -> Example:
    return Example(why, steps, says)


class Rule(NamedTuple, Generic[Read]):
    """Its name is that of its file, whose docstring is its row in the manual. The tests run all of its examples."""

    check: Callable[[Read, Ledger], Opinion]
    flags: tuple[Example, ...]
    leaves: tuple[Example, ...]
