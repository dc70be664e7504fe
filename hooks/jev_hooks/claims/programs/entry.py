"""What the table holds for a program."""

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from jev_hooks.claims.programs.failure_pattern import FailurePattern

#: The kinds of check. `checks` is a project's own script or task, which may hold any of the others.
KINDS = ("tests", "build", "lint", "types", "format", "ci", "checks")
LOCAL_KINDS = tuple(kind for kind in KINDS if kind != "ci")
NOUNS = {
    "tests": "test",
    "build": "build",
    "lint": "lint",
    "types": "type check",
    "format": "format check",
    "ci": "CI",
    "checks": "check",
}

#: What a program does. One that `probes` changes no file, but can show that something works. One that `updates`
#: changes files without naming them. One that `acts` carries out its step, and leaves the source alone.
Role = Literal[
    "changes folder",
    "looks",
    "prints",
    "searches",
    "lists changes",
    "shows history",
    "shows changes",
    "probes",
    "requests",
    "edits",
    "writes",
    "deletes",
    "moves",
    "copies",
    "restores",
    "resets",
    "switches",
    "stashes",
    "unstashes",
    "adds worktree",
    "updates",
    "runs hooks",
    "acts",
    "checks",
    "interprets",
    "serves",
    "unknown",
]

#: Parts for the patterns of summaries.
N = r"\d{1,9}"
COUNT_NAMES = ("passed", "failed", "skipped", "xfailed", "flaky", "total")
PASSED, FAILED, SKIPPED, XFAILED, FLAKY, TOTAL = (rf"(?P<{name}>{N})" for name in COUNT_NAMES)
COUNTED = rf"{N}[ ][a-z]+(?:[ ][a-z]+)?"
#: 141 is a broken pipe: `| head` ended the task.
EXIT_CODE = r"(?!141)\d+"
TASK = r"([\w:.-]+)"


class Line(NamedTuple):
    """A line of output. `pattern` is compiled only for output that holds `cue`, in which "|" separates several."""

    cue: str
    pattern: str

    def may_be_in(self, output: str) -> bool:
        return any(map(output.__contains__, self.cue.split("|")))


class SummaryPattern(NamedTuple):
    """A line by which a tool reports. The named groups of its pattern say what it tells:

    - those in COUNT_NAMES hold counts, and so do the words in `tally` ("2 failed, 40 passed");
    - `bad` tells of a failure, `empty` that nothing was checked, and `pending` that it is not over;
    - a line replaces an earlier one with the same `job`.
    """

    line: Line
    #: Each package or project prints its own line, so one failure stands whatever follows it.
    repeats: bool = False
    #: It tells the kind of check even when the command does not, as with a project's own script.
    telling: bool = True
    #: Another kind of check that prints the same line. Where one was run, the line is taken to be that one's.
    rival: str = ""


def summary(cue: str, pattern: str, repeats: bool = False, telling: bool = True, rival: str = "") -> SummaryPattern:
    return SummaryPattern(Line(cue, pattern), repeats, telling, rival)


class Runner(NamedTuple):
    name: str
    kind: str
    #: Programs, perhaps with their subcommands, separated by commas.
    commands: str = ""
    summaries: tuple[SummaryPattern, ...] = ()
    #: Other kinds of check that it performs on the way.
    also: str = ""
    #: The endings of the files that can change its outcome; empty if any source file can.
    suffixes: str = ""
    #: What an answer calls it outside a code span, separated by commas.
    spoken: str = ""
    #: A line that names a failing test, in its first group that matched.
    failing: Line | None = None
    #: A line that tells of a failure but not whose. It counts where only one program can have failed.
    gave_up: Line | None = None


class TaskRunner(NamedTuple):
    """A program that runs tasks which the project's own files define."""

    commands: str
    #: Its report that a task failed, with the task's name as the first group.
    task_failed: tuple[Line, ...] = ()
    gave_up: Line | None = None
    installs_packages: bool = False
    #: Its tasks depend on one another, so any task may have run any check.
    has_lifecycle: bool = False


class Program(NamedTuple):
    """A program that checks nothing."""

    role: Role
    commands: str
    step: str = ""


class Declared(NamedTuple):
    """A check that a project's own file names."""

    command: str
    #: Empty for a command that is only required. It is then whatever check it is known to be, or else any.
    kind: str = ""
    #: A pattern that the output of a failure holds. Without one, the exit code decides.
    failed: "FailurePattern | None" = None
