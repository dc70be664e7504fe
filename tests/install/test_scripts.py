"""install.sh and uninstall.sh, as a user runs them."""

import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from support import installing
from support.chat import Chat
from support.installed import files, root, run_stop_hook
from support.sandbox import ROOT, Sandbox
from support.system_one import KEY


@pytest.fixture
def box(tmp_path):
    (folder := tmp_path / 'Zoë\'s "own" $home').mkdir()
    return installing.prepare(Sandbox(folder))


def test_a_new_user_with_no_key_no_uv_and_an_old_python3(tmp_path):
    box = installing.prepare(Sandbox(tmp_path), uv=False)
    tools = tmp_path / "bin"
    (tools / "python3").rename(tools / "python3.13")
    (tools / "python3").write_text("#!/bin/sh\nexit 1\n")
    (tools / "python3").chmod(0o755)
    done = installing.install(box, "--hooks-only")
    assert (done.returncode, done.stderr) == (0, "")
    assert all(words in done.stdout for words in ("No judge is on", "is not on PATH", "[CONTRADICTED]"))
    assert "jev-hooks why" not in done.stdout  # The example is in no log.
    shutil.rmtree(tmp_path / "checkout")
    assert run_stop_hook(box)["decision"] == "block"
    assert installing.command(box, "--version").stdout.startswith("jev-hooks 0.")
    assert installing.command(box, "doctor").returncode == 0
    assert not list(root(box).glob(".venv/lib/*/site-packages/mcp"))
    example = (ROOT / "settings.example.json").read_text().replace("/path/to/jev-hooks", str(root(box)))
    assert json.loads((box.home / ".claude/settings.json").read_text()) == json.loads(example)


def test_install_upgrade_uninstall_and_purge(box, judge):
    done = installing.install(box, **judge.env)
    assert done.returncode == 0, done.stderr
    assert f"is sent to {judge.url}" in done.stdout
    key_file = box.state / "key.json"
    assert (json.loads(key_file.read_text())["key"], key_file.stat().st_mode & 0o777) == (KEY, 0o600)
    assert (
        KEY
        not in done.stdout + (box.home / ".claude/settings.json").read_text() + (box.home / ".claude.json").read_text()
    )
    run_stop_hook(box)

    (own := box.home / ".claude/commands/jev-ask.md").write_text("My own.")
    (root(box) / "hooks/left_over.py").touch()
    assert installing.install(box).returncode == 0
    assert not (root(box) / "hooks/left_over.py").exists()
    assert len(box.records()) == 1
    assert installing.command(box, "yes", "Is the key kept?").returncode == 0

    assert box.run([installing.checkout(box) / "uninstall.sh"]).returncode == 0
    assert json.loads((box.home / ".claude/settings.json").read_text()) == {}
    assert json.loads((box.home / ".claude.json").read_text()) == {"mcpServers": {}}
    assert (files(own.parent), key_file.exists(), (box.home / ".claude/skills").exists()) == (
        ["jev-ask.md"],
        True,
        False,
    )

    (box.state / "notes.txt").touch()
    assert installing.command(box, "uninstall", "--purge").returncode == 0
    assert (files(box.state), files(box.home / ".local")) == (["notes.txt"], [])


def test_for_a_project_no_backup_is_left_in_it_and_a_purge_finds_it(box):
    local = box.file(".claude/settings.local.json", '{"model": "x"}')
    assert installing.install(box, "--project", "--hooks-only").returncode == 0
    assert files(box.project) == [".claude/settings.local.json"]
    assert not (box.home / ".claude/settings.json").exists()
    assert run_stop_hook(box, local)["decision"] == "block"
    subprocess.run([box.home / ".local/bin/jev-hooks", "uninstall", "--purge"], cwd=box.home, env=box.env, check=True)
    assert json.loads(local.read_text()) == {"model": "x"}


