"""The hook on a prompt, a subagent's result and the end of a conversation. It delivers what other hooks have left."""

from contextlib import suppress

from jev_hooks.runtime import background, parent_notes
from jev_hooks.runtime.boundary import Decision, Hook, Invocation
from jev_hooks.state.session import hold
from jev_hooks.text.display import printable
from jev_hooks.text.json_values import as_text
from jev_hooks.transcript.rows import wake_feedback

TOO_LATE = "jev-hooks: Claude was not sent back, since the conversation has moved on. In an earlier answer:"


def _at_wake(invocation: Invocation, feedback: str) -> Decision | None:
    """The client shows the user only that there is a wake, so the reply shows why."""
    with suppress(OSError), invocation.session.edit() as state:
        if (decision := as_text(state.get(background.MAY_WAKE))) and decision in feedback:
            return Decision("observed", {"about": decision}, {"systemMessage": feedback})
        # A prompt came in the moment between the last look and the wake, or the wake waited behind a menu.
        findings = feedback.split("\n\n")[1:2] or [feedback]
        reply = {"decision": "block", "reason": printable("\n".join([TOO_LATE, *findings]))}
        return Decision("skip", {"reason": "a wake came too late, and was dropped"}, reply)
    return None


def decide(invocation: Invocation) -> Decision | None:
    prompt = invocation.field("prompt").strip()
    # A person who pastes a wake adds words of their own, and that prompt must never be dropped.
    is_clients = prompt.startswith("<task-notification>") and prompt.endswith("</system-reminder>")
    if is_clients and (feedback := wake_feedback(prompt)):
        return _at_wake(invocation, feedback)
    with suppress(OSError), invocation.session.edit() as state:
        if invocation.event == "SessionEnd":
            background.end_conversation(invocation, state)
        elif invocation.event == "UserPromptSubmit":
            state.pop(background.MAY_WAKE, None)
            hold(state, background.left_by_earlier_conversation(invocation))
    if invocation.event != "SessionEnd" and (notes := parent_notes.take(invocation)):
        output = {"hookEventName": invocation.event, "additionalContext": "\n\n".join(notes)}
        return Decision("observed", {"reason": "told of removed findings"}, {"hookSpecificOutput": output})
    return None


HOOK = Hook("background", "delivery of a reader's findings", decide)
