"""The review hook. It starts at every Stop, so it loads the rest only for a text that could be a review."""

import os
import re

from jev_hooks.review import catalog
from jev_hooks.runtime.boundary import Decision, Hook, Invocation, skip
from jev_hooks.state import stored
from jev_hooks.workspace import sources

#: Every usual spelling of a line in a file has one of these.
_CITES_A_LINE = r"""(?ix)
      [a-z][`*]{0,3} (?: :L?\d | \#L\d ) | \.[a-z]{1,6}\(\d | \bL\d\d
    | \b(?:lines?|linhas?|líneas?|lignes?|zeilen?)\W{1,7}\d | \d\ ?行 | 行号?[:：]
    | \|\W{0,3}lines?\b                                              # a table's column
"""


def _could_say_something(invocation: Invocation) -> bool:
    """Whether the main thread's answer could be a review, with a judge to rate it or dismissals to look for."""
    has_means = invocation.judge.is_on or os.path.exists(stored.DISMISSALS.path(invocation.config))
    return has_means and re.search(_CITES_A_LINE, invocation.field("last_assistant_message")) is not None


def decide(invocation: Invocation) -> Decision | None:
    if catalog.MODE.of(invocation.config) == "off":
        return None
    event = invocation.field("tool_name") if invocation.event == "PreToolUse" else invocation.event
    if event not in ("Stop", "SubagentStop", "ReportFindings", "SubagentHandback"):
        return skip("not a review")
    if event == "Stop" and not _could_say_something(invocation):
        return None
    # Compaction ends as a subagent with no type.
    if event == "SubagentStop" and invocation.payload.get("agent_type") == "":
        return skip("no list of findings")
    from jev_hooks.review import events

    return events.HANDLERS[event](invocation)


HOOK = Hook("review", "review filter", decide, (*catalog.SETTINGS, *sources.SETTINGS))
