"""Reading the log and the labels: all decisions, those that fit a selection, or one by its id."""

import os
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.log import audited
from jev_hooks.log.record import ACTED, AUDIT, Label, Record, parse
from jev_hooks.settings import folders
from jev_hooks.settings.config import Config
from jev_hooks.state import journal
from jev_hooks.text.json_values import Json, as_text

#: In the place of an id, it names this project's last decision that showed something.
LAST = "last"


class Selection(NamedTuple):
    """An empty field selects everything."""

    hook: str = ""
    outcome: str = ""
    project: str = ""
    since: str = ""
    until: str = ""

    def covers(self, project: str, timestamp: str) -> bool:
        return self.project in project and self.since <= timestamp and (not self.until or timestamp < self.until)

    def holds(self, record: Record) -> bool:
        return self.holds_line(record.stored)

    def holds_line(self, logged: Json) -> bool:
        """The same for a line of the log, which then need not be made into a record."""
        is_of_kind = self.hook in ("", logged.get("hook")) and self.outcome in ("", logged.get("outcome"))
        return is_of_kind and self.covers(as_text(logged.get("project")), as_text(logged.get("ts")))


def decisions(config: Config, holding: str = "") -> Iterator[Record]:
    """The log's records, oldest first; with `holding`, only those whose line contains that text."""
    return (parse(Record, logged) for logged in journal.decisions(config).read(holding))


def labels(config: Config, holding: str = "") -> Iterator[Label]:
    return (parse(Label, logged) for logged in journal.labels(config).read(holding))


def select(config: Config, selection: Selection) -> Iterator[Record]:
    return (parse(Record, logged) for logged in journal.decisions(config).read() if selection.holds_line(logged))


def latest(config: Config, selection: Selection, count: int, with_idle: bool) -> list[Record]:
    """The last selected records, oldest first."""
    selected = filter(selection.holds_line, journal.decisions(config).read(newest_first=True))
    wanted = (record for logged in selected if not (record := parse(Record, logged)).is_idle or with_idle)
    return list(islice(wanted, count))[::-1]


def _in_this_project(config: Config, holding: str = "", newest_first: bool = False) -> Iterator[Record]:
    """The records of the project that the settings are for, with its subfolders and worktrees."""

    @cache
    def top(folder: str) -> str:
        if not folder or "\0" in folder:
            return ""
        root = folders.project_root(os.path.realpath(folder), config.user_home)
        return folders.local_folder(root, config.user_home)

    lines, here = journal.decisions(config).read(holding, newest_first), top(config.project)
    return (parse(Record, logged) for logged in lines if top(as_text(logged.get("project"))) == here)


def _with_new_warnings(config: Config, session: str) -> set[str]:
    """The ids of a session's records that warned of something new. Every later turn logs that warning again."""
    found, told = set(), set[str]()
    for record in _in_this_project(config, session):
        if record.session == session:
            warned = {warning.identity for warning in record.unmuted_warnings}
            if warned - told:
                found.add(record.id)
            if record.is_on_answer and record.outcome not in ("block", "deferred"):
                told |= warned
    return found


def last_shown(config: Config) -> Record:
    """This project's last decision that showed something; if none did, its last decision of any kind."""
    quiet = idle = None
    with_new_warnings = cache(partial(_with_new_warnings, config))
    for record in _in_this_project(config, newest_first=True):
        if record.is_idle and record.outcome != "deferred":
            idle = idle or record
            continue
        has_slip = any(not claim.muted for claim in record.minor_slips)
        if record.outcome in (*ACTED, "error") or record.flagged or has_slip:
            return record
        if record.unmuted_warnings and record.id in with_new_warnings(record.session):
            return record
        quiet = quiet or record
    if not (found := quiet or idle):
        raise Refusal(f"No decision has been logged for {config.project} yet. `jev-hooks log` lists every project's.")
    return found


def find(config: Config, prefix: str) -> Record:
    """The decision, or the turn of an audit, whose id starts with `prefix`. With none or `last`, see `last_shown`."""
    if prefix in ("", LAST):
        return last_shown(config)
    found = {
        label.id: label.decision
        for label in labels(config, prefix)
        if label.id.startswith(prefix) and label.decision.id
    }
    found |= {name: record for name, record in audited.read(config, prefix).items() if name.startswith(prefix)}
    for record in decisions(config, prefix):
        if record.id.startswith(prefix) and len(found) < 2:
            found[record.id] = record
    if len(found) != 1:
        raise Refusal(
            f"{'More than one' if found else 'No'} decision has an id that starts with {prefix!r}. "
            "`jev-hooks log` and `jev-hooks audit` list them."
        )
    return next(iter(found.values()))


def labels_of(config: Config, record: Record) -> list[Label]:
    """A decision's labels, oldest first. The last one counts."""
    return [label for label in labels(config, record.id) if label.id == record.id]


def add_label(config: Config, record: Record, label: str, items: list[int]) -> None:
    journal.labels(config).append([journal.label(record.stored, "user", label=label, items=items)])


def labels_by_id(config: Config) -> dict[str, str]:
    """`right` or `wrong` for each labelled decision. A later label takes the place of an earlier one."""
    return {label.id: label.label for label in labels(config) if label.is_verdict}


def answer_labels(config: Config) -> dict[str, Label]:
    """The user's answers to questions, by decision and in the order given. A guess that came late adds a new label."""
    return {label.id: label for label in labels(config) if label.by == "answer"}


def labelled_copies(config: Config, selection: Selection) -> list[Record]:
    """The selected decisions of hooks that were labelled right or wrong. These copies outlive the log."""
    copies = {label.decision.id: label.decision for label in labels(config) if label.is_verdict and label.decision.id}
    return [copy for copy in copies.values() if selection.holds(copy) and copy.event != AUDIT]
