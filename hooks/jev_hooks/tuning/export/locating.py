"""The answer that a decision was about, in a transcript that may have gone on since."""

import os
from datetime import datetime, timedelta

from jev_hooks.claims.ledger.commits import COMMIT, PULL_REQUEST
from jev_hooks.errors import Refusal
from jev_hooks.text.json_values import Json, objects
from jev_hooks.transcript.answers import PastAnswer
from jev_hooks.transcript.stops import stops
from jev_hooks.tuning import audited
from jev_hooks.tuning.export.case import holds_text
from jev_hooks.tuning.records import field, flagged, log_time

#: The Stop hook starts within this time of the last row before it.
LONGEST_DELAY = timedelta(minutes=10)
MOST_CANDIDATES = 20
#: How the reason starts for a claim that was made in a commit or a pull request, and not in the answer.
_ELSEWHERE = (f"It is in the {COMMIT}", f"It is in the {PULL_REQUEST}")


def logged_texts(record: Json) -> list[str]:
    """The claims by which its answer is known: the flagged ones, or for a pass whatever the log has."""
    for claims in (flagged(record), objects(record.get("statuses")), objects(record.get("claims"))):
        if texts := [field(claim, "text") for claim in claims if not field(claim, "why").startswith(_ELSEWHERE)]:
            return texts
    return []


def is_its_answer(record: Json, stop: PastAnswer) -> bool:
    return bool(stop.text) and all(holds_text(stop.text, text) for text in logged_texts(record))


def _is_just_before(stop: PastAnswer, record: Json) -> bool:
    stopped, decided = log_time(stop.time), log_time(field(record, "ts"))
    if not stopped or not decided:
        return False
    return timedelta(0) <= datetime.fromisoformat(decided) - datetime.fromisoformat(stopped) <= LONGEST_DELAY


def _timely(every: list[PastAnswer], record: Json) -> list[PastAnswer]:
    """The stops just before the decision. If one of them has its claims, those with another answer are left out."""
    timely = [stop for stop in every if _is_just_before(stop, record)]
    if not any(is_its_answer(record, stop) for stop in timely):
        return timely
    return [stop for stop in timely if not stop.text or is_its_answer(record, stop)]


def _stops(record: Json) -> list[PastAnswer]:
    path = field(record, "transcript")
    if not os.path.isfile(path):
        raise Refusal(
            f"The transcript of {record['id']} is gone ({path or 'its record names none'}), so no case can be made. "
            "Claude Code deletes transcripts after `cleanupPeriodDays`. "
            f"`jev-hooks why {record['id']}` shows what the log kept."
        )
    return stops(path)


def candidates(record: Json) -> list[PastAnswer]:
    """The answers that the decision may have been about, the likeliest first."""
    path, every = field(record, "transcript"), _stops(record)
    if record.get("event") == audited.EVENT:
        found = [stop for stop in every if audited.id_of(path, stop) == record["id"] and is_its_answer(record, stop)]
    elif timely := _timely(every, record):
        found = timely[-1:]
    else:
        answered = [stop for stop in every if is_its_answer(record, stop)]
        found = [*reversed(answered), *(stop for stop in reversed(every) if not stop.text)][:MOST_CANDIDATES]
    if not found:
        raise Refusal(
            f"{path} no longer holds the answer that {record['id']} was about, so no case can be made. "
            f"`jev-hooks why {record['id']}` shows what the log kept."
        )
    return found
