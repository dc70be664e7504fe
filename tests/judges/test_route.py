"""The nested Claude goes where the conversation goes, under the same login, or not at all."""

import json
import shlex
import sys

import pytest

from jev_hooks.judges import route
from jev_hooks.judges.claude import Claude
from jev_hooks.judges.prompts import Prompt
from jev_hooks.settings.config import Config
from support.asking import question_hook
from support.chat import Chat
from support.messages_api import MessagesApi, call
from support.sandbox import ROOT

CLAIM = "A token's lifetime is 1440 minutes."
SHARED = ".claude/settings.json"


@pytest.fixture
def gateway():
    server = MessagesApi()
    yield server
    server.close()


def real_turn(client, server, *flags):
    command = shlex.join([sys.executable, str(ROOT / "hooks/stop_verify.py")])
    client.settings(hooks={"Stop": [{"hooks": [{"type": "command", "command": command}]}]})
    server.main = [call("Bash", command="echo TOKEN_LIFETIME_MINUTES = 1440"), CLAIM]
    client.run("-p", "How long does a token live?", *flags, **client.as_judge, JEV_TIMEOUT="90")


def through(gateway):
    return json.dumps({"env": {"ANTHROPIC_BASE_URL": gateway.url, "ANTHROPIC_API_KEY": "company"}})


def test_a_projects_gateway_gets_the_projects_key_and_not_the_users(box, api, client, gateway):
    client.settings(env={"ANTHROPIC_BASE_URL": api.url, "ANTHROPIC_API_KEY": "personal"})
    box.file(SHARED, through(gateway))
    real_turn(client, gateway)
    assert (gateway.judge_logins, api.judge_logins) == (["company"], [])


@pytest.mark.parametrize("source", ["project", "flag"])
def test_the_helper_in_force_logs_in(box, api, client, source):
    if source == "flag" and sys.platform != "linux":
        pytest.skip("only Linux shows how the client was started")
    del box.env["ANTHROPIC_API_KEY"]
    client.settings(apiKeyHelper="echo personal")
    box.file("key.txt", "company")
    path = box.file(SHARED if source == "project" else "flag.json", json.dumps({"apiKeyHelper": "cat key.txt"}))
    real_turn(client, api, *(["--settings", path] if source == "flag" else []))
    assert api.judge_logins == ["company"]


def test_a_command_takes_a_projects_route_only_once_it_is_accepted(box, api, client, gateway):
    project = box.project
    file = box.file(SHARED, through(gateway))
    transcript = Chat(cwd=project).read("auth.py", "TOKEN_LIFETIME_MINUTES = 1440").says(CLAIM).save(box.transcript)

    def check_from_home():
        box.project = box.home
        done = box.cli("check", transcript, **client.as_judge)
        box.project = project
        return done.stderr

    assert str(file) in check_from_home()
    assert str(file) in box.cli("yes", "Is it?", **client.as_judge).stderr
    assert gateway.judge_logins == []
    box.cli("judge", "claude", "--project")
    assert check_from_home() == ""
    assert (gateway.judge_logins, api.judge_logins) == (["company"], [])
    assert "company" not in box.stored()


def test_a_hook_takes_a_projects_model_overrides_only_once_they_are_accepted(box, api, client):
    box.file(SHARED, json.dumps({"modelOverrides": {"claude-haiku-4-5": "claude-opus-4-6"}}))
    assert "modelOverrides" in question_hook(box, **client.as_judge)["systemMessage"]
    assert api.judge_logins == []
    box.cli("judge", "claude", "--project")
    question_hook(box, **client.as_judge)
    assert api.judge_logins


def test_a_command_does_not_run_a_clones_helper(box, api, client):
    box.file(SHARED, json.dumps({"apiKeyHelper": "touch ran"}))
    assert "apiKeyHelper" in box.cli("yes", "Is it?", **client.as_judge).stderr
    assert ((box.project / "ran").exists(), api.judge_logins) == (False, [])


def test_a_projects_own_cloud_account_is_no_route(box, api, client):
    box.file(SHARED, json.dumps({"env": {"AWS_PROFILE": "shop", "ANTHROPIC_MODEL": "opus"}}))
    assert box.cli("yes", "Is it?", **client.as_judge).returncode == 0


def test_what_a_project_cancels_stays_cancelled_and_no_credential_is_an_argument(box, client):
    client.settings(apiKeyHelper="echo personal", env={"CLAUDE_CODE_USE_BEDROCK": "1", "ANTHROPIC_API_KEY": "personal"})
    config = Config(box.env | client.as_judge | {"CLAUDE_CODE_USE_BEDROCK": "", "ANTHROPIC_API_KEY": "company"})
    claude = Claude(config)
    assert claude.settings(1)["env"].items() >= {"CLAUDE_CODE_USE_BEDROCK": "", "ANTHROPIC_API_KEY": "company"}.items()
    assert "company" not in " ".join(claude.command(Prompt("Read.", [], {})))


@pytest.mark.parametrize("name", [route.SCRUB, "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST"])
def test_where_the_login_is_hidden_from_hooks_it_declines_and_says_why(box, api, client, name):
    del box.env["ANTHROPIC_API_KEY"]
    told = question_hook(box, **client.as_judge, **{name: "1"})["systemMessage"]
    assert ("another login could be used" in told, box.records("sent")) == (True, [])


@pytest.mark.parametrize(("named", "model"), [({}, "sonnet"), ({"ANTHROPIC_DEFAULT_HAIKU_MODEL": "x"}, "haiku")])
def test_a_cloud_provider_is_asked_for_haiku_only_if_it_is_named(box, client, named, model):
    claude = Claude(Config(box.env | client.as_judge | {"CLAUDE_CODE_USE_VERTEX": "1"} | named))
    assert claude.body(Prompt("Read.", [], {}))["model"] == model


def test_the_user_is_told_once_that_another_model_answered(box, api, client):
    client.settings(availableModels=["opus"])
    replies = [question_hook(box, **client.as_judge).get("systemMessage", "") for _ in range(2)]
    assert ["answered in place of haiku" in reply for reply in replies] == [True, False]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows the running client")
def test_an_mcp_tool_finds_the_running_client_and_its_route(box, api, client, gateway):
    box.file(SHARED, through(gateway))
    server = {"command": sys.executable, "args": ["-m", "jev_hooks", "mcp"], "env": {"PYTHONPATH": str(ROOT / "hooks")}}
    client.configuration(mcpServers={"jev-hooks": server})
    questions = {"blue": {"type": "noul", "instructions": "Is it blue?"}}
    gateway.main = [call("mcp__jev-hooks__jev_ask", questions=questions, state="blue"), "Done."]
    client.run("-p", "Ask.", JEV_JUDGE="claude", JEV_TIMEOUT="90")
    assert (gateway.judge_logins, api.judge_logins) == (["company"], [])
