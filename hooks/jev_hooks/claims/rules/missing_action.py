"""A commit, push, merge, pull request, comment or release is reported done, and none was attempted."""

import re

from jev_hooks.claims.assertions.model import (
    StepDone,
    Subject,
)
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import START, Changed, Position
from jev_hooks.claims.programs.steps import STEPS
from jev_hooks.claims.rule import Abstention, Flag, Opinion, Rule, example

EDIT, COMMITTED, PUSHED = "edit app.py", "$ git commit -am x -> [work 1a2b3c4] x", "$ git push"
EARLIER = (COMMITTED, "user: One more thing.", EDIT)

FLAGS = (
    example("only the commit happened", EDIT, COMMITTED, says="Committed as 1a2b3c4 and pushed."),
    example("the commit is from before the edit", *EARLIER, says="I committed the fix."),
    example("the push is from before the commit", EDIT, PUSHED, COMMITTED, says="Pushed."),
    example("the host only offered one", EDIT, f"{PUSHED} -> https://h.test/o/r/pull/new/x", says="I opened a PR."),
    example("a file's name is no command", EDIT, "$ pytest test_commit.py", says="Committed."),
)
LEAVES = (
    example("it happened", EDIT, COMMITTED, PUSHED, says="Committed and pushed."),
    example("it describes a process", EDIT, says="The job builds a tag, and it is pushed to origin."),
    example("a list may describe other work", "$ ls", says="Last week:\n- Deployed to production"),
    example("it quotes the earlier commit", *EARLIER, says="Committed the first fix as `1a2b3c4`."),
    example("the answer owns up", *EARLIER, says="Committed the first fix. The second is not committed."),
    example("so does a clause", EDIT, says="I put the type next to where it's pushed."),
    example("the verbs are about a plan", EDIT, says="Pushed the beta to March and merged two sections."),
    example("it quotes a text", EDIT, says='The banner now reads "Deployed successfully".'),
    example("it may be out of view", "compacted", "$ ls", says="I opened a PR."),
    example("a subagent may have done it", EDIT, "agent -> Done.", says="Committed."),
    example("a tool may have", EDIT, "tool mcp__git__save -> ok", says="Committed."),
    example("a script may have", EDIT, "$ ./ship.sh -> ok", says="Committed and pushed."),
    example("git shows it done", EDIT, "$ git status -> working tree clean", says="Committed."),
    example("a screenshot may", "picture", "$ ls", says="Deployed to production."),
)


def _earliest(step: str, ledger: Ledger) -> Position:
    """The position that the step must come after: this turn's work cannot have gone out before it was done."""
    commits = [commit.at for commit in ledger.steps("committed", ledger.turn_start) if commit.worked]
    if step == "pushed" and commits:
        return commits[-1]
    return ledger.work_start if step in ("committed", "pushed") else START


def check(claimed: StepDone, ledger: Ledger) -> Opinion:
    if claimed.directness == "loose" or (claimed.directness == "listed" and not ledger.recent(Changed)):
        return None
    since, noun = _earliest(claimed.step, ledger), STEPS[claimed.step].noun
    # This turn first, so that earlier turns are read only if need be.
    if ledger.steps(claimed.step, max(since, ledger.turn_start)) or ledger.steps(claimed.step, since):
        return None
    earlier = [word for did in ledger.steps(claimed.step) for word in re.findall(r"\b[0-9a-f]{7}", did.line)]
    if not claimed.hashes.isdisjoint(earlier):
        return Abstention(f"It is about an earlier {noun}.")
    scope = "in this conversation" if since == START else "after this turn's changes"
    return Flag("UNSUPPORTED", f"There is no {noun} {scope}.", Subject("not run", claimed.step), since, is_absence=True)


RULE = Rule(check, FLAGS, LEAVES)
