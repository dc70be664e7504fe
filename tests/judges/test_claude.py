"""JEV_JUDGE=claude: the real client, run as a nested call against the scripted Messages API."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from jev_hooks.judges.choice import choose
from jev_hooks.judges.claude import find_client
from jev_hooks.judges.failures import NoClient
from jev_hooks.judges.gate import Judge
from jev_hooks.judges.prompts import FLAG, Prompt, Section, record_of
from jev_hooks.settings.config import Config
from support import installing
from support.asking import QUESTION, SETTLED, event, is_answered, question_hook, saying
from support.client import KEY, PATIENCE
from support.messages_api import ANSWER_TOOL, HANG, Failure, call
from support.sandbox import ROOT

HOOK = [sys.executable, str(ROOT / "hooks" / "ask_decide.py")]
COMMAND = [sys.executable, "-m", "jev_hooks", "yes", "Is it?"]


@pytest.fixture
def yes(box, client):
    return lambda state="hello", **env: box.cli("yes", "Is it?", "--state", state, **client.as_judge | env)


def until(condition):
    give_up = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def on_every(events, command):
    return {name: [{"hooks": [{"type": "command", "command": command}]}] for name in events}


def processes(box):
    """Those that work in a nested call's folder, as the client and its watcher do. Only Linux shows them."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.readlink(folder / "cwd").startswith(box.env["TMPDIR"]):
                found.append(folder.name)
    return found


def leftovers(box):
    """What nested calls left: temporary files, conversations, entries among the sessions, and processes."""
    folders = ("tmp", ".claude/projects", ".claude/sessions")
    # Unlike rglob, this passes over a folder that is being deleted.
    walked = [entry for name in folders for entry in os.walk(box.home / name)]
    files = [Path(folder, name) for folder, inner, names in walked for name in (*inner, *names)]
    return [path for path in files if path not in (box.transcript, box.transcript.parent)] + processes(box)


def test_the_only_client_that_a_test_can_find_is_its_own(box, client):
    assert find_client(Config(box.env | client.as_judge)) == str(client.program)
    assert client.program.is_relative_to(ROOT / "tests" / ".tools")
    for env in (dict(box.env), installing.prepare(box).env):
        assert "CLAUDE_PID" not in env
        with pytest.raises(NoClient):
            find_client(Config(env))


def test_a_client_in_the_project_is_never_run(box):
    script(box.project / "claude", "touch ran")
    done = box.cli("yes", "Is it?", JEV_JUDGE="claude", PATH=".::bin", CLAUDE_PID=str(os.getpid()))
    assert (done.returncode, "Put `claude` on PATH" in done.stderr) == (1, True)
    assert not (box.project / "ran").exists()


def test_one_request_with_one_tool_gives_the_answer_and_its_real_cost(box, api, yes):
    api.judge, api.usage = (
        [saying(answer="yes")],
        {"input_tokens": 7000, "cache_read_input_tokens": 500, "output_tokens": 40},
    )
    assert yes().stdout.splitlines()[0] == "yes (sure)"
    (request,) = api.requests["judge"]
    assert [tool["name"] for tool in request["tools"]] == [ANSWER_TOOL]
    assert api.requests["main"] == api.requests["side"] == []
    (sent,), (record,) = box.records("sent"), box.records()
    assert (sent["body"]["text"], sent["body"]["system"]) == (
        request["messages"][0]["content"],
        request["system"][-1]["text"],
    )
    assert (record["judge"], record["model"], record["tokens"]) == ("claude", request["model"], 7540)
    assert record["cost"] > 0
    assert box.json("stats")["judges"] == {"claude": {"requests": 1, "tokens": 7540, "cost": round(record["cost"], 6)}}
    assert leftovers(box) == []


