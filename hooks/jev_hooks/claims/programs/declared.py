"""The checks that a project declares or requires, matched against commands as parsed words."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from jev_hooks.claims.programs.entry import LOCAL_KINDS, Declared
from jev_hooks.claims.programs.identify import IDLE_FLAGS, PACKAGE_VERBS, WRAPPER_WORDS, Action, CheckTraits, identify
from jev_hooks.claims.programs.scope import scope_of
from jev_hooks.claims.programs.spellings import diversions, essentials, program_of, without_launcher
from jev_hooks.text import shell
from jev_hooks.text.shell import Command


class Invoked(NamedTuple):
    """One program of a declared command line."""

    command: Command
    #: The folder that the line has it work in, by `cd` or by a flag such as `-C`; empty if it names none.
    folder: str


@cache
def programs_in(line: str) -> list[Invoked]:
    """The commands of a declared line that do its work, without the `cd` and the like around them."""
    found, folder = [], ""
    for action in map(identify, commands := shell.parse(line)):
        if action.role == "changes folder":
            folder = posixpath.join(folder, *action.operands[:1])
        elif action.runs_project_code:
            own = posixpath.normpath(posixpath.join(folder, action.folder))
            found += [Invoked(part, "" if own == "." else own) for part in _by_target(action.command)]
    return found or [Invoked(command, "") for command in commands[-1:]]


def _by_target(command: Command) -> list[Command]:
    """`make lint test` is also done by `make lint` and `make test`."""
    program, *targets = command.words
    if program != "make" or not targets or not all(re.fullmatch(r"\w[\w.-]*", target) for target in targets):
        return [command]
    return [command._replace(words=[program, target]) for target in targets]


def _performs(action: Action, declared: Command) -> bool:
    """Whether it runs that program with those words, and perhaps more, and does not merely install or describe it."""
    first, *arguments = without_launcher(declared.words)
    program, words = program_of(first), action.command.words
    names = [program_of(word) for word in words[: WRAPPER_WORDS if action.runs_project_code else 1]]
    if program not in names:
        return False
    start = names.index(program)
    is_idle = not IDLE_FLAGS.isdisjoint(set(words) - set(declared.words))
    is_diverted = bool(diversions(program, words[start:]) - diversions(program, arguments))
    has_words = essentials(program, arguments) <= essentials(program, words[start:])
    return has_words and PACKAGE_VERBS.isdisjoint(names[1:start]) and not (is_idle or is_diverted)


def performs_in_full(action: Action, declared: Command) -> bool:
    """Whether it runs that command, and on no fewer tests than the command asks for."""
    return _performs(action, declared) and (any(scope_of(identify(declared))) or not any(scope_of(action)))


def depends_on_folder(action: Action, declared: Invoked) -> bool:
    """Whether a flag chooses whose tasks are run, so that the same words in another folder are another check."""
    is_make = program_of(without_launcher(declared.command.words)[0]) == "make"
    return bool(identify(declared.command).folder or (is_make and action.folder))


def identify_in_project(command: Command, declared: Sequence[Declared]) -> Action:
    """What a command does. The project's word on it comes before what the table makes of it."""
    action = identify(command)
    for one in declared:
        if any(_performs(action, program.command) for program in programs_in(one.command)):
            if not one.kind and action.check and action.check.purpose:
                return action
            kind = one.kind or "checks"
            covers = LOCAL_KINDS if kind == "checks" else (kind,)
            check = CheckTraits((kind,), covers, decisive=True, is_general=kind == "checks", declared=one)
            arguments = action.arguments if action.check and action.check.runner else []
            return Action(command, "checks", arguments, action.names, check=check)
    return action
