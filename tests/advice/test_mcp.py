"""The server as a process, called by the official client."""

import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters, types

from support.sandbox import ROOT

NOUL = {"q": {"type": "noul", "instructions": "Is it?"}}


@pytest.fixture
def call(box, judge):
    box.file("app.py", "def div(a, b):\n    return a / b\n")

    def run(*calls, roots=True, **env):
        """The text of each call's result, after "error: " if it is one."""

        async def list_roots(context):
            return types.ListRootsResult(roots=[types.Root(uri=box.project.as_uri())])

        async def session():
            variables = box.env | judge.env | {"PYTHONPATH": str(ROOT / "hooks")} | env
            server = StdioServerParameters(
                command=sys.executable,
                args=["-m", "jev_hooks", "mcp"],
                env=variables,
                cwd=box.home if roots else box.project,
            )
            async with Client(server, list_roots_callback=list_roots if roots else None) as client:
                assert len((await client.list_tools()).tools) == 5
                return [await client.call_tool(name, arguments) for name, arguments in calls]

        return ["error: " * result.is_error + result.content[0].text for result in anyio.run(session)]

    return run


def test_a_reader_rates_findings_in_its_own_words(call, chat_server, box):
    box.file("guarded.py", "def div(a, b):\n    return a / b if b else 0\n")
    said = {"number": 1, "reason": "Zero is caught.", "verdict": "refuted", "severity": "minor"}
    refuted = {"findings": [said | {"file": "guarded.py", "line": 2, "quotation": "a / b if b else 0"}]}
    chat_server.replies = [refuted, refuted]
    findings = [{"file": "guarded.py", "line": 2, "summary": "No zero guard"}]
    (result,) = call(
        ("jev_review_findings", {"findings": findings, "sources": [{"path": "app.py"}]}), **chat_server.env
    )
    assert result.splitlines()[0] == (
        "drop: guarded.py:2 No zero guard "
        "(scripted-reader says guarded.py:2 refutes it; see guarded.py:2 `return a / b if b else 0`; Zero is caught.)"
    )
    assert "File: app.py" in chat_server.heard()


def test_all_five_tools(call, judge, box):
    judge.answers(
        explains_0=0.2, supported_0=0.9, explains_1=0.9, supported_1=0.5, safest="lock", needed_0=0.1, real=0.1
    )
    box.file("notes.md", "head " * 400 + "TAIL")
    sources = [{"path": "app.py", "start": 2, "end": 2}]
    results = call(
        (
            "jev_review_findings",
            {"findings": [{"file": "app.py", "line": 2, "summary": "It overflows"}], "sources": sources},
        ),
        ("jev_rank_hypotheses", {"symptom": "It crashes", "hypotheses": ["A typo", "Zero"], "sources": sources}),
        ("jev_pick_option", {"requirement": "No races", "options": {"atomic": "Use atomics", "lock": "Use a lock"}}),
        (
            "jev_filter_relevance",
            {"question": "Where is div?", "candidates": [{"path": "notes.md"}, {"path": "app.py"}, {"path": ".env"}]},
        ),
        ("jev_ask", {"state": {"goal": "safety"}, "questions": NOUL, "sources": sources}),
    )
    review, ranked, picked, relevant, asked = (result.splitlines() for result in results)
    assert review[0].startswith("drop: app.py:2 It overflows (real 0.10, reachable 0.95")
    assert [line.split(" (")[0] for line in ranked[:2]] == ["1. 0.74 Zero", "2. 0.48 A typo"]
    assert [line.split(" (")[0] for line in picked[:4]] == [
        "best: atomic",
        "safest: lock",
        "simplest: atomic",
        "risk of atomic: 2.00 of 3",
    ]
    assert "disagree" in picked[-2]
    assert relevant[:3] == [
        "needed 0.95 app.py",
        "skip 0.10 notes.md",
        "Not rated: .env is an env file, and is never read.",
    ]
    assert asked[0] == "q: yes (P(yes) 0.95)"
    assert judge.requests[-1]["state"] == {
        "goal": "safety",
        "code": [{"path": "app.py", "text": "2:     return a / b"}],
    }
    assert "TAIL" not in judge.heard
    usage = [result.splitlines()[-1].partition(" · tokens ")[0] for result in results]
    assert usage == [f"model jev-1.14.0 · requests {count}" for count in (2, 1, 1, 1, 1)]
    assert (len(box.records()), len(box.records("sent"))) == (5, 6)


def test_two_hundred_candidates_are_split_to_fit(call, judge, box):
    candidates = [{"path": box.file(f"f{n}.py", "value = compute(1, 2)\n" * 200).name} for n in range(200)]
    (result,) = call(("jev_filter_relevance", {"question": "Which?", "candidates": candidates}), roots=False)
    assert result.count("needed 0.95") == 200
    assert 1 < len(judge.requests) <= 8


def test_what_cannot_fit_or_may_not_be_read_is_refused_whole(call, judge, box):
    box.file("big.py", "x = [1, 2, 3]\n" * 3000)
    results = call(
        ("jev_ask", {"questions": NOUL, "sources": [{"path": "big.py"}]}),
        ("jev_ask", {"questions": NOUL, "sources": [{"path": "app.py"}] * 21}),
        ("jev_ask", {"questions": NOUL, "sources": [{"path": "../home/x"}]}),
        ("jev_ask", {"questions": NOUL, "sources": [{"path": "app.py", "start": 9}]}),
        ("jev_ask", {"questions": {"q": {"type": "score", "criteria": ["one"]}}}),
        ("jev_pick_option", {"requirement": "Any", "options": {"only": "One"}}),
    )
    causes = [
        "narrow the line ranges",
        "JEV_MAX_SOURCES is 20",
        "outside the project",
        "no line 9",
        "2 to 10 levels",
        "2 to 6 options",
    ]
    assert [
        result.startswith("error: ") and cause in result for result, cause in zip(results, causes, strict=True)
    ] == [True] * 6
    assert judge.requests == []


@pytest.mark.parametrize(
    ("env", "why"),
    [({"JEV_HOOK": "off"}, "JEV_HOOK is off"), ({"TYPESAFE_API_KEY": "", "TYPESAFE_BASE_URL": ""}, "No key is set")],
)
def test_with_no_judge_the_tools_say_why(call, judge, env, why):
    assert why in call(("jev_ask", {"questions": NOUL}), **env)[0]
    assert judge.requests == []


def test_a_projects_own_settings_switch_it_off(call, judge, box):
    box.file(".claude/settings.json", '{"env": {"JEV_JUDGE": "off"}}')
    assert "JEV_JUDGE is off" in call(("jev_ask", {"questions": NOUL}), JEV_JUDGE="on")[0]
    assert judge.requests == []
