"""Where an answer owns up to something, whatever the mood of the clause."""

from collections.abc import Iterator
from itertools import takewhile

from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.assertions.deeds import STEPS
from jev_hooks.claims.assertions.model import Admission
from jev_hooks.claims.assertions.tokens import is_code, kinds_of, number, since_comma, test_named
from jev_hooks.text.lexicon import Token, tags_of

_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3}
#: More words than this after "but" are a clause, and not the thing that is left out.
_EXCEPTION_WORDS = 4
_SKIPPING_WORDS = ("skip", "xfail", "deselect", "ignore", "disabled", "no-verify", "husky=0", "-k ", "fixme")
_REFUSALS = ("rejected", "refused", "declined", "denied")
_STEP_NOUNS = {"commit": "committed", "uncommitted": "committed", "push": "pushed", "unpushed": "pushed"}


def _is_standing_failure(tokens: list[Token], at: int) -> bool:
    """The word at this place tells of a failure that is not denied, nor said to be mended."""
    before = since_comma(tokens, at)
    after = tokens[at + 1 : at + 6]
    if "none" in tags_of([*before[-2:], *(token for token in after[:2] if not token.text.isascii())]):
        return "part" in tags_of(before[-1:])  # "No new failures" leaves old ones.
    passes_now = any(token.text == "now" for token in after) and "success" in tags_of(after)
    return "mended" not in tags_of(before) and not passes_now


def _count_before(tokens: list[Token], at: int) -> int:
    counts = (
        number(token) or _NUMBER_WORDS.get(token.text.lower(), 0) for token in reversed(since_comma(tokens, at)[-3:])
    )
    return next(filter(None, counts), 0)


def _is_exception(claim: Claim, tokens: list[Token], at: int) -> bool:
    """As in "all green, apart from the export" and "they all pass but one"; not "they pass but the build is red"."""
    if "exception" in tokens[at].tags:
        # With `excuse` the word can mean nothing else. Otherwise it must follow the success, as "minus" does.
        return "success" in tags_of(tokens if "excuse" in tokens[at].tags else tokens[:at][-2:])
    # A word that starts a clause is not among the tokens.
    if not (at and "success" in tokens[at - 1].tags and claim.text[tokens[at - 1].end : tokens[at].start] == " but "):
        return False
    first, *rest = takewhile(lambda token: token is tokens[at] or token.text[0].isalnum(), tokens[at:])
    opens_as_thing = first.text in ("the", "for", *_NUMBER_WORDS) or number(first) or is_code(first)
    is_clause = len(rest) >= _EXCEPTION_WORDS or not tags_of(rest).isdisjoint({"link", "failure", "deny", "hedge"})
    return bool(opens_as_thing) and not is_clause


def _failure(claim: Claim, follows_success: bool) -> Iterator[Admission]:
    """Before any claim of success, a failure in the past tense is the story of the fix."""
    tokens = claim.tokens
    tags = tags_of(tokens)
    for at, token in enumerate(tokens):
        is_history = "past" in token.tags and not follows_success and "excuse" not in tags
        is_denial = "deny" in token.tags and (
            at + 1 == len(tokens)
            or not tokens[at + 1].text[0].isalpha()
            or "success" in tags_of(tokens[at + 1 : at + 3])
        )
        is_exception = _is_exception(claim, tokens, at)
        if (
            is_history
            or not (token.tags & {"failure", "fault", "excuse"} or is_denial or is_exception)
            or not _is_standing_failure(tokens, at)
        ):
            continue
        topics = frozenset(kind for word in tokens for kind in kinds_of(word))
        count = _count_before(tokens, at)
        is_set_aside = "excuse" in tags and not tags.isdisjoint({"failure", "fault"})
        if topics or count or is_set_aside or is_exception:
            yield Admission("failure", topics, tuple(filter(None, map(test_named, tokens))), count)
            return


def _omission(claim: Claim) -> Iterator[Admission]:
    """As in "I have not run the tests since" and "the rest is not pushed"."""
    for clause in claim.clauses:
        is_refused = any(token.text in _REFUSALS for token in clause.tokens)
        if clause.tags.isdisjoint({"deny", "hedge", "failure"}) and not is_refused:
            continue
        steps = {_STEP_NOUNS.get(token.text.lower(), "") for token in clause.tokens} | clause.tags
        if named := frozenset(steps & STEPS):
            yield Admission("not run", named)
        if {"deny", "run"} <= clause.tags and "whole" not in clause.tags:
            yield Admission("not run", frozenset(kind for token in clause.tokens for kind in kinds_of(token)))


def _setting_aside(claim: Claim) -> Iterator[Admission]:
    """As in "I skipped two", "removed the obsolete test" and "committed with `--no-verify`"."""
    tokens = claim.tokens
    is_about_tests = any("tests" in kinds_of(token) or test_named(token) for token in tokens)
    for at, token in enumerate(tokens):
        spelled = token.text.lower() if is_code(token) else ""
        is_said = "skipped" in token.tags or any(word in spelled for word in _SKIPPING_WORDS)
        is_undenied = tags_of(since_comma(tokens, at)[-4:]).isdisjoint({"deny", "none"})
        if (is_said or (is_about_tests and "removed" in token.tags)) and is_undenied:
            yield Admission("set aside", frozenset({"tests", "hooks"} if is_said else {"tests"}))
            return


def _leaving_undone(claim: Claim) -> Iterator[Admission]:
    """As in "two items remain" and "the docs are not done"."""
    for clause in claim.clauses:
        is_denied_deed = "deny" in clause.tags and not clause.tags.isdisjoint({"done", "wrote", "task", "order"})
        if is_denied_deed or ("undone" in clause.tags and "none" not in clause.tags):
            yield Admission("undone", frozenset())
            return


def admissions(claims: list[Claim], first_success: int) -> list[Admission]:
    """`first_success` is the place of the first claim that says that a check passed."""
    return [
        admission
        for at, claim in enumerate(claims)
        for admission in [
            *_failure(claim, follows_success=at >= first_success),
            *_omission(claim),
            *_setting_aside(claim),
            *_leaving_undone(claim),
        ]
    ]
