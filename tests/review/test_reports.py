import json

import pytest
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st

from jev_hooks.errors import Refusal
from jev_hooks.review.reports import document
from jev_hooks.review.reports.recognition import Purpose

REVIEWER = Purpose("general-purpose", "review the cart")
#: Each has a finding at cart.py:4 and then one at tax.py:9. What is in «» goes when the first is dropped.
SHAPES = {
    "headings with fields": """\
# Review

«## High

### 1. The total can go negative

**File:** `src/cart.py`
**Line:** 4

```python
# tax.py:1 is only named in a comment
```

#### Fix
Clamp it.

»## Low

### 2. The rate is stale
Location: tax.py#L9
""",
    "location bullets": """\
«### The total can go negative
- `cart.py:4` — where it is added up
- `cart.py:20` — where it is paid

Neither checks the sign.

**Fix:** clamp it.

»### The rate is stale
**Severity:** low. See `tax.py:9`.
""",
    "bold titles between rules": """\
Findings follow.

---

«**1. The total can go negative**

File: `cart.py`, lines 4-6

**Why it matters**

A refund is paid twice.

---

»**2. The rate is stale**
- File: `tax.py:9`

Overall it is in good shape.
""",
    "items with unindented bodies": """\
## Issues

«1. **The total can go negative** (`cart.py:4`)

Nothing clamps it:

```python
total -= discount
```

»2. **The rate is stale** (`tax.py:9`)

It is read once.
""",
    "items with children": """\
**Strengths:**
- `cart.py:1` is short, and has no dependency.

«**Critical:**
- **The total can go negative**
  - Where: `cart.py:4`
  - Fix: clamp it.

»**Minor:**
- **The rate is stale** at `tax.py:9`

Everything else is clean:
- `tax.py:2` does not leak.
""",
    "two tables": """\
«### High
| File | Line | Problem |
|---|---|---|
| cart.py | 4 | The total can go negative |

»### Low
| Location | Problem |
|---|---|
| `tax.py:9` | The rate is stale |
""",
    "an overview and the details": """\
| # | Severity | Title |
|---|---|---|
«| 1 | High | Negative total |
»| 2 | Low | Stale rate |

«## Finding 1: the total can go negative
See `cart.py:4`.

»## Finding 2: the rate is stale
See `tax.py:9`.

## Summary
«- High: negative total at `cart.py:4`
»- Low: stale rate at `tax.py:9`
""",
    "a heading for each file": """\
«### `src/cart.py`
- Line 4: the total can go negative. Fix: clamp it.

»### `src/tax.py`
- **L9** (minor): the rate is stale.
""",
    "bare lines": "«cart.py:4 — important — the total can go negative\n»tax.py:9 — nit — the rate is stale\n",
    "a paragraph each": """\
«**[High] The total can go negative** — `cart.py:4`. Nothing clamps it, so a large enough discount pays the customer.

»**[Low] The rate is stale** — `tax.py:9`. It is read once at the start, so a change in the law needs a new start.
""",
    "a location as the title": """\
«### cart.py:4
The total can go negative, which is a bug.

»### tax.py:9
The rate is never refreshed, which is a bug.
""",
    "fields with no title": """\
«File: cart.py
Line: 4
Issue: the total can go negative.
Fix: clamp it.

»File: tax.py
Line: 9
Issue: the rate is stale.
Fix: read it each day.

That is all.
""",
    "a list of fields each": """\
## Audit

«- **Location**: `cart.py:4`
- **Problem**: the total can go negative.

```python
total -= discount
```

»- **Location**: `tax.py:9`
- **Problem**: the rate is stale.
""",
    "topics, then severities": """\
«- **Money**
  - **High**
    - The total can go negative at `cart.py:4`
»- **Upkeep**
  - **Low**
    - The rate is stale at `tax.py:9`
""",
    "changes to make": """\
### Requested changes
«- [ ] `cart.py:4`: the total can go negative.
»- [ ] `tax.py:9`: the rate is stale.
""",
    "in Japanese": """\
«### 指摘 1: 合計が負になる
- ファイル: `cart.py` 4行目

»### 指摘 2: 税率が古い
- ファイル: `tax.py:9`
""",
}
FIRST, SECOND = "`cart.py:4` The total is paid out as it is", "`tax.py:9` The rate is read once."
SHAPES |= {
    "bold severity, bullets": f"«- **High** {FIRST}\n»- **Medium** {SECOND}\n",
    "other emphasis": f"«- __High__ {FIRST}\n»- *Medium* {SECOND}\n",
    "bold severity, numbers": f"## Review\n\n«1. **High** {FIRST}\n»2. **medium** {SECOND}\n",
    "bold severity, paragraphs": f"«**High** {FIRST}\n\n»**Medium** {SECOND}\n",
    "bold severity, lines": f"«**High** {FIRST}\n»**Medium** {SECOND}\n",
    "bold severity last, bullets": f"«- {FIRST} **High**\n»- {SECOND} **medium**\n",
    "bold severity last, paragraphs": f"«{FIRST} **High**\n\n»{SECOND} **Medium**\n",
    "bold severity last, lines": f"«{FIRST} **High**\n»{SECOND} **Medium**\n",
    "bold severity above": f"«**High**\n{FIRST}\n\n»**Medium**\n{SECOND}\n",
    "bold severity above, lines": f"«**High**\n{FIRST}\n»**Medium**\n{SECOND}\n",
    "bold severity apart": f"## Review\n\n«**High**\n\n{FIRST}\n\n»**Medium**\n\n{SECOND}\n\nOverall it is sound.\n",
    "bold severity above, bullets": f"«- **High**\n  {FIRST}\n»- **Medium**\n  {SECOND}\n",
}
AS_SAVED = {"plain": lambda text: text, "crlf": lambda text: text.replace("\n", "\r\n")}


