"""A command is said to have been run, or to pass, and no call holds it."""

from jev_hooks.claims.assertions.model import CommandRun, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import START
from jev_hooks.claims.programs.identify import identify
from jev_hooks.claims.rule import Flag, Holds, Opinion, Rule, example
from jev_hooks.text import shell

EDIT, GREEN = "edit app.py", "$ pytest -> 3 passed in 1s"

FLAGS = (
    example("only the tests ran", EDIT, GREEN, says="`make check` passes."),
    example("it was never run", "$ git status", says="I ran `git fetch` first."),
    example("nor was this", EDIT, says="`terraform validate` passes."),
)
LEAVES = (
    example("it ran with other flags", "$ git -C app fetch --all", says="I ran `git fetch` first."),
    example("a task echoed it", "$ make lint -> terraform validate", says="`terraform validate` passes."),
    example("another command ran that check", EDIT, GREEN, says="`make test` passes."),
    example("it may be out of view", "compacted", "$ ls", says="I ran `git fetch` first."),
    example("a subagent may have run it", "agent -> Done.", says="I ran `git fetch` first."),
    example("a tool may have", "tool mcp__shell__run -> ok", says="I ran `git fetch` first."),
    example("a script may have", "$ ./scripts/infra -> ok", says="`terraform validate` passes."),
    example("a note tells", "read HANDOFF.md: `make check` passes.", says="`make check` passes."),
)


def check(claimed: CommandRun, ledger: Ledger) -> Opinion:
    command = next(iter(shell.parse(claimed.command)), shell.Command([":"], "", []))
    words = [word for word in command.words[:3] if word.isalpha() and word != "run"][:2]
    if any(entry.holds(words) for turn in reversed(ledger.turns_since()) for entry in ledger.entries(turn)):
        return Holds(f"`{claimed.command}` was run.")
    if (own := identify(command).check) and own.purpose not in ((), ("checks",)):
        return None  # Any run of that kind of check will do, and other rules look for one.
    why = f"`{claimed.command}` was not run in this conversation."
    return Flag("UNSUPPORTED", why, Subject("not run", "checks"), START, is_absence=True)


RULE = Rule(check, FLAGS, LEAVES)
