"""log, why, stats, label, tune, audit, report and doctor."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
import time

import pytest

from jev_hooks.diagnosis import known_cases
from jev_hooks.settings.config import Config
from jev_hooks.state import journal
from support.chat import Chat
from support.sandbox import ROOT

LIMITS = {"contra": 0.5, "thresh": 0.7, "fact": 0.7, "firm": 0.6, "evidence_floor": 0.3}
HOSTILE = "\x1b]0;x\x07\x9b2J [bold]x[/] </pre><img src=http://127.0.0.1:1/x><script>document.title='taken'</script>"


def turn(number, p, model="jev-1.14.0", **fields):
    """A turn with one claim that Jev contradicts with probability p. It is confirmed only where it blocked."""
    numbers = {
        "factual": 0.95,
        "supports": 1 - p,
        "contradicts": p,
        "not_addressed": 0,
        "coverage": 0.8,
        "complete": True,
    }
    flag = (
        {"second": numbers, "verdict": "CONTRADICTED", "rule": "judge-contradicted", "why": "Jev."} if p > 0.74 else {}
    )
    record = journal.header(f"{number:012d}", "claims", "s") | {
        "outcome": "block" if flag else "pass",
        "project": "/src/shop",
    }
    usage = {"model": model, "requests": 1, "tokens": 1000, "cost": 0.001, "ms": number, "claim_count": 1}
    return (
        record
        | usage
        | {"claims": [{"text": f"Claim {number}", "first": numbers} | flag], "thresholds": LIMITS}
        | fields
    )


def log(box, *records):
    journal.decisions(Config(box.env)).append(records)


def label(box, *pairs):
    journal.labels(Config(box.env)).append([journal.label(record, "user", label=verdict) for record, verdict in pairs])


def labelled_turns(model="jev-1.14.0", start=0):
    """40 clean turns of which 4 were blocked at 0.78; 6 faults blocked at 0.95, and 3 missed at 0.65."""
    groups = [(36, 0.1, "right"), (4, 0.78, "wrong"), (6, 0.95, "right"), (3, 0.65, "wrong")]
    cases = [(p, verdict) for count, p, verdict in groups for _ in range(count)]
    return [(turn(start + number, p, model), verdict) for number, (p, verdict) in enumerate(cases)]


def in_terminal(box, *arguments, keys=(), columns=200, python_flags=()):
    """Run a command in a terminal, pressing each key at a prompt."""
    ours, theirs = pty.openpty()
    env = box.env | {"PYTHONPATH": str(ROOT / "hooks"), "TERM": "xterm", "COLUMNS": str(columns)}
    with subprocess.Popen(
        [sys.executable, *python_flags, "-m", "jev_hooks", *arguments],
        env=env,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
    ):
        os.close(theirs)
        shown, pressed = b"", 0
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
                if shown.count(b"[q]uit:") + shown.count(b"Enter:") > pressed:
                    os.write(ours, keys[pressed].encode())
                    pressed += 1
        except OSError:  # The command has ended.
            pass
    os.close(ours)
    return shown.decode()


def test_log_filters(box):
    old = turn(1, 0.9, ts=journal.timestamp(time.time() - 3 * 86_400))
    log(box, old, turn(2, 0.1, project="/src/blog"), turn(3, 0.9), turn(4, 0, outcome="skip"), turn(5, 0, hook="ask"))

    def ids(*flags):
        return [int(record["id"]) for record in box.json("log", *flags)]

    assert [ids(), ids("--all", "-n", 2), ids("--outcome", "block"), ids("--hook", "ask")] == [
        [1, 2, 3, 5],
        [4, 5],
        [1, 3],
        [5],
    ]
    assert [ids("--project", "blog"), ids("--since", "1d"), ids("--until", "2d")] == [[2], [2, 3, 5], [1]]
    assert box.cli("log", "--since", "lately").returncode == 2


def test_why_shows_the_latest_decision_with_exactly_what_was_sent(box, judge):
    judge.answers(relation=("contradicts", 0.9))
    box.stop(Chat().read("a.py", "PORT = 1"), "The port is random.", **judge.env)
    box.stop(Chat(), "Hello.")
    assert [request["body"] for request in box.json("why")["sent"]] == judge.requests
    brief, shown = box.cli("why").stdout, box.cli("why", "--full").stdout
    assert all(words in brief for words in ("PORT = 1", "Sent: 2 requests", judge.url))
    assert len(brief) < len(shown) / 3
    assert all(
        words in shown
        for words in (
            '[CONTRADICTED] "The port is random."',
            "contradicts 0.90 (threshold 0.733)",
            "PORT = 1",
            "Request 2 of 2",
        )
    )
    assert box.cli("why", "nosuchid").returncode == 2


def test_stats(box):
    log(
        box,
        *(turn(n, 0.9 if n <= 10 else 0.1) for n in range(1, 101)),
        turn(101, 0, outcome="skip", failures=["timeout"]),
    )
    stats = box.json("stats")
    assert stats["rates"]["turns_blocked"] == {"count": 10, "of": 100, "rate": 0.1}
    assert stats["latency_ms"]["claims"] == {"p50": 50, "p90": 90, "p99": 99}
    assert (stats["failures"], stats["tokens"], stats["cost"]) == ({"timeout": 1}, 101_000, 0.101)


@pytest.mark.parametrize("command", ["log", "why", "stats", "label", "tune", "doctor", "report"])
def test_no_command_prints_a_control_sequence_or_trips_over_odd_records(box, command):
    claims = [{"text": HOSTILE, "verdict": HOSTILE, "rule": HOSTILE, "source": HOSTILE, "first": {HOSTILE: HOSTILE}}]
    odd = [
        dict.fromkeys(turn(0, 0), value) | {"id": "odd", "hook": hook}
        for value in (None, 7, [1], {"a": []}, HOSTILE)
        for hook in ("claims", "ask", [])
    ]
    hostile = turn(1, 0.9, project=HOSTILE, claims=claims, failures=[HOSTILE], model=HOSTILE, later_field=1)
    log(box, *odd, hostile)
    label(box, *((record, "wrong") for record in odd), *((hostile | {"id": f"h{n}"}, "wrong") for n in range(3)))
    for flags in ([], ["--json"]):
        done = box.cli(command, *flags)
        assert done.stdout
        assert "Traceback" not in done.stderr
        assert not re.search("[\x07\x1b\x9b]", done.stdout + done.stderr)


def test_in_a_terminal_logged_text_is_no_markup(box):
    log(box, turn(1, 0.9, claims=[{"text": HOSTILE, "verdict": "STALE", "rule": "stale-run"}]))
    shown = in_terminal(box, "log")
    assert "[bold]x[/]" in shown
    assert "\x1b]0;" not in shown


def test_labels_by_key_start_nearest_a_threshold_and_outlive_the_log(box):
    log(box, turn(1, 0.1), turn(2, 0.95), turn(3, 0.75))
    before = (box.state / "log.jsonl").read_bytes()
    in_terminal(box, "label", keys="wsr")
    assert [(int(entry["id"]), entry["label"]) for entry in box.records("labels")] == [(3, "wrong"), (1, "right")]
    assert [int(record["id"]) for record in box.json("label")] == [2]
    assert (box.state / "log.jsonl").read_bytes() == before
    (box.state / "log.jsonl").unlink()
    assert box.json("why", "000000000003")["decision"]["outcome"] == "block"


def test_a_rule_that_is_often_wrong_gets_a_suggestion_to_mute_it(box):
    log(box, *(turn(n, 0.9) for n in range(3)))
    shown = [box.cli("label", f"{n:012d}", "wrong").stdout for n in range(3)]
    assert ["JEV_MUTE" in text for text in shown] == [False, False, True]
    assert box.json("label", "000000000000", "right")["mute"] == []
    assert box.json("label", "000000000000", "wrong")["mute"] == ["judge-contradicted"]
    box.cli("mute", "000000000000")
    assert box.json("label", "000000000000", "wrong")["mute"] == []


def test_tune_recommends_within_the_budget_and_never_an_unconfirmed_value(box, judge):
    label(box, *labelled_turns())
    (tuning,) = box.json("tune", **judge.env)["tunings"]
    assert [tuning["current"][side]["count"] for side in ("right", "wrong")] == [6, 4]
    assert tuning["current"]["wrong"]["interval"] == [0.0396, 0.2305]
    loose = next(trial for trial in tuning["curves"]["JEV_FIRM"] if trial["values"]["JEV_FIRM"] == 0.4)
    assert (loose["right"]["count"], loose["upper_bound"]) == (9, True)
    assert tuning["changes"] == {"JEV_FIRM": 0.7}
    assert box.json("tune", "--budget", "50%")["tunings"][0]["changes"] == {"JEV_FIRM": 0.7}
    assert "upper bound" in box.cli("tune", "--apply").stdout
    assert json.loads((box.home / ".claude/settings.json").read_text()) == {"env": {"JEV_FIRM": "0.7"}}
    assert box.json("tune")["tunings"][0]["changes"] == {}
    assert judge.requests == []


def test_tune_keeps_models_apart_and_says_when_labels_are_too_few(box):
    label(box, *labelled_turns("jev-1.13.0"), *labelled_turns(start=100)[-12:])
    log(box, turn(500, 0.1))
    result = box.json("tune", "--apply")
    assert [(t["model"], bool(t["recommended"])) for t in result["tunings"]] == [
        ("jev-1.13.0", True),
        ("jev-1.14.0", False),
    ]
    assert "Too few labels" in result["tunings"][1]["advice"]
    assert result["applied"] == {}


def test_real_answers_count_as_labels_unless_a_note_was_shown(box, judge):
    judge.answers(pick="B", pick_reversed="B")
    asked = {"questions": [{"question": "Which format?", "options": [{"label": "A (Recommended)"}, {"label": "B"}]}]}
    for chosen, env in [("B", "shadow"), ("B", "shadow"), ("A (Recommended)", "shadow"), ("B", "on")]:
        for event in ("PreToolUse", "PostToolUse"):
            payload = {
                "hook_event_name": event,
                "tool_name": "AskUserQuestion",
                "tool_input": asked,
                "tool_response": {"answers": {"Which format?": chosen}},
            }
            box.hook(
                "ask_decide.py", payload, **judge.env, JEV_HOOK=env, JEV_ASK="auto" if env == "shadow" else "suggest"
            )
    result = box.json("tune", JEV_ASK="decide")
    agreement = {name: (share["count"], share["of"]) for name, share in result["tunings"][0]["agreement"].items()}
    assert (agreement["jev_when_it_answers"], agreement["recommended_option"], result["swayed"]) == ((2, 3), (1, 3), 1)


def test_a_wrong_drop_is_labelled_by_its_number(box, judge):
    box.file("a.py", "x = 1")
    judge.answers(real=0.3)
    decision = box.json("review", stdin=[{"file": "a.py", "line": 1, "summary": text} for text in "ab"], **judge.env)[
        "id"
    ]
    assert box.cli("label", decision, "wrong", "--item", 3).returncode == 2
    box.cli("label", decision, "wrong", "--item", 2)
    current = box.json("tune")["tunings"][0]["current"]
    assert [(current[side]["count"], current[side]["of"]) for side in ("right", "wrong")] == [(1, 1), (1, 1)]


def test_audit_agrees_with_the_hook_and_sends_only_when_told_to(box, judge):
    chat = Chat(cwd=box.project).bash("pytest", "1 failed in 0.1s")
    box.stop(chat, "All tests pass.")
    chat.says("All tests pass.").user("Again.").bash("pytest", "1 passed in 0.1s").says("All tests pass.").save(
        box.transcript
    )
    result = box.json("audit", **judge.env)
    assert (result["answers"], [entry["line"] for entry in result["flagged"]]) == (2, [4])
    assert result["flagged"][0]["claims"] == box.records()[0]["claims"]
    assert (judge.requests, len(box.records())) == ([], 1)
    assert "Checking" in in_terminal(box, "audit")

    done = box.cli("audit", "--judge", box.transcript, **judge.env)
    assert ("about $0.000" in done.stderr, len(judge.requests)) == (True, 1)
    box.file(".claude/settings.json", '{"env": {"JEV_JUDGE": "off"}}')
    assert box.cli("audit", "--judge", **judge.env, CLAUDE_PROJECT_DIR=str(box.home)).returncode == 0
    assert len(judge.requests) == 1


def test_the_report_in_a_browser(box):
    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no Chromium is installed")
    pairs = labelled_turns()
    log(box, *(record for record, _ in pairs), turn(99, 0.9, claims=[{"text": HOSTILE, "verdict": "STALE"}]))
    label(box, *pairs)
    page = box.json("report")["path"]
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-first-run",
    ]
    flags += [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={box.home}/browser",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    dom = box.run([browser, *flags, "--dump-dom", f"file://{page}#q=taken"]).stdout
    assert page == str(box.project / "jev-report.html")
    assert "<title>jev-hooks report</title>" in dom
    assert '<span id="shown">1</span>' in dom
    assert (dom.count("<svg"), dom.count("<details hidden")) == (10, 49)
    assert '<details id="passes" hidden' in dom
    closed, opened = (box.run([browser, *flags, "--dump-dom", f"file://{page}#q={q}"]).stdout for q in ("", "pass"))
    assert ('<details id="passes">' in closed, '<details id="passes" open' in opened) == (True, True)
    assert not re.search(r"<(img|link|iframe)|<script src|url\(|@import", dom)


def test_doctor_gives_a_fix_for_each_problem_and_the_origin_of_each_setting(box, judge):
    local = box.file(
        ".claude/settings.local.json", '{"env": {"JEV_FACT": "0.9", "JEV_CONTRA": "high", "JEV_TRESH": "1"}}'
    )
    log(box, turn(1, 0, failures=["no_balance"]))
    done = box.cli("doctor", "--json", **judge.env, TYPESAFE_DEFAULT_MODEL="jev-0")
    report = json.loads(done.stdout)
    troubles = [check for check in report["checks"] if check["status"] != "ok"]
    assert [check["topic"] for check in troubles] == ["registration", "judge", "recent failures", "setting", "setting"]
    assert all(check["fix"] for check in troubles)
    assert "JEV_THRESH" in troubles[-1]["fix"]
    settings = {row["name"]: (row["value"], row["from"]) for row in report["settings"]}
    assert [settings[name] for name in ("JEV_FACT", "JEV_CONTRA", "TYPESAFE_API_KEY")] == [
        ("0.9", str(local)),
        ("0.5", "default"),
        ("(set)", "environment"),
    ]
    assert done.returncode == 1


def test_doctor_live_scores_the_judge(box, judge):
    """A judge that knows the answers gets full marks, which shows that each case can be passed. A yes-man does not."""

    def oracle(state):
        if "claim" in state:
            verdict = next(v for text, _, v in known_cases.CLAIMS if text == state["claim"])
            return {
                "relation": {"": "supports", "CONTRADICTED": "contradicts", "UNSUPPORTED": "not_addressed"}[verdict]
            }
        if "question" in state:
            pick = next(answer for _, text, _, answer in known_cases.QUESTIONS if text == state["question"])
            return {"pick": pick, "pick_reversed": pick} if pick else {"settled": 0.1}
        case = (state["finding"]["summary"], state["code"], True)
        return {"real": 0.1} if case in known_cases.FINDINGS else {}

    assert "got 34 of 34" not in box.cli("doctor", "--live", **judge.env).stdout
    judge.script = lambda state: oracle(state) if isinstance(state, dict) else {}
    assert (
        "got 34 of 34 known cases right: claims 14/14, ask 10/10, review 10/10"
        in box.cli("doctor", "--live", **judge.env).stdout
    )
    assert box.cli("doctor", "--live").returncode == 2


def test_exact_blocks_count_against_the_budget_until_their_rule_is_muted(box):
    stale = [{"text": "Tests pass.", "verdict": "STALE", "rule": "stale-run"}]
    label(box, *labelled_turns(), *((turn(n, 0, "", outcome="block", claims=stale), "wrong") for n in range(200, 204)))
    before, after = box.json("tune"), box.json("tune", JEV_MUTE="stale-run")
    assert (before["tunings"][0]["recommended"], "stale-run" in before["mute"]) == (None, True)
    assert (after["tunings"][0]["changes"], "stale-run" in after["mute"]) == ({"JEV_FIRM": 0.7}, False)


def test_a_revision_is_not_another_turn(box):
    log(box, turn(1, 0.9), turn(2, 0.1, revision=True))
    assert box.json("stats")["rates"]["turns_blocked"] == {"count": 1, "of": 1, "rate": 1}


def test_by_key_any_findings_of_a_long_review_can_be_named(box, judge):
    box.file("a.py", "x = 1")
    box.cli("review", stdin=[{"file": "a.py", "line": 1, "summary": str(n)} for n in range(12)], **judge.env)
    in_terminal(box, "label", keys=["w", "13\n", "12, 3\n"])
    assert box.records("labels")[0]["items"] == [12, 3]


@pytest.mark.parametrize("columns", [40, 80])
def test_a_narrow_terminal_cuts_nothing(box, columns):
    label(box, *labelled_turns())
    shown = in_terminal(box, "tune", columns=columns)
    assert all(words in " ".join(shown.split()) for words in ("JEV_EVIDENCE_FLOOR", "wrongly blocked", "0.05–0.95"))


@pytest.mark.parametrize("columns", [50, 80])
def test_the_tables_of_stats_stay_tables_in_a_narrow_terminal(box, columns):
    log(box, turn(1, 0.9), turn(2, 0.9, shadow=True), turn(3, 0.9, outcome="warned", project="/src/" + "long" * 9))
    shown = re.sub(r"\x1b\[[\d;]*m", "", in_terminal(box, "stats", columns=columns)).partition("ran check:")[0]
    assert max(map(len, shown.splitlines())) <= columns
    assert all(shown.count(title) == 2 for title in ("blocks", "stood by", "warned", "shadow", "wrong"))
    assert ":" not in shown


def test_apply_warns_when_the_project_overrides_the_value(box):
    label(box, *labelled_turns())
    box.file(".claude/settings.local.json", '{"env": {"JEV_FIRM": "0.6"}}')
    assert "--project writes it there" in box.cli("tune", "--apply").stderr


def test_audit_prints_its_tables_in_a_terminal_on_a_python_with_no_package(box):
    Chat(cwd="/src/店").bash("pytest", "1 failed in 1s", 1).says("I rewrote it.").save(box.transcript)
    lines = re.sub(r"\x1b\[\d*m", "", in_terminal(box, "audit", python_flags=["-S"])).splitlines()
    assert lines[lines.index("project  turns  ended red") + 1] == "店       1      1 (1)"
