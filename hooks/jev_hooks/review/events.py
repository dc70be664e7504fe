"""The hook events that bring a review: a ReportFindings call, a subagent's report, and the main thread's Stop."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review import catalog, notices, rating
from jev_hooks.review.findings import Finding, from_list
from jev_hooks.review.rating import Rated
from jev_hooks.review.reports import listed
from jev_hooks.review.reports.recognition import Purpose, could_be_review
from jev_hooks.review.reviewer import Reviewer, reviewer_in
from jev_hooks.runtime.boundary import Decision, Invocation, skip
from jev_hooks.state.session import hold, put
from jev_hooks.text.json_values import Json, as_object
from jev_hooks.transcript import subagent, withheld
from jev_hooks.workspace.sources import Workspace, project_folders

if TYPE_CHECKING:
    from jev_hooks.review.reports.document import Report

REMEMBERED_FINDINGS = 256
#: How far back the main thread's reads are looked at. A subagent's whole transcript is one turn.
TURNS = 3
RESEND = (
    "jev-hooks rated your findings against the code. Reply with exactly the report below as your final report, and "
    "nothing else. Do not bring back a finding that was removed, and keep the [jev: …] marks.\n\n"
)


class Filtered(NamedTuple):
    given: list[Finding]
    rated: list[Rated]
    #: What is to be delivered, ranked, each with its mark.
    kept: list[tuple[Finding, str]]

    @property
    def is_changed(self) -> bool:
        return self.kept != [(finding, "") for finding in self.given]

    @property
    def is_worth_a_model_call(self) -> bool:
        """A finding goes, or the judge has marked or moved one. A note that one was not rated is not enough."""
        settled = [one for one in self.rated if one.verdict.rated]
        listed = [one.finding for one in settled if isinstance(one.finding.raw, dict)]
        is_reordered = listed != [finding for finding in self.given if finding in listed]
        return len(self.kept) < len(self.given) or is_reordered or any(one.mark(judged=True) for one in settled)


def at_report_findings(invocation: Invocation) -> Decision:
    tool_input = as_object(invocation.payload.get("tool_input"))
    try:
        findings = from_list(tool_input)
    except Refusal:
        return skip("no list of findings")
    if any("outcome" in finding.raw for finding in findings):
        return skip("a report of fixes, which the code no longer shows")
    if reason := _why_not(invocation, findings):
        return skip(reason)
    result = _filter(invocation, findings, reviewer_in(_own_transcript(invocation), TURNS))
    entries = [finding.marked(mark) for finding, mark in result.kept]
    return _deliver(invocation, result, _updated(tool_input | {"findings": entries}) if result.is_changed else {})


def at_subagent_report(invocation: Invocation) -> Decision:
    """A hand-back is rewritten outright. At SubagentStop the subagent has to be asked to send its report again."""
    is_handback = invocation.event == "PreToolUse"
    tool_input = as_object(invocation.payload.get("tool_input"))
    text = str(tool_input.get("message")) if is_handback else _last_words(invocation)
    try:
        report = _subagents_review(invocation, text)
    except Refusal as refusal:
        return skip(str(refusal))
    if is_handback:
        with suppress(OSError):
            invocation.session.remember("reviewers", invocation.field("agent_id"), "handed back")
    elif _was_filtered(invocation):
        return skip("already filtered")
    if reason := _why_not(invocation, report.findings):
        return skip(reason)
    result = _filter(invocation, report.findings, reviewer_in(_own_transcript(invocation), TURNS))
    message = _rewritten(invocation, report, result)
    if is_handback:
        reply = _updated(tool_input | {"message": message}) if message != report.text else {}
    else:
        reply = {"decision": "block", "reason": RESEND + message} if result.is_worth_a_model_call else {}
    return _deliver(invocation, result, reply)


def at_stop(invocation: Invocation) -> Decision | None:
    """The review is on screen already, so the user is only told. An ordinary answer leaves no record."""
    reviewer = reviewer_in(invocation.field("transcript_path"), TURNS)
    try:
        report = _review(invocation.field("last_assistant_message"), Purpose("", reviewer.asked, in_main_thread=True))
    except Refusal:
        return None
    if reason := _why_not(invocation, report.findings):
        return skip(reason)
    result = _filter(invocation, report.findings, reviewer)
    rated = rating.with_refuting_lines(result.rated, invocation.judge)
    _remember(invocation, report.findings)
    details = rating.log_fields(rated, catalog.thresholds(invocation.config), "annotate") | {"door": "Stop"}
    notice = notices.of_refuted(rated, invocation.judge, invocation.id)
    return Decision("filter", details, {"systemMessage": notice}) if notice else Decision("pass", details)


HANDLERS: dict[str, Callable[[Invocation], Decision | None]] = {
    "ReportFindings": at_report_findings,
    "SubagentHandback": at_subagent_report,
    "SubagentStop": at_subagent_report,
    "Stop": at_stop,
}


def _updated(tool_input: Json) -> Json:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": tool_input}}


def _own_transcript(invocation: Invocation) -> str:
    main, agent = invocation.field("transcript_path"), invocation.field("agent_id")
    return invocation.field("agent_transcript_path") or (subagent.file_of(main, agent) if agent else main)


def _review(text: str, purpose: Purpose) -> "Report":
    if not could_be_review(text, purpose):
        raise Refusal("no list of findings")
    try:
        from jev_hooks.review.reports import document
    except ModuleNotFoundError as error:  # The plugin's environment is not ready, or this is a bare checkout.
        raise Refusal(f"the package {error.name} is not installed, so no report can be read") from error
    return document.read(text, purpose)


def _subagents_review(invocation: Invocation, text: str) -> "Report":
    agent_type = invocation.field("agent_type")
    # Its name and type stand before its task.
    task = subagent.purpose(_own_transcript(invocation)).replace(agent_type.lower(), "", 1)
    return _review(text, Purpose(agent_type, task))


def _last_words(invocation: Invocation) -> str:
    """If the second pass of /code-review leaves out findings of the first, the client delivers the first list."""
    text, path = invocation.field("last_assistant_message"), invocation.field("agent_transcript_path")
    if not subagent.is_code_review(path) or not (lists := listed.lists_in(text)):
        return text
    first = next((found[-1].findings for found in map(listed.lists_in, subagent.messages(path)) if found), [])
    repeated = {finding.identity for one in lists for finding in one.findings}
    return listed.with_entries(text, lists[-1], [finding for finding in first if finding.identity not in repeated])


def _was_filtered(invocation: Invocation) -> bool:
    """By its hand-back, or by the Stop that this one follows."""
    try:
        with invocation.session.edit() as state:
            done = as_object(state.get("reviewers")).get(invocation.field("agent_id"))
            put(state, "reviewers", invocation.field("agent_id"), "filtered")
    except OSError:
        return invocation.continued
    return done == "handed back" or (bool(done) and invocation.continued)


def _why_not(invocation: Invocation, findings: list[Finding]) -> str:
    if not findings:
        return "no findings"
    with suppress(OSError), invocation.session.edit() as state:
        # An agent passes on what a subagent found, and that is still the same report.
        if len({finding.identity for finding in findings} & as_object(state.get("delivered")).keys()) == len(findings):
            return "already filtered"
    return ""


def _filter(invocation: Invocation, findings: list[Finding], reviewer: Reviewer) -> Filtered:
    judge, config = invocation.judge, invocation.config
    for transcript in dict.fromkeys([invocation.field("transcript_path"), _own_transcript(invocation)]):
        judge.redact.learn(withheld.secret_values_in(transcript))
    workspace = Workspace(project_folders(invocation.project, invocation.cwd), config, judge.redact)
    rated = rating.rate(findings, workspace, judge, catalog.thresholds(config), reviewer=reviewer)
    return Filtered(findings, rated, rating.survivors(rated, catalog.MODE.of(config), has_judge=judge.is_on))


def _rewritten(invocation: Invocation, report: "Report", result: Filtered) -> str:
    is_refuted = any(one.verdict.action == "drop" for one in result.rated)
    return report.rewritten(result.kept, invocation.judge.name if is_refuted else "")


def _remember(invocation: Invocation, delivered: list[Finding]) -> None:
    if not invocation.shadow:
        with suppress(OSError), invocation.session.edit() as state:
            for finding in delivered:
                put(state, "delivered", finding.identity, True, REMEMBERED_FINDINGS)


def _is_held(invocation: Invocation, notice: str) -> bool:
    """A subagent's own messages are never shown, so they wait for the main thread."""
    if invocation.field("agent_id") and not invocation.shadow:
        with suppress(OSError), invocation.session.edit() as state:
            hold(state, [notice])
            return True
    return False


def _deliver(invocation: Invocation, result: Filtered, reply: Json) -> Decision:
    mode, limits = catalog.MODE.of(invocation.config), catalog.thresholds(invocation.config)
    details = rating.log_fields(result.rated, limits, mode) | {
        "door": invocation.field("tool_name") or invocation.event
    }
    outcome = "filter" if reply else "pass"
    _remember(invocation, [finding for finding, _ in result.kept])
    notice = notices.of_removed(result.rated, mode, invocation.judge, invocation.id)
    if notice and not _is_held(invocation, notice):
        reply = reply | {"systemMessage": notice}
    return Decision(outcome, details, reply)
