"""Whether a question has come before in this project, and what the user chose then."""

import os
import re
from pathlib import Path

from jev_hooks.ask.guard.tagging import tagged
from jev_hooks.ask.questions import Option, Question, normalised
from jev_hooks.ask.statements import is_same_word, subject_terms
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import project_root
from jev_hooks.state import answers, stored
from jev_hooks.state.answers import Answered
from jev_hooks.text.terms import terms

#: Counts in brackets, as in "(6 files, 1,300 lines)", differ each time that a question comes.
_FIGURES = r" ?\((?=[^()]*\d)[^()]*\)"
#: The guard's tags for words that act, wherever they stand.
_ACTING = ("drastic", "harm", "send", "order")
#: Labels made only of these, or of numbers, could answer a question on any subject.
_GENERIC = terms(
    """none both neither either everything nothing on off true false enable disable include exclude default custom auto
    automatic manual low medium high small large short long min max minimal basic standard normal full strict loose
    always never sometimes required optional before after above below left right top bottom last old current second
    third two three four else something
    全部 默认 自定义 其他 高 中 低 大 小 开启 关闭 両方 標準 デフォルト その他 有効 無効"""
)


def project_of(folder: str, config: Config) -> str:
    """One name for a project, from whichever of its folders a session or a command was started."""
    return str(project_root(Path(os.path.realpath(folder)), config))


def _wording(text: str) -> str:
    return re.sub(_FIGURES, "", normalised(text))


def is_same_wording(one: str, other: str) -> bool:
    """Whether two texts differ only in everyday words, as "Which database?" and "What database should I use?" do."""
    one, other = _wording(one), _wording(other)
    first, second = subject_terms(one), subject_terms(other)
    return one == other or (bool(first) and first == second)


def _words_tagged(text: str, *tags: str) -> set[str]:
    return {token.text.lower() for token in tagged(text).tokens if not token.tags.isdisjoint(tags)}


def effects_of(option: Option) -> set[str]:
    """The words of its description and preview that may tell of a step or a loss, whatever their grammar."""
    return _words_tagged(f"{option.description}\n{option.preview}", *_ACTING, "ending", "moment")


def changes_the_effect(one: str, other: str) -> bool:
    """Whether only one of two wordings has a negation or a verb that acts, as "Which checks are skipped?" has."""
    return _words_tagged(one, *_ACTING, "reverse") != _words_tagged(other, *_ACTING, "reverse")


def _has_generic_options(question: Question) -> bool:
    """Whether its labels say nothing of the subject. One such as "Option A" is matched with its description."""
    words = {term for option in question.options for term in subject_terms(option.name)}
    return all(term in _GENERIC or term[0].isdigit() for term in words)


def _comes_again(question: Question, answer: Answered) -> bool:
    """Whether a question with the same options is the one that was answered, and not plainly about something else."""
    if changes_the_effect(question.text, answer.question):
        return False
    if is_same_wording(answer.question, question.text):
        return True
    if _has_generic_options(question):
        return False
    now, then = subject_terms(f"{question.header} {question.text}"), subject_terms(f"{answer.header} {answer.question}")
    has_same_header = bool(question.header) and normalised(question.header) == normalised(answer.header)
    return has_same_header or any(is_same_word(one, other) for one in now for other in then)


def labels_for(question: Question, answer: Answered) -> list[str]:
    """The options that were chosen, as this question spells them; none unless it has them all."""
    chosen = set(map(normalised, answer.labels))
    labels = [option.label for option in question.options if normalised(option.label) in chosen]
    return labels if len(labels) == len(chosen) else []


def new_effects(question: Question, answer: Answered) -> list[str]:
    """The acting words that the chosen options have now, and did not have when the user chose them."""
    labels = labels_for(question, answer)
    now = {word for option in question.options if option.label in labels for word in effects_of(option)}
    return sorted(now.difference(answer.effects))


def _closest(question: Question, given: list[Answered]) -> Answered | None:
    """The newest answer to this question. One to the same wording comes before one to another."""
    options_id = question.options_id
    fitting = [answer for answer in given if answer.options_id == options_id and _comes_again(question, answer)]
    closest = [answer for answer in fitting if is_same_wording(answer.question, question.text)] or fitting
    return closest[-1] if closest else None


class ProjectAnswers:
    """The answers that hold in one project."""

    def __init__(self, config: Config, folder: str) -> None:
        project = project_of(folder, config)
        self.recent = [answer for answer in answers.load(config, stored.ANSWERS) if answer.project == project]
        self.standing = [answer for answer in answers.load(config, stored.STANDING) if answer.project in ("", project)]

    def standing_answer(self, question: Question) -> Answered | None:
        """The project's own comes before one for all projects."""
        usable = [answer for answer in self.standing if labels_for(question, answer)]
        return _closest(question, [answer for answer in usable if answer.project]) or _closest(question, usable)

    def last_answer(self, question: Question) -> Answered | None:
        return _closest(question, self.recent)
