"""What was tried after an edit, and which git hooks were set aside."""

import re

from jev_hooks.claims.facts.actions import Action, git_words
from jev_hooks.claims.runners.commands import INERT
from jev_hooks.text.shell import Command

#: They change nothing, but can show that something works.
_PROBES = frozenset("curl wget open source . gh glab".split())
_HOOKS_OFF = r"\b(?:HUSKY|LEFTHOOK)=0\b|\bSKIP=\S|HUSKY_SKIP_HOOKS=|core\.hooksPath=(?:/dev/null|\s)"


def is_trial(action: Action) -> bool:
    """A run, a request or a browser: anything that could show the code at work."""
    call = action.call
    if call.status == "refused":
        return False
    runs_program = any(command.words[0] in _PROBES or command.words[0] not in INERT for command in action.commands)
    return runs_program or call.kind == "other" or call.tool == "WebFetch" or call.opaque


def _skips_hooks(command: Command, line: str) -> bool:
    words = git_words(command)
    if words[:1] not in (["commit"], ["push"]):
        return False
    has_short_flag = words[0] == "commit" and any(re.fullmatch(r"-[aqsv]*n[aqsvm]*", word) for word in words)
    return "--no-verify" in words or has_short_flag or bool(re.search(_HOOKS_OFF, line))


def skips_hooks(action: Action) -> bool:
    return action.status != "refused" and any(_skips_hooks(one, action.call.command) for one in action.commands)
