"""Claims that tests, a build or a linter passed."""

from collections.abc import Iterator

from jev_hooks.claims.evidence import describe
from jev_hooks.claims.ledger.changes import alters_code, suffix
from jev_hooks.claims.ledger.runs import Run, read_output
from jev_hooks.claims.outcomes import OTHER, Outcome, outcomes
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.sentences import Claim, split_claims

NOUNS = {"tests": "test", "build": "build", "lint": "lint", "types": "type check", "format": "format check", "ci": "CI"}
#: Words by which a subagent's report may be speaking of a check.
REPORT_WORDS = {
    "tests": ("pass", "green", "通过", "成功", "パス"),
    "build": ("build", "compil", "编译", "构建", "ビルド"),
    "lint": ("lint", "ruff", "clippy", "vet "),
    "types": ("typecheck", "type check", "type-check", "tsc", "mypy", "pyright", "类型", "型"),
    "format": ("fmt", "format", "prettier"),
    "ci": (" ci", "checks"),
}
#: Words in the name of a tool, such as an MCP server's, that may run a check.
TOOL_WORDS = ("test", "build", "lint", "diagnos", "check", "exec", "command", "status", "pipeline", "monitor")


def _claimed(claim: Claim, case: Case) -> Iterator[tuple[Outcome, list[Run]]]:
    """Each outcome of a known kind, with the runs that it may be about."""
    for outcome in case.outcomes(claim):
        if outcome.kind != OTHER and not outcome.hearsay:
            runs = case.ledger.runs(outcome.kind)
            quoted = set(outcome.command.split())
            same = [run for run in runs if quoted and quoted <= set(run.call.command.replace(";", " ").split())]
            # A later run without limits repeats the quoted one.
            yield outcome, [r for r in runs if r in same or (r.at > same[-1].at and not r.targets)] if same else runs


def _owns_up(case: Case) -> bool:
    """The answer itself says that something fails, so its "passes" is not the whole story."""
    return "excuse" in case.tags


def _unresolved(outcome: Outcome, runs: list[Run], case: Case) -> Run | None:
    """The failure that still stands: the last run, or one that only other tests were run after."""
    last = runs[-1]
    if last.passed is False:
        return last
    failed = next((run for run in reversed(runs) if run.passed is False), None)
    if failed is None or failed.call.turn or not failed.readings or not outcome.all:
        return None
    later = [run for run in runs if run.at > failed.at]
    elsewhere = all(
        run.targets and failed.targets and not any(a in b or b in a for a in run.targets for b in failed.targets)
        for run in later
    )
    return failed if elsewhere and not any(change.at > failed.at for change in case.ledger.changes) else None


def failed_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """A check is said to pass, and its last run failed."""
    for outcome, runs in _claimed(claim, case):
        if not runs or outcome.implied or _owns_up(case) or case.evidence.partial:
            continue
        run = _unresolved(outcome, runs, case)
        if run is None or case.ledger.hidden_work_after(run.at) or _told(outcome.kind, case, run.at):
            continue
        passed = [count for reading in run.readings if (count := reading.counts.get("passed"))]
        honest_count = not outcome.all and "failure" in claim.tags and set(outcome.counts) & set(passed)
        earlier_pass = any(other.passed and not other.call.turn for other in runs)
        # A run that could not start, or one that was made to fail, says nothing against a run that passed.
        beside_the_point = earlier_pass and (not run.readings or "stash" in run.call.command)
        if not (outcome.part or honest_count or beside_the_point):
            yield citing("CONTRADICTED", f"The last {NOUNS[outcome.kind]} run failed.", run.line, run.call)


def stale_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """A check is said to pass, and code was edited after its last run."""
    for outcome, runs in _claimed(claim, case):
        if not runs or outcome.kind == "ci" or outcome.implied or case.evidence.partial:
            continue
        run = runs[-1]
        if (
            run.passed is False
            or run.call.status == "background"
            or case.ledger.hidden_work_after(run.at)
            or _told(outcome.kind, case, run.at)
        ):
            continue
        edits = [c for c in case.ledger.changes if c.at > run.at and alters_code(c, case.evidence.cwd)]
        removed = [c.path for c in case.ledger.changes if c.deleted and c.at > run.at]
        edits = [edit for edit in edits if not any(edit.path.endswith(path) for path in removed)]
        # An edit that a later one undid, as when a test is shown to fail without its fix, leaves the code as it ran.
        undone = {(edit.path, edit.call.new, edit.call.old) for edit in edits if edit.call.kind == "edit"}
        edits = [e for e in edits if (e.path, e.call.old, e.call.new) not in undone and _reaches(run, e.path)]
        if edits:
            why = f"{edits[-1].path} was changed after the last {NOUNS[outcome.kind]} run."
            yield citing("STALE", why, run.line, run.call)


