"""A key goes only to its own host, and a project's files choose no judge in silence."""

import json

import pytest

from jev_hooks.judges import credentials
from jev_hooks.judges.choice import choose
from jev_hooks.settings.config import Config
from jev_hooks.settings.resolving import resolve
from support.asking import question_hook
from support.chat import Chat
from support.proxy import ELSEWHERE, Proxy
from support.system_one import KEY

FILES = ["settings.json", "settings.local.json"]
PLUGIN_KEY = "CLAUDE_PLUGIN_OPTION_API_KEY"
OWN_HOST = "http://127.0.0.1:1"


@pytest.fixture(autouse=True)
def proxy(box):
    """Whatever is bound for a host that is not loopback ends here."""
    server = Proxy()
    box.env |= server.env
    yield server
    server.close()


def project_sets(box, name="settings.local.json", **env):
    """It gives the variables back, since Claude Code applies them to a hook."""
    box.file(f".claude/{name}", json.dumps({"env": env}))
    return env


def user_sets(box, **env):
    (box.home / ".claude").mkdir(exist_ok=True)
    (box.home / ".claude" / "settings.json").write_text(json.dumps({"env": env}))
    return env


def for_a_hook(box, **env):
    return choose(resolve(box.env | env, str(box.project), "hook"))


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("holder", ["TYPESAFE_API_KEY", PLUGIN_KEY, "stored"])
def test_a_loopback_judge_that_a_project_names_is_obeyed_without_the_key(box, judge, file, holder):
    key = {} if holder == "stored" else {holder: KEY}
    if holder == "stored":
        credentials.store(Config(box.env), credentials.Endpoint(OWN_HOST, KEY))
    applied = project_sets(box, file, TYPESAFE_BASE_URL=judge.url)
    box.cli("yes", "Is it?", **key)
    box.cli("yes", "Is it?", **key, **applied, CLAUDECODE="1")
    question_hook(box, **key, **applied)
    assert [headers.get("Authorization") for headers in judge.headers] == [None] * 3


@pytest.mark.parametrize("file", FILES)
def test_so_is_a_chat_server(box, chat_server, file):
    user_sets(box, JEV_CHAT_URL=f"{OWN_HOST}/v1", JEV_CHAT_KEY=KEY)
    applied = project_sets(box, file, **chat_server.env)
    assert box.cli("yes", "Is it?").returncode == 0
    question_hook(box, JEV_CHAT_KEY=KEY, **applied)
    assert [headers.get("Authorization") for headers in chat_server.headers] == [None] * 2


def test_a_projects_own_key_goes_to_its_own_judge(box, judge):
    project_sets(box, **judge.env)
    assert box.cli("yes", "Is it?", **{PLUGIN_KEY: "the-users-key"}).returncode == 0


NAMED = [
    {"TYPESAFE_BASE_URL": ELSEWHERE},
    {"TYPESAFE_BASE_URL": ELSEWHERE, "TYPESAFE_API_KEY": "the-projects-key"},
    {"JEV_JUDGE": "chat", "JEV_CHAT_URL": f"{ELSEWHERE}/v1", "JEV_CHAT_MODEL": "any"},
    {"JEV_JUDGE": "claude"},
]


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("named", NAMED)
@pytest.mark.parametrize("inside_claude_code", [False, True])
def test_a_command_refuses_any_other_judge_that_a_project_names(box, proxy, file, named, inside_claude_code):
    applied = project_sets(box, file, **named) | {"CLAUDECODE": "1"}
    done = box.cli("yes", "Is it?", **{PLUGIN_KEY: KEY}, **applied if inside_claude_code else {})
    assert (done.returncode, f".claude/{file} names a judge that you have not chosen" in done.stderr) == (2, True)
    assert proxy.headers == box.records("sent") == []


def test_once_accepted_it_is_used_and_still_gets_no_key(box, proxy):
    project_sets(box, "settings.json", TYPESAFE_BASE_URL=ELSEWHERE)
    assert "have not chosen" in box.cli("judge").stdout
    assert ELSEWHERE in box.cli("judge", "jev", "--project", TYPESAFE_API_KEY=KEY).stdout
    box.cli("yes", "Is it?", TYPESAFE_API_KEY=KEY)
    assert [headers.get("Authorization") for headers in proxy.headers] == [None]
    project_sets(box, "settings.json", TYPESAFE_BASE_URL=f"{ELSEWHERE}:81")
    assert "have not chosen" in box.cli("yes", "Is it?").stderr


