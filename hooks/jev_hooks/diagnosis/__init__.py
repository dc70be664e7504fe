"""The checks of `doctor`. Each problem comes with its fix."""

import difflib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from jev_hooks.all_settings import SETTINGS
from jev_hooks.claims import policy
from jev_hooks.claims.catalog import MUTE
from jev_hooks.diagnosis import hooks
from jev_hooks.diagnosis.check import Check
from jev_hooks.judges import credentials
from jev_hooks.judges.choice import choose, cloud_notice, held_back
from jev_hooks.judges.direct import PROBE, judge_for
from jev_hooks.judges.failures import advice
from jev_hooks.judges.gate import Judge
from jev_hooks.log.search import Selection, select
from jev_hooks.log.times import moment
from jev_hooks.log.totals import Totals
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings import switching
from jev_hooks.settings.config import API_KEY, CHAT_KEY, HOOK, JUDGE, TIMEOUT, Config, problems
from jev_hooks.settings.json_file import UNCHANGED
from jev_hooks.settings.layers import Layers, overwritten
from jev_hooks.state import inventory, stored
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.hosts import origin

#: A judge that takes this share of the deadline for the small probe may miss it on a real answer.
SLOW_SHARE = 0.2


def _settings_files(settings: Layers) -> Iterator[Check]:
    fix = "Mend the file. Until then nothing is sent."
    for text in settings.unreadable:
        yield Check("problem", "settings file", text.removesuffix(" " + UNCHANGED), fix)


def _project_file(settings: Layers) -> Iterator[Check]:
    file, redact = policy.file_of(settings.config, str(settings.project)), redactor(settings.config)
    for mistake in file.mistakes:
        yield Check("warning" if mistake in file.harmless else "problem", "project file", redact(mistake))
    if file.path and not file.mistakes:
        yield Check("ok", "project file", file.path)


def _key_file(config: Config) -> Iterator[Check]:
    path, saved = Path(credentials.key_path(config)), credentials.stored(config)
    if path.exists() and not saved:
        yield Check("problem", "key", f"{path} cannot be read as a key file.", "Run `jev-hooks key`.")
    if saved and stat.S_IMODE(path.stat().st_mode) & 0o077:
        yield Check("problem", "key", f"Other users can read {path}.", f"Run: chmod 600 {path}")


def _key(judge: Judge) -> Check:
    config, saved, host = judge.config, credentials.stored(judge.config), judge.redact(judge.choice.destination)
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


def _slow(took: str, deadline: float) -> Check:
    detail = f"{took}. A real check takes longer than this small probe, and has {deadline:g} s."
    higher = f", or raise JEV_TIMEOUT, up to {TIMEOUT.high:g}" if deadline < TIMEOUT.high else ""
    return Check("warning", "judge", detail, f"If checks run out of time, use a quicker judge{higher}.")


def _judge(config: Config, in_shell: Config) -> Iterator[Check]:
    notices: dict[str, str] = {}
    judge = judge_for(config, "doctor", notices.__setitem__)
    kind, destination = judge.choice.kind, judge.redact(judge.choice.destination)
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
        yield Check("warning", "judge", f"Hooks send to {destination}. It was not tried, since this shell says off.")
        return
    try:
        judge.ask(PROBE)
    except JudgeError as error:
        fix = advice(error.cause, kind) or "Check the network, or try again later."
        yield Check("problem", "judge", f"{destination}: {error}.", fix)
        return
    took = f"{destination} answered in {round(judge.seconds * 1000)} ms"
    if judge.seconds > TIMEOUT.of(config) * SLOW_SHARE:
        yield _slow(took, TIMEOUT.of(config))
    else:
        yield Check("ok", "judge", took)
    yield Check("ok", "model", f"{judge.model_asked} answers as {judge.model}")
    yield from (Check("warning", "model", text) for cause, text in notices.items() if cause != "held_back")
    if passed_on := cloud_notice(judge.choice, judge.model_asked):
        yield Check("warning", "model", judge.redact(passed_on))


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
        status = "warning" if name == MUTE.name else "problem"  # The other names in it hold.
        yield Check(status, "setting", problem, f"Correct {name} in {settings.origins.get(name, 'the environment')}.")
    for name in config.env:
        if name.startswith("JEV_") and name not in names and not name.startswith("JEV_HOOKS_"):
            near = "".join(f" Is {other} meant?" for other in difflib.get_close_matches(name, names, 1))
            yield Check("warning", "setting", f"{name} is not a setting.", f"Remove it.{near}")
    switched = [name for name, path in config.origins.items() if path == switching.path(config)]
    if switched:
        detail = f"The hooks are switched to `{config.env[switched[0]]}` here."
        yield Check("warning", "switch", detail, "`jev-hooks on` takes that back.")
    if (mode := HOOK.of(config)) != "on" and HOOK.name not in switched:
        detail = f"JEV_HOOK is {mode}, so the hooks change nothing."
        yield Check("warning", "setting", detail, f"Unset it in {settings.origins.get(HOOK.name, 'the environment')}.")


def _shell(settings: Layers) -> Iterator[Check]:
    for name in overwritten(settings.shell, settings.config):
        detail = f"This shell sets {name}, but hooks take it from {settings.origins[name]}."
        yield Check("warning", "setting", detail, "Change it in that file.")


def examine(of_command: Layers) -> list[Check]:
    """The checks of what hooks will use, which a shell's own variables may hide from a command."""
    settings = of_command.for_hooks()
    return [
        *_settings_files(settings),
        *_project_file(settings),
        *hooks.checks(settings),
        *_key_file(settings.config),
        *(() if settings.unreadable else _judge(settings.config, of_command.config)),
        *_state(settings.config),
        *_state_files(settings.config),
        *_settings(settings),
        *_shell(settings),
    ]
