"""What the agent saw or did, as labelled texts."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from jev_hooks.claims.facts.actions import describe
from jev_hooks.claims.runners.entry import KINDS
from jev_hooks.claims.runners.output import readings
from jev_hooks.transcript import withheld
from jev_hooks.transcript.model import Call, Event, Note

#: `written` and `replaced` are the two sides of an edit. `listed` is the agent's own plan or task list, and
#: `hearsay` the report of a subagent whose own calls are on file.
Role = Literal["output", "input", "written", "replaced", "listed", "user", "file", "report", "hearsay", "context"]
NOTE_LABELS: dict[str, tuple[Role, str]] = {
    "prompt": ("user", "the user's message"),
    "user": ("user", "the user's message"),
    "file": ("file", "attached file"),
    "report": ("report", "a background task's report"),
    "context": ("context", "context given to the agent"),
}


class Exhibit(NamedTuple):
    at: int
    event: Event
    role: Role
    label: str
    text: str

    @property
    def call(self) -> Call | None:
        return self.event if isinstance(self.event, Call) else None


def _texts_of(call: Call) -> list[tuple[Role, str]]:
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


def _exhibits_of(event: Event, at: int) -> Iterator[Exhibit]:
    if isinstance(event, Note):
        if event.kind in NOTE_LABELS:
            role, label = NOTE_LABELS[event.kind]
            yield Exhibit(at, event, role, f"{label} {event.path}".strip(), event.text)
    else:
        yield from (Exhibit(at, event, role, describe(event), text) for role, text in _texts_of(event))


def exhibits_in(events: list[Event]) -> list[Exhibit]:
    return [
        exhibit._replace(role="hearsay") if event.is_hearsay and exhibit.role in ("report", "output") else exhibit
        for at, event in enumerate(events)
        for exhibit in _exhibits_of(event, at)
        if exhibit.text
    ]


def shown_line(call: Call, line: str) -> str:
    """Of an output that is withheld, only a tool's own summary may be shown, as after `source .env && pytest`."""
    is_safe = not withheld.is_secret(call) or (call.kind == "shell" and any(readings(line, kind) for kind in KINDS))
    return line if line and is_safe else ""
