"""Whom a command's change is for: the user everywhere, the user in this project, or its whole team."""

import argparse
from collections.abc import Mapping

from jev_hooks.cli.output import warn
from jev_hooks.errors import Refusal
from jev_hooks.install.places import Scope
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.settings.layers import Layers


def add_scope_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--project",
        action="store_true",
        help="for the project that you are in, through its .claude/settings.local.json",
    )


def scope_of(for_project: bool, settings: Layers) -> Scope:
    return Scope(settings.config, settings.project if for_project else None)


def add_registration_flags(parser: argparse.ArgumentParser) -> None:
    add_scope_flag(parser)
    parser.add_argument(
        "--shared",
        action="store_true",
        help="for everyone in the project that you are in, through the .claude/settings.json that you commit",
    )


def registration_scope(args: argparse.Namespace, settings: Layers) -> Scope:
    if not args.shared:
        return scope_of(args.project, settings)
    if args.project:
        raise Refusal("--project is for you alone and --shared is for the team: give one. Nothing was changed.")
    scope = Scope(settings.config, settings.project, shared=True)
    if scope.settings.resolve() == Scope(settings.config).settings.resolve():
        raise Refusal(f"{scope.settings} is your own settings file. Run this inside a project. Nothing was changed.")
    return scope


def set_variables(scope: Scope, values: Mapping[str, str], settings: Layers) -> None:
    """Write them to the env block of the scope's settings, and say where a stronger file overrides one."""
    file = SettingsFile(scope.settings)
    file.section("env").update(values)
    file.save(scope.backups)
    stronger = settings.files[settings.files.index(scope.settings) + 1 :]
    for name in values:
        if (origin := settings.origins.get(name)) in stronger:
            warn(f"{origin} also sets {name}, and wins in this project. --project writes it there.")
