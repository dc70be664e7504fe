"""What becomes of each question: the guard first, then a standing answer, then the judge."""

from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.ask import catalog, guard, judging
from jev_hooks.ask.catalog import Basis, Numbers, Thresholds
from jev_hooks.ask.context import Context
from jev_hooks.ask.memory import ProjectAnswers, effects_of, labels_for, new_effects
from jev_hooks.ask.questions import Question, as_answer
from jev_hooks.ask.statements import Topic, UserStatement
from jev_hooks.judges.gate import Judge
from jev_hooks.state.answers import Answered
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError

#: Characters in a question with its options. A longer one goes to the person unread.
LONGEST = 20_000


class QuestionRuling(NamedTuple):
    question: Question
    #: `answer`, `note` or `person`.
    verdict: str
    why: str = ""
    #: The options' labels, exactly as asked. Only a standing answer has several.
    labels: Sequence[str] = ()
    #: For an answer: `standing`, `words` or `pick`.
    ground: str = ""
    #: The user's words that settle it.
    quoted: UserStatement | None = None
    standing: Answered | None = None
    numbers: Numbers | None = None
    basis: Basis | None = None
    #: It may be an approval, or is malformed, so it is never answered, remembered or marked.
    held: bool = False

    @property
    def pick(self) -> str:
        return as_answer(self.labels, self.question.multiple)

    @property
    def is_open(self) -> bool:
        """Whether it could be put to a judge, and has not been."""
        return not (self.held or self.labels or self.question.multiple)

    def as_json(self) -> Json:
        return {
            "question": self.question.text,
            "header": self.question.header,
            "options": [option.label for option in self.question.options],
            "multiple": self.question.multiple,
            "options_id": "" if self.held else self.question.options_id,
            "effects": [] if self.held else [sorted(effects_of(option)) for option in self.question.options],
            "recommended": self.question.recommended,
            "verdict": self.verdict,
            "why": self.why,
            "pick": self.pick,
            "ground": self.ground,
            "quotation": self.quoted and {"source": self.quoted.source, "text": self.quoted.text},
            "standing": self.standing.decision if self.standing else "",
            "numbers": self.numbers and self.numbers._asdict(),
            "basis": self.basis and self.basis._asdict(),
        }


def _why_held(question: Question) -> str:
    if not question.text or not 2 <= len(question.neutral) == len(question.options) or "" in question.neutral:
        return "it needs a text and two or more distinct options"
    if len(question.text) + len(question.header) + sum(map(len, sum(question.options, ()))) > LONGEST:
        return f"it is over {LONGEST} characters"
    return guard.why_held(question)


def without_judge(question: Question, memory: ProjectAnswers) -> QuestionRuling:
    if reason := _why_held(question):
        return QuestionRuling(question, "person", reason, held=True)
    if standing := memory.standing_answer(question):
        labels = labels_for(question, standing)
        # No judge reads this question, so whatever the user has not seen before goes to them.
        if new := new_effects(question, standing):
            why = f"the option of your standing answer now says more ({', '.join(new)})"
            return QuestionRuling(question, "person", why, labels, standing=standing)
        return QuestionRuling(question, "answer", "", labels, "standing", standing=standing)
    return QuestionRuling(
        question, "person", "it allows several answers" if question.multiple else "no judge was asked"
    )


def _of_opinion(
    question: Question, opinion: judging.Opinion, context: Context, limits: Thresholds, decides: bool
) -> QuestionRuling:
    quoted, numbers = opinion.quoted, opinion.numbers
    if quoted and Topic(question).is_replaced(quoted, opinion.pick, context.statements):
        quoted = None
    basis = Basis(quoted is not None, decides, opinion.reserved, opinion.doubtful)
    verdict, why = catalog.verdict(numbers, limits, basis)
    ruling = QuestionRuling(
        question, verdict, why, [opinion.pick], numbers=numbers, basis=basis, held=numbers.approval >= limits.approval
    )
    if verdict != "answer":
        return ruling
    is_settled = catalog.is_settled(numbers, limits, basis)
    return ruling._replace(ground="words", quoted=quoted) if is_settled else ruling._replace(ground="pick")


def by_judge(questions: Sequence[Question], context: Context, judge: Judge, decides: bool) -> list[QuestionRuling]:
    """A ruling on each question. With `decides`, the judge's own pick is ground enough."""
    limits = catalog.thresholds(judge.config)
    return [
        QuestionRuling(question, "person", f"the judge failed ({opinion.cause})")
        if isinstance(opinion, JudgeError)
        else _of_opinion(question, opinion, context, limits, decides)
        for question, opinion in zip(questions, judging.opinions(questions, context, judge), strict=True)
    ]
