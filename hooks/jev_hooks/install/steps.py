"""The installer's steps: the copy, its environment, the command, and the registration with Claude Code."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from jev_hooks.install import companions, environment, manifest, paths, registration, shared
from jev_hooks.install.settings_file import SettingsFile

READABLE_BY_ALL = 0o644


class Installer(NamedTuple):
    scope: paths.Scope
    root: Path
    hooks_only: bool
    #: Only the environment is made anew, and no settings are changed.
    repair: bool
    #: These two tell the user what was done, and what was left undone.
    say: Callable[[str], None]
    warn: Callable[[str], None]

    def check_settings(self) -> None:
        """Raises Refusal if a settings file cannot take the registration, so that nothing is left half done."""
        if not self.repair and self.scope.shared:
            self._merged_for_team()
        elif not self.repair:
            self._merged(not self.hooks_only)

    def install(self) -> str:
        """Carry out every step. Returns what went wrong with the dependencies, if anything."""
        scope, root = self.scope, self.root
        with environment.locked(root):
            before = manifest.load(root)
            extras = before.extras if self.repair or scope.shared else not self.hooks_only
            environment.copy_code(root)
            failure = environment.build(root, extras, again=self.repair)
            # A purge visits these projects. It leaves a team's registration alone.
            projects = before.projects | ({str(scope.project)} if scope.project and not scope.shared else set())
            manifest.save(root, manifest.Manifest(extras or before.extras, projects))
            self._write_command()
            if not self.repair and scope.shared:
                self._share()
            elif not self.repair:
                self._register(extras and not failure)
        return failure

    def _write_command(self) -> None:
        path, on_path = paths.launcher(self.scope.config), self.scope.config.env.get("PATH", "").split(os.pathsep)
        if not environment.write_launcher(path, self.root):
            self.say(f"{path} was left as it is: something else, such as pip or uv, put it there.")
        elif str(path.parent) not in (folder.rstrip("/") for folder in on_path):
            self.say(f'{path.parent} is not on PATH. To run `jev-hooks`, add: export PATH="$HOME/.local/bin:$PATH"')

    def _merged(self, extras: bool) -> tuple[SettingsFile, SettingsFile]:
        """The files of the hooks and of the MCP servers, with our entries, and not yet saved."""
        hooks, servers = SettingsFile(self.scope.settings), SettingsFile(self.scope.servers)
        registration.add(hooks, self.root)
        if extras:
            companions.add_server(servers, self.scope, self.root)
        else:
            companions.remove_server(servers, self.scope)
        return hooks, servers

    def _say_registered(self, backup: Path | None) -> None:
        self.say(f"The hooks are registered in {self.scope.settings}" + (f" (backup: {backup})." if backup else "."))

    def _register(self, extras: bool) -> None:
        scope, say, warn = self.scope, self.say, self.warn
        # Read again: Claude Code may have written to them while the environment was being built.
        hooks, servers = self._merged(extras)
        backup = hooks.save(scope.backups)
        servers.save(paths.backups(scope.config))
        self._say_registered(backup)
        if scope.project:
            say("That file holds paths of this machine, so keep it out of version control.")
        if not extras:
            companions.remove_prompts(scope)
            say("The MCP server, the skill and the commands are left out; an install without --hooks-only adds them.")
            return
        if not companions.has_server(servers, scope):
            warn(f"{scope.servers} has another MCP server named {companions.SERVER}, which was left as it is.")
        for kept in companions.add_prompts(scope):
            warn(f"{kept} is your own file, so it was left as it is.")
        names = ", ".join(companions.slash_commands())
        say(f"The MCP server, the skill and the slash commands are installed too: {names}.")

    def _merged_for_team(self) -> SettingsFile:
        hooks = SettingsFile(self.scope.settings)
        registration.put(hooks, shared.hooks_section())
        return hooks

    def _share(self) -> None:
        self.scope.folder.mkdir(exist_ok=True)
        self._say_registered(self._merged_for_team().save(self.scope.backups, READABLE_BY_ALL))
        say = self.say
        say("Commit that file: it holds no path of this machine. A teammate who lacks jev-hooks is told how to get it.")
        say("The MCP server, the skill and the commands are not shared; an install without --shared adds them for you.")
