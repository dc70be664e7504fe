"""How much was seen: files read in part, searches that were cut or found nothing, and what subagents did."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Looked
from jev_hooks.text.display import plural
from jev_hooks.transcript.numbering import numbered_lines

_NOTHING = ("", "No matches found", "No files found", "(Bash completed with no output)", "Exit code 1")
_CALL_NOUNS = {"shell": "command", "read": "read", "edit": "edit", "write": "edit", "search": "search call"}


def partial_reads(ledger: Ledger) -> Iterator[str]:
    """A sentence for each file that this turn read, and of which some lines were never shown."""
    reads = [call for call in ledger.conversation.calls if call.kind == "read" and call.status == "ok"]
    lengths = {call.path: call.file_lines for call in reads if not call.turn}
    shown: dict[str, set[int]] = defaultdict(set)
    for call in reads:
        if lengths.get(call.path):
            shown[call.path].update(numbered_lines(call.output))
    for path, lines in shown.items():
        if 0 < len(lines) < lengths[path] - 1:  # The client counts the empty line after the last line break.
            yield f"Only {len(lines)} of the {lengths[path]} lines of {ledger.short(path)} were shown by Read."


def searches(ledger: Ledger) -> Iterator[str]:
    """A sentence for each thing that limits this turn's searches."""
    conversation = ledger.conversation
    made = [one for one in ledger.after(Looked) if one.role == "searches" and one.call.status in ("ok", "failed")]
    if not made and conversation.whole and not any(call.opaque for call in conversation.calls):
        yield "No search of files was made in this conversation."
    for search in {one.call: one for one in made if not one.call.turn}.values():
        if search.is_cut:
            yield f"The results of {search.call.description} were cut short."
        elif search.call.output.strip() in _NOTHING:
            yield f"{search.call.description} found nothing."


def subagents(ledger: Ledger) -> Iterator[str]:
    """A sentence on what each of this turn's subagents did, where its calls are on file."""
    calls = ledger.conversation.calls
    for call in calls:
        if call.kind == "agent" and call.is_hearsay and not call.turn and not call.in_subagent:
            kinds = Counter(_CALL_NOUNS.get(own.kind, "other call") for own in call.own_calls if own.kind != "plan")
            if kinds:
                made = ", ".join(plural(count, noun) for noun, count in kinds.items())
                yield f"A subagent's report rests only on its own calls: {made}."
            elif not any(other.in_subagent for other in calls):
                yield "A subagent made no tool call, so its report shows nothing."