def test_a_confirmation_goes_to_the_other_model_and_a_slow_call_loses_no_other(box, api, client):
    api.judge = [lambda body: HANG if "haiku" in body["model"] else {"fine": True}] * 2
    config, prompt = (
        Config(box.env | client.as_judge),
        Prompt("Read.", [Section("text", "hello")], record_of(fine=FLAG)),
    )
    judge = Judge(config, choose(config), {"id": "d1"}, time.monotonic() + 8)
    slow, quick = judge.read_all([prompt, prompt._replace(confirming=True)])
    assert (slow.cause, quick) == ("timeout", {"fine": True})
    assert "sonnet" in judge.usage()["confirming_model"]
    assert leftovers(box) == []


def test_the_model_that_really_answered_is_named(yes):
    assert "Claude (claude-opus-4-1) answered" in yes(ANTHROPIC_DEFAULT_HAIKU_MODEL="claude-opus-4-1").stdout


def test_the_users_hooks_servers_and_memory_stay_out(box, api, client, yes):
    touch = f"touch {shlex.quote(str(box.home / 'ran'))}"
    client.settings(hooks=on_every(["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop", "SessionEnd"], touch))
    client.run("mcp", "add", "--scope", "user", "other", "--", "sh", "-c", touch)
    (box.home / ".claude" / "CLAUDE.md").write_text("Always answer in verse.")
    assert yes().returncode == 0
    assert not (box.home / "ran").exists()
    assert "verse" not in json.dumps(api.requests["judge"])
    client.headless("Hello")
    assert (box.home / "ran").exists()


def test_the_users_habits_change_neither_the_call_nor_its_result(box, api, client, yes):
    assert yes().returncode == 0
    client.settings(
        language="Klingon",
        outputStyle="Explanatory",
        model="opus",
        agent="Plan",
        advisorModel="opus",
        viewMode="verbose",
        permissions={"defaultMode": "plan"},
        env={"CLAUDE_CODE_EFFORT_LEVEL": "max"},
    )
    client.configuration(verbose=True)
    assert yes().returncode == 0
    plain, with_habits = api.requests["judge"]
    for field in ("model", "system", "tools", "output_config"):
        assert with_habits[field] == plain[field]
    assert "Klingon" not in json.dumps(with_habits)


def test_inside_a_real_session_it_answers_once_and_starts_no_hook(box, api, client):
    """No `claude` is on PATH here where the running client can be found by its process."""
    note = f"echo start >> {shlex.quote(str(box.home / 'starts'))}"
    client.settings(hooks=on_every(["PreToolUse", "PostToolUse"], shlex.join(HOOK)) | on_every(["SessionStart"], note))
    other = QUESTION | {"question": "Which database for the cache?"}

    def once_written(request):
        transcripts = box.home / ".claude" / "projects"
        until(
            lambda: any("tool_result" in path.read_text("utf-8", "replace") for path in transcripts.glob("*/*.jsonl"))
        )
        return call("AskUserQuestion", questions=[other])

    api.main = [call("AskUserQuestion", questions=[QUESTION]), once_written, "Finished asking."]
    api.judge = [SETTLED, SETTLED]
    with client.interactive(**{"JEV_JUDGE": "claude"} if sys.platform == "linux" else client.as_judge) as screen:
        screen.type("Use Postgres.")
        shown = screen.wait_for("Finished asking.")
    assert 'jev-hooks chose Postgres: you said "Use Postgres".' in shown
    assert '"Which database?"="Postgres"' in api.heard()
    assert (box.home / "starts").read_text() == "start\n"
    assert [record["outcome"] for record in box.records()] == ["answer", "skip"] * 2
    assert len(api.requests["judge"]) == 2
    assert len(list(box.home.glob(".claude/projects/*/*.jsonl"))) == 1
    # The first answer is in the transcript by now, and is not passed off as the user's.
    assert "Use Postgres." in api.heard("judge")
    assert "user, answering" not in api.heard("judge")


