"""Make an answer to one of Claude's questions standing, so that it is given whenever that question comes again.

  jev-hooks remember               your last answer in this project
  jev-hooks remember 3f2a          the answer in that decision, as `jev-hooks log` lists it
  jev-hooks remember --user        in all of your projects
  jev-hooks remember --list        list your standing answers
  jev-hooks remember --undo 3f2a   end one, by its id or by words of its question

It needs no judge, and holds at once. An approval cannot be remembered, nor can an answer that you typed.
"""

import argparse

from jev_hooks.ask import catalog
from jev_hooks.ask.memory import changes_the_effect, is_same_wording, project_of
from jev_hooks.ask.observing import answered_from
from jev_hooks.cli import selecting
from jev_hooks.cli.output import add_json_flag, say, say_json, table, warn
from jev_hooks.errors import Refusal
from jev_hooks.log import search
from jev_hooks.privacy.redact import MASK
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import answers, stored
from jev_hooks.state.answers import Answered
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import Json, objects

EVERYWHERE = "all projects"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?", default="", help="a decision's id, or its start")
    parser.add_argument(
        "--item", type=selecting.positive, metavar="N", help="only this question of the call, as `why` numbers them"
    )
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--project", action="store_true", help="for that project alone, which is the default")
    scope.add_argument("--user", action="store_true", help="for all of your projects")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="list your standing answers")
    action.add_argument("--undo", action="store_true", help="end one; by default the newest that holds here")
    add_json_flag(parser)


def _call(config: Config, prefix: str, project: str) -> tuple[Json, list[str]]:
    """The decision on a call, and the answer to each of its questions."""
    labels = search.answer_labels(config)
    if prefix:
        record = search.find(config, prefix)
        label = labels.get(record.about or record.id)
        if not label and record.outcome == "answer":
            return record.stored, [ruling.pick for ruling in record.questions]
        if not label:
            raise Refusal(f"{record.id} holds no answer to a question. `jev-hooks log --hook ask` lists those.")
    else:
        folders = {label.decision.project for label in labels.values()}
        ours = {folder for folder in folders if project_of(folder, config) == project}
        here = [label for label in labels.values() if label.decision.project in ours]
        if not here:
            raise Refusal(f"You have answered no question in {project} yet, so there is nothing to remember.")
        label = here[-1]
    return label.decision.stored, [answer.chosen for answer in label.answers]


def _why_not(ruling: Json, answer: Answered) -> str:
    if "options_id" not in ruling:
        return "it was logged before answers could be remembered. Answer it once more"
    if not answer.options_id:
        return f"{ruling.get('why')}, so it always goes to you"
    if not answer.labels:
        return "you typed your answer, and only options can be remembered" if answer.text else "you did not answer it"
    return "it holds a secret, which is not stored" if MASK in answer.question + answer.text else ""


def _takes_the_place_of(new: Answered, old: Answered, project: str) -> bool:
    same_question = is_same_wording(new.question, old.question) and not changes_the_effect(new.question, old.question)
    return old.project in (new.project, project) and old.options_id == new.options_id and same_question


def _add(args: argparse.Namespace, config: Config, project: str) -> list[Answered]:
    decision, given = _call(config, args.id, project)
    pairs = list(zip(objects(decision.get("questions")), given, strict=False))
    if args.item and args.item > len(pairs):
        raise Refusal(f"{decision['id']} has {plural(len(pairs), 'question')}, so there is no item {args.item}.")
    added, refusals = [], []
    for ruling, text in [pairs[args.item - 1]] if args.item else pairs:
        answer = answered_from(decision, ruling, text, config)
        project = answer.project
        if reason := _why_not(ruling, answer):
            refusals.append(f'"{one_line(answer.question)}" is not remembered: {reason}.')
        else:
            added.append(answer._replace(project="" if args.user else project))
    if not added:
        raise Refusal(" ".join(refusals) or f"{decision.get('id')} holds no question.")
    standing = answers.load(config, stored.STANDING)
    replaced = [old for old in standing if any(_takes_the_place_of(new, old, project) for new in added)]
    answers.change_standing(config, added, replaced)
    for refusal in refusals:
        warn(refusal)
    return added


def _undo(args: argparse.Namespace, config: Config, project: str) -> list[Answered]:
    if args.item:
        raise Refusal("To end one answer of several, give words of its question: jev-hooks remember --undo WORDS")
    standing = answers.load(config, stored.STANDING)
    here = [answer for answer in standing if answer.project in ("", project)]
    if args.id:
        by_id = [answer for answer in standing if answer.decision.startswith(args.id)]
        removed = by_id or [answer for answer in here if args.id.casefold() in answer.question.casefold()]
    else:
        removed = [answer for answer in here if answer.decision == here[-1].decision]
    if not removed:
        known_by = f"is known by {args.id!r}" if args.id else "holds here"
        raise Refusal(f"No standing answer {known_by}. `jev-hooks remember --list` lists them.")
    if len({answer.decision for answer in removed}) > 1:
        raise Refusal(f"More than one standing answer fits {args.id!r}. `jev-hooks remember --list` gives their ids.")
    answers.change_standing(config, [], removed)
    return removed


def _asked(answer: Answered) -> str:
    return f'"{one_line(answer.question)}"'


def _list(args: argparse.Namespace, config: Config) -> None:
    standing = answers.load(config, stored.STANDING)
    if args.json:
        say_json([answer._asdict() for answer in standing])
    elif standing:
        rows = [(one.decision, _asked(one), one.text, one.project or EVERYWHERE) for one in standing]
        table(("id", "question", "answer", "where"), rows)
    else:
        say("You have no standing answers. `jev-hooks remember` makes your last answer one.")


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    if args.list:
        _list(args, config)
        return 0
    changed = (_undo if args.undo else _add)(args, config, project_of(str(settings.project), config))
    if args.json:
        say_json({"undone" if args.undo else "remembered": [answer._asdict() for answer in changed]})
        return 0
    for answer in changed:
        state = "no longer" if args.undo else "now"
        say(f"{one_line(answer.text)} is {state} your answer to {_asked(answer)}, in {answer.project or EVERYWHERE}.")
    if not args.undo:
        say("It also holds if the same options come again under another wording of the question.")
        say(f"`jev-hooks remember --undo {changed[0].decision}` takes that back.")
        if (mode := catalog.MODE.of(config)) in ("suggest", "off"):
            say(f"While JEV_ASK is {mode}, no answer is given for you.")
    return 0
