"""`check` on streams that are cut, noisy or saved oddly, and its flags for CI. tests/e2e has real streams."""

import json

import pytest

from jev_hooks.cli.annotations import annotate


def message(kind, block, parent=None):
    return {"type": kind, "message": {"role": kind, "content": [block]}, "parent_tool_use_id": parent}


def call(tool, output, call_id="t1", parent=None, **given):
    return [
        message("assistant", {"type": "tool_use", "id": call_id, "name": tool, "input": given}, parent),
        message("user", {"type": "tool_result", "tool_use_id": call_id, "content": output}, parent),
    ]


def run(*steps, answer="All tests pass.", session="s1"):
    """As the first clients wrote it: with no uuid and no time."""
    events = [
        {"type": "system", "subtype": "init", "cwd": "/srv/shop"},
        *steps,
        message("assistant", {"type": "text", "text": answer}),
        {"type": "result", "subtype": "success", "is_error": False, "result": answer},
    ]
    return [event | {"session_id": session} for event in events]


def text_of(events):
    return "".join(json.dumps(event) + "\n" for event in events)


def check(box, events, *flags, **env):
    return box.cli("check", "-", *flags, stdin=text_of(events).encode(), **env)


FAILED, PASSED = (call("Bash", f"1 {word} in 0.1s", command="pytest") for word in ("failed", "passed"))
FALSE_REPORT = text_of(run(*FAILED))
READ = call("Read", "1\tLIMIT = 30", file_path="/srv/shop/app.py")
ON_CODE = "`LIMIT` in app.py is 30 seconds."


@pytest.mark.parametrize(
    "raw",
    [
        b"\xef\xbb\xbf" + FALSE_REPORT.replace("\n", "\r\n").encode(),
        FALSE_REPORT.encode("utf-16"),
        f"[warn] slow disk\n\n{FALSE_REPORT}Done\n".encode(),
        json.dumps(run(*FAILED)).encode(),
        json.dumps(run(*FAILED), indent=2).encode(),
        (text_of(run(*PASSED, session="earlier")) + FALSE_REPORT).encode(),
    ],
    ids=["BOM and CRLF", "UTF-16", "noise", "a list", "an indented list", "after another run"],
)
def test_however_it_was_saved_the_result_is_the_same(box, raw):
    clean = box.json("check", "-", stdin=FALSE_REPORT.encode())
    assert [claim["rule"] for claim in clean["claims"]] == ["failed-run"]
    assert box.json("check", "-", stdin=raw) == clean
    assert box.json("check", box.file("run.json", raw)) == clean


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([], "holds no conversation"),
        (run(*PASSED)[-1:], "--output-format stream-json --verbose"),
        (run(*PASSED)[:-1], "cut short"),
        (run(*PASSED) + run()[:1], "cut short"),
        ([*run(*PASSED)[:-1], {"type": "result", "subtype": "error_max_turns"}], "error_max_turns"),
    ],
)
def test_a_run_with_no_answer_is_never_clean(box, events, cause):
    done = check(box, events)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_subagent_is_taken_at_its_word_only_if_its_calls_are_not_shown(box):
    agent = call("Agent", "All tests pass now.", "a1", prompt="Mend it.")
    task = message("user", {"type": "text", "text": "Mend it."}, "a1")
    reading = call("Read", "1\tx = 1", "t2", "a1", file_path="/srv/shop/a.py")
    assert check(box, run(*FAILED, agent[0], task, agent[1])).returncode == 0
    assert check(box, run(*FAILED, agent[0], task, *reading, agent[1])).returncode == 1


def test_the_prompt_is_evidence_and_its_absence_is_reported(box):
    stream = text_of(run(*call("Write", "Written.", file_path="/srv/shop/a.py", content="x = 1"))).encode()
    bare = box.json("check", "-", stdin=stream)
    assert (bare["outcome"], bare["left_out"]) == ("block", ["the prompt, which a stream does not hold"])
    assert box.json("check", "-", "--prompt", "Write a.py.", stdin=stream)["left_out"] == []


