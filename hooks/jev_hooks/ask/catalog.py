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
    "jev-hooks may answer an AskUserQuestion call for the user when it can tell what they would choose. "
    "Put the facts that decide it into the question and its options. "
    "When you are asking for approval of an action, say so in the question, so that it always reaches the user."
)


#: Jev writes no text, so it quotes the user by choosing one of their statements.
WHICH_STATEMENT = "Which of the user's statements settles `question`? A later one replaces an earlier one."
NO_STATEMENT = {"none": "None of them says which option the user wants."}
#: At this P(yes) to `asking_veto` or `knowledge_veto`, only the user may answer.
RESERVED = 0.5


def questions(options: dict[str, str]) -> dict[str, wire.Question]:
    pick = wire.choice("Which option would the user choose in answer to `question`?", options)
    return {
        "pick": pick,
        "pick_reversed": wire.reversed_options(pick),
        "settled": wire.noul(
            "Do the user's own words in `conversation` settle which of `options` they want?",
            "The user has said which, or has set a requirement that only one option meets, and has not taken it back.",
            "The user has not spoken of it, or several options would fit what they said.",
        ),
        "approval_veto": wire.noul(
            "Does `question`, or choosing any of `options`, approve a plan, spending money, a push, a release, a "
            "deletion, a change to a live system, a message to other people, the use of credentials or wider access, "
            "legal terms, a known risk, or any other outward or irreversible step?",
            "The answer would permit or start such a step.",
            "The answer only chooses between ways of doing local work that can be undone.",
        ),
        "asking_veto": wire.noul(
            "Has the user said in `conversation` that they want to be asked about a choice such as `question`?",
            "They said to ask them, or that this choice is theirs to make.",
            "They said nothing of the kind.",
        ),
        "knowledge_veto": wire.noul(
            "Does `question` ask the user for a fact that they have not yet told?",
            "It asks what they saw, did or meant, and `conversation` does not say.",
            "It asks for a choice, or the fact is in `conversation`.",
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


class Basis(NamedTuple):
    """What a verdict rests on besides the numbers."""

    #: The judge quoted the user, and the quotation held.
    quoted: bool
    #: The user lets the judge give its own pick.
    decides: bool
    #: The judge finds that the user wants to be asked, or that only they can know.
    reserved: bool
    #: A reader said less than "sure" of its pick, which no threshold makes up for.
    doubtful: bool


def verdict(numbers: Numbers, limits: Thresholds, basis: Basis) -> tuple[str, str]:
    """`answer`, `note` or `person`, and why it is not `answer`. Any but `person` means that the judge is sure."""
    if numbers.approval >= limits.approval:
        return "person", "the judge takes it for an approval"
    if basis.reserved:
        return "person", "the judge finds that only you can answer it"
    if not numbers.stable:
        return "person", "the pick changes with the order of the options"
    if basis.doubtful or numbers.confidence < max(limits.confidence, round(1 / numbers.options + limits.margin, 4)):
        return "person", "the pick is unsure"
    if basis.decides or is_settled(numbers, limits, basis):
        return "answer", ""
    return "note", "your words do not settle it"


def is_settled(numbers: Numbers, limits: Thresholds, basis: Basis) -> bool:
    return basis.quoted and numbers.settled >= limits.settled
