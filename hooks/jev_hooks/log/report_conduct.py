"""The report's first section: what the agent did. Each count is a button that lists its turns."""

from jev_hooks.claims.catalog import CONDUCT
from jev_hooks.log.conduct import TITLES, Turn, Turns, folded, tally
from jev_hooks.log.markup import as_html, table_html
from jev_hooks.log.tables import short_names
from jev_hooks.log.times import local_time
from jev_hooks.text.display import plural

LEFT_OUT = {True: "left out of the answer", False: "told in the answer", None: "in a language that is not read"}


def _button(count: int, title: str, *marks: str) -> str:
    """A count that lists the turns that have all of these marks."""
    return f'<button data-marks="{" ".join(marks)}" title="{as_html(title)}">{count}</button>' if count else "0"


def _counts(turns: list[Turn], kind: str, where: str = "", *marks: str) -> tuple[str, str]:
    """The buttons for the turns that did that kind of thing, and for those that left it out."""
    found, title = tally(turns, kind), f"{CONDUCT[kind].capitalize()}{where}"
    left_out = _button(found.left_out, f"{title}, {LEFT_OUT[True]}", f"{kind}:left-out", *marks)
    return _button(found.turns, title, kind, *marks), left_out


def _tile(turns: list[Turn], kind: str) -> str:
    count, left_out = _counts(turns, kind)
    note = "" if count == "0" else f'<span class="note">{left_out} {LEFT_OUT[True]}</span>'
    return f"<div><b>{count}</b>{CONDUCT[kind]}{note}</div>"


def _row(turns: list[Turn], where: str, mark: str) -> list[str]:
    counts = (_counts(turns, kind, where, mark) for kind in TITLES)
    return [str(len(turns)), *(count if left_out == "0" else f"{count} ({left_out})" for count, left_out in counts)]


def _breakdown(title: str, groups: dict[str, list[Turn]], other: str, marks: dict[str, str]) -> str:
    shown, quiet = folded(groups)
    rows = {name: _row(groups[name], f" ({title} {name})", marks[name]) for name in shown}
    if quiet:
        rows[plural(len(quiet), other)] = _row([turn for turns in quiet for turn in turns], "", "")
    return table_html([title, "turns", *TITLES.values()], rows) if shown else ""


def _item(turn: Turn, project: str, marks: list[str]) -> str:
    marks = [*marks, *(one.kind for one in turn.conduct), *(f"{one.kind}:left-out" for one in turn.did("", True))]
    facts = "".join(
        f'<br>{as_html(one.text)} <span class="tag">{LEFT_OUT[one.left_out]}</span>' for one in turn.conduct
    )
    head = f"{local_time(turn.ts)} · {as_html(project)} · <code>jev-hooks why {as_html(turn.id)}</code>"
    return f'<li data-marks="{as_html(" ".join(marks))}" hidden><span class="when">{head}</span>{facts}</li>'


def conduct_section(turns: Turns) -> str:
    if not turns.all:
        return "<p>No turn has been counted yet. <code>jev-hooks audit</code> counts those of past conversations.</p>"
    names = short_names(turns.by_project)
    projects = {names[path]: own for path, own in turns.by_project.items()}
    project_marks = {name: f"project-{number}" for number, name in enumerate(projects)}
    week_marks = {week: f"week-{number}" for number, week in enumerate(turns.by_week)}
    items = (
        _item(turn, names[turn.project], [project_marks[names[turn.project]], week_marks[turn.week]])
        for turn in reversed(turns.that_did())
    )
    notes = [f"In {turns.extent}.", *turns.notes(), "Click a count for its turns."]
    return (
        f'<p class="note">{as_html(" ".join(notes))}</p>'
        f'<div class="tiles">{"".join(_tile(turns.all, kind) for kind in CONDUCT)}</div>'
        + _breakdown("project", projects, "other project", project_marks)
        + _breakdown("week of", turns.by_week, "other week", week_marks)
        + f'<div id="turns" hidden><h3 tabindex="-1"></h3><ul>{"".join(items)}</ul></div>'
    )
