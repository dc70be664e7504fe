"""A strict stand-in for the System One API. It judges nothing: its answers are a script, so it proves only plumbing."""

import base64
import io
import json
import threading

from PIL import Image
from pydantic import ValidationError
from typesafe_sdk._schemas.models import SystemOneRequest, SystemOneResponse

from support.server import Loopback

KEY = "made-up-key-for-the-loopback-judge"
MODELS = ("jev-1.14.0", "jev-1.13.0", "jev-latest")


def error(kind, message="No."):
    return {"detail": {"error_type": kind, "message": message}}


def llama(code, message, kind="server_error"):
    return {"error": {"code": code, "message": message, "type": kind}}


#: Each way in which the API fails: a status and a body.
FAULTS = {
    "too_many_tokens": (400, {"detail": {"error_type": "max_tokens_exceeded"}}),
    "unknown_model": (400, error("api_usage_error", "Unknown model: jev-0")),
    "bad_request": (400, {"detail": "Too many choices"}),
    "wrong_key": (401, error("authentication_error")),
    "no_balance": (402, error("billing_error")),
    "no_key": (403, error("authentication_error")),
    "firewall": (403, b"<!DOCTYPE html><html>Sorry, you have been blocked</html>"),
    "firewall_text": (403, b"error code: 1010"),
    "firewall_relayed": (402, {"error": {"message": "<html>blocked</html>"}}),
    "not_found": (404, b""),
    "request_timeout": (408, b""),
    "too_large": (413, b""),
    "encoding": (415, b""),
    "rate_limit": (429, b""),
    "bad_gateway": (502, b""),
    "unavailable": (503, error("model_unavailable")),
    "overloaded": (529, error("system_overloaded")),
    "llama_batch": (500, llama(500, "input (9000 tokens) is too large to process. increase the physical batch size")),
    "llama_context": (400, llama(400, "request (18922 tokens) exceeds the available context size (8192 tokens)")),
    "llama_no_decisions": (501, llama(501, "This model is not a decision model", "not_supported_error")),
    "html": (200, b"<html>Sign in to this network</html>"),
    "nan": (200, b'{"model": "m", "answers": {"factual": {"type": "noul", "noul": NaN}}}'),
    "no_answers": (200, {"model": "m", "answers": {}, "usage": {}}),
}


def _breach(body, headers):
    """What the API's documented rules forbid in a request of the right shape."""
    text, assets = json.dumps([body["state"], body["questions"]]), body.get("assets", {})
    questions = body["questions"].values()
    rules = {
        "unknown top-level key": set(body) - {"model", "state", "questions", "assets"},
        "no User-Agent of our own": not headers.get("User-Agent", "").startswith("jev-hooks"),
        "not JSON": headers.get("Content-Type") != "application/json",
        "empty state, which Ollama refuses": not body["state"],
        "empty question name": "" in body["questions"],
        "null field": any(None in question.values() for question in questions),
        "too many choices": any(q["type"] == "choice" and not 1 <= len(q["criteria"]) <= 255 for q in questions),
        "too many levels": any(q["type"] == "score" and not 1 <= len(q["criteria"]) <= 10 for q in questions),
        "bare noul": any(q["type"] == "noul" and not (q.get("instructions") or q.get("criteria")) for q in questions),
        "preview header": bool(assets) != (headers.get("TypeSafe-Danger-Zone-Images") == "true"),
        "box with no image": any(q["type"] == "box" for q in questions) and not assets,
        "asset not referenced": any(name not in text for name in assets),
        "image size": any(not 280 <= side <= 1568 for asset in assets.values() for side in picture(asset).size),
    }
    return next((rule for rule, broken in rules.items() if broken), "")


def picture(asset):
    return Image.open(io.BytesIO(base64.b64decode(asset["data_base64"], validate=True)))


