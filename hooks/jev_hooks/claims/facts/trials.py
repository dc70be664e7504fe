"""What was tried after an edit, and which git hooks were set aside."""

import re

from jev_hooks.claims.facts.actions import Action, git_words
from jev_hooks.claims.runners.commands import INERT, starts_others

#: They change nothing, but can show that something works.
_PROBES = frozenset("curl wget open source . gh glab".split())
_HOOKS_OFF = r"\b(?:HUSKY|LEFTHOOK)=0\b|\bSKIP=\S|HUSKY_SKIP_HOOKS=|core\.hooksPath=(?:/dev/null|\s)"


def is_trial(action: Action) -> bool:
    """A run, a request or a browser: anything that could show the code at work."""
    call = action.call
    if call.status == "refused":
        return False
    runs_program = any(command.words[0] in _PROBES or command.words[0] not in INERT for command in action.commands)
    runs_program |= any(map(starts_others, action.commands))
    return runs_program or call.kind == "other" or call.tool == "WebFetch" or call.opaque


def _skips_hooks(words: list[str], line: str) -> bool:
    has_short_flag = words[0] == "commit" and any(re.fullmatch(r"-[aqsv]*n[aqsvm]*", word) for word in words)
    before_message = re.split(r"""["']|<<""", line)[0]
    return "--no-verify" in words or has_short_flag or bool(re.search(_HOOKS_OFF, before_message))


def skips_hooks(action: Action, step: str) -> bool:
    """`step` is `committed` or `pushed`."""
    verb = {"committed": "commit", "pushed": "push"}.get(step)
    own = [words for words in map(git_words, action.commands) if words[:1] == [verb]]
    return action.status != "refused" and any(_skips_hooks(words, action.call.command) for words in own)
