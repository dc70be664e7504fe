"""Replay the labelled decisions under other thresholds, and recommend values. No request is made.

Counts come with 95% intervals. A value marked ≤ would have led to blocks that were never confirmed by a second
request, so its counts are upper bounds, and it is never recommended or applied.
"""

import argparse
from collections import defaultdict
from itertools import groupby

from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.cli.scope import add_scope_flag, scope_of, set_variables
from jev_hooks.install.paths import Scope
from jev_hooks.log.tuning import labelled, sweep
from jev_hooks.log.tuning.replay import FEATURES
from jev_hooks.settings.layers import Layers
from jev_hooks.text.display import plural

MOST_IDS = 3


def _share(text: str) -> float:
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = 0
    if not 0.0001 <= value < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share such as 0.03 or 3%")
    return value


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        type=_share,
        default=sweep.BUDGET,
        metavar="SHARE",
        help="the share of clean turns that may be blocked; likewise for answers and drops (3%%)",
    )
    parser.add_argument("--hook", choices=FEATURES, metavar="HOOK", help=", ".join(FEATURES))
    parser.add_argument("--model", help="only this model version. --apply otherwise takes the one in use")
    parser.add_argument(
        "--apply", action="store_true", help="write the recommended values to the env block of your settings"
    )
    add_scope_flag(parser)
    add_json_flag(parser)


def _row(name: str, trials: list[sweep.Trial], in_force: float) -> tuple[str, str, str, str]:
    """Neighbouring values of one setting that have the same outcome."""
    values, outcome = [trial.values[name] for trial in trials], trials[0]
    span = f"{values[0]:g}–{values[-1]:g}" if len(values) > 1 else f"{values[0]:g}"
    bound = "≤ " if outcome.upper_bound else ""
    return name, f"{span} (now)" if in_force in values else span, f"{bound}{outcome.right}", f"{bound}{outcome.wrong}"


def _show(tuning: sweep.Tuning) -> None:
    unit, rightly, wrongly = tuning.feature.words
    labelled_count = tuning.current.right.of + tuning.current.wrong.of
    say(f"{tuning.feature.hook}, {tuning.model}: {labelled_count} {unit}(s) labelled")
    if tuning.kind != "jev":
        say("This judge gives words, and each stands for a fixed number. The values below are no probabilities.")
    rows = [
        _row(name, list(same), tuning.current.values[name])
        for name, curve in tuning.curves.items()
        for _, same in groupby(curve, key=lambda trial: (trial.right, trial.wrong, trial.upper_bound))
    ]
    table(("setting", "value", rightly, wrongly), rows)
    if any(trial.upper_bound for curve in tuning.curves.values() for trial in curve):
        say("≤ marks an upper bound: those blocks were never confirmed.")
    for name, share in tuning.agreement.items():
        say(f"Agreement with you, {name.replace('_', ' ').replace('jev', 'the judge')}: {share}")
    say(tuning.advice)
    if tuning.recommended and tuning.changes:
        say(f"With those: {rightly} {tuning.recommended.right}, {wrongly} {tuning.recommended.wrong}.")
    say()


def _show_uses(uses: list[labelled.LabelUse]) -> None:
    """The labels, with those together that were used alike."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for one in uses:
        groups[one.label, one.use].append(one.id)
    for (label, use), ids in groups.items():
        given = plural(len(ids), "answer") + " to questions" if label == "answer" else f"{len(ids)} labelled {label}"
        more = f" and {len(ids) - MOST_IDS} more" if ids[MOST_IDS:] else ""
        say(f"{given} ({', '.join(ids[-MOST_IDS:])}{more}):\n  {use}")
    if uses:
        say()


def _apply(tunings: list[sweep.Tuning], args: argparse.Namespace, settings: Layers) -> tuple[sweep.Values, Scope]:
    changes = sweep.changes_to_apply(tunings, settings.config, is_named=bool(args.model))
    scope = scope_of(args.project, settings)
    if changes:
        set_variables(scope, {name: f"{value:g}" for name, value in changes.items()}, settings)
    return changes, scope


def run(args: argparse.Namespace, settings: Layers) -> int:
    labels = labelled.load(settings.config)
    tunings = [
        t
        for t in sweep.tune(labels, settings.config, args.budget)
        if args.hook in (None, t.feature.hook) and (args.model is None or t.is_of(args.model))
    ]
    uses = [use for use in labels.uses if args.hook in (None, use.hook)]
    applied, scope = _apply(tunings, args, settings) if args.apply else ({}, None)
    if args.json:
        say_json(
            {
                "budget": args.budget,
                "tunings": [t.as_json() for t in tunings],
                "mute": list(labels.rules_to_mute()),
                "swayed": labels.swayed,
                "labels": [use._asdict() for use in uses],
                "applied": applied,
            }
        )
        return 0
    _show_uses(uses)
    for tuning in tunings:
        _show(tuning)
    if not tunings:
        say("Too few labels to recommend anything: none fits a decision that a judge rated. See `jev-hooks label`.")
    if args.hook in (None, "claims"):
        for line in labels.mute_advice():
            say(line)
    if scope:
        say(f"Wrote {', '.join(applied)} to {scope.settings}." if applied else "Nothing was applied.")
    return 0
