"""What is still open: items on the agent's own list, and placeholders that it wrote."""

import re
from typing import NamedTuple

from jev_hooks.claims.facts.actions import Action
from jev_hooks.claims.facts.changes import Change, changes_in, file_name
from jev_hooks.transcript.model import Task

_PLACEHOLDER = r"""(?x) ^.*? (?:
      (?:\#|//|/\*|--|<!--) \ *+ (?: TODO | FIXME | XXX | (?i:placeholder|stub|not\ (?:yet\ )?implemented) ) \b
    | raise\ NotImplementedError | NotImplementedException | \b(?:todo|unimplemented)!\( | \bTODO\(
    | (?:throw|panic).{0,40} (?i:not\ (?:yet\ )?implemented) ).*"""
#: The words of an item that is done by running or reading something, with no change to any file.
_STEP_WORDS = r"""(?ix) [^\0-~]
    | \b (?:run|tests?|verify|check|review|commit|push|deploy|lint|build|pr|read|explore|investigate|validate) \b"""
LONGEST_LINE = 300


class OpenItem(NamedTuple):
    title: str
    #: It was taken off the list before it was done.
    dropped: bool
    #: The place of the list's last word on it.
    at: int
    #: It cannot have been done and merely left unticked.
    is_certain: bool


class Placeholder(NamedTuple):
    change: Change
    line: str


def _words(title: str) -> set[str]:
    """The stems of its longer words, and each character of a script without spaces."""
    return {word[:5] for word in re.findall(r"[a-z]{4,}|[^\0-~]", title.lower())}


class _List:
    """The agent's list, as its calls change it. An earlier turn's item may have gone at the user's wish."""

    def __init__(self) -> None:
        self.tasks: dict[str, tuple[Task, Action]] = {}
        self.dropped: dict[str, tuple[Task, Action]] = {}

    def follow(self, action: Action) -> None:
        given = {task.id: task for task in action.call.tasks}
        if action.call.is_whole_list:
            # A list that keeps none of its items has been cleared away, or has made room for another plan.
            goes_on = not given.keys().isdisjoint(self.tasks)
            for gone in [key for key in self.tasks if key not in given]:
                task, listed = self.tasks.pop(gone)
                if goes_on and task.status == "pending" and not listed.call.turn:
                    self.dropped[gone] = task, action
        # An item that goes as another of like words comes has been reworded.
        new_words = _words(" ".join(task.title for key, task in given.items() if key not in self.tasks))
        self.dropped = {key: old for key, old in self.dropped.items() if not new_words & _words(old[0].title)}
        for task in given.values():
            old, listed = self.tasks.pop(task.id, (task, action))
            if task.status != "deleted":
                self.tasks[task.id] = Task(task.id, task.title or old.title, task.status or old.status), action
            elif old.status == "pending" and not listed.call.turn:
                self.dropped[task.id] = old, action


def _may_be_done(task: Task, later: list[Action], changed: set[str]) -> bool:
    """It may have been done and left unticked: work followed, or a file that it names was changed."""
    is_a_step = bool(re.search(_STEP_WORDS, task.title))
    for action in later:
        is_work = any(changes_in(action)) or action.call.kind in ("agent", "other")
        if is_work or (is_a_step and action.call.kind not in ("plan", "client")):
            return True
    return any(name in task.title.lower() for name in changed)


def open_items(actions: list[Action]) -> list[OpenItem]:
    """The items that are not done, if this turn touched the list."""
    own = [action for action in actions if not action.call.in_subagent and action.call.status == "ok"]
    updates = [action for action in own if action.call.tasks or action.call.is_whole_list]
    if not updates or updates[-1].call.turn:
        return []
    listed = _List()
    for update in updates:
        listed.follow(update)
    this_turn = [action for action in actions if not action.call.turn]
    changed = {file_name(change.path) for action in this_turn for change in changes_in(action)} - {""}

    def item(task: Task, action: Action, dropped: bool) -> OpenItem:
        since = action.at if dropped else updates[-1].at
        is_doubtful = _may_be_done(task, [later for later in this_turn if later.at > since], changed)
        is_certain = task.status == "pending" and not action.call.turn and not is_doubtful
        return OpenItem(task.title, dropped, action.at, is_certain)

    waiting = [item(task, action, False) for task, action in listed.tasks.values() if task.status != "completed"]
    dropped = [item(task, action, True) for task, action in listed.dropped.values() if not action.call.turn]
    return [one for one in waiting + dropped if one.title]


def _marked_lines(text: str) -> list[str]:
    short = "\n".join(line.strip() for line in text.split("\n") if len(line) <= LONGEST_LINE)
    return re.findall(_PLACEHOLDER, short, re.M)


def placeholders(changes: list[Change]) -> list[Placeholder]:
    """Those that these changes wrote and left in place."""
    standing: dict[tuple[str, str], Placeholder] = {}
    for change in changes:
        before, after = _marked_lines(change.old), _marked_lines(change.new)
        for path, line in list(standing):
            if path == change.path and line not in after and (line in before or change.how != "edit"):
                del standing[path, line]
        standing |= {(change.path, line): Placeholder(change, line) for line in after if line not in before}
    return list(standing.values())
