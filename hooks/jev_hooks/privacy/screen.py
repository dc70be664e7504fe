"""A conversation as it may be sent, logged or shown. Features reach the rest of this package only through it."""

import copy
import re
from collections.abc import Callable
from functools import cached_property

from jev_hooks.privacy.learning import TURNS, Learner
from jev_hooks.privacy.redact import Redactor
from jev_hooks.privacy.values import WITHHELD
from jev_hooks.transcript import loading
from jev_hooks.transcript.model import Call, Conversation, Event, Hunk
from jev_hooks.transcript.numbering import unnumbered

#: A shorter line, or one word alone, turns up in other texts by chance. A secret one is masked as a value.
SHORTEST_LINE = 8


def last_turns(path: str) -> Conversation:
    """A transcript's last turns; with no events if it cannot be read."""
    try:
        return loading.read(path, TURNS)
    except (OSError, ValueError):
        return Conversation(path, [], 0, 0, [], turn_cut=False, forked=False, headless=False, cwd="", branches="")


class Screen:
    """A conversation with its secrets withheld. It does no work, and loads little, until one of its members is used.

    `is_summary` tells the lines of a withheld command's output that may still be shown, such as a test runner's count
    after `source .env && pytest`.
    """

    def __init__(
        self, conversation: Conversation, redact: Redactor, is_summary: Callable[[str], bool] | None = None
    ) -> None:
        self._raw, self._redact, self._is_summary = conversation, redact, is_summary
        self._learner = Learner(conversation, redact)

    def learn_all(self) -> None:
        """Teach the redactor every secret of the conversation, for texts that do not pass through this screen."""
        self._learner.learn_all()

    def redact(self, text: str) -> str:
        """Someone's own words, such as the answer, with every secret value masked."""
        self._learner.learn_for(text)
        return self._redact(text)

    def redact_answer(self, question: str, answer: str) -> str:
        """The user's answer to a question, with a password masked if the question asked for one."""
        from jev_hooks.privacy import typed_passwords

        self._redact.learn(typed_passwords.in_answer(question, answer))
        return self.redact(answer)

    def quoted(self, text: str) -> str:
        """A text that may quote whole lines of the unscreened conversation, without withheld lines or secrets."""
        for line in filter(text.__contains__, self._withheld_lines):
            text = text.replace(line, WITHHELD)
        return self.redact(text)

    def is_withheld(self, event: Event) -> bool:
        return event.id in self._learner.withheld.ids

    @cached_property
    def conversation(self) -> Conversation:
        """A copy with the same events in the same order, in which every text is safe to cut and to send."""
        self.learn_all()
        screened = {id(event): self._screened(event) for event in self._raw.events}
        for call in screened.values():
            if isinstance(call, Call):
                call.own_calls = tuple(own for raw in call.own_calls if isinstance(own := screened.get(id(raw)), Call))
        return self._raw._replace(events=list(screened.values()))

    def _is_shown(self, line: str, event: Event) -> bool:
        return bool(self._is_summary and event.kind == "shell" and self._is_summary(line))

    @cached_property
    def _withheld_lines(self) -> list[str]:
        """The withheld lines, longest first, so that no part of a line is left."""
        from jev_hooks.privacy.origins import secret_texts

        lines = {
            unnumbered(line).strip()
            for event in self._raw.events
            for text in secret_texts(event, self._learner.withheld)
            for line in text.split("\n")
            if len(line) >= SHORTEST_LINE and not self._is_shown(line, event)
        }
        telling = (line for line in lines if len(line) >= SHORTEST_LINE and re.search(r"[\s=]", line))
        return sorted(telling, key=lambda line: (-len(line), line))

    def _output(self, text: str, event: Event) -> str:
        from jev_hooks.privacy.origins import may_quote_files
        from jev_hooks.privacy.secret_lines import split_secret_lines

        if text and self.is_withheld(event):
            text = "\n".join([WITHHELD, *(line for line in text.split("\n") if self._is_shown(line, event))])
        elif may_quote_files(event):
            text = split_secret_lines(text, self._learner.withheld.copies)[0]
        return self._redact(text)

    def _screened(self, event: Event) -> Event:
        screened = copy.copy(event)
        if not isinstance(screened, Call):
            screened.text = self._output(screened.text, event)
            return screened
        if self.is_withheld(event):
            self._withhold_input(screened)
        screened.output = self._output(screened.output, event)
        screened.job_output = self._output(screened.job_output, event)
        for name in ("command", "arguments", "old", "new", "original"):
            setattr(screened, name, self._redact(getattr(screened, name)))
        screened.hunks = tuple(Hunk(at, self._redact("\n".join(lines)).split("\n")) for at, lines in screened.hunks)
        screened.tasks = tuple(task._replace(title=self._redact(task.title)) for task in screened.tasks)
        return screened

    def _withhold_input(self, call: Call) -> None:
        from jev_hooks.privacy.secret_writes import without_texts_written

        call.command = without_texts_written(call.command, self._learner.withheld.is_secret_path)
        call.arguments = call.original = ""
        call.old, call.new, call.hunks = "", WITHHELD if call.new else "", ()
