"""The check before a commit, a push or a pull request. It denies a call once, and never grants a permission."""

from contextlib import suppress

from jev_hooks.claims import catalog, feedback, policy
from jev_hooks.claims.check import ClaimCheck, may_hold_claim, new_report
from jev_hooks.claims.report import CheckedClaim, Report
from jev_hooks.runtime.boundary import Decision, Invocation, skip
from jev_hooks.state.session import fingerprint, put
from jev_hooks.text.json_values import Json, as_object
from jev_hooks.transcript import pending
from jev_hooks.transcript.model import Conversation


def _is_first_to_see(invocation: Invocation) -> bool:
    """The client starts a process for each filter that a command line matches, as `git commit && git push` does two."""
    call_id = invocation.field("tool_use_id")
    with invocation.session.edit() as state:
        is_first = not call_id or call_id not in as_object(state.get("calls"))
        put(state, "calls", call_id, True)
    return is_first


def _checked(invocation: Invocation, conversation: Conversation, own: policy.Policy) -> Report:
    from jev_hooks.claims.examining import apply_to_call

    report = new_report(invocation.judge)
    claim_check = ClaimCheck("", conversation, invocation.project, invocation.judge, report, own, is_live=True)
    apply_to_call(claim_check.engine.ledger, own.required, report)
    return report


def _is_new(invocation: Invocation, flagged: list[CheckedClaim]) -> bool:
    """Whether one of these flags was not raised before. From now on all were, and Stop leaves their claims alone."""
    keys = [fingerprint(claim.text, claim.why, claim.source_id) for claim in flagged]
    with invocation.session.edit() as state:
        is_new = not as_object(state.get("denied")).keys() >= set(keys)
        for key, claim in zip(keys, flagged, strict=True) if not invocation.shadow else ():
            put(state, "denied", key, True)
            put(state, "raised", fingerprint(claim.text), invocation.field("prompt_id"))
    return is_new


def _verdict(invocation: Invocation, flagged: list[CheckedClaim]) -> tuple[str, Json]:
    if not flagged:
        return "pass", {}
    may_deny = catalog.most_blocks(invocation.config) > 0
    if _is_new(invocation, flagged) and may_deny:
        reason = feedback.denial(flagged, invocation.id)
        output = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
        return "block", {"hookSpecificOutput": output}
    return "unverified" if may_deny else "warned", {"systemMessage": feedback.let_through(flagged, invocation.id)}


def decide(invocation: Invocation) -> Decision | None:
    call, own = pending.call_in(invocation.payload), policy.load(invocation.config, invocation.project)
    if not (own.required or may_hold_claim(call)):
        return skip("no claim in the call")
    path, turns = invocation.field("transcript_path"), catalog.turns(invocation.config)
    # With no transcript, or nowhere to remember a denial, the call goes through.
    with suppress(OSError):
        if not _is_first_to_see(invocation):
            return None
        conversation, is_current = pending.ending_with(call, path, turns)
        report = _checked(invocation, conversation, own)
        if report.flagged and not is_current:
            conversation, _ = pending.ending_with(call, path, turns, waits=True)
            report = _checked(invocation, conversation, own)
        outcome, reply = _verdict(invocation, report.flagged)
        where = {"transcript": path, "transcript_bytes": conversation.end, "prompt": invocation.field("prompt_id")}
        return Decision(outcome, report.as_json() | where | {"muted": sorted(report.muted)}, reply)
    return skip("no transcript, or no state folder")
