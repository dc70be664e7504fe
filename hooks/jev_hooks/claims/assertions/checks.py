"""Where a claim says that a check passed, or that a command was run."""

import re
from collections.abc import Iterator

from jev_hooks.claims.assertions.claims import REPORT, Claim
from jev_hooks.claims.assertions.model import CommandRun, Directness, Passed, Printed
from jev_hooks.claims.assertions.phrases import POSSESSIVES, NounPhrase, subject_after, subjects_before
from jev_hooks.claims.assertions.tokens import COMMAS, directness_of, is_code, kinds_of, number, since_comma, test_named
from jev_hooks.text.lexicon import Token, has_kana, tags_of

#: In Chinese and Japanese: what may follow a success word besides a verb ending, and the endings that make it
#: a goal, a habit or a noun instead ("通過させる").
_COMPLETIONS = ("了", "済", "確", "完")
_NOT_REPORTS = ("さ", "時", "す", "の", "ら", "れ")
#: How many tokens after a success word may still qualify it.
_REACH = 7


def _ends_statement(following: list[Token]) -> bool:
    """What follows a success word shows that it reports an outcome, and is not "passes the port"."""
    if not following:
        return True
    if [token.text for token in following[:2]] == [",", "then"]:  # A step of a process.
        return False
    first = following[0]
    if not first.text.isascii() and first.text[0].isalpha():
        phrase = following[: next((at for at, token in enumerate(following) if token.text in COMMAS), _REACH)]
        is_ending = has_kana(first.text[0]) or first.text in _COMPLETIONS or "link" in first.tags
        return is_ending and first.text not in _NOT_REPORTS and "deny" not in tags_of(phrase)
    if number(first):
        return "/" in first.text or len(following) == 1 or bool(following[1].tags & {"tests", "count"})
    return not is_code(first) and (not first.text[0].isalnum() or bool(first.tags & {"after", "success"}))


def _is_denied(tokens: list[Token], at: int) -> bool:
    """A denial reaches to a comma or an "and": "I did not touch the parser and all tests pass" has none."""
    before = since_comma(tokens, at)
    joints = [index for index, token in enumerate(before) if token.text == "and"]
    tags = tags_of(before[max(joints, default=0) :])
    return "deny" in tags or ("failure" in tags and "mended" not in tags and "none" not in tags)


def _count(subject: NounPhrase, before: list[Token], following: list[Token]) -> int:
    """The number of tests: one in the subject, or one that follows in brackets or with its unit."""
    words = [*before, *following[:4]]
    for at, token in enumerate(words):
        if not number(token):
            continue
        unit = words[at + 1 : at + 2]
        has_unit = "/" in token.text or any(
            word.tags & {"tests", "count", "verdict"} or word.text in ")）" for word in unit
        )
        if token in subject.known or (token in following and has_unit):
            return 0 if "about" in tags_of(words[max(0, at - 1) : at + 2]) else number(token)
    return 0


def _has_no_failure(following: list[Token]) -> bool:
    return any(
        "none" in word.tags and "failure" in tags_of(following[at + 1 : at + 2]) for at, word in enumerate(following)
    )


def _is_one_test(subject: NounPhrase) -> bool:
    return subject.head is not None and "single" in subject.head.tags and "all" not in tags_of(subject.known)


def _with_extent(passed: Passed, subject: NounPhrase, following: list[Token]) -> Passed:
    tags = tags_of([*subject.known, *filter(None, [subject.head])])
    named = test_named(subject.head) if subject.head else ""
    qualifiers = [word for word in subject.qualifiers if "tool" not in word.tags]  # "The Jest suite" is all of it.
    if len(qualifiers) < len(subject.qualifiers):
        qualifiers = [word for word in qualifiers if word.text not in POSSESSIVES]
    if named or qualifiers or "part" in tags or _is_one_test(subject):
        words = [word.text.strip("`").lower() for word in qualifiers if word.text.isascii() and not word.tags]
        return passed._replace(extent="part", about=(named,) if named else () if "part" in tags else tuple(words))
    if "existing" in tags:
        return passed._replace(extent="existing")
    if "whole" in tags | tags_of(following[:2]) or not {"./...", "--workspace"}.isdisjoint(passed.command.split()):
        return passed._replace(extent="whole")
    is_score = any("/" in word.text and number(word) for word in subject.known)
    return passed._replace(extent="all") if "all" in tags or is_score or _has_no_failure(following) else passed


