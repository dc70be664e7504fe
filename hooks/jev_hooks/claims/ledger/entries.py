"""A call with its commands identified, and what its exit status says of each of them."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from jev_hooks.claims.ledger.effects import Position
from jev_hooks.claims.ledger.paths import file_name, joined
from jev_hooks.claims.programs import output
from jev_hooks.claims.programs.entry import Declared
from jev_hooks.claims.programs.identify import Action, identify
from jev_hooks.text import shell
from jev_hooks.transcript.model import Call, Status
from jev_hooks.transcript.numbering import unnumbered

#: Commands that stand around others, and hardly ever fail.
_NEVER_FAIL = frozenset("cd source . export set echo printf tail head tee cat sleep true date mkdir }".split())
#: A time limit or a signal ended it. A watcher that has passed ends that way too.
_KILLED = (124, 130, 137, 141, 143)
#: A tool may give an error as an ordinary result. A longer one holds data, which may speak of errors.
_SHORT_REPLY = 300
_LAST_STATUS = r"\$\?"
_FIRST_STATUS = r"\$\{?(?:PIPESTATUS\[0\]|pipestatus\[1\])\}?"


def _identified(call: Call, declared: Sequence[Declared]) -> list[Action]:
    commands = shell.parse(call.command) if call.command else []
    if not declared:
        return [identify(command) for command in commands]
    from jev_hooks.claims.programs.declared import identify_in_project

    return [identify_in_project(command, declared) for command in commands]


class LedgerEntry:
    """Its methods take the number of a command in the call's line."""

    def __init__(self, number: int, call: Call, declared: Sequence[Declared] = ()) -> None:
        self.number, self.call = number, call
        self.actions = _identified(call, declared)
        is_job = call.status == "background"
        self.output = call.job_output if is_job else call.output
        #: A later call printed a file that its output went to.
        self.has_log = False
        self.status: Status = call.job_status if is_job else call.status

    def at(self, index: int = 0) -> Position:
        return self.number, index

    @cached_property
    def folders(self) -> list[str]:
        """The folder that each command works in; empty where a variable hides it."""
        folder, found = joined("", self.call.cwd) if self.call.cwd else "", []
        for action in self.actions:
            if action.role == "changes folder":
                target = "".join(action.operands[:1])
                folder = joined(folder, target) if target and set(target).isdisjoint("$`*") else ""
            found.append(joined(folder, action.folder) if action.folder else folder)
        return found

    @cached_property
    def programs(self) -> list[int]:
        """The commands that do more than look."""
        return [index for index, action in enumerate(self.actions) if not action.only_looks]

    @cached_property
    def _last_chain(self) -> int:
        """The first of the commands that `&&` and pipes join to the end of the line."""
        ends = (index for index, action in enumerate(self.actions) if action.command.then not in ("&&", "|", ""))
        return max(ends, default=-1) + 1

    @cached_property
    def _last_fallible(self) -> int:
        """The last command that can have given the line a failing status; -1 if there is none."""
        commands = [action.command for action in self.actions]
        chain = range(self._last_chain, len(commands))
        return max(
            (at for at in chain if commands[at].then != "|" and commands[at].words[0] not in _NEVER_FAIL), default=-1
        )

    @property
    def was_killed(self) -> bool:
        return self.call.exit_code in _KILLED

    def _echoed_status(self, index: int) -> bool | None:
        """How it went, by an `echo` of `$?` right after it, or of its pipeline's first status."""
        for distance, action in enumerate(self.actions[index + 1 : index + 4]):
            program, *words = action.command.words
            text = " ".join(words)[:200]
            variable = _LAST_STATUS if not distance and self.actions[index].command.then == ";" else _FIRST_STATUS
            if program == "echo" and len(parts := re.split(variable, text, maxsplit=1)) == 2:
                pattern = rf"(?m)^{re.escape(parts[0])}(\d+){re.escape(parts[1])}$"
                codes = set(re.findall(pattern, output.last_part(self.output)))
                return codes == {"0"} if len(codes) == 1 else None
        return None

    def _echoed_word(self, index: int) -> bool | None:
        """How it went, by which word of `&& echo OK || echo FAILED` was printed."""
        for before, action in pairwise(self.actions[index : index + 3]):
            program, *words = action.command.words
            if program != "echo" or not words or before.command.then not in ("&&", "||"):
                break
            if f"\n{' '.join(words)}\n" in f"\n{output.last_part(self.output)}\n":
                return before.command.then == "&&"
        return None

    def worked(self, index: int) -> bool | None:
        """Whether it ran and succeeded, going by exit statuses alone; None if they do not tell."""
        if self.status == "refused":
            return False
        if not self.actions:
            tells_of_error = len(self.output) < _SHORT_REPLY and bool(output.closing_error(self.output))
            return {"ok": not tells_of_error, "failed": False}.get(self.status)
        for echoed in (self._echoed_status(index), self._echoed_word(index)):
            if echoed is not None:
                return echoed
        if self.call.by_user or index < self._last_chain or self.actions[index].command.then == "|":
            return None
        if self.status == "failed" and index == self._last_fallible and not self.was_killed:
            return False
        return True if self.status == "ok" else None

    def holds(self, words: list[str]) -> bool:
        """Whether one of its commands has these words, or a task runner echoes them."""
        is_given = any(set(words) <= set(action.command.words) for action in self.actions)
        return is_given or (bool(self.programs) and " ".join(words) in self.output)

    def hides_result(self, index: int) -> bool:
        """Whether its output went to a file that nothing printed, and its exit status was not shown either."""
        command, later = self.actions[index].command, self.actions[index + 1 :]
        is_read = self.has_log or any(action.command.words[0] != "echo" for action in later)
        return bool(command.writes) and command.then in (";", "||") and not is_read and self.worked(index) is None

    def is_only_program(self, index: int) -> bool:
        return self.programs == [index]

    def ending(self, index: int) -> tuple[bool | None, str]:
        """Whether it worked, and the line that tells of a failure. Behind a pipe, a closing error tells."""
        worked = self.worked(index)
        if worked is False:
            lines = output.last_part(self.output).strip().splitlines()
            return False, " … ".join(dict.fromkeys(lines[:1] + lines[-1:]))
        is_its_output = worked is None and self.status != "background" and self.is_only_program(index)
        error = output.closing_error(self.output) if is_its_output else ""
        return False if error else worked, error


def attach_logs(entries: list[LedgerEntry]) -> None:
    """Give a command whose output went to a file what later calls printed of that file."""
    writers: dict[str, LedgerEntry] = {}
    for entry in entries:
        if writers and not entry.programs:
            printed = [
                word for action in entry.actions if action.role in ("prints", "searches") for word in action.operands
            ]
            names = dict.fromkeys(map(file_name, [*printed, entry.call.path]))
            for writer in (writers[name] for name in names if name in writers and entry.call.kind in ("shell", "read")):
                writer.has_log = True
                is_numbered = entry.call.kind == "read"
                writer.output += "\n" + (
                    "\n".join(map(unnumbered, entry.output.split("\n"))) if is_numbered else entry.output
                )
        for action in entry.actions:
            for name in map(file_name, action.command.writes):
                if action.runs_project_code:
                    writers[name] = entry
                else:
                    writers.pop(name, None)
