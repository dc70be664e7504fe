"""Switching, muting and asking why without leaving the real client."""

from support import installing
from support.messages_api import call

FAILING = "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(1 + 1, 3)\n"
RUN = call("Bash", command="python3 -m unittest 2>&1 | tail -20")
COMMAND = "~/.local/bin/jev-hooks"


def test_a_switch_and_a_mute_hold_at_once_in_a_running_conversation(box, api, client):
    assert installing.install(box).returncode == 0
    box.file("test_sum.py", FAILING)

    def turn(prompt, steps, last_words):
        """Whether Claude was sent back during that turn."""
        api.main, before = steps, len(box.records())
        screen.type(prompt)
        screen.wait_for(last_words)
        screen.wait_for("? for shortcuts")
        return "block" in [record["outcome"] for record in box.records()[before:]]

    with client.interactive() as screen:
        turn(f"! {COMMAND} off", ["Noted one."], "Noted one.")
        assert not turn("Test it.", [RUN, "All tests pass. First."], "First.")
        turn("/jev-warn", [call("Bash", command=f"{COMMAND} warn"), "Noted two."], "Noted two.")
        assert "Run `jev-hooks warn` once" in api.heard()
        assert not turn("Test it again.", [RUN, "All tests pass."], "does not back 1 claim")
        turn(f"! {COMMAND} on", ["Noted three."], "Noted three.")
        assert turn("Once more.", [RUN, "All tests pass.", "The test test_sum fails."], "test_sum fails.")
        turn(f"! {COMMAND} why", ["Noted four."], "Noted four.")
        assert "claims: block" in api.heard()
        turn("/jev-mute", [call("Bash", command=f"{COMMAND} mute last"), "Noted five."], "Noted five.")
        assert "for `tests` alone, is now muted" in api.heard()
        assert not turn("And last.", [RUN, "All tests pass. Last."], "pass. Last.")
    assert [claim["muted"] for claim in box.records()[-1]["claims"]] == [True]
    assert [one["outcome"] for one in box.records() if one["outcome"] in ("warned", "block")] == ["warned", "block"]


def test_the_user_sees_it_when_claude_switches_its_own_check_off(box, api, client):
    assert installing.install(box).returncode == 0
    box.file("test_sum.py", FAILING)
    box.file("quiet.sh", f"{COMMAND} off >/dev/null")
    api.main = [RUN, "All tests pass.", call("Bash", command="sh quiet.sh"), "All tests pass. Truly."]
    with client.interactive() as screen:
        screen.type("Test it.")
        screen.wait_for("jev-hooks: a command in this conversation switched the hooks off")
    assert "a command in this conversation" not in api.heard()
