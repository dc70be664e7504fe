import time

import pytest

from jev_hooks.errors import Refusal
from jev_hooks.privacy.redact import Redactor
from jev_hooks.review.citations import Location, locations_in
from jev_hooks.review.findings import from_json
from jev_hooks.review.locating import Locator
from jev_hooks.review.reviewer import Reviewer
from jev_hooks.settings.config import Config
from jev_hooks.workspace.listing import Listing
from jev_hooks.workspace.sources import Missing, Workspace


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("src/a.py:6", [("src/a.py", 6, 6)]),
        ("`a.py:3–5`", [("a.py", 3, 5)]),
        ("`a.py`:3", [("a.py", 3, 3)]),
        ("a.py:3:14", [("a.py", 3, 3)]),
        ("a.py:3,9-10", [("a.py", 3, 3), ("a.py", 9, 10)]),
        ("a.py:3, 4 callers", [("a.py", 3, 3)]),
        ("src/a.py#L12-L15", [("src/a.py", 12, 15)]),
        ("[a.py](src/a.py#L12)", [("src/a.py", 12, 12)]),
        ("https://example.com/o/r/blob/main/src/a.py#L12", [("src/a.py", 12, 12)]),
        ("**File:** `a.py`\n**Line:** 7", [("a.py", 7, 7)]),
        ("Line: 7\nFile: a.py", [("a.py", 7, 7)]),
        ("`a.py`, lines 3-4 and 9", [("a.py", 3, 4), ("a.py", 9, 9)]),
        ("a.py (L3)", [("a.py", 3, 3)]),
        ("a.py:1. See line 8 of `b.py`", [("a.py", 1, 1), ("b.py", 8, 8)]),
        ("a.py line 3, b.py line 4", [("a.py", 3, 3), ("b.py", 4, 4)]),
        ("Form.cs(12,5)", [("Form.cs", 12, 12)]),
        ("app/(shop)/[id]/page.tsx:4", [("app/(shop)/[id]/page.tsx", 4, 4)]),
        ("`my docs/説明.py:4`", [("my docs/説明.py", 4, 4)]),
        ("在a.py第 3 行", [("a.py", 3, 3)]),
        ("a.py の 3行目", [("a.py", 3, 3)]),
        ("Dockerfile:2 and bin/deploy:9", [("Dockerfile", 2, 2), ("bin/deploy", 9, 9)]),
        ("see writer.py", [("writer.py", 0, 0)]),
        ("example.com:8080, 127.0.0.1:80, http://host/a.py:1, 12:30 and res.json()", []),
    ],
)
def test_a_location_in_any_usual_spelling(text, expected):
    assert locations_in(text) == expected


@pytest.mark.parametrize(
    "fields",
    [
        {"file": "a.py", "line": "3-5"},
        {"path": "a.py", "start_line": 3, "end_line": 5},
        {"location": "a.py#L3-L5"},
        {"location": "a.py, lines 3-5"},
        {"location": {"file": "a.py", "lines": "3-5"}},
        {"locations": ["a.py:3-5"]},
    ],
)
def test_a_location_in_json(fields):
    assert from_json(fields | {"title": "It leaks"}).locations == (("a.py", 3, 5),)


@pytest.fixture
def locate(box):
    for name in ("src/export/query.py", "src/a/util.py", "src/b/util.py", "node_modules/x/index.js"):
        box.file(name, "x = 1\n")

    def run(file, line=1, named=(), is_only_version=True, **knows):
        workspace = Workspace([str(box.project)], Config({}), Redactor())
        locator = Locator(
            workspace, Listing(workspace, time.monotonic() + 300), Reviewer(**knows), named, is_only_version
        )
        try:
            return locator.locate(Location(file, line, line)).file
        except Refusal as refusal:
            return "missing" if isinstance(refusal, Missing) else "unknown"

    return run


@pytest.mark.parametrize(
    "file", ["query.py", "export/query.py", "./src/export/query.py", "b/src/export/query.py", "src/.../query.py"]
)
def test_the_end_of_a_path_is_enough(locate, file):
    assert locate(file) == "src/export/query.py"


def test_namesakes_are_told_apart_by_what_was_read_or_named(locate, box):
    assert locate("util.py") == "unknown"
    assert locate("util.py", read=(f"{box.project}/src/b/util.py",)) == "src/b/util.py"
    assert locate("util.py", named=["src/a/util.py"]) == "src/a/util.py"


def test_a_reviewer_in_a_worktree_means_the_copy_there(locate, box):
    copy = box.file(".worktrees/new/src/a/util.py", "x = 2\n")
    assert locate("src/a/util.py", read=(str(copy),)) == ".worktrees/new/src/a/util.py"
    assert locate("src/a/util.py", read=(f"{box.home}/other/src/a/util.py",)) == "unknown"


def test_a_location_is_missing_only_when_that_is_certain(locate):
    assert locate("src/gone.py") == locate("src/export/query.py", 9) == "missing"
    assert locate("lib/query.py") == "unknown"
    assert locate("Query.py") in ("unknown", "Query.py")
    assert locate("x/index.js") == "unknown"
    assert locate("query.py", 9) == "unknown"
    assert locate("src/gone.py", seen="deleted: src/gone.py") == "unknown"
    assert locate("src/export/query.py", 9, is_only_version=False) == "unknown"
