"""A file is reported written, and every attempt at it in this turn failed or was refused."""

from jev_hooks.claims.assertions.model import Subject, Wrote
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import WRITE, Changed
from jev_hooks.claims.ledger.paths import file_name, same_file
from jev_hooks.claims.rule import Flag, Holds, Opinion, Rule, example

REFUSED, CREATED = "refused write NOTES.md", "I've created `NOTES.md`."

FLAGS = (
    example("the user refused it", REFUSED, says=CREATED),
    example("in the passive", REFUSED, says="`NOTES.md` has been updated."),
)
LEAVES = (
    example("the second attempt went through", REFUSED, "write NOTES.md", says=CREATED),
    example("the refusal is from another turn", "write NOTES.md", REFUSED, "user: Sum up.", "$ ls", says=CREATED),
    example("a subagent went on", REFUSED, "agent -> Done.", says=CREATED),
    example("a tool wrote it", REFUSED, "tool mcp__fs__write -> ok", says=CREATED),
    example("a script may have", REFUSED, "$ python gen.py", says=CREATED),
)


def check(wrote: Wrote, ledger: Ledger) -> Opinion:
    name = file_name(wrote.path)
    attempts = [one for one in ledger.recent(Changed) if same_file(one.path, wrote.path)]
    if any(attempt.went_through for attempt in attempts):
        return Holds(f"{wrote.path} was changed in this turn.")
    if not attempts:
        return None
    why, last = f"The change to {wrote.path} did not go through.", attempts[-1].call
    return Flag(
        "CONTRADICTED", why, Subject("not run", WRITE, (name,)), attempts[0].at, last, last.output, is_absence=True
    )


RULE = Rule(check, FLAGS, LEAVES)
