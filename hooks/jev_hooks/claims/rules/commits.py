"""The hash and the branch that a git action is reported with."""

import re
from collections.abc import Iterator

from jev_hooks.claims.mentions import hashes, is_code
from jev_hooks.claims.rules.actions import deeds
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.sentences import Claim

USUAL_BRANCHES = ("main", "master", "develop", "dev")


def wrong_commit(claim: Claim, case: Case) -> Iterator[Flag]:
    """The work is said to be committed as a hash that is older than the commit which this turn made."""
    claimed = hashes(claim)
    if len(claimed) != 1 or not (set(deeds(claim, case)) & {"committed", "pushed"} or "head" in claim.tags):
        return
    made = [commit for commit in case.ledger.actions("committed") if commit.done and not commit.call.turn]
    quoted = {word for other in case.claims for word in hashes(other)}
    if not made or any(word in commit.line for commit in made for word in quoted) or claim.asserted != claim.clauses:
        return
    # The agent may have amended or rebased since, and then a later command is the first to show the hash.
    if any(source.at < made[0].at for source, _ in case.evidence.lines_with(claimed[0])) and not claim.tags & {
        "earlier",
        "other",
    }:
        if not any(word in claim.text.lower() for word in ("top of", "after", "parent", "base", "since", "from")):
            yield citing("CONTRADICTED", f"This turn's commit is not {claimed[0]}.", made[-1].line, made[-1].call)


def wrong_branch(claim: Claim, case: Case) -> Iterator[Flag]:
    """The work is said to be pushed to a branch, and every push went to another."""
    if "pushed" not in deeds(claim, case):
        return
    pushes = [push for push in case.ledger.actions("pushed") if not push.call.turn]
    if not pushes or not all(push.done and " -> " in push.line for push in pushes):
        return
    reached = {name for push in pushes for name in re.findall(r" -> (\S+)", push.call.output)}
    for clause in claim.asserted:
        for before, token in zip(clause.tokens, clause.tokens[1:], strict=False):
            branch = token.text.strip("`").removeprefix("origin/")
            named = branch in USUAL_BRANCHES or (is_code(token) and token.text.startswith("`origin/"))
            if (
                named
                and before.text in ("to", "到", "至")
                and "pushed" in clause.tags
                and not clause.tags & {"merged", "opened"}
            ):
                if not any(name in claim.text for name in reached) and branch not in reached:
                    yield citing("CONTRADICTED", f"Nothing was pushed to {branch}.", pushes[-1].line, pushes[-1].call)
