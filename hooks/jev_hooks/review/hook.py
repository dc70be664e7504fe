"""The review hook, at its three doors: ReportFindings, SubagentHandback and SubagentStop."""

from collections.abc import Callable
from contextlib import suppress

from jev_hooks.errors import Refusal
from jev_hooks.review import catalog, reports
from jev_hooks.review.findings import Finding, from_list
from jev_hooks.review.rating import Rated, log_fields, rate, survivors
from jev_hooks.runtime.boundary import Decision, Hook, Invocation, skip
from jev_hooks.state.session import hold, put
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import Json, as_object
from jev_hooks.transcript import subagent, withheld
from jev_hooks.workspace import sources
from jev_hooks.workspace.sources import Workspace, project_folders

Kept = list[tuple[Finding, str]]

REMEMBERED_FINDINGS = 256
RESEND = (
    "jev-hooks rated your findings against the code. Reply with exactly the report below as your final report, and "
    "nothing else. Do not bring back a finding that was removed, and keep the [jev: …] marks.\n\n"
)


def decide(invocation: Invocation) -> Decision | None:
    if catalog.MODE.of(invocation.config) == "off":
        return None
    tool_input = as_object(invocation.payload.get("tool_input"))
    if invocation.event == "SubagentStop":
        return _at_subagent_stop(invocation)
    if invocation.event == "PreToolUse" and invocation.field("tool_name") == "ReportFindings":
        return _at_report_findings(invocation, tool_input)
    if invocation.event == "PreToolUse" and invocation.field("tool_name") == "SubagentHandback":
        return _at_handback(invocation, tool_input)
    return skip("not a review")


def _updated(tool_input: Json) -> Json:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": tool_input}}


def _at_report_findings(invocation: Invocation, tool_input: Json) -> Decision:
    try:
        findings = from_list(tool_input)
    except Refusal:
        return skip("no list of findings")
    if any("outcome" in finding.raw for finding in findings):
        return skip("a report of fixes, which the code no longer shows")
    return _filter(
        invocation, findings, lambda kept: _updated(tool_input | {"findings": [f.marked(mark) for f, mark in kept]})
    )


def _review_in(text: str, invocation: Invocation) -> reports.Report | None:
    if (report := reports.parse(text)) is None or not report.findings:
        return report
    own_file = invocation.field("agent_transcript_path") or subagent.file_of(
        invocation.field("transcript_path"), invocation.field("agent_id")
    )
    return (
        report if report.is_review(f"{invocation.field('agent_type').lower()} {subagent.purpose(own_file)}") else None
    )


def _at_handback(invocation: Invocation, tool_input: Json) -> Decision:
    report = _review_in(str(tool_input.get("message")), invocation)
    if report is None:
        return skip("no list of findings")
    with suppress(OSError):
        invocation.session.remember("reviewers", invocation.field("agent_id"), "handed back")
    return _filter(invocation, report.findings, lambda kept: _updated(tool_input | {"message": report.rewritten(kept)}))


def _at_subagent_stop(invocation: Invocation) -> Decision:
    # Compaction ends as a subagent with no type.
    report = (
        _review_in(invocation.field("last_assistant_message"), invocation)
        if invocation.payload.get("agent_type") != ""
        else None
    )
    if report is None:
        return skip("no list of findings")
    try:
        with invocation.session.edit() as state:
            done = as_object(state.get("reviewers")).pop(invocation.field("agent_id"), None)
            if again := done == "handed back" or (bool(done) and invocation.continued):
                put(state, "reviewers", invocation.field("agent_id"), "filtered")
    except OSError:
        again = invocation.continued
    if again:
        return skip("already filtered")
    report = _with_first_pass(report, invocation.field("agent_transcript_path"))
    with suppress(OSError):
        invocation.session.remember("reviewers", invocation.field("agent_id"), "filtered")
    return _filter(
        invocation, report.findings, lambda kept: {"decision": "block", "reason": RESEND + report.rewritten(kept)}
    )


def _with_first_pass(report: reports.Report, path: str) -> reports.Report:
    """If the second pass of /code-review leaves out findings of the first, the client delivers the first list."""
    if report.holder is None or not subagent.is_code_review(path):
        return report
    earlier = (reports.parse(text) for text in subagent.messages(path))
    first = next((found.findings for found in earlier if found and found.holder is not None), [])
    repeated = {finding.identity for finding in report.findings}
    return report._replace(findings=[*(f for f in first if f.identity not in repeated), *report.findings])


def _filter(invocation: Invocation, findings: list[Finding], reply_with: Callable[[Kept], Json]) -> Decision:
    if not findings:
        return skip("no findings")
    with suppress(OSError), invocation.session.edit() as state:
        delivered = as_object(state.get("delivered"))
        # An agent passes on what a subagent found, and that is still the same report.
        if len({f.identity for f in findings} & delivered.keys()) == len(findings):
            return skip("already filtered")
    invocation.judge.redact.learn(withheld.secret_values_in(invocation.field("transcript_path")))
    mode, limits = catalog.MODE.of(invocation.config), catalog.thresholds(invocation.config)
    workspace = Workspace(
        project_folders(invocation.project, invocation.cwd), invocation.config, invocation.judge.redact
    )
    rated = rate(findings, workspace, invocation.judge, limits)
    kept = survivors(rated, mode, has_judge=not invocation.judge.why_off())
    details = log_fields(rated, limits, mode) | {"door": invocation.field("tool_name") or invocation.event}
    if kept == [(finding, "") for finding in findings]:
        decision = Decision("pass", details)
    else:
        decision = Decision("filter", details, reply_with(kept))
    notice = _notice(rated, mode, invocation)
    held = False
    if not invocation.shadow:
        with suppress(OSError), invocation.session.edit() as state:
            for finding, _ in kept:
                put(state, "delivered", finding.identity, True, REMEMBERED_FINDINGS)
            if held := bool(notice and invocation.field("agent_id")):
                hold(state, [notice])
    return decision._replace(reply={**decision.reply, "systemMessage": notice}) if notice and not held else decision


def _notice(rated: list[Rated], mode: str, invocation: Invocation) -> str:
    dropped = [one for one in rated if one.verdict.action == "drop" and mode == "filter"]
    merged = sum(one.verdict.action == "duplicate" for one in rated)
    parts = [f"dropped {len(dropped)} of {plural(len(rated), 'review finding')}"] * bool(dropped)
    parts += [f"merged {plural(merged, 'duplicate finding')}"] * bool(merged)
    weak = [
        f'{one.finding.place} "{one_line(invocation.judge.redact(one.finding.summary), 80)}"'
        for one in dropped
        if one.verdict.weak
    ]
    close = f" Dropped on weak numbers: {'; '.join(weak)}." if weak else ""
    return f"jev-hooks {' and '.join(parts)}.{close} See them: `jev-hooks why {invocation.id}`" if parts else ""


HOOK = Hook("review", "review filter", decide, (*catalog.SETTINGS, *sources.SETTINGS))
