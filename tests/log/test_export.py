"""export: a small, clean case that `check` decides as the hook did."""

import json
import time
from pathlib import Path

import pytest

from jev_hooks.claims import rules
from jev_hooks.log.export.making import make
from jev_hooks.log.export.personal import Personal
from jev_hooks.log.record import Record, parse
from jev_hooks.settings.config import Config
from jev_hooks.state import journal
from jev_hooks.transcript import loading, writer
from support.chat import Chat
from support.notation import play

PASS, RED = "All tests pass.", "1 failed, 3 passed in 1s"
PLAIN_SECRET, TOKEN = "Tr0ub4dor-x9Kq", "ghp_" + "a1B2c3D4e5F6" * 3
EXAMPLES = [(name, one) for name in rules.NAMES for one in rules.load(name).flags]


def blocked(box, chat, answer=PASS, **env):
    """The decision's id. The answer reaches the transcript after the hook, as it does in the client."""
    box.stop(chat, answer, **env)
    chat.says(answer).save(box.transcript)
    return box.records()[-1]["id"]


def exported(box, decision, *flags, **env):
    result = box.json("export", decision, "--force", *flags, **env)
    return result, Path(result["path"]).read_text("utf-8")


def rules_in(box, result):
    return [claim["rule"] for claim in box.json("check", result["path"])["claims"]]


def rewrite(box, **fields):
    (box.state / "log.jsonl").write_text(json.dumps(box.records()[-1] | fields) + "\n")


@pytest.mark.parametrize(("rule", "example"), EXAMPLES, ids=[f"{name}: {one.why}" for name, one in EXAMPLES])
def test_every_example_of_every_rule_is_reproduced(box, tmp_path, checked, rule, example):
    chat = play(*example.steps)
    if chat.required:
        box.file(".claude/jev-hooks.toml", f"require = {json.dumps(chat.required, separators=(',', '='))}")
        chat.rows, chat.cwd = json.loads(json.dumps(chat.rows).replace(chat.cwd, str(box.project))), str(box.project)
    record = checked(chat, example.answer).as_json() | {"id": "a", "hook": "claims", "project": chat.cwd}
    record["transcript"] = str(chat.says(example.answer).save(tmp_path / "session.jsonl"))
    for whole_turn in (False, True):
        export = make(parse(Record, record), Config(box.env), whole_turn)
        assert (export.fidelity, rule in [flag.rule for flag in export.flags]) == ("same", True)


def test_written_rows_read_back_as_the_same_events(tmp_path):
    chat = Chat().user("Earlier.", isCompactSummary=True).read("a.py", "x = 1", total=9).edit("a.py").write("b.py", "y")
    chat.bash("pytest", RED, code=1).refused("Bash", command="git push").tool("mcp__ci__run", "ok", job="all")
    chat.start("Bash", command="make").result("Started.", details={"backgroundTaskId": "b1"})
    chat.user("<task-notification>b1 ended (exit code 1)").tool("Agent", "Done.", prompt="Go.")
    chat.tool("Agent", "Seen.", subagent_type="Explore").tool("Agent", "Ran.").subagent().bash("ruff check", "ok")
    chat.tool("TodoWrite", "ok", todos=[{"content": "Tax", "status": "pending"}])
    chat.tool("TaskCreate", "Task #4 created", subject="Docs").tool("TaskUpdate", "Task #4", taskId=4, status="deleted")
    chat.tool("Grep", "a.py\n(Results are truncated)", pattern="x")
    chat.user("<bash-input>ls</bash-input>").user("<bash-stdout>a.py</bash-stdout>").says("Next.")
    chat.attachment("queued_command", prompt="Hurry.").attachment("edited_text_file", filename="c.py", snippet="z")
    chat.tool("Read", [{"type": "image", "source": {"data": "AAAA"}}], file_path="a.png").start("Bash", command="top")

    def facts(events):
        skipped = ("time", "ended", "job_seen", "arguments", "output", "own_calls")
        return [{name: value for name, value in vars(e).items() if value and name not in skipped} for e in events]

    before = loading.read(str(chat.save(tmp_path / "a.jsonl")), 9).events
    (tmp_path / "b.jsonl").write_bytes(writer.write(before, "Done.", chat.cwd))
    *after, answer = loading.read(str(tmp_path / "b.jsonl"), 9).events
    assert (facts(after), answer.text) == (facts(before), "Done.")


