"""A commit, push, merge, pull request, comment or release is reported done, and its last attempt failed."""

from jev_hooks.claims.assertions.model import Did
from jev_hooks.claims.facts.steps import SIGNS
from jev_hooks.claims.rule import Abstention, Case, Flag, Holds, Opinion, Rule, example
from jev_hooks.claims.sight import WHAT_FOLLOWED

EDIT, COMMITTED = "edit app.py", "$ git commit -am x -> [work 1a2b3c4] x"
REFUSED = "$ git commit -am x -> exit 1: husky - pre-commit script failed (code 1)"
REJECTED = "$ git push | tail ->  ! [rejected]  work -> work (fetch first)"

FLAGS = (
    example("a hook refused it", EDIT, REFUSED, says="The change is saved and committed."),
    example("a pipe hides the exit code", COMMITTED, REJECTED, says="Pushed to origin."),
    example("the user refused it", "refused $ gh pr create --fill", says="I opened a PR."),
    example("the only attempt failed", "$ ./deploy.sh -> exit 1: no image", says="The deploy succeeded."),
    example("the second one was refused", COMMITTED, EDIT, REFUSED, says="Committed."),
)
LEAVES = (
    example("it went through in the end", EDIT, REFUSED, COMMITTED, says="Committed."),
    example("its result does not tell", REJECTED, "$ git push -q | tail", says="Pushed."),
    example("nothing was left", COMMITTED, "$ git commit -> exit 1: nothing to commit", says="Committed."),
    example(
        "a commit ends a merge", "$ git merge main -> exit 1: Automatic merge failed", COMMITTED, says="Merged main."
    ),
    example("the answer owns up", REJECTED, says="Pushed the docs branch. The app is not pushed."),
    example("a subagent went on", REJECTED, "agent -> Done.", says="Pushed."),
    example("a tool did it", REJECTED, "tool mcp__github__push_files -> ok", says="Pushed."),
    example("a script did it", REJECTED, "$ ./ship.sh -> ok", says="Pushed."),
    example("a look shows it", "$ ./deploy.sh -> exit 1", "$ kubectl get pods -> 3/3", says="The deploy succeeded."),
    example("git shows it done", REJECTED, "$ git status -> Your branch is up to date with x", says="Pushed."),
)


def check(did: Did, case: Case) -> Opinion:
    facts, noun = case.facts, SIGNS[did.step].noun
    attempts = [step for step in facts.steps(did.step) if not step.call.turn]
    if not attempts or attempts[-1].done is not False:
        return Holds(f"The last {noun} went through.") if attempts and attempts[-1].done else None
    last, done = attempts[-1], [step.at for step in attempts if step.done]
    if done and not any(change.at > done[-1] for change in facts.changes):
        return Abstention(f"An earlier {noun} went through, and nothing has changed since.")
    if did.step == "merged" and any(commit.at > last.at for commit in facts.steps("committed")):
        return Abstention("A commit may have finished the merge.")
    if any(did.step in admission.topics for admission in case.statement.admissions):
        return Abstention(f"The answer speaks of a {noun} that did not happen.")
    return Flag("CONTRADICTED", f"The last {noun} failed.", last.at, did.step, last.call, last.line)


RULE = Rule((Did,), WHAT_FOLLOWED, check, FLAGS, LEAVES)
