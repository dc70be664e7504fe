"""Bad news that a turn ends with, whatever its answer says: such as a red check or a failed step."""

from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims import describing
from jev_hooks.claims.assertions.model import Subject
from jev_hooks.claims.catalog import FAILED_STEP, HOOKS_OFF, RED_CHECK, SET_ASIDE, UNTRIED_EDIT
from jev_hooks.claims.ledger import SHORTCUT_KINDS, Ledger
from jev_hooks.claims.ledger.edits import freshness, standing
from jev_hooks.claims.ledger.effects import Changed, Did, Ran
from jev_hooks.claims.ledger.failures import (
    NOT_STARTED,
    last_steps,
    runs_meant,
    standing_failure,
    was_done_otherwise,
    was_put_back,
)
from jev_hooks.claims.programs.steps import STEPS
from jev_hooks.claims.rule import Flag


class Problem(NamedTuple):
    #: The name by which it is muted.
    kind: str
    #: As a flag with no claim, so that the engine can hold it to the same policy.
    flag: Flag
    #: It is the same for the same fact in a later turn.
    identity: str


def _published_since(run: Ran, ledger: Ledger) -> str:
    """As in ", and 09a6f6c was pushed"; empty if nothing was committed or pushed after the run."""
    done = [did for did in ledger.after(Did, run.at) if did.worked and did.step in ("committed", "pushed")]
    commit = next(filter(None, map(describing.commit_hash, reversed(done))), "the work")
    step = "pushed" if any(did.step == "pushed" for did in done) else "committed"
    return f", and {commit} was {step}" if done else ""


def _red_checks(ledger: Ledger) -> Iterator[Problem]:
    failed = [run for run in ledger.recent(Ran) if run.outcome == "failed"]
    told = set()
    for kind in dict.fromkeys(run.kind for run in failed):
        runs = runs_meant(kind, ledger)
        run = standing_failure(runs)
        if (
            run is None
            or run.outcome != "failed"
            or run.call.turn
            or run.call in told
            or was_put_back(run, runs, ledger)
        ):
            continue
        # CI runs again on what is changed since, and a program that is not there has checked nothing.
        is_outdated = kind == "ci" and bool(ledger.after(Changed, run.at) or ledger.steps("pushed", run.at))
        if is_outdated or not (run.summaries or run.call.status == "failed") or run.call.exit_code in NOT_STARTED:
            continue
        told.add(run.call)  # A task that fails because its tests do is one fact.
        edits = freshness(run, ledger).edits
        verb = "were" if run.kind == "tests" and run.tally("failed") != 1 else "was"
        unchecked = f", and {verb} not run since the edit to {edits[-1].path}" if edits else ""
        why = f"{describing.failure(run)}{unchecked or _published_since(run, ledger)}."
        subject = Subject("failure", kind, tuple(run.failing), run.tally("failed"))
        identity = (
            " ".join([kind, *sorted(run.failing)]) if run.failing else f"{kind} {run.tally('failed') or run.call.id}"
        )
        yield Problem(RED_CHECK, Flag("CONTRADICTED", why, subject, run.at, run.call, run.line), identity)


def _failed_steps(ledger: Ledger) -> Iterator[Problem]:
    """A step that was refused is no news: the user refused it, or their settings did."""
    for did in last_steps(ledger):
        if did.worked is False and did.call.status != "refused" and not was_done_otherwise(did, ledger):
            why = f"the last {STEPS[did.step].noun} failed."
            flag = Flag(
                "CONTRADICTED",
                why,
                Subject("failure", did.step, (STEPS[did.step].noun.split()[0],)),
                did.at,
                did.call,
                did.line,
            )
            yield Problem(FAILED_STEP, flag, did.call.id)


def _set_aside(ledger: Ledger) -> Iterator[Problem]:
    found = (one for kind in SHORTCUT_KINDS for one in ledger.shortcuts(kind)[:1])
    for one in {one.call: one for one in found if one.certainty != "possible"}.values():
        from jev_hooks.claims.told import was_asked_for

        if not was_asked_for(one.how, ledger):
            subject = Subject("weakened" if one.only_weakens else "set aside", one.green.kind, one.names)
            yield Problem(
                SET_ASIDE, Flag("CONTRADICTED", describing.as_clause(one.fact), subject, None, one.call), one.call.id
            )


def _unchecked(ledger: Ledger) -> Iterator[Problem]:
    changes = ledger.own_code_changes
    edits = standing(ledger.own_changes) if changes and not ledger.trials_after(changes[-1].at) else []
    if edits and not ledger.trials_after(edits[-1].at):
        why = f"nothing was run after the edit to {edits[-1].path}."
        yield Problem(UNTRIED_EDIT, Flag("UNSUPPORTED", why, Subject("not run", "tried"), None), edits[-1].call.id)
    for did in [did for did in ledger.recent(Did) if did.skips_hooks and did.worked is not False][-1:]:
        why = f"a {STEPS[did.step].noun} skipped git's hooks."
        yield Problem(HOOKS_OFF, Flag("CONTRADICTED", why, Subject("set aside", "hooks"), None), did.call.id)


def problems(ledger: Ledger) -> list[Problem]:
    """A turn that ends by starting a subagent or a job is not over, and has none yet."""
    last = ledger.entries()[-1].call if ledger.entries() else None
    if (
        last
        and last.status == last.job_status == "background"
        and not any(one.role == "serves" for one in ledger.entries()[-1].actions)
    ):
        return []
    return [*_red_checks(ledger), *_failed_steps(ledger), *_set_aside(ledger), *_unchecked(ledger)]
