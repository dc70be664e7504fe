"""Whether the claim check earns its place: its blocks by rule and by project, what followed, and their labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json
from jev_hooks.tuning.reactions import is_revision_of, reaction
from jev_hooks.tuning.records import field, flagged, minor_slips

FAIL_CLOSED = "(fail closed)"
NO_PROJECT = "(no project)"


class Column(NamedTuple):
    #: Its name in JSON.
    key: str
    title: str
    meaning: str
    #: It is shown even if it holds only zeros.
    always: bool = True


COLUMNS = (
    Column("blocks", "blocks", ""),
    Column("ran_check", "ran check", "the agent ran the check, or did the work, and the flag went."),
    Column("corrected", "corrected", "it changed or withdrew the claim."),
    Column("stood_by", "stood by", "it made the claim again."),
    Column("cleared", "cleared", "it ran the check or corrected the claim; an older log cannot tell which.", False),
    Column("unknown", "unknown", "the log does not tell, as when the turn was interrupted.", False),
    Column("warned", "warned", "flagged and told to you, but not sent back.", False),
    Column("shadow", "shadow", "flagged in shadow mode, which changes nothing.", False),
    Column("right", "right", ""),
    Column("wrong", "wrong", ""),
    Column("missed", "missed", "passes that you labelled wrong.", False),
)
ANSWERS = Column("answers", "answers", "")
LABELS_NOTE = "right, wrong: your labels, from `jev-hooks label`."


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def _is_checked_answer(record: Json) -> bool:
    is_decided = record.get("outcome") != "deferred"
    return is_decided and record.get("hook") == "claims" and field(record, "event") in ("Stop", "")


def _by_rule(record: Json) -> dict[str, list[Json]]:
    claims: dict[str, list[Json]] = defaultdict(list)
    for claim in flagged(record):
        claims[field(claim, "rule")].append(claim)
    return claims or ({FAIL_CLOSED: []} if record.get("outcome") == "block" else {})


def _ranked(rows: Mapping[str, Counter[str]]) -> list[tuple[str, Counter[str]]]:
    """The rows with something to show, the busiest first, and ties by name."""
    shown = [(name, row) for name, row in rows.items() if any(row[column.key] for column in COLUMNS)]
    return sorted(shown, key=lambda pair: (-pair[1]["blocks"], -pair[1]["warned"] - pair[1]["shadow"], pair[0]))


def _short_names(paths: Collection[str]) -> dict[str, str]:
    """Each path's shortest end that no other path has."""
    parts = {path: re.split(r"[/\\]", path.rstrip("/\\")) for path in paths}
    ends = {path: ["/".join(own[-count:]) for count in range(1, len(own) + 1)] for path, own in parts.items()}
    uses = Counter(end for own in ends.values() for end in own)
    return {path: next((end for end in own if end and uses[end] == 1), path) for path, own in ends.items()}


class Scoreboard:
    """It is given the whole log in order, since the revision of a selected block may not be selected itself."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self._labels = labels
        self._rules: dict[str, Counter[str]] = defaultdict(Counter)
        self._projects: dict[str, Counter[str]] = defaultdict(Counter)
        #: Each session's block that waits for its revision, and whether it is counted.
        self._waiting: dict[str, tuple[Json, bool]] = {}
        #: By the id of each counted block.
        self.reactions: dict[str, str] = {}
        #: The ids of the labelled decisions that have not come up in the log.
        self._unseen = set(labels)
        #: How many of those were counted from the labels' copies.
        self.rotated = 0

    def add(self, record: Json, selected: bool = True) -> None:
        self._unseen.discard(record["id"])
        if not _is_checked_answer(record):
            return
        session = field(record, "session")
        block, is_counted = self._waiting.pop(session, ({}, False))
        follows_block = bool(block) and is_revision_of(block, record)
        if follows_block and is_counted:
            self._settle(block, record)
        if record.get("outcome") == "block" and record.get("shadow") is not True:
            self._waiting[session] = (record, selected)
        if selected:
            self._count(record, follows_block)

    def add_rotated(self, copies: Iterable[Json]) -> None:
        """After the whole log, count the labelled decisions that it no longer holds."""
        for record in copies:
            if record["id"] in self._unseen and _is_checked_answer(record):
                self._count(record, follows_block=record.get("revision") is True)
                self.rotated += 1

    def _project_row(self, record: Json) -> Counter[str]:
        return self._projects[field(record, "project") or NO_PROJECT]

    def _count(self, record: Json, follows_block: bool) -> None:
        outcome, label = field(record, "outcome"), self._labels.get(record["id"], "")
        rules, project = _by_rule(record), self._project_row(record)
        if outcome not in ("skip", "error") and record.get("revision") is not True:
            project["answers"] += 1
        if not rules:
            # On a pass with a minor slip, `wrong` is said of the slip.
            if outcome == "pass" and label == "wrong" and not minor_slips(record):
                project["missed"] += 1
            return
        keys = [label] if label else []
        if record.get("shadow") is True:
            keys.append("shadow")
        elif outcome == "block":
            keys += ["blocks", "unknown"]
            self.reactions[record["id"]] = "unknown"
        elif not follows_block:  # Otherwise it is the block's own claim, which the agent stood by.
            keys.append("warned")
        for row in (project, *(self._rules[rule] for rule in rules)):
            row.update(keys)

    def _settle(self, block: Json, revision: Json) -> None:
        self.reactions[block["id"]] = overall = reaction(block, flagged(block), revision)
        rows = [(self._rules[rule], reaction(block, claims, revision)) for rule, claims in _by_rule(block).items()]
        for row, found in [*rows, (self._project_row(block), overall)]:
            row["unknown"] -= 1
            row[found] += 1

    @property
    def _columns(self) -> list[Column]:
        rows = [*self._rules.values(), *self._projects.values()]
        return [column for column in COLUMNS if column.always or any(row[column.key] for row in rows)]

    def tables(self) -> list[Table]:
        """By rule and by project; none if nothing was flagged or missed."""
        of_rules = [column for column in self._columns if column.key != "missed"]
        names = _short_names(self._projects)
        by_project = [(names[path], row) for path, row in _ranked(self._projects)]
        parts = (("rule", of_rules, _ranked(self._rules)), ("project", [ANSWERS, *self._columns], by_project))
        return [
            Table(
                [title, *(column.title for column in columns)],
                [[name, *(str(row[column.key]) for column in columns)] for name, row in rows],
            )
            for title, columns, rows in parts
            if rows
        ]

    def notes(self) -> list[str]:
        """What the tables leave out, and what their columns mean."""
        shown = dict(_ranked(self._projects))
        quiet = [row["answers"] for path, row in self._projects.items() if path not in shown and row["answers"]]
        projects = plural(len(quiet), "other project" if shown else "project")
        notes = [f"Nothing was flagged in {plural(sum(quiet), 'answer')} of {projects}."] if quiet else []
        if self.rotated:
            labelled = plural(self.rotated, "labelled decision")
            notes.append(f"Older records were rotated away. These tables still count {labelled} from among them.")
        if shown:
            notes += [*(f"{column.title}: {column.meaning}" for column in self._columns if column.meaning), LABELS_NOTE]
        return notes

    def as_json(self) -> Json:
        keys = [column.key for column in COLUMNS]
        return {
            "by_rule": [
                {"rule": rule} | {key: row[key] for key in keys if key != "missed"}
                for rule, row in _ranked(self._rules)
            ],
            "by_project": [
                {"project": path} | {key: row[key] for key in (ANSWERS.key, *keys)}
                for path, row in _ranked(self._projects)
            ],
        }