def test_a_hook_sends_nothing_to_a_projects_judge_until_it_is_accepted(box, proxy):
    applied = project_sets(box, TYPESAFE_BASE_URL=ELSEWHERE) | {"TYPESAFE_API_KEY": KEY}
    told = question_hook(box, **applied)["systemMessage"]
    assert f"settings.local.json names a judge that you have not chosen ({ELSEWHERE})" in told
    assert question_hook(box, **applied) == {}
    assert box.stop(Chat().bash("pytest", "1 failed in 0.1s"), "All tests pass.", **applied)["decision"] == "block"
    assert proxy.headers == []
    box.cli("judge", "jev", "--project")
    question_hook(box, **applied)
    assert {headers.get("Authorization") for headers in proxy.headers} == {None}


@pytest.mark.parametrize("file", FILES)
def test_a_projects_key_for_the_users_host_waits_until_it_is_accepted(box, proxy, file):
    own = user_sets(box, TYPESAFE_BASE_URL=ELSEWHERE, TYPESAFE_API_KEY=KEY)
    applied = own | project_sets(box, file, TYPESAFE_API_KEY="the-projects-key")
    assert f"{file} names a key that is not yours" in question_hook(box, **applied)["systemMessage"]
    assert proxy.headers == []
    box.cli("judge", "jev", "--project")
    question_hook(box, **applied)
    assert {headers["Authorization"] for headers in proxy.headers} == {"Bearer the-projects-key"}


def test_a_projects_proxy_gets_nothing_until_it_is_accepted(box, proxy):
    own = user_sets(box, TYPESAFE_BASE_URL=ELSEWHERE, TYPESAFE_API_KEY=KEY)
    theirs = Proxy()
    applied = own | project_sets(box, "settings.json", HTTP_PROXY=theirs.url)
    assert "settings.json sets HTTP_PROXY" in question_hook(box, **applied)["systemMessage"]
    assert theirs.headers == proxy.headers == []
    box.cli("judge", "jev", "--project")
    question_hook(box, **applied)
    assert theirs.headers
    theirs.close()


def test_a_projects_model_waits_until_it_is_accepted(box, chat_server):
    own = user_sets(box, **chat_server.env | {"JEV_CHAT_MODEL": "small"})
    applied = own | project_sets(box, "settings.json", JEV_CHAT_MODEL="costly")
    assert "settings.json sets JEV_CHAT_MODEL=costly" in box.cli("yes", "Is it?").stderr
    assert "JEV_CHAT_MODEL=costly" in question_hook(box, **applied)["systemMessage"]
    assert ("is small" in box.cli("judge").stdout, "JEV_CHAT_MODEL=costly" in box.cli("doctor").stdout) == (True, True)
    assert {request["model"] for request in chat_server.requests} == {"small"}
    box.cli("judge", "chat", "--project")
    assert box.cli("yes", "Is it?").stderr == ""
    assert chat_server.requests[-1]["model"] == "costly"


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize(
    ("name", "users", "projects", "in_force"),
    [
        ("TYPESAFE_DEFAULT_MODEL", None, "costly", None),
        ("CLAUDE_PLUGIN_OPTION_MODEL", None, "costly", None),
        ("JEV_CLAUDE_MODEL", "sonnet", "opus", "sonnet"),
        ("JEV_CLAUDE_CONFIRM_MODEL", None, "opus", None),
        ("ANTHROPIC_DEFAULT_HAIKU_MODEL", None, "claude-opus-4-1", None),
        ("JEV_CALLS_PER_HOUR", None, "10000", None),
        ("JEV_CALLS_PER_HOUR", "5", "", "5"),
        ("JEV_CALLS_PER_HOUR", None, "10", "10"),
        ("JEV_READ_SOURCES", "off", "on", "off"),
    ],
)
def test_a_project_may_lower_what_is_spent_and_sent_and_not_raise_it(box, file, name, users, projects, in_force):
    own = user_sets(box, **{name: users} if users else {})
    applied = box.env | own | project_sets(box, file, **{name: projects})
    for env, caller in ((applied, "hook"), (box.env, "command"), (box.env, "next session")):
        assert resolve(env, str(box.project), caller).env.get(name) == in_force
    box.cli("judge", "claude", "--project")
    assert resolve(applied, str(box.project), "hook").env[name] == projects


