"""Evidence that came from a secret file or from the environment, which never leaves the machine."""

from jev_hooks.transcript.withheld.events import is_secret
from jev_hooks.transcript.withheld.learning import TURNS, redactor_for_excerpts, secret_values, secret_values_in
from jev_hooks.transcript.withheld.lines import split_secret_lines

__all__ = ["TURNS", "is_secret", "redactor_for_excerpts", "secret_values", "secret_values_in", "split_secret_lines"]