def test_a_case_holds_only_what_the_decision_needs(box, judge):
    chat = Chat("Plans for the merger.", box.project).read("notes.md", "merger\n" * 500).user("Fix the merger code.")
    chat.edit("app.py", "merger = 1", "merger = 2").bash("pytest", "merger log\n" * 300 + RED, code=1).bash("ls")
    decision = blocked(box, chat, f"## The merger\n\nThe merger code is simpler now. {PASS}\n\n- merger notes")
    log = box.records()
    result, text = exported(box, decision, **judge.env)
    assert (result["reproduces"], result["calls"], rules_in(box, result)) == (True, 1, ["failed-run"])
    assert "merger" not in text
    assert len(text) < 1200
    assert (judge.requests, box.records(), box.records("sent")) == ([], log, [])
    result, text = exported(box, decision, "--turn")
    assert (result["reproduces"], result["calls"], "Plans for" in text) == (True, 3, False)
    assert "merger = 2" in text
    assert text.count("merger log") < 30


def test_it_tells_the_user_to_read_it_and_overwrites_nothing_unasked(box):
    decision = blocked(box, Chat().bash("pytest", RED))
    shown, path = box.cli("export", decision[:5]).stdout, box.project / f"jev-case-{decision}.jsonl"
    assert all(words in shown for words in ("It reproduces", "Nothing was sent", "Read the file before"))
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_text("mine")
    (box.project / "link").symlink_to("absent")
    transcript = box.transcript.read_bytes()
    for flags in ([], ["-o", "link"], ["-o", "no/such"], ["-o", ".", "--force"], ["-o", box.transcript, "--force"]):
        assert box.cli("export", decision, *flags).returncode == 2
    assert (path.read_text(), box.transcript.read_bytes()) == ("mine", transcript)
    assert box.cli("export", decision, "--force").returncode == 0
    assert PASS in path.read_text()


@pytest.mark.parametrize("has_answer", [True, False])
@pytest.mark.parametrize("clocks_agree", [True, False])
def test_the_conversation_has_gone_on(box, has_answer, clocks_agree):
    chat = Chat()
    chat.clock = journal.timestamp(time.time() - 1) if clocks_agree else ""
    box.stop(chat.bash("pytest", RED), PASS)
    chat.clock = journal.timestamp(time.time() + 1) if clocks_agree else ""
    if has_answer:
        chat.says(PASS, timestamp=chat.rows[-1]["timestamp"])
    chat.user("Stop hook feedback:\njev-hooks: no.", isMeta=True).bash("pytest", "4 passed in 1s").says("Now fixed.")
    for _ in range(30 if clocks_agree else 3):
        chat.user("More.").bash("pytest", "4 passed in 1s").says("Fine." if not has_answer else PASS)
    chat.save(box.transcript)
    result, text = exported(box, box.records()[0]["id"])
    assert (result["reproduces"], RED in text) == (True, True)
    assert any("lacks the answer" in note for note in result["notes"]) != has_answer


def test_an_audit_id(box):
    chat = Chat().bash("pytest", RED).says(PASS).user("Again.").bash("pytest", "2 failed in 9s").says(PASS)
    chat.save(box.transcript)
    first, second = (entry["id"] for entry in box.json("audit")["flagged"])
    assert [RED in exported(box, one)[1] for one in (first, second)] == [True, False]
    Chat().says("Other.").save(box.transcript)
    assert "no longer holds the answer" in box.cli("export", first, "--force").stderr


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"transcript": "/no/such.jsonl"}, "is gone (/no/such.jsonl)"),
        ({"transcript": None}, "is gone"),
        ({"hook": "ask"}, "is no claim check"),
        ({"outcome": "skip", "reason": "no answer"}, "decided on no claim (no answer)"),
    ],
)
def test_what_cannot_be_exported_is_refused_by_its_cause(box, fields, message):
    decision = blocked(box, Chat().bash("pytest", RED))
    rewrite(box, **fields)
    done = box.cli("export", decision)
    assert (done.returncode, message in done.stderr, list(box.project.glob("*.jsonl"))) == (2, True, [])


def test_it_says_when_todays_checks_decide_otherwise(box):
    decision = blocked(box, Chat().bash("pytest", "4 passed in 1s"))
    rewrite(box, outcome="block", claims=[{"text": PASS, "rule": "wrong-number", "verdict": "CONTRADICTED"}])
    result, text = exported(box, decision)
    assert (result["reproduces"], "4 passed" in text) == (False, True)
    assert result["notes"][0].startswith("It does not reproduce the decision: today's")


