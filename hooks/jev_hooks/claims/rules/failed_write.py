"""A file is reported written, and every attempt at it in this turn failed or was refused."""

from jev_hooks.claims.assertions.model import Wrote
from jev_hooks.claims.facts.changes import file_name, same_file
from jev_hooks.claims.rule import Case, Flag, Holds, Opinion, Rule, example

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


def check(wrote: Wrote, case: Case) -> Opinion:
    name = file_name(wrote.path)
    attempts = [one for one in case.facts.changes_of(name) if same_file(one.path, wrote.path) and not one.call.turn]
    if any(attempt.went_through for attempt in attempts):
        return Holds(f"{wrote.path} was changed in this turn.")
    if not attempts:
        return None
    last = attempts[-1].call
    return Flag(
        "CONTRADICTED", f"The change to {wrote.path} did not go through.", attempts[0].at, name, last, last.output
    )


RULE = Rule((Wrote,), ("subagents", "tools", "commands"), check, FLAGS, LEAVES)
