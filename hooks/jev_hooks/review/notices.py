"""What the user and the agent are told of a review. Each finding that goes is named in one line."""

from jev_hooks.judges.gate import Judge
from jev_hooks.review.filtered import Filtered
from jev_hooks.review.findings import Finding, without_marks
from jev_hooks.review.rated import Rated
from jev_hooks.text.display import one_line, plural

LONGEST_QUOTE = 80
OF_A_SUBAGENT = "Before a subagent's report reached you,"


def _named(finding: Finding, judge: Judge) -> str:
    summary = one_line(judge.redact(without_marks(finding.summary)).replace("**", ""), LONGEST_QUOTE)
    return f'{one_line(judge.redact(finding.location))} "{summary}"'


def refuting_line(one: Rated, judge: Judge) -> str:
    """The line that refutes a dropped finding, with its version. Where Jev chose none, the lines that it was shown."""
    if refutation := one.ruling.refutation:
        where = f"{refutation['place']} `{one_line(judge.redact(refutation['text']), LONGEST_QUOTE)}`"
    else:
        where = ", ".join(f"{s.path}:{s.first}-{s.last}" for s in (one.evidence.cited[:1] if one.evidence else ()))
    version = "" if one.cited_code.is_in_working_tree else f" in {one.cited_code.version}"
    return one_line(judge.redact(where + version), 1000)


def _line(one: Rated, judge: Judge) -> str:
    if one.same_as:
        return f"{_named(one.finding, judge)}: merged into {_named(one.same_as, judge)}"
    numbers = f" ({one.verdict.why}{', weak' if one.verdict.weak else ''})" if one.ruling.numbers else ""
    return f"{_named(one.finding, judge)}: see {refuting_line(one, judge)}{numbers}"


def of_removed(result: Filtered, judge: Judge, decision: str) -> str:
    """The notice of what was dropped or merged; empty if nothing was."""
    removed, parts = [one.verdict.action for one in result.removed], []
    if dropped := removed.count("drop"):
        parts.append(f"dropped {dropped} of {plural(len(result.given), 'review finding')}")
    if merged := removed.count("duplicate"):
        parts.append(f"merged {plural(merged, 'duplicate finding')}")
    if not parts:
        return ""
    opening, closing = f"jev-hooks {' and '.join(parts)}", f"See them: `jev-hooks why {decision}`"
    if lines := [f"- {_line(one, judge)}" for one in result.withheld]:
        return "\n".join([f"{opening}, on the word of {judge.name}:", *lines, closing])
    return f"{opening}. {closing}"


def closing_notes(result: Filtered, judge: Judge) -> list[str]:
    """The notes that end a rewritten report, for the agent that receives it."""
    if not result.removed:
        return []
    by_whom = f", on the word of {judge.name}" if result.withheld else ""
    total = (
        f"{len(result.removed)} of the {len(result.given)} findings were removed as false or repeated{by_whom}. "
        "Any total or summary here still includes them."
    )
    return [total, *(f"removed {_line(one, judge)}" for one in result.withheld)]


def of_shown(rated: list[Rated], judge: Judge, decision: str) -> str:
    """The notice for a review that is on screen already; empty if nothing in it is refuted or dismissed."""
    total, lines = plural(len(rated), "review finding"), []
    if refuted := [one for one in rated if one.verdict.action == "drop"]:
        lines.append(f"jev-hooks: {judge.name} says the code refutes {len(refuted)} of {total}:")
        lines += [f"- {_line(one, judge)}" for one in refuted]
    if dismissed := [one for one in rated if one.is_dismissed]:
        lines.append(f"jev-hooks: you have dismissed {len(dismissed)} of {total}, for the same code:")
        lines += [f"- {_named(one.finding, judge)}: {one.mark(judge.is_on)}" for one in dismissed]
    return "\n".join([*lines, f"Details: `jev-hooks why {decision}`"]) if lines else ""


def _grounds(one: Rated, judge: Judge) -> str:
    verdict, numbers, opinion, _ = one.ruling
    parts = [one.mark(judge.is_on)] if one.is_dismissed else []
    if not (numbers and verdict.rated) or one.same_as:
        parts.append(verdict.why)
    if numbers:
        parts.append(", ".join(f"{name} {value:.2f}" for name, value in numbers._asdict().items()))
    if verdict.action == "drop":
        parts.append(f"see {refuting_line(one, judge)}")
    if opinion:
        parts.append(opinion.get("confirmation", opinion)["reason"])
    return "; ".join(filter(None, parts))


def tool_lines(rated: list[Rated], judge: Judge) -> list[str]:
    """A line for every finding, kept or not, with Jev's numbers or a reader's words."""
    lines = []
    for one in rated:
        summary = one_line(judge.redact(one.finding.summary), 120)
        lines.append(f"{one.label}: {one.finding.location} {summary} ({_grounds(one, judge)})")
    return lines
