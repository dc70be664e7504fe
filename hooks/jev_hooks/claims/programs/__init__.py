"""The one table of programs: what each does, and how its output reads."""

from jev_hooks.claims.programs import compiled, javascript, others, python
from jev_hooks.claims.programs.entry import Program, Runner, TaskRunner
from jev_hooks.claims.programs.tasks import TASK_RUNNERS
from jev_hooks.claims.programs.utilities import PROGRAMS

RUNNERS = (*python.RUNNERS, *javascript.RUNNERS, *compiled.RUNNERS, *others.RUNNERS)
_ENTRIES: tuple[Runner | TaskRunner | Program, ...] = (*PROGRAMS, *TASK_RUNNERS, *RUNNERS)
#: By a program's name, with up to two subcommands.
TABLE = {tuple(name.split()): entry for entry in _ENTRIES for name in entry.commands.split(",") if name}
