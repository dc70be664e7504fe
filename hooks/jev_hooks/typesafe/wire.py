"""Questions as they are sent, and answers as they are accepted."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .errors import BadResponse

Question = dict[str, Any]

MAX_OPTIONS = 255
MAX_LEVELS = 10
REQUEST_TOKENS = 64_000
STATE_TOKENS = 32_000
OVERHEAD_TOKENS = 300
MOST_TOKENS = 100_000_000
DOLLARS_PER_TOKEN = 0.042 / 1e6
BOX_SIDES = ("top", "bottom", "left", "right")


def noul(instructions: str, yes: str = "", no: str = "") -> Question:
    criteria = {side: text for side, text in (("true", yes), ("false", no)) if text}
    return {"type": "noul", "instructions": instructions} | ({"criteria": criteria} if criteria else {})


def choice(instructions: str, options: Mapping[str, str]) -> Question:
    # Some servers refuse a null or empty description.
    criteria = {label: text or label for label, text in options.items()}
    return {"type": "choice", "instructions": instructions, "criteria": criteria}


def score(instructions: str, levels: Sequence[str]) -> Question:
    return {"type": "score", "instructions": instructions, "criteria": list(levels)}


def box(instructions: str) -> Question:
    return {"type": "box", "instructions": instructions}


def reversed_options(question: Question) -> Question:
    """The same choice with its options the other way round. The model favours the first."""
    return question | {"criteria": dict(reversed(question["criteria"].items()))}


def flaw(question: object) -> str:
    """Why the API would refuse a question that someone else wrote; empty if it would not."""
    if not isinstance(question, dict) or question.get("type") not in ("noul", "choice", "score", "box"):
        return 'it must be an object whose "type" is noul, choice, score or box'
    if unknown := sorted(set(question) - {"type", "instructions", "criteria"}):
        return f'it has the unknown field "{unknown[0]}"; the fields are type, instructions and criteria'
    kind, criteria = question["type"], question.get("criteria")
    if not isinstance(question.get("instructions"), str | dict | list | None):
        return '"instructions" must be text, an object or a list'
    if kind == "choice" and not (isinstance(criteria, dict) and 2 <= len(criteria) <= MAX_OPTIONS):
        return f'a choice needs "criteria": an object of 2 to {MAX_OPTIONS} labels and their descriptions'
    if kind == "score" and not (isinstance(criteria, list) and 2 <= len(criteria) <= MAX_LEVELS and all(criteria)):
        return f'a score needs "criteria": a list of 2 to {MAX_LEVELS} levels, lowest first'
    if kind == "noul" and criteria and not (isinstance(criteria, dict) and set(criteria) <= {"true", "false"}):
        return 'the "criteria" of a noul may hold only "true" and "false"'
    if kind in ("noul", "box") and not (question.get("instructions") or criteria):
        return 'it needs "instructions"'
    return ""


def estimate_tokens(value: object) -> int:
    """An estimate from above: three ASCII letters make a token, and so does any other character but a space."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    others = re.sub(r"[A-Za-z ]+", "", text)
    return len(others) + (len(text) - len(others) + 2) // 3


class Image(NamedTuple):
    format: str
    data: bytes


class Request(NamedTuple):
    state: Any
    questions: Mapping[str, Question]
    images: Mapping[str, Image] = {}


class Answer(NamedTuple):
    """`value` is a noul's P(yes) or a score's expected level. `confidence` is computed here, as servers differ."""

    type: str
    value: float = 0.0
    choice: str = ""
    probabilities: Mapping[str, float] = {}
    confidence: float | None = None
    box: Mapping[str, float] = {}

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, dict[str, Any]] = {
            "noul": {"noul": self.value},
            "choice": {"choice": self.choice, "confidence": self.confidence, "probabilities": self.probabilities},
            "score": {"score": self.value, "confidence": self.confidence, "probabilities": self.probabilities},
            "box": {"box": self.box, "confidence": self.confidence},
        }
        return {"type": self.type} | fields[self.type]


class Response(NamedTuple):
    model: str
    answers: Mapping[str, Answer]
    tokens: int


def choice_confidence(top: float, options: int) -> float:
    """0 for an even spread, 1 for certainty."""
    return 1.0 if options < 2 else round(max(0.0, (top - 1 / options) / (1 - 1 / options)), 4)


def _score_confidence(spread: Sequence[float]) -> float:
    mode = max(range(len(spread)), key=spread.__getitem__)
    even = sum(abs(level - (len(spread) - 1) / 2) for level in range(len(spread))) / len(spread)
    return round(max(0.0, 1 - sum(p * abs(level - mode) for level, p in enumerate(spread)) / even), 4) if even else 1.0


def _number(value: object, high: float = 1) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= high:
        raise BadResponse("the judge's answer held a number that is missing or out of range")
    return float(value)


def _spread(value: object, labels: Sequence[str]) -> dict[str, float]:
    if not isinstance(value, dict) or not set(value) <= set(labels):
        raise BadResponse("the judge's probabilities are not those of the options")
    spread = {label: _number(value.get(label, 0)) for label in labels}
    # Each number is rounded to two decimals, so the sum may miss 1.
    if not any(spread.values()) or abs(sum(spread.values()) - 1) > 0.02 + 0.005 * len(labels):
        raise BadResponse("the judge's probabilities do not add up to 1")
    return spread


def _answer(question: Question, raw: object) -> Answer:
    kind = question["type"]
    if not isinstance(raw, dict) or raw.get("type") != kind:
        raise BadResponse("the judge left a question unanswered")
    if kind == "noul":
        return Answer(kind, _number(raw.get("noul")))
    if kind == "box":
        sides = raw["box"] if isinstance(raw.get("box"), dict) else {}
        confidence = None if raw.get("confidence") is None else _number(raw["confidence"])
        return Answer(kind, confidence=confidence, box={side: _number(sides.get(side)) for side in BOX_SIDES})
    if kind == "score":
        spread = _spread(raw.get("probabilities"), [str(level) for level in range(len(question["criteria"]))])
        value = _number(raw.get("score"), len(spread) - 1)
        return Answer(kind, value, "", spread, _score_confidence(list(spread.values())))
    spread, pick = _spread(raw.get("probabilities"), list(question["criteria"])), raw.get("choice")
    if not isinstance(pick, str) or pick not in spread:
        raise BadResponse("the judge chose something that is not an option")
    return Answer(kind, 0.0, pick, spread, choice_confidence(spread[pick], len(spread)))


def token_count(value: object) -> int:
    """A count that a server reported; 0 if it is none, or is beyond belief."""
    return value if type(value) is int and 0 <= value <= MOST_TOKENS else 0


def parse_response(request: Request, body: object) -> Response:
    """Accept a response only if it answers every question, in range."""
    if not isinstance(body, dict) or not isinstance(body.get("answers"), dict):
        raise BadResponse("the judge's reply was not a System One response")
    answers = {name: _answer(question, body["answers"].get(name)) for name, question in request.questions.items()}
    tokens = body["usage"].get("input_tokens") if isinstance(body.get("usage"), dict) else 0
    return Response(str(body.get("model", ""))[:80], answers, token_count(tokens))
