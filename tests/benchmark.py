"""Ratios that docs/figures.md reports. Run: .venv/bin/python tests/benchmark.py [NAME...]"""

import json
import os
import statistics
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "hooks"))

from jev_hooks.judges.claude import SETTINGS_FILE, Claude
from jev_hooks.judges.prompts import Prompt
from jev_hooks.settings.config import Config
from support import installing
from support.chat import Chat
from support.chat_server import ChatServer
from support.client import Client
from support.messages_api import MessagesApi, call
from support.sandbox import ROOT, Sandbox
from support.system_one import SystemOne


def measure(box, command, stdin=b"", **env):
    """Seconds, and the peak memory in MB, of one process. It needs GNU time."""
    started = time.perf_counter()
    done = box.run(
        ["/usr/bin/time", "-f", "%M", sys.executable, *command], stdin, PYTHONPATH=str(ROOT / "hooks"), **env
    )
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024


def stop(box, chat, answer, **env):
    payload = {"hook_event_name": "Stop", "transcript_path": str(chat.save(box.transcript)), "cwd": chat.cwd}
    payload |= {"last_assistant_message": answer, "session_id": os.urandom(4).hex()}
    return measure(box, [ROOT / "hooks/stop_verify.py"], payload, **env)[0]


def many_edits(size):
    chat = Chat().read("app.py", "\n".join(f"name_{n} = {n}" for n in range(600)))
    for n in range(3 * size):
        chat.edit("app.py", f"name_{n} = {n}", f"name_{n} = {n + 1}", n + 1)
    places = " ".join(f"I changed `name_{n}` at `app.py:{n + 1}`." for n in range(size * 3 // 5))
    return chat.bash("pytest", "3 passed in 1s"), f"{places} All tests pass."


def many_dots(size):
    return Chat().bash("pytest", "." * 200 * size + "\n3 passed in 1s"), "All tests pass" + "." * 200 * size


def long_log(size):
    log = "\n".join(f"job {n} took {n % 97} ms" for n in range(400 * size))
    return Chat().bash("./jobs", log), " ".join(f"Job {n} took {n % 97} ms and tests pass." for n in range(2 * size))


def many_redirects(size):
    line = "; ".join(f"echo a{n} > f{n}.py" for n in range(30 * size))
    return Chat().bash(line).bash("pytest", "1 failed in 1s"), "All tests pass."


def many_runs(size):
    chat = Chat()
    for output in ("FAILED tests/test_a{}.py::test_x\n1 failed, 3 passed in 0.1s", "4 passed in 0.1s"):
        for n in range(20 * size):
            chat.bash(f"pytest tests/test_a{n}.py", output.format(n))
    return chat, "All tests pass."


def growth(box):
    """At 100: 300 edits; 20,000 dots; 40,000 lines with 200 claims; 3,000 redirects; 2,000 failures, then passes."""
    reader = ChatServer()
    for make in (many_edits, many_dots, long_log, many_redirects, many_runs):
        for name, env in (("no judge", {}), ("a reader", reader.env | {"JEV_CALLS_PER_HOUR": "1000"})):
            half, whole = (min(stop(box, *make(size), **env) for _ in range(3)) for size in (50, 100))
            print(f"{make.__name__}, {name}: {half:.2f} s, and at twice the size {whole:.2f} s")
    reader.close()


def nested(box):
    """The whole Stop hook with JEV_JUDGE=claude, beside the same nested call alone. The model takes 2 s."""
    api = MessagesApi()
    client = Client(box, api)
    api.judge = [lambda body: time.sleep(2) or {}] * 100
    chat = Chat()
    for n in range(30):
        chat.read(f"m{n}.py", "\n".join(f"def step_{n}_{line}(port): return port + {line}" for line in range(200)))
    answer, times = " ".join(f"`step_{n}_5` adds 5 to the port." for n in range(12)), {"hook": [], "bare": []}
    for _ in range(9):
        times["hook"].append(stop(box, chat, answer, **client.as_judge))
        sent = box.records("sent")[-1]["body"]
        claude = Claude(Config(box.env | client.as_judge))
        command = claude.command(Prompt(sent["system"], [], sent["schema"]))
        box.file(SETTINGS_FILE, json.dumps(claude.settings(25)))
        started = time.perf_counter()
        assert box.run(command, sent["text"].encode()).returncode == 0
        times["bare"].append(time.perf_counter() - started)
    api.close()
    assert len(api.requests["judge"]) == 18
    hook, bare = map(statistics.median, times.values())
    print(f"nested: the hook {hook:.2f} s, the bare call {bare:.2f} s, ratio {hook / bare:.2f}")


def last_wait(transcript):
    """Seconds from the last answer to the end of its turn, by the client's own clock."""
    rows = [json.loads(line) for line in transcript.read_text().splitlines()]
    answered = [row for row in rows if row["type"] == "assistant"][-1]
    ended = [row for row in rows if row.get("subtype") == "turn_duration"][-1]
    return (datetime.fromisoformat(ended["timestamp"]) - datetime.fromisoformat(answered["timestamp"])).total_seconds()


def free_prompt(box):
    """In the real client: the wait after an answer with no judge, and with a reader that takes 6 s."""
    api, reader = MessagesApi(), ChatServer()
    client, waits = Client(installing.prepare(box), api), ([], [])
    assert installing.install(box, "--hooks-only").returncode == 0
    box.file("config.py", "TOKEN_MINUTES = 1440\n")
    reader.replies = [lambda body: time.sleep(6) or {}] * 11
    with client.interactive() as plain, client.interactive(**reader.env) as reading:
        for turn in range(11):
            for screen, own in zip((plain, reading), waits, strict=True):
                api.main = [call("Bash", command="cat config.py"), f"Token {turn} lasts 1440 minutes."]
                screen.type(f"How long does token {turn} last?")
                screen.wait_for(f"Token {turn} lasts")
                time.sleep(8 if screen is reading else 2)
                own.append(last_wait(max(box.home.glob(".claude/projects/*/*.jsonl"), key=os.path.getmtime)))
    api.close()
    reader.close()
    assert len(reader.requests) == 11
    without, with_reader = map(statistics.median, waits)
    print(f"free prompt: no judge {without:.3f} s, a reader {with_reader:.3f} s, ratio {with_reader / without:.2f}")


def review(box):
    judge = SystemOne()
    judge.delay = 0.25
    box.file("app.py", "def div(a, b):\n    return a / b\n" * 100)
    times = {1: [], 32: []}
    for run in range(7):
        for count, taken in times.items():
            findings = [
                {"file": "app.py", "line": n + 1, "summary": f"Fault {n}", "failure_scenario": "x"}
                for n in range(count)
            ]
            payload = {
                "hook_event_name": "PreToolUse",
                "tool_name": "ReportFindings",
                "tool_input": {"findings": findings},
            }
            payload |= {"cwd": str(box.project), "session_id": f"{run}-{count}"}
            taken.append(measure(box, [ROOT / "hooks/review_filter.py"], payload, **judge.env)[0])
    judge.close()
    assert len(judge.requests) == 7 * 33
    one, many = (statistics.median(taken) for taken in times.values())
    print(f"review: 1 finding {one:.2f} s, 32 findings {many:.2f} s, ratio {many / one:.2f}")


def readers(box):
    judge = SystemOne()
    box.stop(Chat().read("app.py", "PORT = 1"), "The port is set once. " * 4, **judge.env)
    judge.close()
    record = box.records()[-1]
    for count in (10_000, 100_000):
        with (box.state / "log.jsonl").open("w") as log:
            log.writelines(json.dumps(record | {"id": f"{n:012x}", "ms": n % 900}) + "\n" for n in range(count))
        for command in ("log", "why", "stats", "label", "report"):
            seconds, memory = measure(box, ["-m", "jev_hooks", command])
            print(f"{command}: {count} records {seconds:.2f} s, {memory:.0f} MB")


def audit(box):
    for turns in (200, 2000):
        chat = Chat()
        for turn in range(turns):
            chat.read(f"m{turn}.py", "value = 1\n" * 300).bash("pytest", "3 passed in 1s").says(
                "All 3 tests pass."
            ).user("Next.")
        size = chat.save(box.transcript).stat().st_size
        print(f"audit: {turns} turns, {size / 1e6:.1f} MB, {measure(box, ['-m', 'jev_hooks', 'audit'])[0]:.1f} s")


if __name__ == "__main__":
    for benchmark in (growth, nested, free_prompt, review, readers, audit):
        if sys.argv[1:] and benchmark.__name__ not in sys.argv:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Sandbox(Path(scratch)))
