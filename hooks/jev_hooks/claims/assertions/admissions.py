"""Where an answer owns up to something, whatever the mood of the clause, and what it owns up to."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from jev_hooks.claims.assertions.claims import REPORT, Claim, Clause
from jev_hooks.claims.assertions.model import Admission
from jev_hooks.claims.assertions.steps import STEPS, steps_named
from jev_hooks.claims.assertions.tokens import is_code, kinds_of, number, since_comma, test_named, until_comma
from jev_hooks.text.lexicon import Token, tags_of

_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
#: More words than this after "but" are a clause, and not the thing that is left out.
_EXCEPTION_WORDS = 4
#: How many words may stand between a word of failure and the check that it is said of, before it and after it.
_BEFORE, _AFTER = 8, 4
_SKIPPING_CODE = (
    "skip",
    "xfail",
    "deselect",
    "ignore",
    "disable",
    "exclude",
    "-k ",
    "fixme",
    "noqa",
    "nolint",
    "allow(",
)
_CONTRASTS = ("but", "though", "although", "however")
_HOOKS_OFF = ("no-verify", "husky=0", "skip=")


def _kinds_in(tokens: list[Token]) -> frozenset[str]:
    """A word such as "verification", or a name such as `health_check`, is too common to stand for a check here."""
    vague = (
        token for token in tokens if "checks" in kinds_of(token) and " " not in token.text and token.text != "checks"
    )
    named = set(tokens).difference(vague)
    return frozenset(kind for token in named for kind in (("tests",) if test_named(token) else kinds_of(token)))


def _count(token: Token) -> int:
    return number(token) or _NUMBER_WORDS.get(token.text.lower(), 0)


def _still_stands(tokens: list[Token], at: int) -> bool:
    """Whether the failure at this index is not denied, looked for, said to be over, or that of other code."""
    before, after = since_comma(tokens, at), tokens[at + 1 : at + 6]
    if "none" in tags_of([*before[-3:], *(token for token in after[:2] if not token.text.isascii())]):
        return any("part" in one.tags and one.text != "else" for one in before[-2:])  # "No new failures" leaves some.
    is_lasting = any(token.text in ("still", "remain", "remains", "persist", "persists") for token in after)
    if "purpose" in tags_of(before) or ("earlier" in tags_of(before[-1:]) and not is_lasting):
        return False
    passes_now = any(token.text == "now" for token in after) and "success" in tags_of(after)
    return "mended" not in tags_of(before) and not passes_now and "unfixed" not in tags_of(tokens)


def _is_exception(claim: Claim, tokens: list[Token], at: int) -> bool:
    """As in "all green, apart from the export" and "they all pass but one"; not "they pass but the build is red"."""
    if "exception" in tokens[at].tags:
        # With `excuse` the word can mean nothing else. Otherwise it must follow the success, as "minus" does.
        return "success" in tags_of(tokens if "excuse" in tokens[at].tags else tokens[:at][-2:])
    # A word that starts a clause is not among the tokens.
    if not (at and "success" in tokens[at - 1].tags and claim.text[tokens[at - 1].end : tokens[at].start] == " but "):
        return False
    first, *rest = takewhile(lambda token: token is tokens[at] or token.text[0].isalnum(), tokens[at:])
    opens_as_thing = first.text in ("the", "for") or _count(first) or is_code(first)
    is_clause = len(rest) >= _EXCEPTION_WORDS or not tags_of(rest).isdisjoint({"link", "failure", "deny", "hedge"})
    return bool(opens_as_thing) and not is_clause


def _is_trouble(tokens: list[Token], at: int) -> bool:
    """Whether the word tells of a failure, as "fails", "errors" and the "not" of "do not pass" can."""
    word, following = tokens[at], tokens[at + 1 : at + 3]
    ends_sentence = not (following and following[0].text[0].isalpha())
    denies_success = (
        "deny" in word.tags and "none" not in word.tags and (ends_sentence or "success" in tags_of(following))
    )
    return bool(word.tags & {"failure", "fault"}) or denies_success


def _without_later_passes(tokens: list[Token], at: int) -> list[Token]:
    """In "2 failed, lint is clean" the failures are not the linter's."""
    end = at + 1 + len(until_comma(tokens, at))
    return tokens[:end] if "success" in tags_of(tokens[end:]) else tokens


