"""Reading the log and the labels: all decisions, those that fit a selection, or one by its id."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.log import audited
from jev_hooks.log.record import ACTED, AUDIT, Label, Record, parse
from jev_hooks.settings import folders
from jev_hooks.settings.config import Config
from jev_hooks.state import journal
from jev_hooks.text.json_values import as_text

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
        is_of_kind = self.hook in ("", record.hook) and self.outcome in ("", record.outcome)
        return is_of_kind and self.covers(record.project, record.ts)


def decisions(config: Config, holding: str = "") -> Iterator[Record]:
    """The log's records, oldest first; with `holding`, only those whose line contains that text."""
    return (parse(Record, logged) for logged in journal.decisions(config).read(holding))


def labels(config: Config, holding: str = "") -> Iterator[Label]:
    return (parse(Label, logged) for logged in journal.labels(config).read(holding))


def select(config: Config, selection: Selection) -> Iterator[Record]:
    return filter(selection.holds, decisions(config))


def _in_this_project(config: Config) -> Iterator[Record]:
    """The records of the project that the settings are for, with its subfolders and worktrees."""

    @cache
    def top(folder: str) -> str:
        if not folder or "\0" in folder:
            return ""
        root = folders.project_root(os.path.realpath(folder), config.user_home)
        return folders.local_folder(root, config.user_home)

    here = top(config.project)
    own = (logged for logged in journal.decisions(config).read() if top(as_text(logged.get("project"))) == here)
    return (parse(Record, logged) for logged in own)


def last_shown(config: Config) -> Record:
    """This project's last decision that showed something; if none did, its last decision of any kind."""
    shown = quiet = idle = None
    # A conversation gets each warning once, though every later turn logs it again.
    told: dict[str, set[str]] = defaultdict(set)
    for record in _in_this_project(config):
        if record.is_idle and record.outcome != "deferred":
            idle = record
            continue
        warned = {warning.identity for warning in record.unmuted_warnings}
        has_slip = any(not claim.muted for claim in record.minor_slips)
        if record.outcome in (*ACTED, "error") or record.flagged or has_slip or warned - told[record.session]:
            shown = record
        else:
            quiet = record
        if record.is_on_answer and record.outcome not in ("block", "deferred"):
            told[record.session] |= warned
    if not (found := shown or quiet or idle):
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
