"""A project's own pattern for the output of a failure. It runs under a limit, since a short one can take hours."""

import re
import signal

#: Seconds of processor time for one output, and for all the samples together.
SECONDS_AN_OUTPUT = 0.25
SECONDS_FOR_SAMPLES = 0.05
MOST_TIMEOUTS = 4
#: Ordinary lines, on which a pattern that backtracks without end shows it.
_SAMPLES = ("", "checked all the modules of this project without any trouble.", "=" * 60, "1" * 40, "a" * 40, " " * 40)


def _search(pattern: str, texts: tuple[str, ...], seconds: float) -> list[re.Match[str] | None]:
    """The match in each text. Raises TimeoutError. The hook's own deadline has the other timer, that of the clock."""
    compiled = re.compile(pattern, re.M)

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, give_up)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        return [compiled.search(text) for text in texts]
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class FailurePattern:
    """`origin` names the file and the line that give it. It counts its timeouts, so that they can be reported."""

    def __init__(self, text: str, origin: str = "") -> None:
        self.text, self.origin, self.timeouts = text, origin, 0

    def matches_anything(self) -> bool:
        """Whether it matches an empty output. Raises what `re.compile` raises."""
        try:
            return _search(self.text, _SAMPLES, SECONDS_FOR_SAMPLES)[0] is not None
        except TimeoutError:
            self.timeouts += 1
            return False

    def search(self, output: str) -> re.Match[str] | None:
        """The first match; None if there is none, or if time ran out."""
        if self.timeouts >= MOST_TIMEOUTS:
            return None
        try:
            return _search(self.text, (output,), SECONDS_AN_OUTPUT)[0]
        except TimeoutError:
            self.timeouts += 1
            return None

    @property
    def mistake(self) -> str:
        """The sentence that reports its timeouts; empty if it has had none."""
        advice = "Where it is given up, the exit code decides. Look for a repeat inside a repeat."
        return f"{self.origin}: `failed` takes too long on some output. {advice}" if self.timeouts else ""
