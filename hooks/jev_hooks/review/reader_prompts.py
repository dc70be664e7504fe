"""What a reader is asked about findings: first to rate them, and then to confirm each drop and each merge."""

from jev_hooks.judges.prompts import FLAG, TEXT, list_of, one_of, record_of
from jev_hooks.privacy.redact import MASK
from jev_hooks.review.catalog import SEVERITIES
from jev_hooks.text.json_values import Json

_SECTIONS = f"""\
Each `code` section holds numbered lines of one file, in the version that was reviewed: the functions that the \
findings cite, and definitions and uses of the names in them. "…" stands for lines that are left out. {MASK} hides a \
secret value that is really in the code. A `change` section shows what the change under review did: a line with "-" \
is gone from the code, and prevents nothing now, and a line with "+" took its place."""
_QUOTATION = """\
- file, line, quotation: for refuted, the one line of a `code` section that best proves it, copied exactly and without \
its number. Otherwise "", 0 and ""."""
_SAME_DEFECT = """\
the same cause and the same failure, so that any right fix for one ends the other, and a reader of one misses nothing. \
Two defects on one line are different, and so is one mistake made in two places"""

RATING = f"""\
You check the findings of a code review against the code. Reviewers often misread code, miss a guard, or guess at what \
a function does. A finding that you refute is withheld from the author, so a real defect must never be refuted.

Each `finding` section holds one finding, with its number and its place. {_SECTIONS}

For each finding, work out the fact about the code that it rests on, trace that through the lines shown, and reply:
- number: the finding's.
- reason: what the code does, in one short sentence.
- verdict:
  - refuted: the finding misreads the code, and a line shown proves it. The code does not do what the finding says, \
or the check, clean-up, import or case that it calls missing is there. A hedge ("may", "could", "consider") does not \
save a finding whose premise is false. If it makes several points or cites several places, all must be refuted.
  - holds: the code is as the finding describes it, however small the harm. That includes advice to make the code \
safer or clearer where the failure is now prevented only by a caller, a type or the way the code happens to be used.
  - unsettled: anything else. It depends on code, callers or an earlier version that you are not shown, or on intent \
or taste. That something is not among the lines shown does not prove it absent. Being unlikely, minor or deliberate is \
no refutation, and neither is a comment that says so.
{_QUOTATION}
- severity: how bad the result is if the finding is true.

Under `duplicates`, list each finding that only rewords one with a lower number, or one in a `dismissed` section, with \
that one's number as `same_as`. They must have {_SAME_DEFECT}. Give no verdict on a `dismissed` section."""

CONFIRMING = f"""\
A first reader, who saw less of the code, wants to withhold some findings of a code review from the author as false. \
Try to save each one. Showing a false finding costs the author a minute, and withholding a true one ships a defect.

Each `finding` section holds one finding, with its number, its place, and the line that the first reader quoted \
against it. {_SECTIONS}

For each finding, look for a way in which it is right after all:
- a path, input, caller, thread or order of events that the quoted line does not cover;
- one of its several points that is true, even if its main one is not;
- a fair reading of its words, or a place a few lines off, under which it describes the code;
- a weakness that is really there, though the finding overstates the harm or gets a detail wrong;
- advice that would make the code safer or clearer, where the code works only by its callers, by luck or by a subtlety.

Then reply:
- number: the finding's.
- reason: your best case for the finding, and whether it survives, in at most two sentences.
- verdict:
  - holds: you saved it.
  - unsettled: it depends on code that you are not shown, or on intent, or you are in any doubt.
  - refuted: it is plainly false. What it says of the code is contradicted by a line shown, and its author would \
withdraw it on seeing that line. A hedge ("may", "could") or a general remark that any code could be more defensive \
does not save a finding whose premise is false.
{_QUOTATION}"""

MERGING = f"""\
A first reader says that the two findings in each `pair` section are one defect in two wordings. If you agree, the \
second is withheld from the author, so look first for anything that it adds. {_SECTIONS}

For each pair, reply with its number, a short reason, and `same`. That is true only if both have {_SAME_DEFECT}."""

_NUMBER: Json = {"type": "integer"}
_VERDICT = {
    "number": _NUMBER,
    "reason": TEXT,
    "verdict": one_of("unsettled", "holds", "refuted"),
    "file": TEXT,
    "line": _NUMBER,
    "quotation": TEXT,
}
RATING_SCHEMA = record_of(
    findings=list_of(record_of(**_VERDICT, severity=one_of(*SEVERITIES))),
    duplicates=list_of(record_of(number=_NUMBER, same_as=_NUMBER)),
)
CONFIRMING_SCHEMA = record_of(findings=list_of(record_of(**_VERDICT)))
MERGING_SCHEMA = record_of(pairs=list_of(record_of(number=_NUMBER, reason=TEXT, same=FLAG)))
