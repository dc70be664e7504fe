"""How much was seen: files read in part, searches that were cut or found nothing, and what subagents did."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from jev_hooks.claims.facts import Facts
from jev_hooks.claims.facts.actions import Action, describe, git_words
from jev_hooks.text.display import plural
from jev_hooks.transcript.numbering import numbered_lines

_SEARCHERS = frozenset("grep egrep rg ag ack find fd select-string".split())
_NOTHING = ("", "No matches found", "No files found", "(Bash completed with no output)", "Exit code 1")
_CALL_NOUNS = {"shell": "command", "read": "read", "edit": "edit", "write": "edit", "search": "search call"}


def partial_reads(facts: Facts) -> dict[str, str]:
    """The files that this turn read, and of which some lines were never shown, each with the fact."""
    reads = [call for call in facts.conversation.calls if call.kind == "read" and call.status == "ok"]
    lengths = {call.path: call.file_lines for call in reads if not call.turn}
    shown: dict[str, set[int]] = defaultdict(set)
    for call in reads:
        if lengths.get(call.path):
            shown[call.path].update(numbered_lines(call.output))
    return {
        path: f"Only {len(lines)} of the {lengths[path]} lines of {facts.short(path)} were shown by Read."
        for path, lines in shown.items()
        if 0 < len(lines) < lengths[path] - 1  # The client counts the empty line after the last line break.
    }


def _is_search(action: Action) -> bool:
    first = [command for command in action.commands if command.words[0] != "cd"][:1]
    by_shell = any(command.words[0] in _SEARCHERS or git_words(command)[:1] == ["grep"] for command in first)
    return action.call.kind == "search" or by_shell


def _fills_head(action: Action) -> bool:
    """It ends in `head`, and printed as many lines as that lets through."""
    last = action.commands[-1].words if len(action.commands) > 1 else [""]
    limit = next((int(word.lstrip("-n")) for word in last[1:] if word.lstrip("-n").isdecimal()), 10)
    return last[0] == "head" and len(action.output.strip().split("\n")) >= limit


def searches(facts: Facts) -> Iterator[str]:
    """What limits this turn's searches."""
    made = [action for action in facts.actions if _is_search(action) and action.status in ("ok", "failed")]
    if not made and facts.conversation.whole and not any(call.opaque for call in facts.conversation.calls):
        yield "No search of files was made in this conversation."
    for action in (action for action in made if not action.call.turn):
        if action.call.cut or _fills_head(action):
            yield f"The results of {describe(action.call)} were cut short."
        elif action.output.strip() in _NOTHING:
            yield f"{describe(action.call)} found nothing."


def subagents(facts: Facts) -> Iterator[str]:
    """What each of this turn's subagents did, where its calls are on file."""
    for call in facts.conversation.calls:
        if call.kind == "agent" and call.is_hearsay and not call.turn and not call.in_subagent:
            kinds = Counter(_CALL_NOUNS.get(own.kind, "other call") for own in call.own_calls if own.kind != "plan")
            if kinds:
                made = ", ".join(plural(count, noun) for noun, count in kinds.items())
                yield f"A subagent's report rests only on its own calls: {made}."
            elif not any(other.in_subagent for other in facts.conversation.calls):
                yield "A subagent made no tool call, so its report shows nothing."
