"""The one error that is the user's to mend."""


class Refusal(Exception):
    """Bad input, or a limit. The message says what happened, why, and the next step."""
