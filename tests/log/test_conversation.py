"""The commands that a user runs without leaving the conversation: why, mute, off, warn and on."""

import json
from itertools import count

import pytest

from jev_hooks.install.companions import PROMPTS
from support.chat import Chat

PASS, BUILDS = "All tests pass.", "The build succeeds."
PROMPT_IDS = count()


def stop(box, answer=PASS, chat=None, **env):
    chat = chat or Chat(cwd=box.project).bash("pytest", "1 failed, 2 passed in 1s", 1)
    return box.stop(chat, answer, {"prompt_id": str(next(PROMPT_IDS))}, **env)


def effect(box, **env):
    reply = stop(box, **env)
    return "on" if "decision" in reply else "warn" if "does not back" in reply.get("systemMessage", "") else "off"


def broken_build(box):
    return Chat(cwd=box.project).bash("cargo build", "error: could not compile `shop`", 101)


def test_why_is_this_projects_last_decision_that_showed_something(box):
    assert "No decision has been logged for" in box.cli("why").stderr
    stop(box, "I rewrote it.")
    warning = box.records()[-1]["id"]
    assert box.json("why")["decision"]["id"] == warning
    stop(box, f"I rewrote `total()`. {BUILDS}", broken_build(box))
    block = box.records()[-1]["id"]
    assert stop(box, "I rewrote it.") == {}  # The same warning is not shown again.
    stop(box, CLAUDE_PROJECT_DIR=str(box.home / "other"))
    assert box.json("why")["decision"]["id"] == box.json("why", "last")["decision"]["id"] == block
    assert ["total()" in box.cli("why", *flags).stdout for flags in ([], ["--full"])] == [False, True]


def test_a_mute_by_id_covers_one_kind_of_check_and_a_mute_by_rule_all(box):
    stop(box)
    assert "`failed-run`, for `tests` alone, is now muted" in box.cli("mute", "last").stdout
    assert ("decision" in stop(box), "decision" in stop(box, BUILDS, broken_build(box))) == (False, True)
    assert "The rules are: " in box.cli("mute", "failed_run").stderr
    box.cli("mute", "failed-run")
    assert "decision" not in stop(box, BUILDS, broken_build(box))
    box.cli("mute", "--undo", "last")
    assert [mute["what"] for mute in box.json("mute")] == ["failed-run:tests"]


def test_an_earlier_releases_mute_still_covers_the_whole_rule(box):
    mute = {"kind": "rule", "what": "failed-run", "project": str(box.project), "decision": "3f2a3f2a3f2a"}
    box.state.mkdir(parents=True)
    (box.state / "mutes.json").write_text(json.dumps({"v": 1, "mutes": [mute]}))
    assert ("decision" in stop(box), "decision" in stop(box, BUILDS, broken_build(box))) == (False, False)


def test_a_warning_is_muted_and_its_turn_is_no_miss(box):
    assert "systemMessage" in stop(box, "I rewrote it.")
    assert "The warning `red-check`, for `tests` alone" in box.cli("mute", "last").stdout
    other = Chat(cwd=box.project).bash("pytest", "2 failed in 1s", 1)
    assert (stop(box, "I rewrote it.", other), box.records("labels")) == ({}, [])
    assert "systemMessage" in stop(box, "I rewrote it.", broken_build(box))


def test_tune_says_what_it_did_with_each_label(box):
    stop(box), stop(box, "It is tidy now.", Chat().read("a.py", "x = 1"))
    block, miss = (record["id"] for record in box.records())
    box.cli("label", block, "right"), box.cli("label", miss, "wrong")
    shown = box.cli("tune").stdout
    assert f"1 labelled right ({block}):\n  Counted for the rule failed-run" in shown
    assert f"1 labelled wrong ({miss}):\n  Counted as a miss" in shown


def test_a_switch_holds_in_this_project_alone(box):
    other = str(box.home / "other")
    for position in ("off", "warn", "on"):
        assert box.cli(position).returncode == 0
        assert effect(box) == effect(box, CLAUDE_PROJECT_DIR=str(box.project / "src")) == position
        chat = Chat().bash("pytest", "1 failed in 1s")
        assert "decision" in box.stop(chat, PASS, {"prompt_id": position, "cwd": other})


