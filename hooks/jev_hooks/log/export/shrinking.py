"""A case cut down by trial: a part is left out if the checks still say the same without it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

from jev_hooks.claims.assertions.claims import split_claims
from jev_hooks.log.export.case import Case, holds_text, texts_of
from jev_hooks.log.export.cleaning import LEFT_OUT
from jev_hooks.transcript.model import Call, Event, Note

Item = TypeVar("Item")
#: After this many replays the case stays as it is. A count, unlike a time, gives the same case on every machine.
MOST_TRIALS = 2000
#: Lines at each end of a text that stay where no replay can tell what matters, and on each side of a cited line.
EXCERPT_LINES = 10
LONGEST_LINE = 400
#: A command of up to this many lines is kept as it was typed. Of a longer one, the first and the last two are.
WHOLE_COMMAND_LINES = 4


def fewest(items: Sequence[Item], suffice: Callable[[list[Item]], bool]) -> list[Item]:
    """Some of the items that still suffice. Runs are taken out, halving from all of them down to one."""
    kept, size = list(items), len(items)
    while size:
        at = 0
        while at < len(kept):
            rest = kept[:at] + kept[at + size :]
            if suffice(rest):
                kept = rest
            else:
                at += size
        size = min((size + 1) // 2, len(kept)) if size > 1 else 0
    return kept


def _short_lines(text: str) -> str:
    return "\n".join(line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…" for line in text.split("\n"))


def _excerpt(text: str, cited_line: str) -> str:
    lines = text.split("\n")
    cited = [at for at, line in enumerate(lines) if cited_line and holds_text(line, cited_line)][:1]
    kept: list[str] = []
    for at, line in enumerate(lines):
        if any(abs(at - centre) <= EXCERPT_LINES for centre in (0, len(lines) - 1, *cited)):
            kept.append(line)
        elif kept[-1] != LEFT_OUT:
            kept.append(LEFT_OUT)
    return "\n".join(kept)


class Shrinker:
    """`pinned` events stay, as excerpts. It has the line that was cited from each, if any, by the event's id."""

    def __init__(self, case: Case, holds: Callable[[Case], bool], pinned: Mapping[str, str]) -> None:
        self.case, self._holds, self._pinned = case, holds, pinned
        self._trials = 0

    def _take(self, smaller: Case) -> bool:
        self._trials += 1
        if self._trials > MOST_TRIALS or not self._holds(smaller):
            return False
        self.case = smaller
        return True

    def shrink_policy(self) -> None:
        def take(**fields: Any) -> bool:
            return self._take(self.case._replace(policy=self.case.policy._replace(**fields)))

        fewest(self.case.policy.required, lambda kept: take(required=tuple(kept)))
        fewest(self.case.policy.checks, lambda kept: take(checks=tuple(kept)))

    def _shrink_list(self, at: int, call: Call) -> None:
        fewest(call.tasks, lambda kept: self._take(self.case.with_event(at, tasks=tuple(kept))))

    def shrink_answer(self, must_stay: Collection[str]) -> None:
        """Down to its claims that hold these texts, and whatever else the checks need."""

        def take(parts: list[str], joint: str) -> bool:
            answer = joint.join(parts)
            keeps_claims = bool(answer.strip()) and all(holds_text(answer, text) for text in must_stay)
            return keeps_claims and self._take(self.case._replace(answer=answer))

        fewest(self.case.answer.split("\n"), lambda lines: take(lines, "\n"))
        for claim in split_claims(self.case.answer)[0]:
            if claim.text in self.case.answer:
                take([self.case.answer.replace(claim.text, "", 1).strip()], "")

    def shrink_events(self) -> None:
        """The prompt and one call always stay: the hook checks no turn without them."""
        events = self.case.events
        prompts = [event.id for event in events if isinstance(event, Note) and event.kind == "prompt"]
        fixed, has_calls = {*self._pinned, *prompts[-1:]}, any(isinstance(event, Call) for event in events)

        def take(chosen: list[Event]) -> bool:
            ids = fixed | {event.id for event in chosen}
            kept = [event for event in events if event.id in ids]
            keeps_call = not has_calls or any(isinstance(event, Call) for event in kept)
            return keeps_call and self._take(self.case._replace(events=kept))

        fewest([event for event in events if event.id not in fixed], take)

    def shrink_texts(self) -> None:
        for at, event in enumerate(self.case.events):
            if isinstance(event, Call) and event.hunks:
                self._take(self.case.with_event(at, hunks=()))
            if isinstance(event, Call) and event.id not in self._pinned:
                self._shrink_list(at, event)
            for name, text in texts_of(event).items():
                if event.id in self._pinned and name != "original":
                    self._set(at, name, _excerpt(text, self._pinned[event.id]))
                else:
                    self._shrink_text(at, name, text.split("\n"))
                self._set(at, name, _short_lines(getattr(self.case.events[at], name)))

    def _set(self, at: int, name: str, text: str) -> bool:
        return text == getattr(self.case.events[at], name) or self._take(self.case.with_event(at, **{name: text}))

    def _shrink_text(self, at: int, name: str, lines: list[str]) -> None:
        if name != "command":
            empty = LEFT_OUT if name == "text" else ""
            fewest(lines, lambda kept: self._set(at, name, "\n".join(kept) or empty))
        elif len(lines) > WHOLE_COMMAND_LINES:
            fewest(lines[1:-2], lambda kept: self._set(at, name, "\n".join([lines[0], *kept, *lines[-2:]])))