@pytest.mark.parametrize("text", ["See @{0}", '@"{0}"', "/clear", "/init {0}", "!cat {0}"])
def test_a_path_or_a_command_in_the_judged_text_is_only_text(box, api, client, yes, text):
    text = text.format(box.file("notes.txt", "what the file holds"))
    client.settings(env={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "0"})
    assert yes(text).returncode == 0
    (request,) = api.requests["judge"]
    assert text in api.heard("judge")
    assert "what the file holds" not in json.dumps(request)


@pytest.mark.parametrize(
    ("step", "cause", "code", "requests"),
    [
        (Failure(401), "no_login", 3, 1),
        (Failure(403), "forbidden", 1, 1),
        (Failure(429), "unavailable", 1, 1),
        (Failure(500), "unavailable", 1, 1),
        (Failure(529), "unavailable", 1, 1),
        (Failure(400, "Your credit balance is too low to access the Anthropic API."), "no_balance", 4, 1),
        (Failure(400, "prompt is too long: 250000 tokens > 200000 maximum"), "too_many_tokens", 1, 1),
        (Failure(429, "You've hit your session limit · resets 3pm"), "plan_used_up", 4, 1),
        (Failure(404), "unknown_model", 1, 2),
        ("I think yes.", "bad_response", 1, 2),
        ('{"q1_1_answer": {"answer": "yes", "certainty": "sure"}}', "bad_response", 1, 2),
        ({"q1_1_answer": "perhaps"}, "bad_response", 1, 1),
    ],
)
def test_a_failure_is_never_an_answer_and_is_not_tried_for_minutes(box, api, client, yes, step, cause, code, requests):
    client.settings(env={"CLAUDE_CODE_MAX_RETRIES": "10"})
    api.judge = [step] * 20
    done = yes()
    assert (done.returncode, done.stdout, box.records()[0]["failures"]) == (code, "", [cause])
    assert len(api.requests["judge"]) == requests
    assert leftovers(box) == []


def test_a_key_that_the_server_echoes_is_redacted(api, yes):
    key = "AKIA" + "QWERTYUIOP234567"
    api.judge = [Failure(500, f"Rejected {key}")] * 20
    said = yes().stderr
    assert ("Rejected" in said, key.lower() in said.lower()) == (True, False)


def test_prose_is_paid_for_too(box, api, yes):
    api.judge = ["I think yes."] * 2
    yes()
    assert box.records()[0]["tokens"] == 22


def test_with_no_login_the_user_is_told_and_the_dialog_shows(box, api, client):
    del box.env["ANTHROPIC_API_KEY"]
    reply = question_hook(box, **client.as_judge)
    assert (list(reply), "not logged in" in reply["systemMessage"]) == (["systemMessage"], True)
    assert api.requests["judge"] == []


def test_a_used_up_plan_pauses_every_conversation_until_later(box, api, client):
    api.judge = [Failure(429, "You've hit your weekly limit · resets Mon 9am"), SETTLED]
    assert "plan is used up" in question_hook(box, **client.as_judge)["systemMessage"]
    assert question_hook(box, **client.as_judge) == {}
    assert "the pause ends in 30 min" in question_hook(box, session="s2", **client.as_judge)["systemMessage"]
    assert len(api.requests["judge"]) == 1
    pacing = json.loads((box.state / "judge.json").read_text())
    earlier = {name: state | {"at": state["at"] - 1800} for name, state in pacing.items() if name != "calls"}
    (box.state / "judge.json").write_text(json.dumps(earlier))
    assert is_answered(question_hook(box, **client.as_judge))


def test_a_client_that_lacks_a_flag_is_not_run_without_it(box, api, client, yes):
    """The real client stands in for an older one: it is given a flag that it does not know."""
    older = script(box.home / "bin" / "claude", f'exec {shlex.quote(str(client.program))} --newer-flag "$@"')
    done = yes(PATH=str(older.parent))
    assert "too old to judge: it has no --newer-flag. Run `claude update`." in done.stderr
    assert api.requests["judge"] == []