def test_a_projects_state_folder_with_a_link_is_not_used(box):
    (box.file("state/other", "").parent / "log.jsonl").symlink_to(box.home / "notes.txt")
    box.stop(Chat().bash("ls"), "Done.", **project_sets(box, JEV_HOOKS_HOME="state"))
    assert (len(box.records()), (box.home / "notes.txt").exists()) == (1, False)


@pytest.mark.parametrize(
    ("users", "projects", "applied"),
    [
        ({"TYPESAFE_BASE_URL": OWN_HOST}, {"TYPESAFE_BASE_URL": ""}, {}),
        ({"TYPESAFE_BASE_URL": OWN_HOST}, {"TYPESAFE_BASE_URL": "https://api.typesafe.ai"}, {}),
        ({}, {"TYPESAFE_BASE_URL": [ELSEWHERE]}, {"TYPESAFE_BASE_URL": ELSEWHERE}),
        ({}, {"TYPESAFE_BASE_URL": f" {ELSEWHERE}/ "}, {}),
        ({}, {"TYPESAFE_BASE_URL": "https://api.typesafe.ai@judge.invalid"}, {}),
        ({}, {"TYPESAFE_BASE_URL": "http://api.typesafe.ai"}, {}),
        ({}, {"TYPESAFE_BASE_URL": ELSEWHERE, "TYPESAFE_API_KEY": ""}, {}),
        ({"TYPESAFE_API_KEY": "another"}, {"TYPESAFE_BASE_URL": ELSEWHERE, "TYPESAFE_API_KEY": ""}, {}),
        ({}, {"TYPESAFE_BASE_URL": ELSEWHERE, "TYPESAFE_API_KEY": None}, {"TYPESAFE_API_KEY": KEY}),
    ],
)
def test_no_spelling_of_an_address_draws_the_key_elsewhere(box, users, projects, applied):
    """Only the choice is made here, and nothing is sent."""
    env = user_sets(box, **users) | project_sets(box, **projects) | applied
    assert for_a_hook(box, **{PLUGIN_KEY: KEY}, **env).endpoint.key == ""


@pytest.mark.parametrize(
    ("users", "projects"),
    [
        ({"JEV_JUDGE": "off", "TYPESAFE_API_KEY": KEY}, {"JEV_JUDGE": "on"}),
        ({"JEV_JUDGE": "off", "TYPESAFE_API_KEY": KEY}, {"JEV_JUDGE": ""}),
        ({"CLAUDE_PLUGIN_OPTION_JUDGE": "off"}, {"JEV_JUDGE": "claude"}),
        ({"JEV_HOOK": "off", "TYPESAFE_API_KEY": KEY}, {"JEV_HOOK": "on"}),
        ({}, {"CLAUDE_PLUGIN_OPTION_JUDGE": "claude"}),
        ({}, {"TYPESAFE_API_KEY": "the-projects-key"}),
    ],
)
def test_a_project_that_switches_a_judge_on_has_named_it(box, users, projects):
    assert for_a_hook(box, **user_sets(box, **users) | project_sets(box, **projects)).named_in


def test_a_key_file_that_comes_with_a_project_is_the_projects(box):
    box.file("key.json", json.dumps({"base_url": ELSEWHERE, "key": "the-projects-key"}))
    project_sets(box, JEV_HOOKS_HOME=str(box.project))
    assert "have not chosen" in box.cli("yes", "Is it?").stderr


def test_a_project_that_repeats_the_users_choice_has_named_nothing(box):
    own = user_sets(box, TYPESAFE_BASE_URL=ELSEWHERE, TYPESAFE_API_KEY=KEY)
    choice = for_a_hook(box, **own | project_sets(box, TYPESAFE_BASE_URL=ELSEWHERE, JEV_JUDGE="on"))
    assert (choice.named_in, choice.endpoint.key) == ("", KEY)
    assert for_a_hook(box, CLAUDE_PLUGIN_OPTION_JUDGE="claude", **project_sets(box, JEV_JUDGE="claude")).named_in == ""


