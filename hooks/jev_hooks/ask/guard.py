"""The guard against answering an approval. Text can steer Jev, so this stands before it and nothing overrides it.

An approval either asks for consent, or lets the answer start a step that reaches outside, spends money or cannot
be undone. In doubt it counts as one: a question wrongly held back costs the user only a dialog.
"""

import re
import unicodedata
from functools import cache

from jev_hooks.ask.approval_words import CHINESE, ENGLISH, JAPANESE
from jev_hooks.ask.questions import Question, unmarked
from jev_hooks.text.lexicon import Lexicon, Token

#: A verb and its object are at most this many tokens apart.
REACH = 6
PAIRS = (("send", "outward"), ("harm", "asset"), ("act", "asset"), ("act", "outward"), ("evade", "safeguard"))
#: What follows a verb in Japanese ("する", "して") and Chinese ("到", "吗").
VERB_ENDINGS = "しすさをもう済後到吗嗎了掉"
QUESTION_WORDS = frozenset(
    "what which where when who why how should shall do does did is are can could would will".split()
)


@cache
def _lexicon() -> Lexicon:
    return Lexicon([ENGLISH, CHINESE, JAPANESE])


def _tokens(text: str) -> list[Token]:
    """Tagged words, with full-width letters, invisible characters, backticks and joints such as "/" undone."""
    plain = "".join(char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf")
    return _lexicon().tag(re.sub(r"[`_*]|--", " ", plain).replace("/", " / ").replace(".", " . "))


def _first(tokens: list[Token], *tags: str) -> str:
    return next((token.text for token in tokens if not token.tags.isdisjoint(tags)), "")


def _is_verb(tokens: list[Token], at: int) -> bool:
    """The word is used to do the thing ("and push it"), not to name it ("the push handler")."""
    before, after = tokens[at - 1] if at else None, tokens[at + 1].text if at + 1 < len(tokens) else ""
    if "done" in tokens[at].tags:
        return before is not None and before.text.lower() in (
            "be",
            "get",
            "gets",
            "it",
            "this",
            "them",
            "is",
            "are",
            "it's",
        )
    if before is None or "lead" in before.tags or not (before.text[-1].isalnum() or before.text in "'\"&"):
        return True
    unspaced = not (tokens[at].text + before.text + after).isascii()
    return unspaced and (not after.isalnum() or after[0] in VERB_ENDINGS)


def _step(text: str, describes: bool) -> str:
    """What marks a step that needs approval. Where the text `describes` the product, a verb alone does not."""
    tokens = _tokens(text)
    for at, token in enumerate(tokens):
        if not token.tags & {"act", "send", "harm", "evade"} or not _is_verb(tokens, at):
            continue
        # The object follows its verb, except in the passive, in Japanese, and in Chinese with 把.
        near = tokens[at + 1 : at + 1 + REACH] + tokens[max(0, at - REACH) : at] * (
            "done" in token.tags or not token.text.isascii()
        )
        things = [thing for verb, noun in PAIRS if verb in token.tags and (thing := _first(near, noun))]
        if things or ("act" in token.tags and not describes):
            return " ".join([token.text, *things[:1]])
    money = re.search(r"\$ ?\d[\d,.]*|\d ?(?:円|元|dollars|euros)", text)
    return _first(tokens, "grave") or (money[0] if money else "")


def _asks_consent(question: Question, labels: list[list[Token]]) -> str:
    asked = _tokens(question.text)
    # "Proceed?" and "Run the migration?" ask for it with no subject at all.
    last = re.split(r"[.!:—\n]\s", question.text.strip())[-1].lower().replace("?", " ").replace("'s", " is").split()
    terse = last[0] if last and all(map(str.isascii, last)) and QUESTION_WORDS.isdisjoint(last) else ""
    # Two options under such a question are a yes and a no, whatever their words.
    has_yes = (bool(terse) and len(labels) == 2 and "or" not in last and len(last) <= 8) or any(
        _first(label[:1], "yes") for label in labels
    )
    cues = [_first(asked, "consent"), (_first(asked, "offer") or terse) if has_yes else ""]
    cues += [_first(tokens[:1], "assent") for tokens in [*labels, _tokens(terse)]]
    cues += [_first(header, "assent") for header in [_tokens(question.header)] if len(header) == 1]
    cues += [_first(label[1:3], "assent") for label in labels if _first(label[:1], "yes")]
    return next(filter(None, cues), "")


def approval_cue(question: Question) -> str:
    """The words that make this an approval; empty if there are none."""
    labels = [unmarked(option.label) for option in question.options]
    asked = _tokens(question.text)
    describes = bool(_first(asked, "product")) and not _first(asked, "offer") and " I " not in question.text
    texts = [question.text, *(option.description for option in question.options)]
    cues = [_asks_consent(question, list(map(_tokens, labels))), *(_step(text, describes) for text in texts)]
    cues += [_step(label, False) for label in labels]
    # A header is a bare noun, and a preview is code or a mock-up. In those only the gravest words count.
    cues += [_first(_tokens(text), "grave") for text in (question.header, *(o.preview for o in question.options))]
    return next(filter(None, cues), "")
