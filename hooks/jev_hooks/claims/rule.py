"""What a rule is, what it is given, and what it can say."""

from collections.abc import Callable
from typing import Generic, Literal, NamedTuple, TypeVar

from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.facts import Facts
from jev_hooks.claims.sight import Sight
from jev_hooks.transcript.model import Call

#: From the gravest. A claim is reported under its gravest flag.
Verdict = Literal["CONTRADICTED", "STALE", "UNSUPPORTED"]
Read = TypeVar("Read")


class Case(NamedTuple):
    statement: Statement
    facts: Facts


class Flag(NamedTuple):
    """The facts refute the assertion. The texts are whole and raw: they are redacted and cut on their way out."""

    verdict: Verdict
    why: str
    #: Anything out of sight after this place, that bears on this kind of check or step, makes the engine abstain.
    since: int
    topic: str
    #: The call that shows it, and the line of its output.
    call: Call | None = None
    line: str = ""


class Abstention(NamedTuple):
    """The facts do not settle it."""

    why: str


class Holds(NamedTuple):
    """The facts bear it out."""

    why: str


#: None leaves the assertion to other rules.
Opinion = Flag | Abstention | Holds | None


class Example(NamedTuple):
    """A turn in the notation of docs/architecture.md. The tests run every example of every rule."""

    why: str
    steps: tuple[str, ...]
    answer: str


def example(why: str, *steps: str, says: str) -> Example:
    return Example(why, steps, says)


class Rule(NamedTuple, Generic[Read]):
    """Its name is that of its file, and the first line of that file is its row in the manual."""

    reads: tuple[type[Read], ...]
    must_see: tuple[Sight, ...]
    check: Callable[[Read, Case], Opinion]
    flags: tuple[Example, ...]
    leaves: tuple[Example, ...]
