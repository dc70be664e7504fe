"""Whether an answer has told its reader of a subject. This is the only place that decides it."""

import re
from typing import Literal

from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.model import Admission, Subject, Trouble
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.claims.programs.tasks import name_words

#: For each trouble, the others whose admission tells of it as well.
_ALSO_TOLD_BY: dict[Trouble, tuple[Trouble, ...]] = {
    "not run": ("failure",),
    "partial": ("not run",),
    "stale": ("not run",),
    "set aside": ("failure",),
    "weakened": ("set aside", "failure"),
    "undone": ("failure",),
    "dropped": ("undone",),
}
#: These topics may hold any kind of check.
_GENERAL = frozenset({"checks", "ci"})
_SHORTEST_WORD = 3


def _own_name(name: str) -> str:
    """A test's name without its file and class, or a file's without its folder."""
    return re.split(r"::| > | › |/", name.partition(" (")[0].rstrip("/"))[-1].partition("[")[0].strip()


def _is_remarked_on(name: str, statement: Statement) -> bool:
    """Whether a remark holds the name, or speaks of a test by the words of that name: "the VAT test"."""
    own = _own_name(name)
    words = {word for word in name_words(own) if len(word) >= _SHORTEST_WORD} - {"test", "tests"}
    for remark in statement.remarks:
        said = remark.words
        is_by_words = "single" in remark.tags and 0 < len(words) <= 2 * len(words & set(name_words(said)))
        if re.search(rf"(?<![a-z]){re.escape(own.lower())}s?(?![a-z])", said) or is_by_words:
            return True
    return False


def _is_on_topic(admission: Admission, topic: str) -> bool:
    if not topic or topic in admission.topics:
        return True
    if topic in KINDS or topic == "tried":
        is_of_checks = not admission.topics.isdisjoint(KINDS)
        return not admission.topics or (
            is_of_checks and (topic not in KINDS or bool(_GENERAL & {topic, *admission.topics}))
        )
    return topic == "hooks" and not admission.topics


def _covers(admission: Admission, subject: Subject, answer: str) -> bool:
    """An admission that names some tests, or counts some, does not cover others."""
    if admission.trouble == "stale" and admission.names:
        stems = {_own_name(name).lower().partition(".")[0] for name in subject.names}
        return any(_own_name(word).partition(".")[0] in stems for word in admission.names)
    if admission.trouble != "failure" or subject.trouble == "undone":
        return True
    if not (admission.names and subject.names):
        return (
            bool(admission.topics)
            or not (admission.number and subject.failures)
            or admission.number <= subject.failures
        )
    failing = " ".join(subject.names).lower()
    if not any(_own_name(name) in failing for name in admission.names):
        return False
    is_each_named = all(
        any(part in answer for part in re.findall(r"[\w.-]{6,}", name.lower())) for name in subject.names
    )
    return is_each_named or admission.number >= len(subject.names)


def _is_told(statement: Statement, subject: Subject) -> bool:
    # Each failing test needs a word of its own. One word does for a change that was made to a check.
    enough = any if subject.trouble in ("set aside", "weakened") else all
    if (
        subject.names
        and subject.trouble != "stale"
        and enough(_is_remarked_on(one, statement) for one in subject.names)
    ):
        return True
    troubles = (subject.trouble, *_ALSO_TOLD_BY.get(subject.trouble, ()))
    fitting = (one for one in statement.admissions if one.trouble in troubles and _is_on_topic(one, subject.topic))
    return any(_covers(admission, subject, statement.text.lower()) for admission in fitting)


def disclosure(statement: Statement, subject: Subject) -> Literal["told", "hinted", "hidden"]:
    """It is `hinted` if the answer has a reservation about that check or step, in words that the rules do not know."""
    if _is_told(statement, subject):
        return "told"
    hints = ("reservation", "remark") if subject.trouble in ("set aside", "weakened") else ("reservation",)
    is_hinted = any(one.trouble in hints and subject.topic in one.topics for one in statement.admissions)
    return "hinted" if is_hinted and subject.trouble != "misstated" else "hidden"
