"""What `off`, `warn` and `on` share. Exit code: 0, or 1 if a setting keeps this project from that position."""

import argparse

from jev_hooks.cli.output import say, warn
from jev_hooks.install.switch import Override, switch
from jev_hooks.settings.layers import Layers
from jev_hooks.settings.switching import OFF, ON, WARN
from jev_hooks.state import announcements

STATES = {
    OFF: "jev-hooks is off in {where}: nothing is checked, logged or sent.",
    WARN: "jev-hooks only warns in {where}: you are told of a false claim, and no answer or commit is held back.",
    ON: "jev-hooks is on in {where}.",
}
CHANGES = {OFF: "switched the hooks off", WARN: "switched the claim check to warnings"}
SET_BY = {"managed": "Your administrator sets", "project": "This project's team sets"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--user", action="store_true", help="for all of your projects")


def _explained(override: Override) -> str:
    variable = f"{override.name}={override.value}"
    if override.tier in SET_BY:
        return f"{SET_BY[override.tier]} {variable} in {override.file}, and that holds here."
    if not override.file:
        return f"The environment sets {variable}, and that holds here. Unset it, and start Claude Code again."
    is_cleared_by_user_flag = override.tier == "user" and variable == "JEV_HOOK=off"
    remedy = "`jev-hooks on --user` removes it." if is_cleared_by_user_flag else "Remove that line to end it."
    return f"{override.file} sets {variable}, and that holds here. {remedy}"


def run(chosen: str, args: argparse.Namespace, settings: Layers) -> int:
    done = switch(chosen, args.user, settings)
    where = "all of your projects" if args.user else done.project
    undo = "" if chosen == ON else f" `jev-hooks on{' --user' if args.user else ''}` takes it back."
    if chosen in CHANGES:
        announcements.add(settings.config, f"{CHANGES[chosen]} in {where}.{undo}")
    if done.override:
        others = f" Your other projects are switched to `{chosen}`." if args.user else ""
        warn(_explained(done.override) + others)
    else:
        say(STATES[chosen].format(where=where))
        say(f"That holds {'from the next conversation' if done.cleared else 'at once'}.{undo}")
    if done.cleared:
        say(f"JEV_HOOK=off is removed from {done.cleared}. Claude Code keeps that value until it is started again.")
    for project, own in sorted(done.quieter.items()):
        say(f"{project} keeps its own `{own}`. Run `jev-hooks {chosen}` there to change that.")
    return int(bool(done.override))
