"""Which version of the code the judge is shown. The scripted judge refutes the finding wherever it sees the guard."""

import json

import pytest

from support.chat import Chat
from support.repositories import branch, commit, git

GUARD = "    if not values:\n        return 0.0\n"
TAIL = "".join(f"\n\ndef other_{number}():\n    return {number}\n" for number in range(4))
BASE = f"def mean(values):\n{GUARD}    return sum(values) / len(values)\n{TAIL}"
CHANGED = BASE.replace(GUARD, "")
FINDING = {"file": "app.py", "line": 2, "summary": "An empty list raises", "failure_scenario": "mean([])"}


@pytest.fixture
def chat(box, judge):
    commit(box, {"app.py": BASE, "lib.py": "LIMIT = 1\n"})
    judge.script = lambda state: {"real": 0.05} if "if not values" in state["code"] else {}
    return Chat("Review it.", box.project)


@pytest.fixture
def rated(box, judge, chat):
    """The log's entry for the finding, after what `chat` did."""

    def run(cwd=box.project, **fields):
        chat.save(box.transcript)
        call = {"tool_name": "ReportFindings", "tool_input": {"findings": [FINDING | fields]}, "cwd": str(cwd)}
        box.hook(
            "review_filter.py",
            {"hook_event_name": "PreToolUse"} | call,
            **judge.env,
            CLAUDE_PROJECT_DIR=str(box.project),
        )
        return box.records()[-1]["findings"][0]

    return run


@pytest.fixture
def pull_request(box, chat):
    """The diff of a change of which this repository has no object."""
    fork = box.home / "fork"
    git(box, "clone", "-q", ".", fork)
    commit(box, {"app.py": CHANGED}, fork)
    return git(box, "diff", "HEAD^", folder=fork)


def assert_judged_on_the_change(entry, judge):
    assert (entry["verdict"], entry["rated"]) == ("keep", True), entry["why"]
    state = judge.requests[-1]["state"]
    assert "2:     return sum(values)" in state["code"]
    assert state["replaced_by_the_change"] == ["In app.py, above line 2:\n-     if not values:\n-         return 0.0"]


def assert_not_rated(entry, judge):
    assert (entry["verdict"], entry["rated"], judge.requests) == ("keep", False, [])


@pytest.mark.parametrize(
    "command",
    [
        "diff main...feature",
        "diff main..feature -- app.py",
        "diff main feature",
        "diff ...feature",
        "--no-pager diff -U0 main...feature",
        "diff --stat main...feature",
        "show feature",
        "show {head}",
        "show feature:app.py",
        "log -p main..feature",
        "blame -L 1,2 feature -- app.py",
        "grep -n sum feature",
    ],
)
def test_a_branch_that_is_not_checked_out_is_read_from_git(box, judge, chat, rated, command):
    command = command.format(head=branch(box, "feature", {"app.py": CHANGED}))
    chat.bash(f"git {command}", git(box, *command.split()))
    assert_judged_on_the_change(rated(), judge)


def test_files_that_a_loop_showed_from_a_branch_are_not_refuted_by_the_disk(box, judge, chat, rated):
    branch(box, "feature", {"app.py": CHANGED})
    chat.bash("for f in app.py; do git show feature:$f; done", CHANGED)
    assert_not_rated(rated(), judge)


@pytest.mark.parametrize("command", ["blame -L 1,2 app.py", "blame -- app.py", "grep -n sum app.py"])
def test_git_with_no_revision_shows_the_disk(box, chat, rated, command):
    chat.bash(f"git {command}", git(box, *command.split()))
    assert rated()["verdict"] == "drop"


def test_a_finding_names_its_branch(box, judge, rated):
    branch(box, "feature", {"app.py": CHANGED})
    assert_not_rated(rated(branch="elsewhere"), judge)
    assert_judged_on_the_change(rated(branch="feature", summary="It raises"), judge)
    assert rated(branch="main", summary="It fails")["verdict"] == "drop"


def test_a_branch_can_be_named_to_the_command(box, judge, chat):
    branch(box, "feature", {"app.py": CHANGED})
    result = box.json("review", stdin=[FINDING | {"branch": "feature"}], **judge.env)
    assert_judged_on_the_change(result["findings"][0], judge)


