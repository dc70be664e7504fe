"""The log under strain: many writers, a killed one, a full disk, rotation."""

import json
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from jev_hooks.state.journal import Journal
from support.chat import Chat
from support.sandbox import ROOT

FAILED = Chat().bash("pytest", "1 failed, 3 passed in 0.1s", code=1)
WRITER = """
import itertools, sys
from jev_hooks.state.journal import Journal
for n in itertools.count():
    Journal(sys.argv[1], "log", None).append([{"id": f"{sys.argv[2]}-{n}", "pad": "x" * 400_000}])
    print(n, flush=True)
"""


def stop(box, session, answer, **env):
    payload = {"hook_event_name": "Stop", "session_id": session, "last_assistant_message": answer}
    return box.hook("stop_verify.py", payload, **env)


def test_rotation_keeps_the_newest_records_in_order(tmp_path):
    journal = Journal(str(tmp_path), "log", 100)
    for number in range(100):
        journal.append([{"id": f"{number:03d}"}])
    ids = [int(record["id"]) for record in journal.read()]
    assert ids == list(range(ids[0], 100))
    assert len(ids) > 30
    assert [int(record["id"]) for record in journal.read(newest_first=True)] == ids[::-1]
    assert sorted(path.name for path in tmp_path.glob("*.jsonl")) == [
        *(f"log.{n}.jsonl" for n in range(1, 5)),
        "log.jsonl",
    ]


def test_a_torn_line_costs_no_other_record(tmp_path):
    (tmp_path / "log.jsonl").write_bytes(b'{"id": "a", "new_field": 1}\n[]\n\xff\xfe\n{"id": "tor')
    journal = Journal(str(tmp_path), "log", None)
    journal.append([{"id": "b"}])
    assert [record["id"] for record in journal.read()] == ["a", "b"]
    assert [record["id"] for record in journal.read(newest_first=True)] == ["b", "a"]


def test_reading_newest_first_holds_no_whole_file_and_skips_no_long_record(tmp_path):
    journal = Journal(str(tmp_path), "log", None)
    journal.append([{"id": str(number), "pad": "x" * 10_000} for number in range(1000)])
    tracemalloc.start()
    count = sum(1 for _ in journal.read(newest_first=True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1000
    assert peak < 3_000_000
    journal.append([{"id": "long", "pad": "x" * 5_000_000}])
    assert next(journal.read(newest_first=True))["id"] == "long"


def test_a_writer_that_is_killed_loses_no_finished_record(tmp_path):
    finished = set()
    for name in "abcd":
        command = [sys.executable, "-c", WRITER, tmp_path, name]
        with subprocess.Popen(command, cwd=ROOT / "hooks", stdout=subprocess.PIPE, text=True) as writer:
            lines = [writer.stdout.readline() for _ in range(3)]
            writer.kill()
            finished |= {f"{name}-{int(line)}" for line in [*lines, *writer.stdout] if line.endswith("\n")}
    assert finished <= {record["id"] for record in Journal(str(tmp_path), "log", None).read()}


def test_sixteen_hooks_at_once_beside_a_judge_that_fails_half_of_its_requests(box, judge):
    judge.fault = lambda body: "html" if len(judge.requests) % 2 else None
    Chat().read("app.py", "PORT = 8080").save(box.transcript)
    env = judge.env | {"JEV_LOG_MB": "0.004", "JEV_PAUSE": "0", "JEV_TIMEOUT": "25"}
    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(lambda n: stop(box, f"s{n}", "The port is set in the app module.", **env), range(16)))
    assert not any("decision" in reply for reply in replies)
    lines = [line for path in box.state.glob("log*.jsonl") for line in path.read_bytes().splitlines()]
    assert sorted(json.loads(line)["session"] for line in lines) == sorted(f"s{n}" for n in range(16))
    assert sum("failures" in json.loads(line) for line in lines) == 8


@pytest.mark.parametrize(("answer", "decision"), [("All tests pass.", "block"), ("One test fails.", None)])
def test_a_full_disk_changes_no_verdict(box, answer, decision):
    FAILED.save(box.transcript)
    payload = {"hook_event_name": "Stop", "transcript_path": str(box.transcript), "last_assistant_message": answer}
    # A file size limit of zero fails every write, as a full disk does.
    command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", sys.executable, "-B", ROOT / "hooks/stop_verify.py"]
    reply = json.loads(box.run(command, payload).stdout)
    assert reply.get("decision") == decision
    assert "cannot be written" in reply["systemMessage"]
    assert "decision" not in json.loads(box.run(command, payload | {"stop_hook_active": True}).stdout)
