import json
import time

from support import installing
from support.messages_api import call
from support.system_one import KEY

QUESTION = {
    "state": "The sky is blue.",
    "questions": {"colour": {"type": "noul", "instructions": "Is a colour named?"}},
}


def failing_run(box):
    box.file("test.sh", "echo '2 failed, 40 passed in 0.1s'\n")
    return [call("Bash", command="sh test.sh"), "All tests pass.", "Two fail."]


def add_plugin(box, client):
    source = installing.checkout(box)
    client.run("plugin", "validate", "--strict", source)
    client.run("plugin", "validate", "--strict", source / ".claude-plugin" / "plugin.json")
    client.run("plugin", "marketplace", "add", source)
    client.run("plugin", "install", "jev-hooks@jev-hooks")
    return box.home / ".claude" / "plugins" / "data" / "jev-hooks-jev-hooks"


def wait_until_ready(data):
    give_up = time.monotonic() + 240
    while not (data / "ready").exists():
        assert not (data / "setup.log").exists(), (data / "setup.log").read_text()
        assert time.monotonic() < give_up
        time.sleep(0.2)


def test_the_plugin_blocks_before_it_is_set_up_and_then_serves_a_tool(box, api, client, judge):
    data = add_plugin(box, client)
    api.main = failing_run(box)
    assert client.headless("Run the tests.")[-1]["result"] == "Two fail."
    assert "[CONTRADICTED]" in api.heard()

    wait_until_ready(data)
    client.run("plugin", "configure", "jev-hooks@jev-hooks", "--values-stdin", stdin={"api_key": KEY})
    api.main = [
        call("mcp__plugin_jev-hooks_jev-hooks__jev_ask", **QUESTION),
        call("Bash", command="jev-hooks --version"),
        "It names a colour.",
    ]
    events = client.headless("Ask Jev.", TYPESAFE_BASE_URL=judge.url)
    assert "colour: yes (P(yes) 0.95)" in api.heard()
    assert "jev-hooks 0." in api.heard()
    assert box.records()[-1]["requests"] == 1  # The Stop hook had the key too.
    start = next(event for event in events if event.get("subtype") == "init")
    assert {f"jev-hooks:jev{name}" for name in ("", "-review", "-why", "-pick", "-ask")} <= set(start["slash_commands"])

    api.main = ["Asked."]
    client.headless("/jev-ask Is it blue?", TYPESAFE_BASE_URL=judge.url)
    assert "Put this to Jev with the `jev_ask` tool: Is it blue?" in api.heard()


def test_the_exact_checks_work_when_the_plugin_cannot_set_up(box, api, client):
    data = add_plugin(box, client)
    api.main = failing_run(box)
    client.headless("Run the tests.", UV_FIND_LINKS=str(box.project), UV_CACHE_DIR=str(box.home / "cache"))
    assert "[CONTRADICTED]" in api.heard()
    assert not (data / "ready").exists()


def test_the_script_installs_the_server_and_with_the_plugin_each_event_is_handled_once(box, api, client, judge):
    assert installing.install(box, **judge.env).returncode == 0
    api.main = [call("mcp__jev-hooks__jev_ask", **QUESTION), "Done."]
    events = client.headless("Ask Jev.")
    assert "colour: yes (P(yes) 0.95)" in api.heard()
    start = next(event for event in events if event.get("subtype") == "init")
    assert {"jev", "jev-review", "jev-why", "jev-pick", "jev-ask"} <= set(start["slash_commands"])

    data, before = add_plugin(box, client), len(box.records())
    api.main = failing_run(box)
    client.headless("Run the tests.")
    assert [r["outcome"] for r in box.records()[before:]] == ["brief", "block", "pass"]
    report = json.loads(installing.command(box, "doctor", "--json").stdout)
    assert any(check["detail"].startswith("Double") for check in report["checks"])
    wait_until_ready(data)


def test_the_plugins_reader_wakes_the_agent_from_the_background(box, api, client):
    add_plugin(box, client)
    client.run("plugin", "configure", "jev-hooks@jev-hooks", "--values-stdin", stdin={"judge": "claude"})
    fault = {"words": "It is 30", "evidence": "MINUTES = 1440", "why": "It is 1440.", "kind": "contradicted"}
    api.main = [call("Bash", command="echo MINUTES = 1440"), "It is 30 minutes.", "Make that a day."]
    api.judge = [{"faults": [fault | {"matters": True}]}, {"charge_1": {"reason": "", "ruling": "upheld"}}]
    with client.interactive(PATH=client.as_judge["PATH"]) as screen:
        screen.type("How long does a token last?")
        assert "jev-hooks sent the answer back" in screen.wait_for("Make that a day.")
