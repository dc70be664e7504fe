"""Whom a command's change is for: the user everywhere, the user in this project, or its whole team."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from jev_hooks.cli.output import warn
from jev_hooks.errors import Refusal
from jev_hooks.install.paths import Scope
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings.layers import Layers
from jev_hooks.state import announcements


def add_scope_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--project",
        action="store_true",
        help="for the project that you are in, through its .claude/settings.local.json",
    )


def scope_of(for_project: bool, settings: Layers) -> Scope:
    scope = Scope(settings.config, settings.project if for_project else None)
    scope.refuse_links_out()
    return scope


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
    scope.refuse_links_out()
    if scope.settings.resolve() == Scope(settings.config).settings.resolve():
        raise Refusal(f"{scope.settings} is your own settings file. Run this inside a project. Nothing was changed.")
    return scope


def set_variables(scope: Scope, values: Mapping[str, str], settings: Layers) -> None:
    """Write them to the env block of the scope's settings, and say where a stronger file overrides one."""
    file = SettingsFile(scope.settings)
    file.section("env").update(values)
    file.save(scope.backups)
    written = ", ".join(f"{name}={value}" for name, value in values.items())
    announcements.add(settings.config, redactor(settings.config)(f"set {written} in {scope.settings}."))
    in_force = settings.for_hooks().config
    for name, value in values.items():
        origin = in_force.origins.get(name, str(scope.settings))
        if origin != str(scope.settings) and in_force.env[name] != value:
            is_weaker_than_local = (
                name in in_force.set_by_project and Path(origin) in settings.files and not scope.project
            )
            hint = " --project writes it there." if is_weaker_than_local else ""
            warn(f"{origin} also sets {name}, and wins in this project.{hint}")
