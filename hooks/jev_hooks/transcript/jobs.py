"""Background jobs: what they print, and how they end, comes later in whatever names the job."""

import re

from jev_hooks.transcript.model import Call, Event

#: A notification, and a call that fetches a job's output, name the job this near their start.
NAMING_CHARS = 600


def _naming_text(event: Event) -> str:
    if isinstance(event, Call):
        return f"{event.command} {event.path} {event.arguments}"[:NAMING_CHARS]
    return event.text[:NAMING_CHARS] if event.kind == "report" else ""


def _hear(started: Call, event: Event) -> None:
    if started.kind == "agent":
        event.is_hearsay = started.is_hearsay
        return
    text = event.output if isinstance(event, Call) else event.text
    started.job_output += text + "\n"
    if ended := re.search(r"(?:\(exit code |with exit code |<exit_code>)(\d+)", text[:NAMING_CHARS]):
        started.job_status = "ok" if ended[1] == "0" else "failed"


def follow_jobs(events: list[Event]) -> None:
    jobs: dict[str, Call] = {}
    for event in events:
        if jobs:
            for job in jobs.keys() & re.findall(r"[\w-]+", _naming_text(event)):
                _hear(jobs[job], event)
        if isinstance(event, Call) and event.job and event.status == "background":
            jobs[event.job] = event