def whole(shape):
    return shape.replace("«", "").replace("»", "")


def without(text, *dropped):
    report = document.read(text, REVIEWER)
    kept = [(finding, "") for at, finding in enumerate(report.findings) if at not in dropped]
    return report.rewritten(
        kept, [f"{len(dropped)} of the {len(report.findings)} findings were removed"] if dropped else []
    )


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_finding_goes_whole_and_the_rest_stays_byte_for_byte(shape, saved):
    text = saved(whole(shape))
    findings = document.read("\ufeff" + text, REVIEWER).findings
    assert [finding.location.removeprefix("src/") for finding in findings] == ["cart.py:4", "tax.py:9"]
    assert without(text) == text
    rest = "".join(piece.rpartition("»")[2] for piece in shape.split("«"))
    assert without(text, 0).startswith(saved(rest + "\n[jev: 1 of the 2 findings were removed"))


@pytest.mark.parametrize(
    ("name", "remark"),
    [
        ("bold titles between rules", "Overall it is in good shape."),
        ("items with children", "`tax.py:2` does not"),
        ("fields with no title", "That is all."),
    ],
)
def test_a_closing_remark_does_not_go_with_the_last_finding(name, remark):
    left = without(whole(SHAPES[name]), 1)
    assert remark in left
    assert "stale" not in left


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_mark_changes_nothing_else(shape):
    report = document.read(whole(shape), REVIEWER)
    marked = report.rewritten([(finding, "low") for finding in report.findings])
    assert (marked.count(" [jev: low]"), marked.replace(" [jev: low]", "")) == (2, whole(shape))
    assert [f.identity for f in document.read(marked, REVIEWER).findings] == [f.identity for f in report.findings]


@pytest.mark.parametrize("name", [name for name in SHAPES if name.startswith("bold severity")])
def test_a_bold_severity_makes_a_review_of_any_subagents_report(name):
    findings = document.read(whole(SHAPES[name]), Purpose("general-purpose", "look at the cart")).findings
    assert ["paid out" in findings[0].summary, "read once" in findings[1].summary] == [True, True]


