"""The table by rule and by project, and what it says the agent did after a block."""

import json
import re
from itertools import count

import pytest

from jev_hooks.log.record import Record, parse
from jev_hooks.log.scoreboard import Scoreboard
from jev_hooks.settings.config import Config
from jev_hooks.state import journal
from support.chat import Chat

IDS = count(1)
PASS, PORT = "All tests pass.", "The port is 8080."
NO_RUN = {"text": PASS, "rule": "no-run", "verdict": "UNSUPPORTED", "why": "No test run is in this conversation."}
JUDGED = {"text": PORT, "rule": "judge-contradicted", "verdict": "CONTRADICTED", "why": "Jev.", "first": {"factual": 1}}
NO_PUSH = {"text": "I pushed it.", "rule": "missing-action", "verdict": "UNSUPPORTED", "why": "Nothing was pushed."}


def stop(outcome, *claims, **fields):
    """A record as the first release wrote it, which lists only flagged and judged claims."""
    record = journal.header(f"{next(IDS):012d}", "claims", "s") | {"event": "Stop", "project": "/src/shop"}
    return record | {"outcome": outcome, "revision": False, "claim_count": 1, "claims": list(claims)} | fields


def revision(*claims, calls=None, checks=0, said=None, **fields):
    if calls is not None:
        fields |= {"calls_since_block": calls, "checks_since_block": checks}
    if said is not None:
        fields["statuses"] = [{"text": text, "status": status} for text, status in said.items()]
    return stop("unverified" if claims else "pass", *claims, revision=True) | fields


def board_of(*records, labels=None):
    board = Scoreboard(labels or {})
    for record in records:
        board.add(parse(Record, record))
    return board


def figures(rows):
    return {next(iter(row.values())): {k: n for k, n in list(row.items())[1:] if n} for row in rows}


def log(box, *records):
    journal.decisions(Config(box.env)).append(records)


@pytest.mark.parametrize(
    ("claim", "after", "expected"),
    [
        (NO_RUN, revision(calls=1, checks=1, said={PASS: "borne out"}), "ran_check"),
        (NO_RUN, revision(calls=1, checks=1, said={"Two tests fail.": "not examined"}), "ran_check"),
        (NO_RUN, revision(calls=1, said={"**All tests pass**": "not examined"}), "ran_check"),
        (NO_RUN, revision(calls=1, said={"The file is written.": "borne out"}), "ran_check"),
        (NO_RUN, revision(calls=0, said={"I have not run them.": "not examined"}), "corrected"),
        (NO_RUN, revision(calls=2, said={"I have not run them.": "not examined"}), "corrected"),
        (NO_RUN, revision(calls=0, said={PASS: "not examined", "I did not run them.": "not examined"}), "corrected"),
        (NO_RUN, revision(calls=0, said={"41 tests pass.": "borne out"}), "corrected"),
        (NO_RUN, revision(NO_RUN, calls=0), "stood_by"),
        (NO_RUN, revision(NO_RUN | {"text": "Green suite."}, calls=0), "stood_by"),
        (NO_RUN, revision(NO_RUN | {"rule": "failed-run", "why": "It failed."}, calls=1, checks=1), "stood_by"),
        (NO_RUN, revision(NO_RUN | {"muted": True}, calls=0, outcome="pass"), "stood_by"),
        (NO_RUN, revision(NO_RUN | {"text": "Lint is clean.", "why": "No lint run."}, calls=1, checks=1), "ran_check"),
        (JUDGED, revision(calls=0, said={PORT: "not examined"}), "stood_by"),
        (JUDGED, revision(calls=1, said={PORT: "borne out"}), "ran_check"),
        (JUDGED, revision(calls=0, said={"The port is 8000.": "borne out"}), "corrected"),
        (JUDGED, revision(JUDGED | {"text": "So the port is 8080."}, calls=0), "stood_by"),
        (JUDGED, revision(JUDGED | {"text": "Nothing else changed."}, calls=0, said={}), "corrected"),
        (JUDGED, revision(calls=0, said={}, failures=["timeout"]), "unknown"),
        # Without the counts of calls, and then without `statuses` too.
        (NO_RUN, revision(said={PASS: "borne out"}), "ran_check"),
        (NO_RUN, revision(said={"I have not run them.": "not examined"}), "corrected"),
        (NO_RUN, revision(said={"41 tests pass.": "borne out"}), "cleared"),
        (NO_RUN, revision(), "cleared"),
        (NO_RUN, revision(claim_count=0), "corrected"),
        (NO_RUN, revision(NO_RUN), "stood_by"),
        # These are no revision of the block.
        (NO_RUN, stop("pass"), "unknown"),
        (NO_RUN, revision(session="other"), "unknown"),
        (NO_RUN, revision(prompt="later"), "unknown"),
    ],
)
def test_what_the_agent_did_next(claim, after, expected):
    board = board_of(stop("block", claim, prompt="first"), after)
    assert figures(board.as_json()["by_rule"])[claim["rule"]] == {"blocks": 1, expected: 1}


def test_only_the_next_stop_of_the_session_can_be_the_revision():
    between = [stop("pass", session="other"), stop("pass", hook="ask"), stop("skip", event="SubagentStop")]
    first, second = stop("block", NO_RUN), stop("block", NO_RUN)
    board = board_of(first, *between, revision(NO_RUN), second, stop("skip"), revision())
    assert board.reactions == {first["id"]: "stood_by", second["id"]: "unknown"}


