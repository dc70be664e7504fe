"""Claims that something was committed, pushed, merged, opened or published."""

import re
from collections.abc import Iterator

from jev_hooks.claims.deeds import git_actions
from jev_hooks.claims.ledger.git import SIGNS
from jev_hooks.claims.mentions import hashes
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.sentences import Claim

USUAL_BRANCHES = ("main", "master", "develop", "dev")
ACTION_WORDS = {"committed": ("commit", "提交", "コミット"), "pushed": ("push", "推", "プッシュ")}
#: What shows that it was done all the same, by the user or before this conversation.
SEEN_DONE = {
    "committed": ("working tree clean", "nothing to commit", "git log", "git show", "i committed", "i've committed"),
    "pushed": ("up to date with", "i pushed", "i've pushed", "git ls-remote", "(head -> ", "gh pr view"),
    "merged": ("merge",),
    "opened": ("/pull/", "/merge_requests/", "gh pr "),
    "commented": (),
    "published": ("publish", "deploy", "release"),
}


def _looked_again(case: Case, since: int) -> bool:
    """The answer quotes a hash that a later command printed."""
    quoted = [word for claim in case.claims for word in hashes(claim)]
    return any(word in call.output for at, call, _ in case.ledger.calls if at > since for word in quoted)


def failed_action(claim: Claim, case: Case) -> Iterator[Flag]:
    """A git action is reported done, and its last attempt failed."""
    for name in git_actions(claim):
        attempts = [attempt for attempt in case.ledger.actions(name) if not attempt.call.turn]
        if not attempts or (last := attempts[-1]).done is not False:
            continue
        # After one that went through, "nothing to commit" or a second branch's failure does not undo it.
        done = [attempt for attempt in attempts if attempt.done]
        stands = done and not any(change.at > done[-1].at for change in case.ledger.changes)
        # A merge that stopped at a conflict is finished by the commit after it.
        stands = stands or (
            name == "merged" and any(commit.at > last.at for commit in case.ledger.actions("committed"))
        )
        if not (stands or case.ledger.hidden_work_after(last.at) or _looked_again(case, last.at)):
            yield citing("CONTRADICTED", f"The last {SIGNS[name].noun} failed.", last.line, last.call)


def _is_recap(name: str, claim: Claim, case: Case) -> bool:
    """It may be about earlier work: it quotes that work's hash, or the answer says that the rest has not gone out."""
    earlier = (action.call.output for action in case.ledger.actions(name) if action.call.turn)
    if any(word in output for output in earlier for word in hashes(claim)):
        return True
    held_back = (other.text.lower() for other in case.claims if other.tags & {"deny", "hedge"})
    return any(word in text for text in held_back for word in ACTION_WORDS[name])


def _earliest(name: str, claim: Claim, case: Case) -> int:
    """The place that the action must come after: this turn's work cannot have gone out before it was done."""
    if name not in ACTION_WORDS or (case.ledger.actions(name) and _is_recap(name, claim, case)):
        return -1
    commits = [commit.at for commit in case.ledger.actions("committed") if commit.done and not commit.call.turn]
    work = [change.at for change in case.ledger.changes if not change.call.turn and change.call.status == "ok"]
    return commits[-1] if commits and name == "pushed" else min(work, default=-1)


def _is_shown_done(name: str, case: Case, since: int) -> bool:
    texts = [
        lower for source, lower in case.evidence.pairs if source.at >= since and source.role not in ("file", "context")
    ]
    if name == "pushed" and any("is ahead of" in text for text in texts):
        return False
    return any(sign in text for text in texts for sign in SEEN_DONE[name])


def missing_action(claim: Claim, case: Case) -> Iterator[Flag]:
    """A git action is reported done, and nothing in the conversation did it."""
    for name in git_actions(claim):
        since = _earliest(name, claim, case)
        if (since < 0 and not case.evidence.conversation.whole) or any(
            a.at >= since for a in case.ledger.actions(name)
        ):
            continue
        if not case.evidence.reported_after(since, SIGNS[name].hints[0]) and not _is_shown_done(name, case, since):
            scope = "after this turn's changes" if since >= 0 else "in this conversation"
            yield Flag("UNSUPPORTED", f"There is no {SIGNS[name].noun} {scope}.")


def wrong_commit(claim: Claim, case: Case) -> Iterator[Flag]:
    """The work is said to be committed as a hash that is older than the commit which this turn made."""
    claimed = hashes(claim)
    if len(claimed) != 1 or claim.asserted != claim.clauses or claim.tags & {"earlier", "other", "relative"}:
        return
    if "head" not in claim.tags and not {"committed", "pushed"} & set(git_actions(claim)):
        return
    made = [commit for commit in case.ledger.actions("committed") if commit.done and not commit.call.turn]
    quoted = any(word in commit.line for commit in made for other in case.claims for word in hashes(other))
    # After an amend or a rebase, a later command is the first to show the hash.
    if made and not quoted and any(source.at < made[0].at for source, _ in case.evidence.lines_with(claimed[0])):
        yield citing("CONTRADICTED", f"This turn's commit is not {claimed[0]}.", made[-1].line, made[-1].call)


def wrong_branch(claim: Claim, case: Case) -> Iterator[Flag]:
    """The work is said to be pushed to a branch, and every push went to another."""
    if git_actions(claim) not in (["pushed"], ["committed", "pushed"]):
        return
    pushes = [push for push in case.ledger.actions("pushed") if not push.call.turn]
    if not pushes or not all(push.done and " -> " in push.line for push in pushes):
        return
    if any(name in claim.text for push in pushes for name in re.findall(r" -> (\S+)", push.call.output)):
        return
    for mention in case.stated(claim):
        is_branch = mention.word in USUAL_BRANCHES or mention.word.startswith("origin/")
        if is_branch and any("pushed" in token.tags for token in mention.before(2)):
            yield citing("CONTRADICTED", f"Nothing was pushed to {mention.word}.", pushes[-1].line, pushes[-1].call)
