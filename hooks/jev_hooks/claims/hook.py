"""The Stop hook: check the answer, and send it back at most so many times for one prompt.

With a reader in an attended conversation it runs twice at once. The run that the user waits for applies the rules, and
the one in the background then asks the reader.
"""

from contextlib import suppress

from jev_hooks.claims import catalog, feedback
from jev_hooks.claims.check import ClaimCheck, left_out_of, may_hold_claim, new_report
from jev_hooks.claims.report import BadNews, CheckedClaim, Report
from jev_hooks.runtime.boundary import Decision, Hook, Invocation, skip
from jev_hooks.state.session import fingerprint, put
from jev_hooks.text.json_values import Json, as_number, as_object
from jev_hooks.transcript import loading
from jev_hooks.transcript.model import Conversation, Note
from jev_hooks.transcript.rows import wake_feedback

MOST_MISTAKES = 3
#: The outcome of the exact checks when the background hook is to finish the decision.
DEFERRED = "deferred"


def decide(invocation: Invocation) -> Decision | None:
    mode = catalog.MODE.of(invocation.config)
    if mode == "off":
        return None
    invocation.shadow |= mode == "shadow"
    if invocation.event == "PreToolUse":
        from jev_hooks.claims import publishing

        return publishing.decide(invocation)
    if invocation.event != "Stop":
        return skip("not a Stop event")
    if invocation.in_background:
        return _read_in_background(invocation) if invocation.judge.is_reader else None
    if not (invocation.has_background and invocation.judge.is_reader):
        return _check(invocation)
    from jev_hooks.runtime import background

    # A reading cannot be handed over if the state cannot be written.
    invocation.judge.is_deferred = background.is_started(invocation) and background.open_stop(invocation)
    ticket = background.Ticket()
    try:
        decision = _check(invocation)
        if decision.outcome == DEFERRED:
            ticket = background.Ticket(invocation.id, decision.details["transcript_bytes"])
        return decision
    finally:
        if invocation.judge.is_deferred:
            background.leave(invocation, ticket)


def _answer(invocation: Invocation, conversation: Conversation) -> str:
    """The transcript lags, so an answer in prose is taken from the payload alone."""
    return f"{conversation.structured_answer}\n\n{invocation.field('last_assistant_message')}".strip()


def _check(invocation: Invocation) -> Decision:
    try:
        conversation = loading.read_settled(invocation.field("transcript_path"), catalog.turns(invocation.config))
    except (OSError, ValueError):
        invocation.notices["no_transcript"] = "There is no transcript to read, so answers are not checked."
        return skip("no transcript")
    if not (answer := _answer(invocation, conversation)):
        return skip("no answer")
    if not conversation.calls:
        return skip("no tool use")

    report = _new_report(invocation, conversation)
    invocation.salvage = lambda: _decision(invocation, conversation, report) if report.flagged else None
    claim_check = ClaimCheck(answer, conversation, invocation.project, invocation.judge, report, is_live=True)
    shown = _lines_shown(invocation, conversation)
    claim_check.apply_rules(ends_turn=not conversation.answers_shell_command)
    if report.flagged or shown == "on":  # Otherwise `why` works it out from the transcript.
        claim_check.write_receipt()
    is_for_judge = invocation.judge.is_on and not conversation.answers_shell_command
    if is_for_judge and not invocation.judge.is_deferred:
        claim_check.ask_judge()
    invocation.salvage = None
    if left_out := left_out_of(claim_check.statement):
        invocation.notices[f"long_answer:{invocation.id}"] = f"Not checked: {'; '.join(left_out)}."
    decision = _decision(invocation, conversation, report)
    # A block is delivered at once, and the reader gets the revision.
    is_deferred = is_for_judge and invocation.judge.is_deferred and decision.outcome != "block"
    return decision._replace(outcome=DEFERRED) if is_deferred else decision


