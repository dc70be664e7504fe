"""The steps that a call attempted, and whether each worked."""

import re
from collections import Counter
from collections.abc import Iterator

from jev_hooks.claims.ledger.effects import Did
from jev_hooks.claims.ledger.entries import LedgerEntry
from jev_hooks.claims.programs import git, output
from jev_hooks.claims.programs.identify import Action, tool_action
from jev_hooks.claims.programs.steps import STEPS, step_named
from jev_hooks.claims.programs.tasks import name_words
from jev_hooks.text.display import first_lines, last_lines

#: How much of each end of an output is read.
OUTPUT_END = 10_000


class _Lines:
    """The lines of one output that tell how a step went. Each step is looked for once."""

    def __init__(self, text: str) -> None:
        self._text = (
            text if len(text) <= OUTPUT_END else f"{first_lines(text, OUTPUT_END)}\n{last_lines(text, OUTPUT_END)}"
        )
        self._found: dict[str, list[re.Match[str]]] = {}

    def matching(self, pattern: str) -> list[re.Match[str]]:
        if pattern not in self._found:
            self._found[pattern] = list(re.finditer(pattern, self._text, re.M)) if pattern and self._text else []
        return self._found[pattern]


def _ending(entry: LedgerEntry, index: int, action: Action, lines: _Lines, attempts: int) -> tuple[bool | None, str]:
    step = STEPS[action.step]
    successes, failures = lines.matching(step.worked), lines.matching(step.failed)
    if step.needs_object:
        is_alone = entry.is_only_program(index)
        failures = [line for line in failures if is_alone or any(word in line[0] for word in action.operands)]
    if needless := {line.start() for line in lines.matching(step.needless)}:
        if not successes:
            return None, ""
        failures = [line for line in failures if line.start() not in needless]
    # Of several attempts in one call, the last line tells. One attempt can push one branch and fail on another.
    if successes and not (failures and failures[-1].start() > successes[-1].start()):
        return True, successes[-1][0]
    worked, line = entry.ending(index)
    if failures and not worked and (attempts == 1 or successes or step.needs_object):
        return False, failures[0][0]
    return worked, line


def _by_workflow(entry: LedgerEntry) -> Iterator[Did]:
    """A deployment that CI carries out, where the call asks about that workflow by name."""
    for index, action in enumerate(entry.actions):
        is_of_ci = action.check is not None and action.check.purpose == ("ci",)
        if is_of_ci and any(step_named(name_words(word)) == "published" for word in action.operands):
            for summary in output.summaries(entry.output, "ci", ("ci",))[-1:]:
                worked = {"passed": True, "failed": False}.get(summary.result)
                yield Did(entry.at(index), entry.call, "published", worked, summary.line)


def steps_in(entry: LedgerEntry) -> Iterator[Did]:
    yield from _by_workflow(entry)
    call = entry.call
    actions = [tool_action(call.tool)] if call.kind == "other" else entry.actions
    attempts = Counter(action.step for action in actions if action.step)
    lines = _Lines(entry.output if attempts else "")
    statuses = output.http_statuses(entry.output) if "requested" in attempts else ()
    for index, action in enumerate(actions):
        if not action.step:
            continue
        worked, line = _ending(entry, index, action, lines, attempts[action.step])
        did = Did(entry.at(index), call, action.step, worked, line, tuple(action.operands), action.names)
        if STEPS[action.step].needs_object and (failed := [one for one in did.objects if one.rstrip("/") in line]):
            did = did._replace(objects=tuple(failed))
        if action.step == "requested":
            did = did._replace(statuses=statuses)
        elif action.step in ("committed", "pushed", "opened", "described", "merged"):
            message, file = git.message_of(action) if entry.actions else (call.arguments, "")
            amends = action.step == "described" or "--amend" in action.arguments
            did = did._replace(skips_hooks=git.skips_hooks(action), message=message, message_file=file, amends=amends)
        yield did
