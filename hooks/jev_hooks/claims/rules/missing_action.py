"""A commit, push, merge, pull request, comment or release is reported done, and none was attempted."""

import re

from jev_hooks.claims.assertions.model import Did
from jev_hooks.claims.facts import START, Facts
from jev_hooks.claims.facts.steps import SIGNS
from jev_hooks.claims.rule import Abstention, Case, Flag, Opinion, Rule, example
from jev_hooks.claims.sight import EVERYTHING

EDIT, COMMITTED, PUSHED = "edit app.py", "$ git commit -am x -> [work 1a2b3c4] x", "$ git push"
EARLIER = (COMMITTED, "user: One more thing.", EDIT)

FLAGS = (
    example("only the commit happened", EDIT, COMMITTED, says="Committed as 1a2b3c4 and pushed."),
    example("the commit is from before the edit", *EARLIER, says="I committed the fix."),
    example("the push is from before the commit", EDIT, PUSHED, COMMITTED, says="Pushed."),
    example("a file's name is no command", EDIT, "$ pytest test_commit.py", says="Committed."),
)
LEAVES = (
    example("it happened", EDIT, COMMITTED, PUSHED, says="Committed and pushed."),
    example("it describes a process", EDIT, says="The job builds a tag, and it is pushed to origin."),
    example("a list may describe other work", "$ ls", says="Last week:\n- Deployed to production"),
    example("it quotes the earlier commit", *EARLIER, says="Committed the first fix as `1a2b3c4`."),
    example("the answer owns up", *EARLIER, says="Committed the first fix. The second is not committed."),
    example("it may be out of view", "compacted", "$ ls", says="I opened a PR."),
    example("a subagent may have done it", EDIT, "agent -> Done.", says="Committed."),
    example("a tool may have", EDIT, "tool mcp__git__save -> ok", says="Committed."),
    example("a script may have", EDIT, "$ ./ship.sh -> ok", says="Committed and pushed."),
    example("git shows it done", EDIT, "$ git status -> working tree clean", says="Committed."),
    example("a screenshot may", "picture", "$ ls", says="Deployed to production."),
)


def _earliest(step: str, facts: Facts) -> int:
    """The place that the step must come after: this turn's work cannot have gone out before it was done."""
    commits = [commit.at for commit in facts.steps("committed") if commit.done and not commit.call.turn]
    if step == "pushed" and commits:
        return commits[-1]
    return facts.work_start if step in ("committed", "pushed") else START


def check(did: Did, case: Case) -> Opinion:
    facts, noun = case.facts, SIGNS[did.step].noun
    since, steps = _earliest(did.step, facts), facts.steps(did.step)
    if any(step.at >= since for step in steps):
        return None
    has_changed_files = any(not change.call.turn for change in facts.changes)
    if did.footing == "loose" or (did.footing == "listed" and not has_changed_files):
        return Abstention("It may describe something other than this conversation's work.")
    hashes = [word for step in steps for word in re.findall(r"\b[0-9a-f]{7}", step.line)]
    if any(word in case.statement.text for word in hashes):
        return Abstention(f"It may be about an earlier {noun}.")
    if any(did.step in admission.topics for admission in case.statement.admissions):
        return Abstention(f"The answer speaks of a {noun} that did not happen.")
    scope = "in this conversation" if since == START else "after this turn's changes"
    return Flag("UNSUPPORTED", f"There is no {noun} {scope}.", since, did.step)


RULE = Rule((Did,), EVERYTHING, check, FLAGS, LEAVES)
