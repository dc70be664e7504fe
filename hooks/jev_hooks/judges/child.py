"""A child process that ends, and leaves no folder behind, however this process ends."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from jev_hooks.state.files import open_private

Process = subprocess.Popen[bytes]
#: Seconds that a child has to tidy up after SIGTERM. SIGKILL leaves its socket and its entry among the sessions.
TIDYING = 1
#: Its input ends only when we die. No handler of ours could stand in for it: SIGKILL runs none, and the MCP
#: server calls from a thread.
_WATCHER = 'read -r line; kill -s TERM -- "-$1"; sleep "$2"; kill -s KILL -- "-$1"; rm -rf -- "$3"'


def _signal_group(process: Process, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for a group of zombies.
        os.killpg(process.pid, number)


def end_all(processes: Sequence[Process]) -> None:
    """Ask those that still run to end, and give them one wait between them."""
    left, give_up = [process for process in processes if process.poll() is None], time.monotonic() + TIDYING
    for process in left:
        _signal_group(process, signal.SIGTERM)
    for process in left:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0.0, give_up - time.monotonic()))


def _watcher(process: Process, folder: str) -> Process:
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHER, "jev-hooks-watcher", str(process.pid), str(TIDYING), folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env={"PATH": os.defpath},
        start_new_session=True,
    )


@contextmanager
def running(
    command: Sequence[str], given: bytes, files: Mapping[str, bytes], env: Mapping[str, str], folder_variable: str
) -> Iterator[Process]:
    """The command in a process group of its own, and in a private folder of `files`, which `folder_variable` names.

    The group is killed when the block ends, so call `end_all` before that.
    """
    with (
        tempfile.TemporaryDirectory(prefix="jev-", ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as stdin,
    ):
        for name, content in files.items():
            with open(open_private(os.path.join(folder, name), os.O_WRONLY), "wb") as file:
                file.write(content)
        stdin.write(given)
        stdin.seek(0)
        with subprocess.Popen(
            command,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env={**env, folder_variable: folder},
            start_new_session=True,
        ) as process:
            watcher = None
            try:
                watcher = _watcher(process, folder)
                yield process
            finally:
                _signal_group(process, signal.SIGKILL)
                if watcher:
                    watcher.kill()
                    watcher.communicate()
