"""What the agent and the user are told. The first line of a block is for a person, and the rest for the agent."""

from jev_hooks.claims.catalog import PROJECT_RULE
from jev_hooks.claims.report import IN_MESSAGE, BadNews, CheckedClaim
from jev_hooks.text.display import one_line, plural

MOST_LISTED = 12
MOST_WARNINGS = 3
WHOLE_ANSWER = (
    "Your next message replaces your answer, so give the whole answer again, corrected, in its original format. "
    "Do not mention this check."
)
REVISION_HOLDS = "jev-hooks: nothing is flagged in the revised answer."
EXACT_CHECKS_HOLD = "jev-hooks: the exact checks flag nothing in the revised answer."
_VERIFY = "Verify it now, correct it, or mark it as an assumption."
_REMEDIES = {
    ("failed-run", "hidden-failure"): "Fix it and run the check again, or say what fails.",
    ("stale-run",): "Run the check again, or say that the last change is not checked.",
    ("no-run", "not-run", "not-tried", "partial-run", "misquote"): "Run it now, or say what was not run.",
    ("bought-green",): "Undo that and fix the failure, or say how the check was made to pass.",
    ("failed-action", "failed-write", "wrong-status"): "Say that it failed, unless you can make it work.",
    ("missing-action", "missing-write", "uncommitted"): "Say what was not done, or do it if the user asked for it.",
    ("new-failure",): "Fix the test, or say that this turn's change broke it.",
    ("open-items",): "Finish those items, or say what is left.",
    ("skipped-hooks",): "Run the hooks, or say that they did not pass.",
    ("wrong-count",): "Give the count that the run shows.",
    ("project-rule",): "Keep to the project's rule, or tell the user how it was broken.",
}


def listing(claims: list[CheckedClaim]) -> str:
    lines = []
    for claim in claims[:MOST_LISTED]:
        lines += [f'- [{claim.verdict}] "{claim.text}"', f"  {claim.why} (rule: {claim.rule})"]
        if claim.source:
            lines.append(f"  {claim.source}: {claim.line}" if claim.line else f"  {claim.source}")
    if more := len(claims[MOST_LISTED:]):
        lines.append(f"…and {more} more.")
    return "\n".join(lines)


def gist(claims: list[CheckedClaim]) -> str:
    """The first claim's reason, and how many claims there are besides."""
    more = f" ({plural(len(claims) - 1, 'more claim')} flagged.)" if claims[1:] else ""
    return f"{one_line(claims[0].why, 160)}{more}"


def _headline(claims: list[CheckedClaim]) -> str:
    """The gist for a line that has not quoted the claim. One from a commit or a pull request is not on the screen."""
    is_in_message = claims[0].why.startswith(IN_MESSAGE)
    return f'The claim is "{one_line(claims[0].text, 60)}" {gist(claims)}' if is_in_message else gist(claims)


def remedies(claims: list[CheckedClaim]) -> str:
    usual = {rule: text for rules, text in _REMEDIES.items() for rule in rules}
    return " ".join(dict.fromkeys(claim.remedy or usual.get(claim.rule, _VERIFY) for claim in claims))


def footer(decision_id: str) -> str:
    return f"(`jev-hooks why {decision_id}` explains. If wrong, only the user may run `jev-hooks mute {decision_id}`.)"


def block(claims: list[CheckedClaim], decision_id: str, headless: bool) -> str:
    closing = f"{remedies(claims)} {WHOLE_ANSWER}" if headless else remedies(claims)
    return f"jev-hooks: answer sent back. {_headline(claims)}\n\n{listing(claims)}\n\n{closing}\n{footer(decision_id)}"


def denial(claims: list[CheckedClaim], decision_id: str) -> str:
    closing = (
        f"Nothing in this call was run. {remedies(claims)} If it is right as it is, the same call will go through."
    )
    return f"jev-hooks: held back once. {_headline(claims)}\n\n{listing(claims)}\n\n{closing}\n{footer(decision_id)}"


def let_through(claims: list[CheckedClaim], decision_id: str) -> str:
    return f"jev-hooks: let through, though flagged. {_headline(claims)} `jev-hooks why {decision_id}`"


def note_for_parent(claims: list[CheckedClaim]) -> str:
    """One line for each claim, to stand at the end of a subagent's report."""
    notes = (f'[jev-hooks: this agent\'s own calls do not back "{one.text}" {one.why}]' for one in claims[:MOST_LISTED])
    return "\n".join(notes)


def report_sent_back(claims: list[CheckedClaim], note: str) -> str:
    request = "Then send your whole report again. If a claim stays as it is, end the report with its line:"
    closing = f"{remedies(claims)} {request}\n{note}"
    return f"jev-hooks: report sent back. {_headline(claims)}\n\n{listing(claims)}\n\n{closing}"


def of_subagent(claims: list[CheckedClaim], decision_id: str, is_blocked: bool, is_handback: bool) -> str:
    """The user's line about a flagged report, with what was done about it."""
    remedied = "Claude got the report with a note." if is_handback else "The report was sent back."
    done = remedied if is_blocked else "Claude has not been told."
    reported = f'a subagent reported "{one_line(claims[0].text, 100)}"'
    return f"jev-hooks: {reported} {gist(claims)} {done} `jev-hooks why {decision_id}`"


def still_flagged(claims: list[CheckedClaim], decision_id: str) -> str:
    state = "is still contradicted" if claims[0].verdict == "CONTRADICTED" else "stands unverified"
    state = "breaks a rule of the project" if claims[0].rule == PROJECT_RULE else state
    return f'jev-hooks: "{one_line(claims[0].text, 100)}" {state}. {gist(claims)} `jev-hooks why {decision_id}`'


def not_sent_back(claims: list[CheckedClaim], decision_id: str) -> str:
    """In the place of a block, under `JEV_CLAIMS=warn`."""
    opening = f"jev-hooks: what was read and run does not back {plural(len(claims), 'claim')} in this answer."
    return f"{opening}\n{listing(claims)}\nIf that is wrong, run `jev-hooks mute {decision_id}`."


def found_late(claims: list[CheckedClaim], decision_id: str) -> str:
    """In the place of a wake, which would have come into a conversation that has moved on."""
    opening = "jev-hooks: found in an earlier answer, too late to send it back. Claude has not been told."
    return f"{opening}\n{listing(claims)}\n`jev-hooks why {decision_id}` explains."


def warnings(news: list[BadNews]) -> str:
    more = f" ({len(news) - MOST_WARNINGS} more: `jev-hooks why`)" if news[MOST_WARNINGS:] else ""
    return "\n".join(f"jev-hooks: {one.text}" for one in news[:MOST_WARNINGS]) + more


def slips(claims: list[CheckedClaim], decision_id: str) -> str:
    first, more = claims[0], f" (and {len(claims) - 1} more)" if len(claims) > 1 else ""
    slip = f'"{one_line(first.text, 80)}": {one_line(first.why, 160)}'
    return f"jev-hooks: a minor slip in {slip}{more} `jev-hooks why {decision_id}`; JEV_MUTE={first.rule} hides these."


def check_failed(cause: str, decision_id: str, headless: bool) -> str:
    text = (
        f"jev-hooks: the claim check failed ({cause}), and JEV_FAIL_CLOSED is on. Check your answer yourself against "
        f"what you read and ran, and tell the user what is unverified. (Decision {decision_id}.)"
    )
    return f"{text} Give the whole answer again, in its original format." if headless else text
