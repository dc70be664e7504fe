"""The JSON in a chat server's reply, however the model or the server has wrapped it."""

import json
from collections.abc import Iterator

from jev_hooks.judges.failures import Declined
from jev_hooks.judges.prompts import conforms
from jev_hooks.text.json_values import Json, as_object, as_text, objects, parse_object
from jev_hooks.typesafe.errors import BadResponse, JudgeError, TooManyTokens

#: How many opening braces are tried as the start of the JSON. Each try may read the whole text.
MOST_STARTS = 100
END_OF_THINKING = "</think>"


def _whole(text: str) -> Json:
    return parse_object(text.encode("utf-8", "replace"))


def _objects_in(text: str) -> Iterator[Json]:
    """The outermost JSON objects among prose and fences."""
    decoder, start = json.JSONDecoder(), text.find("{")
    for _ in range(MOST_STARTS):
        if start < 0:
            return
        try:
            found, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            end = start + 1
        else:
            yield found
        start = text.find("{", end)


def _text_of(content: object) -> str:
    """A message's content is a text, or a list of parts."""
    parts = (as_text(part.get("text")) for part in objects(content) if part.get("type") == "text")
    return as_text(content) or "".join(parts)


def _candidates(text: str) -> list[Json]:
    """The likeliest first. A draft in the model's thinking is none, and the chat template may hold the opening tag."""
    if whole := _whole(text):
        return [whole]
    if END_OF_THINKING not in text and text.lstrip().startswith("<think>"):
        return []
    return list(_objects_in(text.split(END_OF_THINKING, 1)[-1]))[::-1]


def content_of(choice: Json, schema: Json) -> Json | JudgeError:
    """The answer in one of a completion's `choices`, or why it has none."""
    message = as_object(choice.get("message"))
    text = _text_of(message.get("content"))
    if choice.get("finish_reason") == "length":
        return TooManyTokens("the model ran out of room before it had answered")
    if choice.get("finish_reason") == "content_filter" or (message.get("refusal") and not text):
        return Declined("the model declined to answer").saying(as_text(message.get("refusal")))
    # Where a server takes the whole reply for thinking, it is the answer only if it is nothing but the JSON.
    thinking = "" if text.strip() else as_text(message.get("reasoning_content") or message.get("reasoning"))
    for candidate in [_whole(thinking)] if thinking else _candidates(text):
        if conforms(candidate, schema):
            return candidate
    return BadResponse("the model wrote only reasoning" if thinking else "the model did not answer in the form asked")
