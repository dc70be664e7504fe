"""What a conversation remembers of its reviews, so that no report is filtered twice."""

from contextlib import suppress

from jev_hooks.review import dismissals
from jev_hooks.review.findings import Finding, as_note
from jev_hooks.review.rated import DISMISSED
from jev_hooks.runtime.boundary import Invocation
from jev_hooks.state.session import put
from jev_hooks.text.json_values import as_object

REMEMBERED_FINDINGS = 256
HANDED_BACK, ASKED_TO_RESEND = "handed back", "asked to resend"


def remember_subagent(invocation: Invocation, step: str) -> None:
    with suppress(OSError):
        invocation.session.remember("reviewers", invocation.field("agent_id"), step)


def has_had_its_turn(invocation: Invocation) -> bool:
    """Whether the subagent that is stopping has handed this report back, or was asked by us to send it again.

    A report that it revised for another hook is a new one.
    """
    try:
        with invocation.session.edit() as state:
            step = as_object(state.get("reviewers")).get(invocation.field("agent_id"))
            if step == HANDED_BACK:
                put(state, "reviewers", invocation.field("agent_id"), ASKED_TO_RESEND)
    except OSError:
        return invocation.continued
    return step == HANDED_BACK or (step == ASKED_TO_RESEND and invocation.continued)


def remember_delivered(invocation: Invocation, findings: list[Finding]) -> None:
    if not invocation.shadow:
        with suppress(OSError), invocation.session.edit() as state:
            for finding in findings:
                put(state, "delivered", finding.identity, True, REMEMBERED_FINDINGS)


def _lacks_a_dismissal(invocation: Invocation, findings: list[Finding]) -> bool:
    """Whether one of them may have been dismissed, and does not say so."""
    stored = dismissals.in_project(invocation.config, invocation.project)
    unmarked = (finding for finding in findings if as_note(DISMISSED).removesuffix("]") not in finding.text)
    return any(one.is_worded_like(finding.summary, finding.scenario) for finding in unmarked for one in stored)


def were_delivered(invocation: Invocation, findings: list[Finding]) -> bool:
    """Whether all of them have been through the filter, as when an agent passes on what a subagent found."""
    try:
        with invocation.session.edit() as state:
            known = {finding.identity for finding in findings} & as_object(state.get("delivered")).keys()
    except OSError:
        return False
    return len(known) == len(findings) and not _lacks_a_dismissal(invocation, findings)