def test_a_diff_can_be_named_to_the_command(box, judge, pull_request):
    result = box.json("review", "--diff", box.file("pr.diff", pull_request), stdin=[FINDING], **judge.env)
    assert_judged_on_the_change(result["findings"][0], judge)
    assert "holds no diff" in box.cli("review", "--diff", "app.py", stdin=[FINDING]).stderr


def test_the_command_goes_by_the_conversation_that_it_runs_in(box, judge, chat, pull_request):
    session = "0b5e3c1a-7d42-4f6e-9a18-2c3d4e5f6a7b"

    def rated(chat):
        chat.save(box.transcript.with_stem(session))
        return box.json("review", stdin=[FINDING], **judge.env, CLAUDE_CODE_SESSION_ID=session)["findings"][0]

    assert_judged_on_the_change(rated(chat.bash("gh pr diff 7", pull_request)), judge)
    assert rated(Chat("Review it.", box.home / "fork").bash("gh pr diff 7", pull_request))["verdict"] == "drop"
    assert rated(Chat("Fix it, and review it.", box.project).edit("app.py"))["verdict"] == "drop"


@pytest.mark.parametrize("way", ["gh", "mcp", "api", "file", "prompt"])
def test_a_pull_request_is_rebuilt_from_its_diff(box, judge, chat, rated, pull_request, way):
    files = json.dumps([{"filename": "app.py", "patch": pull_request[pull_request.index("@@") :]}])
    {
        "gh": lambda: chat.bash("gh pr diff 7", pull_request),
        "mcp": lambda: chat.tool("mcp__github__pull_request_read", pull_request, method="get_diff"),
        "api": lambda: chat.bash("gh api repos/a/b/pulls/7/files", files),
        "file": lambda: chat.bash("gh pr diff 7 > pr.diff").read("pr.diff", pull_request),
        "prompt": lambda: chat.user(f"Review this:\n{pull_request}"),
    }[way]()
    assert_judged_on_the_change(rated(), judge)
    assert "other_3" in judge.heard


def test_a_pull_request_that_is_checked_out_is_read_from_the_disk(box, judge, chat, rated, pull_request):
    box.file("app.py", CHANGED)
    chat.bash("gh pr diff 7", pull_request)
    assert rated(file="lib.py", line=1)["cited_code"]["version"] == "the working tree"
    assert_judged_on_the_change(rated(), judge)


def test_what_a_subagent_reviewed_counts_when_its_parent_reports_it(judge, chat, rated, pull_request):
    chat.tool("Agent", "It crashes.", description="Review it").subagent().bash("gh pr diff 7", pull_request)
    assert_judged_on_the_change(rated(), judge)


def test_a_file_that_was_changed_after_it_was_read_is_not_rated(judge, chat, rated):
    chat.read("app.py", CHANGED)
    assert_not_rated(rated(), judge)


def test_reading_the_base_for_comparison_changes_nothing(judge, chat, rated, pull_request):
    chat.bash("gh pr diff 7", pull_request).read("app.py", BASE)
    assert_judged_on_the_change(rated(), judge)


def test_a_diff_whose_base_is_not_here_shows_only_its_own_lines(box, judge, chat, rated):
    hunk = (
        "@@ -1,4 +1,2 @@\n def mean(values):\n-    if not values:\n-        return 0.0\n     return sum(values) / 2\n"
    )
    chat.bash(
        "gh pr diff 7", f"diff --git a/app.py b/app.py\nindex 1234567..89abcde\n--- a/app.py\n+++ b/app.py\n{hunk}"
    )
    assert_not_rated(rated(line=6), judge)
    assert_judged_on_the_change(rated(), judge)
    assert "other_0" not in judge.heard


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("gh pr diff 7 | wc -l", "12"),
        ("git show gone:app.py", CHANGED),
        ("git diff main...gone --stat", "app.py | 2 -"),
    ],
)
def test_a_version_that_cannot_be_had_is_not_rated(judge, chat, rated, command, output):
    chat.bash(command, output)
    assert_not_rated(rated(), judge)


def test_a_file_that_the_pull_request_does_not_show_is_not_taken_from_the_disk(judge, chat, rated, pull_request):
    chat.bash("gh pr diff 7", pull_request)
    assert_not_rated(rated(file="lib.py", line=1), judge)


