"""Where a claim speaks of the work as a whole: that it is done, was tried, or did not cause a failure."""

from collections.abc import Iterator

from jev_hooks.claims.assertions.claims import REPORT, Claim
from jev_hooks.claims.assertions.model import Finished, HooksPassed, Inherited, Tried
from jev_hooks.claims.assertions.steps import is_own_step
from jev_hooks.claims.assertions.tokens import COMMAS, directness_of, kinds_of, number, since_comma, test_named
from jev_hooks.text.lexicon import Token, tags_of

#: How many words may say which tasks are meant: "all five clean-up tasks".
_TASK_WORDS = 4
#: A change can bring an old one of these to light, in a test that passed before.
_FAULTS_IN_CODE = ("bug", "bugs", "defect", "flaw", "race")


def _is_denied(tokens: list[Token], at: int) -> bool:
    following = [token for token in tokens[at + 1 : at + 3] if not token.text.isascii()]
    return "deny" in tags_of([*since_comma(tokens, at)[-6:], *following])


def _extent(subject: list[Token]) -> Finished | None:
    """What is said to be done, from the words of its subject or object."""
    words = [token for token in subject if token.text[0].isalnum()]
    tags, others = tags_of(words), [word for word in words if not word.tags & {"link", "all", "actor"}]
    if "task" in tags_of(others[-1:]) and len(others) <= _TASK_WORDS and "part" not in tags_of(words[:1]):
        return Finished("all" if "all" in tags else "plain")
    if all(number(word) or "part" in word.tags for word in others) and "all" in tags:
        return Finished("all")
    return None if others else Finished("plain")


def _phrase_after(tokens: list[Token], at: int) -> list[Token]:
    rest = tokens[at + 1 : at + 2 + 2 * _TASK_WORDS]
    ends = (index for index, token in enumerate(rest) if not token.text[0].isalnum() or "after" in token.tags)
    return rest[: next(ends, len(rest))]


def work_finished(claim: Claim) -> Iterator[Finished]:
    """A list item or a table row speaks only of itself."""
    for clause in claim.reports if claim.form in ("prose", "label", "heading") else ():
        tokens = clause.tokens
        for at, token in enumerate(tokens):
            if token.tags.isdisjoint({"ready", "done"}) or _is_denied(tokens, at):
                continue
            if "ready" in token.tags or "sure" in token.tags:
                yield Finished("ready" if "ready" in token.tags else "all")
            elif finished := _extent([*since_comma(tokens, at), *_phrase_after(tokens, at)]):
                yield finished


def _is_said_of_the_work(tokens: list[Token], at: int) -> bool:
    """As in "tested it by hand" and "fixed and verified", and not in "verified that the name is unused"."""
    following = _phrase_after(tokens, at)
    is_paired = at > 1 and tokens[at - 1].text in ("and", "&", "+") and bool(tokens[at - 2].tags & {"mended", "done"})
    if is_paired:
        return not following or "manner" in following[0].tags
    near = tags_of([*tokens[max(0, at - 1) : at], *tokens[at + 1 : at + 6]])
    is_its_object = bool(following) and bool(tags_of(following[:2]) & {"this", "works"})
    is_its_object |= {"this", "works"} <= tags_of(following[:4])  # As in "verified that the fix works".
    names_the_fix = any(token.text.lower() in ("fix", "fixes") for token in following[:2])
    is_testing = "manner" in near or "works" in near or names_the_fix or tokens[at].text.lower() == "tested"
    return is_own_step(tokens, at) and is_testing and (is_its_object or "manner" in near)


def work_tried(claim: Claim) -> Iterator[Tried]:
    for clause in claim.reports:
        tokens = clause.tokens
        for at, token in enumerate(tokens):
            is_meant = "tried" in token.tags and ("sure" in token.tags or _is_said_of_the_work(tokens, at))
            if is_meant and not _is_denied(tokens, at) and "reading" not in clause.tags:
                yield Tried(directness_of(claim, tokens))


def _says_hooks_passed(tokens: list[Token], at: int) -> bool:
    """In "tests for the new hooks pass" it is the tests that pass."""
    before, after = since_comma(tokens, at)[-4:], tokens[at + 1 : at + 5]
    after = after[: next((index for index, token in enumerate(after) if token.text in COMMAS), len(after))]
    near = tags_of([*before, *after])
    is_subject = "hooks" in tokens[at].tags and "within" not in tags_of(before)
    return is_subject and bool(near & {"success", "ran"}) and "deny" not in near


def hooks_passed(claim: Claim) -> Iterator[HooksPassed]:
    for clause in claim.reports:
        if "hooks" in clause.tags and any(_says_hooks_passed(clause.tokens, at) for at in range(len(clause.tokens))):
            yield HooksPassed(directness_of(claim, clause.tokens))


def _calls_failure_old(tokens: list[Token], at: int) -> bool:
    """In "two pre-existing tests now fail" it is the tests that are old."""
    following = tokens[at + 1 : at + 3]
    is_said_of_tests = "tests" in tags_of(following[:1]) and not any(
        one.text.startswith("failure") for one in following
    )
    is_said_of_code = any(token.text in _FAULTS_IN_CODE for token in following[:1])
    return "inherited" in tokens[at].tags and not (is_said_of_tests or is_said_of_code) and not _is_denied(tokens, at)


def failures_inherited(claim: Claim) -> Iterator[Inherited]:
    """Such a clause is about another time by its nature."""
    tokens = claim.tokens
    if claim.mood != REPORT or not {"inherited", "failure"} <= tags_of(tokens):
        return
    kinds = {kind for token in tokens for kind in kinds_of(token)}
    for clause in claim.clauses if "tests" in kinds or not kinds else ():
        is_asserted = clause.mood in (REPORT, "about another time or state")
        if is_asserted and any(_calls_failure_old(clause.tokens, at) for at in range(len(clause.tokens))):
            yield Inherited(tuple(filter(None, map(test_named, tokens))))
