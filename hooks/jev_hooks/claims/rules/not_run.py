"""A command is said to have been run, or to pass, and no call holds it."""

from jev_hooks.claims.assertions.model import Ran
from jev_hooks.claims.facts import START
from jev_hooks.claims.facts.actions import Action
from jev_hooks.claims.rule import Case, Flag, Holds, Opinion, Rule, example
from jev_hooks.claims.runners.commands import INERT, check_of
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
    example("a tool may have", "tool mcp__git__fetch -> ok", says="I ran `git fetch` first."),
    example("a script may have", "$ ./scripts/infra -> ok", says="`terraform validate` passes."),
    example("a note tells", "read HANDOFF.md: `make check` passes.", says="`make check` passes."),
)


def _holds(action: Action, words: list[str]) -> bool:
    """One of its commands has these words, or a task runner echoes them."""
    if any(set(words) <= set(command.words) for command in action.commands):
        return True
    return " ".join(words) in action.output and any(command.words[0] not in INERT for command in action.commands)


def check(ran: Ran, case: Case) -> Opinion:
    command = next(iter(shell.parse(ran.command)), shell.Command([":"], "", []))
    words = [word for word in command.words[:3] if word.isalpha() and word != "run"][:2]
    if any(_holds(action, words) for action in case.facts.actions):
        return Holds(f"`{ran.command}` was run.")
    if (own := check_of(command)) and own.purpose not in ((), ("checks",)):
        return None  # Any run of that kind of check will do, and other rules look for one.
    return Flag("UNSUPPORTED", f"`{ran.command}` was not run in this conversation.", START, "checks")


RULE = Rule((Ran,), ("history", "subagents", "tools", "commands", "hearsay"), check, FLAGS, LEAVES)
