"""What becomes of each question: the guard first, then one request each, all at once."""

from typing import NamedTuple

from jev_hooks.ask import catalog, guard
from jev_hooks.ask.catalog import Numbers, Thresholds
from jev_hooks.ask.questions import Question, unmarked
from jev_hooks.judges.gate import Judge, Result
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import Request

#: Characters in a question with its options. A longer one goes to the person unread.
LONGEST = 20_000


class Ruling(NamedTuple):
    question: Question
    verdict: str
    why: str
    #: The option's label, exactly as asked.
    pick: str = ""
    numbers: Numbers | None = None

    def as_json(self) -> Json:
        return {
            "question": self.question.text,
            "options": [option.label for option in self.question.options],
            "recommended": self.question.recommended,
            "verdict": self.verdict,
            "why": self.why,
            "pick": self.pick,
            "numbers": self.numbers and self.numbers._asdict(),
        }


def _why_not_asked(question: Question) -> str:
    if question.multiple:
        return "it allows several answers"
    if not question.text or not 2 <= len(question.neutral) == len(question.options) or "" in question.neutral:
        return "it needs a text and two or more distinct options"
    if len(question.text) + sum(len(text) for option in question.options for text in option) > LONGEST:
        return f"it is over {LONGEST} characters"
    return guard.why_held(question)


def request_for(question: Question, conversation: list[Json]) -> Request:
    options = {label: unmarked(option.description) for label, option in question.neutral.items()}
    # Sorted, so that the state does not favour either of the two orders.
    listed = [{"label": label, "description": text} for label, text in sorted(options.items())]
    state = {"question": question.text, "options": listed} | ({"conversation": conversation} if conversation else {})
    return Request(state, catalog.questions(options))


def ruling_of(question: Question, result: Result, limits: Thresholds) -> Ruling:
    if isinstance(result, JudgeError):
        return Ruling(question, "person", f"the judge failed ({result.cause})")
    pick, again = result.answers["pick"], result.answers["pick_reversed"]
    numbers = Numbers(
        options=len(question.options),
        confidence=min(pick.confidence or 0, again.confidence or 0),
        stable=pick.choice == again.choice,
        settled=result.answers["settled"].value,
        approval=result.answers["approval_veto"].value,
    )
    return Ruling(question, *catalog.verdict(numbers, limits), question.neutral[pick.choice].label, numbers)


def rule_on(questions: list[Question], conversation: list[Json], judge: Judge, limits: Thresholds) -> list[Ruling]:
    reasons = [_why_not_asked(question) for question in questions]
    pairs = list(zip(questions, reasons, strict=True))
    results = iter(judge.ask_all([request_for(question, conversation) for question, reason in pairs if not reason]))
    return [
        Ruling(question, "person", reason) if reason else ruling_of(question, next(results), limits)
        for question, reason in pairs
    ]
