"""Events as the rows of a transcript that reads back as the same events. No other field of the client's is written."""

from collections.abc import Iterable, Iterator

from jev_hooks.text.json_values import Json, encode
from jev_hooks.transcript.calls import READ_ONLY_AGENTS, REFUSALS
from jev_hooks.transcript.events import AUTOMATIC_ANSWER
from jev_hooks.transcript.model import Call, Event, Note

CUT = "... [some lines truncated] ..."
CUT_SEARCH = "(Results are truncated.)"
#: It stands for a picture, and holds none.
PICTURE = {"type": "image"}


def _filled(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}


def _message(role: str, content: object, **marks: object) -> Json:
    return {"type": role, "message": {"role": role, "content": content}, **marks}


def _attachment(kind: str, **fields: object) -> Json:
    return {"type": "attachment", "attachment": {"type": kind, **fields}}


def _content(text: str, has_picture: bool) -> object:
    return [{"type": "text", "text": text}, PICTURE] if has_picture else text


def _input(call: Call) -> Json:
    if call.is_whole_list:
        return {"todos": [{"content": task.title, "status": task.status} for task in call.tasks]}
    if call.tasks:
        return _filled(taskId=call.tasks[0].id, subject=call.tasks[0].title, status=call.tasks[0].status)
    match call.kind:
        case "shell":
            return _filled(command=call.command, description=call.arguments)
        case "edit":
            return _filled(file_path=call.path, old_string=call.old, new_string=call.new)
        case "write":
            return _filled(file_path=call.path, content=call.new)
        case "agent":
            changes_nothing = not call.opaque and not call.is_hearsay
            return _filled(prompt=call.arguments, subagent_type=READ_ONLY_AGENTS[0] if changes_nothing else "")
    return _filled(file_path=call.path, arguments=call.arguments)


def _output(call: Call) -> str:
    """A call's result, with the signs put back by which a refusal, a cut and a task's number are recognised."""
    text = call.output
    if call.tasks and not call.is_whole_list:
        return f"Task #{call.tasks[0].id}"
    if call.exit_code and call.status == "failed" and not text.startswith("Exit code"):
        text = f"Exit code {call.exit_code}\n{text}"
    if call.cut and call.kind == "search":
        text = f"{text}\n{CUT_SEARCH}"
    elif call.cut and "truncated]" not in text:
        text = f"{CUT}\n{text}"
    if call.status == "refused" and not any(words in text.partition("\n")[0] for words in REFUSALS):
        text = f"{REFUSALS[0]}\n{text}"
    return text


def _details(call: Call) -> Json:
    details = _filled(
        originalFile=call.original,
        file=_filled(totalLines=call.file_lines),
        structuredPatch=[{"newStart": hunk.start, "lines": hunk.lines} for hunk in call.hunks],
    )
    if call.kind != "agent":
        return details | _filled(backgroundTaskId=call.job if call.status == "background" else "")
    if call.is_hearsay:  # Its own calls, if any, follow as rows of this file.
        details["totalToolUseCount"] = 0
    return details | _filled(agentId=call.job, status="async_launched" if call.status == "background" else "")


def _call_rows(call: Call) -> Iterator[Json]:
    if call.by_user:
        yield _message("user", f"<bash-input>{call.command}</bash-input>", uuid=call.id)
        yield _message("user", f"<bash-stdout>{call.output}</bash-stdout>")
        return
    yield _message("assistant", [{"type": "tool_use", "id": call.id, "name": call.tool, "input": _input(call)}])
    if call.status != "pending":
        result = {"type": "tool_result", "tool_use_id": call.id, "content": _content(_output(call), call.unreadable)}
        error = _filled(is_error=call.status in ("failed", "refused"))
        yield _message("user", [result | error], **_filled(toolUseResult=_details(call)))
    if call.automatic:
        yield _attachment("hook_additional_context", toolUseID=call.id, content=AUTOMATIC_ANSWER)


def _note_row(note: Note) -> Json:
    content = _content(note.text, note.unreadable)
    match note.kind:
        case "prompt":
            return _message("user", content)
        case "said":
            return _message("user" if note.in_subagent else "assistant", [{"type": "text", "text": note.text}])
        case "user":
            return _attachment("queued_command", prompt=content)
        case "file":
            kind = "image" if note.unreadable else "text"
            return _attachment("file", filename=note.path, content={"type": kind, "file": {"content": note.text}})
        case "report":
            return _message("user", content, isMeta=True, origin={"kind": "task-notification"})
        case "summary":
            return _message("user", content, isCompactSummary=True)
    return _message("user", content, isMeta=True)


def _rows(events: Iterable[Event]) -> Iterator[Json]:
    for event in events:
        rows = _call_rows(event) if isinstance(event, Call) else [_note_row(event) | {"uuid": event.id}]
        yield from (row | _filled(isSidechain=event.in_subagent, cwd=getattr(event, "cwd", "")) for row in rows)


def write(events: Iterable[Event], answer: str, cwd: str, about: Json | None = None) -> bytes:
    """A transcript that ends in `answer`. `about` goes on its last row, in a field that is no part of a message."""
    last = _message("assistant", [{"type": "text", "text": answer}], **_filled(jevHooks=about))
    lines, parent = [], None
    for number, row in enumerate([*_rows(events), last], 1):
        row = row | {"uuid": row.get("uuid") or f"row-{number}", "parentUuid": parent, "cwd": row.get("cwd", cwd)}
        lines.append(encode(row) + b"\n")
        parent = row["uuid"]
    return b"".join(lines)
