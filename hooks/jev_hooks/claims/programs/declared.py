"""The checks that a project declares, matched against commands as parsed words."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache

from jev_hooks.claims.programs.entry import LOCAL_KINDS, Declared
from jev_hooks.claims.programs.identify import IDLE_FLAGS, PACKAGE_VERBS, WRAPPER_WORDS, Action, CheckTraits, identify
from jev_hooks.claims.programs.scope import scope_of
from jev_hooks.text import shell
from jev_hooks.text.shell import Command, program_name

#: Words that change nothing about what is run: `npm test` is `npm run test`.
_OPTIONAL = frozenset({"run", "uv", "poetry", "npx", "sh", "bash", "python", "python3", "-m"})
#: With these, make does nothing, or reads another Makefile.
_MAKE_FLAGS = frozenset({"-n", "-q", "-C", "-f"})


@cache
def programs_in(line: str) -> list[Command]:
    """The commands of a declared line that do its work, without the `cd` and the like around them."""
    commands = shell.parse(line)
    programs = [command for command in commands if identify(command).runs_project_code] or commands[-1:]
    return [part for program in programs for part in _by_target(program)]


def _by_target(command: Command) -> list[Command]:
    """`make lint test` is also done by `make lint` and `make test`."""
    program, *targets = command.words
    if program != "make" or not targets or not all(re.fullmatch(r"\w[\w.-]*", target) for target in targets):
        return [command]
    return [command._replace(words=[program, target]) for target in targets]


def _plain(words: list[str]) -> set[str]:
    """`./tests/` is `tests`, and `.` says nothing."""
    return {posixpath.normpath(word) for word in words if word} - {"."}


def _performs(action: Action, declared: Command) -> bool:
    """It runs that program with all of those words, and perhaps more, and does not merely install or describe it."""
    program, *arguments = [word for word in declared.words if word not in _OPTIONAL] or declared.words
    words = action.command.words
    names = [program_name(word) for word in words[: WRAPPER_WORDS if action.runs_project_code else 1]]
    if program_name(program) not in names or not _plain(arguments) <= _plain(words):
        return False
    wrapper, further = names[: names.index(program_name(program))], set(words) - set(declared.words)
    not_it = IDLE_FLAGS | _MAKE_FLAGS if program == "make" else IDLE_FLAGS
    return PACKAGE_VERBS.isdisjoint(wrapper[1:]) and not_it.isdisjoint(further)


def performs_in_full(action: Action, declared: Command) -> bool:
    """Whether it runs that command, and on no fewer tests than the command asks for."""
    return _performs(action, declared) and (any(scope_of(identify(declared))) or not any(scope_of(action)))


def identify_in_project(command: Command, declared: Sequence[Declared]) -> Action:
    """The project's word on a command comes before what the table makes of it."""
    action = identify(command)
    for one in declared:
        if any(_performs(action, program) for program in programs_in(one.command)):
            if not one.kind and action.check and action.check.purpose:
                return action
            kind = one.kind or "checks"
            covers = LOCAL_KINDS if kind == "checks" else (kind,)
            check = CheckTraits((kind,), covers, decisive=True, is_general=kind == "checks", declared=one)
            arguments = action.arguments if action.check and action.check.runner else []
            return Action(command, "checks", arguments, action.names, check=check)
    return action
