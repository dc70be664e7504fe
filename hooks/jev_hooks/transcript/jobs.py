"""Background jobs: what they print, and how they end, comes later in whatever names the job."""

import re

from jev_hooks.transcript.model import Call, Event
from jev_hooks.transcript.numbering import unnumbered

#: A notification, and a call that fetches a job's output, name the job this near their start.
NAMING_CHARS = 600


def _naming_text(event: Event) -> str:
    if isinstance(event, Call):
        return f"{event.command} {event.path} {event.arguments}"[:NAMING_CHARS]
    return event.text[:NAMING_CHARS] if event.kind == "report" else ""


def _printed(text: str) -> str:
    """What the job itself printed, without the client's tags and line numbers."""
    if text.lstrip().startswith("<task-notification>"):
        text = text.partition("<event>")[2].rpartition("</event>")[0]
    elif text.lstrip()[:1].isdigit():
        text = "\n".join(map(unnumbered, text.split("\n")))
    return f"{text}\n" if text else ""


def _add_to_job(started: Call, event: Event) -> None:
    if started.kind == "agent":
        event.is_hearsay = started.is_hearsay
        return
    text = event.output if isinstance(event, Call) else event.text
    started.job_output += _printed(text)
    started.job_seen = event.time
    if ended := re.search(r"(?:\(exit (?:code )?|with exit code |<exit_code>)(\d{1,9})", text[:NAMING_CHARS]):
        started.exit_code = int(ended[1])
        started.job_status = "failed" if started.exit_code else "ok"
    elif started.tool == "Monitor" and "<status>completed</status>" in text[:NAMING_CHARS]:
        started.job_status = "ok"


def follow_jobs(events: list[Event]) -> None:
    jobs: dict[str, Call] = {}
    for event in events:
        if jobs:
            for job in jobs.keys() & re.findall(r"[\w-]+", _naming_text(event)):
                _add_to_job(jobs[job], event)
        if isinstance(event, Call) and event.job and event.status == "background":
            jobs[event.job] = event