def test_a_broken_environment_never_blocks_and_its_repair_command_works(box):
    installing.install(box, "--hooks-only")
    shutil.rmtree(root(box) / ".venv")
    assert list(run_stop_hook(box)) == ["systemMessage"]
    assert "jev-hooks install --repair" in run_stop_hook(box)["systemMessage"]
    assert "install --repair" in installing.command(box, "doctor").stdout
    assert installing.command(box, "install", "--repair").returncode == 0
    assert run_stop_hook(box)["decision"] == "block"
    assert (
        installing.command(
            box, "install", "--repair", UV_FIND_LINKS=str(box.project), UV_CACHE_DIR=str(box.home / "cache")
        ).returncode
        == 1
    )
    assert installing.command(box, "doctor").returncode == 0
    shutil.rmtree((root(box) / "hooks").resolve())
    assert list(run_stop_hook(box)) == ["systemMessage"]


def test_without_its_dependencies_it_says_so_and_the_exact_checks_work(box, judge):
    done = installing.install(box, UV_FIND_LINKS=str(box.project), UV_CACHE_DIR=str(box.home / "cache"))
    assert (done.returncode, "dependencies could not be installed" in done.stderr) == (1, True)
    box.env |= judge.env
    assert run_stop_hook(box)["decision"] == "block"


def test_refused_settings_leave_nothing_half_done(box):
    (box.home / ".claude").mkdir()
    (box.home / ".claude/settings.json").write_text('{"a": 1,}')
    done = installing.install(box)
    assert (done.returncode, files(box.home)) == (2, [".claude/settings.json"])
    assert "settings.json line 1: trailing comma. Nothing was changed" in done.stderr


def test_a_key_that_is_refused_is_not_stored(box, judge):
    done = installing.install(box, "--hooks-only", **judge.env | {"TYPESAFE_API_KEY": "another-key"})
    assert (done.returncode, "refused the key" in done.stderr, (box.state / "key.json").exists()) == (0, True, False)


def test_in_a_terminal_the_key_is_asked_for_and_not_shown(box, judge):
    ours, theirs = pty.openpty()
    env = box.env | {"TYPESAFE_BASE_URL": judge.url}
    command = [installing.checkout(box) / "install.sh", "--hooks-only"]
    with subprocess.Popen(
        command, env=env, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    ) as installer:
        shown = b""
        while b"hidden" not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, KEY.encode() + b"\n")
        while b"next Claude Code session" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert (installer.returncode, KEY.encode() in shown) == (0, False)
    assert json.loads((box.state / "key.json").read_text()) == {"v": 1, "base_url": judge.url, "key": KEY}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_package_installed_outside_the_checkout_installs_and_checks(tmp_path, source):
    box = installing.prepare(Sandbox(tmp_path))
    checkout, environment = installing.checkout(box), tmp_path / "environment"
    if source == "wheel":
        assert box.run(["uv", "build", "--wheel", "--out-dir", tmp_path, checkout]).returncode == 0
        wanted = next(tmp_path.glob("*.whl"))
    else:
        git = ["git", "-C", checkout, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
        assert [box.run([*git, *step]).returncode for step in (["init"], ["add", "."], ["commit", "-m", "All"])] == [
            0
        ] * 3
        wanted = f"git+{checkout.as_uri()}"
    box.run([sys.executable, "-m", "venv", "--without-pip", environment])
    done = box.run(
        [sys.executable, "-m", "pip", "--python", environment / "bin/python", "install", "--no-compile", wanted]
    )
    assert done.returncode == 0, done.stderr
    shutil.rmtree(checkout)
    command = environment / "bin/jev-hooks"
    assert (
        box.run(
            [command, "check", Chat().bash("pytest", "1 failed in 1s").says("Tests pass.").save(box.transcript)]
        ).returncode
        == 1
    )
    assert box.run([command, "install", "--hooks-only"]).returncode == 0
    shutil.rmtree(environment)
    assert run_stop_hook(box)["decision"] == "block"


def test_a_checkout_in_the_installed_place_and_a_strangers_server_outlive_a_purge(box):
    shutil.copytree(installing.checkout(box), root(box))
    (servers := box.home / ".claude.json").write_text('{"mcpServers": {"jev-hooks": {"url": "theirs"}}}')
    assert "another MCP server" in box.run([root(box) / "install.sh"]).stderr
    assert box.run([root(box) / "uninstall.sh", "--purge"]).returncode == 0
    assert ((root(box) / "hooks/stop_verify.py").exists(), (root(box) / ".venv").exists()) == (True, False)
    assert json.loads(servers.read_text()) == {"mcpServers": {"jev-hooks": {"url": "theirs"}}}