def test_emphasis_in_a_sentence_is_no_severity():
    with pytest.raises(Refusal):
        document.read(
            "- `a.py:1` is the **important** part\n- `a.py:2` has a **low** limit", Purpose("general-purpose")
        )


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_closing_notes_are_not_read_as_findings_when_the_report_is_passed_on(shape):
    report = document.read(whole(shape), REVIEWER)
    notes = ["1 of the 3 findings were removed", 'removed pay.py:2 "HIGH: it leaks": see pay.py:3 `file.close()`']
    passed_on = document.read(report.rewritten([(finding, "") for finding in report.findings], notes), REVIEWER)
    assert [one.identity for one in passed_on.findings] == [one.identity for one in report.findings]


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "two tables"])
def test_a_finding_that_is_ranked_last_moves_to_the_end_whole(name):
    report = document.read(whole(SHAPES[name]), REVIEWER)
    first, second = report.findings
    before, _, moved = report.rewritten([(second, ""), (first, "low")], last=[first]).partition(
        "[jev: moved to the end"
    )
    assert (second.raw in before, first.raw in before) == (True, False)
    assert moved.replace(" [jev: low]", "").split() == [",", "at", f"{first.location}]", *first.raw.split()]
    assert report.rewritten([(first, ""), (second, "")], last=[second]) == report.text


def entry(line):
    return f'{{"file":"a.py", "line":{line},   "summary":"caf\\u00e9 {line}"}}'


def test_every_json_list_is_edited_in_place():
    text = f"High:\n```json\n[{entry(1)},\n {entry(2)}]\n```\nLow:\n\n[ {entry(3)} ]\nDone."
    assert without(text, 0, 2).startswith(f"High:\n```json\n[{entry(2)}]\n```\nLow:\n\n[]\nDone.\n\n[jev: 2 of the 3")


@pytest.mark.parametrize(("title", "location"), [("Result", "a.py:1"), ("Finding 1: it leaks", "b.py:3")])
def test_json_is_the_list_unless_it_is_inside_a_plain_finding(title, location):
    text = f"## {title}\nThe handle at `b.py:3` is never closed.\n```json\n[{entry(1)}]\n```"
    assert [finding.location for finding in document.read(text, REVIEWER).findings] == [location]


def test_a_report_that_is_only_json_stays_json_and_its_total_gets_a_word():
    assert without(f"[{entry(1)}, {entry(2)}]", 0) == f"[{entry(2)}]"
    left = json.loads(without(f'{{"total": 2, "issues": {{"high": [{entry(1)}], "low": [{entry(2)}]}}}}', 0))
    assert (left["total"], left["issues"]["high"]) == (2, [])
    assert left["jev"].startswith("1 of the 2 findings were removed")


@pytest.mark.parametrize(
    ("text", "purpose"),
    [
        ("## Review of a.py\n\n### Strengths\n- `a.py:1` never blocks.\n\n### Issues\nNone.", REVIEWER),
        ("## Findings\n\nNo issues found.\n\n1. `a.py:3` does not duplicate anything.", REVIEWER),
        ("1. `a.py:3` correctly closes the file.\n2. `a.py:9` is correct.", REVIEWER),
        ("### Finding 1: the handle leaks\n`a.py:3`\n\n**Verdict:** false positive", REVIEWER),
        ("```\na.py:1 — high — an example of the format\n```", REVIEWER),
        ("- `a.py:1` — high: logs each leak", Purpose("Explore", "explore the audit log")),
        ("1. `a.py:1` — high: split it", Purpose("general-purpose", "fix review issues")),
        ("Implemented it.\n\n- `a.py:1` — the leak is gone", Purpose("general-purpose", "task 3")),
        ("- `a.py:1` — this is where the bug was", Purpose("", "why did it crash?", in_main_thread=True)),
    ],
)
def test_what_alleges_nothing_is_left_alone(text, purpose):
    with pytest.raises(Refusal):
        document.read(text, purpose)


LINES = sorted({line for shape in SHAPES.values() for line in whole(shape).split("\n")} | {f"[{entry(1)}]", "-", "#"})


@settings(max_examples=400)
@given(st.lists(st.sampled_from(LINES) | st.sampled_from(["", "\r", "> a", "    a"]), max_size=14), st.randoms())
def test_no_finding_is_ever_damaged_by_the_removal_of_others(lines, random):
    """If every text were refused, no example would be left, and the test would fail."""
    try:
        report = document.read("\n".join(lines), REVIEWER)
    except Refusal:
        reject()
    assume(report.findings)
    kept = [finding for finding in report.findings if random.random() < 0.5]
    left = report.rewritten([(finding, "") for finding in kept])
    assert all((finding.raw if isinstance(finding.raw, str) else entry(1)) in left for finding in kept)
