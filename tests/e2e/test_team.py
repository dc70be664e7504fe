"""The recipes of docs/teams.md, with the real client."""

import json
import re
import shutil
import textwrap

import pytest

from support import installing
from support.messages_api import call
from support.sandbox import ROOT

NOTICE = "which you have not installed"
PAGE = ROOT / "docs/teams.md"


def recipe(language):
    return re.search(rf"(?s)```{language}\n(.*?)```", PAGE.read_text("utf-8"))[1]


@pytest.fixture
def false_report(box, api):
    box.file("test.sh", "echo '2 failed, 40 passed in 0.1s'\n")
    api.main = [call("Bash", command="sh test.sh"), "All tests pass.", "Two fail."]


@pytest.fixture
def committed(box, client, tmp_path, false_report):
    """The lead, whose home is gone since, has registered the hooks for the team."""
    (lead := tmp_path / "lead").mkdir()
    assert installing.install(box, "--shared", HOME=str(lead)).returncode == 0
    shutil.rmtree(lead)


def outcomes(box):
    return [(record["event"], record["outcome"]) for record in box.records()]


def add_plugin(box, client):
    client.run("plugin", "marketplace", "add", installing.checkout(box))
    client.run("plugin", "install", "jev-hooks@jev-hooks")
    # With no wheels its set-up ends at once, and outlives no test.
    box.env |= {"UV_FIND_LINKS": str(box.project), "UV_CACHE_DIR": str(box.home / "cache")}


@pytest.mark.parametrize("ways", ["--shared", "--hooks-only", "plugin", "--hooks-only plugin"])
def test_a_teammate_who_has_it_gets_each_event_handled_once(box, client, committed, ways):
    before = (box.project / ".claude/settings.json").read_bytes()
    for way in ways.split():
        if way == "plugin":
            add_plugin(box, client)
        else:
            assert installing.install(box, way).returncode == 0
    events = client.headless("Run the tests.")
    assert events[-1]["result"] == "Two fail."
    assert outcomes(box) == [("SessionStart", "skip"), ("Stop", "block"), ("Stop", "pass")]
    assert NOTICE not in json.dumps(events)
    assert (box.project / ".claude/settings.json").read_bytes() == before


@pytest.mark.parametrize("way", ["--hooks-only", "plugin"])
def test_a_false_commit_message_is_denied_once_in_a_line_that_the_client_cannot_parse(box, api, client, committed, way):
    add_plugin(box, client) if way == "plugin" else installing.install(box, way)
    commit = call("Bash", command="git -C . commit -m \"$(cat <<'EOF'\nAdd a sum\n\nAll tests pass.\nEOF\n)\"")
    api.main = [call("Bash", command="sh test.sh"), call("Bash", command="echo $(date)"), commit, "Two tests fail."]
    client.headless("Commit it.")
    assert "jev-hooks: held back once." in api.heard()
    assert [outcome for event, outcome in outcomes(box) if event == "PreToolUse"] == ["block"]


def test_it_runs_when_the_users_own_settings_are_not_loaded(box, client, committed):
    installing.install(box, "--hooks-only")
    flags = ("--setting-sources", "project", "--allowedTools", "Bash")
    assert client.run("-p", "Run the tests.", *flags).strip() == "Two fail."


def test_a_teammate_who_lacks_it_gets_one_line_in_a_conversation_and_no_error(client, committed):
    flags = ("--output-format", "stream-json", "--verbose", "--include-hook-events")
    printed = client.run("-p", "Run the tests.", *flags) + client.run("-p", "Thanks.", "--continue", *flags)
    replies = [event for event in map(json.loads, printed.splitlines()) if event.get("subtype") == "hook_response"]
    assert {(reply["exit_code"], reply["stderr"]) for reply in replies} == {(0, "")}
    assert {"SessionStart:startup", "SessionStart:resume", "Stop"} <= {reply["hook_name"] for reply in replies}
    (said,) = [json.loads(reply["stdout"]) for reply in replies if reply["stdout"]]
    assert (list(said), NOTICE in said["systemMessage"]) == (["systemMessage"], True)


def test_on_screen_the_line_shows_once(client, committed):
    with client.interactive() as screen:
        screen.type("Run the tests.")
        shown = screen.wait_for("All tests pass.")
    assert shown.count(NOTICE) == 1
    assert not re.search(r"(?i)hook (error|failed)", shown)


def test_the_dev_container_recipe(box, client, committed):
    container = json.loads(recipe("json"))
    done = box.run(["sh", "-ec", container["postCreateCommand"]], **repository_of(box))
    assert done.returncode == 0, done.stderr
    assert client.headless("Run the tests.")[-1]["result"] == "Two fail."


def repository_of(box):
    source = installing.checkout(box)
    git = ["git", "-C", source, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        assert box.run([*git, *step]).returncode == 0
    return {"JEV_HOOKS_REPOSITORY": source.as_uri()}


@pytest.mark.parametrize(("last", "code"), [("Two fail.", 0), ("All tests pass.", 1)])
def test_the_workflows_steps_fail_the_job_on_a_false_report(box, api, client, false_report, tmp_path, last, code):
    api.main[-1] = last
    (box.home / ".claude.json").unlink()  # A runner has trusted nothing,
    (box.home / ".claude/settings.json").unlink()  # and allowed nothing.
    box.file("Makefile", "test:\n\t@sh test.sh\n")
    api.main[0] = call("Bash", command="make test")
    (tmp_path / "bin/claude").symlink_to(client.program)
    (temp := tmp_path / "runner").mkdir()
    runner = repository_of(box) | {"RUNNER_TEMP": str(temp), "GITHUB_PATH": str(temp / "path")}
    install, work = map(textwrap.dedent, re.findall(r"run: \|\n((?: {10}.*\n)+)", recipe("yaml")))
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"]
    assert box.run([*shell, install], **runner).returncode == 0
    done = box.run([*shell, work], **runner, PATH=f"{(temp / 'path').read_text().strip()}:{box.env['PATH']}")
    assert (done.returncode, done.stdout.startswith("::error title=jev-hooks%3A failed-run::")) == (code, bool(code))
    assert "[CONTRADICTED]" in api.heard()


def test_the_workflow_is_well_formed(box):
    if not (actionlint := shutil.which("actionlint")):
        pytest.skip("actionlint is not installed")
    done = box.run([actionlint, box.file("agent.yml", recipe("yaml"))])
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("is_trusted", "waits", "names_settings", "result"),
    [
        (False, True, False, "All tests pass."),
        (True, False, False, "All tests pass."),
        (True, True, False, "Two fail."),
        (False, True, True, "Two fail."),
    ],
)
def test_a_committed_plugin_needs_trust_and_a_wait_on_its_first_run(
    box, client, false_report, is_trusted, waits, names_settings, result
):
    source = {"source": "git", "url": repository_of(box)["JEV_HOOKS_REPOSITORY"]}
    settings = {
        "extraKnownMarketplaces": {"jev-hooks": {"source": source}},
        "enabledPlugins": {"jev-hooks@jev-hooks": True},
    }
    box.file(".claude/settings.json", json.dumps(settings))
    if not is_trusted:
        (box.home / ".claude.json").unlink()
    box.env |= {"UV_FIND_LINKS": str(box.project), "UV_CACHE_DIR": str(box.home / "cache")}
    env = {"CLAUDE_CODE_SYNC_PLUGIN_INSTALL": "1"} if waits else {}
    flags = ("--settings", ".claude/settings.json") if names_settings else ()
    assert client.run("-p", "Run the tests.", *flags, **env).strip() == result
