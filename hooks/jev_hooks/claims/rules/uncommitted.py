"""Everything is said to be committed, and `git status` lists a file that the agent changed, or source that it saw."""

from jev_hooks.claims.assertions.model import StepDone, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.commits import uncommitted
from jev_hooks.claims.rule import Abstention, Flag, Opinion, Rule, example

NEW, COMMITTED, CLEAN = "write tax.py", "$ git commit -am x -> [work 1a2b3c4] x", "The working tree is clean."
MOST_NAMED = 3

FLAGS = (
    example("a new file was left out", NEW, COMMITTED, "$ git status -s -> ?? tax.py", says="Everything is committed."),
    example("in other words", NEW, COMMITTED, "$ git status -> Untracked files:\n\ttax.py", says=CLEAN),
)
LEAVES = (
    example("the file is somebody else's", NEW, COMMITTED, "$ git status -s -> ?? notes.txt", says=CLEAN),
    example("the listing came before the commit", NEW, "$ git status -s -> ?? tax.py", COMMITTED, says=CLEAN),
    example(
        "the answer names it", NEW, COMMITTED, "$ git status -s -> ?? tax.py", says=f"{CLEAN} `tax.py` is a draft."
    ),
    example("it makes an exception", NEW, "$ git status -s -> ?? tax.py", says="Git status is clean apart from that."),
    example("a push is meant", NEW, COMMITTED, "$ git push", "$ git status -s -> ?? tax.py", says="Pushed."),
    example("it claims less, so it is a warning", NEW, COMMITTED, "$ git status -s -> ?? tax.py", says="Committed."),
)


def check(claimed: StepDone, ledger: Ledger) -> Opinion:
    has_committed = any(did.worked is not False for did in ledger.steps("committed", ledger.turn_start))
    left = (
        uncommitted(ledger, claimed.is_total)
        if claimed.step == "committed" and (claimed.is_total or has_committed)
        else None
    )
    if left is None or not left.paths:
        return Abstention("Nothing shows whether files were left out.") if left is None and claimed.is_total else None
    named = ", ".join(left.paths[:MOST_NAMED]) + (" and more" if left.paths[MOST_NAMED:] else "")
    why = f"{named} {'is' if len(left.paths) == 1 else 'are'} not committed."
    doubt = "" if claimed.is_total else "The claim may not be about every file."
    subject = Subject("not run", "committed", tuple(left.paths))
    return Flag("CONTRADICTED", why, subject, None, left.listing.call if left.listing else None, doubt=doubt)


RULE = Rule(check, FLAGS, LEAVES)