def _is_less_than(some: Token, whole: Token) -> bool:
    if number(some) and number(whole):
        return number(some) < number(whole)
    is_quantity = "part" in some.tags or number(some) > 0
    return is_quantity and ("tests" in whole.tags or number(whole) > 0)


def _is_a_share(before: list[Token]) -> bool:
    """As in "30 of 31 tests", "30 out of the 31", "most of the tests" and "95% of the tests"."""
    words = [token for token in before[-8:] if token.text not in ("out", "the")]
    triples = list(zip(words, words[1:], words[2:], strict=False))
    if any((sign.text, joint.text) == ("%", "of") and some.text != "100" for some, sign, joint in triples):
        return True
    return any(joint.text == "of" and _is_less_than(some, whole) for some, joint, whole in triples)


def _said_of(
    subject: NounPhrase, directness: Directness, before: list[Token], following: list[Token]
) -> Iterator[Passed]:
    head = subject.head
    if any("/" in word.text and not number(word) for word in subject.known) or _is_a_share(before):
        return  # "80/84 passed" owns up to four failures.
    count = _count(subject, before, following)
    if head is None:
        earlier = next((kinds for word in reversed(before) if (kinds := kinds_of(word))), ())
        kinds = ("tests",) if count else earlier[:1] or ("checks",)
        directness = directness if earlier == kinds or _has_no_failure(following) else "loose"
    else:
        kinds = kinds_of(head)
        directness = "loose" if _is_one_test(subject) else directness
    tools = [word for word in [head, *subject.qualifiers] if word and "tool" in word.tags]
    quoted = [head] if head and is_code(head) and not test_named(head) else []
    command = next((word.text.strip("`") for word in quoted + tools), "")
    of_units = head is not None and "unit" in head.tags
    for kind in kinds:
        passed = Passed(kind, directness, number=count if kind == "tests" else 0, command=command, of_units=of_units)
        yield _with_extent(passed, subject, following)


def _by_success_word(tokens: list[Token], at: int, directness: Directness, earlier: list[Token]) -> Iterator[Passed]:
    word, before, following = tokens[at], tokens[:at], tokens[at + 1 : at + 1 + _REACH]
    directness = "loose" if "mark" in word.tags else directness
    subjects = []
    if kinds_of(word) and _ends_statement(following):
        subjects = [NounPhrase(word, [], [])]
    elif "success" in word.tags and _ends_statement(following):
        subjects = [subject for subject in subjects_before(before) if subject.head or _needs_no_head(subject, word)]
        subjects = subjects or _what_was_run(before) or _antecedent(word, before, earlier)
    if not subjects and "success_first" in word.tags and (found := subject_after(following)):
        opens = "verdict" in word.tags or not any(token.text[0].isalnum() for token in since_comma(tokens, at))
        subject, length = found
        following = following[length:]
        subjects = [subject] if opens and _ends_statement(following) and "goal" not in tags_of(before[-3:]) else []
    for subject in subjects:
        yield from _said_of(subject, directness, before, following)


def _what_was_run(before: list[Token]) -> list[NounPhrase]:
    """As in "I ran the whole suite again and it passes"."""
    ran = next((at for at, token in enumerate(before) if "ran" in token.tags), None)
    if ran is None or [token.text for token in before[-2:]] not in (["and", "it"], ["and", "they"], ["they're", "all"]):
        return []
    found = subject_after(before[ran + 1 :])
    return [found[0]] if found else [one for one in subjects_before(before[ran + 1 : -2]) if one.head][:1]


