import io
import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_hooks.transcript import loading, rows
from jev_hooks.transcript.answers import answers
from jev_hooks.transcript.history import never_seen
from support.chat import Chat


@pytest.fixture
def path(tmp_path):
    return tmp_path / "session.jsonl"


def read(chat, path, turns=20):
    return loading.read(str(chat.save(path)), turns)


def outputs(conversation):
    return [call.output for call in conversation.calls]


@given(st.lists(st.binary(max_size=30).map(lambda line: line.replace(b"\n", b""))), st.integers(1, 40))
def test_reading_backwards_gives_every_line_at_any_chunk_size(monkeypatch, lines, chunk):
    monkeypatch.setattr(rows, "CHUNK", chunk)
    data = b"\n".join(lines)
    found = list(rows.lines_backwards(io.BytesIO(data), len(data)))[::-1]
    assert [line for _, line in found] == [line for line in lines if line]
    assert all(data.startswith(line, offset) for offset, line in found)


def test_parallel_results_are_joined_by_id_in_any_order(path):
    chat = (
        Chat()
        .result("early", "c")
        .start("Bash", "a", command="a")
        .start("Bash", "b", command="b")
        .start("Bash", "c", command="c")
    )
    chat.result("second", "b", parentUuid=chat.rows[3]["uuid"]).result("first", "a", parentUuid=chat.rows[2]["uuid"])
    assert outputs(read(chat.user("Next."), path)) == ["first", "second", "early"]


def test_a_rewind_drops_the_abandoned_branch(path):
    chat = Chat().bash("one", "kept").says("Done.")
    fork = chat.rows[-1]["uuid"]
    chat.user("Two.").bash("two", "abandoned").user("Three.").bash("three", "abandoned too")
    chat.user("Two, again.", parentUuid=fork).bash("four", "live")
    assert outputs(read(chat, path)) == ["kept", "live"]


@pytest.mark.parametrize("message", ["<bash-input>ls</bash-input>", "<task-notification>Done.</task-notification>"])
def test_a_rewind_shows_in_whatever_message_comes_next(path, message):
    chat = Chat().bash("one", "kept").says("Done.")
    fork = chat.rows[-1]["uuid"]
    chat.user("Two.").bash("two", "abandoned").user(message, parentUuid=fork).user("Three.").bash("three", "live")
    assert [output for output in outputs(read(chat, path)) if output] == ["kept", "live"]


def test_a_rewind_to_before_the_first_prompt_drops_everything(path):
    chat = Chat().bash("one", "abandoned").says("Done.").user("Start over.", parentUuid=None).bash("two", "live")
    assert outputs(read(chat, path)) == ["live"]


def test_compaction_keeps_older_rows_and_its_summary_is_no_prompt(path):
    chat = Chat().bash("one", "before").row("system", subtype="compact_boundary", parentUuid=None)
    conversation = read(chat.user("Summary.", isCompactSummary=True).bash("two", "after"), path)
    assert [(call.output, call.turn) for call in conversation.calls] == [("before", 0), ("after", 0)]
    assert conversation.whole
    chat.rows = chat.rows[3:]
    assert read(chat, path).forked


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("<command-name>/cost</command-name>", {}),
        ("<local-command-stdout>$1</local-command-stdout>", {}),
        ("<task-notification>done</task-notification>", {}),
        ("From a teammate.", {"origin": {"kind": "peer"}}),
        ("Stop hook feedback:\nNo.", {"isMeta": True}),
        ("[Request interrupted by user]", {}),
        ("A subagent's task.", {"isSidechain": True}),
    ],
)
def test_these_do_not_start_a_turn(path, text, fields):
    assert read(Chat().bash("ls").user(text, **fields), path).calls[0].turn == 0


def test_a_typed_skill_is_a_prompt_with_its_name_and_arguments(path):
    typed = "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n"
    typed += "<command-args>the sum</command-args>"
    conversation = read(Chat().bash("ls").user(typed).user("Fix this: the sum", isMeta=True), path)
    assert (conversation.calls[0].turn, conversation.notes("prompt")[-1].text) == (1, "/fix the sum")


def test_a_monitor_is_a_background_job_whose_output_comes_in_notifications(path):
    chat = Chat().tool("Monitor", "Monitor started (task b9, expires in 20s).", command="pytest")
    notification = "<task-notification>\n<task-id>b9</task-id>\n<summary>{}</summary>\n<event>{}</event>"
    chat.user(notification.format("Monitor event", "one")).user(notification.format("script failed (exit 1)", "two"))
    (call,) = read(chat, path).calls
    assert (call.kind, call.status, call.job_output, call.job_status) == ("shell", "background", "one\ntwo\n", "failed")


def test_pictures_do_not_push_the_turn_out_of_the_window(path):
    chat = Chat().bash("pytest", "first")
    for _ in range(4):
        picture = {"type": "image", "source": {"type": "base64", "data": "A" * 1_000_000}}
        chat.start("Read", file_path="a.png").result([picture], details={"file": {"base64": "A" * 1_000_000}})
    conversation = read(chat, path)
    assert (conversation.whole, conversation.calls[0].output, conversation.calls[1].unreadable) == (True, "first", True)