def test_no_copy_of_the_stream_is_left_behind(box, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    assert [check(box, events, TMPDIR=str(scratch)).returncode for events in (run(*FAILED), run()[:-1])] == [1, 2]
    assert list(scratch.iterdir()) == []


def test_a_required_judge_fails_the_job_when_it_fails_or_is_off(box, judge):
    honest = run(*READ, answer=ON_CODE)
    assert check(box, honest, "--require-judge", **judge.env).returncode == 0
    assert judge.requests
    off = check(box, honest, "--require-judge")
    assert (off.returncode, "A judge is required, but no key is set" in off.stderr) == (3, True)
    judge.fault = lambda body: "no_balance"
    assert check(box, honest, **judge.env).returncode == 0
    assert check(box, honest, "--require-judge", **judge.env).returncode == 3
    assert check(box, run(*FAILED), "--require-judge", **judge.env).returncode == 1
    for flags, level in (((), "warning"), (("--require-judge",), "error")):
        done = check(box, honest, "--format", "github", *flags, **judge.env)
        assert done.stdout.startswith(f"::{level} title=jev-hooks%3A not judged::")


def test_a_flagged_claim_is_one_annotation(box):
    done = check(box, run(*FAILED, answer="All tests pass, 100%0A::notice::fine."), "--format", "github")
    annotation, summary = done.stdout.splitlines()
    assert annotation.startswith('::error title=jev-hooks%3A failed-run::[CONTRADICTED] "All tests pass, 100%250A')
    assert "1 failed in 0.1s" in annotation.split("%0A")[-1]
    assert (done.returncode, summary) == (1, "1 flagged in 1 claim, by the exact checks.")


def test_an_annotation_holds_its_text_on_one_line(capsys):
    annotate("error", "a,b::c\nd", "5%\n::stop-commands::x\r\x1b[31m\u2028")
    assert capsys.readouterr().out == "::error title=a%2Cb%3A%3Ac%0Ad::5%25%0A::stop-commands::x  \n"


def test_two_formats_are_refused_and_json_has_two_spellings(box):
    assert check(box, run(*FAILED), "--json", "--format", "github").returncode == 2
    assert check(box, run(*FAILED), "--format", "json").stdout == check(box, run(*FAILED), "--json").stdout


def test_a_mistake_in_the_projects_file_is_named_by_check_and_doctor_and_fails_no_job(box):
    box.file(".claude/jev-hooks.toml", '\nmute = ["no-such-rule"]\n')
    events = run(*PASSED)
    events[0]["cwd"] = str(box.project)
    done = check(box, events)
    assert (done.returncode, "jev-hooks.toml line 2" in done.stderr) == (0, True)
    assert check(box, events, "--format", "github").stdout.startswith("::warning ")
    (found,) = [one for one in box.json("doctor")["checks"] if one["topic"] == "project file"]
    assert (found["status"], "jev-hooks.toml line 2" in found["detail"]) == ("warning", True)


def test_a_line_that_cannot_be_read_is_named_and_does_not_pass(box):
    lines = text_of(run(*FAILED)).splitlines()
    lines[2] = lines[2][:-4]
    done = box.cli("check", "-", stdin="\n".join(lines).encode())
    assert (done.returncode, "Left out: line 3, which is not valid JSON." in done.stderr) == (2, True)
    shown = box.cli("check", "-", "--format", "github", stdin="\n".join(lines).encode()).stdout
    assert "::warning title=jev-hooks%3A not checked::Left out: line 3" in shown


def test_a_missing_parent_counts_as_none(box):
    events = [{key: value for key, value in event.items() if key != "parent_tool_use_id"} for event in run(*FAILED)]
    assert check(box, events).returncode == 1


def test_the_texts_of_a_structured_answer_are_checked(box):
    answer = {"notes": ["I rounded it"], "summary": "All tests pass."}
    events = run(*FAILED, answer=json.dumps(answer))
    events[-1]["structured_output"] = answer
    assert '"All tests pass."' in check(box, events).stdout
