"""Which check a command performs, and on what."""

from itertools import pairwise
from typing import NamedTuple

from jev_hooks.claims.runners import RUNNERS
from jev_hooks.claims.runners.entry import KINDS, Declared, Runner, TaskRunner
from jev_hooks.claims.runners.tasks import IMPLIED, TASK_RUNNERS, kinds_named
from jev_hooks.text.shell import Command, program_name

_TOOLS = {tuple(name.split()): runner for runner in RUNNERS for name in runner.commands.split(",") if name}
_TASK_RUNNERS = {program: runner for runner in TASK_RUNNERS for program in runner.programs.split()}
LOCAL_KINDS = tuple(kind for kind in KINDS if kind != "ci")
SCRIPT_SUFFIXES = (".sh", ".ps1", ".py", ".js", ".mjs", ".ts", ".rb", ".bat")

#: Programs that only look at things, or move them. No word after one of them is a check.
INERT = frozenset(
    """: cd pushd popd ls ll tree cat head tail less wc grep egrep rg ag find fd sed awk sort uniq cut tr jq yq echo
    printf pwd which type whereis file stat du df diff cmp date sleep true false test [ [[ export set unset source .
    mkdir rm rmdir mv cp touch ln chmod tee git jj gh glab curl wget kill pkill ps pgrep lsof open code pip pip3 brew
    apt apt-get basename dirname realpath printenv nl bat column xxd od tar unzip for while done fi } wait read exit man
    write-host write-output get-content get-childitem select-string select-object set-location test-path out-string
    where-object foreach-object measure-object remove-item new-item set-content out-file""".split()
)
#: The words after which one of them takes a command.
_STARTERS = {"git": ("run", "foreach", "--exec", "-x"), "find": ("-exec", "-execdir"), "fd": ("-x", "-X", "--exec")}
#: Flags with which a tool checks nothing.
IDLE_FLAGS = frozenset("--version --help --init --collect-only --co --list --listTests --no-run --dry-run".split())
#: Words after which a tool's name is that of a package.
PACKAGE_VERBS = frozenset("install uninstall add i remove update upgrade show view info ls list why".split())
#: Subcommands of task runners that check nothing.
_CHORES = frozenset("add remove view info ls list outdated why init config audit trust use tasks".split())
#: Subcommands that do something more after the build, so that their failure need not be the build's.
_AFTER_BUILD = frozenset({"run", "install", "publish"})
#: Flags of task runners whose value is not a task to run.
_VALUE_FLAGS = frozenset("-C -x -F -pl --filter --workspace --prefix --cwd --dir".split())


class Check(NamedTuple):
    """`purpose` holds the kinds that a command is for, and `covers` those that it may show if it passes."""

    purpose: tuple[str, ...]
    covers: tuple[str, ...]
    arguments: list[str]
    #: If the command fails, the check has failed. Not so for `go run`, whose program may exit as it likes.
    decisive: bool
    runner: Runner | None = None
    declared: Declared | None = None


def check_of(command: Command) -> Check | None:
    """The check that a command performs, looking past wrappers such as `uv run` or `docker exec`."""
    words = [word for word in command.words if not word.startswith("+")]  # As in `cargo +nightly test`.
    if not words or not IDLE_FLAGS.isdisjoint(words):
        return None
    names = [program_name(word) for word in words[:12]]
    if names[0] in INERT:
        return _tool_at(0, names, words)
    for at, before in enumerate(["", *names[:-1]]):
        if before != "--with" and (check := _tool_at(at, names, words)):
            return check if PACKAGE_VERBS.isdisjoint(names[1:at]) else None
    for at, name in enumerate(names[:8]):
        if name in _TASK_RUNNERS:
            return _task(_TASK_RUNNERS[name], words[at + 1 :])
    return _script(words, command.local)


def starts_others(command: Command) -> bool:
    """An inert program is told to run one that is not, as by `git bisect run` or `find -exec`."""
    starters = _STARTERS.get(command.words[0], ())
    started = [word for before, word in pairwise(command.words) if before in starters]
    return any(program_name(word.partition(" ")[0]) not in INERT for word in started)


def is_understood(command: Command) -> bool:
    """It is known which checks it runs, if any."""
    if starts_others(command):
        return False
    if command.words[0] in INERT or not IDLE_FLAGS.isdisjoint(command.words):
        return True
    if check := check_of(command):
        return bool(check.purpose)
    return command.words[0] in _TASK_RUNNERS or not PACKAGE_VERBS.isdisjoint(command.words[1:4])


def _tool_at(at: int, names: list[str], words: list[str]) -> Check | None:
    for size in (3, 2, 1):
        tool = tuple(names[at : at + size])
        if runner := _TOOLS.get(tool):
            goes_on = runner.kind == "build" and tool[-1] in _AFTER_BUILD
            covers = LOCAL_KINDS if tool[-1] == "run" and goes_on else (runner.kind, *runner.also.split())
            return Check((runner.kind,), covers, words[at + len(tool) :], not goes_on, runner)
    return None


def _task(runner: TaskRunner, arguments: list[str]) -> Check | None:
    tasks = [
        word
        for before, word in pairwise(["", *arguments[:7]])
        if not word.startswith("-") and "/" not in word and before not in _VALUE_FLAGS
    ]
    first = tasks[0] if tasks else ""
    installs = runner.installs_packages and (first == "ci" or first in PACKAGE_VERBS)
    if installs or first in _CHORES:
        return None
    purpose = tuple(dict.fromkeys(kind for task in tasks for kind in kinds_named(task)))
    covers = (*purpose, *(kind for own in purpose for kind in IMPLIED.get(own, ())))
    if not purpose or "checks" in purpose or runner.has_lifecycle:
        covers = LOCAL_KINDS
    if "-DskipTests" in arguments or ("-x", "test") in pairwise(arguments):
        covers = tuple(kind for kind in covers if kind != "tests")
    return Check(purpose, covers, arguments, decisive=len(purpose) == 1)


def _script(words: list[str], local: bool) -> Check | None:
    """A project's own script, where its name says that it is a check. It may hold any."""
    scripts = [word for word in words[:4] if word.endswith(SCRIPT_SUFFIXES)]
    if not (scripts or local):
        return None
    script = (scripts or words)[0]
    purpose = kinds_named(script.rsplit(".", 1)[0])
    return Check(purpose, LOCAL_KINDS, [script], decisive=len(purpose) == 1) if purpose else None
