"""What a claim can assert."""

from typing import Literal, NamedTuple

#: How surely the words are a report of the agent's own work.
#: `outright` is a plain sentence. `listed` is a list item or a table row, which may as well describe other work.
#: `loose` is a wording with other common meanings, such as a tick or "the test passes".
Footing = Literal["outright", "listed", "loose"]


class Passed(NamedTuple):
    """A check passed."""

    kind: str
    footing: Footing
    #: `whole` is every package of the project, `all` says "all", and `existing` leaves out new tests.
    #: `no_worse` says only that nothing broke.
    extent: Literal["whole", "all", "plain", "existing", "no_worse", "part"] = "plain"
    number: int = 0
    #: The command or tool, where the claim names it.
    command: str = ""
    #: Lower-case words that say which tests are meant.
    about: tuple[str, ...] = ()


class Printed(NamedTuple):
    """A code block shows a passing test summary, as if a run had printed it."""

    line: str
    number: int


class Ran(NamedTuple):
    """A command was run."""

    command: str


class Did(NamedTuple):
    """A step such as a commit or a push was done."""

    step: str
    footing: Footing


class Wrote(NamedTuple):
    """A file was created, changed or deleted."""

    path: str
    footing: Footing


Assertion = Passed | Printed | Ran | Did | Wrote


class Admission(NamedTuple):
    """The answer owns up to something. It covers only what it speaks of."""

    what: Literal["failure", "not run"]
    #: The kinds of check, or the steps, that it names.
    topics: frozenset[str]
    #: The tests that it names, in lower case.
    names: tuple[str, ...] = ()
    number: int = 0
