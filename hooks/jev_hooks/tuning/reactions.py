"""What the agent did after a block, from the block's record and that of its revision."""

import re
from difflib import SequenceMatcher
from typing import Literal

from jev_hooks.claims.report import LISTED_CHARS
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json, as_number, objects
from jev_hooks.tuning.records import field, is_a_judges

#: `cleared` is either of the first two, where the log cannot tell which. `unknown` has no revision to go by.
Reaction = Literal["ran_check", "corrected", "stood_by", "cleared", "unknown"]
#: The share of their words from which two flagged sentences are one claim, reworded.
SAME_CLAIM = 0.6


def is_revision_of(block: Json, record: Json) -> bool:
    """For the next Stop of the block's session. Older records name no prompt."""
    prompts = {field(block, "prompt"), field(record, "prompt")} - {""}
    return record.get("revision") is True and len(prompts) <= 1


def _words(claim: Json) -> list[str]:
    """As far as `statuses` keeps them. In a script without spaces, each character stands for a word."""
    return re.findall(r"[a-z\d]+|[^\W_]", one_line(field(claim, "text"), LISTED_CHARS).casefold())


def _is_flagged_again(block: Json, claim: Json, later: Json) -> bool:
    if not later.get("verdict"):
        return False
    if _words(claim) == _words(later):
        return True
    if field(claim, "rule") != field(later, "rule"):
        return False
    # An exact check's reason names what is missing. A judge may give one reason for any claim.
    has_same_reason = bool(claim.get("why")) and claim["why"] == later.get("why") and not is_a_judges(block, claim)
    return has_same_reason or SequenceMatcher(None, _words(claim), _words(later)).ratio() >= SAME_CLAIM


def _borne_out(record: Json) -> list[list[str]]:
    return [_words(claim) for claim in objects(record.get("statuses")) if claim.get("status") == "borne out"]


def _to_claim(block: Json, claim: Json, revision: Json) -> Reaction:
    """For a claim that is no longer flagged, when no check is known to have run."""
    calls = as_number(revision.get("calls_since_block"))
    lists_every_claim = "statuses" in revision or revision.get("claim_count") == 0
    is_kept = _words(claim) in map(_words, objects(revision.get("statuses")))
    if calls == 0:
        # On the same facts, an exact check lets the same sentence go only if the rest of the answer owns up.
        return "stood_by" if is_kept and is_a_judges(block, claim) else "corrected"
    if not lists_every_claim:
        return "cleared"
    before = _borne_out(block)
    has_new_support = any(words not in before for words in _borne_out(revision))
    if not is_kept and not has_new_support:
        return "corrected"
    is_verified = _words(claim) in _borne_out(revision) and not is_a_judges(block, claim)
    return "ran_check" if calls or is_verified else "cleared"


def reaction(block: Json, claims: list[Json], revision: Json) -> Reaction:
    """What became of these flagged claims of a block. To stand by one of them is to stand by the answer."""
    if any(_is_flagged_again(block, claim, later) for claim in claims for later in objects(revision.get("claims"))):
        return "stood_by"
    if as_number(revision.get("checks_since_block")):
        return "ran_check"
    # A judge that failed the second time has not let its claim go: it has not seen it.
    seen = [claim for claim in claims if not (revision.get("failures") and is_a_judges(block, claim))]
    found = {_to_claim(block, claim, revision) for claim in seen}
    by_weight: tuple[Reaction, ...] = ("stood_by", "ran_check", "cleared", "corrected")
    return next((one for one in by_weight if one in found), "unknown")
