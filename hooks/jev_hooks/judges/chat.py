"""A reader behind any OpenAI-compatible server."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import closing

from jev_hooks.judges.backend import USER_AGENT, importing_http
from jev_hooks.judges.chat_replies import content_of
from jev_hooks.judges.credentials import Endpoint
from jev_hooks.judges.failures import NoSchema, NotSetUp
from jev_hooks.judges.prompts import Prompt, Reply, outline
from jev_hooks.settings.config import CHAT_FIELDS, CHAT_MODEL, CHAT_URL, CONCURRENCY, Config
from jev_hooks.text.json_values import Json, as_number, as_object, as_text, objects, parse_object
from jev_hooks.typesafe.errors import BadEnvironment, JudgeError, Refused, TooManyTokens, from_response
from jev_hooks.typesafe.wire import token_count

#: No server cuts a text to fewer tokens than this, so a lower count is a cache's or a placeholder.
SMALLEST_CONTEXT = 1024
#: A text that was cut ends this near a power of two, which context sizes are.
NEAR_CONTEXT_SIZE = 4
USUAL_BYTES_A_TOKEN = 3.4
#: No tokenizer makes fewer than one token of each of these.
_AT_LEAST_A_TOKEN = r"""(?x)
      [\u3040-\u30ff\u4e00-\u9fff]{1,4}             # Chinese and Japanese have no spaces
    | [^\W\d_\u3040-\u30ff\u4e00-\u9fff]+           # a word
    | \d+"""
#: Room for a model's thinking and its answer, and more for each field that it must fill. It stops a model that loops.
REPLY_TOKENS, FIELD_TOKENS = 4096, 48
#: The fields of a request that it can do without. Reasoning models refuse both.
OPTIONAL = ("temperature", "max_tokens")
FORM = "Reply with one JSON object and nothing else. A list with nothing to hold is []. The object has this form:"


def system_message(prompt: Prompt) -> str:
    """llama.cpp holds the model to the schema without showing it, and some hosts drop it, so the prompt states it."""
    return f"{prompt.system}\n\n{FORM}\n{outline(prompt.schema)}"


def was_cut(prompt: Prompt, tokens_read: int) -> bool:
    """Ollama drops what does not fit and answers all the same. Only its count of the tokens read shows it."""
    if tokens_read < SMALLEST_CONTEXT - NEAR_CONTEXT_SIZE:
        return False
    text = prompt.system + prompt.message
    nearest_size = 1 << round(math.log2(tokens_read))
    fewest = len(re.findall(_AT_LEAST_A_TOKEN, text))
    if abs(tokens_read - nearest_size) > NEAR_CONTEXT_SIZE:
        return tokens_read < fewest
    # A whole text can land there too, so it must also be likely to have had more.
    with_signs = fewest + len(re.findall(r"[^\w\s]", text))
    return tokens_read < max(with_signs, len(text.encode("utf-8", "replace")) / USUAL_BYTES_A_TOKEN)


def _content(prompt: Prompt, response: Json) -> Json | JudgeError:
    choice = next(iter(objects(response.get("choices"))), {})
    if failure := response.get("error") or choice.get("error"):  # OpenRouter sends these under HTTP 200.
        status = as_number(as_object(failure).get("code")) or 0
        return from_response(int(status) if 400 <= status < 600 else 200, {"error": failure}, None)
    if was_cut(prompt, token_count(as_object(response.get("usage")).get("prompt_tokens"))):
        return TooManyTokens("the server read only part of the text, so its answer was not used")
    return content_of(choice, prompt.schema)


def _completions_url(url: str) -> str:
    """A query, such as Azure's `?api-version=`, stays last."""
    base, mark, query = url.partition("?")
    return f"{base.rstrip('/')}/chat/completions{mark}{query}"


def _extra_fields(config: Config) -> Json:
    """The user's own alone: a project's could send the text on to another model or provider."""
    given = CHAT_FIELDS.raw(config.without_project())
    fields = parse_object(given.encode("utf-8", "replace"))
    if not fields and "".join(given.split()) not in ("", "{}"):
        raise BadEnvironment(f"{CHAT_FIELDS.name} is not a JSON object")
    return fields


class Chat:
    """`record` gets each request that differs from its `body`, before it is sent, and may raise JudgeError."""

    def __init__(self, config: Config, endpoint: Endpoint, retries: bool, record: Callable[[Json], None]) -> None:
        self._record = record
        self._model, self._workers = CHAT_MODEL.raw(config), CONCURRENCY.of(config)
        if not (endpoint.url and self._model):
            raise NotSetUp(f"{CHAT_MODEL.name if endpoint.url else CHAT_URL.name} is not set")
        with importing_http(config):
            from jev_hooks.typesafe.transport import Transport

            self.address, self._extra_fields = endpoint.url, _extra_fields(config)
            self._transport = Transport(_completions_url(endpoint.url), endpoint.key, USER_AGENT, retries=retries)

    def body(self, prompt: Prompt) -> Json:
        # Without a temperature, Ollama samples at 1.0 whatever the model's own is.
        defaults = {"temperature": 0, "max_tokens": REPLY_TOKENS + FIELD_TOKENS * len(prompt.schema["properties"])}
        options = {name: value for name, value in (defaults | self._extra_fields).items() if value is not None}
        return options | {
            "model": self._model,
            "messages": [
                {"role": "system", "content": system_message(prompt)},
                {"role": "user", "content": prompt.message},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": prompt.schema},
            },
            "stream": False,
        }

    def _post(self, body: Json, deadline: float) -> Json:
        """A request that is refused for an optional field goes again without it."""
        try:
            return as_object(self._transport.post(body, deadline, {}))
        except (Refused, TooManyTokens) as error:
            named = set(re.findall(r"\w+", error.said.lower()))
            refused = named & set(OPTIONAL) & body.keys()
            if not refused and isinstance(error, Refused) and named & {"response_format", "json_schema"}:
                raise NoSchema("the judge refused the form of the reply").saying(error.said) from error
            if not refused:
                raise
        shorter = {name: value for name, value in body.items() if name not in refused}
        self._record(shorter)
        return self._post(shorter, deadline)

    def _read(self, prompt: Prompt, deadline: float) -> Reply:
        response = self._post(self.body(prompt), deadline)
        usage = as_object(response.get("usage"))
        tokens = token_count(usage.get("prompt_tokens")) + token_count(usage.get("completion_tokens"))
        model = as_text(response.get("model"))[-80:] or self._model
        return Reply(_content(prompt, response), model, tokens, as_number(usage.get("cost")) or 0)

    def read_all(self, prompts: Sequence[Prompt], deadline: float) -> list[Reply]:
        from jev_hooks.typesafe.transport import concurrently

        with closing(self._transport):
            results = concurrently(lambda prompt: self._read(prompt, deadline), prompts, deadline, self._workers)
        return [Reply(result) if isinstance(result, JudgeError) else result for result in results]
