"""The checks of `doctor`. Each problem comes with its fix."""

import difflib
import os
import stat
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jev_hooks.claims import policy
from jev_hooks.cli import disclosure
from jev_hooks.cli.all_settings import SETTINGS
from jev_hooks.cli.key import PROBE
from jev_hooks.install import demo, environment, places, registration, shared
from jev_hooks.judges import credentials
from jev_hooks.judges.choice import choose, held_back
from jev_hooks.judges.direct import judge_for
from jev_hooks.judges.failures import advice
from jev_hooks.judges.gate import Judge
from jev_hooks.privacy.outbound import redactor
from jev_hooks.runtime.process import GRACE
from jev_hooks.settings.client_files import deciding
from jev_hooks.settings.config import API_KEY, CHAT_KEY, HOOK, JUDGE, REGISTERED_TIMEOUT, TIMEOUT, Config, problems
from jev_hooks.settings.json_file import UNCHANGED
from jev_hooks.settings.layers import Layers
from jev_hooks.state import inventory, journal, stored
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json, as_list, as_number, as_object, as_text
from jev_hooks.tuning.records import Selection, moment, select
from jev_hooks.tuning.totals import Totals
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.hosts import origin

REPAIR = "Run `jev-hooks install --repair`."
#: A judge that takes this share of the deadline for the small probe may miss it on a real answer.
SLOW_SHARE = 0.2


class Check(NamedTuple):
    #: ok, warning or problem
    status: str
    topic: str
    detail: str
    fix: str = ""


def _readable(settings: Layers) -> dict[Path, Json]:
    return {Path(file.path): file.data for file in settings.config.files}


def _settings_files(settings: Layers) -> Iterator[Check]:
    fix = "Mend the file. Until then nothing is sent."
    for text in settings.unreadable:
        yield Check("problem", "settings file", text.removesuffix(" " + UNCHANGED), fix)


def _project_file(settings: Layers) -> Iterator[Check]:
    file, redact = policy.file_of(settings.config, str(settings.project)), redactor(settings.config)
    for mistake in file.mistakes:
        yield Check("problem", "project file", redact(mistake), "Mend that line.")
    if file.path and not file.mistakes:
        yield Check("ok", "project file", file.path)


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
    is_local = path == places.Scope(settings.config, settings.project).settings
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
        detail = f"The shared entries in {path} are not those that this version writes. They were not run."
        yield Check("warning", "registration", detail, "Read them, or run `jev-hooks install --shared`.")
    root = places.install_root(settings.config)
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


def _registration(settings: Layers) -> Iterator[Check]:
    files = _readable(settings)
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


def _copies(hooks: dict[Path, list[tuple[str, Json]]], is_shared: bool, settings: Layers) -> Iterator[Check]:
    """Try each copy that is registered, unless only a project's files name it: those may be a stranger's."""
    installed = places.install_root(settings.config)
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
    python = places.interpreter(root)
    if not environment.runs(python) or not demo.run(root):
        return Check("problem", "interpreter", f"The Stop hook does not run with {python}.", REPAIR)
    if not environment.runs(python, "import httpx, markdown_it, tenacity"):
        return Check("problem", "interpreter", f"{python} lacks a package, so only the exact checks work.", REPAIR)
    return Check("ok", "interpreter", f"{python} runs the Stop hook")


def _key_file(config: Config) -> Iterator[Check]:
    path, saved = Path(credentials.key_path(config)), credentials.stored(config)
    if path.exists() and not saved:
        yield Check("problem", "key", f"{path} cannot be read as a key file.", "Run `jev-hooks key`.")
    if saved and stat.S_IMODE(path.stat().st_mode) & 0o077:
        yield Check("problem", "key", f"Other users can read {path}.", f"Run: chmod 600 {path}")


def _key(judge: Judge) -> Check:
    config, saved, host = judge.config, credentials.stored(judge.config), judge.redact(judge.choice.place)
    given = (CHAT_KEY if judge.is_reader else API_KEY).raw(config)
    if judge.choice.endpoint.key:
        return Check("ok", "key", "from the environment" if given else f"stored in {credentials.key_path(config)}")
    if given:
        detail = f"Your key was not given for {host}, which only this project names, so that gets none."
        return Check("warning", "key", detail, "If that server needs one, set it beside the address.")
    if saved and not judge.is_reader:
        detail = f"The stored key is for {origin(judge.redact(saved.url))}, so {host} gets none."
        return Check("warning", "key", detail, "If that server needs one, run `jev-hooks key`.")
    return Check("ok", "key", "none")


