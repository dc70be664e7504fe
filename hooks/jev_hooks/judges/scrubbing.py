"""Requests of System One with their secrets removed, and answers given back under the names that were asked."""

from collections.abc import Callable, Iterable
from typing import Any

from jev_hooks.privacy.redact import MASK
from jev_hooks.typesafe.wire import Answer, Question, Request, Response

Redact = Callable[[str], str]


def _keys(keys: Iterable[str], redact: Redact) -> list[str]:
    """Redacted keys, still distinct."""
    return [clean if (clean := redact(key)) == key else f"{clean} #{at}" for at, key in enumerate(keys, 1)]


def _clean(value: Any, redact: Redact, name: str = "") -> Any:
    if isinstance(value, dict):
        renamed = zip(_keys(value, redact), value.items(), strict=True)
        return {new: _clean(item, redact, old) for new, (old, item) in renamed}
    if isinstance(value, list | tuple):
        return [_clean(item, redact, name) for item in value]
    if not isinstance(value, str):
        return value
    # In {"password": "…"} only the field's name tells that its value is secret.
    if name and " " not in value and redact(f'{name}: "{value[:200]}"').endswith(f'"{MASK}"'):
        return MASK
    return redact(value)


def scrubbed(request: Request, redact: Redact) -> Request:
    renamed = zip(_keys(request.questions, redact), request.questions.values(), strict=True)
    questions = {name: _clean(question, redact) for name, question in renamed}
    return Request(_clean(request.state, redact), questions, request.images)


def _relabelled(question: Question, sent: Question, answer: Answer) -> Answer:
    if answer.type != "choice":
        return answer
    label = dict(zip(sent["criteria"], question["criteria"], strict=True))
    spread = {label[name]: p for name, p in answer.probabilities.items()}
    return answer._replace(choice=label[answer.choice], probabilities=spread)


def as_asked(request: Request, sent: Request, response: Response) -> Response:
    """The response under the caller's own names and labels, which redaction may have changed."""
    pairs = zip(request.questions.items(), sent.questions.items(), strict=True)
    answers = {name: _relabelled(question, went, response.answers[alias]) for (name, question), (alias, went) in pairs}
    return response._replace(answers=answers)
