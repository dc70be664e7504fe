"""How the running client was started. Only Linux shows that."""

import os
from collections.abc import Mapping
from typing import NamedTuple


class Launch(NamedTuple):
    arguments: list[str]
    #: Its environment before any settings file was applied.
    shell: dict[str, str]

    def option(self, flag: str) -> str | None:
        """The value that a flag was last given."""
        given = None
        for argument, following in zip(self.arguments, [*self.arguments[1:], ""], strict=True):
            if argument == flag:
                given = following
            elif argument.startswith(f"{flag}="):
                given = argument.partition("=")[2]
        return given


def _listed(pid: int, name: str) -> list[str]:
    with open(f"/proc/{pid}/{name}", "rb") as file:
        return os.fsdecode(file.read()).split("\0")[:-1]


def of_client(env: Mapping[str, str]) -> Launch | None:
    """How the running client was started; None outside Claude Code, and where the system does not tell."""
    try:
        pid = int(env.get("CLAUDE_PID", ""))
        arguments, variables = _listed(pid, "cmdline"), _listed(pid, "environ")
    except (OSError, ValueError):
        return None
    shell = {name: value for name, _, value in (variable.partition("=") for variable in variables)}
    return Launch(arguments, shell) if arguments else None
