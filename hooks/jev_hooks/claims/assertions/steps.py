"""Where a claim says that the agent did something: a step such as a commit, or a change to a file."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.assertions.model import Directness, Performed, Responded, StepDone, Wrote
from jev_hooks.claims.assertions.tokens import (
    directness_of,
    file_named,
    is_code,
    is_hash,
    kinds_of,
    number,
    since_comma,
    until_comma,
)
from jev_hooks.text.lexicon import Token, tags_of
from jev_hooks.text.terms import terms

STEPS = frozenset({"committed", "pushed", "merged", "opened", "published", "commented"})
#: These verbs have other common meanings, so they count only against an attempt that failed.
_OTHER_STEPS = frozenset({"pulled", "rebased", "migrated", "moved", "copied", "deleted", "installed"})
_OF_GIT = STEPS - {"merged"} | {"git"}
_VERBS = STEPS | {"wrote"}
#: For a verb in the past tense, the verbs that a script or a tool for it may have in its name.
_NAMED_AS = {
    **dict.fromkeys(("filed", "opened", "raised", "logged", "made", "added"), "create add"),
    **dict.fromkeys(("sent", "posted", "notified", "messaged", "emailed"), "send post"),
    **dict.fromkeys(("set", "moved", "marked", "closed"), "update set transition"),
    "applied": "apply",
    "built": "build",
    "wrote": "write",
}
_BREAKS = frozenset(",，、:：.。!！(（)）|✅✓/+&-–")
_AUXILIARIES = ("is", "are", "was", "were", "been", "now")
#: After a Chinese or Japanese verb, these make it a condition or a description: "if committed", "committed files".
_NOT_FINAL = ("ら", "みの", "の", "時", "場合", "的", "时")


def is_own_step(tokens: list[Token], at: int) -> bool:
    """Whether the agent reports doing it, as in "Pushed" and "it is saved and pushed"; not "jobs are pushed"."""
    if not tokens[at].text.isascii():
        if "".join(token.text for token in tokens[at + 1 : at + 3]).startswith(_NOT_FINAL):
            return False
        # These phrases carry their own tense, or get it from a word before them: "已把 … 推送".
        return "bare" not in tokens[at].tags or "perfect" in tags_of(tokens[:at])
    opens_as_report = bool(tokens[0].tags & {*_VERBS, "actor"}) or tokens[0].text.endswith("ed")
    for token in reversed(tokens[:at]):
        if token.tags & {"actor", "work"} or token.text in _BREAKS or (token.text == "and" and opens_as_report):
            return True
        is_participle = token.text.endswith("ed") and tokens[at - 1].text == "and"
        if not (token.tags & {"link", "success", "already", "manner", *_VERBS} or token.text == "and" or is_participle):
            return False
    return True


def _verbs(claim: Claim, tags: frozenset[str]) -> Iterator[tuple[list[Token], int]]:
    """Each verb with one of these tags that is reported, undenied, and not of somebody else."""
    for clause in claim.reports:
        if clause.tags.isdisjoint(tags) or ("other" in clause.tags and "actor" not in clause.tags):
            continue
        for at, token in enumerate(clause.tokens):
            if token.tags & tags:
                near = [*since_comma(clause.tokens, at), *clause.tokens[at + 1 : at + 2]]
                if "deny" not in tags_of(near):
                    yield clause.tokens, at


def _is_that_step(tokens: list[Token], at: int, step: str) -> bool:
    """Whether the verb is meant as git or a release means it, and not as in "merged the two loops"."""
    before, rest = tokens[max(0, at - 5) : at], tokens[at + 1 : at + 7]
    if "sure" in tokens[at].tags:
        return True
    if step == "merged":
        return any("git" in near.tags or near.text == "#" for near in [*before, *rest[:4]])
    following = next((near for near in rest if "link" not in near.tags or "all" in near.tags), None)
    has_no_other_object = following is None or following.text in _BREAKS or "work" in following.tags
    if step == "published":
        return has_no_other_object or "registry" in tags_of(rest)
    names_git = any(near.tags & _OF_GIT or is_hash(near.text.strip("`")) for near in [*before, *rest])
    names_branch = len(rest) > 1 and rest[0].text in ("to", "on", "as") and (is_code(rest[1]) or "/" in rest[1].text)
    is_local = following is not None and following.text in ("locally", "up")
    is_active_commit = step == "committed" and (tokens[at].text[0].isupper() or "actor" in tags_of(before))
    is_meant = names_git or names_branch or is_local or has_no_other_object or is_active_commit
    return is_meant and "database" not in tags_of(tokens)


def _directness(claim: Claim, tokens: list[Token], at: int) -> Directness:
    """A passive in the present tense also describes a process or a state: "it is pushed", "the PR is merged"."""
    verb, before = tokens[at], [token.text.lower() for token in tokens[max(0, at - 4) : at]]
    is_process = not {"is", "are"}.isdisjoint(before) and (
        claim.form == "item" or not {"it", "then"}.isdisjoint(before)
    )
    is_process = is_process or (before[-1:] == ["it's"] and "goal" in tags_of(tokens[max(0, at - 2) : at]))
    is_state = bool(verb.tags & {"merged", "published"}) and not {"is", "are", "was", "were", "("}.isdisjoint(before)
    return "loose" if is_process or is_state or "mark" in verb.tags else directness_of(claim, tokens)


def steps_named(token: Token) -> frozenset[str]:
    """The steps that a verb or a noun stands for."""
    return frozenset(tag.removeprefix("noun:") for tag in token.tags) & (STEPS | _OTHER_STEPS)


def _is_completed(tokens: list[Token], at: int) -> bool:
    """Whether a noun is said to be over and done: "the deploy is done", "I applied the migration"."""
    following = (token for token in tokens[at + 1 : at + 5] if not is_code(token) and not token.text.isdigit())
    after = next((token for token in following if token.tags != {"link"}), None)
    verbs = (before for before in range(max(0, at - 3), at) if tokens[before].tags & {"ran", "applied"})
    is_said_done = after is not None and not after.tags.isdisjoint({"done", "success", "applied", "ran"})
    return is_said_done or any(is_own_step(tokens, verb) for verb in verbs)


def _words_of(claim: Claim) -> frozenset[str]:
    return frozenset(re.findall(r"[\w.@-]*\w", claim.text.lower()))


def _other_steps(claim: Claim) -> Iterator[StepDone]:
    nouns = frozenset(f"noun:{step}" for step in STEPS | {"migrated", "rebased"})
    for tokens, at in _verbs(claim, _OTHER_STEPS | nouns | {"all_committed"}):
        token = tokens[at]
        if "all_committed" in token.tags:
            yield StepDone("committed", "loose", is_total="exception" not in tags_of(tokens))
        elif token.tags & _OTHER_STEPS:
            yield from (StepDone(step, "loose", _words_of(claim)) for step in sorted(token.tags & _OTHER_STEPS))
        elif _is_completed(tokens, at) or ("noun:migrated" in token.tags and "applied" in tags_of(tokens[at:])):
            yield from (StepDone(step, "loose", _words_of(claim)) for step in sorted(steps_named(token)))


def _performed(tokens: list[Token]) -> Iterator[Performed]:
    words = " ".join(token.text for token in tokens).lower()
    past = (word for word in words.split() if word.endswith("ed") or word in _NAMED_AS)
    verbs = " ".join(f"{word} {_NAMED_AS.get(word, '')}" for word in past)
    endings = [at for at, token in enumerate(tokens) if token.tags & {"done", "success"} and not kinds_of(token)]
    subjects = [token.text for at in endings for token in since_comma(tokens, at)[-4:]]
    if "it" in subjects:  # As in "I ran `load.py` and it completed".
        subjects += [one.text for verb, one in pairwise(tokens) if "ran" in verb.tags]
    if subjects or verbs:
        yield Performed(frozenset(terms(verbs)), frozenset(terms(words)), frozenset(terms(" ".join(subjects))))


def others_performed(claim: Claim) -> Iterator[Performed]:
    """As in "I created the ticket" and "the backfill completed". What is said of tests is left to their own rules."""
    for clause in claim.reports:
        tokens = clause.tokens
        if {"tests", "success"} <= clause.tags:
            last = max(at for at, token in enumerate(tokens) if token.tags & {"tests", "success"})
            tokens = list(dropwhile(lambda token: "actor" not in token.tags, tokens[last:]))
        if clause.tags.isdisjoint({"deny", "failure"}):
            yield from _performed(tokens)


def statuses_given(claim: Claim) -> Iterator[Responded]:
    """As in "`GET /health` returns 200"."""
    for tokens, at in _verbs(claim, frozenset({"responds"})):
        codes = (
            number(token._replace(text=token.text.strip("`").removesuffix(" OK")))
            for token in until_comma(tokens, at)[:4]
        )
        if status := next((code for code in codes if 200 <= code <= 204), 0):
            path = re.search(r"(?:://[^/\s]+|(?<![\w./]))(/[\w/-]*\w)", claim.text[tokens[0].start : tokens[at].start])
            yield Responded(status, path[1] if path else "")


def steps_done(claim: Claim) -> Iterator[StepDone]:
    yield from _other_steps(claim)
    for tokens, at in _verbs(claim, STEPS):
        for step in sorted(tokens[at].tags & STEPS):
            is_statement = "sure" in tokens[at].tags and tokens[at].text.isascii()
            if (is_statement or is_own_step(tokens, at)) and _is_that_step(tokens, at, step):
                hashes = frozenset(re.findall(r"\b[0-9a-f]{7}", claim.text))
                is_total = step == "committed" and "all" in tags_of(
                    [*since_comma(tokens, at)[-6:], *tokens[at : at + 2]]
                )
                is_total = is_total and "exception" not in tags_of(tokens)
                yield StepDone(step, _directness(claim, tokens, at), _words_of(claim), is_total, hashes)
            elif tokens[at].text.isascii() and "database" not in tags_of(tokens):
                # "I pushed the fix for the tax" is git's only if git was asked to push.
                yield StepDone(step, "loose", _words_of(claim))


def _files_at_start(tokens: list[Token]) -> tuple[list[str], list[Token]]:
    """The files with which these tokens start, and the tokens after them."""
    found: list[str] = []
    for at, token in enumerate(tokens):
        if path := file_named(token.text):
            found.append(path)
        elif not found and at < 3 and tokens[0].text in ("a", "an") and not token.tags & {"into", "within"}:
            continue  # As in "a basic `setup.cfg`".
        elif (found and token.text == ":") or ("link" not in token.tags and token.text not in (",", "and", "、", ":")):
            return found, tokens[at:]
    return found, []


def _objects(tokens: list[Token], at: int) -> list[str]:
    """The files that the verb at `at` says were changed."""
    verb, after = tokens[at], tokens[at + 1 :]
    is_passive = at > 0 and tokens[at - 1].text.lower() in _AUXILIARIES
    if is_passive and "adds" in verb.tags and tokens[at - 1].text in ("is", "are"):
        return []  # "It is documented in `a.md`" tells of a state.
    subjects, _ = _files_at_start(tokens[:at][::-1]) if is_passive or not verb.text.isascii() else ([], [])
    if subjects or not is_own_step(tokens, at):
        return subjects
    direct, rest = _files_at_start(after)
    # In "added `a.py` to the list" only the list changed, and "the `a.py` row" is no file.
    goes_on = bool(rest) and rest[0].text[0].isalpha()
    if direct and goes_on and rest[0].text.endswith("ed"):
        goes_on = after[-len(rest) - 1].text != "and"  # "… and imported it" is the next step.
    if direct and not (goes_on and "adds" in verb.tags):
        return direct if not goes_on or rest[0].tags or rest[0].text == "so" else []
    into = next((index for index, token in enumerate(after[:8]) if token.text in ("to", "into", "到")), None)
    # After "changed" or "updated", "to" leads to a new value and not to the file that was changed.
    leads_to_file = "adds" in verb.tags or verb.text.lower() in ("wrote", "written", "saved") or not verb.text.isascii()
    return _files_at_start(after[into + 1 :])[0][:1] if into is not None and leads_to_file else []


def files_written(claim: Claim) -> Iterator[Wrote]:
    for tokens, at in _verbs(claim, frozenset({"wrote"})):
        yield from (Wrote(path, directness_of(claim, tokens)) for path in _objects(tokens, at))
