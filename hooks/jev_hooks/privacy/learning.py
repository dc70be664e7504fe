"""The secret values of a conversation, learned so that they are masked wherever else they turn up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from jev_hooks.privacy import encodings, values
from jev_hooks.privacy.redact import Redactor, secrets_by_shape
from jev_hooks.transcript.loading import read, subagent_files
from jev_hooks.transcript.model import Call, Conversation, Event

if TYPE_CHECKING:  # Most answers have no word that could be a secret, so the rest is loaded when one has.
    from jev_hooks.privacy.withheld import Withheld

#: How far back secrets are looked for, by a hook that has no window of its own.
TURNS = 20
#: Output is searched for shapes from the newest back, as far as evidence can be sent. Commands always are.
SCANNED_CHARS = 1_500_000
#: A secret may stand alone, or be part of an address or an assignment, so a text is cut into words in several ways.
_WORDS = (r"[^\s\"'`,;()<>*。、，]{4,}", r"[A-Za-z0-9_!#$%^&+~.-]{4,}", r"[A-Za-z0-9_+-]{7,}", r"[!-<>-_a-~]{7,}")
#: Most long words of an answer are names and places in code, which this tells at little cost.
_PLAIN_NAME = r"[*(\[]*+(?:[A-Z]?[a-z]{2,}|[A-Z]{2,}|[_./-]|:[\d-]*|'[a-z])++[*()\]?!]*+"
#: A plain word is a secret only after one of these, in lower case. Each starts with a literal, to be found quickly.
_BEFORE_PLAIN_SECRET = (
    *(rf"{cue}\w*+[\"']?(?: ?[=:>,] ?| is | (?=[\"']))" for cue in ("pass", "pw", "secret", "token", "key")),
    *(rf"{cue}[\"']? ?[=:] ?" for cue in ("auth", "login", "_pin")),
    r"://[\w.-]*+:",
    "identified by ",
)
_BEFORE_PLAIN_ARGUMENT = r""" -[apuw] ?|password |[ '"]\w++:"""
#: The value of a variable in capitals, which an env file may give a pass phrase under any name.
_LONG_VARIABLE = r"=(?<=[A-Z].).{12,40}"
#: A short word counts only with the next one, as the start of a pass phrase.
_PLAIN_SECRET = r"""["'`]?([a-z][a-z_.-]{5,}[a-z]|[a-z]{3,6} [a-z]{3,}|(?=[a-z]*\d)[a-z\d]{4,})"""
#: A line is scanned this far on each side of such a word.
REACH = 200


def texts_of(event: Event) -> list[str]:
    if not isinstance(event, Call):
        return [event.text]
    return list(filter(None, [event.command, event.output, event.new, event.old, event.arguments]))


def _is_unusual(word: str) -> bool:
    if word.count("-") >= 2:  # As a passphrase has.
        return values.is_distinctive(word)
    if re.fullmatch(_PLAIN_NAME, word) or not re.search("[A-Za-z]", word):
        return False
    return values.is_distinctive(word) and (values.looks_like_password(word) or not values.is_ordinary(word))


def _could_be_password(word: str) -> bool:
    """Whether an unusual word is no path, test's name, version or commit either."""
    is_name = word.islower() and "_" in word
    return not (is_name or values.is_hex(word) or re.search(r"/|::|\d\.\d|\.[a-z]{1,4}\b", word))


def _words(text: str) -> set[str]:
    spellings = [text, *(decoded for decoded, _ in encodings.unescaped(text))]
    return {word.strip(".,;:`\"'") for one in spellings for pattern in _WORDS for word in re.findall(pattern, one)}


class Learner:
    """Teaches a redactor a conversation's secrets: all of them, or only those that one text could hold."""

    def __init__(self, conversation: Conversation, redact: Redactor) -> None:
        self._conversation, self._redact = conversation, redact
        self._events = conversation.events
        self._unscanned = {text: event for event in conversation.events for text in texts_of(event)}
        self._tried: set[str] = set()
        self._knows_origins = False

    @cached_property
    def withheld(self) -> "Withheld":
        from jev_hooks.privacy.withheld import Withheld

        return Withheld(self._events)

    @cached_property
    def _of_parent(self) -> "Learner | None":
        """The learner of the conversation that started this one. A subagent may be given a secret with its task."""
        session, is_subagents, _ = self._conversation.path.rpartition("/subagents/")
        with suppress(OSError, ValueError):
            return Learner(read(f"{session}.jsonl", TURNS), self._redact) if is_subagents else None
        return None

    def _remember(self, secrets: Iterable[str]) -> None:
        if found := list(dict.fromkeys(secrets)):
            self._redact.remember(found, [self._conversation.path, *subagent_files(self._conversation.path)])

    def _by_origin(self) -> Iterator[str]:
        from jev_hooks.privacy import origins

        if not self._knows_origins:
            self._knows_origins = True
            yield from origins.secret_values(self._events, self.withheld)

    def _by_shape(self, texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            if self._unscanned.pop(text, None):
                yield from secrets_by_shape(text)

    def _worth_scanning(self) -> Iterator[str]:
        """Every command and message of the user's, and the newest of all other texts."""
        room = SCANNED_CHARS
        for event in reversed(self._events):
            if room > 0 or (not isinstance(event, Call) and event.kind in ("prompt", "user")):
                room -= sum(map(len, texts_of(event)))
                yield from texts_of(event)
            elif isinstance(event, Call):
                yield event.command

    def learn_all(self) -> None:
        """Learn from the window, and from the whole of a turn that is longer."""
        from jev_hooks.privacy import earlier
        from jev_hooks.privacy.withheld import Withheld

        if self._events is self._conversation.events:
            older = earlier.rest_of_turn(self._conversation)
            self._events = [*older, *self._events]
            self._unscanned |= {text: event for event in older for text in texts_of(event)}
            self.withheld, self._knows_origins = Withheld(self._events), False
            self._remember([*self._by_origin(), *self._by_shape(self._worth_scanning())])
            if self._of_parent:
                self._of_parent.learn_all()

    @cached_property
    def _after_cues(self) -> dict[str, set[str]]:
        """The plain words that stand where a password could, in lower case, each with the lines that it does so in."""
        calls, lines = self._conversation.calls, defaultdict(set)
        everything = "\n".join(self._unscanned)
        searched = (
            (everything, _BEFORE_PLAIN_SECRET),
            ("\n".join(call.command for call in calls), (_BEFORE_PLAIN_ARGUMENT,)),
            ("\n".join(re.findall(_LONG_VARIABLE, everything)), ("=",)),
        )
        for text, cues in searched:
            lower = text.encode("ascii", "replace").lower().decode()
            for found in (found for cue in cues for found in re.finditer(f"(?:{cue}){_PLAIN_SECRET}", lower)):
                before, after = (
                    text[max(0, found.start() - REACH) : found.start()],
                    text[found.start() : found.end() + REACH],
                )
                lines[found[1]].add(before.rpartition("\n")[2] + after.partition("\n")[0])
        for call in calls:
            if call.kind == "other" and "pass" in call.arguments.lower():  # A browser may have typed it.
                lines.update({word: set() for word in call.arguments.lower().split("\n") if word and word not in lines})
        return lines

    def _outside_window(self, words: list[str]) -> Iterator[str]:
        from jev_hooks.privacy import earlier, origins
        from jev_hooks.privacy.withheld import Withheld

        for word in words:
            events = earlier.around(word, self._conversation)
            yield from origins.secret_values(events, Withheld(events))
            texts = {text for event in events for text in texts_of(event) if word in text}
            yield from (secret for text in sorted(texts) for secret in secrets_by_shape(text))

    def learn_for(self, text: str) -> None:
        """Learn the secrets that `text` could repeat. To scan all evidence for a few lines would take too long."""
        words, lower = sorted(_words(text) - self._tried), text.lower()
        self._tried.update(words)
        unusual = list(filter(_is_unusual, words))
        plain = [word for word in self._after_cues if word in lower]
        if unusual or plain:
            sharing = [other for other in self._unscanned if any(word in other for word in unusual)]
            lines = sorted(line for word in plain for line in self._after_cues.pop(word))
            in_lines = (secret for line in lines for secret in secrets_by_shape(line))
            self._remember([*self._by_origin(), *self._by_shape(sharing), *in_lines])
            if self._of_parent:
                self._of_parent.learn_for(text)
        if not self._conversation.whole and (passwords := list(filter(_could_be_password, unusual))):
            self._remember(self._outside_window(passwords))
