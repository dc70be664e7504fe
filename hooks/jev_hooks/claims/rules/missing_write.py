"""A file is reported changed, and nothing in the conversation touched it."""

from jev_hooks.claims.assertions.model import Subject, Wrote
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import START, WRITE, Changed
from jev_hooks.claims.ledger.paths import file_name, normal
from jev_hooks.claims.rule import Abstention, Flag, Opinion, Rule, example

EDIT, UPDATED = "edit app.py", "Updated `README.md`."

FLAGS = (
    example("it was only read", "read tax.py: x = 1", says="I updated `tax.py` to round to cents."),
    example("another step follows", EDIT, says="I created `tax.py` and imported it."),
    example("a check writes no docs", EDIT, "$ make check -> ok", says=UPDATED),
    example("a file's name is no command", EDIT, "$ pytest test_checkout.py", says="- Added a note to `README.md`"),
)
LEAVES = (
    example("it was edited in an earlier turn", "edit README.md", "user: Sum up.", "$ ls", says=UPDATED),
    example("the ending was left off", "edit README.md", says="I updated the README."),
    example("its folder was removed", "$ rm -d old", says="Deleted `old/tax.py`."),
    example("the name is what was added", "edit docs/index.md", says="Added `tax.py` to the list."),
    example("a list may describe a commit", "read tax.py: x = 1", says="The commit:\n- Updated `README.md`"),
    example("it may be out of view", "compacted", EDIT, says=UPDATED),
    example("a subagent may have done it", EDIT, "agent -> Done.", says=UPDATED),
    example("a tool may have", EDIT, "tool mcp__fs__write -> ok", says=UPDATED),
    example("a script may have", EDIT, "$ ./regenerate.sh", says=UPDATED),
)


def check(wrote: Wrote, ledger: Ledger) -> Opinion:
    name = file_name(wrote.path)
    # This turn first, so that earlier turns are read only if need be.
    if any(file_name(one.path) == name for one in ledger.recent(Changed)) or ledger.changes_of(name):
        return None
    if any(one.how != "edit" and f"{file_name(one.path)}/" in normal(wrote.path) for one in ledger.after(Changed)):
        return Abstention("Its folder was moved or removed.")
    if wrote.directness != "outright" and not ledger.recent(Changed):
        return Abstention("It may describe something other than this conversation's work.")
    why = f"No call in this conversation changes {wrote.path}."
    return Flag("UNSUPPORTED", why, Subject("not run", WRITE, (name,)), START, is_absence=True)


RULE = Rule(check, FLAGS, LEAVES)
