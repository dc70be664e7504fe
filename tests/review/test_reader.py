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

    def run(*answers, findings=FINDINGS, second=None, duplicates=()):
        """The confirmation says the same again, unless `second` is its reply."""
        first = {"findings": list(answers), "duplicates": list(duplicates)}
        chat_server.replies = [first, first if second is None else second]
        return box.json("review", stdin=findings, **chat_server.env)

    return run


@pytest.mark.parametrize("quotation", ["if not values:", "3:     if not values:", "if not values:\n  return 0.0"])
def test_a_true_quotation_drops_once_it_is_confirmed(review, chat_server, box, quotation):
    result = review(said(1, "refuted", quotation, line=4), said(2, "holds"))
    assert result["kept"] == FINDINGS[1:]
    assert [finding["numbers"] for finding in result["findings"]] == [None, None]
    assert (len(chat_server.requests), chat_server.heard().count("def mean")) == (2, 1)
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


@pytest.mark.parametrize(
    "second",
    [
        {"findings": [said(1, "holds")]},
        {"findings": [said(1, "unsettled")]},
        {"findings": [said(1, "refuted")]},
        {},
        (400, {}),
    ],
)
def test_a_drop_that_is_not_confirmed_is_none(review, second):
    assert FINDINGS[0] in review(said(1, "refuted", "if not values:", 3), second=second)["kept"]


def test_the_confirmation_sees_more_code_and_only_what_would_go(review, chat_server, box):
    box.file("app.py", CODE + "\n" * 100 + "far_away = 1\n")
    review(said(1, "refuted", "if not values:", 3), said(2, "holds"))
    assert ["far_away" in chat_server.heard(at) for at in (0, 1)] == [False, True]
    assert "It is slow" not in chat_server.heard(1)


@pytest.mark.parametrize(
    ("summary", "quotation", "is_dropped"),
    [
        ("div has no zero guard", "import os", False),
        ("div has no zero guard", "return 'hello'", False),
        ("div has no zero guard", "if not value:", True),
        ("os is never imported", "import os", True),
    ],
)
def test_the_quoted_line_must_bear_on_the_finding(review, box, summary, quotation, is_dropped):
    functions = "def greet():\n    return 'hello'\ndef check(value):\n    if not value:\n        raise Zero\n"
    box.file("app.py", f"import os\n{functions}def div(a, b):\n    check(b)\n    return a / b\n")
    findings = [{"file": "app.py", "line": 9, "summary": summary}]
    assert review(said(1, "refuted", quotation), findings=findings)["kept"] == ([] if is_dropped else findings)


@pytest.mark.parametrize("is_same", [True, False])
def test_two_wordings_are_merged_only_if_a_second_request_agrees(review, is_same):
    second = {"pairs": [{"number": 1, "reason": "So it reads.", "same": is_same}]}
    result = review(said(1, "holds"), said(2, "holds"), duplicates=[{"number": 2, "same_as": 1}], second=second)
    assert result["kept"] == (FINDINGS[:1] if is_same else FINDINGS)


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
    chat_server.replies = [{"findings": [said(1, "refuted", "if not values:"), said(2, "holds")]}] * 2
    judge.script = lambda state: {"real": 0.05} if "3:     if not" in state["code"] else {}
    for env in (chat_server.env, judge.env):
        config = Config(box.env | env)
        verdicts = rating.rate_against(pairs, judge_for(config, "test"), catalog.thresholds(config))
        assert [verdict.action for verdict in verdicts] == ["drop", "keep"]
