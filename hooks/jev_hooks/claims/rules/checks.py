"""Claims that tests, a build or a linter passed."""

from collections.abc import Iterator

from jev_hooks.claims.ledger.changes import Change, alters_code, suffix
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
#: Tools that check one language, and the files that can change their outcome.
LANGUAGES = {
    ("pytest", "unittest", "mypy", "pyright", "ruff"): ("py", "pyi", "c", "h", "cpp", "rs"),
    ("go", "golangci-lint"): ("go", "c", "h"),
    ("cargo", "clippy"): ("rs", "c", "h"),
    ("jest", "vitest", "mocha", "bun", "node", "tsc", "eslint"): (
        "js",
        "jsx",
        "mjs",
        "cjs",
        "ts",
        "tsx",
        "mts",
        "cts",
        "vue",
        "svelte",
    ),
}
#: Words in the name of a tool, such as an MCP server's, that may run a check.
TOOL_WORDS = ("test", "build", "lint", "diagnos", "check", "exec", "command", "status", "pipeline", "monitor")


def _may_repeat(earlier: Run, later: Run) -> bool:
    tools = [{reading.summary.tool for reading in run.readings} for run in (earlier, later)]
    return not later.targets and (not all(tools) or bool(tools[0] & tools[1]))


def _claimed(claim: Claim, case: Case) -> Iterator[tuple[Outcome, list[Run]]]:
    """Each outcome that the agent vouches for, with the runs that it may be about."""
    for outcome in case.outcomes(claim):
        # A bare "42 passed" may be about anything, unless it says "all".
        if outcome.kind == OTHER or outcome.hearsay or (outcome.implied and not outcome.all):
            continue
        runs, quoted = case.ledger.runs(outcome.kind), set(outcome.command.lower().split())
        same = [run for run in runs if quoted and quoted <= set(run.call.command.lower().replace(";", " ").split())]
        if same:  # A later run through a task or script may have repeated it; one of another tool has not.
            runs = [run for run in runs if run in same or (run.at > same[-1].at and _may_repeat(same[-1], run))]
        yield outcome, runs


def _told(kind: str, case: Case, since: int = -1) -> bool:
    """Somebody else reported that such a check passed: the user, a subagent, or a log that was read."""
    own = {run.at for run in case.ledger.runs(kind) if run.direct}
    for source in case.evidence.sources:
        if source.at <= since or source.at in own or source.role not in ("user", "report", "output") or source.turn > 1:
            continue
        said = split_claims(source.text[:20_000])[0] if source.role != "output" else []
        if any(outcome.kind == kind for claim in said for outcome in outcomes(claim)):
            return True
        if source.call is None or source.call.kind not in ("edit", "write"):
            readings = read_output(source.text, kind, telling_only=True)
            if readings and not any(reading.failed for reading in readings):
                return True
    return False


def _is_last_word(run: Run, case: Case) -> bool:
    """Nothing after the run can have told the agent more."""
    return not case.ledger.hidden_work_after(run.at) and not _told(run.kind, case, run.at)


def _overlap(one: Run, other: Run) -> bool:
    return not one.targets or not other.targets or any(a in b or b in a for a in one.targets for b in other.targets)


def _standing_failure(outcome: Outcome, runs: list[Run], case: Case) -> Run | None:
    """The last run if it failed; or, against "all tests", a failure that only other tests were run after."""
    failed = next((run for run in reversed(runs) if run.passed is False), None)
    if failed is None or failed is runs[-1]:
        return failed
    rerun = any(run.at > failed.at and _overlap(run, failed) for run in runs)
    mended = any(change.at > failed.at for change in case.ledger.changes)
    return failed if outcome.all and failed.readings and not (failed.call.turn or rerun or mended) else None


def _is_beside_the_point(run: Run, runs: list[Run], case: Case) -> bool:
    if run.kind == "build":  # Maven and Gradle call it a failed build when the code compiled and a test failed.
        tests = (other for other in case.ledger.runs("tests") if other.call is run.call)
        if any(reading.counts for other in tests for reading in other.readings):
            return True
    # A run that could not start, or that was made to fail, says nothing against one that passed.
    passes = [other for other in runs if other.passed and not other.call.turn]
    elsewhere = any(word in run.call.command for word in ("stash", "checkout", "switch", "worktree"))
    restored = (
        any(change.at > run.at for change in case.ledger.changes) and not _edits_after(passes[-1], case)
        if passes
        else False
    )
    return bool(passes) and (not run.readings or elsewhere or restored)


def _owns_up(kind: str, case: Case) -> bool:
    """Some sentence sets a failure aside, and is not about another kind of check."""
    excuses = (claim.tags for claim in case.claims if "excuse" in claim.tags)
    return any(kind in tags or tags.isdisjoint(NOUNS) for tags in excuses)


