"""A filtered review becomes a hook's decision. It is logged before anything is withheld."""

from collections.abc import Callable
from contextlib import suppress

from jev_hooks.review import catalog, memory, notices, rating
from jev_hooks.review.filtered import Filtered
from jev_hooks.runtime import parent_notes
from jev_hooks.runtime.boundary import Decision, Invocation
from jev_hooks.state.session import hold
from jev_hooks.text.json_values import Json


def log_details(invocation: Invocation, result: Filtered) -> Json:
    fields = rating.log_fields(result.rated, catalog.thresholds(invocation.config), result.mode)
    return fields | {"door": invocation.field("tool_name") or invocation.event}


def _decision(invocation: Invocation, result: Filtered, reply: Json) -> Decision:
    return Decision("filter" if reply else "pass", log_details(invocation, result), reply)


def _is_held(invocation: Invocation, notice: str) -> bool:
    """Whether the notice now waits for the main thread. A subagent's own messages are never shown."""
    if invocation.field("agent_id") and not invocation.shadow:
        with suppress(OSError), invocation.session.edit() as state:
            hold(state, [notice])
            return True
    return False


def deliver(
    invocation: Invocation, result: Filtered, reply_for: Callable[[Filtered], Json], has_notes: bool = True
) -> Decision:
    """The decision, with the user's notice. If the log cannot be written, findings are only marked.

    Unless the reply `has_notes` on what was removed, the agent that receives the review is told apart.
    """
    decision = _decision(invocation, result, reply_for(result))
    if result.withheld and not invocation.log(decision):
        result = result._replace(mode="annotate")
        decision = _decision(invocation, result, reply_for(result))
    memory.remember_delivered(invocation, [finding for finding, _ in result.kept])
    notice = notices.of_removed(result, invocation.judge, invocation.id)
    if result.withheld and not has_notes and not invocation.shadow:
        parent_notes.leave(invocation, f"{notices.OF_A_SUBAGENT} {notice}")
    if notice and not _is_held(invocation, notice):
        return decision._replace(reply={**decision.reply, "systemMessage": notice})
    return decision
