"""A reader behind any OpenAI-compatible server."""

import math
import re
from collections.abc import Sequence
from contextlib import closing

from jev_hooks.judges.backend import USER_AGENT, importing_http
from jev_hooks.judges.credentials import Endpoint
from jev_hooks.judges.failures import NotSetUp
from jev_hooks.judges.prompts import Prompt, Reply, conforms, outline
from jev_hooks.settings.config import CHAT_MODEL, CHAT_URL, CONCURRENCY, Config
from jev_hooks.text.json_values import Json, as_number, as_object, as_text, objects, parse_object
from jev_hooks.typesafe.errors import BadResponse, JudgeError, TooManyTokens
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
#: What a server that does not enforce the schema lets a model put around its JSON.
_WRAPPING = r"""(?xs)
      \A \s* (?:<think>.*?</think>\s*)? (?:```(?:json)?)?
    | ```\s*\Z"""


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
    if was_cut(prompt, token_count(as_object(response.get("usage")).get("prompt_tokens"))):
        return TooManyTokens("the server read only part of the text, so its answer was not used")
    if choice.get("finish_reason") == "length":
        return TooManyTokens("the model ran out of room before it had answered")
    said = re.sub(_WRAPPING, "", as_text(as_object(choice.get("message")).get("content")))
    content = parse_object(said.encode("utf-8", "replace"))
    return content if conforms(content, prompt.schema) else BadResponse("the model did not answer in the form asked")


class Chat:
    def __init__(self, config: Config, endpoint: Endpoint) -> None:
        self._model, self._workers = CHAT_MODEL.raw(config), CONCURRENCY.of(config)
        if not (endpoint.url and self._model):
            raise NotSetUp(f"{CHAT_MODEL.name if endpoint.url else CHAT_URL.name} is not set")
        with importing_http(config):
            from jev_hooks.typesafe.transport import Transport
        self.address = endpoint.url
        self._transport = Transport(f"{endpoint.url}/chat/completions", endpoint.key, USER_AGENT)

    def body(self, prompt: Prompt) -> Json:
        """It sets no temperature and no token limit: servers disagree on both, and some refuse them."""
        return {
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

    def _read(self, prompt: Prompt, deadline: float) -> Reply:
        response = as_object(self._transport.post(self.body(prompt), deadline, {}))
        usage = as_object(response.get("usage"))
        tokens = token_count(usage.get("prompt_tokens")) + token_count(usage.get("completion_tokens"))
        model = as_text(response.get("model"))[-80:] or self._model
        return Reply(_content(prompt, response), model, tokens, as_number(usage.get("cost")) or 0)

    def read_all(self, prompts: Sequence[Prompt], deadline: float) -> list[Reply]:
        from jev_hooks.typesafe.transport import concurrently

        with closing(self._transport):
            results = concurrently(lambda prompt: self._read(prompt, deadline), prompts, deadline, self._workers)
        return [Reply(result) if isinstance(result, JudgeError) else result for result in results]
