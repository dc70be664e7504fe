"""The one way out. Whatever is bound for any judge is redacted here, and recorded in `sent.jsonl`."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from jev_hooks import __version__
from jev_hooks.judges import failures
from jev_hooks.judges.choice import Choice, held_back, name_of
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings.config import CHAT_MODEL, CLAUDE_CONFIRM_MODEL, CLAUDE_MODEL, MODEL, READERS, TIMEOUT, Config
from jev_hooks.state import journal
from jev_hooks.state.session import fingerprint
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json, map_strings
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import DOLLARS_PER_TOKEN, Answer, Request, Response

if TYPE_CHECKING:  # Most turns send nothing, so the rest of this package is loaded when something is sent.
    from jev_hooks.judges.backend import Reader
    from jev_hooks.judges.pacing import Pacing
    from jev_hooks.judges.prompts import Prompt, Reply
    from jev_hooks.privacy.screen import Screen
    from jev_hooks.transcript.model import Conversation

Result = Response | JudgeError
Text = TypeVar("Text")
#: It gets a cause, and a notice for the user.
Tell = Callable[[str, str], None]
#: A reply that gives a higher cost is not believed.
MOST_DOLLARS = 1000
SERVER_MESSAGE_CHARS = 200
FAMILIES = ("haiku", "sonnet", "opus")
OTHER_MODEL = "It may cost more: see `availableModels` in your settings, and ANTHROPIC_DEFAULT_HAIKU_MODEL."


def _all_redacted(texts: Sequence[Text], redacted: Callable[[Text], Text]) -> list[Text]:
    """A secret that only a later part gives away may stand bare in an earlier one, which takes a second pass."""
    first = list(map(redacted, texts))
    return first if first == list(texts) else list(map(redacted, texts))


class Judge:
    """The judge as one decision uses it. It keeps that decision's usage and failures.

    `header` starts its records in `sent.jsonl`. It is `paced` for hooks and tools: it keeps to pauses and to the
    hourly cap, as it need not for a person who asks directly.
    """

    def __init__(
        self,
        config: Config,
        choice: Choice,
        header: Json,
        deadline: float,
        paced: bool = False,
        tell: Tell = lambda cause, text: None,
    ) -> None:
        self.config, self.choice = config.changed(choice.models), choice
        self.header, self.deadline = header, deadline
        self._paced, self._tell = paced, tell
        self.redact = redactor(config)
        self.model = self.confirming_model = ""
        self.requests = self.tokens = 0
        self.seconds = self.dollars = 0.0
        self.failures: dict[str, JudgeError] = {}
        #: Another process will ask it about this decision, so this one sends nothing.
        self.is_deferred = False

    @property
    def is_reader(self) -> bool:
        return self.choice.kind in READERS

    @property
    def name(self) -> str:
        """What a message calls it. A reader's server or client may have put another model in place of ours."""
        is_another = self.is_reader and self.model and self.model_asked.lower() not in self.model.lower()
        return name_of(self.choice.kind, self.model if is_another else self.model_asked)

    @property
    def model_asked(self) -> str:
        return {"claude": CLAUDE_MODEL, "chat": CHAT_MODEL}.get(self.choice.kind, MODEL).text(self.config)

    @property
    def is_on(self) -> bool:
        return not self.choice.why_off

    def why_off(self) -> str:
        """Why nothing will be sent; empty when the judge is on."""
        return self.redact(self.choice.why_off)

    def require(self) -> None:
        """Raise `Off` now, before any work is done towards a request."""
        if not self.is_on:
            raise failures.Off(self.why_off())

    def screen(self, conversation: "Conversation") -> "Screen":
        """The conversation's screen. If anything may be sent, all its secrets are learned first."""
        from jev_hooks.privacy.screen import Screen

        screen = Screen(conversation, self.redact)
        if self.is_on and not self.is_deferred:
            screen.learn_all()
        return screen

    def screen_transcript(self, path: str) -> "Screen":
        """The screen of a transcript's last turns. One that cannot be read has no events."""
        from jev_hooks.privacy.screen import last_turns

        return self.screen(last_turns(path))

    def explain(self, error: JudgeError) -> str:
        return failures.explain(error, self.choice.kind)

    def complaints(self) -> list[str]:
        """Each kind of failure so far, with its next step."""
        return [self.explain(failure) for failure in self.failures.values()]

    def usage(self) -> Json:
        usage = {"model": self.model, "requests": self.requests, "tokens": self.tokens, "cost": round(self.dollars, 8)}
        confirmed = {"confirming_model": self.confirming_model} if self.confirming_model else {}
        return {"judge": self.choice.kind} | usage | confirmed

    def account(self) -> Json:
        """The fields of a log record that say what the judge was asked, and what failed."""
        usage = self.usage() | {"judge_ms": round(self.seconds * 1000)} if self.requests else {}
        return usage | ({"failures": list(self.failures)} if self.failures else {})

    def record(self, fields: Json, details: Mapping[str, Any], started: float) -> Json:
        """A record for `log.jsonl`. The details may quote anything, so they are redacted."""
        record = self.header | fields | {"version": __version__}
        record |= map_strings(details, self.redact)
        return record | self.account() | {"ms": round((time.monotonic() - started) * 1000)}

    def ask(self, request: Request) -> Response:
        (result,) = self.ask_all([request])
        if isinstance(result, JudgeError):
            raise result
        return result

    def ask_all(self, requests: Sequence[Request]) -> list[Result]:
        """Put System One's questions to any judge. A request that fails has its error in its place."""
        from jev_hooks.judges import scrubbing

        if not requests:
            return []
        sent = _all_redacted(requests, lambda request: scrubbing.scrubbed(request, self.redact))
        results = self._ask_reader(sent) if self.is_reader else self._ask_jev(sent)
        return [
            result if isinstance(result, JudgeError) else scrubbing.as_asked(request, went, result)
            for request, went, result in zip(requests, sent, results, strict=True)
        ]

    def read_all(self, prompts: Sequence["Prompt"]) -> list[Json | JudgeError]:
        """Put prompts to a reader, at once. Each gets JSON that fits its schema, or its error."""
        from jev_hooks.judges.prompts import Section

        if not prompts:
            return []
        sent = _all_redacted(
            prompts, lambda p: p._replace(sections=[Section(name, self.redact(text)) for name, text in p.sections])
        )
        started = time.monotonic()
        try:
            reader = self._reader()
            self._going_out(reader.address, [reader.body(prompt) for prompt in sent])
        except JudgeError as error:
            self.failures.setdefault(error.cause, error)
            return [error] * len(sent)
        replies = reader.read_all(sent, self.deadline)
        for prompt, reply in zip(sent, replies, strict=True):
            self._count(reply, prompt.confirming)
            if isinstance(reply.content, JudgeError):
                self._quote_server(reply.content)
        self._came_back([reply.content for reply in replies], started)
        return [reply.content for reply in replies]

    def _quote_server(self, error: JudgeError) -> None:
        """Add the server's own words to an error's text. They may echo the request, so they are redacted and cut."""
        if said := one_line(self.redact(error.said), SERVER_MESSAGE_CHARS):
            error.args = (f'{error}; the server says "{said}"',)

    def _reader(self) -> "Reader":
        self.require()
        if self.choice.kind == "claude":
            from jev_hooks.judges.claude import Claude

            return Claude(self.config)
        from jev_hooks.judges.chat import Chat

        endpoint = self.choice.endpoint
        return Chat(self.config, endpoint, self._retries(), lambda body: self._record_sent(endpoint.url, [body]))

    def _count(self, reply: "Reply", confirming: bool) -> None:
        self.tokens += reply.tokens
        self.dollars += reply.dollars if 0 <= reply.dollars <= MOST_DOLLARS else 0
        if confirming:
            self.confirming_model = reply.model or self.confirming_model
        else:
            self.model = reply.model or self.model
        asked = (CLAUDE_CONFIRM_MODEL if confirming else CLAUDE_MODEL).text(self.config)
        is_another = any(family in asked.lower() and family not in reply.model.lower() for family in FAMILIES)
        if self.choice.kind == "claude" and reply.model and is_another:
            self._tell(
                f"other_model:{asked}", f"{name_of('claude', reply.model)} answered in place of {asked}. {OTHER_MODEL}"
            )

    def _ask_reader(self, requests: list[Request]) -> list[Result]:
        from jev_hooks.judges.questionnaire import MOST_QUESTIONS, parts_of, questionnaires

        if any(request.images for request in requests):
            return [failures.NoPictures(f"{self.name} is not shown pictures: only Jev is")] * len(requests)
        most = MOST_QUESTIONS[self.choice.kind]
        parts = [(at, part) for at, request in enumerate(requests) for part in parts_of(request, most)]
        forms = list(questionnaires([part for _, part in parts], most))
        answered: list[dict[str, Answer] | JudgeError] = []
        for form, content in zip(forms, self.read_all([form.prompt for form in forms]), strict=True):
            answered += [content] * len(form.requests) if isinstance(content, JudgeError) else form.answers(content)
        results: list[Result] = [Response(self.model, {}, 0) for _ in requests]
        for (at, _), answers in zip(parts, answered, strict=True):
            if isinstance(answers, JudgeError):
                results[at] = answers
            elif isinstance(so_far := results[at], Response):
                results[at] = so_far._replace(answers={**so_far.answers, **answers})
        return results

    def _ask_jev(self, requests: list[Request]) -> list[Result]:
        from jev_hooks.judges.jev import Jev, with_a_state

        started = time.monotonic()
        requests = [with_a_state(request) for request in requests]
        try:
            self.require()
            jev = Jev(self.config, self.choice.endpoint, self._retries())
            self._going_out(jev.address, [jev.body(request) for request in requests])
        except JudgeError as error:
            self.failures.setdefault(error.cause, error)
            return [error] * len(requests)
        results = jev.ask_all(requests, self.deadline)
        for result in results:
            if isinstance(result, Response):
                self.model, self.tokens = result.model, self.tokens + result.tokens
        self.dollars = self.tokens * DOLLARS_PER_TOKEN
        self._came_back(results, started)
        return results

    def _pacing(self) -> "Pacing":
        from jev_hooks.judges.pacing import Pacing

        return Pacing(self.config, fingerprint(*self.choice.endpoint, self.model_asked, f"{TIMEOUT.of(self.config):g}"))

    def _retries(self) -> bool:
        return not (self._paced and self._pacing().was_unreachable())

    def _going_out(self, address: str, bodies: list[Json]) -> None:
        """Count and record requests that are about to be sent. Raises JudgeError if they may not be."""
        if self._paced:
            self._pacing().check_pause()
        if self._paced and self.is_reader:
            self._pacing().count_calls(len(bodies))
        self._record_sent(address, bodies)
        if notice := held_back(self.config, self.choice):
            self._tell("held_back", self.redact(notice))

    def _record_sent(self, address: str, bodies: list[Json]) -> None:
        log = journal.sent(self.config)
        try:
            log.append([self.header | {"url": self.redact(address), "body": body} for body in bodies])
        except OSError as error:
            raise failures.NotRecorded(f"nothing was sent: {log.path} cannot be written ({error.strerror})") from error
        self.requests += len(bodies)

    def _came_back(self, results: Sequence[object], started: float) -> None:
        self.seconds += time.monotonic() - started
        errors = [result for result in results if isinstance(result, JudgeError)]
        for error in errors:
            self.failures.setdefault(error.cause, error)
        # A command's failure pauses no hook, but its success ends a pause: that is how `doctor` does.
        if self._paced or not errors:
            self._pacing().note(results)
