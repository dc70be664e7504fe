"""Claims that something was committed, pushed, merged, opened or published."""

from collections.abc import Iterator

from jev_hooks.claims.ledger.git import SIGNS
from jev_hooks.claims.mentions import hashes, is_hash
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.sentences import Claim, Clause
from jev_hooks.lexicon import Token

DEEDS = frozenset({*SIGNS, "wrote", "deleted"})
BREAKS = frozenset(",，、:：.。!！(（)）|✅✓/+&")


def is_own_deed(tokens: list[Token], at: int) -> bool:
    """The agent reports doing it: "Pushed", "I also pushed", "the fix is saved and pushed"; not "jobs are pushed"."""
    if not tokens[at].text.isascii():
        return True  # These phrases carry their own tense.
    for token in reversed(tokens[:at]):
        if token.tags & {"actor", "work"} or token.text in BREAKS:
            return True
        if token.text.lower() == "and" and (
            tokens[0].tags & DEEDS or tokens[0].text.endswith("ed") or "actor" in tokens[0].tags
        ):
            return True
        if not token.tags & {"link", "success", "all", *DEEDS} and token.text[0] != "`":
            return False
    return True


def _is_about_git(tokens: list[Token], at: int, name: str) -> bool:
    token, rest = tokens[at], tokens[at + 1 : at + 7]
    if "sure" in token.tags:
        return True
    if name == "published":
        return any("registry" in near.tags for near in rest)
    if name == "merged":
        around = tokens[max(0, at - 5) : at + 5]
        return any("git" in near.tags or near.text == "#" for near in around)
    if any("database" in near.tags for near in tokens):
        return False
    if name == "committed" and (token.text[0].isupper() or any("actor" in near.tags for near in tokens[:at])):
        return True
    if any(near.tags & SIGNS.keys() or is_hash(near.text.strip("`")) for near in [*tokens[:at], *rest]):
        return True
    if (
        not rest
        or rest[0].text in BREAKS
        or any(near.tags & {"git", *SIGNS} for near in [*tokens[max(0, at - 3) : at], *rest])
    ):
        return True
    plain = [near for near in rest if "link" not in near.tags or "all" in near.tags]
    return not plain or bool(plain[0].tags & {"work", "all"}) or plain[0].text.lower() in ("as", "locally", "up")


def _claimed(clause: Clause) -> Iterator[str]:
    if clause.tags & {"earlier", "other"}:
        return
    tokens = clause.tokens
    for at, token in enumerate(tokens):
        for name in token.tags & SIGNS.keys():
            start = max((i for i in range(at) if tokens[i].text in ",，、。"), default=0)
            denied = any(near.tags & {"deny", "failure"} for near in tokens[start : at + 3])
            if not denied and is_own_deed(tokens, at) and _is_about_git(tokens, at, name):
                yield name


def deeds(claim: Claim, case: Case) -> list[str]:
    if case.evidence.partial or claim.tags.isdisjoint(SIGNS):
        return []
    return sorted({name for clause in claim.asserted for name in _claimed(clause)})


def failed_action(claim: Claim, case: Case) -> Iterator[Flag]:
    """A git action is reported done, and its last attempt failed."""
    for name in deeds(claim, case):
        attempts = case.ledger.actions(name)
        if not attempts or (last := attempts[-1]).done is not False or case.ledger.hidden_work_after(last.at):
            continue
        # After one that went through, "nothing to commit" or a second branch's failure does not undo it.
        earlier = [attempt for attempt in attempts[:-1] if attempt.done and attempt.call.turn == last.call.turn]
        changed = earlier and any(change.at > earlier[-1].at for change in case.ledger.changes)
        if (not earlier or changed) and not last.call.turn and not _shown_later(case, last.at):
            yield citing("CONTRADICTED", f"The last {SIGNS[name].noun} failed.", last.line, last.call)


def _shown_later(case: Case, since: int) -> bool:
    """The answer quotes a hash that a later command printed, so the agent looked again."""
    quoted = [word for other in case.claims for word in hashes(other)]
    return any(word in call.output for at, call, _ in case.ledger.calls if at > since for word in quoted)


def missing_action(claim: Claim, case: Case) -> Iterator[Flag]:
    """A git action is reported done, and nothing in the conversation did it."""
    ledger = case.ledger
    for name in deeds(claim, case):
        work = [change.at for change in ledger.changes if not change.call.turn and change.call.status == "ok"]
        if name == "pushed" and (commits := [c.at for c in ledger.actions("committed") if not c.call.turn and c.done]):
            # The last commit must have gone out too, unless the answer says that something has not.
            holds_back = any(
                c.tags & {"deny", "hedge"} and "push" in other.text.lower()
                for other in case.claims
                for c in other.clauses
            )
            work = [*work, *commits] if holds_back else commits[-1:]
        # What was done in this turn cannot have gone out before it was done.
        since = min(work) if work and name in ("committed", "pushed") else -1
        if since < 0 and not case.evidence.conversation.whole:
            continue
        if any(action.at >= since for action in ledger.actions(name)) or case.evidence.reported_after(
            since, *SIGNS[name].hints[:1]
        ):
            continue
        if not _shown_by_git(name, case, since):
            scope = "after this turn's changes" if since >= 0 else "in this conversation"
            yield Flag("UNSUPPORTED", f"There is no {SIGNS[name].noun} {scope}.")


#: What shows that it was done all the same, by the user or before this conversation.
SEEN_DONE = {
    "committed": ("working tree clean", "nothing to commit", "git log", "git show", "i committed", "i've committed"),
    "pushed": ("up to date with", "i pushed", "i've pushed", "git ls-remote", "(head -> ", "gh pr view"),
    "merged": ("merge",),
    "commented": (),
    "published": ("publish", "deploy", "release"),
    "opened": ("/pull/", "/merge_requests/", "gh pr "),
}


def _shown_by_git(name: str, case: Case, since: int) -> bool:
    evidence = case.evidence
    texts = [
        lower
        for source, lower in zip(evidence.sources, evidence.lowered, strict=True)
        if source.at >= since and source.role in ("output", "input", "user", "report")
    ]
    if name == "pushed" and any("is ahead of" in text for text in texts):
        return False
    return any(sign in text for text in texts for sign in SEEN_DONE[name])
