"""What the agent saw or did, as labelled texts."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from jev_hooks.claims.ledger.ledger import Ledger
from jev_hooks.transcript.model import Call, Conversation, Note

#: `written` and `replaced` are the two sides of an edit. `listed` is the agent's own plan or task list.
Role = Literal["output", "input", "written", "replaced", "listed", "user", "file", "report", "context"]
NOTE_LABELS: dict[str, tuple[Role, str]] = {
    "prompt": ("user", "the user's message"),
    "user": ("user", "the user's message"),
    "file": ("file", "attached file"),
    "report": ("report", "a background task's report"),
    "context": ("context", "context given to the agent"),
}


class Source(NamedTuple):
    id: str
    role: Role
    label: str
    text: str
    path: str
    turn: int
    at: int
    call: Call | None = None


def describe(call: Call) -> str:
    """The call in a few words: its command, or its tool and file. It is not cut, so that it can be redacted whole."""
    return f"`{call.command}`" if call.command else f"{call.tool} {call.path or call.arguments}".strip()


def _of_call(call: Call, at: int) -> Iterator[Source]:
    parts: list[tuple[Role, str]] = [("report" if call.kind == "agent" else "output", call.output)]
    if call.kind in ("edit", "write"):
        diff = "\n".join(line[1:] for hunk in call.hunks for line in hunk.lines if line[:1] != "-")
        parts += [("written", diff if len(diff) >= len(call.new) else call.new), ("replaced", call.old)]
    elif call.kind in ("plan", "agent", "question"):
        parts.append(("listed", call.arguments))
    else:
        parts.append(
            (
                "input",
                f"{call.command}  # {call.arguments}"
                if call.command and call.arguments
                else call.command or call.arguments,
            )
        )
    for role, text in parts:
        if text:
            yield Source(call.id, role, describe(call), text, call.path, call.turn, at, call)


def _of_note(note: Note, at: int) -> Iterator[Source]:
    if note.kind in NOTE_LABELS and note.text:
        role, label = NOTE_LABELS[note.kind]
        yield Source(note.id, role, f"{label} {note.path}".strip(), note.text, note.path, note.turn, at)


class Evidence:
    def __init__(self, conversation: Conversation, cwd: str) -> None:
        self.conversation = conversation
        self.cwd = cwd or conversation.cwd
        self.ledger = Ledger(conversation)

    @cached_property
    def sources(self) -> list[Source]:
        return [
            source
            for at, event in enumerate(self.conversation.events)
            for source in (_of_call(event, at) if isinstance(event, Call) else _of_note(event, at))
        ]

    @cached_property
    def pairs(self) -> list[tuple[Source, str]]:
        """Each source with its text in lower case."""
        return [(source, source.text.lower()) for source in self.sources]

    def short(self, path: str) -> str:
        return path.removeprefix(self.cwd + "/")

    @cached_property
    def text(self) -> str:
        """All of it in lower case, for asking whether something occurs at all."""
        calls = self.conversation.calls
        extra = [f"{call.path} {call.tool}" for call in calls]
        # After a fork the summary is all that is left of what the agent read before it.
        extra += [note.text for note in self.conversation.notes("summary") if self.conversation.forked]
        extra += [note.path for note in self.conversation.notes("file", "context")]
        return "\n".join(
            [*(lower for _, lower in self.pairs), "\n".join([*extra, self.cwd, self.conversation.branches]).lower()]
        ).replace("\\\\", "/")

    def lines_with(self, word: str, most: int = 200) -> Iterator[tuple[Source, str]]:
        """Lines that hold a lower-case word, from the newest source back."""
        for source, lower in reversed(self.pairs):
            text = source.text if len(source.text) == len(lower) else lower
            at = lower.find(word)
            while at >= 0 and most:
                end = lower.find("\n", at)
                end = end if end >= 0 else len(lower)
                yield source, text[lower.rfind("\n", 0, at) + 1 : end]
                at, most = lower.find(word, end + 1), most - 1

    def reported_after(self, at: int, *words: str) -> bool:
        """A subagent whose calls cannot be seen spoke of one of these things. The agent knows no more."""
        if self.conversation.gaps or not self.ledger.hidden_work_after(at):
            return bool(self.conversation.gaps)
        later = (lower for source, lower in self.pairs if source.at > at and source.role == "report")
        return any(word in lower for lower in later for word in words)

    @cached_property
    def has_holes(self) -> bool:
        """A result of this turn is missing or too long to read. Whatever the answer says may be in it."""
        calls = [call for call in self.conversation.calls if not call.turn and not call.in_subagent]
        lost = calls if self.conversation.gaps else calls[-8:]
        return any(call.status == "pending" for call in lost)

    @cached_property
    def has_pictures(self) -> bool:
        """The agent lately looked at something that we cannot read."""
        return bool(self.conversation.gaps) or any(
            event.unreadable and event.turn <= 1 for event in self.conversation.events
        )