def test_a_branch_that_has_moved_is_read_as_it_was(box, judge, chat, rated):
    branch(box, "feature", {"app.py": CHANGED})
    chat.bash("git diff main...feature", git(box, "diff", "main...feature"))
    git(box, "branch", "-f", "feature", "main")
    assert_judged_on_the_change(rated(), judge)


def test_a_branch_seen_backwards_is_not_refuted_by_the_disk(box, chat, rated):
    branch(box, "feature", {"app.py": CHANGED})
    chat.bash("git diff feature", git(box, "diff", "feature"))
    assert rated()["verdict"] == "keep"


@pytest.mark.parametrize("folder", ["project/.claude/worktrees/new", "beside"])
def test_the_worktree_that_was_entered_comes_first(box, judge, chat, rated, folder):
    worktree = box.project.parent / folder
    git(box, "worktree", "add", "-q", worktree)
    chat.read("app.py", BASE)
    (worktree / "app.py").write_text(CHANGED)
    assert_judged_on_the_change(rated(cwd=worktree), judge)


@pytest.mark.parametrize("way", ["read", "diff", "path"])
def test_another_worktree_is_reviewed_from_the_main_checkout(box, judge, chat, rated, way):
    worktree = box.project.parent / "beside"
    git(box, "worktree", "add", "-q", worktree)
    (worktree / "app.py").write_text(CHANGED)
    if way == "read":
        chat.read("../beside/app.py", CHANGED)
    if way == "diff":
        chat.bash("cd ../beside && git diff", git(box, "diff", folder=worktree))
    assert_judged_on_the_change(rated(file=str(worktree / "app.py") if way == "path" else "app.py"), judge)


@pytest.mark.parametrize("command", ["diff", "diff HEAD", "diff --cached", "status"])
def test_uncommitted_work_is_read_from_the_disk(box, judge, chat, rated, command):
    box.file("app.py", CHANGED)
    chat.bash(f"git {command}", git(box, *command.split()))
    assert_judged_on_the_change(rated(), judge)


def test_what_was_staged_is_not_refuted_by_a_later_edit(box, judge, chat, rated):
    box.file("app.py", CHANGED)
    git(box, "add", "app.py")
    box.file("app.py", BASE)
    chat.bash("git diff --cached", git(box, "diff", "--cached"))
    assert_judged_on_the_change(rated(), judge)


def test_a_false_finding_on_a_branch_is_still_dropped_and_its_version_is_named(box, judge, chat, rated):
    head = branch(box, "feature", {"app.py": BASE + "NEW = 1\n"})
    chat.bash("git diff main...feature", git(box, "diff", "main...feature"))
    entry = rated()
    assert (entry["verdict"], head in entry["cited_code"]["version"]) == ("drop", True)


def test_definitions_come_from_the_same_commit(box, judge, chat, rated):
    branch(box, "feature", {"app.py": CHANGED, "lib.py": "LIMIT = 2\n"})
    rated(branch="feature", summary="`LIMIT` is ignored")
    assert judge.requests[0]["state"]["related_code"] == [{"path": "lib.py", "text": "1: LIMIT = 2"}]


def test_secrets_in_other_versions_are_not_sent(box, judge, chat, rated):
    commit(box, {"app.py": "password = 'Walnut!Harbor42'\n" + CHANGED})
    branch(box, "feature", {"app.py": CHANGED, ".env": "DB_NAME=plainlookingvalue\n"})
    assert_not_rated(rated(branch="feature", file=".env", line=1), judge)
    rated(branch="feature")
    assert "- password" in judge.heard
    assert "Walnut" not in judge.heard + box.stored()


def test_a_secret_in_a_pull_request_is_not_sent_and_the_rest_is_rated(box, judge, chat, rated, pull_request):
    fork = box.home / "fork"
    commit(box, {"app.py": CHANGED + "password = 'Walnut!Harbor42'\n", ".env": "DB_NAME=plainlookingvalue\n"}, fork)
    chat.bash("gh pr diff 7", git(box, "diff", "HEAD~2", folder=fork))
    assert_judged_on_the_change(rated(summary="It raises for Walnut!Harbor42 and plainlookingvalue"), judge)
    assert [text for text in ("Walnut", "plainlookingvalue") if text in judge.heard + box.stored()] == []


def test_a_branch_name_is_never_an_option_to_git(box, judge, rated):
    assert_not_rated(rated(branch=f"--output={box.home}/written"), judge)
    assert not (box.home / "written").exists()
