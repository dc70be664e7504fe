"""What a reader is shown of a turn: the request, the calls, the facts, the suspects, the passages and the answer."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from jev_hooks.claims.judged import calls
from jev_hooks.claims.judged.context import JudgeContext
from jev_hooks.claims.judged.passages import Passage
from jev_hooks.claims.judged.retrieval import by_source, fitting
from jev_hooks.claims.report import Citation, Report
from jev_hooks.judges.prompts import Section, is_quoted_from
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import encode

REQUEST_CHARS = 2_000
#: A shorter request, such as "go on", gets its sense from the one before.
TERSE_REQUEST = 120
ANSWER_CHARS = 16_000
MOST_SUSPECTS = 12
#: Passages get at least this many bytes, however long the rest is.
LEAST_PASSAGE_BYTES = 6_000
#: The sections that a line of evidence may be quoted from, with the name that a block gives each.
SOURCES = {
    "suspects": "established by code",
    "facts": "established by code",
    "calls": "this turn's calls",
    "earlier_calls": "earlier calls",
    "request": "the user's request",
}


class Sizes(NamedTuple):
    """Bytes for the whole, and characters for the two lists of calls."""

    whole: int
    calls: int
    earlier_calls: int = 0


def _ends(text: str, limit: int) -> str:
    """It cuts, so redact first."""
    return text if len(text) <= limit else f"{text[: limit * 2 // 3]}\n[… left out …]\n{text[-limit // 3 :]}"


def _request(context: JudgeContext) -> str:
    evidence = [one for one in context.pool.evidence if one.role == "user"]

    def said(turn: int) -> str:
        own = (one for one in evidence if one.event.turn == turn and not one.event.in_subagent)
        return "\n\n".join(context.pool.texts.get((one.number, one.role), "") for one in own).strip()

    now = _ends(said(0), REQUEST_CHARS)
    before = _ends(said(1), REQUEST_CHARS // 2) if len(now) < TERSE_REQUEST else ""
    return f"In the turn before: {before}\n\nIn this turn: {now}" if before else now


def _by_turns(rankings: Iterable[Iterable[Passage]]) -> Iterator[Passage]:
    """Every claim's best passage, then every claim's second best, and so on."""
    return (passage for _, passage in heapq.merge(*map(enumerate, rankings), key=lambda ranked: ranked[0]))


class ReaderRequest:
    """Its passages are those that bear on the claims at `numbers`. All of its texts are redacted."""

    def __init__(self, context: JudgeContext, report: Report, numbers: list[int], sizes: Sizes) -> None:
        self._context = context
        conversation = context.ledger.conversation
        own, earlier = calls.listed(context, sizes.calls), calls.listed(context, sizes.earlier_calls, earlier=True)
        self._made = own.made
        self._unseen = self._unlisted(own)
        #: Whatever this turn did is on the list.
        self.lists_every_call = not self._unseen
        self.answer = _ends(context.redact(context.statement.text), ANSWER_CHARS)
        suspects = [one.fact for at in numbers for one in context.suspects.get(at, ())][:MOST_SUSPECTS]
        self._texts = {
            "project_rules": context.redact("\n".join(context.policy.rules)),
            "request": _request(context),
            "earlier_calls": earlier.text,
            "calls": own.text or "This turn made no call.",
            "facts": "\n".join(report.receipt or ()),
            "suspects": "\n".join(dict.fromkeys([*suspects, *(one.fact for one in context.doubts)])),
        }
        self._has_unlisted_past = bool(earlier.left_out or conversation.start or conversation.forked)
        size = max(LEAST_PASSAGE_BYTES, sizes.whole - len(encode([self._texts, self.answer])))
        self._passages = fitting(_by_turns(chain(context.pinned(at), context.search(at)) for at in numbers), size)

    def _unlisted(self, own: calls.CallList) -> list[str]:
        conversation = self._context.ledger.conversation
        recent = [event for event in conversation.events if not event.turn]
        reasons = {
            f"{plural(own.left_out, 'call')} did not fit": own.left_out,
            "the start of the turn was not read": conversation.turn_cut or conversation.gaps,
            "a subagent's calls are not on file": any(call.opaque for call in conversation.calls if not call.turn),
            "a result is not on file": any(call.status == "pending" for call in conversation.calls if not call.turn),
            "the agent saw a picture or a document that you cannot": any(event.unreadable for event in recent),
        }
        return [reason for reason, holds in reasons.items() if holds]

    def _left_out(self) -> str:
        shown, there = len(self._passages), len(self._context.index.passages)
        lines = [
            f"The record of this turn is NOT complete: {'; '.join(self._unseen)}."
            if self._unseen
            else "The list of this turn's calls is complete. Long commands and outputs in it are cut at the mark …",
            f"{shown} of {plural(there, 'passage')} are shown: those that share most words with the answer."
            if shown < there
            else "Every passage that may be sent is shown.",
        ]
        if self._has_unlisted_past:
            lines.append("Earlier turns made calls that are not listed, and the answer may rest on them.")
        if not self._context.pool.is_complete:
            lines.append("Some output was withheld because it may hold secrets, or was too much to search.")
        return "\n".join(lines)

    def sections(self) -> list[Section]:
        passages = "\n\n".join(f"== {one.label}\n{text}" for one, text in by_source(self._passages))
        texts = self._texts | {"passages": passages, "left_out": self._left_out(), "answer": self.answer}
        return [Section(name, text) for name, text in texts.items()]

    def holds(self, section: str, quotation: str) -> bool:
        return is_quoted_from(quotation, self._texts[section])

    def call_quoted(self, quotation: str) -> str:
        """The call of the agent's in this turn that these words are from; empty if there is none."""
        words = quotation.partition(" => ")[0].rstrip("…")
        return next((call for call in reversed(self._made) if is_quoted_from(words, call)), "")

    def citation(self, quotation: str) -> Citation | None:
        """Where the evidence says that; None if it does not. The answer is no evidence."""
        for passage, text in by_source(self._passages):
            if is_quoted_from(quotation, f"{passage.label}\n{text}"):
                return Citation(passage.source.label, passage.source.event.id, quotation)
        return next(
            (Citation(name, "", quotation) for key, name in SOURCES.items() if self.holds(key, quotation)), None
        )
