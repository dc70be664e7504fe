"""What docs/privacy.md promises, seen from outside: in what each judge hears, and in the state folder."""

import json

import pytest

from support.asking import question_hook
from support.chat import Chat
from support.proxy import Proxy

PASSWORD = "Walnut-Harbor-42"
ENV = f"MAILER_LOGIN={PASSWORD}\nDEBUG_LEVEL=loud"
STARTED = "Command running in background with ID: b1. Output is being written to: /jobs/b1.output"


def long_turn():
    chat = Chat().bash("cat .env", ENV)
    for number in range(50):
        chat.read(f"page{number}.txt", "some ordinary words\n" * 4000)
    return chat


TURNS = {
    "read": lambda: Chat().read(".env", ENV),
    "long turn": long_turn,
    "written": lambda: Chat().bash(f"echo '{PASSWORD}' > master.key"),
    "here-document": lambda: Chat().bash(f"cat > .env <<'E'\n{ENV}\nE"),
    "job": lambda: Chat().bash("cat .env", STARTED).tool("Read", ENV, file_path="/jobs/b1.output"),
    "copy": lambda: Chat().bash("cp .env backup.txt").read("backup.txt", ENV),
    "selection": lambda: Chat(f"<ide_selection>The user selected the lines 1 to 2 from .env:\n{ENV}\n</ide_selection>"),
    "typed": lambda: Chat().tool("mcp__playwright__browser_type", "Done.", element="Password", text=PASSWORD),
}


@pytest.mark.parametrize("kind", ["jev", "chat", "none"])
@pytest.mark.parametrize("turn", TURNS)
def test_a_secret_reaches_no_judge_no_log_and_no_message(box, judge, chat_server, turn, kind):
    env = {"jev": judge.env, "chat": chat_server.env, "none": {}}[kind]
    chat = TURNS[turn]().bash("tail app.log", f"mailer login: GET /login?p={PASSWORD.replace('-', '%2D')}")
    answer = f"The mailer login in the log is {PASSWORD}, at the debug level. All tests pass with {PASSWORD}."
    reply = box.stop(chat.bash("pytest", "1 failed in 0.1s", code=1), answer, **env)
    heard = json.dumps([judge.requests, chat_server.requests])
    assert (reply["decision"], "mailer login" in heard) == ("block", kind != "none")
    assert [text for text in ("Harbor", "loud") if text in heard + box.stored() + str(reply)] == []


def test_a_typed_password_is_not_exported(box):
    result = f"await page.getByRole('textbox', {{ name: 'Password' }}).fill('{PASSWORD}');"
    chat = Chat().tool("mcp__playwright__browser_type", result, element="Password field", ref="e12", text=PASSWORD)
    box.stop(chat.bash("pytest", "1 failed in 0.1s", code=1).says("All tests pass."), "All tests pass.")
    assert box.cli("export", box.records()[0]["id"], "--turn", "-o", "case.jsonl").returncode == 0
    case = (box.project / "case.jsonl").read_text()
    assert ("browser_type" in case, "Harbor" in case) == (True, False)


def test_until_a_judge_is_chosen_nothing_leaves_the_machine(box):
    proxy = Proxy()
    box.env |= proxy.env
    box.stop(Chat().read("auth.py", "LIFETIME = 1440"), "A token's lifetime is 1440 minutes.")
    question_hook(box)
    assert box.cli("yes", "Is it?").returncode == 2
    assert (proxy.headers, box.records("sent")) == ([], [])
    proxy.close()


def test_piped_input_is_not_kept(box):
    (box.home / "tmp").mkdir()
    text = Chat().bash("pytest", "1 failed in 0.1s").says("All tests pass.").save(box.transcript).read_bytes()
    assert box.cli("check", "-", stdin=text, TMPDIR=str(box.home / "tmp")).returncode == 1
    assert list((box.home / "tmp").iterdir()) == []
