"""What the user has said in a whole conversation: messages, answers to questions, and their instruction files.

Nearly all of a transcript is tool calls and their results. Those are not parsed, so the whole file can be read.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from jev_hooks.text.json_values import Json, as_list, as_object, as_text, objects, strings
from jev_hooks.text.lines import lines_backwards
from jev_hooks.transcript.calls import content_text
from jev_hooks.transcript.events import AUTOMATIC_ANSWER
from jev_hooks.transcript.rows import LONGEST_ROW, NOT_TYPED, blocks, decode, is_prompt, live_rows

#: How much of a file's end is read.
MOST_BYTES = 256 << 20
#: The client writes its rows about a tenth of a second late.
PROMPT_WAIT = 0.5
#: Every row of a prompt or a result names the turn's prompt, so one is within this much of the file's end.
LAST_BYTES = 1 << 20
NO_PREFERENCE = "[No preference]"
#: One of these is in every row that asks a question, answers one, or brings instructions or a queued message.
_SIGNS = (
    *(b"AskUserQuestion", b'"answers"', b'\\"=\\"', AUTOMATIC_ANSWER.encode()),
    *(b'"queued_command"', b'"instructions"', b'"nested_memory"'),
)
#: What the client or an editor adds to a message.
_ADDED = r"(?s)<(system-reminder|ide_\w+|command-message)>.*?(?:</\1>|$)"
#: Claude writes its own memory files, which the client loads beside these.
_USERS_FILES = r"(?:^|[/\\])(?:CLAUDE(?:\.local)?|AGENTS|\.claude[/\\]rules[/\\].+)\.md$"


class Spoken(NamedTuple):
    id: str
    kind: Literal["message", "answer", "instructions"]
    text: str
    #: The question that it answers, or the file's path.
    about: str = ""


def answers_given(result: Json) -> dict[str, str]:
    """A person's answers in a result of AskUserQuestion, by question. A dialog that timed out has none."""
    if result.get("afkTimeoutMs") is not None:
        return {}
    annotations = as_object(result.get("annotations"))
    given = {
        question: as_text(answer) or ", ".join(map(as_text, as_list(answer)))
        for question, answer in as_object(result.get("answers")).items()
        if not as_object(annotations.get(question)).get("unanswered")
    }
    return {question: answer for question, answer in given.items() if answer not in ("", NO_PREFERENCE)}


def _skimmed(line: bytes) -> Json:
    """The row, if it may hold the user's words. Of any other only the id is kept, by which a rewind is told."""
    is_message = b'"user"' in line and b'"tool_result"' not in line
    if is_message or any(sign in line for sign in _SIGNS):
        return decode(line)
    named = re.match(rb'"uuid": ?"([\w-]+)"', line[line.rfind(b'"uuid"') :])
    return {"uuid": named[1].decode(), "parentUuid": "unread"} if named else {}


def _rows(path: str) -> list[Json]:
    rows = []
    with open(path, "rb") as file:
        end = os.fstat(file.fileno()).st_size
        for offset, line in lines_backwards(file, end, LONGEST_ROW):
            if end - offset > MOST_BYTES:
                break
            if line and (row := _skimmed(line)):
                rows.append(row)
    return [row for row in live_rows(rows[::-1]) if not row.get("isSidechain")]


def _typed(text: str) -> str:
    """The part of a message that the user typed. A typed skill reads "/name: the user's words"."""
    name, words = (re.search(rf"(?s)<command-{part}>(.*?)</command-{part}>", text) for part in ("name", "args"))
    if name and text.lstrip().startswith("<command-"):
        return f"{name[1]}: {words[1]}" if words and words[1].strip() else name[1]
    return re.sub(_ADDED, "", text).strip()


def _attached(row: Json) -> Iterator[Spoken]:
    attachment = as_object(row.get("attachment"))
    kind, files = attachment.get("type"), []
    if kind == "queued_command" and as_object(attachment.get("origin")).get("kind", "human") == "human":
        text = content_text(attachment.get("prompt"))
        if not text.lstrip().startswith(NOT_TYPED):
            yield Spoken(row["uuid"], "message", _typed(text))
    elif kind == "instructions":
        files = objects(attachment.get("files"))
    elif kind == "nested_memory":
        files = [{"path": attachment.get("path")} | as_object(attachment.get("content"))]
    for file in files:
        if re.search(_USERS_FILES, path := as_text(file.get("path"))):
            yield Spoken(row["uuid"], "instructions", as_text(file.get("content")), path)


def _answers(row: Json, block: Json) -> Iterator[Spoken]:
    """The answers in a result. Where the row has no structured one, they come from the text that the model got."""
    result = as_object(row.get("toolUseResult"))
    written = re.findall(r'"([^"]*)"="([^"]*)"', content_text(block.get("content")))
    for question, answer in answers_given({"answers": dict(written)} | result).items():
        notes = as_text(as_object(as_object(result.get("annotations")).get(question)).get("notes"))
        yield Spoken(row["uuid"], "answer", f"{answer} ({notes})" if notes else answer, question)


def _questions_to_the_user(rows: list[Json]) -> set[str]:
    """The ids of the calls. Our own answers reach the model in the same words as the user's, and are left out."""
    asked = {
        as_text(block.get("id")) for row in rows for block in blocks(row) if block.get("name") == "AskUserQuestion"
    }
    attachments = (as_object(row.get("attachment")) for row in rows)
    return asked - {as_text(one.get("toolUseID")) for one in attachments if AUTOMATIC_ANSWER in "".join(strings(one))}


def _has_prompt(path: str, prompt_id: str) -> bool:
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                file.seek(max(0, os.fstat(file.fileno()).st_size - LAST_BYTES))
                return prompt_id.encode() in file.read()
    return False


def wait_for_prompt(path: str, prompt_id: str) -> None:
    """Give the client a moment to write the user's newest message, which may take back all that came before it."""
    give_up = time.monotonic() + PROMPT_WAIT
    while prompt_id and not _has_prompt(path, prompt_id) and time.monotonic() < give_up:
        time.sleep(0.02)


def spoken(path: str) -> list[Spoken]:
    """All that the user has said, oldest first. Raises OSError if the file cannot be read."""
    if not os.path.isfile(path):
        raise FileNotFoundError(2, "No such file", path)
    rows, found = _rows(path), list[Spoken]()
    asked = _questions_to_the_user(rows)
    for row in rows:
        if is_prompt(row):
            found.append(Spoken(row["uuid"], "message", _typed(content_text(blocks(row)))))
        found += _attached(row)
        for block in blocks(row):
            if as_text(block.get("tool_use_id")) in asked and not block.get("is_error"):
                found += _answers(row, block)
    return found
