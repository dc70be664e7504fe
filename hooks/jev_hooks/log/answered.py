"""Finding a call of AskUserQuestion in the log, with its answers."""

from jev_hooks.ask.memory import project_of
from jev_hooks.errors import Refusal
from jev_hooks.log import search
from jev_hooks.settings.config import Config
from jev_hooks.text.json_values import Json


def find(config: Config, prefix: str, project: str) -> tuple[Json, list[str]]:
    """The decision on a call, and the answer to each question. With no `prefix`, the last one in the project."""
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
