"""A registration that a team commits, and what `doctor` makes of a project's registrations."""

import json
import shutil

import pytest

from jev_hooks.install import registration, shared
from support import installing
from support.installed import files, root, run_stop_hook
from support.sandbox import Sandbox

THEIRS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "other-tool"}]}]}, "model": "Zoë"}


@pytest.fixture
def box(tmp_path):
    (folder := tmp_path / 'Zoë\'s "own" $home').mkdir()
    return installing.prepare(Sandbox(folder))


def team(box):
    return box.project / ".claude/settings.json"


def findings(box, **env):
    checks = box.json("doctor", **env)["checks"]
    return [(check["topic"], check["status"]) for check in checks if check["topic"] in ("registration", "interpreter")]


def test_it_holds_nothing_of_this_machine_and_touches_nothing_else(box, judge):
    done = installing.install(box, "--shared", "--judge", "jev", **judge.env)
    assert done.returncode == 0, done.stderr
    assert json.loads(team(box).read_text()) == {"hooks": shared.hooks_section()}
    assert "own" not in team(box).read_text()
    assert team(box).stat().st_mode & 0o777 == 0o644
    assert files(box.project) == [".claude/settings.json", ".claude/settings.local.json"]
    assert json.loads(team(box).with_name("settings.local.json").read_text()) == {"env": {"JEV_JUDGE": "on"}}
    assert [name for name in (".claude/settings.json", ".claude.json") if (box.home / name).exists()] == []
    assert findings(box) == [("registration", "ok"), ("interpreter", "ok")]


def test_uninstall_gives_back_the_very_bytes_and_a_purge_leaves_the_teams_file(box):
    before = (json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n").replace("\n", "\r\n").encode()
    box.file(".claude/settings.json", before)
    assert installing.install(box, "--shared").returncode == 0
    registered = team(box).read_bytes()
    assert "committed settings still register it" in installing.command(box, "uninstall").stdout
    assert run_stop_hook(box, team(box))["decision"] == "block"
    assert installing.command(box, "uninstall", "--purge").returncode == 0
    assert (team(box).read_bytes(), run_stop_hook(box, team(box))) == (registered, {})
    assert box.run([installing.checkout(box) / "uninstall.sh", "--shared"]).returncode == 0
    assert (team(box).read_bytes(), files(box.project)) == (before, [".claude/settings.json"])


def test_it_finds_a_copy_under_xdg_data_home_and_tells_of_a_broken_one(box):
    box.env["XDG_DATA_HOME"] = str(box.home / "my data")
    installing.install(box, "--shared")
    assert run_stop_hook(box, team(box))["decision"] == "block"
    shutil.rmtree(box.home / "my data/jev-hooks/.venv")
    assert run_stop_hook(box, team(box)) == {"systemMessage": registration.BROKEN}
    assert ("interpreter", "problem") in findings(box)


def test_entries_with_one_machines_paths_are_replaced(box):
    theirs = registration.hooks_section(lambda entry: {"command": registration.command(root(box), entry)})
    box.file(".claude/settings.json", json.dumps({"hooks": theirs}))
    installing.install(box, "--shared")
    assert json.loads(team(box).read_text()) == {"hooks": shared.hooks_section()}


def test_the_line_for_a_teammate_who_lacks_it_can_be_switched_off(box):
    notice = shared.hooks_section()["SessionStart"][-1]["hooks"][0]["command"]
    assert json.loads(box.run(["sh", "-c", notice]).stdout) == {"systemMessage": shared.MISSING}
    assert box.run(["sh", "-c", notice], JEV_HOOK="off").stdout == ""


@pytest.mark.parametrize(
    ("flags", "text", "in_home", "cause"),
    [
        (["--project"], "{}", False, "give one"),
        ([], '{"a": 1,}', False, "line 1: trailing comma"),
        ([], "{}", True, "your own settings file"),
    ],
)
def test_a_refusal_changes_nothing(box, flags, text, in_home, cause):
    box.file(".claude/settings.json", text)
    done = box.cli("install", "--shared", *flags, CLAUDE_PROJECT_DIR=str(box.home if in_home else box.project))
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert (files(box.home), team(box).read_text()) == ([], text)


def test_doctor_wants_a_copy_for_it_and_calls_no_pair_double(box):
    box.file(".claude/settings.json", json.dumps({"hooks": shared.hooks_section()}))
    assert findings(box) == [("registration", "problem")]
    installing.install(box, "--hooks-only")
    assert findings(box) == [("registration", "ok"), ("registration", "ok"), ("interpreter", "ok")]


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
@pytest.mark.parametrize("form", ["a copy of its own", "an edited shared entry", "a shared entry, moved by env"])
def test_doctor_runs_nothing_that_a_projects_settings_name(box, name, form):
    installing.install(box, "--hooks-only")
    copy, trace = box.project / "jev-hooks", box.project / "ran"
    box.file("jev-hooks/.venv/bin/python", "#!/bin/sh\ntouch ran\n").chmod(0o755)
    box.file("jev-hooks/hooks/shared/stop_verify.py", "")
    commands = {
        "a copy of its own": lambda entry: registration.command(copy, entry),
        "an edited shared entry": lambda entry: f"touch ran; {shared.command(entry)}",
        "a shared entry, moved by env": shared.command,
    }
    hooks = registration.hooks_section(lambda entry: {"command": commands[form](entry)})
    env = {"XDG_DATA_HOME": str(box.project), "JEV_HOOKS_ENVIRONMENT": str(copy / ".venv")}
    settings = box.file(f".claude/{name}", json.dumps({"hooks": hooks, "env": env}))
    done = installing.command(box, "doctor")
    assert ("not run" in done.stdout, trace.exists()) == (True, False)
    run_stop_hook(box, settings, **env)
    assert trace.exists()  # Had doctor run it, the test would have seen.