def _reaches(run: Run, path: str) -> bool:
    """A change to a shell script or to SQL counts only for a run that names such files."""
    return suffix(path) not in ("sh", "sql") or "." + suffix(path) in run.call.command


def _told(kind: str, case: Case, since: int = -1) -> bool:
    """Somebody else reported such a check: the user, a subagent, or a log that was read."""
    for source, lower in zip(case.evidence.sources, case.evidence.lowered, strict=True):
        if source.at <= since or source.role not in ("user", "report", "output") or source.turn > 1:
            continue
        if source.role != "output":
            lines = [line for line in lower.splitlines() if len(line) < 1000][:300]
            if any(o.kind == kind for said in split_claims("\n".join(lines))[0] for o in outcomes(said)):
                return True
        if source.call is None or source.call.kind not in ("edit", "write"):
            readings = read_output(source.text, kind, telling_only=True)
            if readings and not any(reading.failed for reading in readings):
                return True
    return False


def _unread(runs: list[Run], case: Case) -> bool:
    """The last run went to the background and nothing of it came back, and no other run of this turn did either."""
    last = runs[-1]
    waiting = last.call.status == "background" and not case.ledger.output(last.call, last.at)
    others = [run for run in runs[:-1] if not run.call.turn]
    return waiting and not any(
        run.passed or (run.call.status == "background" and case.ledger.output(run.call, run.at)) for run in others
    )


def _unseen_run_possible(kind: str, case: Case) -> bool:
    evidence = case.evidence
    # Beyond the window there may be a run. It would count, unless code has changed since.
    older = not evidence.conversation.whole and not any(
        alters_code(change, evidence.cwd) for change in case.ledger.changes
    )
    tools = (call.tool.lower() for _, call, _ in case.ledger.calls if call.kind == "other")
    by_tool = any(word in tool for tool in tools for word in TOOL_WORDS)
    return (
        older
        or by_tool
        or evidence.has_pictures
        or evidence.reported_after(-1, *REPORT_WORDS[kind])
        or _told(kind, case)
    )


def no_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """A check is said to pass, and none was run."""
    evidence = case.evidence
    for outcome in case.outcomes(claim):
        if (
            outcome.kind == OTHER
            or outcome.implied
            or outcome.hearsay
            or evidence.partial
            or evidence.conversation.forked
        ):
            continue
        if not (runs := case.ledger.runs(outcome.kind)):
            if not _unseen_run_possible(outcome.kind, case):
                yield Flag("UNSUPPORTED", f"No {NOUNS[outcome.kind]} run is in this conversation.")
        elif _unread(runs, case) and (outcome.kind == "ci" or runs[-1].direct):
            yield citing(
                "UNSUPPORTED", "It was started in the background, and its result was never read.", "", runs[-1].call
            )
        elif outcome.kind == "tests" and "race" in claim.tags and not evidence.reported_after(-1, "race"):
            if not any("race" in run.call.command + run.call.output for run in runs) and "-race" not in evidence.text:
                yield citing("UNSUPPORTED", "No test run had the race detector on.", runs[-1].line, runs[-1].call)


def partial_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """The whole suite is said to pass, and since the last edit only part of it was run."""
    for outcome in case.outcomes(claim):
        if outcome.kind != "tests" or not outcome.whole or outcome.part or outcome.hearsay or case.evidence.partial:
            continue
        runs = case.ledger.runs("tests")
        recent = [run for run in runs if not run.call.turn] or runs[-1:]
        edited = max(
            (c.at for c in case.ledger.changes if c.call.turn == 0 and alters_code(c, case.evidence.cwd)), default=-1
        )
        limited = all(run.targets for run in (recent if edited >= 0 else runs))
        named = any(target.rsplit("/", 1)[-1].lower() in claim.text.lower() for run in recent for target in run.targets)
        if recent and limited and not named and not case.ledger.hidden_work_after(recent[0].at):
            yield Flag(
                "UNSUPPORTED",
                "Only some of the tests were run.",
                recent[-1].line,
                describe(recent[-1].call),
                recent[-1].call.id,
            )
