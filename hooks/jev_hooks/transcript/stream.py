"""The events of `claude -p --output-format stream-json`, rewritten as the transcript that they tell of.

A stream has the calls and their results, those of subagents too. It lacks the prompt, the project's instructions, the
ends of very long outputs and, after `--resume`, the earlier turns.
"""

from itertools import islice
from typing import BinaryIO

from jev_hooks.text.json_values import Json, as_object, as_text, encode
from jev_hooks.transcript.answers import answers
from jev_hooks.transcript.calls import as_paragraphs
from jev_hooks.transcript.records import records
from jev_hooks.transcript.rows import blocks
from jev_hooks.transcript.running import transcripts_of

NO_PROMPT = "(The prompt is not on record.)"
_EVENT_TYPES = ("system", "assistant", "user", "result", "stream_event")
_RECORDS_READ = 50


def is_stream(path: str) -> bool:
    for record in islice(records(path), _RECORDS_READ):
        if "parentUuid" in record or "sessionId" in record:
            return False
        if "session_id" in record and record.get("type") in _EVENT_TYPES:
            return True
    return False


class Rewriter:
    """Takes a stream's events in order, and writes the rows of its last conversation to `file`."""

    def __init__(self, file: BinaryIO, prompt: str) -> None:
        self._file, self._prompt = file, prompt or NO_PROMPT
        self._begin("")

    def _begin(self, session: str) -> None:
        self._file.seek(0)
        self._file.truncate()
        self.session, self._cwd = session, ""
        #: The event that ended the run; empty while the agent has more to say.
        self.result: Json = {}
        #: The text and the time of the agent's last words.
        self.last_words = ("", "")
        self.rows = 0
        self._answered_calls: set[str] = set()
        self._summary_is_next = False

    def add(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "system":
            self._system(event)
        elif kind == "result":
            self.result = event
        elif kind in ("assistant", "user"):
            self._message(event)

    def _system(self, event: Json) -> None:
        subtype = event.get("subtype")
        if subtype == "init":
            if as_text(event.get("session_id")) != self.session:
                self._begin(as_text(event.get("session_id")))
            self._cwd, self.result = as_text(event.get("cwd")), {}
        elif subtype == "compact_boundary":
            self._summary_is_next = True
        # A task in the foreground has a notification too, before its result. The agent never sees that one.
        elif subtype == "task_notification" and as_text(event.get("tool_use_id")) in self._answered_calls:
            text = (
                f"<task-notification>\n<task-id>{as_text(event.get('task_id'))}</task-id>\n"
                f"<status>{as_text(event.get('status'))}</status>\n"
                f"<summary>{as_text(event.get('summary'))}</summary>\n</task-notification>"
            )
            self._write({"type": "user", "message": {"content": text}})

    def _message(self, event: Json) -> None:
        row = {
            "type": event["type"],
            "message": as_object(event.get("message")),
            "timestamp": as_text(event.get("timestamp")),
            "toolUseResult": event.get("tool_use_result"),
            "isMeta": event.get("isSynthetic") is True,
        }
        content = blocks(row)
        self._answered_calls.update(as_text(block["tool_use_id"]) for block in content if "tool_use_id" in block)
        is_work = any(block.get("type") in ("tool_use", "tool_result") for block in content)
        if parent := as_text(event.get("parent_tool_use_id")):
            if is_work:  # A subagent's prose is no evidence, and alone it does not show that its calls are here.
                self._write({"type": "progress", "parentToolUseID": parent, "data": {"message": row}})
            return
        if event["type"] == "assistant":
            self.result = {}
            for text in filter(None, (as_text(block.get("text")) for block in content)):
                self.last_words = (text, as_text(event.get("timestamp")))
        elif not is_work and self._summary_is_next:
            row["isCompactSummary"] = True
        self._summary_is_next = False
        self._write(row)

    def _write(self, row: Json) -> None:
        opening = [] if self.rows else [{"type": "user", "message": {"content": self._prompt}}]
        for one in (*opening, row):
            self.rows += 1
            common = {"uuid": f"row-{self.rows}", "cwd": self._cwd, "entrypoint": "sdk-cli"}
            self._file.write(encode(one | common) + b"\n")

    @property
    def answer(self) -> str:
        structured = as_paragraphs(self.result.get("structured_output"))
        return structured or as_text(self.result.get("result")) or self.last_words[0]

    @property
    def failure(self) -> str:
        """Why the run gave no answer; empty if it gave one."""
        if not self.result:
            return "it was cut short before its result"
        subtype = as_text(self.result.get("subtype"))
        if self.result.get("is_error") or subtype.startswith("error"):
            return f"its run failed ({as_text(self.result.get('result')) or subtype})"
        return ""


def rewrite(path: str, transcript: str, prompt: str) -> Rewriter:
    with open(transcript, "wb") as file:
        run = Rewriter(file, prompt)
        for event in records(path):
            run.add(event)
    return run


def own_transcript(run: Rewriter, claude_dir: str) -> tuple[str, int] | None:
    """The client's own record of this run, which has all that the stream lacks, and where the run ends in it."""
    for path in transcripts_of(run.session, claude_dir):
        for answer in answers(str(path)):
            if (answer.text, answer.time) == run.last_words:
                return str(path), answer.end
    return None