def _read_in_background(invocation: Invocation) -> Decision | None:
    """The whole decision again, now with the reader. The reply holds only what the reader adds."""
    from jev_hooks.runtime import background
    from jev_hooks.transcript import activity

    ticket, path = background.take(invocation), invocation.field("transcript_path")
    if not ticket.decision:
        return None
    conversation = loading.read(path, catalog.turns(invocation.config), ticket.transcript_bytes)
    report = _new_report(invocation, conversation)
    answer = _answer(invocation, conversation)
    is_live = background.may_wake(invocation)  # Otherwise the disk may hold the next turn's work.
    claim_check = ClaimCheck(answer, conversation, invocation.project, invocation.judge, report, is_live=is_live)
    claim_check.apply_rules(ends_turn=True)
    already_told = {claim.at for claim in report.flagged}
    claim_check.ask_judge()
    found = [claim for claim in report.flagged if claim.at not in already_told]
    if found:
        activity.wait_for_stop_hooks(path, ticket.transcript_bytes, invocation.config, invocation.deadline)
    has_moved_on = activity.has_moved_on(path, ticket.transcript_bytes, invocation.config)
    is_late = has_moved_on or not background.may_wake(invocation)
    outcome, reason, reply = _verdict(invocation, conversation, found, report.slips, is_late)
    if outcome == "pass" and already_told:
        outcome = "warned" if catalog.MODE.of(invocation.config) == "warn" else "unverified"
    details = _details(invocation, conversation, report) | {"background": True, "about": ticket.decision}
    return Decision(outcome, {**details, **reason}, reply)


def _new_report(invocation: Invocation, conversation: Conversation) -> Report:
    report = new_report(invocation.judge)
    report.raised = _raised(invocation, conversation)
    return report


def _raised(invocation: Invocation, conversation: Conversation) -> frozenset[str]:
    """The digests of the claims that were dealt with before a commit or a pull request, under this prompt."""
    if any(may_hold_claim(call) for call in conversation.calls if not call.turn):
        prompts = (invocation.field("prompt_id"), _prompt_id(invocation, conversation))
        with suppress(OSError), invocation.session.edit() as state:
            raised = as_object(state.get("raised")).items()
            return frozenset(claim for claim, prompt in raised if prompt in prompts)
    return frozenset()


def _lines_shown(invocation: Invocation, conversation: Conversation) -> str:
    """The value of JEV_RECEIPT that holds for this Stop. The reply to a `!` command ends no work of the agent's."""
    return "off" if conversation.answers_shell_command else catalog.RECEIPT.of(invocation.config)


def _untold(invocation: Invocation, report: Report) -> list[BadNews]:
    """The warnings that this conversation has not had yet. From now on it has."""
    news = [one for one in report.warnings if not one.muted]
    if news:
        with suppress(OSError), invocation.session.edit() as state:
            news = [one for one in news if one.identity not in as_object(state.get("warned"))]
            for one in news:
                put(state, "warned", one.identity, True)
    return news


def _closing_lines(invocation: Invocation, conversation: Conversation, report: Report) -> list[str]:
    """What the user is shown when the turn ends. After a block it goes on, and gets these later."""
    shown, lines = _lines_shown(invocation, conversation), []
    is_revision = invocation.continued and any(map(_is_our_block, conversation.notes("feedback")))
    if shown != "off" and (news := _untold(invocation, report)):
        lines.append(feedback.warnings(news))
    elif shown != "off" and is_revision and not report.flagged and not _was_woken(conversation):
        # After a wake only the reader could say that the revision holds, and it has yet to read it.
        lines.append(feedback.EXACT_CHECKS_HOLD if invocation.judge.is_deferred else feedback.REVISION_HOLDS)
    return [*lines, f"jev-hooks: {report.gist}."] if shown == "on" and report.gist else lines


def _was_woken(conversation: Conversation) -> bool:
    return any(wake_feedback(note.text) for note in conversation.notes("feedback") if not note.turn)


def _prompt_id(invocation: Invocation, conversation: Conversation) -> str:
    """The prompt that this answer is for. The client gives a wake an id of its own, which would restart the count."""
    if invocation.continued and _was_woken(conversation):
        with suppress(OSError), invocation.session.edit() as state:
            if last_blocked := list(as_object(state.get("blocks")))[-1:]:
                return last_blocked[0]
    prompts = conversation.notes("prompt")
    return invocation.field("prompt_id") or (prompts[-1].id if prompts else "")


def _since_block(conversation: Conversation) -> Json:
    """What the agent did between our block and its revision."""
    from jev_hooks.claims.ledger import Ledger
    from jev_hooks.claims.ledger.effects import Did, Ran

    events = conversation.events
    blocks = [at for at, event in enumerate(events) if isinstance(event, Note) and _is_our_block(event)]
    if not blocks:
        return {}
    since = Ledger(conversation._replace(events=events[blocks[-1] :]), "")
    checks = {run.call for run in since.recent(Ran)} | {did.call for did in since.recent(Did)}
    return {"calls_since_block": len(since.entries()), "checks_since_block": len(checks)}