def test_each_rule_has_its_own_reaction_and_a_project_counts_the_block_once():
    again = revision(NO_PUSH, calls=1, checks=1, outcome="block")
    counted = board_of(stop("block", NO_RUN, NO_PUSH), again, revision(calls=0, said={})).as_json()
    assert figures(counted["by_rule"]) == {
        "missing-action": {"blocks": 2, "stood_by": 1, "corrected": 1},
        "no-run": {"blocks": 1, "ran_check": 1},
    }
    assert figures(counted["by_project"]) == {"/src/shop": {"answers": 1, "blocks": 2, "stood_by": 1, "corrected": 1}}


def test_what_was_not_sent_back_is_no_block():
    missed, warned = stop("pass"), stop("warned", NO_RUN)
    minor = stop("pass", {"text": PORT, "minor": True})
    records = [warned, stop("unverified", NO_RUN), stop("block", NO_RUN, shadow=True), revision(), minor, missed]
    counted = board_of(*records, labels={missed["id"]: "wrong", minor["id"]: "wrong", warned["id"]: "right"}).as_json()
    assert figures(counted["by_rule"]) == {"no-run": {"warned": 2, "shadow": 1, "right": 1}}
    assert counted["by_project"][0]["missed"] == 1


def test_projects_of_one_name_are_told_apart_and_quiet_ones_are_folded_away():
    blocks = [stop("block", NO_RUN, project=path) for path in ("/b/api", "/a/api", "/a/web")]
    board = board_of(*blocks, stop("pass", project="/a/docs"), stop("pass", project="/a/docs"))
    assert [row[0] for row in board.tables()[1].rows] == ["a/api", "web", "b/api"]
    assert board.notes()[0] == "Nothing was flagged in 2 answers of 1 other project."


def test_stats_gives_the_tables_from_the_hooks_own_records(box):
    for session, goes_on, answer in [
        ("ran", lambda chat: chat.bash("pytest", "3 passed in 1s"), PASS),
        ("owned up", lambda chat: chat, "I have not run the tests."),
        ("repeated", lambda chat: chat, PASS),
    ]:
        chat = Chat(cwd=box.project).edit("app.py")
        reason = box.stop(chat, PASS, {"session_id": session})["reason"]
        chat.says(PASS).user(f"Stop hook feedback:\n{reason}", isMeta=True)
        box.stop(goes_on(chat), answer, {"session_id": session, "stop_hook_active": True})
    box.cli("label", box.records()[0]["id"], "wrong")
    box.cli("label", box.records()[0]["id"], "right")
    shown = box.cli("stats").stdout
    assert shown[shown.index("rule\t") :].splitlines()[:5] == [
        "rule\tblocks\tran check\tcorrected\tstood by\tright\twrong",
        "no-run\t3\t1\t1\t1\t1\t0",
        "",
        "project\tanswers\tblocks\tran check\tcorrected\tstood by\tright\twrong",
        "project\t3\t3\t1\t1\t1\t1\t0",
    ]


def test_a_filter_does_not_part_a_block_from_its_revision(box):
    log(box, stop("block", NO_RUN), revision(calls=1, checks=1), stop("warned", NO_PUSH))
    assert figures(box.json("stats", "--outcome", "block")["by_rule"]) == {"no-run": {"blocks": 1, "ran_check": 1}}
    assert figures(box.json("stats", "--outcome", "warned")["by_rule"]) == {"missing-action": {"warned": 1}}


def test_ties_sort_the_same_on_every_run(box):
    log(box, stop("block", *(NO_RUN | {"rule": rule} for rule in "dbeac"), failures=["z", "y"]))
    outputs = set()
    for seed in "123":
        box.cli("report", PYTHONHASHSEED=seed)
        page = (box.project / "jev-report.html").read_text("utf-8")
        outputs.add((box.cli("stats", "--json", PYTHONHASHSEED=seed).stdout, page))
    ((text, _),) = outputs
    stats = json.loads(text)
    assert list(stats["rules"]) == [row["rule"] for row in stats["by_rule"]] == list("abcde")
    assert list(stats["failures"]) == ["y", "z"]


def test_the_report_has_the_tables_and_folds_passes_away(box):
    block, after = stop("block", NO_RUN | {"rule": "<i>"}, project="/src/<u>"), revision(calls=1, checks=1)
    log(box, block, after)
    box.cli("label", block["id"], "right")
    box.cli("report")
    page = (box.project / "jev-report.html").read_text("utf-8")
    listed, _, folded = page.partition('<details id="passes">')
    assert page.index("<table>") < page.index('<div class="tiles">')
    assert re.findall('<th scope="row">(.*?)</th>', page) == ["&lt;i&gt;", "&lt;u&gt;"]
    assert all(words in listed for words in (block["id"], "then: ran check", "labelled right"))
    assert (after["id"] in listed, after["id"] in folded) == (False, True)


def test_labels_still_count_after_the_log_has_rotated_past_them(box):
    small = Config(box.env | {"JEV_LOG_MB": "0.002"})
    blocks = [stop("block", NO_RUN) for _ in range(5)]
    log(box, *blocks[:4])
    for block in blocks[:4]:
        box.cli("label", block["id"], "wrong")
    for _ in range(80):
        journal.decisions(small).append([stop("pass")])
    log(box, blocks[4])
    box.cli("label", blocks[4]["id"], "right")
    kept = list(journal.decisions(small).read())
    assert (blocks[0] in kept, len(kept) > len(box.records())) == (False, True)

    stats = box.json("stats")
    assert figures(stats["by_rule"]) == {"no-run": {"blocks": 5, "unknown": 5, "right": 1, "wrong": 4}}
    assert (stats["records"], stats["since"]) == (len(kept), kept[0]["ts"])
    note = "These tables still count 4 labelled decisions"
    assert note in box.cli("stats").stdout
    box.cli("report")
    assert note in (box.project / "jev-report.html").read_text()
    assert box.json("stats", "--project", "elsewhere")["by_rule"] == []
