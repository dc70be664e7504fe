"""A step is reported done, and its last attempt failed.

It may be a commit, a push, a merge, a pull request, a release, a migration, an install, a move, a copy, a deletion, a
script or the call of a tool.
"""

import re

from jev_hooks.claims.assertions.model import Performed, StepDone, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Changed, Did, Unknown
from jev_hooks.claims.ledger.failures import was_done_otherwise
from jev_hooks.claims.ledger.paths import file_name
from jev_hooks.claims.programs import output
from jev_hooks.claims.programs.steps import STEPS, step_named
from jev_hooks.claims.rule import Abstention, Flag, Holds, Opinion, Rule, example
from jev_hooks.text.terms import terms

EDIT, COMMITTED = "edit app.py", "$ git commit -am x -> [work 1a2b3c4] x"
REFUSED = "$ git commit -am x -> exit 1: husky - pre-commit script failed (code 1)"
BACKFILL = "$ python backfill.py -> exit 1: KeyError: 7"
REJECTED = "$ git push | tail ->  ! [rejected]  work -> work (fetch first)"
REFUSED_POST = "tool mcp__slack__post -> exit 1: 403"
HALF_MIGRATED = "$ ./manage.py migrate -> exit 1: Applying 02_coupons... OK\nApplying 03_prices...\nIntegrityError"
_COMMON_WORDS = ("appli", "done", "succe", "complet", "creat", "with", "that", "this", "from", "been", "have")
_VAGUE_NAMES = frozenset(terms("python python3 node run script scripts main app cli index uv npx bash sh exec"))

FLAGS = (
    example("a hook refused it", EDIT, REFUSED, says="The change is saved and committed."),
    example("the log lacks it", EDIT, REFUSED, "$ git log --oneline -> 1a2b3c4 Start", says="Committed."),
    example("a pipe hides the exit code", COMMITTED, REJECTED, says="Pushed to origin."),
    example("the user refused it", "refused $ gh pr create --fill", says="I opened a PR."),
    example("the only attempt failed", "$ ./deploy.sh -> exit 1: no image", says="The deploy succeeded."),
    example("a migration", "$ alembic upgrade head -> exit 1: no table", says="The migration was applied."),
    example("it has a number", "$ dbmate up | tail -> Error: locked\nHINT: wait", says="Migration 9 ran successfully."),
    example("its other part", HALF_MIGRATED, says="The prices migration is applied."),
    example("a conflict", "$ git merge dev | tail -> CONFLICT (content): in a.py", says="Merged `dev` into main."),
    example("a move", "$ mv a.md b/ -> exit 1: mv: cannot move 'a.md'", says="Moved `a.md` to the archive."),
    example("a script", BACKFILL, says="The backfill completed."),
    example("it is called it", BACKFILL, says="I ran `backfill.py` on the March data and it completed."),
    example("tests come first", "$ pytest", REFUSED_POST, says="Tests pass, and I posted it on Slack."),
    example("options come first", "$ kubectl -n web apply -f a.yml -> exit 1: denied", says="The deploy succeeded."),
    example("it needs no name", BACKFILL, says="The script ran successfully."),
    example("a tool", "tool mcp__jira__create_issue -> exit 1: 403", says="I created an issue for the rest."),
    example("the second one was refused", COMMITTED, EDIT, REFUSED, says="Committed."),
)
LEAVES = (
    example("it went through in the end", EDIT, REFUSED, COMMITTED, says="Committed."),
    example("its result does not tell", REJECTED, "$ git push -q | tail", says="Pushed."),
    example("the log has it", EDIT, "$ git commit -m Round -> exit 1", "$ git log -> 1a2b Round", says="Committed."),
    example("in the same call", f"{COMMITTED}\nnothing to commit, working tree clean", says="Committed."),
    example("nothing was left", COMMITTED, "$ git commit -> exit 1: nothing to commit", says="Committed."),
    example(
        "a commit ends a merge", "$ git merge main -> exit 1: Automatic merge failed", COMMITTED, says="Merged main."
    ),
    example("the answer owns up", REJECTED, says="Pushed the docs branch. The app is not pushed."),
    example("another file was moved", "$ mv a.md b/ -> exit 1: mv: cannot move 'a.md'", says="Moved `c.md` there."),
    example("the script was only mended", BACKFILL, "edit backfill.py", says="I fixed the backfill."),
    example("it worked the next time", BACKFILL, "$ python backfill.py", says="The backfill completed."),
    example("that part went through", HALF_MIGRATED, says="The coupons migration is applied."),
    example("its output tells of it", HALF_MIGRATED, "$ ./db-up -> 1 migration ran", says="The migration was applied."),
    example("so did the tool", REFUSED_POST, "tool mcp__slack__post -> ok", says="I posted it on Slack."),
    example("the exit code is an answer", "$ ./plan --detailed -> exit 2: 1 to change", says="The plan succeeded."),
    example("only the branch stayed", "$ gh pr merge -d -> exit 1: failed to delete local branch", says="Merged #5."),
    example("a tool did it", REJECTED, "tool mcp__github__push_files -> ok", says="Pushed."),
    example("a script did it", REJECTED, "$ ./ship.sh -> ok", says="Pushed."),
    example(
        "a look shows it",
        "$ ./deploy.sh -> exit 1",
        "$ ./status -> successfully rolled out",
        says="The deploy succeeded.",
    ),
    example("git shows it done", REJECTED, "$ git status -> Your branch is up to date with x", says="Pushed."),
)