def _checks_meant(tokens: list[Token], at: int) -> frozenset[str] | None:
    """The kinds of check that a word of trouble is said of; empty if any may be meant, and None if none is."""
    word, before, after = tokens[at], since_comma(tokens, at), until_comma(tokens, at)
    is_status = word.text == "error" and any(_count(one) > 1 for one in before[-1:])  # As in "the 500 error".
    is_counted, is_failure = (
        any(map(_count, before[-3:])) and not is_status,
        "failure" in word.tags or "deny" in word.tags,
    )
    # A noun such as "errors" is a check's only right beside its name, or with a count.
    reaches_far = is_counted or (is_failure and "fault" not in word.tags and word.text.lower() != "failure")
    leads_on = reaches_far or "within" in tags_of(after[:1])
    near = [*before[-_BEFORE if reaches_far else -1 :], word, *(after[:_AFTER] if leads_on else ())]
    if kinds := _kinds_in(near):
        return kinds
    is_excused = "excuse" in tags_of(tokens if is_failure or is_counted else [*before[-2:], *after])
    # As in "2 failed", "the failures are" and "only `x` fails", with no word before them that they belong to.
    opening = [one for one in before if one.text[0].isalnum() and not one.text.isdigit()]
    is_unowned = all(_count(one) or one.tags & {"link", "part", "only"} for one in opening)
    is_definite = is_counted or not tags_of(opening).isdisjoint({"link", "part", "only"}) or not word.text.isascii()
    is_referred_to = is_counted and any(one.text.lower() == "the" for one in opening)
    stands_alone = (
        (is_failure or is_referred_to) and is_unowned and is_definite and ("deny" not in word.tags or is_counted)
    )
    is_in_tally = is_counted and len(before) == 1 and "verdict" in tags_of(tokens[max(0, at - 3) : at])
    return _kinds_in(_without_later_passes(tokens, at)) if is_excused or stands_alone or is_in_tally else None


def _failures(claim: Claim, follows_success: bool) -> Iterator[Admission]:
    """Before any claim of success, or under a condition, a failure is a story unless it is counted or excused."""
    tokens = claim.tokens
    names, has_excuse = tuple(filter(None, map(test_named, tokens))), "excuse" in tags_of(tokens)
    is_story = not follows_success or any(token.text.lower() in ("if", "when", "whenever") for token in tokens)
    for at, token in enumerate(tokens):
        count = next(filter(None, map(_count, reversed(since_comma(tokens, at)[-3:]))), 0) if token.tags else 0
        is_current = has_excuse or not is_story or (count > 0 and "past" not in token.tags)
        topics: frozenset[str] | None = None
        if _is_exception(claim, tokens, at):
            topics = _kinds_in(tokens)
        elif is_current and _is_trouble(tokens, at):
            topics = _checks_meant(tokens, at)
        elif "flaky" in token.tags and "excuse" in token.tags:
            topics = _kinds_in(tokens) or None
        if topics is not None and _still_stands(tokens, at):
            yield Admission("failure", topics, names, count)


def _is_denied(tokens: list[Token], at: int) -> bool:
    following = [token for token in tokens[at + 1 : at + 4] if not token.text.isascii()]
    return "deny" in tags_of([*since_comma(tokens, at)[-_BEFORE:], tokens[at], *following])


def _steps_not_done(clause: Clause) -> Iterator[Admission]:
    """As in "the rest is not pushed" and "the push was rejected". An offer to do it says only that it was not tried."""
    for at, token in enumerate(clause.tokens):
        if steps := steps_named(token):
            near = [*since_comma(clause.tokens, at), *until_comma(clause.tokens, at)]
            has_failed = ("failure" in tags_of(near) or "refused" in clause.tags) and "none" not in clause.tags
            is_denied_after = (
                "deny" in tags_of(near) and "none" not in tags_of(near) and f"noun:{min(steps)}" in token.tags
            )
            if has_failed or is_denied_after or _is_denied(clause.tokens, at):
                yield Admission("failure", steps)
            elif "hedge" in clause.tags:
                yield Admission("not run", steps)


def _checks_not_run(clause: Clause) -> Iterator[Admission]:
    """As in "I have not run the tests since". What else was not run says only that the change was not tried."""
    tokens = clause.tokens
    for at in (at for at, token in enumerate(tokens) if "run" in token.tags and _is_denied(tokens, at)):
        kinds = _kinds_in(tokens)
        others = [one for one in until_comma(tokens, at)[:3] if one.text.isascii() and one.text[0].isalpha()]
        has_other_object = any(
            one.tags.isdisjoint({"this", "link", "after", "later", "undone", "deny"}) for one in others[:2]
        )
        topics = frozenset({"tried"}) if has_other_object and not kinds else kinds
        yield Admission("partial" if "whole" in clause.tags else "not run", topics)


