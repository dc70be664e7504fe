"""Whether a report is a review. Search results, plans and lists of finished fixes look much like one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.review.reports import words

_REVIEWER = r"review|audit|critic|security|hunter"
#: A task that starts so is other work, whatever else it mentions: "Fix review issues", "Explore the audit log".
_OTHER_WORK = r"""(?ix) \W* (?:please\ )? (?:
      explore | find\ (?!bugs|issues|problems|defects|vulner) | search | locate | research | map | trace
    | (?:plan|design)(?!\ review) | implement | fix | add | apply | address | resolve | update | write | author
    | draft | create | build | refactor | summari[sz]e | explain | document ) \b"""
#: A prompt that asks for a review says so within this many characters.
OPENING = 200


class Purpose(NamedTuple):
    """What the report's writer was started for."""

    #: Empty for the main thread.
    agent_type: str = ""
    #: A subagent's description, or the user's prompt.
    task: str = ""
    in_main_thread: bool = False

    @property
    def is_other_work(self) -> bool:
        if re.match(_OTHER_WORK, self.task):
            return not re.search(_REVIEWER, self.agent_type.lower())
        return self.agent_type.lower() in ("explore", "plan") and not words.speaks_of_review(self.task)

    @property
    def is_review(self) -> bool:
        by_type = re.search(rf"(?<![a-z])(?:{_REVIEWER})", self.agent_type.lower())
        return not self.is_other_work and bool(by_type or words.speaks_of_review(self.task[:OPENING]))


class FindingSigns(NamedTuple):
    """What one candidate shows of being a finding."""

    title: str
    has_severity: bool
    #: It is called a finding, stands under a heading for findings, or comes with a fix.
    is_marked: bool
    has_line: bool


def _most(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def could_be_review(text: str, purpose: Purpose) -> bool:
    """Whether a text could be a review, by a quick look before it is parsed."""
    if purpose.is_review or not purpose.in_main_thread:
        return True
    return not purpose.is_other_work and (words.speaks_of_review(text) or words.has_severity(text))


def is_review(signs: Sequence[FindingSigns], purpose: Purpose, opening: str, heading: str) -> bool:
    """Whether a report is a review. `opening` is the report's first paragraph, and `heading` its first heading."""
    if _most([words.reports_work_done(one.title) for one in signs]):
        return False
    if purpose.in_main_thread and not _most([one.has_line for one in signs]):
        return False
    if purpose.is_review:
        return True
    if purpose.is_other_work or words.reports_work_done(opening):
        return False
    if _most([one.has_severity for one in signs]):
        return True
    if words.speaks_of_review(heading) and _most([one.is_marked for one in signs]):
        return True
    # The main thread speaks of bugs all day, while it fixes them.
    return not purpose.in_main_thread and _most([words.speaks_of_defect(one.title) for one in signs])
