"""The answer that a decision was about, in a transcript that may have gone on since."""

import os
from datetime import datetime, timedelta

from jev_hooks.claims.ledger.commits import COMMIT, PULL_REQUEST
from jev_hooks.claims.report import IN_MESSAGE
from jev_hooks.errors import Refusal
from jev_hooks.log import audited
from jev_hooks.log.export.case import holds_text
from jev_hooks.log.record import AUDIT, Record
from jev_hooks.log.times import log_time
from jev_hooks.text.json_values import as_text
from jev_hooks.transcript import loading
from jev_hooks.transcript.answers import PastAnswer
from jev_hooks.transcript.model import Call, Conversation
from jev_hooks.transcript.rows import LONGEST_ROW, decode
from jev_hooks.transcript.stops import stops

#: The Stop hook starts within this time of the last row before it.
LONGEST_DELAY = timedelta(minutes=10)
MOST_CANDIDATES = 20
#: How the reason starts for a claim that was made in a commit or a pull request, and not in the answer.
_ELSEWHERE = (f"{IN_MESSAGE} {COMMIT}", f"{IN_MESSAGE} {PULL_REQUEST}")


def logged_texts(record: Record) -> list[str]:
    """The claims by which its answer is known: the flagged ones, or for a pass whatever the log has."""
    for claims in (record.flagged, record.statuses or [], record.claims):
        if texts := [claim.text for claim in claims if record.is_on_call or not claim.why.startswith(_ELSEWHERE)]:
            return texts
    return []


def is_its_answer(record: Record, stop: PastAnswer) -> bool:
    return bool(stop.text) and all(holds_text(stop.text, text) for text in logged_texts(record))


def _is_just_before(stop: PastAnswer, record: Record) -> bool:
    stopped, decided = log_time(stop.time), log_time(record.ts)
    if not stopped or not decided:
        return False
    return timedelta(0) <= datetime.fromisoformat(decided) - datetime.fromisoformat(stopped) <= LONGEST_DELAY


def _timely(every: list[PastAnswer], record: Record) -> list[PastAnswer]:
    """The stops just before the decision. If one of them has its claims, those with another answer are left out."""
    timely = [stop for stop in every if _is_just_before(stop, record)]
    if not any(is_its_answer(record, stop) for stop in timely):
        return timely
    return [stop for stop in timely if not stop.text or is_its_answer(record, stop)]


def _transcript(record: Record) -> str:
    path = record.transcript
    if not os.path.isfile(path):
        raise Refusal(
            f"The transcript of {record.id} is gone ({path or 'its record names none'}), so no case can be made. "
            "Claude Code deletes transcripts after `cleanupPeriodDays`. "
            f"`jev-hooks why {record.id}` shows what the log kept."
        )
    return path


def _size_at(path: str, timestamp: str) -> int:
    """The bytes of a transcript before its first row that is later than this time."""
    with open(path, "rb") as file:
        while raw := file.readline(LONGEST_ROW):
            if log_time(as_text(decode(raw).get("timestamp"))) > timestamp:
                return file.tell() - len(raw)
        return file.tell()


def calls_before(record: Record, turns: int) -> Conversation:
    """The conversation against which a commit, a pull request or a subagent's report was checked."""
    path = _transcript(record)
    conversation = loading.read(path, turns, record.transcript_bytes or _size_at(path, record.ts))
    # The call that the hook was asked about had not run.
    events = [event for event in conversation.events if not (isinstance(event, Call) and event.status == "pending")]
    for event in events if record.is_on_report else ():
        event.in_subagent = False
    return conversation._replace(events=events)


def candidates(record: Record) -> list[PastAnswer]:
    """The answers that the decision may have been about, the likeliest first."""
    path, every = record.transcript, stops(_transcript(record))
    if record.event == AUDIT:
        found = [stop for stop in every if audited.id_of(path, stop) == record.id and is_its_answer(record, stop)]
    elif timely := _timely(every, record):
        found = timely[-1:]
    else:
        answered = [stop for stop in every if is_its_answer(record, stop)]
        found = [*reversed(answered), *(stop for stop in reversed(every) if not stop.text)][:MOST_CANDIDATES]
    if not found:
        raise Refusal(
            f"{path} no longer holds the answer that {record.id} was about, so no case can be made. "
            f"`jev-hooks why {record.id}` shows what the log kept."
        )
    return found
