"""Whether a question has come before in this project, and what the user chose then."""

import os
import re
from pathlib import Path

from jev_hooks.ask.questions import Question, normalised
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import project_root
from jev_hooks.state import answers, stored
from jev_hooks.state.answers import Answered
from jev_hooks.text.terms import terms

#: Counts in brackets, as in "(6 files, 1,300 lines)", differ each time that a question comes.
_FIGURES = r" ?\((?=[^()]*\d)[^()]*\)"
#: The share of their terms that two wordings of one question have in common.
LEAST_ALIKE = 0.5


def project_of(folder: str, config: Config) -> str:
    """One name for a project, from whichever of its folders a session or a command was started."""
    return str(project_root(Path(os.path.realpath(folder)), config))


def is_same_wording(one: str, other: str) -> bool:
    return re.sub(_FIGURES, "", normalised(one)) == re.sub(_FIGURES, "", normalised(other))


def _is_alike(one: str, other: str) -> bool:
    first, second = terms(one), terms(other)
    return is_same_wording(one, other) or 2 * len(first & second) >= LEAST_ALIKE * max(1, len(first) + len(second))


def labels_for(question: Question, answer: Answered) -> list[str]:
    """The options that were chosen, as this question spells them; none unless it has them all."""
    chosen = set(map(normalised, answer.labels))
    labels = [option.label for option in question.options if normalised(option.label) in chosen]
    return labels if len(labels) == len(chosen) else []


class ProjectAnswers:
    """The answers that hold in one project."""

    def __init__(self, config: Config, folder: str) -> None:
        project = project_of(folder, config)
        self.recent = [answer for answer in answers.load(config, stored.ANSWERS) if answer.project == project]
        standing = answers.load(config, stored.STANDING)
        #: Those for all projects come first, so that a project's own take their place.
        self.standing = [answer for scope in ("", project) for answer in standing if answer.project == scope]

    def standing_answer(self, question: Question) -> Answered | None:
        fitting = [
            answer
            for answer in self.standing
            if answer.options_id == question.options_id and labels_for(question, answer)
            if answer.any_wording or is_same_wording(answer.question, question.text)
        ]
        return fitting[-1] if fitting else None

    def last_answer(self, question: Question) -> Answered | None:
        """The last answer to this very question, or else to one with the same options that is worded much like it."""
        options_id = question.options_id
        alike = [one for one in self.recent if one.options_id == options_id and _is_alike(one.question, question.text)]
        fitting = [one for one in alike if is_same_wording(one.question, question.text)] or alike
        return fitting[-1] if fitting else None