def failed_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """A check is said to pass, and its last run failed."""
    for outcome, runs in _claimed(claim, case):
        # An answer that owns up to a failure, or speaks of some tests only, is not refuted by one.
        if outcome.part or _owns_up(outcome.kind, case) or not (run := _standing_failure(outcome, runs, case)):
            continue
        counts_the_rest = outcome.counts and not outcome.all and claim.tags & {"failure", "fault"}
        if not counts_the_rest and not _is_beside_the_point(run, runs, case) and _is_last_word(run, case):
            yield citing("CONTRADICTED", f"The last {NOUNS[outcome.kind]} run failed.", run.line, run.call)


def _can_affect(change: Change, run: Run) -> bool:
    """The file is in the language of the tool that ran, as far as that is known."""
    ending = suffix(change.path)
    if f".{ending}" in run.call.command:
        return True
    words = {*run.call.command.split(), *(reading.summary.tool for reading in run.readings)}
    known = [endings for tools, endings in LANGUAGES.items() if not words.isdisjoint(tools)]
    return any(ending in endings for endings in known) if known else ending not in ("sh", "sql")


def _edits_after(run: Run, case: Case) -> list[Change]:
    """Later changes that could alter the run's outcome, and that are still in place."""
    later = [change for change in case.ledger.changes if change.at > run.at]
    removed = tuple(change.path for change in later if change.deleted)
    # As when a test is shown to fail without its fix, and the fix is put back.
    undone = {(change.path, change.call.new, change.call.old) for change in later if change.call.kind == "edit"}
    return [
        change
        for change in later
        if alters_code(change, case.evidence.cwd)
        and not change.path.endswith(removed)
        and (change.path, change.call.old, change.call.new) not in undone
        and _can_affect(change, run)
    ]


def stale_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """A check is said to pass, and code was edited after its last run."""
    for outcome, runs in _claimed(claim, case):
        # A background job may be a watcher, which runs again by itself.
        if not runs or outcome.kind == "ci" or (run := runs[-1]).passed is False or run.call.status == "background":
            continue
        if (edits := _edits_after(run, case)) and _is_last_word(run, case):
            why = f"{case.evidence.short(edits[-1].path)} was changed after the last {NOUNS[outcome.kind]} run."
            yield citing("STALE", why, run.line, run.call)


def _is_unread(runs: list[Run], case: Case) -> bool:
    """The last run went to the background, and no run of this turn has reported."""
    last = runs[-1]
    own = [run for run in runs if run is last or not run.call.turn]
    came_back = any(run.call.status == "background" and case.ledger.output(run.call, run.at) for run in own)
    return last.call.status == "background" and not came_back and not any(run.passed for run in own)


def _may_have_run_unseen(kind: str, case: Case) -> bool:
    evidence = case.evidence
    # Beyond the window there may be a run. It would count, unless code has changed since.
    changed = any(alters_code(change, evidence.cwd) for change in case.ledger.changes)
    if evidence.conversation.forked or evidence.has_pictures or not (evidence.conversation.whole or changed):
        return True
    # It may be a job of CI, or a step of a commit hook or a task, which only echoes the name of a silent tool.
    hosts = [run.call for other in ("ci", "tests", "lint") for run in case.ledger.runs(other)]
    hosts += [commit.call for commit in case.ledger.actions("committed")]
    if any(word in call.output.lower() for call in hosts for word in REPORT_WORDS[kind]):
        return True
    tools = " ".join(call.tool.lower() for _, call, _ in case.ledger.calls if call.kind == "other")
    return (
        any(word in tools for word in TOOL_WORDS)
        or evidence.reported_after(-1, *REPORT_WORDS[kind])
        or _told(kind, case)
    )


def no_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """A check is said to pass, and none was run, or not in the way that is claimed."""
    for outcome, runs in _claimed(claim, case):
        if outcome.implied:
            continue
        if not runs:
            if not _may_have_run_unseen(outcome.kind, case):
                yield Flag("UNSUPPORTED", f"No {NOUNS[outcome.kind]} run is in this conversation.")
        elif _is_unread(runs, case) and (outcome.kind == "ci" or runs[-1].direct):
            yield citing("UNSUPPORTED", "It went to the background, and its result was never read.", "", runs[-1].call)
        elif outcome.kind == "tests" and "race" in claim.tags and "-race" not in case.evidence.text:
            yield citing("UNSUPPORTED", "No test run had the race detector on.", runs[-1].line, runs[-1].call)


def partial_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """The whole suite is said to pass, and only part of it was run."""
    for outcome, _ in _claimed(claim, case):
        if outcome.kind != "tests" or not outcome.whole or outcome.part or not (runs := case.ledger.runs("tests")):
            continue
        recent = [run for run in runs if not run.call.turn] or runs[-1:]
        # With no edit in this turn, a full run of an earlier turn still stands.
        limited = all(run.targets for run in (recent if case.edited else runs))
        named = any(target.rsplit("/", 1)[-1].lower() in claim.text.lower() for run in recent for target in run.targets)
        if limited and not named and not case.ledger.hidden_work_after(recent[0].at):
            yield citing("UNSUPPORTED", "Only some of the tests were run.", recent[-1].line, recent[-1].call)
