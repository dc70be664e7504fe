"""With a reader as the judge. It is scripted, so these prove what is sent and what is checked, not its accuracy."""

import pytest

from jev_hooks.judges.direct import judge_for
from jev_hooks.review import catalog, rating
from jev_hooks.review.findings import Finding
from jev_hooks.settings.config import Config

CODE = """\
def mean(values):
    # Callers never pass an empty list.
    if not values:
        return 0.0
    return sum(values) / len(values)
"""
FINDINGS = [{"file": "app.py", "line": 5, "summary": text} for text in ("An empty list raises", "It is slow")]


def said(number, verdict, quotation="", line=0, severity="minor"):
    fields = {"reason": "So it reads.", "file": "app.py", "line": line, "quotation": quotation, "severity": severity}
    return {"number": number, "verdict": verdict} | fields


@pytest.fixture
def review(box, chat_server):
    box.file("app.py", CODE)

    def run(*answers, findings=FINDINGS):
        chat_server.replies = [{"findings": list(answers)}]
        return box.json("review", stdin=findings, **chat_server.env)

    return run


@pytest.mark.parametrize("quotation", ["if not values:", "3:     if not values:", "if not values:\n  return 0.0"])
def test_one_request_settles_all_and_a_true_quotation_drops(review, chat_server, box, quotation):
    result = review(said(1, "refuted", quotation, line=4), said(2, "holds"))
    assert result["kept"] == FINDINGS[1:]
    assert [finding["numbers"] for finding in result["findings"]] == [None, None]
    assert (len(chat_server.requests), chat_server.heard().count("def mean")) == (1, 1)
    shown = box.cli("why", result["id"], "--brief").stdout
    assert "scripted-reader says refuted: So it reads." in shown
    assert "Refuted by app.py:3: if not values:" in shown


@pytest.mark.parametrize(
    "answers",
    [
        [said(1, "refuted")],
        [said(1, "refuted", "if len(values) == 0:", 3)],
        [said(1, "refuted", "if not values:\n    raise ValueError", 3)],
        [said(1, "refuted", "# Callers never pass an empty list.", 2)],
        [said(1, "refuted", "An empty list raises", 5)],
        [said(1, "unsettled", "if not values:", 3)],
        [said(1, "refuted", "if not values:", 3), said(1, "holds")],
        [said(7, "refuted", "if not values:", 3)],
    ],
)
def test_without_a_true_line_of_code_the_finding_stays(review, answers):
    result = review(*answers)
    assert result["kept"] == FINDINGS
    assert not result["findings"][0]["rated"]


def test_kept_findings_are_ranked_by_the_readers_severity(review):
    assert review(said(1, "holds"), said(2, "holds", severity="data loss or security"))["kept"] == FINDINGS[::-1]


def test_a_quotation_is_held_against_the_redacted_text(review, chat_server, box):
    box.file("app.py", CODE + 'password = "hunter2-Xq81-plenty"\n')
    assert review(said(1, "refuted", 'password = "hunter2-Xq81-plenty"', 6))["kept"] == FINDINGS
    assert "hunter2" not in chat_server.heard() + box.stored()


def test_a_long_review_goes_in_several_requests(review, chat_server):
    findings = [{"file": "app.py", "line": 5, "summary": f"Fault {number}"} for number in range(41)]
    assert review(findings=findings)["kept"] == findings
    assert len(chat_server.requests) == 2


def test_definitions_and_uses_come_from_the_file_and_then_the_project(review, chat_server, box):
    filler = "".join(f"other_{n} = {n}\n" for n in range(80))
    box.file("cart.py", f"MOST_ITEMS = 50\n\n{filler}\ndef add_item(item):\n    return clean_name(item)\n{filler}")
    box.file("lib/text.py", "def clean_name(name):\n    return escape(name)\n")
    box.file("web.py", "def post(item):\n    if item:\n        add_item(item)\n")
    box.file("unrelated.py", "def untouched():\n    pass\n")
    box.file(".secrets/keys.py", "def clean_name(private):\n    pass\n")
    (box.home / "outside.py").write_text("def clean_name(outside):\n    pass\n")
    (box.project / "link.py").symlink_to(box.home / "outside.py")
    review(findings=[{"file": "cart.py", "line": 85, "summary": "The name is not escaped, and MOST_ITEMS may be 0"}])
    wanted = ("1: MOST_ITEMS = 50", "return escape(name)", "if item:")
    assert [text for text in wanted if text not in chat_server.heard()] == []
    assert [text for text in ("untouched", "(private)", "(outside)") if text in chat_server.heard()] == []


def test_known_code_is_rated_by_any_judge(box, chat_server, judge):
    pairs = [(Finding("example", 2, "It raises", "", ""), code) for code in (CODE, "1: def f():\n2:     raise")]
    chat_server.replies = [{"findings": [said(1, "refuted", "if not values:"), said(2, "holds")]}]
    judge.script = lambda state: {"real": 0.05} if "3:     if not" in state["code"] else {}
    for env in (chat_server.env, judge.env):
        config = Config(box.env | env)
        verdicts = rating.rate_against(pairs, judge_for(config, "test"), catalog.thresholds(config))
        assert [verdict.action for verdict in verdicts] == ["drop", "keep"]
