"""What one simple command does, by the table of programs or else by the words of its name."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from jev_hooks.claims.programs import TABLE
from jev_hooks.claims.programs.entry import KINDS, LOCAL_KINDS, Declared, Program, Role, Runner, TaskRunner
from jev_hooks.claims.programs.steps import step_named
from jev_hooks.claims.programs.tasks import IMPLIED, is_general, kinds_named, name_words
from jev_hooks.claims.programs.utilities import OWN_OPTIONS, STARTERS
from jev_hooks.text.shell import Command, program_name
from jev_hooks.text.source import SOURCE_SUFFIXES

SCRIPT_SUFFIXES = (".sh", ".ps1", ".py", ".js", ".mjs", ".ts", ".rb", ".bat", ".php", ".r", ".jl", ".lua")
#: Flags with which a program does nothing to the project.
IDLE_FLAGS = frozenset(
    "--version --help --init --collect-only --co --list --listTests --no-run --dry-run --stdin".split()
)
#: Words after which a tool's name is that of a package.
PACKAGE_VERBS = frozenset("install uninstall add i remove update upgrade show view info ls list why".split())
#: How many words a wrapper such as `docker compose run --rm app` may put before the program.
WRAPPER_WORDS = 12
#: Subcommands of task runners that run no task.
_CHORES = frozenset("add remove view info ls list outdated why init config audit trust use tasks".split())
#: Subcommands that do something more after the build, so that their failure need not be the build's.
_AFTER_BUILD = frozenset({"run", "install", "publish"})
#: Flags of task runners whose value is not a task to run.
_VALUE_FLAGS = frozenset("-C -x -F -pl --filter --workspace --prefix --cwd --dir".split())
#: Tasks of Maven and Gradle that run the tests on the way, and the flags that stop them.
_AFTER_TESTS = frozenset({"build", "package", "verify", "install", "check"})
_NO_TESTS = frozenset({"-DskipTests", "-DskipTests=true", "-Dmaven.test.skip", "-Dmaven.test.skip=true"})
_LAUNCHERS = (("npx", "-y"), ("npx",), ("bunx",), ("uvx",), ("uv", "run"), ("poetry", "run"), ("bundle", "exec"))
FOLDER_FLAGS = ("-C", "--prefix", "--cwd", "--dir", "--directory")
_HOOK_RUNNERS = ("pre-commit", "prek", "lefthook", "lint-staged", "pre-push")
_FIXING_FLAGS = frozenset({"--fix", "--write", "--apply"})
_API_WRITES = frozenset("POST PUT PATCH -XPOST -XPUT -XPATCH -f -F -d --data --field --raw-field --input".split())
_IN_PLACE = ("-i", "-pi", "-0pi", "-Ei", "--in-place")
_LOOKING = frozenset(
    {"changes folder", "looks", "prints", "searches", "lists changes", "shows history", "shows changes", "probes"}
)
_WRITING = frozenset({"unknown", "interprets", "updates", "restores", "switches", "stashes", "unstashes"})
_SERVER_WORDS = frozenset("dev serve server runserver start preview uvicorn gunicorn storybook".split())


class CheckTraits(NamedTuple):
    #: The kinds of check that the command is for, and those that it may perform on the way.
    purpose: tuple[str, ...]
    covers: tuple[str, ...]
    #: If the command fails, the check has failed. Not so for `go run`, whose program may exit as it likes.
    decisive: bool
    #: It stands for all of the project's checks, as `make check` does.
    is_general: bool = False
    runner: Runner | None = None
    declared: Declared | None = None


class Action(NamedTuple):
    command: Command
    role: Role
    #: The words after the program's name and subcommands.
    arguments: list[str]
    #: The words in the name of its script, task or subcommands, in lower case.
    names: tuple[str, ...] = ()
    step: str = ""
    check: CheckTraits | None = None

    @property
    def folder(self) -> str:
        """The folder that `-C` or the like makes it work in; empty if it names none."""
        words = self.command.words[:WRAPPER_WORDS]
        takes_folder = words[0] == "git" or isinstance(TABLE.get((words[0],)), TaskRunner)
        if not takes_folder:
            return ""
        words = [part for word in words for part in re.split(r"(?<=^-C)(?=.)|=", word, maxsplit=1)]
        return next((word for flag, word in pairwise(words) if flag in FOLDER_FLAGS), "")

    @property
    def new_worktree(self) -> str:
        """The folder that `git worktree add` makes; empty for any other command."""
        words = pairwise(["", *self.arguments]) if self.role == "adds worktree" else ()
        return next((word for flag, word in words if flag not in ("-b", "-B") and not word.startswith("-")), "")

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if word and not word.startswith("-")]

    @property
    def runs_project_code(self) -> bool:
        return self.role in ("checks", "interprets", "serves", "unknown")

    @property
    def runs_git_hooks(self) -> bool:
        """Whether it runs by hand what git would run at a commit or a push."""
        return any(name in word for word in self.command.words[:3] for name in _HOOK_RUNNERS)

    @property
    def only_looks(self) -> bool:
        return self.role in _LOOKING

    @property
    def may_write(self) -> bool:
        """Whether it may change files that it does not name: a script, a formatter, git, or a sweep over many files."""
        if self.check:
            is_fixing = "format" in self.check.purpose or not _FIXING_FLAGS.isdisjoint(self.arguments)
            return (is_fixing and "--check" not in self.arguments) or not self.check.purpose
        if self.role == "edits" and len(self.operands) < 2:  # It gets its files from `xargs`.
            return True
        if self.role in ("edits", "writes", "deletes", "moves", "copies"):
            return any(word in ("-r", "-rf", "-R") or not set(word).isdisjoint("*${") for word in self.arguments)
        return self.role in _WRITING or any("$" in path for path in self.command.writes)

    @property
    def writes_to_api(self) -> bool:
        calls_api = self.role == "requests" or self.command.words[1:2] == ["api"]
        return calls_api and not _API_WRITES.isdisjoint(self.arguments)


def _plain_words(command: Command) -> list[str]:
    """Without the options before a subcommand of git and its like, and the toolchain in `cargo +nightly test`."""
    program, *words = command.words
    while program in OWN_OPTIONS and words and words[0].startswith("-"):
        words = words[2:] if words[0] in OWN_OPTIONS[program] else words[1:]
    return [program, *(word for word in words if not (program == "cargo" and word.startswith("+")))]


def _look_up(names: list[str], at: int) -> tuple[Runner | TaskRunner | Program | None, int]:
    """The entry for the longest run of words from this index, and the index after that run."""
    for end in range(min(at + 3, len(names)), at, -1):
        if entry := TABLE.get(tuple(names[at:end])):
            return entry, end
    return None, at + 1


def _started(words: list[str]) -> list[str]:
    """The programs that it is told to run, as by `git bisect run` or `find -exec`."""
    starters = STARTERS.get(words[0], ())
    return [program_name(word.partition(" ")[0]) for before, word in pairwise(words) if before in starters]


def _role_with(role: Role, arguments: list[str]) -> Role:
    """What a program of this role does, given these arguments."""
    if role == "resets":
        return "looks" if {"--hard", "--merge", "--keep"}.isdisjoint(arguments) else "updates"
    if role == "edits" and not any(word.startswith(_IN_PLACE) for word in arguments):
        return "prints"
    endings = {word.rpartition(".")[2] for word in arguments if "." in word}
    if role == "switches" and ("--" in arguments or "." in arguments or endings & SOURCE_SUFFIXES):
        return "restores"
    starts_branch = role == "switches" and len(arguments) == 2 and arguments[0] in ("-b", "-c", "-B")
    only_moves_index = role == "restores" and "--staged" in arguments and {"--worktree", "-W"}.isdisjoint(arguments)
    return "looks" if starts_branch or only_moves_index else role


def tool_action(tool: str) -> Action:
    """What a tool of another program does, by the words of its name."""
    names = name_words(tool.rpartition("__")[2])
    kinds = tuple(kind for kind in kinds_named(" ".join(names)) if kind != "checks")
    is_check = len(kinds) == 1 and not {"run", "check"}.isdisjoint(names)
    check = CheckTraits(kinds, kinds, decisive=True) if is_check else None
    return Action(Command([tool], "", []), "checks" if check else "unknown", [], names, step_named(names), check)


def identify(command: Command) -> Action:
    """It looks past wrappers such as `uv run` or `docker exec`."""
    words = _plain_words(command)
    names = [program_name(word) for word in words[:WRAPPER_WORDS]]
    if not IDLE_FLAGS.isdisjoint(word.removesuffix("=server").removesuffix("=client") for word in words):
        return Action(command, "looks", [])
    if any(
        identify(Command([program], "", [])).role not in ("looks", "prints", "searches") for program in _started(words)
    ):
        return Action(command, "unknown", words[1:], name_words(" ".join(words[:WRAPPER_WORDS])))
    entry, end = _look_up(names, 0)
    if isinstance(entry, Program) and entry.role != "interprets":
        return Action(command, _role_with(entry.role, words[end:]), words[end:], tuple(names[:end]), entry.step)
    return _wrapped(command, words, names) or _by_name(command, words)


def _wrapped(command: Command, words: list[str], names: list[str]) -> Action | None:
    """A tool comes before a task runner, since `pnpm exec vitest` names both."""
    found = [(at, *_look_up(names, at)) for at, before in enumerate(["", *names[:-1]]) if before != "--with"]
    for at, entry, end in found:
        if isinstance(entry, Program) and (entry.role == "acts" or (at, names[at]) == (1, "git")):
            return Action(command, _role_with(entry.role, words[end:]), words[end:], tuple(names[at:end]), entry.step)
        if isinstance(entry, Runner):
            is_package = not PACKAGE_VERBS.isdisjoint(names[1:at])
            return _package_command(command, words) if is_package else _tool(command, entry, names[at:end], words[end:])
    tasks = (_task(command, entry, words[end:]) for _, entry, end in found if isinstance(entry, TaskRunner))
    return next(tasks, None)


def _package_command(command: Command, words: list[str]) -> Action:
    verb = next((at for at, word in enumerate(words[:4]) if word in ("install", "add", "i", "ci")), None)
    return (
        Action(command, "looks", [])
        if verb is None
        else Action(command, "acts", words[verb + 1 :], ("install",), "installed")
    )


def _tool(command: Command, runner: Runner, names: list[str], arguments: list[str]) -> Action:
    goes_on = runner.kind == "build" and names[-1] in _AFTER_BUILD
    targets = ["tests"] if runner.kind == "build" and "test" in arguments else []
    covers = (runner.kind, *runner.also.split(), *targets)
    check = CheckTraits((runner.kind,), covers, not (goes_on or targets), runner=runner)
    return Action(command, "checks", arguments, tuple(names), step_named(tuple(names)), check)


def _task(command: Command, runner: TaskRunner, arguments: list[str]) -> Action:
    tasks = [
        word
        for before, word in pairwise(["", *arguments[:7]])
        if not word.startswith("-") and "/" not in word and before not in _VALUE_FLAGS and word != "run"
    ]
    first, names = tasks[0] if tasks else "", name_words(" ".join(tasks))
    if first in _CHORES or (runner.installs_packages and (first == "ci" or first in PACKAGE_VERBS)):
        return _package_command(command, arguments)
    purpose = tuple(dict.fromkeys(kind for task in tasks for kind in kinds_named(task)))
    holds_all = any(is_general(task) or (runner.has_lifecycle and task in _AFTER_TESTS) for task in tasks)
    if not (purpose or holds_all):
        return _unlisted(command, arguments, names)
    covers = (*purpose, *(kind for own in purpose for kind in IMPLIED.get(own, ())))
    if holds_all or runner.has_lifecycle:
        covers = LOCAL_KINDS
    if not _NO_TESTS.isdisjoint(arguments) or ("-x", "test") in pairwise(arguments):
        covers = tuple(kind for kind in covers if kind != "tests")
    check = CheckTraits(purpose, covers, len(purpose) == 1, holds_all)
    return Action(command, "checks", arguments, names, "" if "release" in names else step_named(names), check)


def _by_name(command: Command, words: list[str]) -> Action:
    """A script or a program in no table is a check if its name, or its subcommand, says so."""
    script = next((word for word in words[:4] if word.lower().endswith(SCRIPT_SUFFIXES)), "")
    launcher = next((one for one in _LAUNCHERS if tuple(words[: len(one)]) == one and words[len(one) :]), ())
    start = words.index(script) if script else len(launcher)
    entry = TABLE.get((program_name(words[len(launcher)]),))
    is_interpreter = (isinstance(entry, Program) and entry.role == "interprets") or bool(launcher and script)
    subcommands = [
        word for word in words[start + 1 : start + 4] if word not in ("run", "-m") and not set(word) & set(" ./")
    ]
    name = program_name(words[start]).rsplit(".", 1)[0]
    subcommand = "".join(word for word in subcommands[:1] if not word.startswith("-"))
    names = name_words(" ".join([name, *takewhile(lambda word: not word.startswith("-"), subcommands[:2])]))
    if not PACKAGE_VERBS.isdisjoint(words[1:3]) and not (script or command.local):
        return _package_command(command, words)
    if not (purpose := kinds_named(name) or kinds_named(subcommand)):
        return _unlisted(command, words[start + 1 :], names, "interprets" if is_interpreter else "unknown")
    holds_all = is_general(name) or (bool(script or command.local) and is_general(subcommand))
    covers = purpose if is_interpreter and not holds_all else KINDS if "ci" in names else LOCAL_KINDS
    check = CheckTraits(purpose, covers, len(purpose) == 1, holds_all)
    is_test_file = purpose == ("tests",) and is_interpreter and name.startswith("test_")
    return Action(command, "checks", [script] if is_test_file else words[start + 1 :], names, check=check)


def _unlisted(command: Command, arguments: list[str], names: tuple[str, ...], role: Role = "unknown") -> Action:
    step = step_named(names)
    return Action(command, role if step or _SERVER_WORDS.isdisjoint(names) else "serves", arguments, names, step)