def _judge(config: Config, in_shell: Config) -> Iterator[Check]:
    notices: dict[str, str] = {}
    judge = judge_for(config, "doctor", notices.__setitem__)
    kind, place = judge.choice.kind, judge.redact(judge.choice.place)
    if reason := judge.why_off():
        yield Check(
            "warning" if judge.choice.named_in else "ok", "judge", f"Off: {reason}. The exact checks need none."
        )
        return
    if kind != "claude":
        yield _key(judge)
    if notice := held_back(config, judge.choice):
        yield Check("warning", "judge", judge.redact(notice))
    if "off" in (JUDGE.of(in_shell), HOOK.of(in_shell)):
        yield Check("warning", "judge", f"Hooks send to {place}. It was not tried, since this shell says off.")
        return
    try:
        judge.ask(PROBE)
    except JudgeError as error:
        fix = advice(error.cause, kind) or "Check the network, or try again later."
        yield Check("problem", "judge", f"{place}: {error}.", fix)
        return
    took = f"{place} answered in {round(judge.seconds * 1000)} ms"
    if judge.seconds > TIMEOUT.of(config) * SLOW_SHARE:
        yield Check("warning", "judge", took, "Raise JEV_TIMEOUT, or use a quicker judge.")
    else:
        yield Check("ok", "judge", took)
    yield Check("ok", "model", f"{judge.model_asked} answers as {judge.model}")
    yield from (Check("warning", "model", text) for cause, text in notices.items() if cause != "held_back")


def _state_files(config: Config) -> Iterator[Check]:
    for file in stored.TABLE:
        for path in inventory.paths_of(config, file):
            if not os.path.isfile(path) or not os.access(path, os.R_OK | os.W_OK):
                yield Check("problem", "state file", f"{path} cannot be read and written.", "Mend it, or delete it.")
            elif path == file.path(config) and path.endswith(".json"):
                stored.read(config, file)  # Sets it aside if it is damaged.
    for path in sorted(stored.set_aside(config)):
        if stored.held_users_data(path):
            yield Check("problem", "state file", stored.damage_notice(path), "Take what you need, then delete it.")
        else:
            yield Check("warning", "state file", stored.damage_notice(path), "Delete it.")


def _state(config: Config) -> Iterator[Check]:
    home = Path(config.home)
    nearest = next(folder for folder in (home, *home.absolute().parents) if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK) or not os.statvfs(nearest).f_bavail:
        yield Check(
            "problem",
            "state folder",
            f"{home} cannot be written.",
            "Mend its permissions, free some space, or set JEV_HOOKS_HOME.",
        )
        return
    yield Check("ok", "state folder", str(home))
    totals = Totals()
    for record in select(config, Selection(since=moment("1d"))):
        totals.add(record)
    for cause, count in totals.failures.most_common():
        fix = advice(cause, choose(config).kind) or (
            "`jev-hooks log --outcome error` lists them."
            if cause == "fault"
            else "If it goes on, check the network and the server's status."
        )
        yield Check("warning", "recent failures", f"{cause}: {plural(count, 'run')} in the last day.", fix)
    if not totals.failures:
        yield Check("ok", "recent failures", "none in the last day")


def settings_in_force(settings: Layers) -> list[Json]:
    """Each setting as hooks will have it."""
    settings = settings.for_hooks()
    config, redact = settings.config.changed(choose(settings.config).models), redactor(settings.config)
    rows = []
    for setting in SETTINGS:
        value = setting.of(config)
        given = setting.raw(config) and not (setting.problem(config) and value == setting.default)
        shown = f"{value:g}" if isinstance(value, float) else redact(str(value))
        rows.append(
            {
                "name": setting.name,
                "value": "(set)" if given and setting in (API_KEY, CHAT_KEY) else shown,
                "from": str(settings.origins.get(setting.name, "environment")) if given else "default",
            }
        )
    return rows


def _settings(settings: Layers) -> Iterator[Check]:
    config, names = settings.config, [setting.name for setting in SETTINGS]
    for name, problem in problems(config, SETTINGS).items():
        yield Check(
            "problem", "setting", problem, f"Correct {name} in {settings.origins.get(name, 'the environment')}."
        )
    for name in config.env:
        if name.startswith("JEV_") and name not in names and not name.startswith("JEV_HOOKS_"):
            near = "".join(f" Is {other} meant?" for other in difflib.get_close_matches(name, names, 1))
            yield Check("warning", "setting", f"{name} is not a setting.", f"Remove it.{near}")
    if (mode := HOOK.of(config)) != "on":
        yield Check(
            "warning", "setting", f"JEV_HOOK is {mode}, so the hooks change nothing.", "Unset it to turn them on."
        )


def _shell(settings: Layers) -> Iterator[Check]:
    for name in disclosure.overwritten(settings.shell, settings.config):
        detail = f"This shell sets {name}, but hooks take it from {settings.origins[name]}."
        yield Check("warning", "setting", detail, "Change it in that file.")


def examine(of_command: Layers) -> list[Check]:
    """The checks of what hooks will use, which a shell's own variables may hide from a command."""
    settings = of_command.for_hooks()
    return [
        *_settings_files(settings),
        *_project_file(settings),
        *_registration(settings),
        _last_run(settings.config),
        *_key_file(settings.config),
        *(() if settings.unreadable else _judge(settings.config, of_command.config)),
        *_state(settings.config),
        *_state_files(settings.config),
        *_settings(settings),
        *_shell(settings),
    ]
