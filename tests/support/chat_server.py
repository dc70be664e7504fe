"""A scripted OpenAI-compatible server. It judges nothing, so it proves only plumbing."""

import json

from support.server import Loopback

MODEL = "scripted-reader"


def blank(schema):
    """The value of a schema that says least: no items, no text, false, and the first of any choice."""
    if schema["type"] == "object":
        return {name: blank(field) for name, field in schema["properties"].items()}
    return (
        schema["enum"][0]
        if "enum" in schema
        else {"array": [], "string": "", "boolean": False, "integer": 0}[schema["type"]]
    )


class ChatServer(Loopback):
    """Each request takes the next of `replies`: fields to lay over a blank reply, or a function of the request.

    Such a function gives fields too, or a status and a whole body.
    """

    def __init__(self, **listening):
        self.replies, self.requests, self.headers, self.paths = [], [], [], []
        super().__init__(**listening)

    @property
    def env(self):
        return {"JEV_JUDGE": "chat", "JEV_CHAT_URL": f"{self.url}/v1", "JEV_CHAT_MODEL": MODEL}

    def heard(self, number=-1):
        """The user message of one request."""
        return self.requests[number]["messages"][1]["content"]

    def handle(self, request, raw):
        self.paths.append(request.path)
        if request.path.partition("?")[0] != "/v1/chat/completions":
            return request.respond(404, b"{}")
        body = json.loads(raw)
        self.requests.append(body)
        self.headers.append(request.headers)
        reply = self.replies.pop(0) if self.replies else {}
        reply = reply(body) if callable(reply) else reply
        status, whole = reply if isinstance(reply, tuple) else (200, completion(body, reply))
        return request.respond(status, json.dumps(whole).encode())


def completion(body, fields):
    content = json.dumps(blank(body["response_format"]["json_schema"]["schema"]) | fields)
    return {
        "model": body["model"],
        "choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 900, "completion_tokens": 100},
    }