def test_corrupt_torn_repeated_and_bookkeeping_lines_are_passed_over(path):
    chat = Chat().bash("ls", "\x1b[31mred\x1b[0m\n<system-reminder>Careful.</system-reminder>")
    lines = chat.save(path).read_bytes().splitlines()
    junk = [b"\0\0\0{broken", b"\xff\xfe", b'["uuid"]', b'{"type":"api-request-blob","uuid":"x","text":"blob"}']
    path.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([*lines, *junk, *lines[1:], b'{"uuid":"torn","type":"assis']))
    conversation = loading.read(str(path), 20)
    assert outputs(conversation) == ["red\n"]
    assert len(conversation.events) == 2


def test_attachments_and_the_users_own_commands_are_evidence_and_hook_output_is_not(path):
    chat = Chat().attachment("file", filename="notes.md", content={"file": {"content": "mentioned"}})
    chat.attachment("instructions", files=[{"path": "CLAUDE.md", "content": "rules"}])
    chat.attachment("nested_memory", path="a/CLAUDE.md", content={"content": "nested"}).attachment(
        "queued_command", prompt="typed"
    )
    chat.attachment("hook_blocking_error", content="ours").attachment("hook_success", content="ours", hookEvent="Stop")
    chat.attachment("prompt_snapshot", text="the client's").user("<bash-input>date</bash-input>").user(
        "<bash-stdout>today</bash-stdout>"
    )
    conversation = read(chat, path)
    assert [note.text for note in conversation.notes("file", "user", "context")] == [
        "mentioned",
        "rules",
        "nested",
        "typed",
    ]
    assert [(call.command, call.output) for call in conversation.calls] == [("date", "today")]


@pytest.mark.parametrize("lines", [10, 200_000])
def test_a_side_file_gives_the_end_of_a_long_output(path, lines):
    (path.parent / "session/tool-results").mkdir(parents=True)
    (path.parent / "session/tool-results/b1.txt").write_text("a line\n" * lines + "the end")
    stub = "<persisted-output>\nOutput too large. Full output saved to: /moved/since/b1.txt\n\nPreview: a line"
    (call,) = read(Chat().bash("make", stub), path).calls
    assert (call.output.endswith("a line\nthe end"), call.cut) == (True, lines > 10)


def test_a_transcript_cannot_point_the_reader_at_another_file(path):
    (path.parent / "private.txt").write_text("private")
    (call,) = read(Chat().bash("make", f"<persisted-output>\nsaved to: {path.parent}/private.txt"), path).calls
    assert call.cut
    assert call.output.startswith("<persisted-output>")


def test_a_subagents_calls_take_their_place_in_time(path):
    chat = Chat().bash("ls", "first").tool("Agent", "report", prompt="Run it.")
    agent = Chat("Run it.").bash("pytest", "inside")
    for row in agent.rows:
        row["timestamp"] = chat.rows[-2]["timestamp"]
    assert read(chat, path).calls[1].opaque
    agent.save(path.parent / "session/subagents/agent-a1.jsonl").with_suffix(".meta.json").write_text(
        json.dumps({"toolUseId": chat.last_call})
    )
    conversation = read(chat.bash("ls", "last"), path)
    assert outputs(conversation) == ["first", "report", "inside", "last"]
    assert not conversation.calls[1].opaque


def test_subagent_rows_inside_the_main_file(path):
    chat = Chat().start("Task", "task", prompt="Look.")
    for row in Chat("Look.").bash("ls", "inside").rows:
        chat.row("progress", data={"type": "agent_progress", "message": row}, parentToolUseID="task")
    conversation = read(chat.result("report", "task"), path)
    assert [(call.output, call.in_subagent, call.turn) for call in conversation.calls] == [
        ("report", False, 0),
        ("inside", True, 0),
    ]


def test_only_the_window_is_read_and_older_evidence_can_still_be_searched(path):
    chat = Chat().bash("cat a", 'Old_Name and "quoted"').says("only_prose")
    for _ in range(3):
        chat.user("More.").bash("ls", "recent")
    conversation = read(chat, path, turns=2)
    assert outputs(conversation) == ["recent"] * 2
    assert not conversation.whole
    assert never_seen(conversation, {"old_name", '"quoted"', "only_prose", "nowhere"}, time.monotonic() + 60) == {
        "only_prose",
        "nowhere",
    }
    with pytest.raises(TimeoutError):
        never_seen(conversation, {"nowhere"}, 0)


def test_a_row_over_the_limit_is_reported_as_a_gap(path):
    conversation = read(Chat().bash("cat big", "x" * (rows.LONGEST_ROW + 1)).bash("ls", "small"), path)
    assert conversation.gaps == ["1 row over 4 MiB"]
    assert [call.status for call in conversation.calls] == ["pending", "ok"]


def test_it_waits_for_the_last_result(path, monkeypatch):
    chat = Chat().start("Bash", command="pytest")
    chat.save(path)
    monkeypatch.setattr(time, "sleep", lambda _: chat.result("late").save(path))
    assert outputs(loading.read_settled(str(path), 20)) == ["late"]


def test_answers_are_the_texts_that_ended_a_turn(path):
    chat = (
        Chat()
        .says("Looking.")
        .bash("ls")
        .says("First.")
        .user("More.")
        .says("Cut off.")
        .user("[Request interrupted by user]")
    )
    chat.user("Again.").says("Second.").save(path)
    assert [(answer.text, answer.line) for answer in answers(str(path))] == [("First.", 5), ("Second.", 10)]
