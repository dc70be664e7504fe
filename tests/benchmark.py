"""Ratios that docs/figures.md reports. Run: .venv/bin/python tests/benchmark.py"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from support.chat import Chat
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
    for benchmark in (review, readers, audit):
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Sandbox(Path(scratch)))