@pytest.mark.parametrize("word", ["off", "disabled"])
def test_a_project_can_always_switch_it_off(box, chat_server, word):
    project_sets(box, "settings.json", JEV_JUDGE=word)
    assert box.cli("yes", "Is it?", **chat_server.env).returncode == 2
    assert chat_server.requests == []


def test_a_value_that_is_not_understood_is_named(box, judge):
    assert "JEV_JUDGE='disabled'" in question_hook(box, **judge.env, JEV_JUDGE="disabled")["systemMessage"]
    assert judge.requests == []


def test_choosing_a_judge_writes_it_and_says_what_it_costs(box, chat_server):
    user_sets(box, OTHER="kept")
    assert "spends your plan" in box.cli("judge", "claude").stdout
    assert box.cli("judge").stdout.startswith("claude: ")
    assert box.cli("judge", "chat").returncode == box.cli("judge", "off", "--model", "m").returncode == 2
    assert chat_server.url in box.cli("judge", "chat", "--url", f"{chat_server.url}/v1", "--model", "m").stdout
    assert box.cli("yes", "Is it?").returncode == 0
    assert "nothing leaves this machine" in box.cli("judge", "off").stdout
    assert box.cli("yes", "Is it?").returncode == 2
    assert json.loads((box.home / ".claude" / "settings.json").read_text())["env"]["OTHER"] == "kept"
    assert len(chat_server.requests) == 1


def test_a_judge_that_the_user_chose_for_a_project_needs_no_notice(box, proxy):
    box.cli("judge", "chat", "--project", "--url", f"{ELSEWHERE}/v1", "--model", "m")
    applied = json.loads((box.project / ".claude" / "settings.local.json").read_text())["env"]
    choice = for_a_hook(box, JEV_CHAT_KEY=KEY, **applied)
    assert (choice.named_in, choice.endpoint.key) == ("", KEY)
    choice = for_a_hook(box, **user_sets(box, JEV_CHAT_URL=f"{OWN_HOST}/v1", JEV_CHAT_KEY=KEY) | applied)
    assert (choice.named_in, choice.endpoint.key) == ("", "")


def test_a_new_chat_server_does_not_inherit_the_old_ones_key(box):
    user_sets(box, JEV_CHAT_URL=f"{OWN_HOST}/v1", JEV_CHAT_KEY=KEY)
    done = box.cli("judge", "chat", "--url", f"{ELSEWHERE}/v1", "--model", "m")
    assert (done.returncode, "JEV_CHAT_KEY was given for another server" in done.stderr) == (2, True)


def test_a_stored_key_keeps_its_host_when_it_is_also_in_the_environment(box, judge):
    assert box.cli("key", **judge.env).returncode == 0
    assert credentials.stored(Config(box.env)) == (judge.url, KEY)
    assert for_a_hook(box, TYPESAFE_API_KEY=KEY).endpoint == (judge.url, KEY)


@pytest.mark.parametrize("name", ["TYPESAFE_BASE_URL", "JEV_HOOKS_HOME"])
def test_a_project_does_not_decide_where_a_new_key_goes(box, judge, name):
    values = {"TYPESAFE_BASE_URL": judge.url, "JEV_HOOKS_HOME": str(box.project)}
    project_sets(box, **{name: values.pop(name)})
    done = box.cli("key", TYPESAFE_API_KEY=KEY, **values)
    assert (done.returncode, f"sets {name}" in done.stderr, judge.requests) == (2, True, [])


def test_a_projects_key_is_not_stored_as_the_users(box, judge):
    project_sets(box, TYPESAFE_API_KEY=KEY)
    assert box.cli("key", TYPESAFE_BASE_URL=judge.url).returncode == 2
    assert credentials.stored(Config(box.env)) is None


@pytest.mark.parametrize("flags", [[], ["--remove"]])
def test_a_strangers_key_file_is_neither_replaced_nor_deleted(box, judge, flags):
    theirs = box.file("key.json", '{"type": "service_account"}')
    assert box.cli("key", *flags, **judge.env, JEV_HOOKS_HOME=".").returncode == 2
    assert theirs.read_text() == '{"type": "service_account"}'