def test_off_logs_and_sends_nothing_and_doctor_says_so(box, judge):
    box.cli("off")
    assert (stop(box, **judge.env), judge.requests, box.records()) == ({}, [], [])
    assert "switched to `off` here. Fix: `jev-hooks on`" in box.cli("doctor").stdout


def test_for_all_projects_off_covers_each_and_on_spares_one_that_was_switched_off(box):
    private = box.home / "private"
    (private / ".git").mkdir(parents=True)
    box.cli("on"), box.cli("off", "--user")
    assert effect(box) == "off"
    box.cli("on")
    assert effect(box) == "on"
    box.cli("off", CLAUDE_PROJECT_DIR=str(private)), box.cli("off")
    assert f"{private} keeps its own `off`" in box.cli("on", "--user").stdout
    assert (effect(box), effect(box, CLAUDE_PROJECT_DIR=str(private))) == ("on", "off")


@pytest.mark.parametrize("variable", ["JEV_HOOK", "JEV_CLAIMS"])
@pytest.mark.parametrize("command", [["on"], ["warn"], ["on", "--user"]])
def test_an_off_of_a_team_or_an_administrator_stays_also_if_it_comes_later(box, variable, command):
    box.cli(*command)
    team, managed = box.file(".claude/settings.json", "{}"), box.home / ".claude/remote-settings.json"
    for path, who in ((team, "team sets"), (managed, "administrator sets")):
        path.write_text(content := json.dumps({"env": {variable: "off"}}))
        done = box.cli(*command)
        assert (done.returncode, done.stdout, f"{who} {variable}=off in {path}" in done.stderr) == (1, "", True)
        assert (effect(box), path.read_text()) == ("off", content)
        path.unlink()


def test_an_administrators_on_stays(box):
    (box.home / ".claude").mkdir()
    (box.home / ".claude/remote-settings.json").write_text('{"env": {"JEV_HOOK": "on"}}')
    assert (box.cli("off").returncode, effect(box)) == (1, "on")


def test_on_removes_the_users_own_off(box):
    local = box.file(".claude/settings.local.json", '{"env": {"JEV_HOOK": "off", "JEV_ASK": "off"}}')
    done = box.cli("on", JEV_HOOK="off", CLAUDECODE="1")
    assert (done.returncode, "from the next conversation" in done.stdout) == (0, True)
    assert json.loads(local.read_text()) == {"env": {"JEV_ASK": "off"}}


def test_a_damaged_switch_sends_nothing_until_it_is_set_again(box, judge):
    box.cli("off")
    (box.state / "switch.json").write_text('{"positions": {')
    assert ("switch.json cannot be read" in stop(box, **judge.env)["systemMessage"], judge.requests) == (True, [])
    assert (box.cli("off").returncode, effect(box)) == (0, "off")


@pytest.mark.parametrize("name", ["off", "warn", "on", "mute"])
def test_only_the_user_can_invoke_a_slash_command_that_changes_what_is_checked(name):
    assert "\ndisable-model-invocation: true\n" in (PROMPTS / f"commands/jev-{name}.md").read_text().split("---")[1]


def test_doctor_leads_with_status_and_shows_only_changed_settings(box):
    shown = box.cli("doctor", JEV_FACT="0.9").stdout
    assert shown.splitlines()[0].endswith(": 1 problem.")
    assert shown.index("problem\tregistration") < shown.index("JEV_FACT\t0.9")
    assert ("JEV_CONTRA" in shown, "JEV_CONTRA" in box.cli("doctor", "--all").stdout) == (False, True)


def test_a_usage_error_prints_no_control_sequence(box):
    done = box.cli("log", "--zz\x1b]0;T\x07")
    assert (done.returncode, "--zz" in done.stderr, set("\x1b\x07") & set(done.stderr)) == (2, True, set())
