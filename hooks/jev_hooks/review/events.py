"""The hook events that bring a review: a ReportFindings call, a subagent's report, and the main thread's Stop."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from jev_hooks.errors import Refusal
from jev_hooks.review import catalog, memory, notices, rating
from jev_hooks.review.delivery import deliver, log_details
from jev_hooks.review.filtered import Filtered
from jev_hooks.review.findings import Finding, from_list
from jev_hooks.review.reports import listed
from jev_hooks.review.reports.recognition import Purpose, could_be_review
from jev_hooks.review.reviewer import last_prompt, reviewer_in
from jev_hooks.runtime.boundary import Decision, Invocation, skip
from jev_hooks.text.json_values import Json, as_object
from jev_hooks.transcript import subagent
from jev_hooks.workspace.sources import Workspace
from jev_hooks.workspace.worktrees import project_folders

if TYPE_CHECKING:
    from jev_hooks.review.reports.document import ReviewReport

RESEND = (
    "jev-hooks rated your findings against the code. Reply with the report below as your final report, and nothing "
    "else. Change it only where another hook asks for a correction. Do not bring back a finding that was removed, and "
    "keep the [jev: …] marks.\n\n"
)


def at_report_findings(invocation: Invocation) -> Decision:
    try:
        findings = from_list(as_object(invocation.payload.get("tool_input")))
    except Refusal:
        return skip("no list of findings")
    if any("outcome" in finding.raw for finding in findings):
        return skip("a report of fixes, which the code no longer shows")
    if reason := _why_not(invocation, findings):
        return skip(reason)
    result = _filter(invocation, findings)
    return deliver(invocation, result, partial(_with_filtered_list, invocation))


def at_handback(invocation: Invocation) -> Decision:
    """The decision on a subagent's hand-back, which is rewritten outright."""
    try:
        report = _subagents_review(invocation, str(as_object(invocation.payload.get("tool_input")).get("message")))
    except Refusal as refusal:
        return skip(str(refusal))
    memory.remember_subagent(invocation, memory.HANDED_BACK)
    if reason := _why_not(invocation, report.findings):
        return skip(reason)
    result = _filter(invocation, report.findings)
    return deliver(invocation, result, partial(_with_filtered_message, invocation, report), report.has_room_for_notes)


def at_subagent_stop(invocation: Invocation) -> Decision:
    """The decision on a subagent's last message, which it has to be asked to send again."""
    try:
        report = _subagents_review(invocation, _last_words(invocation))
    except Refusal as refusal:
        return skip(str(refusal))
    if memory.has_had_its_turn(invocation):
        return skip("already filtered")
    if reason := _why_not(invocation, report.findings):
        return skip(reason)
    result = _filter(invocation, report.findings)
    has_notes = report.has_room_for_notes or _is_for_a_model(invocation)
    decision = deliver(invocation, result, partial(_request_to_resend, invocation, report), has_notes)
    if "decision" in decision.reply:
        memory.remember_subagent(invocation, memory.ASKED_TO_RESEND)
    return decision


def at_stop(invocation: Invocation) -> Decision | None:
    """The decision on a review that is on screen already: a notice at most, for which nothing needs to wait.

    An ordinary answer leaves no record.
    """
    purpose = Purpose("", last_prompt(invocation.field("transcript_path")), in_main_thread=True)
    try:
        report = _review(invocation.field("last_assistant_message"), purpose)
    except Refusal:
        return None
    if reason := _why_not(invocation, report.findings):
        return skip(reason)
    result = _filter(invocation, report.findings)._replace(mode="annotate")
    memory.remember_delivered(invocation, report.findings)
    details, notice = log_details(invocation, result), notices.of_shown(result.rated, invocation.judge, invocation.id)
    return Decision("filter", details, {"systemMessage": notice}) if notice else Decision("pass", details)


HANDLERS: dict[str, Callable[[Invocation], Decision | None]] = {
    "ReportFindings": at_report_findings,
    "SubagentHandback": at_handback,
    "SubagentStop": at_subagent_stop,
    "Stop": at_stop,
}