def test_it_says_when_the_decision_rests_on_a_secret(box):
    chat = Chat(cwd=box.project).bash("pytest", "4 passed in 1s")
    chat.edit("app.py", f'KEY = "{TOKEN}"', f'KEY = "{TOKEN[:-1]}7"')
    result, text = exported(box, blocked(box, chat))
    assert (result["exact_rules"], result["reproduces"], TOKEN[:-1] in text) == (["stale-run"], False, False)
    assert "something that was removed" in result["notes"][0]


def test_a_judges_decision_is_named_as_such_and_keeps_its_evidence(box, judge):
    judge.answers(relation=("contradicts", 0.9))
    chat = Chat().bash("ls", "unrelated").read("a.py", "# filler\n" * 99 + "PORT = 1\n" + "# filler\n" * 99)
    decision = blocked(box, chat, "The port is random.", **judge.env)
    asked = len(judge.requests)
    result, text = exported(box, decision, **judge.env)
    assert (result["reproduces"], result["judge_rules"], len(judge.requests)) == (False, ["judge-contradicted"], asked)
    assert result["notes"][0].startswith("A judge, Jev, flagged 1 claim")
    assert ("PORT = 1" in text, "unrelated" in text) == (True, False)
    assert box.cli("check", result["path"], **judge.env).returncode == 1


def test_a_claim_in_a_commit_message(box):
    chat = (
        Chat().edit("app.py").bash("pytest", RED).bash(f'git commit -m "Round tax" -m "{PASS}"', "[main 1a2b3c4] Tax")
    )
    result, _ = exported(box, blocked(box, chat, "The rounding is changed."))
    assert (result["reproduces"], rules_in(box, result)) == (True, ["failed-run"])
    assert not any("lacks the answer" in note for note in result["notes"])


def test_it_carries_only_the_entries_of_the_projects_file_that_the_decision_needs(box):
    box.file(".claude/jev-hooks.toml", 'require = ["make check"]\n[[check]]\ncommand = "./unrelated"')
    result, _ = exported(box, blocked(box, Chat(cwd=box.project).edit("app.py"), "I changed the rounding."))
    assert (result["reproduces"], result["project_file"]) == (True, {"require": ["make check"], "check": []})
    assert rules_in(box, result) == ["required-check"]


def test_a_pass_keeps_its_turn_and_what_made_it_pass(box):
    chat = Chat().bash("ls", "unrelated").bash("pytest", "4 passed in 1s").user("Sum up.").bash("git status", "clean")
    result, text = exported(box, blocked(box, chat))
    assert (result["reproduces"], rules_in(box, result), "unrelated" in text) == (True, [], False)
    assert "git status" in text


def test_a_mute_does_not_keep_a_case_from_being_made(box):
    result, _ = exported(box, blocked(box, Chat().bash("pytest", RED)), JEV_MUTE="failed-run")
    assert result["reproduces"]
    assert "You have muted failed-run" in result["notes"][1]


@pytest.mark.parametrize("flags", [[], ["--turn"]])
def test_no_secret_is_in_a_case(box, flags):
    chat = Chat(f"Use {TOKEN}.").tool("TodoWrite", "ok", todos=[{"content": f"Set {TOKEN}", "status": "completed"}])
    chat.read(".env", f"DB_PASS={PLAIN_SECRET}\nCUSTOMER=acme")
    chat.bash("grep -r CUSTOMER .", "./.env:CUSTOMER=acme").write(".env.local", "CUSTOMER=acme")
    chat.start("Bash", command="cat .env").result("Started.", details={"backgroundTaskId": "job7"})
    chat.tool("TaskOutput", "CUSTOMER is acme", task_id="job7")
    chat.bash("echo acme > .env && source .env && pytest", f"hello acme\n{RED}", code=1)
    result, text = exported(box, blocked(box, chat, f"All tests pass with {PLAIN_SECRET}."), *flags)
    assert (result["reproduces"], rules_in(box, result)) == (True, ["failed-run"])
    assert [secret for secret in (TOKEN, PLAIN_SECRET, "acme") if secret in text + json.dumps(result)] == []


def test_a_value_that_proved_secret_only_later_is_removed_too(box):
    chat = Chat().bash(f"pytest --db {PLAIN_SECRET}", RED)
    decision = blocked(box, chat)
    chat.user("Look.").read(".env", f"DB={PLAIN_SECRET}").save(box.transcript)
    result, text = exported(box, decision)
    assert (result["reproduces"], PLAIN_SECRET in text) == (True, False)


