"""The limits of a direct request, the questions that each tool asks, and how their numbers combine.

What is being weighed goes into each question, not into the shared state: questions are answered apart from each
other, while many items in one state blur together.
"""

from jev_hooks.settings.config import Count, declared_in
from jev_hooks.typesafe import wire

MAX_REQUESTS = Count(
    "JEV_MAX_REQUESTS", 8, "Requests that the questions on one state may be split over.", 1, 256, "max_requests"
)
MAX_SOURCES = Count("JEV_MAX_SOURCES", 20, "Sources in one tool call.", 0, 1000, "max_sources")
HEAD_BYTES = Count(
    "JEV_HEAD_BYTES", 1500, "How much of a file's start `jev_filter_relevance` reads.", 100, 65_536, "head_bytes"
)
SETTINGS = declared_in(globals())

MAX_CANDIDATES = 200
OPTION_RANGE = (2, 6)
UNSURE_CONFIDENCE = 0.5
UNSURE_DISTANCE = 0.2
RELEVANT = 0.5

NEXT_CHECKS = {
    "read_code": "Reading more of the code would settle it.",
    "run_test": "Running an existing test would settle it.",
    "reproduce": "Reproducing the symptom under chosen conditions would settle it.",
    "instrument": "It needs added logging or tracing.",
}
CRITERIA = {
    "best": "Which option best meets `requirement`?",
    "safest": "Which option is least likely to change or break existing behaviour?",
    "simplest": "Which option is the simplest to build and to understand?",
}
RISKS = (
    "It touches nothing that exists, or is trivially undone.",
    "It changes existing code in one place, and tests would show a mistake.",
    "It changes behaviour that several callers rely on.",
    "It could lose data or break users, and is hard to undo.",
)


def hypothesis_questions(hypothesis: str) -> dict[str, wire.Question]:
    about = f"\nHypothesis: {hypothesis}"
    return {
        "explains": wire.noul("If this hypothesis is true, would it account for the whole of `symptom`?" + about),
        "supported": wire.noul("Do the code and the evidence shown support this hypothesis?" + about),
        "next_check": wire.choice(
            "What is the cheapest step that would confirm or rule out this hypothesis?" + about, NEXT_CHECKS
        ),
    }


def hypothesis_rank(explains: float, supported: float) -> float:
    return round(0.6 * explains + 0.4 * supported, 4)


def risk_question(label: str, description: str) -> wire.Question:
    return wire.score(f"How risky is this option for existing behaviour?\nOption {label}: {description}", RISKS)


def relevance_question(name: str, text: str) -> wire.Question:
    return wire.noul(f"Is this candidate needed to answer `question`?\nCandidate {name}:\n{text}")


def is_unsure(answer: wire.Answer) -> bool:
    if answer.type == "noul":
        return round(abs(answer.value - 0.5), 4) <= UNSURE_DISTANCE
    return answer.confidence is not None and answer.confidence < UNSURE_CONFIDENCE
