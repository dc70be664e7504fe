"""Logged numbers run again through the verdict functions that the hooks use."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from jev_hooks.ask import catalog as ask
from jev_hooks.claims import catalog as claims
from jev_hooks.log.record import LoggedFinding, LoggedQuestion, Record, Row
from jev_hooks.review import catalog as review
from jev_hooks.settings.config import Number
from jev_hooks.text.json_values import Json, as_number, as_object

#: The nearness of a claim check that has no numbers: after any that has, and a flag before a pass.
WITHOUT_NUMBERS = {"block": 1.0, "unverified": 1.0, "warned": 1.0, "pass": 2.0}
#: What a question's record without a `basis` was decided by: its numbers alone.
WITHOUT_BASIS = ask.Basis(quoted=True, decides=False, reserved=False, doubtful=False)


def restore(kind: type[Row], logged: object) -> Row | None:
    """A row of numbers from the log. Unknown fields are passed over; a missing one leaves nothing to replay."""
    values: list[Any] = [as_object(logged).get(name) for name in kind.__annotations__]
    return kind(*values) if all(isinstance(value, bool) or as_number(value) is not None for value in values) else None


class Effect(NamedTuple):
    """Whether the hook would act: block the turn, answer the question, or drop the finding."""

    acts: bool
    #: It would act only if a confirming request agreed, and none was ever sent.
    unconfirmed: bool = False


#: One thing that a hook acts on or leaves, as a function of that hook's thresholds.
Unit = Callable[[Any], Effect]


def _turn(record: Record) -> list[Unit | None]:
    logged, then = record.claims, restore(claims.ClaimThresholds, record.thresholds)
    muted = record.muted
    unmuted = [claim for claim in logged if not claims.is_muted(claim.rule, claim.topic, muted)]
    exact = any(claim.verdict and not claim.first and not claim.stance for claim in unmuted)
    stances = [stance for claim in unmuted if (stance := restore(claims.Stance, claim.stance))]
    readings = [
        (first, restore(claims.ClaimNumbers, c.second))
        for c in logged
        if (first := restore(claims.ClaimNumbers, c.first))
    ]

    def counts(verdict: str) -> bool:
        return bool(verdict) and claims.JUDGE_RULES[verdict] not in muted

    def effect(limits: claims.ClaimThresholds) -> Effect:
        if exact or any(claims.suspect_stands(stance, limits) for stance in stances):
            return Effect(True)
        if any(counts(claims.confirmed_verdict(first, second, limits)) for first, second in readings):
            return Effect(True)
        unasked = (first for first, second in readings if second is None and not (then and claims.verdict(first, then)))
        maybe = any(counts(claims.verdict(first, limits)) for first in unasked)
        return Effect(maybe, maybe)

    # A reader's verdict on a claim passes no threshold.
    return [effect] if then and not record.by_a_reader else []


def _question(logged: LoggedQuestion, mode: str) -> Unit | None:
    numbers = restore(ask.Numbers, logged.numbers)
    if not numbers or not numbers.options:
        return None
    basis = restore(ask.Basis, logged.basis) or WITHOUT_BASIS
    basis = basis._replace(decides=basis.decides or mode == "decide")
    return lambda limits: Effect(ask.verdict(numbers, limits, basis)[0] == "answer")


def _finding(logged: LoggedFinding) -> Unit | None:
    numbers = restore(review.FindingNumbers, logged.numbers)
    return (
        (lambda limits: Effect(review.verdict(numbers, limits).action == "drop"))
        if numbers and 0 <= numbers.severity <= 3
        else None
    )


class Feature(NamedTuple):
    hook: str
    thresholds: type[Any]
    settings: tuple[Number, ...]
    #: The settings that tuning may change. The guards against approvals and lost findings are not among them.
    tuned: tuple[Number, ...]
    #: The threshold that each logged number is held against.
    against: Mapping[str, str]
    units: Callable[[Record], list[Unit | None]]
    #: What a unit is, and what acting on it rightly and wrongly is called.
    words: tuple[str, str, str]
    #: The units that it should leave alone, and those that it should act on.
    kinds: tuple[str, str]


FEATURES = {
    "claims": Feature(
        "claims",
        claims.ClaimThresholds,
        claims.THRESHOLDS,
        claims.THRESHOLDS,
        {"contradicts": "contra", "not_addressed": "thresh", "factual": "fact", "coverage": "evidence_floor"},
        _turn,
        ("turn", "caught", "wrongly blocked"),
        ("turns with a true answer", "with a false one"),
    ),
    "ask": Feature(
        "ask",
        ask.Thresholds,
        ask.THRESHOLDS,
        (ask.CONFIDENCE, ask.SETTLED),
        {"confidence": "confidence", "settled": "settled", "approval": "approval"},
        lambda record: [_question(logged, record.mode) for logged in record.questions],
        ("question", "agreed", "disagreed"),
        ("questions where the judge's pick is not yours", "where it is"),
    ),
    "review": Feature(
        "review",
        review.ReviewThresholds,
        review.THRESHOLDS,
        (review.REAL, review.HANDLED),
        {"real": "real", "already_handled": "handled", "reachable": "reachable", "veto": "veto"},
        lambda record: [_finding(logged) for logged in record.findings],
        ("finding", "rightly dropped", "wrongly dropped"),
        ("true findings", "false ones"),
    ),
}


def binding(name: str, thresholds: Json) -> float | None:
    """The logged threshold of this name, raised to what JEV_FIRM asks for where that is more."""
    value, firm = as_number(thresholds.get(name)), as_number(thresholds.get("firm"))
    return (
        max(value, round((2 * firm + 1) / 3, 3))
        if value is not None and firm and name in ("contra", "thresh")
        else value
    )


def scores(record: Record) -> list[tuple[str, float, float]]:
    """Each logged number, with its name and the threshold that it was held against."""
    if (feature := FEATURES.get(record.hook)) is None:
        return []
    items: list[LoggedQuestion | LoggedFinding] = [*record.questions, *record.findings]
    rows = [*(claim.first for claim in record.claims), *(item.numbers for item in items)]
    limits = {name: binding(limit, record.thresholds) for name, limit in feature.against.items()}
    return [
        (name, value, limit)
        for numbers in rows
        for name, limit in limits.items()
        if limit is not None and (value := as_number(numbers.get(name))) is not None
    ]


def nearness(record: Record) -> float | None:
    """How far the decision was from going the other way; None if there is nothing in it to label."""
    # These two only qualify another number, and nearly every answer has a claim near one of them.
    distances = [abs(value - limit) for name, value, limit in scores(record) if name not in ("factual", "coverage")]
    if distances:
        return min(distances)
    return WITHOUT_NUMBERS.get(record.outcome) if record.hook == "claims" else None
