from difflib import unified_diff

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from jev_hooks.workspace import patching
from jev_hooks.workspace.diffs import patches_in
from support.repositories import commit, git

FILES = st.lists(
    st.sampled_from(["a\n", "b\n", "\n", "- c\n", "+ d\n", "@@ -1 +1 @@\n", "diff --git a b\n"]), max_size=12
)


@settings(max_examples=300)
@given(FILES, FILES, st.integers(0, 3))
def test_a_diff_among_other_output_rebuilds_both_sides(old, new, context):
    assume(old != new)
    diff = "".join(unified_diff(old, new, "a/x.py", "b/x.py", n=context))
    (patch,) = patches_in(f"Some words.\n{diff}More words.\n")
    before, after = "".join(old).encode(), "".join(new).encode()
    assert (patching.applied(before, patch), patching.applied(after, patch.reversed)) == (after, before)


def test_a_diff_that_is_cut_short_rebuilds_nothing():
    (patch,) = patches_in("--- a/x.py\n+++ b/x.py\n@@ -1,2 +1,4 @@\n a\n+b\n[output truncated]")
    assert patching.applied(b"a\nz\n", patch) is None
    assert patching.new_lines(patch) == {1: "a", 2: "b"}


def test_paths_as_git_writes_them(box):
    commit(box, {"café.py": "a\n", "two words.py": "b\n", "old.py": "c\n", "gone.py": "d\n"})
    git(box, "mv", "old.py", "moved.py")
    git(box, "rm", "gone.py")
    commit(box, {"café.py": "e\n", "two words.py": "f\n", "new.py": "g\n"})
    for flags in ([], ["--no-prefix"]):
        assert [patch[:2] for patch in patches_in(git(box, "show", *flags))] == [
            ("café.py", "café.py"),
            ("gone.py", ""),
            ("old.py", "moved.py"),
            ("", "new.py"),
            ("two words.py", "two words.py"),
        ]
