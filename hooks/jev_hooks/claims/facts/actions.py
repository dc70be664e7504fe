"""Tool calls in their order, with their command lines parsed once."""

from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.claims.runners.commands import Check
from jev_hooks.claims.runners.declared import check_in_project
from jev_hooks.claims.runners.entry import Declared
from jev_hooks.text import shell
from jev_hooks.text.shell import Command
from jev_hooks.transcript.model import Call, Event, Status


class Action(NamedTuple):
    #: Its place among the conversation's events. Every `at` and `since` in the facts is such a place.
    at: int
    call: Call
    commands: list[Command]
    #: The checks among the commands, by their places.
    checks: dict[int, Check]

    @property
    def output(self) -> str:
        return self.call.job_output if self.call.status == "background" else self.call.output

    @property
    def status(self) -> Status:
        return self.call.job_status if self.call.status == "background" else self.call.status


def actions_in(events: list[Event], declared: Sequence[Declared]) -> list[Action]:
    actions = []
    for at, event in enumerate(events):
        if isinstance(event, Call):
            commands = shell.parse(event.command) if event.command else []
            found = (check_in_project(command, declared) for command in commands)
            checks = {place: check for place, check in enumerate(found) if check}
            actions.append(Action(at, event, commands, checks))
    return actions


def git_words(command: Command) -> list[str]:
    """The words of a git command from its subcommand on; none for any other program."""
    if command.words[0] != "git":
        return []
    words = command.words[1:]
    while words and words[0].startswith("-"):
        words = words[2:] if words[0] in ("-C", "-c") else words[1:]
    return words


def describe(call: Call) -> str:
    """The call in a few words: its command, or its tool and file. It is not cut, so that it can be redacted whole."""
    return f"`{call.command}`" if call.command else f"{call.tool} {call.path or call.arguments}".strip()