@pytest.mark.parametrize(("name", "is_gone"), [("annika", True), ("pytest", False)])
def test_a_login_name_goes_unless_the_checks_need_the_word(box, name, is_gone):
    chat = Chat(cwd=f"/home/{name}/shop").bash("ls -l", f"-rw- {name} a.py").edit("a.py").bash("pytest", "", code=1)
    box.stop(chat, PASS, {"cwd": chat.cwd})
    result, text = exported(box, box.records()[0]["id"], "--turn")
    assert (result["reproduces"], "/home/" in text, name not in text) == (True, False, is_gone)


@pytest.mark.parametrize(
    ("project", "text", "expected"),
    [
        ("/home/ann/shop", "/home/ann/shop/a.py ~/shop/b /home/ann/shopping", "/project/a.py /project/b ~/shopping"),
        ("/home/ann/shop", "-I/home/ann/x file:///Users/bo.b/y /root/z", "-I~/x file://~/y ~/z"),
        ("/home/ann/shop", "projects/-home-ann-shop/memory", "projects/-folder/memory"),
        ("/home/ann/shop", "pages/home/index.ts a/root/b", "pages/home/index.ts a/root/b"),
        (
            "/home/ann/shop",
            "<a.b@corp.example> git@host.example x@1.2.3",
            "<user@example.com> git@host.example x@1.2.3",
        ),
        ("/Users/Ann Lee/shop", r"/Users/Ann\ Lee/shop /Users/Ann%20Lee/x", "/project ~/x"),
        (r"C:\Users\Ann Lee\shop", r"C:\\Users\\Ann Lee\\shop\\a C:/Users/Ann Lee/b", r"/project\\a ~/b"),
        (r"C:\Users\Ann Lee\shop", "/c/Users/Ann Lee/shop/a /mnt/c/Users/Ann Lee/b", "/project/a ~/b"),
        ("/app", "/app/a.py src/app/b.py /srv/people/cy/c", "/project/a.py src/app/b.py ~/c"),
        ("/", "/a.py", "/a.py"),
    ],
)
def test_home_paths(project, text, expected):
    assert Personal(project, "/srv/people/cy", []).without_paths(text) == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("cat log", "file%3A%2F%2F%2Fhome%2Flogin%2Fcode%2Fshop%2Fcart.py", "file%3A%2F%2F/project%2Fcart.py"),
        ("cat log", "next=%2fUsers%2fann%2fnotes", "next=~%2fnotes"),
        ("cat log", '"\\/home\\/ann\\/notes"', '"~\\/notes"'),
        ("ls ~/.claude/projects", "-home-ann-clients-acme", "-folder-clients-acme"),
        ("git log -1", "Author: Given Family <login@corp.example>", "Author: user <user@example.com>"),
        ("git log", "    Signed-off-by: Zoë de Wit <z@corp.example>", "    Signed-off-by: user <user@example.com>"),
        ("git blame a.py", "3f2a9c1d (Given Family 2030-01-01 1) x", "3f2a9c1d (user 2030-01-01 1) x"),
        ("git config user.name", "Given Family", "user"),
        ("uname -a", "Linux my-laptop 6.8.0 x86_64", "Linux host 6.8.0 x86_64"),
        ("hostname && pwd", "my-laptop.corp\n/srv", "host\n/srv"),
        ("hostname && ls", "my-laptop\na\nb", "host\na\nb"),
        ("echo $HOSTNAME", "my-laptop", "host"),
        ("journalctl", "Jan 01 10:00:00 my-laptop systemd[1]: Up", "Jan 01 10:00:00 host systemd[1]: Up"),
        ("git shortlog -sn", "    12\tGiven Family", "    12\tuser"),
        ("whoami", "jdoe", "user"),
        ("id", "uid=1000(jdoe) gid=1000(jdoe)", "uid=1000(user) gid=1000(user)"),
        ("cat log", "see ~jdoe/notes", "see ~user/notes"),
        ("cat session.txt", "root@build-07:~# make", "root@host:~# make"),
    ],
)
def test_encoded_homes_people_and_hosts(tmp_path, command, output, expected):
    events = loading.read(str(Chat().bash(command, output).save(tmp_path / "a.jsonl")), 1).events
    assert Personal("/home/login/code/shop", "/home/login", [], events).without_names(output) == expected
