"""A conversation without its secrets. Texts are cleaned whole, before anything is cut, so no cut can split a secret."""

import shlex
from collections.abc import Callable, Mapping

from jev_hooks.claims.assertions.model import Requirement
from jev_hooks.claims.ledger.entries import LedgerEntry
from jev_hooks.claims.policy import Policy
from jev_hooks.claims.programs.entry import Declared
from jev_hooks.claims.programs.failure_pattern import FailurePattern
from jev_hooks.log.export.case import Case, changed, texts_of
from jev_hooks.privacy.screen import Screen
from jev_hooks.privacy.values import WITHHELD
from jev_hooks.transcript.model import Call, Event, Hunk, Note

LEFT_OUT = "[left out]"
#: Git commands that a rule asks about, and that name no secret's value.
_GIT_STEPS = frozenset({"committed", "pushed", "merged"})


def _checks_alone(call: Call, policy: Policy) -> str:
    """The checks and git steps of a command line. The rest may write a secret, as `echo … > .env` does."""
    actions = LedgerEntry(0, call, policy.checks).actions
    kept = [shlex.join(action.command.words) for action in actions if action.check or action.step in _GIT_STEPS]
    return " && ".join(kept) or f"echo {WITHHELD}"


def _withheld(event: Event, cited_line: str, policy: Policy) -> Event:
    """That it happened and how it ended. Of its text, only the line that the decision has already shown."""
    if isinstance(event, Note):
        return changed(event, text=cited_line or WITHHELD)
    return changed(
        event,
        command=_checks_alone(event, policy) if event.command else "",
        output=cited_line or WITHHELD,
        old="withheld_before" if event.kind == "edit" else "",
        new="withheld_after" if event.new else "",
        arguments="",
        original="",
        hunks=(),
    )


def by_origin(screen: Screen, cited_lines: Mapping[str, str], policy: Policy) -> list[Event]:
    """The events without what came from a secret file or command. `cited_lines` are by the id of their event."""
    events: list[Event] = [] if screen.conversation.whole else [Note("earlier", "summary", LEFT_OUT, "")]
    for event in screen.conversation.events:
        events.append(_withheld(event, cited_lines.get(event.id, ""), policy) if screen.is_withheld(event) else event)
    return events


def _cleaned(event: Event, clean: Callable[[str], str]) -> Event:
    fields: dict[str, object] = {name: clean(text) for name, text in (texts_of(event) | {"path": event.path}).items()}
    if isinstance(event, Call):
        fields["cwd"], fields["job_output"] = clean(event.cwd), clean(event.job_output)
        fields["tool"] = clean(event.tool)
        fields["tasks"] = tuple(task._replace(id=clean(task.id), title=clean(task.title)) for task in event.tasks)
        fields["hunks"] = tuple(Hunk(hunk.start, clean("\n".join(hunk.lines)).split("\n")) for hunk in event.hunks)
    return changed(event, **fields)


def cleaned(case: Case, clean: Callable[[str], str]) -> Case:
    """With every text of it put through `clean`."""
    checks = (
        Declared(clean(command), kind, failed and FailurePattern(clean(failed.text)))
        for command, kind, failed in case.policy.checks
    )
    required = (Requirement(*(tuple(map(clean, texts)) for texts in one)) for one in case.policy.required)
    policy = Policy(required=tuple(required), checks=tuple(checks))
    return Case([_cleaned(event, clean) for event in case.events], clean(case.answer), clean(case.project), policy)
