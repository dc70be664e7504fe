"""Notes for the agent that receives a subagent's report, where the report itself has no room for them.

No hook of the subagent's can speak to its parent. A note waits for the parent's next prompt, which is how a background
agent's report arrives, or for the end of its call to a foreground one. `needed.sh` looks for one in the file.
"""

import time
from contextlib import suppress

from jev_hooks.runtime.boundary import Invocation
from jev_hooks.state import stored
from jev_hooks.text.json_values import Json, as_object, as_text, objects

#: A note whose conversation was closed is dropped after this, since every prompt starts Python while one waits.
KEEP_SECONDS = 3600


def leave(invocation: Invocation, note: str) -> None:
    entry = {"session": invocation.session.id, "agent": invocation.field("agent_id"), "at": time.time(), "note": note}
    with suppress(OSError), stored.edited(invocation.config, stored.FOR_PARENT) as state:
        state["waiting"] = [*objects(state.get("waiting")), entry]


def _is_due(entry: Json, invocation: Invocation) -> bool:
    if invocation.event == "PostToolUse":
        return entry.get("agent") == as_object(invocation.payload.get("tool_response")).get("agentId")
    return entry.get("session") == invocation.session.id


def take(invocation: Invocation) -> list[str]:
    """The notes for the agent whose prompt or call this is. Each is given once."""
    due: list[Json] = []
    if stored.read(invocation.config, stored.FOR_PARENT).get("waiting"):
        with suppress(OSError), stored.edited(invocation.config, stored.FOR_PARENT) as state:
            waiting = objects(state.get("waiting"))
            due = [entry for entry in waiting if _is_due(entry, invocation)]
            oldest = time.time() - KEEP_SECONDS
            state["waiting"] = [entry for entry in waiting if entry not in due and entry.get("at", 0) > oldest]
    return [as_text(entry.get("note")) for entry in due]
