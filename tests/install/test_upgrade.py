"""Upgrades: from each release, as a record.py recorded it, and beside other installers and running hooks."""

import json
import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jev_hooks.install import environment, registration, shared
from support import installing
from support.chat import Chat
from support.installed import files, root, run_stop_hook
from support.system_one import KEY

FIRST_RELEASE, SECOND_RELEASE = (Path(__file__).with_name(name) for name in ("format_1", "release_0_2"))
INSTALLERS = 4


@pytest.fixture(autouse=True)
def prepared(box):
    installing.prepare(box)


def restore(recorded, folder, box, judge):
    for source in filter(Path.is_file, recorded.rglob("*")):
        path = folder / str(source.relative_to(recorded)).replace("dot-", ".")
        path.parent.mkdir(parents=True, exist_ok=True)
        text = source.read_text("utf-8").replace("/home/dev", str(box.home)).replace("/srv/shop", str(box.project))
        path.write_text(text.replace("http://judge.invalid", judge.url), "utf-8")
        path.chmod(0o755 if path.parent.name == "bin" else 0o600)


@pytest.fixture
def released(box, judge):
    """The home folder of someone who has used the first release. Its code and its environment are made anew."""
    restore(FIRST_RELEASE / "home", box.home, box, judge)
    # That release installed its code as a plain folder. Today's code stands in for it.
    shutil.copytree(installing.checkout(box) / "hooks", root(box) / "hooks")
    venv.create(root(box) / ".venv", symlinks=True)


@pytest.fixture
def teammate(box, judge):
    """Someone who has used 0.2.0 in a team's project, and has upgraded. The project's files are still the old ones."""
    restore(SECOND_RELEASE / "home", box.home, box, judge)
    restore(SECOND_RELEASE / "project", box.project, box, judge)
    stored = {path: path.read_bytes() for path in (*box.state.iterdir(), *(box.project / ".claude").iterdir())}
    upgrade(box, "--hooks-only")
    assert {path: path.read_bytes() for path in stored} == stored


