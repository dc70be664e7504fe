"""Lines that tell the user what a command in their conversation has silenced, until the turn's end shows them.

The client hides the output of the agent's shell calls, and gives them the same environment as a `!` command. So every
such command leaves a line, whoever ran it and however it was spelled.
"""

import time
from contextlib import suppress

from jev_hooks.settings.config import Config
from jev_hooks.state import stored
from jev_hooks.text.json_values import Json, objects

#: Seconds after which any conversation shows a line, since its own may have been closed in the middle of the turn.
OWN_CONVERSATION_SECONDS = 3600


def add(config: Config, change: str) -> None:
    """Keep a line for the user, if this command runs inside a conversation. `change` starts with a past-tense verb."""
    if not config.env.get("CLAUDECODE"):
        return
    entry = {"session": config.env.get("CLAUDE_CODE_SESSION_ID", ""), "at": time.time(), "change": change}
    with stored.edited(config, stored.ANNOUNCEMENTS) as state:
        state["waiting"] = [*objects(state.get("waiting")), entry]


def _is_due(entry: Json, session: str) -> bool:
    return entry.get("session") in (session, "") or entry.get("at", 0) < time.time() - OWN_CONVERSATION_SECONDS


def _line(entry: Json, session: str) -> str:
    conversation = "this conversation" if entry.get("session") == session else "a conversation"
    return f"jev-hooks: a command in {conversation} {entry.get('change', '')}"


def take(config: Config, session: str) -> list[str]:
    """The lines for this conversation. Each is given once, or on a full disk until there is room again."""
    waiting = objects(stored.read(config, stored.ANNOUNCEMENTS).get("waiting"))
    if any(_is_due(entry, session) for entry in waiting):
        with suppress(OSError), stored.edited(config, stored.ANNOUNCEMENTS) as state:
            waiting = objects(state.get("waiting"))
            state["waiting"] = [entry for entry in waiting if not _is_due(entry, session)]
    return list(dict.fromkeys(_line(entry, session) for entry in waiting if _is_due(entry, session)))