def _antecedent(word: Token, before: list[Token], earlier: list[Token]) -> list[NounPhrase]:
    """The tests that "they" stands for, as in "I moved the tests over. They pass."."""
    if "verdict" not in word.tags or not before or before[0].text.lower() != "they":
        return []
    last = max((at for at, token in enumerate(earlier) if "tests" in token.tags), default=None)
    is_plain = all("link" in token.tags for token in before)
    return list(subjects_before(earlier[: last + 1]))[:1] if is_plain and last is not None else []


def _needs_no_head(subject: NounPhrase, word: Token) -> bool:
    """As in "42 passed" and "everything is green"."""
    return "verdict" in word.tags and any("all" in token.tags or number(token) for token in subject.known)


def _by_absence_of_faults(tokens: list[Token], at: int, directness: Directness) -> Iterator[Passed]:
    """As in "no lint errors", "lint: 0 issues", "no regressions" or "型エラーなし"."""
    word, near = tokens[at], tokens[max(0, at - 2) : at]
    trailing = [token for token in tokens[at + 1 : at + 3] if not token.text.isascii()]
    if "none" not in tags_of([*near, *trailing]) or "part" in tags_of(near):
        return
    named = [kind for token in [*near[-1:], word] for kind in kinds_of(token)]
    if named and word.text != "warnings":
        yield Passed(named[0], directness)
    elif word.text == "regressions":
        yield Passed("tests", "loose", "no_worse")
    elif near and "none" in near[-1].tags and word.text != "warnings":
        before = tokens[: at - 1]
        if word.text == "failures" and before and before[-1].text in COMMAS:  # As in "61 tests, 0 failures".
            before, directness = before[:-1], "loose"
        for subject in subjects_before(before):
            yield from _said_of(subject, directness, [], []) if subject.head else ()


def passes(claim: Claim, previous: Claim | None) -> Iterator[Passed]:
    for passed in _passes(claim, previous):
        is_whole = passed.extent == "whole"
        yield passed._replace(sentence=frozenset(re.findall(r"[\w.-]*\w", claim.text.lower()))) if is_whole else passed


def _passes(claim: Claim, previous: Claim | None) -> Iterator[Passed]:
    for clause in claim.reports:
        tokens, directness = clause.tokens, directness_of(claim, clause.tokens)
        for at, token in enumerate(tokens):
            if "fault" in token.tags:
                yield from _by_absence_of_faults(tokens, at, directness)
            elif token.tags & {"success", "success_first"} and not _is_denied(tokens, at):
                yield from _by_success_word(tokens, at, directness, previous.tokens if previous else [])


def _command_in(tokens: list[Token]) -> str:
    """The text of a code span that has the form of a command: a program and a subcommand."""
    span = tokens[0].text.strip("`") if tokens and is_code(tokens[0]) else ""
    return span if re.match(r"[a-z][a-z-]* [a-z][a-z:-]*(?: |$)", span) else ""


def commands_run(claim: Claim) -> Iterator[CommandRun]:
    """As in "I ran `uv sync`" and "`terraform validate` passes"."""
    for clause in claim.reports:
        tokens = clause.tokens
        for at, token in enumerate(tokens):
            before, following = tokens[:at], tokens[at + 1 : at + 1 + _REACH]
            command = ""
            if "ran" in token.tags and (not before or "actor" in tags_of(before[-2:]) or not token.text.isascii()):
                command = _command_in(before[-1:] if has_kana(token.text) else following)
            elif "verdict" in token.tags and _ends_statement(following):
                command = _command_in(before[-1:])
            if command and not _is_denied(tokens, at):
                yield CommandRun(command)


def summaries_shown(claim: Claim) -> Iterator[Printed]:
    if claim.form == "code" and claim.mood == REPORT and any(map(str.isdigit, claim.text)):
        from jev_hooks.claims.programs.output import summaries

        shown = summaries(claim.text, "tests")
        if all(summary.result == "passed" for summary in shown):
            yield from (
                Printed(summary.line, summary.counts["passed"]) for summary in shown if "passed" in summary.counts
            )
