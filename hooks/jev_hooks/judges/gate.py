"""The one way out. Whatever is bound for the network is redacted here, and recorded in `sent.jsonl`."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any

from jev_hooks import __version__
from jev_hooks.judges import credentials
from jev_hooks.privacy.outbound import redactor
from jev_hooks.privacy.redact import MASK
from jev_hooks.settings.config import CONCURRENCY, HOOK, JUDGE, MODEL, PAUSE, Config
from jev_hooks.state import files, journal
from jev_hooks.state.session import fingerprint
from jev_hooks.text.json_values import Json, as_number, as_object, map_strings
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import DOLLARS_PER_TOKEN, Answer, Question, Request, Response

Result = Response | JudgeError

FAILED_RUNS_BEFORE_PAUSE = 3
#: One request's own text causes these, so they say nothing about the judge's health.
REQUEST_FAULTS = frozenset({"firewall", "too_many_tokens"})
ADVICE = {
    "bad_key": "Set TYPESAFE_API_KEY, or store a key for this host with `jev-hooks key`.",
    "no_balance": "Add credit, or set JEV_JUDGE=off.",
    "unknown_model": "It may have been retired: set TYPESAFE_DEFAULT_MODEL to a current one, such as jev-latest.",
    "refused": "Check TYPESAFE_BASE_URL and TYPESAFE_DEFAULT_MODEL.",
    "bad_response": "Check TYPESAFE_BASE_URL.",
    "timeout": "JEV_TIMEOUT sets the wait.",
    "broken_install": "Repair it with `jev-hooks install --repair`.",
}


class Off(JudgeError):
    cause = "off"


class Paused(JudgeError):
    cause = "paused"


class BrokenInstall(JudgeError):
    cause = "broken_install"


class SettingUp(JudgeError):
    cause = "setting_up"


def explain(error: JudgeError) -> str:
    """What happened and the next step, as sentences."""
    text = str(error)
    return f"{text[:1].upper()}{text[1:]}. {ADVICE.get(error.cause, '')}".strip()


class Judge:
    """The judge as one decision uses it. It keeps that decision's usage and failures.

    `header` starts its records in `sent.jsonl`. A hook `respects_pause`; a person who asks directly does not.
    """

    def __init__(self, config: Config, header: Json, deadline: float, respects_pause: bool = False) -> None:
        self.config, self.header, self._respects_pause = config, header, respects_pause
        self.deadline = deadline
        self.endpoint = credentials.endpoint(config)
        self.redact = redactor(config)
        self.model = ""
        self.requests = self.tokens = 0
        self.seconds = 0.0
        self.failures: dict[str, JudgeError] = {}

    def why_off(self) -> str:
        """Why nothing will be sent; empty when the judge is on."""
        if HOOK.of(self.config) == "off":
            return "JEV_HOOK is off, so nothing is sent"
        if not JUDGE.is_on(self.config):
            return "JEV_JUDGE is off, so nothing is sent"
        if self.endpoint is None:
            return "no key is set, so nothing is sent. Run `jev-hooks key`, or set TYPESAFE_API_KEY"
        return ""

    def require(self) -> None:
        """Raise `Off` now, before any work is done towards a request."""
        if reason := self.why_off():
            raise Off(reason)

    def usage(self) -> Json:
        cost = round(self.tokens * DOLLARS_PER_TOKEN, 8)
        return {"model": self.model, "requests": self.requests, "tokens": self.tokens, "cost": cost}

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
        """Send the requests concurrently. One that fails has its error in its place."""
        if not requests:
            return []
        started = time.monotonic()
        try:
            results = self._send([self._redacted(request) for request in requests])
        except JudgeError as error:
            results = [error] * len(requests)
        self.seconds += time.monotonic() - started
        for result in results:
            if isinstance(result, JudgeError):
                self.failures.setdefault(result.cause, result)
            else:
                self.model, self.tokens = result.model, self.tokens + result.tokens
        return [_as_asked(request, result) for request, result in zip(requests, results, strict=True)]

    def _send(self, requests: list[Request]) -> list[Result]:
        if (reason := self.why_off()) or self.endpoint is None:
            raise Off(reason)
        model = MODEL.text(self.config)
        health = _Health(self.config, fingerprint(*self.endpoint, model))
        if self._respects_pause and (seconds := health.pause_left()):
            raise Paused(f"the judge failed several times in a row, and is paused for {seconds / 60:.0f} min")
        try:
            from jev_hooks.typesafe.client import Client
        except ImportError as error:
            if data := self.config.env.get("CLAUDE_PLUGIN_DATA"):
                raise SettingUp(f"the plugin is still setting up its environment (see {data}/setup.log)") from error
            raise BrokenInstall(f"the package {error.name} is missing from the hooks' environment") from error
        with closing(Client(*self.endpoint, model, f"jev-hooks/{__version__}")) as client:
            self._record(requests, self.endpoint.url, model)
            self.requests += len(requests)
            results = client.ask_all(requests, self.deadline, CONCURRENCY.of(self.config))
        if self._respects_pause:
            health.note(results)
        return results

    def _record(self, requests: list[Request], url: str, model: str) -> None:
        records = []
        for request in requests:
            body = {"model": model, "state": request.state, "questions": request.questions}
            if request.images:
                body["assets"] = {n: {"format": i.format, "bytes": len(i.data)} for n, i in request.images.items()}
            records.append(self.header | {"url": self.redact(url), "body": body})
        with suppress(OSError):  # A log that cannot be written changes no verdict; the hook reports it.
            journal.sent(self.config).append(records)

    def _redacted(self, request: Request) -> Request:
        names = self._keys(request.questions)
        questions = {
            name: self._clean(question) for name, question in zip(names, request.questions.values(), strict=True)
        }
        return Request(self._clean(request.state), questions, request.images)

    def _clean(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {
                new: self._clean(item, old) for new, (old, item) in zip(self._keys(value), value.items(), strict=True)
            }
        if isinstance(value, list | tuple):
            return [self._clean(item, name) for item in value]
        if not isinstance(value, str):
            return value
        # In {"password": "…"} only the field's name tells that its value is secret.
        if name and " " not in value and self.redact(f'{name}: "{value[:200]}"').endswith(f'"{MASK}"'):
            return MASK
        return self.redact(value)

    def _keys(self, keys: Iterable[str]) -> list[str]:
        """Redacted keys, still distinct."""
        return [clean if (clean := self.redact(key)) == key else f"{clean} #{at}" for at, key in enumerate(keys, 1)]


def _as_asked(request: Request, result: Result) -> Result:
    """The result under the caller's own names and labels, which redaction may have changed. Order is kept."""
    if isinstance(result, JudgeError):
        return result
    pairs = zip(request.questions.items(), result.answers.values(), strict=True)
    return result._replace(answers={name: _relabelled(question, answer) for (name, question), answer in pairs})


