"""Native Windows, imitated: Git Bash by what `uname` prints, and Python by its platform's name and missing modules."""

import json
import sys

import pytest

from jev_hooks.install import shared
from support.sandbox import ROOT

AS_ON_WINDOWS = """
import runpy, signal, sys
sys.platform, sys.modules["fcntl"], sys.modules["termios"] = "win32", None, None
del signal.SIGALRM, signal.setitimer
sys.path.insert(0, sys.argv.pop(1))
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.fixture
def git_bash(box):
    box.file("bin/uname", "#!/bin/sh\necho MINGW64_NT-10.0-26100\n").chmod(0o755)
    box.env["PATH"] = f"{box.project / 'bin'}:{box.env['PATH']}"
    return box


def asks_for_wsl(text):
    return "WSL" in text and not any(word in text.lower() for word in ("repair", "install.sh", "python", "traceback"))


@pytest.mark.parametrize("script", ["install.sh", "uninstall.sh", "bin/jev-hooks"])
def test_the_scripts_refuse_and_write_nothing(git_bash, script):
    done = git_bash.run(["sh", ROOT / script])
    assert (done.returncode, asks_for_wsl(done.stderr), list(git_bash.home.iterdir())) == (3, True, [])


def test_the_plugin_says_so_once_a_session(git_bash):
    command, data = ["sh", ROOT / "plugin/launch.sh", "stop_verify.py"], str(git_bash.home / "data")
    runs = [git_bash.run(command, {"session_id": session}, CLAUDE_PLUGIN_DATA=data) for session in "aab"]
    assert [(done.returncode, asks_for_wsl(done.stdout)) for done in runs] == [(0, True), (0, False), (0, True)]
    assert list(json.loads(runs[0].stdout)) == ["systemMessage"]


def test_a_teams_registration_does_not_advise_the_installer(git_bash):
    (notice,) = shared.hooks_section()["SessionStart"][-1]["hooks"]
    assert asks_for_wsl(json.loads(git_bash.run(["sh", "-c", notice["command"]]).stdout)["systemMessage"])


@pytest.mark.parametrize("script", ["stop_verify.py", "ask_decide.py", "review_filter.py"])
def test_a_hook_says_so_and_exits_0(box, script):
    done = box.run([sys.executable, "-c", AS_ON_WINDOWS, ROOT / "hooks", ROOT / "hooks" / script], {})
    assert (done.returncode, asks_for_wsl(json.loads(done.stdout)["systemMessage"])) == (0, True)


def test_so_does_the_command_of_a_wheel(box):
    main = ROOT / "hooks/jev_hooks/__main__.py"
    done = box.run([sys.executable, "-c", AS_ON_WINDOWS, ROOT / "hooks", main, "install"])
    assert (done.returncode, asks_for_wsl(done.stderr)) == (1, True)
