"""What the agent saw or did, as labelled texts."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from jev_hooks.transcript.model import Call, Event, Note

#: `written` and `replaced` are the two sides of an edit. `listed` is the agent's own plan or task list, and
#: `hearsay` the report of a subagent whose own calls are on file.
EvidenceRole = Literal[
    "output", "input", "written", "replaced", "listed", "user", "file", "report", "hearsay", "context"
]
NOTE_LABELS: dict[str, tuple[EvidenceRole, str]] = {
    "prompt": ("user", "the user's message"),
    "user": ("user", "the user's message"),
    "file": ("file", "attached file"),
    "report": ("report", "a background task's report"),
    "context": ("context", "context given to the agent"),
}


class EvidenceItem(NamedTuple):
    #: Its number among the conversation's events.
    number: int
    event: Event
    role: EvidenceRole
    label: str
    text: str

    @property
    def call(self) -> Call | None:
        return self.event if isinstance(self.event, Call) else None


def _texts_of(call: Call) -> list[tuple[EvidenceRole, str]]:
    if call.kind in ("edit", "write"):
        diff = "\n".join(line[1:] for hunk in call.hunks for line in hunk.lines if line[:1] != "-")
        # Some versions go on to print the lines around an edit.
        result = call.output.partition("\n")[0] if call.status == "ok" else call.output
        return [("output", result), ("written", max(diff, call.new, key=len)), ("replaced", call.old)]
    if call.kind == "agent":
        return [("report", call.output), ("listed", call.arguments)]
    if call.kind in ("plan", "question"):
        return [("listed" if call.automatic else "output", call.output), ("listed", call.arguments)]
    return [("output", call.output), ("input", "  # ".join(filter(None, [call.command, call.arguments])))]


def _evidence_of(event: Event, number: int) -> Iterator[EvidenceItem]:
    if isinstance(event, Note):
        if event.kind in NOTE_LABELS:
            role, label = NOTE_LABELS[event.kind]
            yield EvidenceItem(number, event, role, f"{label} {event.path}".strip(), event.text)
    else:
        yield from (EvidenceItem(number, event, role, event.description, text) for role, text in _texts_of(event))


def evidence_in(events: list[Event]) -> list[EvidenceItem]:
    return [
        one._replace(role="hearsay") if event.is_hearsay and one.role in ("report", "output") else one
        for number, event in enumerate(events)
        for one in _evidence_of(event, number)
        if one.text
    ]