def _with_input(invocation: Invocation, result: Filtered, changed: Json) -> Json:
    """The reply that changes a tool's input, and tells the agent that called it what was taken out."""
    output = {"hookEventName": "PreToolUse", "updatedInput": as_object(invocation.payload.get("tool_input")) | changed}
    if result.withheld:
        output["additionalContext"] = notices.of_removed(result, invocation.judge, invocation.id)
    return {"hookSpecificOutput": output}


def _with_filtered_list(invocation: Invocation, result: Filtered) -> Json:
    entries = [finding.marked(mark) for finding, mark in result.kept]
    return _with_input(invocation, result, {"findings": entries}) if result.is_changed else {}


def _with_filtered_message(invocation: Invocation, report: "ReviewReport", result: Filtered) -> Json:
    message = report.rewritten(result.kept, notices.closing_notes(result, invocation.judge), result.dismissed)
    return _with_input(invocation, result, {"message": message}) if message != report.text else {}


def _is_for_a_model(invocation: Invocation) -> bool:
    """Whether it is the list of /code-review, which goes to the main thread's model and to no program."""
    return subagent.is_code_review(invocation.field("agent_transcript_path"))


def _request_to_resend(invocation: Invocation, report: "ReviewReport", result: Filtered) -> Json:
    if not result.is_worth_a_model_call:
        return {}
    message = report.rewritten(
        result.kept, notices.closing_notes(result, invocation.judge), result.dismissed, _is_for_a_model(invocation)
    )
    return {"decision": "block", "reason": RESEND + message}


def _own_transcript(invocation: Invocation) -> str:
    main, agent = invocation.field("transcript_path"), invocation.field("agent_id")
    return invocation.field("agent_transcript_path") or (subagent.file_of(main, agent) if agent else main)


def _review(text: str, purpose: Purpose) -> "ReviewReport":
    if not could_be_review(text, purpose):
        raise Refusal("no list of findings")
    try:
        from jev_hooks.review.reports import document
    except ModuleNotFoundError as error:  # The plugin's environment is not ready, or this is a bare checkout.
        raise Refusal(f"the package {error.name} is not installed, so no report can be read") from error
    return document.read(text, purpose)


def _subagents_review(invocation: Invocation, text: str) -> "ReviewReport":
    agent_type = invocation.field("agent_type")
    # Its name and type stand before its task.
    task = subagent.purpose(_own_transcript(invocation)).replace(agent_type.lower(), "", 1)
    return _review(text, Purpose(agent_type, task))


def _last_words(invocation: Invocation) -> str:
    """The subagent's message that the client will deliver.

    If the second pass of /code-review leaves out findings of the first, the client delivers the first list.
    """
    text, path = invocation.field("last_assistant_message"), invocation.field("agent_transcript_path")
    if not subagent.is_code_review(path) or not (lists := listed.lists_in(text)):
        return text
    first = next((found[-1].findings for found in map(listed.lists_in, subagent.messages(path)) if found), [])
    repeated = {finding.identity for one in lists for finding in one.findings}
    return listed.with_entries(text, lists[-1], [finding for finding in first if finding.identity not in repeated])


def _why_not(invocation: Invocation, findings: list[Finding]) -> str:
    if not findings:
        return "no findings"
    if "\0" in invocation.cwd + invocation.project:
        return "the folder's name is no path"
    return "already filtered" if memory.were_delivered(invocation, findings) else ""


def _filter(invocation: Invocation, findings: list[Finding]) -> Filtered:
    judge, config = invocation.judge, invocation.config
    if (main := invocation.field("transcript_path")) != _own_transcript(invocation):
        judge.screen_transcript(main).learn_all()
    reviewer = reviewer_in(judge.screen_transcript(_own_transcript(invocation)).conversation, invocation.cwd)
    workspace = Workspace(project_folders(invocation.project, invocation.cwd), config, judge.redact)
    rated = rating.rate(findings, workspace, judge, catalog.thresholds(config), reviewer=reviewer)
    return Filtered(findings, rated, catalog.MODE.of(config), judge.is_on)
