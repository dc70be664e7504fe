import os

import pytest

from jev_hooks.errors import Refusal
from jev_hooks.privacy.redact import Redactor
from jev_hooks.settings.config import Config
from jev_hooks.workspace.sources import Workspace
from jev_hooks.workspace.worktrees import project_folders


def workspace(box, **env):
    return Workspace([str(box.project)], Config(env), Redactor())


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize(
    "name",
    """.env .env.local prod.env a.pem a.key a.p12 a.pfx a.jks a.p8 a.ppk a.kdbx id_rsa id_ed25519
    credentials credentials.json secrets.json secrets.yaml .npmrc .netrc .pgpass .pypirc .dockercfg
    .git/config a/.ssh/config .gnupg/x .aws/x .gcloud/x""".split(),
)
def test_secret_files_are_refused_by_name_and_through_a_link(box, name, case):
    (box.project / "harmless.txt").symlink_to(box.file(case(name), "x"))
    for path in (case(name), "harmless.txt"):
        with pytest.raises(Refusal, match="never read"):
            workspace(box).open(path)


def test_nothing_outside_the_project_is_read(box):
    (outside := box.project.with_name("project-2")).mkdir()
    (outside / "a.txt").write_text("x")
    (box.project / "link").symlink_to(outside)
    for path in ("../project-2/a.txt", str(outside / "a.txt"), "link/a.txt"):
        with pytest.raises(Refusal, match="outside the project"):
            workspace(box).open(path)
    assert project_folders(str(box.project), str(outside)) == [str(box.project)]


def test_other_refusals_name_their_cause(box):
    os.mkfifo(box.project / "pipe")
    box.file("big.txt", "x\n" * 2_000_001)
    for path, cause in {
        "pipe": "not a regular file",
        ".": "not a regular file",
        "big.txt": "over 4 MB",
        "no.py": "does not exist",
        "a\0": "not a path",
    }.items():
        with pytest.raises(Refusal, match=cause):
            workspace(box).open(path)
    with pytest.raises(Refusal, match="JEV_READ_SOURCES is off"):
        workspace(box, JEV_READ_SOURCES="off").open(box.file("a.py", "x").name)


@pytest.mark.parametrize("content", ["one\ntwo\nthree\n", "\ufeffone\r\ntwo\r\nthree"])
def test_lines_are_numbered_however_the_file_was_saved(box, content):
    assert workspace(box).open(box.file("a.py", content).name).snippet(1, 2, 1000).text == "1: one\n2: two"


def test_a_snippet_says_when_it_was_cut_and_a_binary_file_is_described(box):
    snippet = workspace(box).open(box.file("a.py", "日本語\n" * 100).name).snippet(1, 100, 40)
    assert (snippet.cut, snippet.last, snippet.text.splitlines()[-1]) == (
        True,
        3,
        "[Cut at 40 bytes, in or after line 3 of 100.]",
    )
    assert (
        workspace(box)
        .open(box.file("a.png", b"\0private").name)
        .snippet(1, 9, 99)
        .text.startswith("[A binary file of 8 bytes")
    )
