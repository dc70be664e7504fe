"""The checks that a project declares, matched against commands as parsed words."""

from collections.abc import Sequence
from functools import cache

from jev_hooks.claims.runners.commands import INERT, LOCAL_KINDS, Check, check_of
from jev_hooks.claims.runners.entry import Declared
from jev_hooks.text import shell
from jev_hooks.text.shell import Command, program_name

#: How many words a wrapper such as `docker compose run --rm app` may put before the command.
WRAPPER_WORDS = 8
#: Words that change nothing about what is run: `npm test` is `npm run test`.
_OPTIONAL = frozenset({"run", "uv", "poetry", "npx", "sh", "bash", "python", "python3", "-m"})


@cache
def programs_in(line: str) -> list[Command]:
    """The commands of a declared line that do its work, without the `cd` and the like around them."""
    commands = shell.parse(line)
    return [command for command in commands if command.words[0] not in INERT] or commands[-1:]


def performs(command: Command, declared: Command) -> bool:
    """It runs that program with all of those words, and perhaps more."""
    program, *arguments = [word for word in declared.words if word not in _OPTIONAL] or declared.words
    names = [program_name(word) for word in command.words[: 1 if command.words[0] in INERT else WRAPPER_WORDS]]
    return program_name(program) in names and set(arguments) <= set(command.words) and "--help" not in command.words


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
