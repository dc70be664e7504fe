"""What the agent and the user are told."""

from jev_hooks.claims.check import Finding
from jev_hooks.text.display import one_line, plural

MOST_LISTED = 12
WHOLE_ANSWER = (
    "Your next message replaces your answer, so give the whole answer again, corrected, in its original format. "
    "Do not mention this check."
)


def listing(findings: list[Finding]) -> str:
    lines = []
    for finding in findings[:MOST_LISTED]:
        lines += [f'- [{finding.verdict}] "{finding.text}"', f"  {finding.why} (rule: {finding.rule})"]
        if finding.source:
            lines.append(f"  {finding.source}: {finding.line}" if finding.line else f"  {finding.source}")
    if more := len(findings[MOST_LISTED:]):
        lines.append(f"…and {more} more.")
    return "\n".join(lines)


def block(findings: list[Finding], decision_id: str, headless: bool) -> str:
    opening = f"jev-hooks: what you read and ran does not back {plural(len(findings), 'claim')} in your answer."
    request = "Verify each one now, correct it, or mark it as an assumption."
    closing = f"{request} {WHOLE_ANSWER}" if headless else request
    footer = f"(Decision {decision_id}. The user can silence a rule with JEV_MUTE.)"
    return f"{opening}\n\n{listing(findings)}\n\n{closing}\n{footer}"


def still_unverified(findings: list[Finding], decision_id: str) -> str:
    quoted = "; ".join(f'"{one_line(finding.text, 100)}"' for finding in findings[:3])
    return f"jev-hooks: this answer stands unverified: {quoted} Details: `jev-hooks why {decision_id}`."


def check_failed(cause: str, decision_id: str, headless: bool) -> str:
    text = (
        f"jev-hooks: the claim check failed ({cause}), and JEV_FAIL_CLOSED is on. Check your answer yourself against "
        f"what you read and ran, and tell the user what is unverified. (Decision {decision_id}.)"
    )
    return f"{text} Give the whole answer again, in its original format." if headless else text
