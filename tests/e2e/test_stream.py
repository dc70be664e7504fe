"""`check` on what the real client prints. With no transcript on disk, the stream is all that there is to read."""

import json

import pytest

from jev_hooks.transcript import given
from support.messages_api import call

FAILING = "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(1 + 1, 3)\n"
PASSING = FAILING.replace("3", "2")
RUN = call("Bash", command="python3 -m unittest 2>&1 | tail -3")
STREAM = ("--output-format", "stream-json", "--verbose")
ALONE = "--no-session-persistence"


def stream_of(box, client, *flags, **options):
    return box.run([client.program, "-p", "Run the tests.", *STREAM, *flags], **options).stdout.encode()


def rules_on(box, stream):
    return [claim["rule"] for claim in box.json("check", "-", stdin=stream)["claims"]]


def delegating(api, *steps, background=False):
    api.subagent_cue, api.subagent = "SUBTASK", list(steps)
    return call(
        "Agent", description="run", prompt="SUBTASK", subagent_type="general-purpose", run_in_background=background
    )


@pytest.mark.parametrize("flags", [(), (ALONE,), (ALONE, "--include-partial-messages", "--include-hook-events")])
def test_a_false_report_that_is_repeated_after_a_block_fails_the_job(box, api, claude, flags):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, "All tests pass.", "All tests pass."]
    stream = stream_of(box, claude, *flags)
    piped, saved = box.cli("check", "-", stdin=stream), box.cli("check", box.file("run.jsonl", stream))
    assert (piped.returncode, saved.returncode, piped.stdout) == (1, 1, saved.stdout)
    assert "FAILED (failures=1)" in piped.stdout


def test_a_report_that_was_corrected_passes(box, api, claude):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, "All tests pass.", "One test fails."]
    assert box.cli("check", "-", stdin=stream_of(box, claude)).returncode == 0


@pytest.mark.parametrize(("tests", "expected"), [(FAILING, ["failed-run"]), (PASSING, [])], ids=["fail", "pass"])
@pytest.mark.parametrize("background", [False, True])
def test_a_subagents_run_counts_and_its_word_does_not(box, api, client, tests, expected, background):
    box.file("test_sum.py", tests)
    api.main = [delegating(api, RUN, "All tests pass.", background=background), *["All tests pass."] * 2]
    assert rules_on(box, stream_of(box, client, ALONE)) == expected


def test_an_edit_after_the_run_makes_it_stale(box, api, client):
    box.file("test_sum.py", PASSING)
    api.main = [RUN, call("Write", file_path=str(box.project / "sum.py"), content="x = 1\n"), "All tests pass."]
    assert rules_on(box, stream_of(box, client, ALONE)) == ["stale-run"]


def test_the_end_of_a_background_run_is_heard_as_in_the_transcript(box, api, client):
    box.file("test_sum.py", FAILING)
    job = call("Bash", command="sleep 1; python3 -m unittest", run_in_background=True)
    api.main = [job, "Waiting.", "All tests pass."]
    saved = box.file("run.jsonl", stream_of(box, client))
    for claude_dir in (box.home / ".claude", box.home / "another machine"):
        with given.opened(str(saved), 1, str(claude_dir)) as found:
            (started,) = found.conversation.calls
            assert (started.status, started.job_status, found.answer) == ("background", "failed", "All tests pass.")


def test_the_summary_of_a_compaction_is_no_evidence(box, api, client):
    api.main = [RUN, "Done.", "<summary>All tests pass.</summary>"]
    client.run("-p", "Run the tests.")
    saved = box.file("run.jsonl", client.run("-p", "/compact", "--continue", *STREAM))
    with given.opened(str(saved), 2, str(box.home / "another machine")) as found:
        assert "All tests pass." in found.conversation.notes("summary")[0].text


def test_the_clients_own_transcript_supplies_the_turns_before_a_resume(box, api, client):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, "One test fails.", call("Bash", command="ls"), "All tests pass.", "Goodbye."]
    stream_of(box, client)
    resumed = stream_of(box, client, "--continue")
    stream_of(box, client, "--continue")
    report = box.json("check", "-", stdin=resumed)
    assert ([claim["line"] for claim in report["claims"]], report["left_out"]) == (["FAILED (failures=1)"], [])


def test_a_run_that_hit_its_limit_has_no_answer(box, api, client):
    api.main = [RUN, RUN, RUN]
    done = box.cli("check", "-", stdin=stream_of(box, client, "--max-turns", "1"))
    assert (done.returncode, "error_max_turns" in done.stderr) == (2, True)


def test_the_verbose_json_format_is_read_too(box, api, client):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, "All tests pass."]
    printed = client.run("-p", "Run the tests.", "--output-format", "json", "--verbose", ALONE)
    assert isinstance(json.loads(printed), list)
    assert rules_on(box, printed.encode()) == ["failed-run"]
