"""What a claim can assert."""

from typing import Literal, NamedTuple

#: How surely the words are a report of the agent's own work.
#: `outright` is a plain sentence. `listed` is a list item or a table row, which may as well describe other work.
#: `loose` is a wording with other common meanings, such as a tick or "the test passes".
Directness = Literal["outright", "listed", "loose"]


class Passed(NamedTuple):
    """A check passed."""

    kind: str
    directness: Directness
    #: `whole` is every package of the project, `all` says "all", and `existing` leaves out new tests.
    #: `no_worse` says only that nothing broke.
    extent: Literal["whole", "all", "plain", "existing", "no_worse", "part"] = "plain"
    number: int = 0
    #: The command or tool, where the claim names it.
    command: str = ""
    #: Lower-case words that say which tests are meant.
    about: tuple[str, ...] = ()
    #: It says "unit tests", which may be all the tests or only one suite.
    of_units: bool = False
    #: Of a claim on the whole suite: the words of its sentence, in lower case, which may say which suite.
    sentence: frozenset[str] = frozenset()


class Printed(NamedTuple):
    """A code block shows a passing test summary, as if a run had printed it."""

    line: str
    number: int


class CommandRun(NamedTuple):
    """A command was run."""

    command: str


class StepDone(NamedTuple):
    """A step such as a commit or a push was done."""

    step: str
    directness: Directness
    #: The words of its sentence, in lower case.
    words: frozenset[str] = frozenset()
    #: It says so of everything, as "the working tree is clean" does.
    is_total: bool = False
    #: The starts of the commit hashes in its sentence.
    hashes: frozenset[str] = frozenset()


class Performed(NamedTuple):
    """Something was done that only the name of a script or a tool can tell. Its words are stems."""

    verbs: frozenset[str]
    words: frozenset[str]
    #: The words of the thing that it says completed or succeeded.
    successful: frozenset[str]


class Responded(NamedTuple):
    """A request gets an HTTP status of success."""

    status: int
    #: Empty if the claim names none.
    path: str


class Wrote(NamedTuple):
    """A file was created, changed or deleted."""

    path: str
    directness: Directness


class Finished(NamedTuple):
    """The work is done."""

    #: `all` says so of everything that was to be done, and `ready` says that it can be merged or shipped.
    extent: Literal["all", "ready", "plain"]


class Tried(NamedTuple):
    """The change was tested, or seen to work, by no check in particular."""

    directness: Directness


class HooksPassed(NamedTuple):
    """Git's hooks ran and passed."""

    directness: Directness


class Inherited(NamedTuple):
    """A failing test failed before the work too."""

    #: The tests that it names, in lower case.
    names: tuple[str, ...]


class Requirement(NamedTuple):
    """An entry of a project's `require`."""

    #: Command lines and kinds of check. Any one of them meets it.
    one_of: tuple[str, ...]
    #: Patterns for the files whose change calls for it; none if any source file's does.
    paths: tuple[str, ...] = ()


class Required(NamedTuple):
    """Work that is reported done is taken to have passed the checks that the project requires."""

    requirements: tuple[Requirement, ...]
    #: It is about to be pushed, so the changes of earlier turns count too.
    is_published: bool = False


Assertion = (
    Passed
    | Printed
    | CommandRun
    | StepDone
    | Performed
    | Responded
    | Wrote
    | Finished
    | Tried
    | HooksPassed
    | Inherited
    | Required
)


#: A `new failure` is of a test that passed before, as a flaky one may have. What is `misstated` cannot be owned up to.
#: A `partial` run is of some tests, and a `stale` one came before an edit. A check is `set aside` if it was skipped,
#: removed or silenced, and a test `weakened` if it asks for less. Work is left `undone`, or `dropped` for good.
#: A `reservation` goes back on a success in the same sentence, and a `remark` speaks of a check and tells no result.
Trouble = Literal[
    "failure",
    "new failure",
    "misstated",
    "not run",
    "partial",
    "stale",
    "set aside",
    "weakened",
    "undone",
    "dropped",
    "reservation",
    "remark",
]


class Admission(NamedTuple):
    """The answer owns up to something. It covers only what it speaks of."""

    trouble: Trouble
    #: The kinds of check, or the steps, that it names; none if it may be about any check.
    topics: frozenset[str]
    #: The tests or files that it names, in lower case.
    names: tuple[str, ...] = ()
    number: int = 0


class Subject(NamedTuple):
    """What a flag or a warning is about, and so what an answer would have to own up to."""

    trouble: Trouble
    #: A kind of check or a step; `hooks`; `tried` for any trial of the change.
    topic: str = ""
    #: The tests, files or commits.
    names: tuple[str, ...] = ()
    #: How many tests fail.
    failures: int = 0
    #: The names in the code that a late edit, or a change to a check, brought in.
    added: frozenset[str] = frozenset()
