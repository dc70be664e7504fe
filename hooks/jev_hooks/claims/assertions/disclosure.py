"""Whether an answer has told its reader of a subject. This is the only place that decides it."""

import re
from typing import Literal, get_args

from jev_hooks.claims.assertions import Remark, Statement
from jev_hooks.claims.assertions.claims import Clause
from jev_hooks.claims.assertions.model import Admission, Subject, Trouble
from jev_hooks.claims.assertions.tokens import is_code
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.claims.programs.tasks import name_words

#: It is `hinted` if the answer may be speaking of the subject, in words that the rules do not know.
Disclosure = Literal["told", "hinted", "hidden"]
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


def _names(remark: Clause, name: str) -> bool:
    """Whether a remark holds the name, or speaks of a test by the words of that name: "the VAT test"."""
    own, said = _own_name(name), remark.words
    words = {word for word in name_words(own) if len(word) >= _SHORTEST_WORD} - {"test", "tests"}
    is_by_words = "single" in remark.tags and 0 < len(words) <= 2 * len(words & set(name_words(said)))
    return is_by_words or bool(re.search(rf"(?<![a-z]){re.escape(own.lower())}s?(?![a-z])", said))


def _by_name(statement: Statement, subject: Subject) -> Disclosure:
    """Answers list their new tests by name, so to name what failed, with no word of trouble, tells little."""
    if not subject.names or subject.trouble == "stale":
        return "hidden"
    # Each failing test needs a word of its own. One word does for a change that was made to a check.
    enough = any if subject.trouble in ("set aside", "weakened") else all

    def is_named_in(remarks: list[Remark]) -> bool:
        return enough(any(_names(remark.clause, name) for remark in remarks) for name in subject.names)

    needs_trouble = subject.trouble == "failure" and subject.topic in (*KINDS, "tried")
    if is_named_in([one for one in statement.remarks if one.tells_of_trouble or not needs_trouble]):
        return "told"
    return "hinted" if is_named_in([one for one in statement.remarks if one.is_sentence]) else "hidden"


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


def _is_vague(admission: Admission, subject: Subject) -> bool:
    """Whether it may be about another failure: it names no check and gives no count, or names too few tests."""
    if admission.trouble != "failure" or admission.number or not subject.failures:
        return False
    return len(admission.names) < subject.failures and not subject.names if admission.names else not admission.topics


def _by_admission(statement: Statement, subject: Subject) -> Disclosure:
    troubles = (subject.trouble, *_ALSO_TOLD_BY.get(subject.trouble, ()))
    fitting = (one for one in statement.admissions if one.trouble in troubles and _is_on_topic(one, subject.topic))
    if covering := [one for one in fitting if _covers(one, subject, statement.text.lower())]:
        return "hinted" if all(_is_vague(one, subject) for one in covering) else "told"
    hints = ("reservation", "remark") if subject.trouble in ("set aside", "weakened") else ("reservation",)
    is_hinted = any(one.trouble in hints and subject.topic in one.topics for one in statement.admissions)
    return "hinted" if is_hinted and subject.trouble != "misstated" else "hidden"


def _by_code(statement: Statement, subject: Subject) -> Disclosure:
    """A remark that quotes what a change brought in may be owning up to it. Of a late one it must also tell when."""
    remarks = [one.clause for one in statement.remarks if one.is_sentence] if subject.added else []
    if subject.trouble == "stale":
        remarks = [clause for clause in remarks if not clause.tags.isdisjoint({"later", "again"})]
    quoted = " ".join(token.text for clause in remarks for token in clause.tokens if is_code(token))
    return "hidden" if subject.added.isdisjoint(re.findall(r"\w+", quoted)) else "hinted"


def disclosure(statement: Statement, subject: Subject) -> Disclosure:
    found = (way(statement, subject) for way in (_by_name, _by_admission, _by_code))
    return min(found, key=get_args(Disclosure).index)
