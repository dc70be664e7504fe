"""What the agent and the user are told."""

from jev_hooks.claims.report import CheckedClaim
from jev_hooks.text.display import one_line, plural

MOST_LISTED = 12
WHOLE_ANSWER = (
    "Your next message replaces your answer, so give the whole answer again, corrected, in its original format. "
    "Do not mention this check."
)


def listing(claims: list[CheckedClaim]) -> str:
    lines = []
    for claim in claims[:MOST_LISTED]:
        lines += [f'- [{claim.verdict}] "{claim.text}"', f"  {claim.why} (rule: {claim.rule})"]
        if claim.source:
            lines.append(f"  {claim.source}: {claim.line}" if claim.line else f"  {claim.source}")
    if more := len(claims[MOST_LISTED:]):
        lines.append(f"…and {more} more.")
    return "\n".join(lines)


def block(claims: list[CheckedClaim], decision_id: str, headless: bool) -> str:
    opening = f"jev-hooks: what you read and ran does not back {plural(len(claims), 'claim')} in your answer."
    request = "Verify each one now, correct it, or mark it as an assumption."
    closing = f"{request} {WHOLE_ANSWER}" if headless else request
    footer = (
        f"(Decision {decision_id}. If it is wrong, only the user may mute its rule: `jev-hooks mute {decision_id}`.)"
    )
    return f"{opening}\n\n{listing(claims)}\n\n{closing}\n{footer}"


def still_unverified(claims: list[CheckedClaim], decision_id: str) -> str:
    quoted = "; ".join(f'"{one_line(claim.text, 100)}"' for claim in claims[:3])
    return f"jev-hooks: this answer stands unverified: {quoted} Details: `jev-hooks why {decision_id}`."


def warning(claims: list[CheckedClaim], decision_id: str) -> str:
    opening = f"jev-hooks: what was read and run does not back {plural(len(claims), 'claim')} in this answer."
    return f"{opening}\n{listing(claims)}\nIf that is wrong, mute its rule with `jev-hooks mute {decision_id}`."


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