def _verdict(
    invocation: Invocation,
    conversation: Conversation,
    flagged: list[CheckedClaim],
    slips: list[CheckedClaim],
    is_late: bool = False,
) -> Decision:
    config, failures = invocation.config, invocation.judge.failures
    only_warns = catalog.MODE.of(config) == "warn"
    most = 0 if is_late else catalog.most_blocks(config)
    if flagged and only_warns:
        return Decision("warned", reply={"systemMessage": feedback.not_sent_back(flagged, invocation.id)})
    if flagged and is_late:
        line = feedback.found_late(flagged, invocation.id)
        return Decision("warned", {"reason": "the conversation had moved on"}, {"systemMessage": line})
    if flagged and _may_block(invocation, most, conversation):
        return Decision("block", reply=_block(feedback.block(flagged, invocation.id, conversation.headless)))
    if flagged:
        return Decision("unverified", reply={"systemMessage": feedback.still_flagged(flagged, invocation.id)})
    if failures and catalog.FAIL_CLOSED.is_on(config) and _may_block(invocation, min(most, 1), conversation):
        reason = feedback.check_failed(", ".join(failures), invocation.id, conversation.headless)
        return Decision("block", {"reason": "fail closed"}, _block(reason))
    return Decision("pass", reply={"systemMessage": feedback.slips(slips, invocation.id)} if slips else {})


def _details(invocation: Invocation, conversation: Conversation, report: Report) -> Json:
    details = report.as_json() | {
        "transcript": conversation.path,
        "transcript_bytes": conversation.end,
        "prompt": _prompt_id(invocation, conversation),
        "turn": "" if conversation.answers_shell_command else conversation.prompt_id,
        "revision": invocation.continued,
        "thresholds": catalog.thresholds(invocation.config)._asdict(),
        "muted": sorted(report.muted),
    }
    return details | _since_block(conversation) if invocation.continued else details


def _decision(invocation: Invocation, conversation: Conversation, report: Report) -> Decision:
    outcome, reason, reply = _verdict(invocation, conversation, report.flagged, report.slips)
    details = _details(invocation, conversation, report)
    if report.mistakes:
        invocation.notices[f"project_file:{fingerprint(*report.mistakes)}"] = " ".join(report.mistakes[:MOST_MISTAKES])
    if outcome != "block" and (lines := _closing_lines(invocation, conversation, report)):
        reply = {"systemMessage": "\n".join(filter(None, [reply.get("systemMessage"), *lines]))}
    return Decision(outcome, {**details, **reason}, reply)


def on_fault(invocation: Invocation, cause: str) -> Json:
    may_block = invocation.event == "Stop" and catalog.MODE.of(invocation.config) != "warn" and not invocation.continued
    if invocation.in_background:
        from jev_hooks.runtime import background

        may_block = may_block and background.may_wake(invocation)
    if may_block and catalog.FAIL_CLOSED.is_on(invocation.config):
        return _block(feedback.check_failed(cause, invocation.id, headless=True))
    return {}


def _block(reason: str) -> Json:
    return {"decision": "block", "reason": reason}


def _may_block(invocation: Invocation, most: int, conversation: Conversation) -> bool:
    """Count a block for this prompt, unless it has had its share. The client's own cap restarts at each tool call."""
    if not most:
        return False
    prompt = _prompt_id(invocation, conversation)
    in_transcript = sum(_is_our_block(note) for note in conversation.notes("feedback")) if invocation.continued else 0
    try:
        with invocation.session.edit() as state:
            counted = (
                (as_number(as_object(state.get("blocks")).get(prompt)) or 0) if prompt or invocation.continued else 0
            )
            blocks = max(counted, min(in_transcript, 1))
            put(state, "blocks", prompt, blocks + (blocks < most))
    except OSError:  # With nowhere to count, only a first Stop is safe to block.
        return not invocation.continued
    return blocks < most


def _is_our_block(note: Note) -> bool:
    return note.kind == "feedback" and not note.turn and not note.in_subagent and "jev-hooks: " in note.text


HOOK = Hook("claims", "claim check", decide, catalog.SETTINGS, on_fault, tells_each_failure=True)