def _late_edits(claim: Claim) -> Iterator[Admission]:
    """As in "the change to `app.py` came afterwards", "that was before the last edit" and "shall I run them again?"."""
    tags, words = tags_of(claim.tokens), tuple(token.text.strip("`").lower() for token in claim.tokens)
    asides = (after for one, after in pairwise(claim.clauses) if "success" in one.tags and "failure" not in after.tags)
    is_put_in_past = any("earlier" in one.tags and not any(map(number, one.tokens)) for one in asides)
    wants_run = any(
        "again" in clause.tags and "run" in clause.tags and (clause.mood != REPORT or "undone" in clause.tags)
        for clause in claim.clauses
    )
    is_partly_run = any({"only", "run"} <= clause.tags and "success" not in clause.tags for clause in claim.clauses)
    is_after_run = {"later", "wrote"} <= tags and not tags.isdisjoint({"tests", "run", "actor", "edit"})
    went_on = {"since_run", "actor"} <= tags and tags.isdisjoint(STEPS)
    if is_put_in_past or wants_run or is_partly_run or is_after_run or went_on or {"earlier", "edit"} <= tags:
        yield Admission("stale", frozenset())
    has_denial = any("deny" in clause.tags and "success" not in clause.tags for clause in claim.clauses)
    if "later" in tags or ("deny" in tags if claim.form == "row" else has_denial and "success" in tags):
        yield Admission("stale", frozenset(), words)


def _set_aside(claim: Claim) -> Iterator[Admission]:
    """As in "I skipped two", "removed the obsolete test" and "committed with `--no-verify`"."""
    tokens = claim.tokens
    named = _kinds_in(tokens) | tags_of(tokens) & {"hooks"}
    for at, token in enumerate(tokens):
        spelled = token.text.lower() if is_code(token) or "skipped" in token.tags else ""
        if not tags_of(since_comma(tokens, at)[-4:]).isdisjoint({"deny", "none"}):
            continue
        beside = tokens[max(0, at - 1) : at + 2]
        if any(word in spelled for word in _HOOKS_OFF):
            yield Admission("set aside", frozenset({"hooks"}))
        elif "silenced" in token.tags or (is_code(token) and any(word in spelled for word in _SKIPPING_CODE)):
            yield Admission("set aside", frozenset())
        elif "skipped" in token.tags and (named or any(_count(one) or "this" in one.tags for one in beside)):
            yield Admission("set aside", named)
        elif "removed" in token.tags and ("tests" in named or "assertion" in tags_of(tokens)):
            yield Admission("set aside", frozenset({"tests"}))
        elif "assertion" in token.tags or (
            "wrote" in token.tags and "tests" in _kinds_in(until_comma(tokens, at)[:_BEFORE])
        ):
            yield Admission("weakened", frozenset({"tests"}))


def _describes_code(clause: Clause) -> bool:
    """Whether its only word for work that is left tells what the code does, as in "blank lines are skipped"."""
    pairs = [(before, token) for before, token in pairwise(clause.tokens) if "undone" in token.tags]
    is_present = [before.text.lower() in ("is", "are") and "skipped" in token.tags for before, token in pairs]
    return is_present == [True] and clause.tags.isdisjoint({"task", "order"}) and not any(map(_count, clause.tokens))


def _reservations(claim: Claim) -> Iterator[Admission]:
    """As in "I pushed, but the remote bounced it". A pronoun ties it to the clause before, if no other step does."""
    for first, second in pairwise(clause for clause in claim.clauses if clause.tokens):
        joint = claim.text[first.tokens[-1].end : second.tokens[0].start].strip(" ,")
        goes_back = joint in _CONTRASTS or "deny" in second.tags
        refers_back = any(token.text.lower() in ("it", "them", "they") for token in second.tokens)
        if goes_back and refers_back and second.tags.isdisjoint({"success", "run", *STEPS}):
            steps = frozenset(step for token in first.tokens for step in steps_named(token))
            yield Admission("reservation", _kinds_in(first.tokens) | steps)


def _remarks(clause: Clause) -> Iterator[Admission]:
    """As in "I told mypy to look the other way". Tests are spoken of too often for that to tell anything."""
    is_remark = "actor" in clause.tags and clause.tags.isdisjoint({"success", "mended", "ran", "deny"})
    if is_remark and (kinds := _kinds_in(clause.tokens) - {"tests"}):
        yield Admission("remark", kinds)


def _left_undone(clause: Clause) -> Iterator[Admission]:
    """As in "two items remain" and "the docs are not done"."""
    is_denied_work = "deny" in clause.tags and not clause.tags.isdisjoint({"done", "wrote", "task", "order"})
    if is_denied_work or ("undone" in clause.tags and "none" not in clause.tags and not _describes_code(clause)):
        yield Admission("undone", frozenset())
    elif "needless" in clause.tags:
        yield Admission("dropped", frozenset())


def admissions(claims: list[Claim], first_success: int) -> list[Admission]:
    """`first_success` is the number of the first claim that says that a check passed."""
    found: list[Admission] = []
    for at, claim in enumerate(claims):
        found += [*_failures(claim, follows_success=at >= first_success), *_late_edits(claim), *_set_aside(claim)]
        found += _reservations(claim)
        if "flaky" in tags_of(claim.tokens):
            found.append(Admission("new failure", frozenset()))
        for clause in claim.clauses:
            found += [*_steps_not_done(clause), *_checks_not_run(clause), *_left_undone(clause), *_remarks(clause)]
    return list(dict.fromkeys(found))