def _answer(question, value):
    """`value` is P(yes); a label, or a label with its probability; a level; or a box's confidence."""
    kind = question["type"]
    if kind == "noul":
        return {"type": kind, "noul": value}
    if kind == "box":
        return {"type": kind, "box": {"top": 0.2, "bottom": 0.6, "left": 0.25, "right": 0.75}, "confidence": value}
    labels = list(question["criteria"]) if kind == "choice" else [str(n) for n in range(len(question["criteria"]))]
    top, p = value if isinstance(value, tuple) else (str(value), 1.0)
    spread = {label: round(p if label == top else (1 - p) / (len(labels) - 1), 2) for label in sorted(labels)}
    own = (
        {"choice": top}
        if kind == "choice"
        else {"score": float(top), "legend": dict(zip(labels, question["criteria"], strict=True))}
    )
    return {"type": kind, "confidence": 0.5, "probabilities": spread} | own


class SystemOne(Loopback):
    """`script(state)` gives answers by question name. `fault(body)` names a fault to play, or None."""

    def __init__(self):
        self.requests, self.headers, self.breaches = [], [], []
        self.script = lambda state: {}
        self.fault = lambda body: None
        self.fault_headers = {}
        self.delay = 0
        self.in_flight = self.most_in_flight = 0
        self._lock = threading.Lock()
        super().__init__()

    @property
    def env(self):
        return {"TYPESAFE_BASE_URL": self.url, "TYPESAFE_API_KEY": KEY}

    @property
    def heard(self):
        return json.dumps(self.requests, ensure_ascii=False)

    def answers(self, **values):
        self.script = lambda state: values

    def fails(self, fault):
        self.fault = lambda body: fault

    def handle(self, request, raw):
        try:
            body = json.loads(raw.decode("utf-8"))
            json.dumps(body, ensure_ascii=False, allow_nan=False).encode("utf-8")
            SystemOneRequest.model_validate(body)
            breach = _breach(body, request.headers) or ("wrong path" if request.path != "/v1/systemone" else "")
        except (ValueError, ValidationError) as invalid:
            breach = str(invalid)
        if breach:
            self.breaches.append(breach)
            return request.respond(422, b"{}")
        with self._lock:
            self.requests.append(body)
            self.headers.append(request.headers)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            fault = self._own_fault(body, request.headers) or self.fault(body)
        self.closing.wait(self.delay)
        with self._lock:
            self.in_flight -= 1
        return self._play(fault, request, body) if fault else request.respond(200, self._response(body, raw))

    def _own_fault(self, body, headers):
        if headers.get("Authorization") != f"Bearer {KEY}":
            return "wrong_key" if headers.get("Authorization") else "no_key"
        state, *questions = (len(json.dumps(part)) // 4 for part in [body["state"], *body["questions"].values()])
        if state + sum(questions) > 64_000 or state + max(questions) > 32_000:
            return "too_many_tokens"
        return None if body["model"] in MODELS else "unknown_model"

    def _response(self, body, raw):
        scripted, answers = self.script(body["state"]), {}
        for name, question in body["questions"].items():
            usual = {"noul": 0.02 if "veto" in name or "handled" in name else 0.95, "score": 2, "box": None}
            default = min(question["criteria"]) if question["type"] == "choice" else usual[question["type"]]
            answers[name] = _answer(question, scripted.get(name, "supports" if name == "relation" else default))
        response = {
            "model": "jev-1.14.0",
            "answers": answers,
            "usage": {"input_tokens": len(raw) // 4, "output_tokens": 0},
        }
        SystemOneResponse.model_validate(response)
        return json.dumps(response).encode()

    def _play(self, fault, request, body):
        request.close_connection = fault in ("hang", "drip", "drip_headers", "hang_up")
        if fault == "hang":
            self.closing.wait(60)
        elif fault.startswith("drip"):
            request.wfile.write(
                b"HTTP/1.1 200 OK\r\n" + (b"Content-Length: 99999\r\n\r\n" if fault == "drip" else b"X: ")
            )
            while not self.closing.wait(0.05):
                request.wfile.write(b"x")
        elif fault.startswith("echo"):
            echoed = {
                "detail": [{"loc": ["body"], "msg": request.headers["Authorization"], "type": "x", "input": body}]
            }
            request.respond(422, json.dumps(echoed).encode())
        elif fault != "hang_up":
            status, content = FAULTS[fault]
            request.respond(
                status, content if isinstance(content, bytes) else json.dumps(content).encode(), self.fault_headers
            )
