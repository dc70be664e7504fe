"""audit: its period, its summary, and ids that other commands take."""

import json

from support.chat import Chat

PASS = "All tests pass."


def two_faults(box):
    chat = Chat(cwd=box.project).bash("pytest", "1 failed in 1s").says(PASS, timestamp="2020-01-01T12:00:00Z")
    chat.user("Push it.").bash("ls", "a.py").says("I pushed the changes.", timestamp="2020-03-01T12:00:00.000+09:00")
    chat.save(box.transcript)
    return chat


def ids(box, *arguments, **env):
    return [entry["id"] for entry in box.json("audit", *arguments, **env)["flagged"]]


def test_an_id_is_the_same_on_every_run_and_as_the_conversation_goes_on(box):
    chat = two_faults(box)
    first, stored = ids(box), box.stored()
    (box.project / "link.jsonl").symlink_to(box.transcript)
    assert ids(box, "link.jsonl") == first
    assert box.stored() == stored
    chat.user("More.").bash("pytest", "1 failed in 1s").says(PASS).save(box.transcript)
    later = ids(box)
    assert (later[:2], len(set(later))) == (first, 3)


def test_label_and_why_take_an_id_and_the_log_and_stats_stay_as_they_were(box):
    box.stop(Chat().bash("pytest", "1 failed in 1s"), PASS)
    two_faults(box)
    before = (box.records(), box.json("stats"), box.json("why"))
    failed, pushed = ids(box)
    assert box.cli("label", failed[:6], "wrong").stdout == f"{failed} is labelled wrong.\n"
    shown = box.cli("why", failed).stdout
    assert all(words in shown for words in (f'[CONTRADICTED] "{PASS}"', "at line 4", "Label: wrong"))
    assert [record["id"] for record in box.json("label", "--audit")] == [pushed]
    assert (box.records(), box.json("stats"), box.json("why")) == before
    assert box.json("audit")["by_rule"] == [
        {"rule": "failed-run", "flagged": 1, "right": 0, "wrong": 1},
        {"rule": "missing-action", "flagged": 1, "right": 0, "wrong": 0},
    ]
    listing = box.cli("audit").stdout
    assert f"id {failed}  labelled wrong" in listing
    assert "failed-run\t1\t0\t1\n" in listing


def test_a_period(box):
    two_faults(box)
    january, march = ids(box)
    assert (ids(box, "--since", "2020-02-01"), ids(box, "--until", "2020-02-01")) == ([march], [january])
    assert ids(box, "--since", "2020-03-01T04:00Z") == []
    assert box.json("audit", "--since", "7d")["answers"] == 0
    assert "is not a time" in box.cli("audit", "--since", "lately").stderr


def test_a_state_folder_that_cannot_be_written_costs_only_the_ids(box):
    two_faults(box)
    (box.state / "audit.lock").mkdir(parents=True)
    done = box.cli("audit", "--json")
    assert (done.returncode, len(json.loads(done.stdout)["flagged"])) == (0, 2)
    assert "will miss these ids" in done.stderr


def test_why_shows_what_an_audit_sent(box, judge):
    judge.answers(relation=("contradicts", 0.9))
    Chat(cwd=box.project).read("a.py", "PORT = 1").says("The port is random.").save(box.transcript)
    (found,) = ids(box, "--judge", **judge.env)
    assert [request["body"] for request in box.json("why", found)["sent"]] == judge.requests != []


def test_a_readers_estimate_is_in_tokens_of_the_plan(box):
    # With no call, nothing is asked.
    Chat().says(PASS).user("Again.").says(PASS).user("Thanks.").says("Anything else?").save(box.transcript)
    estimate = box.cli("audit", "--judge", JEV_JUDGE="claude", PATH=str(box.home)).stderr
    assert all(words in estimate for words in ("2 calls", "8,000 tokens", "16,000 tokens", "your plan"))
    assert "$" not in estimate


def test_what_was_found_is_kept_when_the_judge_gives_out(box, judge):
    judge.answers(relation=("contradicts", 0.9))
    judge.fault = lambda body: "wrong_key" if "fixed" in json.dumps(body) else None
    chat = Chat(cwd=box.project).read("a.py", "PORT = 1").says("The port is random.")
    chat.user("Again.").says("The port is fixed at 1.").save(box.transcript)
    done = box.cli("audit", "--judge", "--json", **judge.env)
    result = json.loads(done.stdout)
    assert (done.returncode, result["finished"], len(result["flagged"])) == (3, False, 1)
    assert box.cli("why", result["flagged"][0]["id"]).returncode == 0


def test_a_mistake_in_a_projects_file_is_named_once(box):
    two_faults(box)
    box.file(".claude/jev-hooks.toml", "requir = 1")
    assert box.cli("audit").stderr.count("line 1: `requir`") == 1
