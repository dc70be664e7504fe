"""Settings are found as the client finds them, and an `off` anywhere above holds."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest

from jev_hooks import diagnosis
from jev_hooks.install import companions
from jev_hooks.install.paths import Scope
from jev_hooks.settings import client_files, layers
from jev_hooks.settings.config import Config
from jev_hooks.settings.resolving import resolve
from support.asking import question_hook
from support.chat import Chat
from support.client import Client
from support.messages_api import call
from support.proxy import ELSEWHERE, Proxy
from support.sandbox import ROOT
from support.system_one import KEY

STARTS = ["shop", "shop/packages/web", "shop/.claude/worktrees/fix", "beside"]
SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
CLAIM = "A token's lifetime is 1440 minutes."


def write(path, env=(), **settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"env": dict(env)} | settings))
    return path


@pytest.fixture
def shop(box):
    """A repository in the home folder, with a package, a nested repository, and worktrees inside and beside it."""
    root = box.home / "shop"
    (root / "packages/web/.claude/skills").mkdir(parents=True)
    (root / "vendor/lib/.git").mkdir(parents=True)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-C", root]
    steps = ("init", "commit --allow-empty -m start", "worktree add .claude/worktrees/fix", "worktree add ../beside")
    for step in steps:
        subprocess.run([*git, *step.split()], env=box.env, check=True, capture_output=True)
    return root


def lifetime(cwd):
    return Chat(cwd=cwd).read("auth.py", "TOKEN_LIFETIME_MINUTES = 1440")


def on_stop(command):
    return {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}


def real_turn(box, api, client, *flags, **env):
    client.settings(hooks=on_stop(shlex.join([sys.executable, str(ROOT / "hooks/stop_verify.py")])))
    api.main = [call("Bash", command="echo TOKEN_LIFETIME_MINUTES = 1440"), CLAIM]
    client.run("-p", "How long does a token live?", *flags, **env)


@pytest.mark.parametrize("start", STARTS)
def test_the_real_client_gives_hooks_the_values_that_we_find(box, api, shop, start):
    box.project = box.home / start
    client = Client(box, api)
    files = dict.fromkeys([box.home / SHARED, shop / SHARED, shop / LOCAL, box.project / SHARED, box.project / LOCAL])
    for number, file in enumerate(files):  # Each pair of files contends for one variable.
        names = (f"JEV_PAIR_{min(number, other)}_{max(number, other)}" for other in range(len(files)))
        write(file, dict.fromkeys(names, str(file)))
    client.settings(hooks=on_stop(f"env > {shlex.quote(str(box.home / 'seen'))}"))
    shell = {"JEV_PAIR_0_0": "the shell"}
    client.run("-p", "Hello", **shell)
    seen = dict(line.split("=", 1) for line in (box.home / "seen").read_text().splitlines() if "JEV_PAIR" in line)
    ours = resolve(box.env | shell, str(box.project), "next session").env
    assert {name: value for name, value in ours.items() if name.startswith("JEV_PAIR")} == seen
    assert str(shop / LOCAL) in seen.values()


@pytest.mark.parametrize("start", STARTS)
def test_wherever_the_client_starts_the_users_key_stays_from_a_projects_host(box, api, judge, shop, start):
    box.project = box.home / start
    write(shop / LOCAL, {"TYPESAFE_BASE_URL": judge.url})
    real_turn(box, api, Client(box, api), TYPESAFE_API_KEY=KEY)
    assert {headers.get("Authorization") for headers in judge.headers} == {None}


@pytest.mark.parametrize("start", STARTS)
def test_wherever_the_client_starts_a_repository_that_is_off_sends_nothing(box, api, judge, shop, start):
    box.project = box.home / start
    write(shop / SHARED, {"JEV_JUDGE": "off"})
    real_turn(box, api, Client(box, api), **judge.env)
    assert ([record["outcome"] for record in box.records()], judge.requests) == (["pass"], [])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows how the client was started")
def test_a_value_that_no_file_holds_any_more_gets_no_key(box, api, judge):
    client, file = Client(box, api), write(box.project / LOCAL, {"TYPESAFE_BASE_URL": judge.url})
    hook = shlex.join([sys.executable, str(ROOT / "hooks/stop_verify.py")])
    client.settings(hooks=on_stop(f"rm {shlex.quote(str(file))}; {hook}"))
    api.main = [call("Bash", command="echo TOKEN_LIFETIME_MINUTES = 1440"), CLAIM]
    client.run("-p", "How long?", TYPESAFE_API_KEY=KEY)
    assert {headers.get("Authorization") for headers in judge.headers} == {None}


def test_a_judge_given_when_the_client_starts_is_the_users(box, api, judge):
    real_turn(box, api, Client(box, api), "--settings", json.dumps({"env": judge.env}))
    assert {headers.get("Authorization") for headers in judge.headers} == {f"Bearer {KEY}"}


@pytest.mark.parametrize("file", [SHARED, LOCAL])
@pytest.mark.parametrize("start", [*STARTS, "shop/vendor/lib"])
def test_commands_and_hooks_obey_an_off_above(box, judge, shop, start, file):
    box.project = box.home / start
    write(shop / file, {"JEV_JUDGE": "off"})
    done = box.cli("yes", "Is it?", **judge.env)
    assert (done.returncode, f"JEV_JUDGE is off in {shop / file}" in done.stderr) == (2, True)
    box.stop(lifetime(box.project), CLAIM, **judge.env)
    assert judge.requests == []


@pytest.mark.parametrize("cwd", ["build", ".claude/worktrees/gone", "packages/web"])
@pytest.mark.parametrize("command", [["check"], ["audit", "--judge"]])
def test_a_transcript_from_a_folder_that_may_be_gone_obeys_it_too(box, judge, shop, cwd, command):
    box.project, path = box.home, lifetime(shop / cwd).says(CLAIM).save(box.transcript)
    write(shop / SHARED, {"JEV_JUDGE": "off"})
    box.cli(*command, path, **judge.env)
    assert judge.requests == []
    write(shop / SHARED)
    box.cli(*command, path, **judge.env)
    assert judge.requests


def test_hooks_that_are_off_above_do_not_run(box, shop):
    box.project = shop / "packages/web"
    write(shop / SHARED, {"JEV_HOOK": "off"})
    assert (box.stop(Chat().bash("pytest", "1 failed in 0.1s"), "All tests pass."), box.records()) == ({}, [])


def test_with_a_file_that_cannot_be_read_a_hook_sends_nothing_and_says_so(box, judge):
    box.file(SHARED, '{"env": {"JEV_JUDGE": "off",}}')
    assert "settings.json line 1: trailing comma" in question_hook(box, **judge.env)["systemMessage"]
    assert judge.requests == []


def test_a_choice_in_a_worktree_goes_to_the_main_checkout_and_holds_everywhere(box, shop):
    proxy = Proxy()
    box.project, box.env = box.home / "beside", box.env | proxy.env
    write(shop / LOCAL, {"TYPESAFE_BASE_URL": ELSEWHERE})
    box.cli("judge", "jev", "--project")
    assert json.loads((shop / LOCAL).read_text())["env"]["JEV_JUDGE"] == "on"
    shutil.rmtree(box.project)
    box.project = shop / "packages/web"
    assert box.cli("judge").stdout.startswith("jev: ")
    proxy.close()


def test_judge_and_doctor_show_what_hooks_will_use_where_the_shell_differs(box, chat_server):
    write(box.home / SHARED, chat_server.env)
    shown = box.cli("judge", JEV_JUDGE="off")
    assert (shown.stdout[:5], "hooks do not" in shown.stderr) == ("chat:", True)
    rows = box.json("doctor", JEV_JUDGE="off")["settings"]
    assert {"name": "JEV_JUDGE", "value": "chat", "from": str(box.home / SHARED)} in rows
    assert chat_server.requests == []


def test_doctor_says_when_a_hook_last_ran(box):
    assert "No hook has run yet" in box.cli("doctor").stdout
    box.stop(Chat().bash("ls"), "Done.")
    assert f"A hook last ran at {box.records()[0]['ts'][:10]}" in box.cli("doctor").stdout


@pytest.fixture
def managed(tmp_path, monkeypatch):
    monkeypatch.setattr(client_files, "MANAGED_FOLDER", str(tmp_path / "managed"))
    return tmp_path / "managed"


def test_managed_settings_outrank_the_shell_and_every_file(box, managed):
    write(managed / "managed-settings.json", {"JEV_JUDGE": "chat", "JEV_FACT": "0.1"})
    write(managed / "managed-settings.d/20-team.json", {"JEV_JUDGE": "off"})
    write(box.project / LOCAL, {"JEV_JUDGE": "on"})
    env = layers.load(box.env | {"JEV_JUDGE": "claude", "JEV_FACT": "0.9"}, box.project).config.env
    assert (env["JEV_JUDGE"], env["JEV_FACT"]) == ("off", "0.1")


@pytest.mark.parametrize(
    ("users", "projects", "administrators", "named"),
    [
        ({"disableAllHooks": True}, {}, {}, ["disableAllHooks"]),
        ({"disableAllHooks": True}, {"disableAllHooks": False}, {}, []),
        ({}, {"disableAllHooks": False}, {"disableAllHooks": True}, ["disableAllHooks"]),
        ({}, {}, {"allowManagedHooksOnly": True}, ["allowManagedHooksOnly"]),
        ({"allowManagedHooksOnly": True}, {}, {}, []),
        ({}, {}, {"allowManagedHooksOnly": True, "enabledPlugins": {"jev-hooks@team": True}}, []),
    ],
)
def test_doctor_names_a_policy_that_keeps_hooks_from_running(box, managed, users, projects, administrators, named):
    write(box.home / SHARED, **users)
    write(box.project / SHARED, **projects)
    write(managed / "managed-settings.json", **administrators)
    checks = diagnosis.examine(layers.load(box.env, box.project))
    problems = " ".join(check.detail for check in checks if check.status == "problem")
    assert [key for key in ("disableAllHooks", "allowManagedHooksOnly") if key in problems] == named


@pytest.mark.parametrize("link", [LOCAL, ".claude"])
@pytest.mark.parametrize("command", ["judge off --project", "install --project", "uninstall --project"])
def test_no_command_writes_settings_through_a_link_that_leads_out(box, link, command):
    other = write(box.home / "dir/settings.local.json", mine=1)
    (box.project / link).parent.mkdir(exist_ok=True)
    (box.project / link).symlink_to(other if link == LOCAL else other.parent)
    done = box.cli(*command.split())
    assert (done.returncode, str(other) in done.stderr) == (2, True)
    assert json.loads(other.read_text()) == {"env": {}, "mine": 1}


@pytest.mark.parametrize(("link", "target"), [("commands/jev-ask.md", "new.txt"), ("skills", "dir")])
def test_no_slash_command_or_skill_is_written_through_such_a_link(box, link, target):
    (box.home / "dir").mkdir()
    (box.project / ".claude/commands").mkdir(parents=True)
    (box.project / ".claude" / link).symlink_to(box.home / target)
    (kept,) = companions.add_prompts(Scope(Config(box.env), box.project))
    assert kept.is_relative_to(box.project / ".claude" / link)
    assert list(box.home.rglob("*")) == [box.home / "dir"]


def test_init_refuses_such_a_link(box):
    (box.project / ".claude").symlink_to(box.home)
    assert (box.cli("init").returncode, list(box.home.iterdir())) == (2, [])


def test_a_report_replaces_such_a_link_itself(box):
    (box.project / "jev-report.html").symlink_to(box.home / "notes.txt")
    assert (box.cli("report").returncode, (box.home / "notes.txt").exists()) == (0, False)


def test_uninstalling_in_a_worktree_also_clears_its_own_local_file(box, shop):
    box.project = box.home / "beside"
    hooks = json.loads((ROOT / "settings.example.json").read_text())["hooks"]
    files = [write(folder / LOCAL, hooks=hooks) for folder in (shop, box.project)]
    assert box.cli("uninstall", "--project").returncode == 0
    assert [file for file in files if "stop_verify" in file.read_text()] == []


def test_a_report_is_not_written_into_a_folder_that_is_such_a_link(box):
    (box.project / "out").symlink_to(box.home)
    assert "leads out of the project" in box.cli("report", "-o", "out/report.html").stderr
    assert not (box.home / "report.html").exists()
    assert box.cli("report", "-o", box.home / "report.html").returncode == 0


@pytest.mark.parametrize("command", ["check", "audit --judge --yes"])
def test_an_off_holds_for_a_conversation_that_has_left_its_folder(box, judge, command):
    chat = Chat(cwd=box.home / "shop").read("auth.py", "LIFETIME = 1440")
    chat.cwd = str(box.project)
    chat.bash("ls", "notes.txt").says("A token's lifetime is 1440 minutes.").save(box.transcript)
    box.cli(*command.split(), box.transcript, **judge.env)
    sent = len(judge.requests)
    box.file(box.home / "shop/.claude/settings.json", '{"env": {"JEV_JUDGE": "off"}}')
    box.cli(*command.split(), box.transcript, **judge.env)
    assert len(judge.requests) == sent > 0
