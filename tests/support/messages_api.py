"""A scripted Messages API on loopback, for the real Claude Code client."""

import json
from itertools import count
from typing import NamedTuple

from support.chat_server import blank
from support.server import Loopback

#: The one tool of a nested call, through which it answers.
ANSWER_TOOL = "StructuredOutput"
#: A step that never answers.
HANG = object()


class Failure(NamedTuple):
    """A step that answers with an error status."""

    status: int
    message: str = "No."
    kind: str = "api_error"


def call(tool, **given):
    return {"type": "tool_use", "name": tool, "input": given}


class MessagesApi(Loopback):
    """Each request takes the next step of its script: a text, a call, or a function of the request that gives one.

    `main` is the main thread's script. `subagent` serves conversations whose first message holds `subagent_cue`.
    `judge` serves the nested calls of JEV_JUDGE=claude. There a dictionary is fields to lay over a blank reply, as
    for the chat server, and a text is prose. Any script may hold a `Failure`, or `HANG`.
    """

    def __init__(self):
        self.main, self.subagent, self.judge, self.subagent_cue = [], [], [], None
        self.requests = {"main": [], "subagent": [], "judge": [], "side": []}
        self.usage = {"input_tokens": 10, "output_tokens": 1}
        #: The credential of each nested call.
        self.judge_logins = []
        #: The main thread runs under `--json-schema`, and so looks like a nested call.
        self.has_structured_main = False
        self._ids = count(1)
        super().__init__()

    def heard(self, who="main"):
        """The messages of the latest request, as one text."""
        return "\n".join(texts(self.requests[who][-1]["messages"]))

    def handle(self, request, raw):
        body = json.loads(raw)
        if "count_tokens" in request.path:
            return request.respond(200, b'{"input_tokens": 10}')
        if self._who(body) == "judge":
            self.judge_logins.append(request.headers.get("X-Api-Key") or request.headers.get("Authorization"))
        step = self._step(body)
        if step is HANG:
            request.close_connection = True
            return self.closing.wait()
        if isinstance(step, Failure):
            error = {"type": "error", "error": {"type": step.kind, "message": step.message}}
            return request.respond(step.status, json.dumps(error).encode())
        return request.respond(200, self._stream(step, body["model"]), {"Content-Type": "text/event-stream"})

    def _who(self, body):
        if not body.get("tools"):  # Such as the call for a title.
            return "side"
        if _answer_schema(body) and not self.has_structured_main:
            return "judge"
        first = json.dumps(next(message for message in body["messages"] if message["role"] == "user"))
        cued = self.subagent_cue and self.subagent_cue in first and "<task-notification>" not in first
        return "subagent" if cued else "main"

    def _step(self, body):
        who = self._who(body)
        self.requests[who].append(body)
        if who == "side":
            return "ok"
        script, at_its_end = getattr(self, who), {} if who == "judge" else "Nothing more."
        step = script.pop(0) if script else at_its_end
        step = step(body) if callable(step) else step
        if who == "judge" and isinstance(step, dict):
            return call(ANSWER_TOOL) | {"input": blank(_answer_schema(body)) | step}
        return step

    def _stream(self, step, model):
        number = next(self._ids)
        if isinstance(step, str):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
        else:
            block = step | {"id": f"toolu_{number:04d}", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
        message = {
            "id": f"msg_{number}",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [],
            "usage": self.usage,
        }
        events = [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": "end_turn" if isinstance(step, str) else "tool_use"},
                "usage": self.usage,
            },
            {"type": "message_stop"},
        ]
        return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


def _answer_schema(body):
    return next((tool["input_schema"] for tool in body["tools"] if tool["name"] == ANSWER_TOOL), None)


def texts(value):
    """The texts in messages or content blocks."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from texts(item)
    elif isinstance(value, dict):
        yield from texts(value.get("text") or value.get("content"))
