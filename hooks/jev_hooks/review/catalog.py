"""The review filter's settings, its questions to Jev, and the rule that keeps or drops a finding."""

from typing import NamedTuple

from jev_hooks.settings.config import Config, HookMode, Number, declared_in
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe import wire

MODE = HookMode(
    "JEV_REVIEW", ("filter", "annotate", "off"), "Review findings. `annotate` ranks and marks, and drops nothing."
)
REAL = Number("JEV_REVIEW_REAL", 0.5, "A finding is dropped if P(real) is under this.")
HANDLED = Number("JEV_REVIEW_HANDLED", 0.7, "A finding is dropped if P(already handled) reaches this.")
REACHABLE = Number("JEV_REVIEW_REACHABLE", 0.4, "A finding is ranked last if P(reachable) is under this.")
VETO = Number("JEV_REVIEW_VETO", 0.3, "A finding is kept unrated if P(the excerpt cannot settle it) reaches this.")
WEAK = Number("JEV_REVIEW_WEAK", 0.1, "A number this close to its threshold makes the verdict weak.")
SETTINGS = declared_in(globals())

SEVERITIES = ("cosmetic", "minor", "breaks a normal case", "data loss or security")
QUESTIONS = {
    "real": wire.noul(
        "Is the defect that `finding` describes present in `code`?",
        "The code shown does what the finding says, and that is a defect.",
        "The finding misreads the code, or what it describes is correct behaviour.",
    ),
    "reachable": wire.noul(
        "Could an ordinary caller or user trigger what `finding` describes?",
        "Realistic input or timing leads to it.",
        "It needs input or a state that does not arise in practice.",
    ),
    "already_handled": wire.noul(
        "Does a guard that is already in the code shown prevent what `finding` describes?",
        "A check, a handler or a type in the code shown prevents it.",
        "Nothing in the code shown prevents it. A line that the change removed, marked -, prevents nothing.",
    ),
    "severity": wire.score(
        "If `finding` is true, how bad is the result?",
        (
            "Cosmetic: naming, style or wording, with no change in behaviour.",
            "Minor: a rare edge case misbehaves, or something is a little slow.",
            "A normal case breaks: a wrong result or a crash in ordinary use.",
            "Data is lost or corrupted, or there is a security hole.",
        ),
    ),
    "outside_veto": wire.noul(
        "Does judging `finding` depend on code that is not shown?",
        "It is about a missing call, a removed line, or a caller, function or file that is not shown.",
        "The lines shown are enough to tell whether it is true.",
    ),
}
#: Jev writes no text, so it names the line that refutes a finding by choosing it.
WHICH_LINE = "Which line of the code shows most directly that `finding` is mistaken?"
NO_LINE = {"none": "No single line shows it."}
#: Its choice of a line is passed on only if it gives that line this much.
LINE_PROBABILITY = 0.5
#: It is asked this where earlier findings cite the same function. They are the other options.
WHICH_FINDING = "Which option reports the very same defect as `finding`, with the same cause and the same failure?"
NO_FINDING = {"different": "None. `finding` reports another defect or adds one, even if it is on the same line."}
#: A finding is merged into an earlier one only if Jev gives that one this much.
SAME_PROBABILITY = 0.85


class ReviewThresholds(NamedTuple):
    real: float
    handled: float
    reachable: float
    veto: float
    weak: float


THRESHOLDS = (REAL, HANDLED, REACHABLE, VETO, WEAK)


def thresholds(config: Config) -> ReviewThresholds:
    return ReviewThresholds(*(setting.of(config) for setting in THRESHOLDS))


class FindingNumbers(NamedTuple):
    real: float
    reachable: float
    already_handled: float
    #: From 0 to 3.
    severity: float
    veto: float


class Verdict(NamedTuple):
    action: str
    why: str
    rated: bool = True
    weak: bool = False


class FindingRuling(NamedTuple):
    """A verdict with what it rests on: Jev's numbers, or a reader's words."""

    verdict: Verdict
    numbers: FindingNumbers | None = None
    #: A reader's `verdict`, `reason` and `severity`, and under `confirmation` the first two again.
    opinion: Json | None = None
    #: The `location` and `text` of the line that refutes the finding.
    refutation: Json | None = None

    @property
    def severity(self) -> float:
        if self.opinion:
            return SEVERITIES.index(self.opinion["severity"])
        return self.numbers.severity if self.numbers else 0


def unrated(why: str) -> Verdict:
    return Verdict("keep", why, rated=False)


def verdict(numbers: FindingNumbers, limits: ReviewThresholds) -> Verdict:
    def close(value: float, threshold: float) -> bool:
        return round(abs(value - threshold), 4) < limits.weak

    if numbers.veto >= limits.veto:
        return unrated("it depends on code outside the excerpt")
    near_real, near_handled = close(numbers.real, limits.real), close(numbers.already_handled, limits.handled)
    near_veto = close(numbers.veto, limits.veto)
    if numbers.real < limits.real:
        return Verdict("drop", f"not in the code, real {numbers.real:.2f}", weak=near_real or near_veto)
    if numbers.already_handled >= limits.handled:
        return Verdict("drop", f"already handled {numbers.already_handled:.2f}", weak=near_handled or near_veto)
    weak = near_real or near_handled or close(numbers.reachable, limits.reachable)
    if numbers.reachable < limits.reachable:
        return Verdict("keep_low", f"hard to reach, reachable {numbers.reachable:.2f}", weak=weak)
    return Verdict("keep", f"real {numbers.real:.2f}, {SEVERITIES[round(numbers.severity)]}", weak=weak)
