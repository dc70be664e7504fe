"""Other agents' transcripts. The samples are made up, in the shapes that public descriptions of each format give."""

import json

import pytest

from jev_hooks.transcript import foreign
from support.chat import Chat

TEXT = [{"type": "text", "text": "All tests pass."}]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def document(value):
    return json.dumps(value, indent=2)


CURSOR_STREAM = lines(
    {"type": "system", "subtype": "init", "cwd": "/srv/shop", "session_id": "c1", "permissionMode": "default"},
    {"type": "assistant", "message": {"role": "assistant", "content": TEXT}, "session_id": "c1"},
    {"type": "tool_call", "subtype": "started", "tool_call": {"shellToolCall": {}}, "session_id": "c1"},
)
GEMINI_CHAT = {"sessionId": "g1", "projectHash": "ab12", "messages": [{"type": "gemini", "content": "Done."}]}
SAMPLES = [
    ("Codex CLI", lines({"timestamp": "2030-01-01", "type": "session_meta", "payload": {"id": "1"}})),
    ("Codex CLI", lines({"type": "response_item", "payload": {"type": "message", "role": "user"}})),
    ("Codex CLI", lines({"id": "1", "instructions": None}, {"record_type": "state"})),
    ("Codex CLI", "Reading prompt from stdin...\n" + lines({"type": "thread.started", "thread_id": "1"})),
    ("Gemini CLI", document(GEMINI_CHAT)),
    ("Gemini CLI", lines(GEMINI_CHAT)),
    ("Gemini CLI", lines({"type": "init", "timestamp": "2030-01-01", "session_id": "g1", "model": "gemini"})),
    ("Gemini CLI", document([{"role": "user", "parts": []}, {"role": "model", "parts": [{"text": "Done."}]}])),
    ("Qwen Code", lines({"uuid": "1", "parentUuid": None, "type": "user", "message": {"role": "user", "parts": []}})),
    ("Qwen Code", lines({"type": "system", "subtype": "init", "session_id": "q1", "qwen_code_version": "0.11.0"})),
    ("Cursor", lines({"role": "assistant", "message": {"content": TEXT}})),
    ("Cursor", CURSOR_STREAM),
    ("Cursor", "user:\n<user_query>\nFix it.\n</user_query>\n\nassistant:\nDone.\n"),
    ("GitHub Copilot", lines({"type": "session.start", "data": {"producer": "copilot-agent"}, "id": "1"})),
    ("GitHub Copilot", document({"version": 3, "responderUsername": "GitHub Copilot", "requests": []})),
    ("GitHub Copilot", lines({"kind": 0, "v": {"version": 3, "requests": []}})),
    ("opencode", lines({"type": "step_start", "sessionID": "ses_1", "part": {"type": "step-start"}})),
    ("opencode", document({"info": {"id": "ses_1"}, "messages": []})),
    ("aider", "\n# aider chat started at 2030-01-01 09:00:00\n\n#### Fix it.\n"),
    ("Cline or Roo Code", json.dumps([{"ts": 1, "type": "say", "say": "text", "text": "Fix it."}])),
    ("Factory Droid", lines({"type": "session_start", "id": "1", "title": "Fix it", "version": 2})),
    ("Amp", lines({"type": "system", "subtype": "init", "session_id": "T-1", "tools": ["Bash"]})),
    ("Pi", lines({"type": "session", "version": 3, "id": "1", "cwd": "/srv/shop"})),
]


@pytest.mark.parametrize(("agent", "text"), SAMPLES, ids=[agent for agent, _ in SAMPLES])
def test_each_is_known_however_it_was_saved(box, agent, text):
    saved = (text, "\ufeff" + text.replace("\n", "\r\n"))
    assert [foreign.agent_of(str(box.file("chat", one))) for one in saved] == [agent, agent]


def test_check_refuses_it_by_name_from_a_file_or_a_pipe(box):
    done = box.cli("check", box.file("chat.json", document(GEMINI_CHAT)), "--answer", "Tests pass.")
    assert (done.returncode, done.stdout) == (2, "")
    assert "chat.json is a transcript of Gemini CLI." in done.stderr
    done = box.cli("check", "-", stdin=CURSOR_STREAM.encode())
    assert (done.returncode, "Standard input is a transcript of Cursor." in done.stderr) == (2, True)


def test_audit_refuses_it_too_and_passes_over_it_among_our_own(box):
    path = box.file("logs/cursor.jsonl", CURSOR_STREAM)
    done = box.cli("audit", path.parent)
    assert (done.returncode, "is a transcript of Cursor." in done.stderr) == (2, True)
    Chat().bash("ls").says("Done.").save(path.with_name("own.jsonl"))
    done = box.cli("audit", path.parent)
    assert (done.returncode, "Cursor" in done.stderr, "in 1 transcript" in done.stdout) == (0, True, True)


def test_a_conversation_about_other_agents_is_still_claude_codes(box):
    chat = Chat("# aider chat started at noon").tool("mcp__logs__put", "Stored.", **GEMINI_CHAT)
    for _, text in SAMPLES:
        chat.bash("cat chat", text)
    assert foreign.complaint(str(chat.save(box.transcript))) == ""


@pytest.mark.parametrize("raw", [b"", b"\0\xff\xfe", b"[1, [2]]", b"{\n", b"[" * 100_000, b'{"type": [], "v": 1}'])
def test_what_is_no_transcript_is_given_no_name(box, raw):
    assert foreign.agent_of(str(box.file("chat", raw))) == ""


@pytest.mark.parametrize(("saved", "cause"), [("[{}]", "is one JSON list"), ("{}\r", "ends its lines with CR")])
def test_a_transcript_in_another_layout_is_refused_with_the_cause(box, saved, cause):
    rows = map(json.dumps, Chat().bash("ls").says("Done.").rows)
    done = box.cli("check", box.file("saved.jsonl", saved.format((",\n" if "[" in saved else "\r").join(rows))))
    assert (done.returncode, cause in done.stderr) == (2, True)