def _relabelled(question: Question, answer: Answer) -> Answer:
    if answer.type != "choice":
        return answer
    label = dict(zip(answer.probabilities, question["criteria"], strict=True))
    spread = {label[sent]: p for sent, p in answer.probabilities.items()}
    return answer._replace(choice=label[answer.choice], probabilities=spread)


class _Health:
    """Failed runs in a row, shared by all sessions, so that an outage does not cost every turn its deadline."""

    def __init__(self, config: Config, judge: str) -> None:
        self._path = os.path.join(config.home, "judge.json")
        self._judge, self._pause = judge, PAUSE.of(config)

    def pause_left(self) -> float:
        state = as_object(files.read_object(self._path).get(self._judge))
        if (as_number(state.get("failed")) or 0) < FAILED_RUNS_BEFORE_PAUSE:
            return 0.0
        since = time.time() - (as_number(state.get("at")) or 0)
        return self._pause - since if 0 <= since < self._pause else 0.0

    def note(self, results: Sequence[Result]) -> None:
        causes = {result.cause if isinstance(result, JudgeError) else "" for result in results} - REQUEST_FAULTS
        if not causes:
            return
        # A run that waited out its deadline is as costly as one that got nothing.
        failed = "" not in causes or "timeout" in causes
        with suppress(OSError), files.edited(self._path) as state:
            before = as_number(as_object(state.pop(self._judge, None)).get("failed")) or 0
            if failed:
                state[self._judge] = {"failed": before + 1, "at": time.time()}
