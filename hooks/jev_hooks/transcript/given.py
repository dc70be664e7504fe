"""A conversation that a person hands over: a transcript or a stream, in a file or through a pipe."""

import codecs
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.text.json_values import Json, as_object
from jev_hooks.transcript import foreign, loading, stream
from jev_hooks.transcript.model import Conversation
from jev_hooks.transcript.records import damaged_lines
from jev_hooks.transcript.rows import read_window

LARGEST_PIPED = 512 << 20
NO_PROMPT = "the prompt, which a stream does not hold"
_CHUNK = 1 << 20
#: PowerShell's `>` writes this.
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WANTED = (
    "Give a .jsonl file from ~/.claude/projects, or what `claude -p --output-format stream-json --verbose` prints."
)


class Given(NamedTuple):
    conversation: Conversation
    answer: str
    #: Why there is no answer. It may quote the input.
    failure: str = ""
    #: What the input could not show, in words.
    left_out: tuple[str, ...] = ()
    #: In an exported case, the entries of its project's file that it needs.
    project_file: Json | None = None
    #: The numbers of the last turn's lines that could not be read.
    damaged: tuple[int, ...] = ()


def name_of(path: str) -> str:
    return "Standard input" if path == "-" else path


def _as_file(path: str, folder: str) -> str:
    """A UTF-8 file with the same text, which can be read twice and from its end."""
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as source:
        chunk = source.read(_CHUNK)
        is_utf16 = chunk.startswith(_UTF16_MARKS)
        if path != "-" and os.path.isfile(path) and not is_utf16:
            return path
        decoder = codecs.getincrementaldecoder("utf-16")("replace")
        with open(os.path.join(folder, "input.jsonl"), "wb") as copy:
            while chunk:
                copy.write(decoder.decode(chunk).encode() if is_utf16 else chunk)
                if copy.tell() > LARGEST_PIPED:
                    raise Refusal(f"{name_of(path)} is over {LARGEST_PIPED >> 20} MiB. Give it as a UTF-8 file.")
                chunk = source.read(_CHUNK)
    return copy.name


def _from_transcript(file: str, turns: int) -> Given:
    conversation = loading.read(file, turns)
    said = [note.text for note in conversation.notes("said") if not note.in_subagent and not note.turn]
    damaged = tuple(damaged_lines(file, read_window(file, 1, loading.WINDOW_BYTES).start))
    if not (answer := conversation.structured_answer or "".join(said[-1:])):
        return Given(conversation, "", "its last turn has none", damaged=damaged)
    about = as_object(read_window(file, prompts=1, size=1).rows[-1].get("jevHooks"))
    return Given(conversation, answer, project_file=as_object(about.get("project_file")) or None, damaged=damaged)


def _from_stream(file: str, folder: str, turns: int, claude_dir: str, prompt: str) -> Given:
    rewritten = os.path.join(folder, "stream.jsonl")
    run = stream.rewrite(file, rewritten, prompt)
    if own := stream.own_transcript(run, claude_dir):
        path, end = own
        return Given(loading.read(path, turns, end), run.answer, run.failure)
    conversation = loading.read(rewritten, turns)
    has_prompt = any(note.text != stream.NO_PROMPT for note in conversation.notes("prompt"))
    failure = run.failure or ("" if run.answer else "its result is empty")
    left_out = () if has_prompt else (NO_PROMPT,)
    return Given(conversation, run.answer, failure, left_out, damaged=tuple(damaged_lines(file)))


def _why_empty(file: str) -> str:
    """The end of a sentence on a file in which no conversation was found."""
    with open(file, encoding="utf-8-sig", errors="replace", newline="") as source:
        opening = source.read(_CHUNK).strip()
    if opening.startswith("[") and '"uuid"' in opening:
        return "is one JSON list, and a transcript has a row on each line. `jq -c '.[]'` converts it"
    if "}\r{" in opening:
        return "ends its lines with CR. Save it with LF"
    return "holds no conversation"


@contextmanager
def opened(path: str, turns: int, claude_dir: str, prompt: str = "") -> Iterator[Given]:
    """`-` is standard input. The conversation's files last until the block ends. Raises Refusal if there is none."""
    name = name_of(path)
    with tempfile.TemporaryDirectory(prefix="jev-hooks-") as folder:
        try:
            file = _as_file(path, folder)
            if complaint := foreign.complaint(file, name):
                raise Refusal(complaint)
            is_stream = stream.is_stream(file)
            given = (
                _from_stream(file, folder, turns, claude_dir, prompt) if is_stream else _from_transcript(file, turns)
            )
        except OSError as error:
            raise Refusal(f"{name} cannot be read: {error.strerror}.") from error
        if not given.conversation.events:
            raise Refusal(f"{name} {_why_empty(file)}. {_WANTED}")
        yield given
