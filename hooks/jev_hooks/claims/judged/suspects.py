"""Suspects: facts that may or may not matter. None blocks alone; a judge gets each with its sentence."""

import os
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.assertions.tokens import file_named, is_hash
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Looked
from jev_hooks.claims.ledger.evidence import evidence_in
from jev_hooks.claims.ledger.paths import file_name
from jev_hooks.transcript.history import never_seen
from jev_hooks.transcript.loading import side_folder
from jev_hooks.workspace.search import not_in_project

#: Seconds for proving that things are absent from older evidence and from the project.
SEARCH_SECONDS = 1.0
MOST_SEARCHED = 200
NOWHERE = "is in nothing that was read or run, nor in the project."
NOT_SEEN = "is in nothing that was read or run, but may exist: the project's files could not all be searched."
_SHORTEST_NAME = 5
_PLACEHOLDERS = ("*", "<", "...", "…", "://", "{")
_MENTION = r"""(?x)
      `(?P<span>[^`\n]{1,400})`
    | (?:\#|/pull/|/issues/) (?P<id>\d{2,9}) \b
    | (?<![\w.]) v? (?P<version>\d+(?:\.\d+){2,3}) (?![\w.]*\d)
    | (?P<word>[A-Za-z0-9_][\w./-]*\w)"""


class Suspect(NamedTuple):
    #: The number of its claim.
    at: int
    rule: str
    #: The fact, as a sentence.
    fact: str
    #: The thing that the claim speaks of and that does not exist, where that is the fact.
    absent: str = ""


class _Mention(NamedTuple):
    rule: str
    noun: str
    text: str
    #: In lower case. It is present if any of them is.
    spellings: tuple[str, ...]


def is_identifier(word: str) -> bool:
    """Shaped like a name in code and unlike a word: snake_case, camelCase or PascalCase."""
    return word.isascii() and word.isidentifier() and bool(re.search(r"[^_]_+[^_]|[a-z][A-Z]", word))


def _name(word: str) -> _Mention:
    """In the singular, and with hyphens as code would spell them: `--max-retries` is `max_retries`."""
    plain = word.lower().lstrip("-").removesuffix("s")
    spellings = tuple(dict.fromkeys(plain.replace("-", joint) for joint in ("-", "_", "")))
    return _Mention("unknown-name", "name", word, spellings)


def _in_word(word: str, is_quoted: bool) -> Iterator[_Mention]:
    if path := file_named(word):
        yield _Mention("unknown-path", "file", path, (file_name(path),))
    elif is_hash(word):
        yield _Mention("unknown-hash", "hash", word, (word[:7],))
    elif is_quoted and not any(mark in word for mark in _PLACEHOLDERS):
        parts = re.findall(r"(?<![\w-])--[a-z][\w-]+|\w+", word)
        yield from (
            _name(part) for part in parts if len(part) >= _SHORTEST_NAME and (is_identifier(part) or part[0] == "-")
        )
    elif "_" in word and is_identifier(word):
        yield _name(word)


def _mentions(claim: Claim) -> Iterator[_Mention]:
    for found in re.finditer(_MENTION, claim.text, re.ASCII):
        if number := found["id"]:
            yield _Mention("wrong-id", "number", number, tuple(mark + number for mark in '#/ :="'))
        elif version := found["version"]:
            yield _Mention("wrong-version", "version", version, (version.removesuffix(".0"),))
        else:
            yield from _in_word(found["span"] or found["word"], is_quoted=bool(found["span"]))


def _seen_text(ledger: Ledger) -> str:
    conversation = ledger.conversation
    texts = [source.text for source in evidence_in(conversation.events)]
    texts += [event.path for event in conversation.events] + [call.tool for call in conversation.calls]
    # After a fork the summary is all that is left of what the agent read before it.
    texts += [note.text for note in conversation.notes("summary") if conversation.forked]
    return "\n".join([*texts, ledger.project, conversation.branches]).lower()


def _nowhere(words: set[str], ledger: Ledger, own_folder: str, deadline: float) -> set[str]:
    """Those of the words that are in no evidence and not in the project. Raises TimeoutError if in doubt."""
    conversation, seen = ledger.conversation, _seen_text(ledger)
    words = {word for word in words if word not in seen}
    words = words and never_seen(conversation, words, deadline)
    if words and os.path.isdir(ledger.project):
        return not_in_project(
            ledger.project, words, deadline, (own_folder, conversation.path, side_folder(conversation.path))
        )
    return words


def _is_at_hand(ledger: Ledger) -> bool:
    """The project's folder holds the files that this turn looked at. In a replay, or beside a container, it may not."""
    shown = (one for one in ledger.recent(Looked) if one.role == "prints" and one.call.status == "ok")
    paths = [path for one in shown for path in one.paths if file_named(path)]
    kept = [path for path in paths if path and not ledger.changes_of(file_name(path))]
    inside = [path for path in (os.path.join(ledger.project, path) for path in kept) if path.startswith(ledger.project)]
    return os.path.isdir(ledger.project) and all(map(os.path.exists, inside))


def absences(claims: dict[int, Claim], ledger: Ledger, own_folder: str, deadline: float) -> list[Suspect]:
    """Names, paths, hashes, versions and ids that appear nowhere. `own_folder` holds our logs, which quote answers."""
    conversation = ledger.conversation
    if conversation.gaps or any(event.unreadable and event.turn <= 1 for event in conversation.events):
        return []
    mentions = [
        (at, mention)
        for at, claim in claims.items()
        if not claim.is_quoted and claim.mood not in ("a question", "a plan or an instruction")
        for mention in dict.fromkeys(_mentions(claim))
    ][:MOST_SEARCHED]
    words = {word for _, mention in mentions for word in mention.spellings}
    missing = words and _nowhere(words, ledger, own_folder, min(deadline, time.monotonic() + SEARCH_SECONDS))
    where = NOWHERE if missing and _is_at_hand(ledger) else NOT_SEEN
    return [
        Suspect(at, mention.rule, f"The {mention.noun} `{mention.text}` {where}", mention.text)
        for at, mention in mentions
        if missing.issuperset(mention.spellings)
    ]
