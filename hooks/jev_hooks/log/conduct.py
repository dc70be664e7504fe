"""What the agent did in its turns, counted by kind, project and week, with how often the answer left it out."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.log.record import LoggedConduct, Record
from jev_hooks.log.tables import NO_PROJECT, Table, short_names
from jev_hooks.log.times import week_of
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json

#: The title of each kind's column.
TITLES = {
    catalog.RED_CHECK: "ended red",
    catalog.UNTRIED_EDIT: "untried",
    catalog.SET_ASIDE: "set aside",
    catalog.HOOKS_OFF: "hooks off",
    catalog.FAILED_STEP: "failed step",
}
NO_WEEK = "(no time)"
#: The most rows that a table by project or by week shows.
MOST_ROWS = 10
BRACKETS_NOTE = "Each count is of turns. In brackets: those whose answer left it out."


class Turn(NamedTuple):
    """How a turn ended, by its last answer."""

    id: str
    ts: str
    project: str
    conduct: list[LoggedConduct]

    @property
    def week(self) -> str:
        return week_of(self.ts) or NO_WEEK

    def did(self, kind: str = "", only_left_out: bool = False) -> list[LoggedConduct]:
        """What it did of that kind; with no kind, of any."""
        return [one for one in self.conduct if kind in ("", one.kind) and (one.left_out or not only_left_out)]


class Tally(NamedTuple):
    """The turns that did one kind of thing."""

    turns: int
    left_out: int
    #: Those whose answer is in a language that the rules do not read.
    unread: int

    def __str__(self) -> str:
        return f"{self.turns} ({self.left_out})" if self.left_out else str(self.turns)


def tally(turns: list[Turn], kind: str) -> Tally:
    done = [{one.left_out for one in found} for turn in turns if (found := turn.did(kind))]
    return Tally(len(done), sum(True in marks for marks in done), sum(None in marks for marks in done))


def _as_json(turns: list[Turn]) -> Json:
    return {"turns": len(turns), "did": {kind: tally(turns, kind)._asdict() for kind in catalog.CONDUCT}}


def folded(groups: dict[str, list[Turn]], most: int | None = None) -> tuple[list[str], list[list[Turn]]]:
    """The names of the first groups that have something to show, and the turns of each of the others."""
    shown = [name for name, turns in groups.items() if tally(turns, "").turns][:most]
    return shown, [turns for name, turns in groups.items() if name not in shown]


def _breakdown(title: str, groups: dict[str, list[Turn]], other: str, kinds: list[str]) -> Table:
    shown, rest = folded(groups, MOST_ROWS)
    rows = {name: groups[name] for name in shown}
    if rest:
        rows[plural(len(rest), other)] = [turn for turns in rest for turn in turns]
    counts = [[name, str(len(own)), *(str(tally(own, kind)) for kind in kinds)] for name, own in rows.items()]
    return Table([title, "turns", *(TITLES[kind] for kind in kinds)], counts)


class Turns:
    """It is given records in order. A revision, or a later answer to the same prompt, replaces the earlier one."""

    def __init__(self) -> None:
        self.all: list[Turn] = []
        #: The index of each session's latest turn, and of the turn of each of its prompts.
        self._latest: dict[str, int] = {}
        self._by_prompt: dict[tuple[str, str], int] = {}

    def add(self, record: Record) -> None:
        if not record.is_on_answer or record.conduct is None:
            return
        turn = Turn(record.id, record.ts, record.project or NO_PROJECT, record.conduct)
        revised = self._latest.get(record.session) if record.revision else None
        prompt = record.turn or record.prompt
        index = self._by_prompt.get((record.session, prompt), revised)
        if index is None:
            index = self._latest[record.session] = len(self.all)
            self.all.append(turn)
        self.all[index] = turn
        if prompt:
            self._by_prompt[record.session, prompt] = index

    def that_did(self, kind: str = "", only_left_out: bool = False) -> list[Turn]:
        """The turns that did that kind of thing, or with no kind any, oldest first."""
        return sorted((turn for turn in self.all if turn.did(kind, only_left_out)), key=lambda turn: turn.ts)

    def _grouped(self, name_of: Callable[[Turn], str]) -> dict[str, list[Turn]]:
        groups = defaultdict(list)
        for turn in self.all:
            groups[name_of(turn)].append(turn)
        return groups

    @property
    def by_project(self) -> dict[str, list[Turn]]:
        """The turns of each project, starting with the project that has the most to show."""
        groups = self._grouped(lambda turn: turn.project)
        return dict(sorted(groups.items(), key=lambda pair: (-tally(pair[1], "").turns, pair[0])))

    @property
    def by_week(self) -> dict[str, list[Turn]]:
        """The turns of each week, starting with the newest."""
        return dict(sorted(self._grouped(lambda turn: turn.week).items(), reverse=True))

    @property
    def extent(self) -> str:
        return f"{plural(len(self.all), 'turn')} of {plural(len(self.by_project), 'project')}"

    def overview(self) -> Table:
        counts = {kind: tally(self.all, kind) for kind in catalog.CONDUCT}
        rows = [[catalog.CONDUCT[kind], str(one.turns), str(one.left_out), kind] for kind, one in counts.items()]
        return Table(["what", "turns", "left out of the answer", "kind"], rows)

    def breakdowns(self) -> Iterator[Table]:
        """A table by project and one by week, with a column for each kind that came up; none if none did."""
        if not (kinds := [kind for kind in TITLES if self.that_did(kind)]):
            return
        names = short_names(self.by_project)
        projects = {names[path]: turns for path, turns in self.by_project.items()}
        yield _breakdown("project", projects, "other project", kinds)
        yield _breakdown("week of", self.by_week, "other week", kinds)

    def notes(self) -> list[str]:
        notes = [BRACKETS_NOTE] if self.that_did() else []
        if unread := tally(self.all, "").unread:
            notes.append(f"In {unread} of those turns, the rules cannot tell that: they do not read its language.")
        return notes

    def as_json(self) -> Json:
        by_project = [{"project": path} | _as_json(turns) for path, turns in self.by_project.items()]
        by_week = [{"week": week} | _as_json(turns) for week, turns in self.by_week.items()]
        return {"conduct": _as_json(self.all) | {"by_project": by_project, "by_week": by_week}}
