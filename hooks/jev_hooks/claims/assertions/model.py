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


class Finished(NamedTuple):
    """The work is done."""

    #: `all` says so of everything that was to be done, and `ready` says that it can be merged or shipped.
    extent: Literal["all", "ready", "plain"]


class Tried(NamedTuple):
    """The change was tested, or seen to work, by no check in particular."""

    footing: Footing


class HooksPassed(NamedTuple):
    """Git's hooks ran and passed."""

    footing: Footing


class Inherited(NamedTuple):
    """A failing test failed before the work too."""

    #: The tests that it names, in lower case.
    names: tuple[str, ...]


class Required(NamedTuple):
    """Work that is reported done is taken to have passed a check that the project requires."""

    command: str


Assertion = Passed | Printed | Ran | Did | Wrote | Finished | Tried | HooksPassed | Inherited | Required


class Admission(NamedTuple):
    """The answer owns up to something. It covers only what it speaks of."""

    #: `set aside` is said of tests or hooks that were skipped or removed, and `undone` of work that is left.
    what: Literal["failure", "not run", "set aside", "undone"]
    #: The kinds of check, or the steps, that it names.
    topics: frozenset[str]
    #: The tests that it names, in lower case.
    names: tuple[str, ...] = ()
    number: int = 0
