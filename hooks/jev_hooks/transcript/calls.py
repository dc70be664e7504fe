"""Tool calls and their results, from the blocks that the client writes."""

import os
import re

from jev_hooks.text.display import strip_ansi
from jev_hooks.text.json_values import Json, as_list, as_object, as_text, objects, strings
from jev_hooks.transcript.model import STRUCTURED_ANSWER, Call, CallKind, Hunk, Task

KINDS: dict[str, CallKind] = {
    **dict.fromkeys(("Bash", "PowerShell", "Monitor"), "shell"),
    **dict.fromkeys(("Read", "NotebookRead"), "read"),
    **dict.fromkeys(("Edit", "MultiEdit", "NotebookEdit"), "edit"),
    **dict.fromkeys(("Grep", "Glob", "LS"), "search"),
    **dict.fromkeys(("Agent", "Task", "Workflow", "SendMessage"), "agent"),
    **dict.fromkeys(("TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "ExitPlanMode", "SubagentHandback"), "plan"),
    **dict.fromkeys(("ToolSearch", "WebFetch", "WebSearch", "EnterPlanMode", "ScheduleWakeup", "ListAgents"), "client"),
    **dict.fromkeys(("TaskOutput", "TaskStop", "TaskGet", "BashOutput", "KillShell", "KillBash"), "client"),
    **dict.fromkeys(("EnterWorktree", "ExitWorktree", "TeamCreate", "TeamDelete", "ReportFindings"), "client"),
    "Skill": "client",
    STRUCTURED_ANSWER: "plan",
    "Write": "write",
    "AskUserQuestion": "question",
}
REFUSALS = (
    *("<tool_use_error>", "The user doesn't want", "requires approval", "requested permissions", "was blocked"),
    *("Permission to use", "Permission for this", "has been denied", "hook error", "[Request interrupted"),
    "contains multiple operations",
)
READ_ONLY_AGENTS = ("Explore", "Plan")
SIDE_FILE_BYTES = 256 << 10
_CUT_SEARCH = ("Results are truncated", "[Showing results with pagination")


def _tasks(tool: str, given: Json) -> tuple[Task, ...]:
    if tool == "TodoWrite":
        listed = ((as_text(todo.get("content")), as_text(todo.get("status"))) for todo in objects(given.get("todos")))
        return tuple(Task(title, title, status) for title, status in listed)
    if tool not in ("TaskCreate", "TaskUpdate"):
        return ()
    status = "pending" if tool == "TaskCreate" else as_text(given.get("status"))
    return (Task(str(given.get("taskId", "")), as_text(given.get("subject")), status),)


def _numbered(tasks: tuple[Task, ...], result: str) -> tuple[Task, ...]:
    """The call's tasks, with the numbers from its result. An update of a task that does not exist gives none."""
    number = re.search(r"[Tt]ask #(\w+)", result[:100])
    return tuple(task._replace(id=number[1]) for task in tasks) if number else ()


def _is_cut(call: Call, text: str) -> bool:
    if call.kind == "search":
        return any(sign in text[-300:] for sign in _CUT_SEARCH)
    return call.kind == "shell" and ("characters truncated]" in text or "lines truncated]" in text)


def as_paragraphs(structured_answer: object) -> str:
    return "\n\n".join(strings(structured_answer))


def start(block: Json, time: str) -> Call:
    tool, given = as_text(block.get("name")), as_object(block.get("input"))
    call = Call(as_text(block.get("id")), tool, KINDS.get(tool, "other"), time)
    call.path = as_text(given.get("file_path") or given.get("notebook_path") or given.get("path"))
    if call.kind == "shell":
        call.command, call.arguments = as_text(given.get("command")), as_text(given.get("description"))
    elif call.kind in ("edit", "write"):
        edits = objects(given.get("edits")) or [given]
        call.old = "\n".join(as_text(edit.get("old_string")) for edit in edits)
        call.new = "\n".join(as_text(e.get("new_string") or e.get("content") or e.get("new_source")) for e in edits)
    elif tool == STRUCTURED_ANSWER:
        call.arguments = as_paragraphs(given)
    elif call.kind != "read":
        call.arguments = "\n".join(strings(given))
    call.tasks, call.is_whole_list = _tasks(tool, given), tool == "TodoWrite"
    call.opaque = call.kind == "agent" and given.get("subagent_type") not in READ_ONLY_AGENTS
    return call


def content_text(content: object) -> str:
    return content if isinstance(content, str) else "\n".join(as_text(b.get("text")) for b in objects(content))


def holds_picture(content: object) -> bool:
    return any(block.get("type") in ("image", "document") for block in objects(content))


def _job_started(text: str, details: Json) -> str:
    is_started = text.startswith(("Command running in background", "Monitor started"))
    named = re.search(r"(?:ID: |\(task )([\w-]+)", text) if is_started else None
    return named[1] if named else as_text(details.get("backgroundTaskId"))


def finish(call: Call, block: Json, details: Json, folder: str) -> None:
    """Add a result to its call. `details` is the row's structured copy, and `folder` holds the side files."""
    text = content_text(block.get("content"))
    call.unreadable = holds_picture(block.get("content"))
    if text.startswith("<persisted-output>"):
        text = _persisted(call, text, details, folder)
    else:
        call.cut = _is_cut(call, text)
    if not call.is_whole_list:
        call.tasks = _numbered(call.tasks, text)
    call.output = strip_ansi(_without_reminders(text))
    job = _job_started(text, details)
    call.job = job or as_text(details.get("agentId"))
    if not block.get("is_error"):
        call.status = "background" if job or details.get("status") == "async_launched" else "ok"
        if details.get("interrupted"):
            call.status, call.cut = "failed", True
    elif not text.startswith("Exit code") and any(words in text[:300] for words in REFUSALS):
        call.status = "refused"
    else:
        code = text.partition("\n")[0].removeprefix("Exit code ")[:9]
        call.status, call.exit_code = "failed", int(code) if code.isdecimal() else 0
    if call.tool == "Skill" and "(forked execution" in text[:300]:  # Otherwise it only loads instructions.
        call.kind, call.opaque = "agent", True
    if details.get("totalToolUseCount") == 0:
        call.opaque, call.is_hearsay = False, True
    call.original = as_text(details.get("originalFile"))
    lines = as_object(details.get("file")).get("totalLines")
    call.file_lines = lines if isinstance(lines, int) else 0
    call.hunks = tuple(
        Hunk(hunk["newStart"], [as_text(line) for line in as_list(hunk.get("lines"))])
        for hunk in objects(details.get("structuredPatch"))
        if isinstance(hunk.get("newStart"), int)
    )


def _without_reminders(text: str) -> str:
    """A result without the reminders that the client appends, which the tool did not print."""
    while text.rstrip().endswith("</system-reminder>") and (at := text.rfind("<system-reminder>")) > 0:
        text = text[:at]
    return text


def _persisted(call: Call, stub: str, details: Json, folder: str) -> str:
    """A long output from its side file: all of it, or its two ends in whole lines."""
    named = re.search(r"saved to: (.+)", stub[:2000])
    # Only the name is taken from the transcript, so that its text cannot point us at any other file.
    name = re.split(r"[/\\]", as_text(details.get("persistedOutputPath")) or (named[1].strip() if named else ""))[-1]
    try:
        with open(os.path.join(folder, "tool-results", name), "rb") as file:
            raw, size = file.read(SIDE_FILE_BYTES), os.fstat(file.fileno()).st_size
            if size > 2 * SIDE_FILE_BYTES:
                file.seek(size - SIDE_FILE_BYTES)
                raw, call.cut = raw.rpartition(b"\n")[0] + b"\n[...]\n" + file.read().partition(b"\n")[2], True
            else:
                raw += file.read()
    except (OSError, ValueError):
        call.cut = True
        return max(as_text(details.get("stdout")), stub, key=len)
    return raw.decode("utf-8", "replace")
