"""The exact checks on a subagent's report, against its own calls, before its parent acts on it."""

import re
from contextlib import suppress

from jev_hooks.claims import catalog, feedback, policy
from jev_hooks.claims.check import ClaimCheck, new_report
from jev_hooks.claims.report import Report
from jev_hooks.runtime.boundary import Decision, Hook, Invocation, skip
from jev_hooks.state.session import hold, put
from jev_hooks.text.json_values import Json, as_object, as_text
from jev_hooks.transcript import subagent

HANDED_BACK, SENT_BACK = "handed back", "sent back"
#: What the review filter and this check add to a report.
_OUR_NOTES = r"(?m)^\[jev(?:-hooks)?: .*"


def _step_so_far(invocation: Invocation, step: str) -> str:
    """What became of this subagent's last report; from now on it is `step`. Raises OSError."""
    with invocation.session.edit() as state:
        before = as_text(as_object(state.get("reports")).get(invocation.field("agent_id")))
        put(state, "reports", invocation.field("agent_id"), step)
    return before


def _checked(invocation: Invocation, text: str, path: str) -> Report:
    """What the project requires is asked of the whole turn, and not of each part of it."""
    conversation, report = (
        subagent.own_conversation(path, invocation.field("tool_use_id")),
        new_report(invocation.judge),
    )
    own = policy.load(invocation.config, invocation.project)._replace(required=())
    claim_check = ClaimCheck(
        re.sub(_OUR_NOTES, "", text), conversation, invocation.project, invocation.judge, report, own, is_live=True
    )
    claim_check.apply_rules()
    return report


def _verdict(invocation: Invocation, report: Report, text: str, was_sent_back: bool) -> tuple[str, Json]:
    if not catalog.most_blocks(invocation.config):
        return "warned", {}
    note = feedback.note_for_parent(report.flagged)
    if invocation.event == "PreToolUse":
        given = as_object(invocation.payload.get("tool_input")) | {"message": f"{text}\n\n{note}"}
        return "block", {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": given}}
    if was_sent_back:
        return "unverified", {}
    _step_so_far(invocation, SENT_BACK)
    return "block", {"decision": "block", "reason": feedback.report_sent_back(report.flagged, note)}


def decide(invocation: Invocation) -> Decision | None:
    mode, is_handback = catalog.MODE.of(invocation.config), invocation.event == "PreToolUse"
    # Compaction ends as a subagent with no type.
    if mode == "off" or not invocation.field("agent_id") or invocation.payload.get("agent_type") == "":
        return None
    invocation.shadow |= mode == "shadow"
    given = as_object(invocation.payload.get("tool_input"))
    text = as_text(given.get("message")) if is_handback else invocation.field("last_assistant_message")
    main, agent = invocation.field("transcript_path"), invocation.field("agent_id")
    path = invocation.field("agent_transcript_path") or subagent.file_of(main, agent)
    with suppress(OSError):
        before = _step_so_far(invocation, HANDED_BACK if is_handback else "")
        if before == HANDED_BACK and not is_handback:
            return None
        report = _checked(invocation, text, path)
        details = report.as_json() | {"transcript": path, "agent": agent, "muted": sorted(report.muted)}
        if not report.flagged:
            return Decision("pass", details)
        was_sent_back = before == SENT_BACK and invocation.continued
        outcome, reply = _verdict(invocation, report, text, was_sent_back)
        if not (invocation.shadow or was_sent_back):
            with invocation.session.edit() as state:
                hold(state, [feedback.of_subagent(report.flagged, invocation.id, outcome == "block", is_handback)])
        return Decision(outcome, details, reply)
    return skip("no transcript of the subagent, or no state folder")


HOOK = Hook("claims", "check of a subagent's report", decide, catalog.SETTINGS)
