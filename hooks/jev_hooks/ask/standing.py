"""Making an answer standing, and ending one."""

from collections.abc import Sequence

from jev_hooks.ask.memory import changes_the_effect, is_same_wording
from jev_hooks.ask.observing import answered_from
from jev_hooks.errors import Refusal
from jev_hooks.privacy.redact import MASK
from jev_hooks.settings.config import Config
from jev_hooks.state import answers, stored
from jev_hooks.state.answers import Answered
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import Json, objects


def _why_not(ruling: Json, answer: Answered) -> str:
    if "options_id" not in ruling:
        return "it was logged before answers could be remembered. Answer it once more"
    if not answer.options_id:
        return f"{ruling.get('why')}, so it always goes to you"
    if not answer.labels:
        return "you typed your answer, and only options can be remembered" if answer.text else "you did not answer it"
    return "it holds a secret, which is not stored" if MASK in answer.question + answer.text else ""


def sort_out(
    config: Config, decision: Json, given: Sequence[str], item: int | None
) -> tuple[list[Answered], list[str]]:
    """The answers to a logged call that may become standing, and a sentence on each that may not."""
    pairs = list(zip(objects(decision.get("questions")), given, strict=False))
    if item and item > len(pairs):
        raise Refusal(f"{decision['id']} has {plural(len(pairs), 'question')}, so there is no item {item}.")
    accepted, refusals = [], []
    for ruling, text in [pairs[item - 1]] if item else pairs:
        answer = answered_from(decision, ruling, text, config)
        if reason := _why_not(ruling, answer):
            refusals.append(f'"{one_line(answer.question)}" is not remembered: {reason}.')
        else:
            accepted.append(answer)
    if not accepted:
        raise Refusal(" ".join(refusals) or f"{decision.get('id')} holds no question.")
    return accepted, refusals


def _replaces(new: Answered, old: Answered, everywhere: bool) -> bool:
    same_question = is_same_wording(new.question, old.question) and not changes_the_effect(new.question, old.question)
    same_scope = old.project == new.project or (everywhere and not old.project)
    return same_scope and old.options_id == new.options_id and same_question


def add(config: Config, given: Sequence[Answered], everywhere: bool) -> list[Answered]:
    """The answers as they are now stored: for their own project or for all, in place of any to the same question."""
    standing = answers.load(config, stored.STANDING)
    replaced = [old for old in standing if any(_replaces(new, old, everywhere) for new in given)]
    added = [answer._replace(project="") if everywhere else answer for answer in given]
    answers.change_standing(config, added, replaced)
    return added


def end(config: Config, name: str, project: str) -> list[Answered]:
    """The answers that were ended. `name` starts an id or is part of a question; with none, the newest here ends."""
    standing = answers.load(config, stored.STANDING)
    here = [answer for answer in standing if answer.project in ("", project)]
    if name:
        by_id = [answer for answer in standing if answer.decision.startswith(name)]
        ended = by_id or [answer for answer in here if name.casefold() in answer.question.casefold()]
    else:
        ended = [answer for answer in here if answer.decision == here[-1].decision]
    if not ended:
        known_by = f"is known by {name!r}" if name else "holds here"
        raise Refusal(f"No standing answer {known_by}. `jev-hooks remember --list` lists them.")
    if len({answer.decision for answer in ended}) > 1:
        raise Refusal(f"More than one standing answer fits {name!r}. `jev-hooks remember --list` gives their ids.")
    answers.change_standing(config, [], ended)
    return ended
