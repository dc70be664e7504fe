import subprocess
import time

import pytest

from jev_hooks.workspace import git


@pytest.mark.parametrize("arguments", [["status", "--porcelain"], ["diff", "HEAD"], ["show", "HEAD"], ["ls-files"]])
def test_no_program_that_the_repository_names_is_started(tmp_path, monkeypatch, arguments):
    monkeypatch.setenv("HOME", str(tmp_path))
    project, trace = tmp_path / "shop", tmp_path / "ran"
    project.mkdir()
    (project / "a.py").write_text("x = 1\n")
    (project / ".gitattributes").write_text("*.py filter=a=b diff=own\n")
    start = "git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm one"
    subprocess.run(["sh", "-c", start], cwd=project, check=True)
    for name in ("filter.a=b.clean", "core.fsmonitor", "diff.own.textconv", "diff.external"):
        subprocess.run(["git", "config", name, f"touch {trace}; cat"], cwd=project, check=True)
    (project / "a.py").write_text("x = 2\n")
    assert b"a.py" in git.output(str(project), arguments, time.monotonic() + 60)
    assert not trace.exists()
