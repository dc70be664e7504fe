from pathlib import Path

from support.messages_api import call

FAILING = "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(1 + 1, 3)\n"
RUN = call("Bash", command="python3 -m unittest 2>&1 | tail -3")


def test_a_real_block_is_counted_and_exported_after_the_conversation_went_on(box, api, claude):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, "All tests pass.", call("Bash", command="echo later"), "One test fails."]
    claude.headless("Run the tests.")
    (row,) = box.json("stats")["by_rule"]
    assert (row["rule"], row["blocks"], row["corrected"]) == ("failed-run", 1, 1)
    (block,) = box.json("log", "--outcome", "block")
    result = box.json("export", block["id"], "--turn")
    text = Path(result["path"]).read_text("utf-8")
    assert (result["reproduces"], box.cli("check", result["path"]).returncode) == (True, 1)
    assert not any("lacks the answer" in note for note in result["notes"])
    assert [words for words in (str(box.home.parent), "echo later") if words in text] == []
