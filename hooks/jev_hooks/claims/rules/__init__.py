"""The exact checks. A rule is a function from a claim and its case to the reasons why the claim does not hold."""

from jev_hooks.claims.rules import actions, checks, commands, counts, lines, locations, names, numbers, values, writes
from jev_hooks.claims.rules.base import Rule

#: A claim is reported under the first rule that flags it. The names are what `JEV_MUTE` takes.
RULES: dict[str, Rule] = {
    "failed-run": checks.failed_run,
    "wrong-count": counts.wrong_count,
    "stale-run": checks.stale_run,
    "no-run": checks.no_run,
    "not-run": commands.not_run,
    "partial-run": checks.partial_run,
    "failed-action": actions.failed_action,
    "missing-action": actions.missing_action,
    "wrong-commit": actions.wrong_commit,
    "wrong-branch": actions.wrong_branch,
    "failed-write": writes.failed_write,
    "missing-write": writes.missing_write,
    "wrong-line": lines.wrong_line,
    "wrong-file": locations.wrong_file,
    "wrong-literal": values.wrong_literal,
    "misquote": values.misquote,
    "wrong-constant": numbers.wrong_constant,
    "wrong-change": numbers.wrong_change,
    "wrong-diffstat": numbers.wrong_diffstat,
    "wrong-id": values.wrong_id,
    "wrong-version": values.wrong_version,
    "wrong-number": numbers.wrong_number,
    "unknown-hash": names.unknown_hash,
    "unknown-task": names.unknown_task,
    "unknown-path": names.unknown_path,
    "unknown-name": names.unknown_name,
}
#: These rest on the last run or attempt, or prove an absence by a search of the whole transcript.
NEED_ONLY_THE_END = frozenset(
    {"failed-run", "stale-run", "failed-action", "unknown-hash", "unknown-path", "unknown-name"}
)
#: These quote a tool's own verdict, which is no secret even if the command loaded an env file first.
QUOTE_SUMMARIES = frozenset({"failed-run", "wrong-count", "stale-run", "no-run", "partial-run", "failed-action"})
