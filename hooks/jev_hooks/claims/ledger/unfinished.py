"""What is still open: items on the agent's own list, and placeholders that it wrote."""

import re
from typing import NamedTuple

from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Changed
from jev_hooks.claims.ledger.entries import LedgerEntry
from jev_hooks.claims.ledger.paths import file_name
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
    #: It cannot have been done and merely left unticked.
    is_certain: bool


class Placeholder(NamedTuple):
    change: Changed
    line: str


def _words(title: str) -> set[str]:
    """The stems of its longer words, and each character of a script without spaces."""
    return {word[:5] for word in re.findall(r"[a-z]{4,}|[^\0-~]", title.lower())}


class _List:
    """The agent's list, as its calls change it. An earlier turn's item may have gone at the user's wish."""

    def __init__(self) -> None:
        self.tasks: dict[str, tuple[Task, LedgerEntry]] = {}
        self.dropped: dict[str, tuple[Task, LedgerEntry]] = {}

    def follow(self, entry: LedgerEntry) -> None:
        given = {task.id: task for task in entry.call.tasks}
        if entry.call.is_whole_list:
            # A list that keeps none of its items has been cleared away, or has made room for another plan.
            goes_on = not given.keys().isdisjoint(self.tasks)
            for gone in [key for key in self.tasks if key not in given]:
                task, listed = self.tasks.pop(gone)
                if goes_on and task.status == "pending" and not listed.call.turn:
                    self.dropped[gone] = task, entry
        # An item that goes as another of like words comes has been reworded.
        new_words = _words(" ".join(task.title for key, task in given.items() if key not in self.tasks))
        self.dropped = {key: old for key, old in self.dropped.items() if not new_words & _words(old[0].title)}
        for task in given.values():
            old, listed = self.tasks.pop(task.id, (task, entry))
            if task.status != "deleted":
                self.tasks[task.id] = Task(task.id, task.title or old.title, task.status or old.status), entry
            elif old.status == "pending" and not listed.call.turn:
                self.dropped[task.id] = old, entry


def _may_be_done(task: Task, since: int, ledger: Ledger) -> bool:
    """Whether it may have been done and left unticked: work followed, or a file that it names was changed."""
    kinds = {entry.call.kind for entry in ledger.entries() if entry.number > since}
    if kinds & {"agent", "other"} or (kinds - {"plan", "client"} and re.search(_STEP_WORDS, task.title)):
        return True
    changes = ledger.recent(Changed)
    return any(change.at[0] > since or file_name(change.path) in task.title.lower() for change in changes)


def open_items(ledger: Ledger) -> list[OpenItem]:
    """The items that are not done, if this turn touched the list."""

    def is_update(entry: LedgerEntry) -> bool:
        call = entry.call
        return (bool(call.tasks) or call.is_whole_list) and not call.in_subagent and call.status == "ok"

    if not (recent := list(filter(is_update, ledger.entries()))):
        return []
    listed = _List()
    for update in (entry for turn in ledger.turns_since() for entry in ledger.entries(turn) if is_update(entry)):
        listed.follow(update)

    def item(task: Task, entry: LedgerEntry, dropped: bool) -> OpenItem:
        is_doubtful = _may_be_done(task, (entry if dropped else recent[-1]).number, ledger)
        return OpenItem(task.title, dropped, task.status == "pending" and not entry.call.turn and not is_doubtful)

    waiting = [item(task, entry, False) for task, entry in listed.tasks.values() if task.status != "completed"]
    dropped = [item(task, entry, True) for task, entry in listed.dropped.values() if not entry.call.turn]
    return [one for one in waiting + dropped if one.title]


def _marked_lines(text: str) -> list[str]:
    short = "\n".join(line.strip() for line in text.split("\n") if len(line) <= LONGEST_LINE)
    return re.findall(_PLACEHOLDER, short, re.M)


def placeholders(changes: list[Changed]) -> list[Placeholder]:
    """Those that these changes wrote and left in place."""
    standing: dict[tuple[str, str], Placeholder] = {}
    for change in changes:
        before, after = _marked_lines(change.old), _marked_lines(change.new)
        for path, line in list(standing):
            if path == change.path and line not in after and (line in before or change.how != "edit"):
                del standing[path, line]
        standing |= {(change.path, line): Placeholder(change, line) for line in after if line not in before}
    return list(standing.values())
