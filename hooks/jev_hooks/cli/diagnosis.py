"""The checks of `doctor`. Each problem comes with its fix."""

import difflib
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jev_hooks.cli.all_settings import SETTINGS
from jev_hooks.cli.key import PROBE
from jev_hooks.errors import Refusal
from jev_hooks.install import demo, environment, places, registration
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.judges import credentials
from jev_hooks.judges.direct import judge_for
from jev_hooks.judges.gate import ADVICE
from jev_hooks.settings.config import API_KEY, HOOK, MODEL, Config, problems
from jev_hooks.settings.json_file import UNCHANGED
from jev_hooks.settings.layers import Layers
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json, as_object
from jev_hooks.tuning.records import Selection, moment, select
from jev_hooks.tuning.totals import Totals
from jev_hooks.typesafe.errors import JudgeError

REPAIR = "Run `jev-hooks install --repair`."
SLOW_MS = 2000


class Check(NamedTuple):
    #: ok, warning or problem
    status: str
    topic: str
    detail: str
    fix: str = ""


def _readable(settings: Layers) -> dict[Path, Json]:
    found = {}
    for path in settings.files:
        with suppress(Refusal, OSError):
            found[path] = SettingsFile(path).data
    return found


def _registration(settings: Layers) -> Iterator[Check]:
    yield from (
        Check(
            "problem",
            "settings file",
            text.removesuffix(" " + UNCHANGED),
            "Mend the file. Until then these commands send nothing.",
        )
        for text in settings.unreadable
    )
    files = _readable(settings)
    hooks = {path: found for path, data in files.items() if (found := registration.registered(data))}
    plugins = {name: on for data in files.values() for name, on in as_object(data.get("enabledPlugins")).items()}
    plugin = next((name for name, on in plugins.items() if on and name.startswith("jev-hooks@")), "")
    where = [*map(str, hooks), *([f"the plugin {plugin}"] if plugin else [])]
    if not where:
        yield Check(
            "problem",
            "registration",
            "The hooks are in no settings file, and the plugin is off.",
            "Run `jev-hooks install`.",
        )
    elif len(where) > 1:
        fix = "Keep one: `jev-hooks uninstall` (with --project for a project), or `claude plugin uninstall jev-hooks`."
        yield Check("warning", "registration", f"Double: {' and '.join(where)}. Each event is still handled once.", fix)
    else:
        yield Check("ok", "registration", where[0])
    for path, found in hooks.items():
        if sorted(event for event, _ in found) != sorted(entry.event for entry in registration.ENTRIES):
            detail = f"{path} has {len(found)} of our entries, and should have {len(registration.ENTRIES)}."
            yield Check(
                "problem",
                "registration",
                detail,
                "Run `jev-hooks install`" + " with --project." * (path != settings.files[0]),
            )
    for path in (path for path, data in files.items() if data.get("disableAllHooks")):
        yield Check("problem", "registration", f"{path} sets disableAllHooks.", "Remove that line.")
    yield from map(
        _interpreter, sorted({registration.root_of(command) for found in hooks.values() for _, command in found})
    )


def _interpreter(root: Path) -> Check:
    python = places.interpreter(root)
    if not environment.runs(python) or not demo.run(root):
        return Check("problem", "interpreter", f"The Stop hook does not run with {python}.", REPAIR)
    if not environment.runs(python, "import httpx, tenacity"):
        return Check(
            "problem", "interpreter", f"{python} lacks httpx or tenacity, so only the exact checks work.", REPAIR
        )
    return Check("ok", "interpreter", f"{python} runs the Stop hook")


def _judge(config: Config) -> Iterator[Check]:
    judge, saved = judge_for(config, "doctor"), credentials.stored(config)
    path = Path(credentials.key_path(config))
    if path.exists() and not saved:
        yield Check("problem", "key", f"{path} cannot be read as a key file.", "Run `jev-hooks key`.")
    if saved and stat.S_IMODE(path.stat().st_mode) & 0o077:
        yield Check("problem", "key", f"Other users can read {path}.", f"Run: chmod 600 {path}")
    if (reason := judge.why_off()) or judge.endpoint is None:
        yield Check("ok", "judge", f"Off: {reason}. The exact checks need no judge.")
        return
    host = credentials.origin(judge.redact(judge.endpoint.url))
    if saved and not judge.endpoint.key:
        detail = f"The stored key is for {credentials.origin(judge.redact(saved.url))}, so {host} gets none."
        yield Check("warning", "key", detail, "If that server needs one, run `jev-hooks key`.")
    else:
        yield Check(
            "ok", "key", "from the environment" if API_KEY.raw(config) else f"stored in {path}" if saved else "none"
        )
    try:
        judge.ask(PROBE)
    except JudgeError as error:
        yield Check(
            "problem", "judge", f"{host}: {error}.", ADVICE.get(error.cause, "Check the network, or try again later.")
        )
        return
    ms = round(judge.seconds * 1000)
    slow = ms > SLOW_MS
    yield Check(
        "warning" if slow else "ok",
        "judge",
        f"{host} answered in {ms} ms",
        "Raise JEV_TIMEOUT, or use a nearer server." * slow,
    )
    yield Check("ok", "model", f"{MODEL.text(config)} answers as {judge.model}")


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
        fix = ADVICE.get(cause) or (
            "`jev-hooks log --outcome error` lists them."
            if cause == "fault"
            else "If it goes on, check the network and the server's status."
        )
        yield Check("warning", "recent failures", f"{cause}: {plural(count, 'run')} in the last day.", fix)
    if not totals.failures:
        yield Check("ok", "recent failures", "none in the last day")


def settings_in_force(settings: Layers) -> list[Json]:
    config, redact = settings.config, judge_for(settings.config, "doctor").redact
    rows = []
    for setting in SETTINGS:
        value = setting.of(config)
        given = setting.raw(config) and not (setting.problem(config) and value == setting.default)
        shown = (
            "(set)"
            if setting is API_KEY and given
            else f"{value:g}"
            if isinstance(value, float)
            else redact(str(value))
        )
        rows.append(
            {
                "name": setting.name,
                "value": shown,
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


def examine(settings: Layers) -> list[Check]:
    return [
        *_registration(settings),
        *(() if settings.unreadable else _judge(settings.config)),
        *_state(settings.config),
        *_settings(settings),
    ]
