"""The user's own words, a sentence at a time, and how they bear on a question."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from jev_hooks.ask.questions import Question, unmarked
from jev_hooks.text.display import one_line
from jev_hooks.text.markdown import sentences
from jev_hooks.text.terms import terms
from jev_hooks.transcript.spoken import Spoken

STATEMENT_CHARS = 600
#: Words that most questions and most requests have, whatever they are about.
_EVERYDAY = terms(
    """what how where when who why should would could can will want like prefer need use make add keep get go me my our
    your us please just only more less new one each any some other same if about up out work way option approach
    choice choose pick decide first next"""
)
#: A term of this length matches a longer one that starts with it, as "data" does "database".
SHORTEST_STEM = 4
#: One word in common with an option's description is chance.
FEWEST_SHARED = 2


class UserStatement(NamedTuple):
    #: `message`, `answer`, or the name of an instruction file.
    source: str
    text: str
    #: The question that it answers, or in a file the heading above it.
    about: str = ""
    #: The position of its message, answer or file. Files come first, since whatever is typed is newer.
    number: int = 0

    @property
    def is_typed(self) -> bool:
        return self.source in ("message", "answer")

    @property
    def speaker(self) -> str:
        """Where it comes from, as a judge is told."""
        if self.source == "message":
            return "user"
        if self.source == "answer":
            return f"user, answering: {self.about}"
        return f"user, in {self.source}" + (f", under: {self.about}" if self.about else "")


def _split(said: Spoken, number: int, redact: Callable[[str], str]) -> Iterator[UserStatement]:
    """The statements of one message, answer or file. Code and quoted lines are pasted, so they are left out."""
    if said.kind == "answer":
        yield UserStatement(
            "answer", one_line(redact(said.text), STATEMENT_CHARS), one_line(redact(said.about)), number
        )
        return
    for sentence in sentences(redact(said.text)):
        text = one_line(sentence.text, STATEMENT_CHARS)
        if sentence.form in ("code", "quote") or not text:
            continue
        if said.kind == "message":
            yield UserStatement("message", text, "", number)
        elif sentence.form != "heading":
            yield UserStatement(os.path.basename(said.about), text, one_line(" / ".join(sentence.above)), number)


def statements_of(spoken: Sequence[Spoken], redact: Callable[[str], str]) -> list[UserStatement]:
    """The user's statements, oldest first and redacted. Of a file that was loaded again, only the last copy counts."""
    files = {said.about: said for said in spoken if said.kind == "instructions"}
    in_order = [*files.values(), *(said for said in spoken if said.kind != "instructions")]
    return [statement for number, said in enumerate(in_order) for statement in _split(said, number, redact)]


@cache
def subject_terms(text: str) -> frozenset[str]:
    return frozenset(terms(text) - _EVERYDAY)


def is_same_word(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return one == other or (len(shorter) >= SHORTEST_STEM and longer.startswith(shorter))


class Topic:
    """What one question is about."""

    def __init__(self, question: Question) -> None:
        labels = {option.label: subject_terms(unmarked(option.label)) for option in question.options}
        in_all = frozenset.intersection(*labels.values())
        self._labels = {label: own - in_all for label, own in labels.items()}
        self._asked = subject_terms(question.text)
        described = [labels[option.label] | subject_terms(option.description) for option in question.options]
        self._all = self._asked.union(*described)
        counts = Counter(term for own in (self._asked, *described) for term in own)
        #: For each option, the terms that neither the question nor another option has.
        self._particular = [{term for term in own if counts[term] == 1} for own in described]
        self._matches = cache(lambda term: [own for own in self._all if is_same_word(own, term)])

    def shared_with(self, text: str) -> set[str]:
        return {own for term in subject_terms(text) for own in self._matches(term)}

    def relevance(self, statement: UserStatement) -> int:
        return len(self.shared_with(f"{statement.about} {statement.text}"))

    def options_named_in(self, statement: UserStatement) -> set[str]:
        """The labels of which it has more than half of the words that set them apart."""
        shared = self.shared_with(statement.text)
        return {label for label, own in self._labels.items() if 2 * len(own & shared) > len(own)}

    def is_touched_by(self, statements: Iterable[UserStatement]) -> bool:
        """Whether any of them could settle the question. To be about the same piece of work is not enough."""
        return any(map(self._is_touched_by, statements))

    def _is_touched_by(self, statement: UserStatement) -> bool:
        """Whether it names an option, has half of the question's words, or shares enough with one option alone."""
        on_subject = self._asked & self.shared_with(f"{statement.about} {statement.text}")
        if self.options_named_in(statement) or (on_subject and 2 * len(on_subject) >= len(self._asked)):
            return True
        shared, length = self.shared_with(statement.text), len(subject_terms(statement.text))
        return any(
            len(own & shared) >= min(FEWEST_SHARED, len(own), length) and 2 * len(own & shared) >= min(len(own), length)
            for own in self._particular
            if own & shared
        )

    def is_replaced(self, quoted: UserStatement, pick: str, statements: Iterable[UserStatement]) -> bool:
        """Whether the user has since spoken of another option, and not of this one."""
        named = [names for one in statements if one.number > quoted.number and (names := self.options_named_in(one))]
        return bool(named) and pick not in named[-1]
