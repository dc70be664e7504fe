"""Rows turned into calls and notes."""

import re
from collections.abc import Iterable

from jev_hooks.text.display import strip_ansi
from jev_hooks.text.json_values import Json, as_object, as_text, objects, strings
from jev_hooks.transcript import calls
from jev_hooks.transcript.model import Call, Event, Note, NoteKind
from jev_hooks.transcript.rows import GAP, blocks, is_prompt, wake_feedback

#: Attachments that only restate the client's prompt, its listings of tools and skills, or the agent's own lists.
NOT_EVIDENCE = frozenset(
    """prompt_snapshot task_reminder todo todo_reminder total_tokens_reminder skill_listing deferred_tools_delta
    agent_listing_delta mcp_instructions_delta command_permissions output_style auto_mode async_hook_response
    companion_intro structured_output""".split()
)
#: What the question hook adds after an answer that it gave.
AUTOMATIC_ANSWER = "answered this question, not the user"


class _EventBuilder:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.events: list[Event] = []
        self.calls: dict[str, Call] = {}
        self.results: list[tuple[Json, Json]] = []
        self.inline_agents: set[str] = set()

    def add(self, row: Json) -> None:
        first, kind = len(self.events), row.get("type")
        if kind == "assistant":
            self._assistant(row)
        elif kind == "user":
            self._user(row)
        elif kind == "attachment":
            self._attachment(row, as_object(row.get("attachment")))
        elif kind == "progress" and (inner := as_object(as_object(row.get("data")).get("message"))):
            # Some versions copy a subagent's rows into the main file in this form.
            self.inline_agents.add(as_text(row.get("parentToolUseID")))
            if inner.get("type") in ("assistant", "user"):
                self.add(inner | {"isSidechain": True})
        elif kind == GAP:
            self._note(row, "gap", "")
        elif kind == "system" and row.get("subtype") == "local_command":
            self._note(row, "context", as_text(row.get("content")))
        if row.get("isSidechain"):
            for event in self.events[first:]:
                event.in_subagent = True

    def _note(self, row: Json, kind: NoteKind, text: str, path: str = "") -> Note:
        note = Note(as_text(row.get("uuid")), kind, strip_ansi(text), as_text(row.get("timestamp")), path)
        self.events.append(note)
        return note

    def _assistant(self, row: Json) -> None:
        for block in blocks(row):
            if block.get("type") == "tool_use" and as_text(block.get("id")) not in self.calls:
                call = calls.start(block, as_text(row.get("timestamp")))
                call.cwd = as_text(row.get("cwd"))
                self.calls[call.id] = call
                self.events.append(call)
            elif block.get("type") == "text" and not row.get("isSidechain"):
                self._note(row, "said", as_text(block.get("text")))

    def _user(self, row: Json) -> None:
        content = blocks(row)
        results = [block for block in content if block.get("type") == "tool_result"]
        self.results += [(block, row) for block in results]
        text = calls.content_text([block for block in content if block.get("type") == "text"])
        if results and not text:
            return
        if text.startswith("<bash-input>"):
            call = Call(as_text(row.get("uuid")), "!", "shell", as_text(row.get("timestamp")))
            call.command, call.by_user, call.status = re.sub(r"</?bash-input>", "", text), True, "ok"
            call.cwd = as_text(row.get("cwd"))
            self.events.append(call)
        elif (
            text.startswith("<bash-std") and self.events and isinstance(last := self.events[-1], Call) and last.by_user
        ):
            last.output = strip_ansi(re.sub(r"</?bash-std(?:out|err)>", "\n", text)).strip()
        else:
            self._note(row, _user_kind(row, text), _as_typed(text)).unreadable = calls.holds_picture(content)

    def _from_hook(self, row: Json, attachment: Json) -> None:
        text = "\n".join(strings(attachment.get("content")))
        if AUTOMATIC_ANSWER in text and (call := self.calls.get(as_text(attachment.get("toolUseID")))):
            call.automatic = True
        # What a hook adds at the start of a session or a prompt is context like CLAUDE.md, not feedback.
        # Its line for the user never reaches the agent.
        is_for_user = attachment.get("type") == "hook_system_message"
        if attachment.get("hookEvent") in ("SessionStart", "UserPromptSubmit") and not is_for_user:
            self._note(row, "context", text)

    def _attachment(self, row: Json, attachment: Json) -> None:
        kind = as_text(attachment.get("type"))
        content = as_object(attachment.get("content"))
        path = as_text(attachment.get("filename") or attachment.get("path"))
        if kind.startswith("hook_"):
            self._from_hook(row, attachment)
        elif kind == "file":
            note = self._note(row, "file", as_text(as_object(content.get("file")).get("content")), path)
            note.unreadable = content.get("type") in ("image", "pdf")
        elif kind == "nested_memory":
            self._note(row, "file", as_text(content.get("content")), path)
        elif kind == "edited_text_file":
            self._note(row, "file", as_text(attachment.get("snippet")), path)
        elif kind == "instructions":
            for file in objects(attachment.get("files")):
                self._note(row, "file", as_text(file.get("content")), as_text(file.get("path")))
        elif kind == "queued_command":
            text = calls.content_text(attachment.get("prompt"))
            note = self._note(row, _queued_kind(attachment, text), text)
            note.unreadable = calls.holds_picture(attachment.get("prompt"))
        elif kind not in NOT_EVIDENCE:
            self._note(row, "context", "\n".join(strings(attachment)), path)


def _as_typed(text: str) -> str:
    """A skill or a custom command as the user typed it: `/fix the sum`."""
    if not text.lstrip().startswith("<command-message>"):
        return text
    name = text.partition("<command-name>")[2].partition("</command-name>")[0]
    arguments = text.partition("<command-args>")[2].rpartition("</command-args>")[0]
    return f"{name} {arguments}".strip() or text


def _is_report(row: Json, text: str) -> bool:
    delivered = text.lstrip().startswith(("<task-notification", "<agent-message", "<teammate-message"))
    return delivered or as_object(row.get("origin")).get("kind", "human") != "human"


def _queued_kind(attachment: Json, text: str) -> NoteKind:
    if wake_feedback(text):
        return "feedback"
    return "report" if _is_report(attachment, text) else "user"


def _user_kind(row: Json, text: str) -> NoteKind:
    if is_prompt(row):
        return "prompt"
    if row.get("isCompactSummary"):
        return "summary"
    if re.match(r"(?:<system-reminder>\s*)?(?:Subagent)?Stop hook ", text) or wake_feedback(text):
        return "feedback"
    if row.get("isSidechain") and not row.get("isMeta"):
        return "said"  # A subagent's task is the parent agent's prose.
    return "report" if _is_report(row, text) else "context"


def to_events(rows: Iterable[Json], folder: str) -> list[Event]:
    """The events in these rows.

    Results are joined to calls by id at the end, since they come in any order and sometimes first.
    """
    builder = _EventBuilder(folder)
    for row in rows:
        builder.add(row)
    orphans: list[Event] = []
    for block, row in builder.results:
        call_id = as_text(block.get("tool_use_id"))
        if (call := builder.calls.get(call_id)) is None:
            call = Call(call_id, "unknown tool", "other", as_text(row.get("timestamp")))
            orphans.append(call)
        calls.finish(call, block, as_object(row.get("toolUseResult")), folder)
        call.ended = as_text(row.get("timestamp"))
    for call_id in builder.inline_agents & builder.calls.keys():
        builder.calls[call_id].opaque, builder.calls[call_id].is_hearsay = False, True
    return orphans + builder.events
