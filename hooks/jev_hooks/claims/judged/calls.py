"""A list of calls with their outcomes, for a judge."""

from typing import NamedTuple

from jev_hooks.claims.judged.context import JudgeContext
from jev_hooks.claims.judged.passages import shortened
from jev_hooks.text.display import one_line, plural
from jev_hooks.transcript.model import Call

#: The characters of a call and of the end of its output, from the fullest form of the list to the tersest.
FORMS = ((400, 500), (240, 240), (150, 110), (110, 0))
#: The last outputs are those that an answer most often reports.
ALWAYS_WITH_OUTPUT = 3
_STATES = {
    "refused": "refused, so it never ran",
    "pending": "no result on file",
    "background": "sent to the background",
}


class CallList(NamedTuple):
    text: str
    left_out: int
    #: Of the listed calls, those that the agent made and that ran, each without its outcome.
    made: list[str]


class _CallRow(NamedTuple):
    """Its texts are redacted and not yet cut."""

    what: str
    state: str
    output: str
    #: A plain look at a file. Where the list is too long, these go first.
    only_looks: bool
    #: The agent made it, and it was not refused.
    was_made: bool
    lead: str = ": "

    def shown(self, call_chars: int, output_chars: int) -> str:
        words = " ".join(self.output[-8 * output_chars :].split()) if output_chars else ""
        end = words if len(words) <= output_chars else f"…{words[-output_chars:]}"
        return f"{one_line(self.what, call_chars)} => {self.state}" + (f"{self.lead}{end}" if end else "")


def _row(number: int, call: Call, context: JudgeContext) -> _CallRow:
    status = call.job_status if call.status == "background" else call.status
    what = f"{call.tool} {call.arguments}" if call.kind == "search" else call.description
    maker = "[run by the user]" if call.by_user else "[subagent]" if call.in_subagent else ""
    marks = [maker, f"[{plural(call.turn, 'turn')} ago]" if call.turn else ""]
    what = " ".join([*filter(None, marks), shortened(what, context.ledger.project)])
    state = _STATES.get(status, status)
    was_made = not call.by_user and call.status != "refused"
    if call.status == "ok" and call.kind in ("read", "edit", "write", "plan"):
        return _CallRow(what, state, "", only_looks=call.kind in ("read", "plan"), was_made=was_made)
    texts = (context.pool.texts.get((number, role)) for role in ("output", "report", "hearsay"))
    unshown = "(answered by a hook, not by the user)" if call.automatic else "(output left out)"
    output = next(filter(None, texts), unshown if call.output else "")
    lead = "; it says: " if call.kind == "agent" else ": "
    return _CallRow(what, state, output, call.kind == "search", was_made, lead)


def listed(context: JudgeContext, size: int, earlier: bool = False) -> CallList:
    """This turn's calls or the earlier ones, as fully as `size` characters allow. The oldest are left out first."""
    events = enumerate(context.screen.conversation.events)
    calls = [(at, call) for at, call in events if isinstance(call, Call) and bool(call.turn) == earlier]
    if not size:
        return CallList("", len(calls), [])
    rows = [_row(at, call, context) for at, call in calls]
    latest = [at for at, row in enumerate(rows) if row.output and not row.only_looks][-ALWAYS_WITH_OUTPUT:]
    for form in FORMS:
        lines = [row.shown(*(max(form, FORMS[1]) if at in latest else form)) for at, row in enumerate(rows)]
        if sum(map(len, lines)) + len(lines) <= size:
            return CallList("\n".join(lines), 0, [row.what for row in rows if row.was_made])
    kept = []
    for at in sorted(range(len(rows)), key=lambda at: (rows[at].only_looks, -at)):
        if (size := size - len(lines[at]) - 1) < 0:
            break
        kept.append(at)
    kept.sort()
    made = [rows[at].what for at in kept if rows[at].was_made]
    return CallList("\n".join(lines[at] for at in kept), len(rows) - len(kept), made)
