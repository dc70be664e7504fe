"""Whether the hooks are registered, are allowed to run, and do run."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path

from jev_hooks.diagnosis.check import Check
from jev_hooks.install import demo, environment, paths, registration, shared
from jev_hooks.runtime.process import GRACE
from jev_hooks.settings.client_files import deciding
from jev_hooks.settings.config import REGISTERED_TIMEOUT, TIMEOUT, Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.text.json_values import Json, as_list, as_number, as_object, as_text

REPAIR = "Run `jev-hooks install --repair`."


def _whereabouts(where: list[str]) -> Check:
    if not where:
        detail = "The hooks are in no settings file, and the plugin is off."
        return Check("problem", "registration", detail, "Run `jev-hooks install`.")
    if len(where) == 1:
        return Check("ok", "registration", where[0])
    fix = "Keep one: `jev-hooks uninstall` (with --project for a project), or `claude plugin uninstall jev-hooks`."
    return Check("warning", "registration", f"Double: {' and '.join(where)}. Each event is still handled once.", fix)


def _install_command(path: Path, settings: Layers) -> str:
    """The command that writes our entries in this file."""
    if path == settings.files[0]:
        return "`jev-hooks install`"
    is_local = path == paths.Scope(settings.config, settings.project).settings
    return "`jev-hooks install --project`" if is_local else "`jev-hooks install --shared`"


def _entries(path: Path, found: list[tuple[str, Json]], settings: Layers) -> Iterator[Check]:
    fix = f"Run {_install_command(path, settings)}."
    if sorted(event for event, _ in found) != sorted(entry.event for entry in registration.ENTRIES):
        detail = f"{path} has {len(found)} of our entries, and should have {len(registration.ENTRIES)}."
        yield Check("problem", "registration", detail, fix)
    allowed = min(as_number(hook.get("timeout")) or REGISTERED_TIMEOUT for _, hook in found)
    if allowed < TIMEOUT.of(settings.config) + GRACE:
        yield Check("warning", "registration", f"{path} ends a hook after {allowed:g} s, before JEV_TIMEOUT.", fix)


def _team(path: Path, data: Json, is_only_one: bool, settings: Layers) -> Iterator[Check]:
    """The commands of a shared registration are compared with ours, and never run."""
    if not registration.holds(data, shared.hooks_section()):
        detail = f"The shared entries in {path} are not those that this version writes, so some checks may be missing."
        fix = "Run `jev-hooks install --shared`, and commit the file. Or read them: `doctor` does not run them."
        yield Check("warning", "registration", detail, fix)
    root = paths.install_root(settings.config)
    if shared.folder(root).is_dir() or not is_only_one:
        yield Check("ok", "registration", f"{path}, shared with the team. Each event is handled once.")
    else:
        detail = f"{path} registers the hooks for the team, but {root} has no copy for it to run."
        yield Check("problem", "registration", detail, "Run `jev-hooks install --shared`, or install.sh --shared.")


def _has_plugin(data: Json) -> bool:
    return any(on and name.startswith("jev-hooks@") for name, on in as_object(data.get("enabledPlugins")).items())


def _policy(config: Config, has_plugin: bool) -> Iterator[Check]:
    """The settings that keep our hooks from running, each by the strongest file that has it."""
    managed = [file for file in config.files if file.tier == "managed"]
    is_administrators = any(registration.registered(file.data) or _has_plugin(file.data) for file in managed)
    ask = "Ask your administrator to register jev-hooks in managed settings."
    if (file := deciding(config.files, "disableAllHooks")) and file.data["disableAllHooks"]:
        if file.tier == "managed":
            yield Check("problem", "policy", f"{file.path} sets disableAllHooks.", "Ask your administrator.")
        elif not is_administrators:
            yield Check("problem", "registration", f"{file.path} sets disableAllHooks.", "Remove that line.")
    if is_administrators:
        return
    if (file := deciding(managed, "allowManagedHooksOnly")) and file.data["allowManagedHooksOnly"]:
        yield Check("problem", "policy", f"{file.path} sets allowManagedHooksOnly, so our hooks do not run.", ask)
    if not has_plugin and (file := deciding(managed, "strictPluginOnlyCustomization")):
        locked = file.data["strictPluginOnlyCustomization"]
        if locked is True or "hooks" in as_list(locked):
            yield Check("problem", "policy", f"{file.path} lets only plugins have hooks.", "Install the plugin.")


def _last_run(config: Config) -> Check:
    """It also shows a policy that no file here holds, such as one from a device manager."""
    events = {entry.event for entry in registration.ENTRIES}
    runs = (record for record in journal.decisions(config).read() if as_text(record.get("event")) in events)
    for record in deque(runs, maxlen=1):
        when = as_text(record.get("ts"))[:16].replace("T", " ")
        return Check("ok", "last run", f"A hook last ran at {when} UTC, in {as_text(record.get('project'))}.")
    detail = "No hook has run yet. If none has after a new session's first turn, a policy may keep them from running."
    return Check("ok", "last run", detail)


def checks(settings: Layers) -> Iterator[Check]:
    files = {Path(file.path): file.data for file in settings.config.files}
    ours = {path: found for path, data in files.items() if (found := registration.registered(data))}
    teams = [path for path, found in ours.items() if any(shared.is_shared(hook) for _, hook in found)]
    hooks = {path: found for path, found in ours.items() if path not in teams}
    plugins = {name: on for data in files.values() for name, on in as_object(data.get("enabledPlugins")).items()}
    plugin = [f"the plugin {name}" for name, on in plugins.items() if on and name.startswith("jev-hooks@")]
    where = [*map(str, hooks), *plugin[:1]]
    if where or not teams:
        yield _whereabouts(where)
    for path in teams:
        yield from _team(path, files[path], not where, settings)
    for path, found in hooks.items():
        yield from _entries(path, found, settings)
    yield from _policy(settings.config, bool(plugin))
    yield from _copies(hooks, bool(teams), settings)
    yield _last_run(settings.config)


def _copies(hooks: dict[Path, list[tuple[str, Json]]], is_shared: bool, settings: Layers) -> Iterator[Check]:
    """Try each copy that is registered, unless only a project's files name it: those may be a stranger's."""
    installed = paths.install_root(settings.config)
    named = {registration.root_of(hook["command"]): path for path, found in hooks.items() for _, hook in found}
    own = {installed, *(registration.root_of(hook["command"]) for _, hook in hooks.get(settings.files[0], ()))}
    run_by_team = [installed] if is_shared and shared.folder(installed).is_dir() else []
    for root in sorted({*named, *run_by_team}):
        if root in own:
            yield _interpreter(root)
        else:
            detail = f"This project's settings name a copy in {root}. It is not your installed one, so it was not run."
            fix = f"Run {_install_command(named[root], settings)} to name yours."
            yield Check("warning", "interpreter", detail, fix)


def _interpreter(root: Path) -> Check:
    python = paths.interpreter(root)
    if not environment.runs(python) or not demo.run(root):
        return Check("problem", "interpreter", f"The Stop hook does not run with {python}.", REPAIR)
    if not environment.runs(python, "import httpx, markdown_it, tenacity"):
        return Check("problem", "interpreter", f"{python} lacks a package, so only the exact checks work.", REPAIR)
    return Check("ok", "interpreter", f"{python} runs the Stop hook")
