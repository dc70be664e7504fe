"""What a judge is told besides the question. No command output and no source file is part of it."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from jev_hooks.ask.questions import Question
from jev_hooks.ask.statements import Topic, UserStatement
from jev_hooks.state.answers import Answered
from jev_hooks.text.json_values import Json

#: The user's words are sent whole up to twice this. Past that, this much of the newest and of the most relevant.
WORDS_CHARS = 6000
SAID_CHARS = 1200
EARLIER_ANSWERS = 12


class Context(NamedTuple):
    """What goes to the judge with a call's questions. All of it is redacted."""

    #: Oldest first. Only these can be quoted.
    statements: Sequence[UserStatement] = ()
    #: Claude's last words.
    said: str = ""
    #: Each has a `question` and its `answer`, from the project's other conversations.
    earlier: Sequence[Json] = ()

    @property
    def conversation(self) -> list[Json]:
        messages = [
            {"from": speaker, "text": " ".join(statement.text for statement in some)}
            for (_, speaker), some in groupby(self.statements, lambda one: (one.number, one.speaker))
        ]
        return [*messages, {"from": "assistant", "text": self.said}] if self.said else messages


def _fitting(statements: Iterable[UserStatement]) -> set[UserStatement]:
    kept, room = set(), WORDS_CHARS
    for statement in statements:
        room -= len(statement.text) + len(statement.about)
        if room < 0:
            break
        kept.add(statement)
    return kept


def _sent(statements: Sequence[UserStatement], topics: list[Topic]) -> list[UserStatement]:
    """The newest and the most relevant statements. Of a file, only lines that share a word with a question."""
    relevance = {one: max(topic.relevance(one) for topic in topics) for one in statements}
    newest_first = [one for one in reversed(statements) if one.is_typed or relevance[one]]
    kept = _fitting(one for one in newest_first if one.is_typed)
    kept |= _fitting(sorted((one for one in newest_first if one not in kept), key=lambda one: -relevance[one]))
    return [one for one in dict.fromkeys(statements) if one in kept]


def _earlier(answers: Sequence[Answered], topics: list[Topic]) -> list[Json]:
    def relevance(answer: Answered) -> int:
        return max(len(topic.shared_with(f"{answer.question} {answer.text}")) for topic in topics)

    kept = sorted(answers, key=relevance)[-EARLIER_ANSWERS:]
    return [{"question": answer.question, "answer": answer.text} for answer in answers if answer in kept]


def context_for(
    questions: Sequence[Question], statements: Sequence[UserStatement], said: str, earlier: Sequence[Answered]
) -> Context:
    topics, half = [Topic(question) for question in questions], SAID_CHARS // 2
    shortened = said if len(said) <= SAID_CHARS else f"{said[:half]} […] {said[-half:]}"
    return Context(_sent(statements, topics), shortened, _earlier(earlier, topics))