@pytest.mark.parametrize("text", ["exit 0", "echo '[1]'", "echo oops; kill -9 $$"])
def test_a_client_that_gives_no_result_is_a_failure(box, text):
    broken = script(box.home / "bin" / "claude", text)
    done = box.cli("yes", "Is it?", JEV_JUDGE="claude", PATH=str(broken.parent))
    assert (done.returncode, done.stderr) == (
        1,
        "jev-hooks: The Claude Code client ended without a result. If it goes on, check that `claude -p` works.\n",
    )


def test_at_the_deadline_nothing_is_left(box, api, client):
    api.judge = [HANG] * 3
    assert "did not answer in time" in question_hook(box, **client.as_judge, JEV_TIMEOUT="5")["systemMessage"]
    assert len(api.requests["judge"]) == 1
    assert leftovers(box) == []


def test_a_client_that_will_not_end_is_killed_with_its_children(box, client):
    stubborn = script(box.home / "bin" / "claude", "trap '' TERM; sleep 600 & sleep 600")
    question_hook(box, JEV_JUDGE="claude", PATH=f"{stubborn.parent}:{box.env['PATH']}", JEV_TIMEOUT="1")
    assert box.records()[0]["failures"] == ["timeout"]
    until(lambda: not leftovers(box))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("command", [HOOK, COMMAND], ids=["hook", "command"])
def test_however_we_are_ended_nothing_is_left(box, api, client, command, number):
    api.judge = [HANG] * 3
    env = box.env | client.as_judge | {"PYTHONPATH": str(ROOT / "hooks"), "JEV_TIMEOUT": "115"}
    with box.file("event.json", json.dumps(event(box))).open() as payload:
        # Tests that run as a shell's background job would pass on their deafness to SIGINT.
        hearing = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        process = subprocess.Popen(command, stdin=payload, env=env, cwd=box.project, preexec_fn=hearing)
    try:
        until(lambda: api.requests["judge"])
        assert processes(box) or sys.platform != "linux"
        process.send_signal(number)
        process.wait(PATIENCE)
    finally:
        process.kill()
    until(lambda: not leftovers(box))


def test_it_reads_no_credential_and_needs_only_the_standard_library(box, api, client):
    (box.home / ".claude" / ".credentials.json").write_text("{}")
    watched = (
        "import runpy, sys; sys.addaudithook(lambda what, given: what == 'open' and print(given[0], file=sys.stderr));"
        f"sys.path.insert(0, {str(ROOT / 'hooks')!r}); runpy.run_path({HOOK[1]!r}, run_name='__main__')"
    )
    api.judge = [SETTLED]
    done = box.run([sys.executable, "-S", "-c", watched], event(box), **client.as_judge)
    assert is_answered(json.loads(done.stdout))
    opened = [path for path in done.stderr.splitlines() if path.startswith(str(box.home))]
    assert str(box.transcript) in opened
    allowed = (str(box.state), str(box.transcript.parent), box.env["TMPDIR"], str(box.home / ".claude/settings.json"))
    assert [path for path in opened if not path.startswith(allowed)] == []
    assert KEY not in box.stored()


def test_many_questions_are_split_and_a_schema_past_the_systems_limit_is_refused(box, api, client):
    nouls = {f"n{number}": {"type": "noul", "instructions": "Is it?"} for number in range(700)}
    assert len(box.json("ask", stdin={"questions": nouls}, **client.as_judge)["answers"]) == 700
    assert len(api.requests["judge"]) == 4
    config = Config(box.env | client.as_judge)
    huge = Prompt("Read.", [], record_of(**{f"field{number}": FLAG for number in range(100_000)}))
    assert (
        Judge(config, choose(config), {"id": "d1"}, time.monotonic() + 60).read_all([huge])[0].cause
        == "too_many_tokens"
    )
