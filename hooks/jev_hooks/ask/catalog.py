"""The question hook's settings, its questions to the judge, and the rule that decides whether to answer."""

from typing import NamedTuple

from jev_hooks.settings.config import Config, Count, Number, SendingMode, declared_in
from jev_hooks.typesafe import wire

MODE = SendingMode(
    "JEV_ASK",
    ("auto", "decide", "suggest", "off"),
    "Questions. `auto` answers from your standing answers and your own words. `decide` also gives the judge's own "
    "pick. `suggest` only adds a note to the dialog.",
)
CONTEXT = SendingMode(
    "JEV_ASK_CONTEXT", ("on", "off"), "`off` sends the question alone, without your words or earlier answers."
)
MAX_STREAK = Count("JEV_ASK_MAX_STREAK", 3, "Calls answered in a row before the user must be heard from.", 0, 100)
CONFIDENCE = Number("JEV_ASK_CONFIDENCE", 0.5, "Least confidence in the pick.")
MARGIN = Number("JEV_ASK_MARGIN", 0.15, "The confidence must also reach 1/options plus this.")
SETTLED = Number("JEV_ASK_SETTLED", 0.8, "Least P(the user's own words settle it).")
APPROVAL = Number("JEV_ASK_APPROVAL", 0.2, "P(it asks for an approval) must be under this.")
SETTINGS = declared_in(globals())

BRIEFING = (
    "jev-hooks may answer an AskUserQuestion call for the user when the answer is already settled. "
    "Put the facts that decide it into the question and its options. "
    "When you are asking for approval of an action, say so in the question, so that it always reaches the user."
)


def questions(options: dict[str, str]) -> dict[str, wire.Question]:
    pick = wire.choice("Which option answers `question`, going by the stated facts and the user's own words?", options)
    return {
        "pick": pick,
        "pick_reversed": wire.reversed_options(pick),
        "settled": wire.noul(
            "Do the facts in `question` and `options`, or the user's words in `conversation`, "
            "settle which option is right?",
            "The user has already said which, or the stated facts rule out every option but one.",
            "It is a matter of taste or priorities, several options would do, or only the user knows.",
        ),
        "approval_veto": wire.noul(
            "Does `question`, or choosing any of `options`, approve spending money, a push, a release, a deletion, "
            "a message to other people, or any other outward or irreversible step?",
            "The answer would permit or start such a step.",
            "The answer only chooses between ways of doing local work that can be undone.",
        ),
    }


class Thresholds(NamedTuple):
    confidence: float
    margin: float
    settled: float
    approval: float


THRESHOLDS = (CONFIDENCE, MARGIN, SETTLED, APPROVAL)


def thresholds(config: Config) -> Thresholds:
    return Thresholds(*(setting.of(config) for setting in THRESHOLDS))


class Numbers(NamedTuple):
    options: int
    #: The lower of the two orders.
    confidence: float
    #: The pick is the same in both orders.
    stable: bool
    settled: float
    approval: float


def verdict(numbers: Numbers, limits: Thresholds) -> tuple[str, str]:
    """`answer`, `note` or `person`, and why it is not `answer`."""
    if numbers.approval >= limits.approval:
        return "person", "the judge takes it for an approval"
    if not numbers.stable:
        return "person", "the pick changes with the order of the options"
    if numbers.confidence < max(limits.confidence, round(1 / numbers.options + limits.margin, 4)):
        return "person", "the pick is unsure"
    if numbers.settled < limits.settled:
        return "note", "the facts do not settle it"
    return "answer", ""
