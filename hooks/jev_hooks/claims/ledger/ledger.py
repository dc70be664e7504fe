"""The ledger of a conversation. Each part is worked out when a rule first asks for it."""

from functools import cached_property

from jev_hooks.claims.ledger.changes import Change, changes_of
from jev_hooks.claims.ledger.git import Action, action_of
from jev_hooks.claims.ledger.runs import Run, runs_of
from jev_hooks.text import shell
from jev_hooks.transcript.model import Call, Conversation


class Ledger:
    """`at` in its entries is a place in the conversation's events."""

    def __init__(self, conversation: Conversation) -> None:
        self._events, self._gaps = conversation.events, conversation.gaps
        self._runs: dict[str, list[Run]] = {}
        self._actions: dict[str, list[Action]] = {}

    @cached_property
    def calls(self) -> list[tuple[int, Call, list[shell.Command]]]:
        return [
            (at, e, shell.parse(e.command) if e.command else [])
            for at, e in enumerate(self._events)
            if isinstance(e, Call)
        ]

    @cached_property
    def changes(self) -> list[Change]:
        return [change for at, call, commands in self.calls for change in changes_of(call, at, commands)]

    def runs(self, kind: str) -> list[Run]:
        if kind not in self._runs:
            self._runs[kind] = [
                run
                for at, call, commands in self.calls
                if commands
                for run in runs_of(kind, call, at, commands, self.output(call, at))
            ]
        return self._runs[kind]

    def actions(self, name: str) -> list[Action]:
        if name not in self._actions:
            found = (action_of(name, call, at, commands) for at, call, commands in self.calls)
            self._actions[name] = [action for action in found if action]
        return self._actions[name]

    def output(self, call: Call, at: int) -> str:
        """What a call printed. A background job's output comes later, in whatever names the job."""
        if call.status != "background" or not call.job:
            return call.output
        return "\n".join(
            event.output if isinstance(event, Call) else event.text
            for event in self._events[at + 1 :]
            if call.job
            in (
                event.command + event.path + event.arguments
                if isinstance(event, Call)
                else event.text * (event.kind == "report")
            )
        )

    def hidden_work_after(self, at: int) -> bool:
        """Since this place, something happened that cannot be seen: a subagent's calls, or a missing result."""
        return bool(self._gaps) or any(
            (call.opaque and call.status != "refused" and (place > at or call.status == "background"))
            or (place > at and not call.turn and call.status == "pending" and call.kind in ("shell", "other"))
            for place, call, _ in self.calls
        )
