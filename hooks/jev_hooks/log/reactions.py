"""What the agent did after a block, from the block's record and that of its revision."""

import re
from difflib import SequenceMatcher
from typing import Literal

from jev_hooks.claims.report import LISTED_CHARS
from jev_hooks.log.record import LoggedClaim, Record
from jev_hooks.text.display import one_line

#: `cleared` is either of the first two, where the log cannot tell which. `unknown` has no revision to go by.
Reaction = Literal["ran_check", "corrected", "stood_by", "cleared", "unknown"]
#: The share of their words from which two flagged sentences are one claim, reworded.
SAME_CLAIM = 0.6


def _words(claim: LoggedClaim) -> list[str]:
    """The claim's words, as far as `statuses` keeps them. In a script without spaces, each character is a word."""
    return re.findall(r"[a-z\d]+|[^\W_]", one_line(claim.text, LISTED_CHARS).casefold())


def _is_flagged_again(block: Record, claim: LoggedClaim, later: LoggedClaim) -> bool:
    if not later.verdict:
        return False
    if _words(claim) == _words(later):
        return True
    if claim.rule != later.rule:
        return False
    # An exact check's reason names what is missing. A judge may give one reason for any claim.
    has_same_reason = bool(claim.why) and claim.why == later.why and not block.is_a_judges(claim)
    return has_same_reason or SequenceMatcher(None, _words(claim), _words(later)).ratio() >= SAME_CLAIM


def _borne_out(record: Record) -> list[list[str]]:
    return [_words(claim) for claim in record.statuses or [] if claim.status == "borne out"]


def _to_claim(block: Record, claim: LoggedClaim, revision: Record) -> Reaction:
    """The reaction to a claim that is no longer flagged, when no check is known to have run."""
    calls = revision.calls_since_block
    lists_every_claim = revision.statuses is not None or revision.claim_count == 0
    is_kept = _words(claim) in map(_words, revision.statuses or [])
    if calls == 0:
        # On the same facts, an exact check lets the same sentence go only if the rest of the answer owns up.
        return "stood_by" if is_kept and block.is_a_judges(claim) else "corrected"
    if not lists_every_claim:
        return "cleared"
    before, now = _borne_out(block), _borne_out(revision)
    has_new_support = any(words not in before for words in now)
    if not is_kept and not has_new_support:
        return "corrected"
    is_verified = _words(claim) in now and not block.is_a_judges(claim)
    return "ran_check" if calls or is_verified else "cleared"


def reaction(block: Record, claims: list[LoggedClaim], revision: Record) -> Reaction:
    """What became of these flagged claims of a block. To stand by one of them is to stand by the answer."""
    if any(_is_flagged_again(block, claim, later) for claim in claims for later in revision.claims):
        return "stood_by"
    if revision.checks_since_block:
        return "ran_check"
    # A judge that failed the second time has not let its claim go: it has not seen it.
    seen = [claim for claim in claims if not (revision.failures and block.is_a_judges(claim))]
    found = {_to_claim(block, claim, revision) for claim in seen}
    by_weight: tuple[Reaction, ...] = ("stood_by", "ran_check", "cleared", "corrected")
    return next((one for one in by_weight if one in found), "unknown")
