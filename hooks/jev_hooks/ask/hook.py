"""The question hook: brief Claude at the start, decide before the dialog, and note the person's choice after it."""

from jev_hooks.ask import catalog
from jev_hooks.runtime.boundary import Decision, Hook, Invocation, skip
from jev_hooks.state import answers, stored


def _brief(invocation: Invocation) -> Decision:
    if not invocation.judge.is_on and not answers.load(invocation.config, stored.STANDING):
        return skip(invocation.judge.why_off())
    output = {"hookEventName": "SessionStart", "additionalContext": catalog.BRIEFING}
    return Decision("brief", reply={"hookSpecificOutput": output})


def decide(invocation: Invocation) -> Decision | None:
    mode = catalog.MODE.of(invocation.config)
    if mode == "off":
        return None
    if invocation.event == "SessionStart":
        return _brief(invocation)
    from jev_hooks.ask import before, guessing, observing  # A session's start needs none of these.

    event = invocation.event if invocation.field("tool_name") == "AskUserQuestion" else ""
    if event == "PreToolUse":
        return before.decide(invocation, mode)
    if event == "PostToolUse":
        return observing.observe(invocation)
    return guessing.guess(invocation) if event == guessing.EVENT else skip("not a question")


HOOK = Hook("ask", "question check", decide, catalog.SETTINGS)
