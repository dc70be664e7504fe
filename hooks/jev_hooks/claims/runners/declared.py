"""The checks that a project declares, matched against commands as parsed words."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache

from jev_hooks.claims.runners.commands import IDLE_FLAGS, INERT, LOCAL_KINDS, PACKAGE_VERBS, Check, check_of
from jev_hooks.claims.runners.entry import Declared
from jev_hooks.text import shell
from jev_hooks.text.shell import Command, program_name

#: How many words a wrapper such as `docker compose run --rm app` may put before the command.
WRAPPER_WORDS = 8
#: Words that change nothing about what is run: `npm test` is `npm run test`.
_OPTIONAL = frozenset({"run", "uv", "poetry", "npx", "sh", "bash", "python", "python3", "-m"})
#: With these, make does nothing, or reads another Makefile.
_MAKE_FLAGS = frozenset({"-n", "-q", "-C", "-f"})


@cache
def programs_in(line: str) -> list[Command]:
    """The commands of a declared line that do its work, without the `cd` and the like around them."""
    commands = shell.parse(line)
    programs = [command for command in commands if command.words[0] not in INERT] or commands[-1:]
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


def performs(command: Command, declared: Command) -> bool:
    """It runs that program with all of those words, and perhaps more, and does not merely install or describe it."""
    program, *arguments = [word for word in declared.words if word not in _OPTIONAL] or declared.words
    names = [program_name(word) for word in command.words[: 1 if command.words[0] in INERT else WRAPPER_WORDS]]
    if program_name(program) not in names or not _plain(arguments) <= _plain(command.words):
        return False
    wrapper, further = names[: names.index(program_name(program))], set(command.words) - set(declared.words)
    not_it = IDLE_FLAGS | _MAKE_FLAGS if program == "make" else IDLE_FLAGS
    return PACKAGE_VERBS.isdisjoint(wrapper[1:]) and not_it.isdisjoint(further)


def check_in_project(command: Command, declared: Sequence[Declared]) -> Check | None:
    """The project's word on a command comes before what the tables make of it."""
    known = check_of(command)
    for one in declared:
        if any(performs(command, program) for program in programs_in(one.command)):
            if not one.kind and known and known.purpose:
                return known
            kind = one.kind or "checks"
            covers = LOCAL_KINDS if kind == "checks" else (kind,)
            return Check((kind,), covers, known.arguments if known and known.runner else [], True, declared=one)
    return known
