"""Any number of questions on one state, split over concurrent requests to fit the token limits."""

from collections.abc import Mapping
from typing import Any

from jev_hooks.errors import Refusal
from jev_hooks.judges.gate import Judge
from jev_hooks.judges.questionnaire import MOST_QUESTIONS, certainty_of, yes_or_no
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe import wire
from jev_hooks.typesafe.errors import JudgeError

NARROW = "Nothing was sent or cut; narrow the line ranges, or give less text."
MAX_DEPTH = 60
OWN_WORD = "its certainty is its own word, not a probability"


def _depth(value: object) -> int:
    level, depth = [value], 0
    while level := [
        inner
        for outer in level
        if isinstance(outer, dict | list)
        for inner in (outer.values() if isinstance(outer, dict) else outer)
    ]:
        depth += 1
    return depth


def checked(state: object, questions: object) -> dict[str, wire.Question]:
    """Questions that someone else wrote, without null fields. Raises Refusal where the API would refuse."""
    if not isinstance(state, str | dict | list):
        raise Refusal('"state" must be text, an object or a list.')
    if not isinstance(questions, dict) or not questions:
        raise Refusal('There is no question: "questions" must be an object that maps names to questions.')
    if _depth([state, questions]) > MAX_DEPTH:
        raise Refusal(f"The input is nested more than {MAX_DEPTH} levels deep.")
    for name, question in questions.items():
        if flaw := wire.flaw(question) if name else "its name is empty":
            raise Refusal(f'Question "{name}": {flaw}.')
    return {name: {field: value for field, value in q.items() if value is not None} for name, q in questions.items()}


def split(
    state: Any, questions: Mapping[str, wire.Question], most: int, most_in_each: int | None = None
) -> list[dict[str, wire.Question]]:
    base = wire.OVERHEAD_TOKENS + wire.estimate_tokens(state)
    batches: list[dict[str, wire.Question]] = []
    room = 0
    for name, question in questions.items():
        tokens = wire.estimate_tokens(question)
        if base + tokens > wire.STATE_TOKENS:
            raise Refusal(
                f"The state and one question come to about {base + tokens} tokens, "
                f"and the limit is {wire.STATE_TOKENS}. {NARROW}"
            )
        if tokens > room or len(batches[-1]) == most_in_each:
            batches.append({})
            room = wire.REQUEST_TOKENS - base
        batches[-1][name] = question
        room -= tokens
    if len(batches) > most:
        raise Refusal(f"These questions need {len(batches)} requests, and JEV_MAX_REQUESTS is {most}. {NARROW}")
    return batches


def ask(
    judge: Judge,
    state: Any,
    questions: Mapping[str, wire.Question],
    most: int,
    images: Mapping[str, wire.Image] | None = None,
) -> dict[str, wire.Answer]:
    """The answer to every question. Raises the first failure."""
    batches = split(state, questions, most, MOST_QUESTIONS.get(judge.choice.kind))
    answers: dict[str, wire.Answer] = {}
    for result in judge.ask_all([wire.Request(state, batch, images or {}) for batch in batches]):
        if isinstance(result, JudgeError):
            raise result
        answers |= result.answers
    return answers


def describe(answer: wire.Answer, judge: Judge) -> str:
    """One answer on a line: Jev's with the numbers behind it, and a reader's with its own word for how sure it is."""
    return _in_words(answer) if judge.is_reader else _in_numbers(answer)


def as_json(answer: wire.Answer, judge: Judge) -> Json:
    of_a_reader = {"certainty": certainty_of(answer), "calibrated": False}
    return answer.as_json() | (of_a_reader if judge.is_reader else {})


def _in_words(answer: wire.Answer) -> str:
    if answer.type == "noul":
        return yes_or_no(answer.value)
    given = f"{answer.value:.0f} of {len(answer.probabilities) - 1}" if answer.type == "score" else answer.choice
    return f"{given} ({certainty_of(answer)})"


def _in_numbers(answer: wire.Answer) -> str:
    if answer.type == "noul":
        return f"{'yes' if answer.value >= 0.5 else 'no'} (P(yes) {answer.value:.2f})"
    confidence = "confidence " + ("null" if answer.confidence is None else f"{answer.confidence:.2f}")
    if answer.type == "box":
        return ", ".join([*(f"{side} {share:.3f}" for side, share in answer.box.items()), confidence])
    if answer.type == "score":
        spread = " ".join(f"{p:.2f}" for p in answer.probabilities.values())
        return f"{answer.value:.2f} of {len(answer.probabilities) - 1} ({confidence}; by level {spread})"
    likeliest = sorted(answer.probabilities.items(), key=lambda pair: -pair[1])[:6]
    return f"{answer.choice} ({confidence}; {', '.join(f'{label} {p:.2f}' for label, p in likeliest)})"


def usage_line(judge: Judge) -> str:
    line = "model {model} · requests {requests} · tokens {tokens} · cost ${cost:.6f}".format_map(
        judge.usage() | {"model": judge.model or "none"}
    )
    return f"{line} · {OWN_WORD}" if judge.is_reader else line
