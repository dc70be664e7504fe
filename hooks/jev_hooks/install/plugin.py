"""Build the plugin's environment in the background, for `plugin/launch.sh`."""

import fcntl
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from jev_hooks.install import environment
from jev_hooks.install.paths import PACKAGE, interpreter
from jev_hooks.privacy.redact import Redactor

#: After a failure, as when the machine is offline, hooks do not start another attempt for this long.
RETRY_SECONDS = 900


def main(data: Path, wait: bool) -> None:
    with suppress(OSError):
        os.setsid()  # It outlives the hook that started it.
    wanted, ready, log = PACKAGE.parents[1] / "pyproject.toml", data / "ready", data / "setup.log"
    data.mkdir(parents=True, exist_ok=True)
    with (data / "setup.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            return
        done = ready.exists() and ready.read_bytes() == wanted.read_bytes() and environment.runs(interpreter(data))
        if done or (not wait and log.exists() and time.time() - log.stat().st_mtime < RETRY_SECONDS):
            return
        ready.unlink(missing_ok=True)
        if failure := environment.build(data, extras=True):
            log.write_text(f"The dependencies could not be installed:\n{Redactor()(failure)}\n", "utf-8")
        else:
            log.unlink(missing_ok=True)
            shutil.copyfile(wanted, ready)


if __name__ == "__main__":
    main(Path(sys.argv[1]), wait=sys.argv[2:] == ["--wait"])
