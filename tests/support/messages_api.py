"""A scripted Messages API on loopback, for the real Claude Code client."""

import json
from itertools import count

from support.server import Loopback


def call(tool, **given):
    return {"type": "tool_use", "name": tool, "input": given}


class MessagesApi(Loopback):
    """Each request takes the next step of its script: a text, a call, or a function of the request that gives one.

    `main` is the main thread's script. `subagent` serves conversations whose first message holds `subagent_cue`.
    """

    def __init__(self):
        self.main, self.subagent, self.subagent_cue = [], [], None
        self.requests = {"main": [], "subagent": []}
        self._ids = count(1)
        super().__init__()

    def heard(self, who="main"):
        """The messages of the latest request, as one text."""
        return "\n".join(texts(self.requests[who][-1]["messages"]))

    def handle(self, request, raw):
        body = json.loads(raw)
        if "count_tokens" in request.path:
            return request.respond(200, b'{"input_tokens": 10}')
        step = "ok"
        if body.get("tools"):  # The others are side calls, such as for a title.
            first = json.dumps(next(message for message in body["messages"] if message["role"] == "user"))
            cued = self.subagent_cue and self.subagent_cue in first and "<task-notification>" not in first
            who = "subagent" if cued else "main"
            self.requests[who].append(body)
            script = getattr(self, who)
            step = script.pop(0) if script else "Nothing more."
        step = step(body) if callable(step) else step
        return request.respond(200, self._stream(step, body["model"]), {"Content-Type": "text/event-stream"})

    def _stream(self, step, model):
        number = next(self._ids)
        if isinstance(step, str):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
        else:
            block = step | {"id": f"toolu_{number:04d}", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
        usage = {"input_tokens": 10, "output_tokens": 1}
        message = {
            "id": f"msg_{number}",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [],
            "usage": usage,
        }
        events = [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": "end_turn" if isinstance(step, str) else "tool_use"},
                "usage": usage,
            },
            {"type": "message_stop"},
        ]
        return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


def texts(value):
    """The texts in messages or content blocks."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from texts(item)
    elif isinstance(value, dict):
        yield from texts(value.get("text") or value.get("content"))