def printed(box, *arguments):
    done = installing.command(box, *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if "--json" in arguments else done.stdout


def upgrade(box, *flags):
    done = installing.install(box, *flags)
    assert done.returncode == 0, done.stderr


def settings_of(box):
    return json.loads((box.home / ".claude/settings.json").read_text())


def versions(box):
    return [path for path in root(box).glob("hooks.*") if path.is_dir()]


def test_every_command_opens_what_the_first_release_stored(box, judge, released):
    stored = {path: path.read_bytes() for path in box.state.glob("*.json*")}
    decisions, sent, labels = box.records(), box.records("sent"), box.records("labels")
    assert (len(decisions), len(labels), bool(sent)) == (7, 3, True)
    upgrade(box, "--hooks-only")
    assert {path: path.read_bytes() for path in stored} == stored

    assert printed(box, "log", "--all", "--json") == decisions
    for decision in decisions:
        shown = printed(box, "why", decision["id"], "--json")
        assert shown["decision"] == decision
        assert shown["sent"] == [request for request in sent if request["id"] == decision["id"]]
        assert len(shown["labels"]) == sum(label["id"] == decision["id"] for label in labels)
        assert decision["id"] in printed(box, "why", decision["id"])
    block, _, review = (next(d for d in decisions if d["outcome"] == name) for name in ("block", "pass", "filter"))
    assert all(words in printed(box, "why", block["id"]) for words in ("failed-run", "1 failed, 3 passed", "wrong"))
    assert block["id"] in printed(box, "log")

    stats = printed(box, "stats", "--json")
    assert (stats["records"], stats["rules"], stats["requests"]) == (7, {"failed-run": 1}, 5)
    assert "failed-run" in printed(box, "stats")
    assert [waiting["id"] for waiting in printed(box, "label", "--json")] == [review["id"]]
    assert {tuning["hook"] for tuning in printed(box, "tune", "--json")["tunings"]} == {"claims", "ask"}
    printed(box, "tune")
    printed(box, "report", "-o", "report.html")
    assert all(words in (box.project / "report.html").read_text() for words in ("All tests pass.", "Division by zero"))
    printed(box, "label", review["id"], "right")
    assert box.records("labels")[:-1] == labels

    doctor = printed(box, "doctor", "--json")
    assert [check for check in doctor["checks"] if check["status"] != "ok"] == []
    assert {row["name"]: row["value"] for row in doctor["settings"]}["JEV_CONTRA"] == "0.6"
    printed(box, "yes", "Is the key kept?")
    assert judge.headers[-1]["Authorization"] == f"Bearer {KEY}"
    assert (box.records()[:7], box.records("sent")[: len(sent)]) == (decisions, sent)


def test_the_old_commands_run_the_new_code_and_the_new_entries_replace_them(box, released):
    old = settings_of(box)
    kept = box.file("old-settings.json", json.dumps(old))
    assert run_stop_hook(box, kept, JEV_JUDGE="off")["decision"] == "block"
    assert not (root(box) / "hooks").is_symlink()
    upgrade(box)
    assert (root(box) / "hooks").is_symlink()

    assert run_stop_hook(box, kept)["decision"] == "block"
    for event, hook in registration.registered(old):
        done = box.run(["sh", "-c", hook["command"]], {"hook_event_name": event, "session_id": "old"})
        assert (done.returncode, done.stderr, "could not" in done.stdout) == (0, "", False)
    assert "error" not in {record["outcome"] for record in box.records()}

    wanted = registration.hooks_section(lambda entry: {"command": registration.command(root(box), entry)})
    wanted["Stop"].insert(0, old["hooks"]["Stop"][0])
    assert settings_of(box) == {"env": old["env"], "hooks": wanted}
    (server,) = json.loads((box.home / ".claude.json").read_text())["mcpServers"].values()
    assert box.run([server["command"], *server["args"]]).returncode == 0


def test_the_log_labels_mutes_key_and_project_file_of_0_2_are_in_force(box, judge, teammate):
    decisions = box.records()
    assert printed(box, "log", "--all", "--json") == decisions
    labels = [printed(box, "why", decision["id"], "--json")["labels"] for decision in decisions]
    assert [label["label"] for (label,) in labels] == ["right", "wrong", "wrong"]
    assert printed(box, "stats", "--json")["rules"] == {"failed-run": 1, "no-run": 1, "unknown-name": 1}
    assert all(name in printed(box, "mute") for name in ("no-run", "compute_discount_rate", "stale-run"))
    printed(box, "yes", "Is the key kept?")
    assert judge.headers[-1]["Authorization"] == f"Bearer {KEY}"

    def stop(command, output, answer, session):
        return box.stop(Chat(cwd=box.project).bash(command, output), answer, {"session_id": session}, JEV_JUDGE="off")

    declared = stop("./verify", "3 problems found", "All tests pass.", "declared")
    assert "(rule: failed-run)" in declared["reason"]
    assert "no rule is called 'wrong-number'" in declared["systemMessage"]
    # A mute of a whole rule still covers every kind of check, and not only that of its decision.
    assert "decision" not in stop("ls", "cart.py", "All tests pass.", "muted")
    printed(box, "mute", "--undo", decisions[1]["id"])
    assert "(rule: no-run)" in stop("ls", "cart.py", "All tests pass.", "not muted")["reason"]


def test_a_shared_registration_of_0_2_runs_the_new_code_until_it_is_replaced(box, teammate):
    team = box.project / ".claude/settings.json"
    assert run_stop_hook(box, team, JEV_JUDGE="off")["decision"] == "block"
    for event, hook in registration.registered(json.loads(team.read_text())):
        done = box.run(["sh", "-c", hook["command"]], {"hook_event_name": event, "session_id": "old"})
        assert (done.returncode, done.stderr, "could not" in done.stdout) == (0, "", False)
    assert "error" not in {record["outcome"] for record in box.records()}
    assert "jev-hooks install --shared" in printed(box, "doctor")

    upgrade(box, "--shared")
    assert json.loads(team.read_text()) == {"hooks": shared.hooks_section()}


def test_installers_at_once_leave_one_whole_copy(box, released):
    script = installing.checkout(box) / "install.sh"
    with ThreadPoolExecutor(INSTALLERS) as pool:
        runs = list(pool.map(lambda _: box.run([script, "--hooks-only", "--judge", "off"]), range(INSTALLERS)))
    assert [(done.returncode, done.stderr) for done in runs] == [(0, "")] * INSTALLERS
    assert set(files(script.with_name("hooks") / "jev_hooks")) <= set(files(root(box) / "hooks/jev_hooks"))
    assert len(registration.registered(settings_of(box))) == len(registration.ENTRIES)
    assert settings_of(box)["env"]["JEV_JUDGE"] == "off"
    assert run_stop_hook(box)["decision"] == "block"


def test_hooks_block_throughout_a_series_of_upgrades(box):
    upgrade(box, "--hooks-only")
    replies = []
    with ThreadPoolExecutor(1) as pool:
        upgrades = [pool.submit(upgrade, box, "--hooks-only") for _ in range(3)]
        while not upgrades[-1].done():
            replies.append(run_stop_hook(box).get("decision"))
    assert [done.exception() for done in upgrades] == [None] * 3
    assert set(replies) == {"block"}


def test_a_hook_that_has_started_outlives_two_upgrades_and_old_versions_go_later(box):
    upgrade(box, "--hooks-only")
    first = (root(box) / "hooks").resolve()
    os.utime(first, (0, 0))
    command = settings_of(box)["hooks"]["Stop"][0]["hooks"][0]["command"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # It has loaded little, and waits for its event.
    with subprocess.Popen(["sh", "-c", command], env=box.env, **pipes) as hook:
        upgrade(box, "--hooks-only")
        upgrade(box, "--hooks-only")
        reply, _ = hook.communicate(b'{"hook_event_name": "Stop"}')
    assert (b"no transcript" in reply, box.records()[-1]["reason"]) == (True, "no transcript")
    for version in versions(box):
        os.utime(version, (0, 0))
    upgrade(box, "--hooks-only")
    assert (len(versions(box)), first.exists()) == (2, False)


def test_the_command_of_a_replaced_version_does_not_put_itself_back(box):
    upgrade(box, "--hooks-only")
    replaced = (root(box) / "hooks").resolve()
    upgrade(box, "--hooks-only")
    (root(box) / "hooks/newer").touch()
    assert box.run(["sh", replaced / "jev_hooks/run.sh", "install", "--hooks-only"]).returncode == 0
    assert (root(box) / "hooks/newer").exists()


def test_an_installer_that_waited_for_a_purge_holds_a_lock_that_others_see(box):
    wait = (
        "import pathlib, sys; from jev_hooks.install import environment; root = pathlib.Path(sys.argv[1]); print()\n"
        "with environment.locked(root): print((root / 'install.lock').exists())"
    )
    env = box.env | {"PYTHONPATH": str(installing.checkout(box) / "hooks")}
    with environment.locked(root(box)):
        waiter = subprocess.Popen([sys.executable, "-uc", wait, root(box)], env=env, stdout=subprocess.PIPE)
        waiter.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            waiter.wait(0.5)
        environment.delete(root(box))
    assert waiter.communicate()[0] == b"True\n"


def test_a_purge_after_upgrades_leaves_only_what_is_the_users(box, released):
    old = settings_of(box)
    upgrade(box)
    upgrade(box, "--project", "--judge", "jev")
    (root(box) / "hooks.new").mkdir()  # As an installer that was killed leaves it.
    run_stop_hook(box)
    printed(box, "mute", box.records()[-1]["id"])
    assert "kept: JEV_CONTRA, JEV_MUTE" in printed(box, "uninstall", "--purge")
    assert files(box.home) == [".claude.json", ".claude/projects/shop/session.jsonl", ".claude/settings.json"]
    assert (root(box).exists(), box.state.exists()) == (False, False)
    assert settings_of(box) == {"env": old["env"], "hooks": {"Stop": old["hooks"]["Stop"][:1]}}
    assert "jev-hooks" not in (box.home / ".claude.json").read_text()
    assert files(box.project) == [".claude/settings.local.json"]
