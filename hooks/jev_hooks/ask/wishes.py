"""Whether the user has said to decide for them, or always to ask. Code reads this, so that no judge can grant it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from jev_hooks.ask.statements import UserStatement


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_DO_NOT = r"(?:do not|don'?t|never|stop|no need to|quit)"
_CHOOSING = r"(?:decid|choos|pick|answer|assum|guess)"
_FOR_THE_USER = r"(?:for me|on my behalf|(?:for |by )?yourself|on your own)"
_NOT_NEGATED = r"(?<!n't )(?<!not )(?<!to )"
#: "Always ask before pushing" is about a step, and not about choices.
_BEFORE_A_STEP = rf" (?:me |the user )?(?:for \w+ )?before (?!.{{0,30}}(?:{_CHOOSING}|decision|choice|any))"
_CLAUSE_START = r"(?:^|[,;:.] |\b(?:please|and|but|now|so) )"
_EVERY_TIME = rf"(?:every|each|all|any|first|again|from now|instead|(?:you )?{_CHOOSING})"
_IN_GENERAL = rf"(?: (?:{_FOR_THE_USER}|without|anything)\b|\W*$)"
_ALWAYS_ASK = _any_of(
    rf"{_NOT_NEGATED}\b(?:always (?:ask|check with|consult)|keep asking|start asking)\b(?!{_BEFORE_A_STEP})",
    rf"{_CLAUSE_START}(?:ask|check with) me(?: (?:about|on|for|before))? {_EVERY_TIME}",
    rf"\b{_DO_NOT} (?:just |ever |auto-?)?{_CHOOSING}\w*(?: \w+){{0,3}}?{_IN_GENERAL}",
    rf"\b{_DO_NOT} mak(?:e|ing) (?:\w+ )?(?:decisions|choices)\b",
    r"\b(?:let me|i want to|i'd (?:like to|rather)|i'll|i will) (?:decide|choose|be asked|make (?:the|all|every))\b",
    r"\b(?:decisions|choices) to me\b",
    r"(?<!不)[都先要必][问問]我|(?:不要|别|別)(?:替我|帮我|幫我|自己|擅自)做?[决決]定|由我来?[决決]定",
    r"(?:必ず|毎回|常に).{0,8}(?:聞いて|確認して|質問して)|勝手に(?:決め|判断し)ないで",
)

#: These speak of every choice to come.
_DECIDE_ALL = _any_of(
    rf"{_DO_NOT} (?:ask|bother)(?:ing)?(?: me)?(?: with)?(?: (?:any|more|further))*(?: questions| anything)?",
    r"no more questions",
    rf"just decide(?: {_FOR_THE_USER})?",
    rf"(?:you )?(?:decide|choose) everything(?: {_FOR_THE_USER})?",
    rf"make (?:all (?:the )?|your own |any )(?:decisions|choices|calls)(?: {_FOR_THE_USER})?",
    rf"make the (?:decisions|choices|calls) {_FOR_THE_USER}",
    r"(?:不要|不用|别|別|不必)再?[问問]我了?",
    r"(?:聞かないで|聞かずに|質問せずに?|確認せずに?).{0,6}(?:決めて|判断して).{0,4}",
    r"(?:全部|すべて)お?任せ(?:します|る|ます)",
)
#: These are usually said of the choice at hand, so they count only with a word such as "from now on".
_DECIDE_ONE = _any_of(
    r"you (?:decide|choose|pick)",
    rf"(?:decide|choose|pick) {_FOR_THE_USER}",
    r"use your (?:own |best )?judge?ment",
)
_FROM_NOW_ON = r"\b(?:from now on|from here(?: on)?|today|throughout|for the rest(?: of \w+ \w+)?)\b"
_OPENING = rf"(?:(?:please|and|so|then|but|ok|okay|now|just|you can|you may|feel free to|{_FROM_NOW_ON}) )*"
_CLOSING = rf"(?: (?:please|any ?more|again|{_FROM_NOW_ON}))*"
_CLAUSE_END = r"[,;:.!，；：。！、—]|\s[-–]\s|\sand\s|\s(?=just\b)"
#: A sentence with one of these has a condition or an exception, reports someone's words, or means "I have no idea".
_QUALIFIED = _any_of(
    r"[?？]",
    r"\b(?:if|when|whenever|unless|except|only|says?|said|why|about|regarding|no idea|no clue)\b",
    r"n't know\b",
    r"^(?:for|on|as for)\b(?! the rest)",
)
_QUOTED = r'"[^"]*"|“[^”]*”|`[^`]*`|「[^」]*」'


class Wish(NamedTuple):
    #: False for "always ask me".
    decide: bool
    statement: UserStatement


def _says_to_decide(words: str) -> bool:
    """Whether a whole clause says so: "just decide" does, and "just decide the port" only for one thing."""
    wording = _any_of(_DECIDE_ALL, _DECIDE_ONE) if re.search(_FROM_NOW_ON, words) else _DECIDE_ALL
    clauses = map(str.strip, re.split(_CLAUSE_END, words))
    return not re.search(_QUALIFIED, words) and any(re.fullmatch(_OPENING + wording + _CLOSING, one) for one in clauses)


def _wish_in(statement: UserStatement) -> Wish | None:
    words = re.sub(_QUOTED, "…", statement.text).lower().replace("’", "'").replace("*", "")
    if re.search(_ALWAYS_ASK, words):
        return Wish(False, statement)
    # An answer speaks of its own question, and a file may have come with a clone.
    return Wish(True, statement) if statement.source == "message" and _says_to_decide(words) else None


def latest_wish(statements: Iterable[UserStatement]) -> Wish | None:
    """The newest wish. Within one message, a wish to be asked outweighs the other."""
    wishes = filter(None, map(_wish_in, statements))
    return max(wishes, key=lambda wish: (wish.statement.number, not wish.decide), default=None)
