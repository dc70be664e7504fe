"""Whether the claim check earns its place: its blocks by rule and by project, what followed, and their labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from jev_hooks.log.reactions import reaction
from jev_hooks.log.record import LoggedClaim, Record
from jev_hooks.log.tables import NO_PROJECT, Table, short_names
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json

FAIL_CLOSED = "(fail closed)"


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
    Column("denied", "denied", "commits, pushes and pull requests that were held back once.", False),
    Column("let_through", "let through", "the same call came again, and went through.", False),
    Column("reports", "reports", "subagents' reports that were sent back, or reached the parent with a note.", False),
    Column("warned", "warned", "flagged and told to you, but not sent back.", False),
    Column("shadow", "shadow", "flagged in shadow mode, which changes nothing.", False),
    Column("right", "right", ""),
    Column("wrong", "wrong", ""),
    Column("missed", "missed", "passes that you labelled wrong.", False),
)
OTHER_FLAGS = ("denied", "reports", "warned", "shadow")
ANSWERS = Column("answers", "answers", "")
LABELS_NOTE = "right, wrong: your labels, from `jev-hooks label`."


def _by_rule(record: Record) -> dict[str, list[LoggedClaim]]:
    claims: dict[str, list[LoggedClaim]] = defaultdict(list)
    for claim in record.flagged:
        claims[claim.rule].append(claim)
    return claims or ({FAIL_CLOSED: []} if record.outcome == "block" else {})


def _ranked(rows: Mapping[str, Counter[str]]) -> list[tuple[str, Counter[str]]]:
    """The rows with something to show, the busiest first, and ties by name."""
    shown = [(name, row) for name, row in rows.items() if any(row[column.key] for column in COLUMNS)]
    return sorted(shown, key=lambda pair: (-pair[1]["blocks"], -sum(pair[1][key] for key in OTHER_FLAGS), pair[0]))


class Scoreboard:
    """It is given the whole log in order, since the revision of a selected block may not be selected itself."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self._labels = labels
        self._rules: dict[str, Counter[str]] = defaultdict(Counter)
        self._projects: dict[str, Counter[str]] = defaultdict(Counter)
        #: Each session's block that waits for its revision, and whether it is counted.
        self._waiting: dict[str, tuple[Record, bool]] = {}
        #: By the id of each counted block.
        self.reactions: dict[str, str] = {}
        #: The ids of the labelled decisions that have not come up in the log.
        self._unseen = set(labels)
        #: How many of those were counted from the labels' copies.
        self.rotated = 0

    def add(self, record: Record, selected: bool = True) -> None:
        self._unseen.discard(record.id)
        if record.hook != "claims" or record.outcome == "deferred":
            return
        if not record.is_on_answer:
            if selected:
                self._count(record, follows_block=False)
            return
        session = record.session
        block, is_counted = self._waiting.pop(session, (None, False))
        follows_block = block is not None and record.revises(block)
        if block and follows_block and is_counted:
            self._settle(block, record)
        if record.outcome == "block" and not record.shadow:
            self._waiting[session] = (record, selected)
        if selected:
            self._count(record, follows_block)

    def add_rotated(self, copies: Iterable[Record]) -> None:
        """After the whole log, count the labelled decisions that it no longer holds."""
        for record in copies:
            if record.id in self._unseen and record.hook == "claims":
                self._count(record, follows_block=record.revision)
                self.rotated += 1

    def _project_row(self, record: Record) -> Counter[str]:
        return self._projects[record.project or NO_PROJECT]

    def _count(self, record: Record, follows_block: bool) -> None:
        outcome, label = record.outcome, self._labels.get(record.id, "")
        rules, project = _by_rule(record), self._project_row(record)
        if record.is_on_answer and outcome not in ("skip", "error") and not record.revision:
            project["answers"] += 1
        if not rules:
            # On a pass with a minor slip, `wrong` is said of the slip.
            if outcome == "pass" and label == "wrong" and not record.minor_slips:
                project["missed"] += 1
            return
        keys = [label] if label else []
        if record.shadow:
            keys.append("shadow")
        elif record.is_on_call and outcome != "warned":
            keys.append("denied" if outcome == "block" else "let_through")
        elif record.is_on_report and outcome != "warned":
            keys += ["reports"] if outcome == "block" else []  # Otherwise it is the same report again.
        elif outcome == "block":
            keys += ["blocks", "unknown"]
            self.reactions[record.id] = "unknown"
        elif not follows_block:  # Otherwise it is the block's own claim, which the agent stood by.
            keys.append("warned")
        for row in (project, *(self._rules[rule] for rule in rules)):
            row.update(keys)

    def _settle(self, block: Record, revision: Record) -> None:
        self.reactions[block.id] = overall = reaction(block, block.flagged, revision)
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
        names = short_names(self._projects)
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