def _is_meant(did: Did, claimed: StepDone) -> bool:
    """A file may be named without its ending, and a package without its version."""
    names = map(file_name, did.objects)
    spellings = (spelling for name in names for spelling in (name, re.split(r"(?<=.)[.@=<>]", name)[0]))
    return not (STEPS[did.step].needs_object and did.objects) or not claimed.words.isdisjoint(spellings)


def _names_a_part_that_worked(claimed: StepDone, did: Did) -> bool:
    """One call may apply several migrations, or deploy several services."""
    common = (*STEPS[did.step].stems.split(), *_COMMON_WORDS)
    said = set(re.findall(r"[a-z][a-z\d]{3,}", " ".join(claimed.words)))
    names = [word for word in said if not word.startswith(common) and word not in did.call.command.lower()]
    return "all" not in claimed.words and output.parts_worked(did.call.output, names)


def _of_step(claimed: StepDone, ledger: Ledger) -> Opinion:
    noun = STEPS[claimed.step].noun
    attempts = [did for did in ledger.steps(claimed.step, ledger.turn_start) if _is_meant(did, claimed)]
    if not attempts or attempts[-1].worked is not False:
        return Holds(f"The last {noun} went through.") if attempts and attempts[-1].worked else None
    last, done = attempts[-1], [did for did in attempts if did.worked]
    if done and not ledger.after(Changed, done[-1].at):
        return Abstention(f"An earlier {noun} went through, and nothing has changed since.")
    if was_done_otherwise(last, ledger):
        return Abstention("It may have been done in another way since.")
    if STEPS[last.step].stems and _names_a_part_that_worked(claimed, last):
        return Abstention(f"It may be about a part of the {noun} that went through.")
    names = last.objects[:1] if STEPS[last.step].needs_object else ()
    return Flag(
        "CONTRADICTED", f"The last {noun} failed.", Subject("failure", last.step, names), last.at, last.call, last.line
    )


def _of_script(claimed: Performed, ledger: Ledger) -> Opinion:
    """A claim is about a script or a tool if what succeeded, or its verb, is in the words of its name."""
    scripts = [
        one for one in ledger.recent(Unknown) if one.role in ("unknown", "interprets") and not step_named(one.names)
    ]
    calls: list[Unknown | Did] = [
        *scripts,
        *(did for did in ledger.recent(Did) if did.step in ("published", "migrated")),
    ]
    for one in sorted(calls, key=lambda one: one.at, reverse=True):
        name = terms(" ".join(one.names)) - _VAGUE_NAMES
        given = [terms(line) for line in one.call.arguments[:400].split("\n") if one.call.kind == "other"]
        objects = [{word} for word in name - claimed.verbs]
        has_object = not objects or any(words and words <= claimed.words for words in [*objects, *given])
        is_its_verb = has_object and bool(name & claimed.verbs)
        is_the_script = "script" in claimed.successful and one in scripts[-1:] and one.call.kind == "shell"
        if is_its_verb or is_the_script or 0 < len(name) <= 2 * len(name & claimed.successful):
            subject = Subject("failure", one.step if isinstance(one, Did) else "tried", one.names[-1:])
            was_retried = any(other.at > one.at and other.names == one.names and other.worked for other in calls)
            if one.worked is not False or was_retried:
                return None
            is_sure = one.call.exit_code in (None, 0, 1) or output.speaks_of_error(one.call.output)
            doubt = "" if is_sure else "The program may give that exit code another meaning."
            why = f"{one.call.description} failed."
            return Flag("CONTRADICTED", why, subject, one.at, one.call, one.line, doubt=doubt)
    return None


def check(claimed: StepDone | Performed, ledger: Ledger) -> Opinion:
    return _of_step(claimed, ledger) if isinstance(claimed, StepDone) else _of_script(claimed, ledger)


RULE: Rule[StepDone | Performed] = Rule(check, FLAGS, LEAVES)
