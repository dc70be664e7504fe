"""What the user is told of a review."""

from jev_hooks.judges.gate import Judge
from jev_hooks.review.rating import Rated
from jev_hooks.text.display import one_line, plural

MOST_LISTED = 5
LONGEST_QUOTE = 80


def _named(one: Rated, judge: Judge) -> str:
    summary = one_line(judge.redact(one.finding.summary).replace("**", ""), LONGEST_QUOTE)
    return f'{one_line(judge.redact(one.finding.place))} "{summary}"'


def of_removed(rated: list[Rated], mode: str, judge: Judge, decision: str) -> str:
    dropped = [one for one in rated if one.verdict.action == "drop" and mode == "filter"]
    parts = []
    if dropped:
        parts.append(f"dropped {len(dropped)} of {plural(len(rated), 'review finding')}")
    if merged := sum(one.verdict.action == "duplicate" for one in rated):
        parts.append(f"merged {plural(merged, 'duplicate finding')}")
    if not parts:
        return ""
    sentences = [f"jev-hooks {' and '.join(parts)}."]
    if weak := [_named(one, judge) for one in dropped if one.verdict.weak]:
        sentences.append(f"Dropped on weak numbers: {'; '.join(weak)}.")
    if dropped:
        sentences.append(f"Judged by {judge.name}.")
    return " ".join([*sentences, f"See them: `jev-hooks why {decision}`"])


def _grounds(one: Rated) -> str:
    if refutation := one.ruling.refutation:
        where = f"{refutation['place']} `{one_line(refutation['text'], LONGEST_QUOTE)}`"
    else:
        where = ", ".join(f"{s.path}:{s.first}-{s.last}" for s in (one.evidence.cited[:1] if one.evidence else ()))
    if one.ruling.numbers:
        return f"{where} ({one.verdict.why}{', weak' if one.verdict.weak else ''})"
    return where


def of_refuted(rated: list[Rated], judge: Judge, decision: str) -> str:
    """For a review that is on screen already."""
    refuted = [one for one in rated if one.verdict.action == "drop"]
    if not refuted:
        return ""
    lines = [f"jev-hooks: {judge.name} says the code refutes {len(refuted)} of {plural(len(rated), 'review finding')}:"]
    lines += [f"- {_named(one, judge)}: see {_grounds(one)}" for one in refuted[:MOST_LISTED]]
    more = f"And {len(refuted) - MOST_LISTED} more. " if len(refuted) > MOST_LISTED else ""
    return "\n".join([*lines, f"{more}Details: `jev-hooks why {decision}`"])
