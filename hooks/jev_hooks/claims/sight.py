"""What could not be seen. Absence needs proof, so a flag stands only if nothing out of sight can have changed it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.model import Passed
from jev_hooks.claims.code import SOURCE_SUFFIXES
from jev_hooks.claims.facts import START, Facts
from jev_hooks.claims.facts.actions import Action, git_words
from jev_hooks.claims.facts.changes import suffix
from jev_hooks.claims.facts.evidence import Exhibit
from jev_hooks.claims.facts.steps import SIGNS, may_do
from jev_hooks.claims.facts.writers import may_write
from jev_hooks.claims.runners.commands import is_understood
from jev_hooks.claims.runners.entry import KINDS
from jev_hooks.claims.runners.output import readings
from jev_hooks.claims.runners.tasks import kinds_named
from jev_hooks.text.shell import Command
from jev_hooks.transcript.model import Call

Sight = Literal["history", "subagents", "tools", "commands", "hearsay", "pictures"]
EVERYTHING: tuple[Sight, ...] = ("history", "subagents", "tools", "commands", "hearsay", "pictures")
#: For a flag that rests on something that happened, and that only later events can undo.
WHAT_FOLLOWED: tuple[Sight, ...] = ("subagents", "tools", "commands", "hearsay")
REASONS: dict[Sight, str] = {
    "history": "Earlier parts of the conversation were not read.",
    "subagents": "A subagent's calls are not on file.",
    "tools": "A tool that is not understood may have done it.",
    "commands": "A command that is not understood may have done it.",
    "hearsay": "A message, a note or a log that was read tells of it.",
    "pictures": "A picture may show it.",
}
MISSING_RESULT = "A result of this turn could not be read."

#: The transcript may lag by this many results.
_LAGGING_CALLS = 8
_HOOK_SIGNS = ("hook", "husky", "pre-commit", "pre-push", "lint-staged", "..passed", "\n$ ", "\n> ")
_FETCHING = ("get", "list", "read", "search", "find", "view")
_INLINE_SCRIPTS = frozenset({"-c", "-e", "-"})
#: A line that may tell of a passing check, and how many of them are read in one text.
_SUCCESS_LINE = r"(?im)^.{0,400}?(?:pass|green|clean|succe|✅|通过|成功|パス).{0,400}$"
_TOLD_LINES, _TOLD_CHARS = 30, 50_000


def _may_be_check(command: Command, action: Action) -> bool:
    if git_words(command)[:1] in (["commit"], ["push"]):
        return any(sign in f"\n{action.output.lower()}" for sign in _HOOK_SIGNS)
    if not _INLINE_SCRIPTS.isdisjoint(command.words[1:2]):
        script = action.call.command[:4000]
        return "test" in script or bool(kinds_named(script))
    return command.words[0] in ("curl", "wget") or not is_understood(command)


def _may_be_tool_for(topic: str, call: Call) -> bool:
    """A tool of another program may have done anything, unless its name says that it fetches something else."""
    name = call.tool.rpartition("__")[2]
    only_fetches = name.lower().startswith(_FETCHING) and not kinds_named(name) and "diagnos" not in name.lower()
    return call.kind == "other" and (topic == "ci" or topic in SIGNS or not only_fetches)


def _kinds_told(exhibit: Exhibit) -> set[str]:
    """The kinds of check that a text says passed, in a sentence or in a tool's own summary."""
    told = {kind for kind in KINDS if (found := readings(exhibit.text, kind)) and found[-1].result == "passed"}
    found_lines = re.findall(_SUCCESS_LINE, exhibit.text[-_TOLD_CHARS:])[-_TOLD_LINES:]
    lines = [line for line in found_lines if not re.search(r"[1-9] fail", line)]
    said = Statement("\n\n".join(re.sub(r"^[\s\d→]+(?=\D)", "", line) for line in lines))
    return told | {one.kind for own in said.assertions for one in own if isinstance(one, Passed)}


def _is_second_hand(exhibit: Exhibit, checked: set[int]) -> bool:
    """Somebody's words or a log. What a check printed is read as a run, and source code tells of no run."""
    if exhibit.role == "output":
        return exhibit.at not in checked and suffix(exhibit.event.path) not in SOURCE_SUFFIXES
    return exhibit.role in ("user", "report", "file", "context")


class BlindSpots:
    """A topic is a kind of check, a step, or the name of a file."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._told: dict[int, set[str]] = {}
        self._known: dict[tuple[Sight, str, int], bool] = {}

    @cached_property
    def has_missing_result(self) -> bool:
        """Whatever the answer says may be in it, so no rule flags."""
        conversation = self._facts.conversation
        calls = [call for call in conversation.calls if not call.turn and not call.in_subagent]
        return any(call.status == "pending" for call in (calls if conversation.gaps else calls[-_LAGGING_CALLS:]))

    def hides(self, sight: Sight, topic: str, since: int) -> bool:
        if (sight, topic, since) not in self._known:
            self._known[sight, topic, since] = self._look(sight, topic, since)
        return self._known[sight, topic, since]

    def _look(self, sight: Sight, topic: str, since: int) -> bool:
        conversation = self._facts.conversation
        match sight:
            case "history":
                return since == START and not conversation.whole
            case "subagents":
                return bool(conversation.gaps) or any(action.call.opaque for action in self._actions_after(since))
            case "tools":
                return any(_may_be_tool_for(topic, action.call) for action in self._actions_after(since))
            case "commands":
                return self._ci_may_show(topic, since) or any(
                    self._may_have_done(topic, action) for action in self._actions_after(since)
                )
            case "hearsay":
                return self._is_told(topic, since)
            case "pictures":
                return any(event.unreadable for event in conversation.events[since + 1 :])

    def _ci_may_show(self, topic: str, since: int) -> bool:
        """CI runs the same checks somewhere else."""
        is_local_check = topic in KINDS and topic != "ci"
        return is_local_check and any(run.at > since and run.outcome == "passed" for run in self._facts.runs("ci"))

    def _actions_after(self, since: int) -> Iterator[Action]:
        """A background job that was started earlier may have ended later."""
        for action in self._facts.actions:
            if action.call.status != "refused" and (action.at > since or action.call.status == "background"):
                yield action

    def _may_have_done(self, topic: str, action: Action) -> bool:
        if topic in SIGNS:
            return may_do(topic, action)
        if topic in KINDS:
            declared = {place for place, check in action.checks.items() if check.declared}
            return any(_may_be_check(one, action) for at, one in enumerate(action.commands) if at not in declared)
        return may_write(topic, action)

    @cached_property
    def _second_hand(self) -> list[Exhibit]:
        checked = {action.at for action in self._facts.actions if action.checks}
        return [exhibit for exhibit in self._facts.exhibits if _is_second_hand(exhibit, checked)]

    def _is_told(self, topic: str, since: int) -> bool:
        later = [exhibit for exhibit in reversed(self._second_hand) if exhibit.at > since]
        if topic in SIGNS:
            signs = [sign for sign in SIGNS[topic].shown.split(",") if sign]
            texts = (f"{exhibit.label}\n{exhibit.text}".lower() for exhibit in later if exhibit.role != "file")
            return any(sign in text for text in texts for sign in signs)
        for exhibit in later:
            if exhibit.at not in self._told:
                self._told[exhibit.at] = _kinds_told(exhibit)
            told = self._told[exhibit.at]
            if topic in told or "checks" in told or (topic == "checks" and told):
                return True
        return False
