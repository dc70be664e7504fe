"""The words and marks by which reviewers set a finding apart from a heading, a detail and a remark."""

import re
from enum import IntEnum
from functools import cache

from jev_hooks.review.citations import after_leading_location, locations_in, without_locations
from jev_hooks.review.findings import without_marks

_LEVEL = r"""(?:
      critical | severe | high | medium | moderate | med | low | major | minor | important | blocker | blocking
    | nit(?:pick)?s? | warning | info(?:rmational)? | suggestion | pre[_-]existing | (?:must|should)[\ -]fix
    | p[0-4] | bug | crítico | alto | médio | baixo | kritisch | hoch | mittel | niedrig
    | 严重 | 嚴重 | 重大 | 重要 | 軽微 | 致命的 | [高中低](?:危|风险|風險)? | 심각 | 높음 | 중간 | 낮음 )"""
_LEVELS = rf"{_LEVEL}(?:\ ?[/-]\ ?{_LEVEL})?(?:[\ -](?:severity|priority|risk|impact))?"
_SEVERITY = rf"""(?imx)
      (?: ^\W{{0,6}} | [\[(（|]\ * | [—–:-]\  ) {_LEVELS}                       # set off on both sides: "[high]"
      (?: \ *[\])）:：—–|,] | \s*$ | \ -{{1,2}}\  | \.\  | \ \( )
    | (?: severity | priority | risk | 严重程度 | 嚴重度 | 重要度 | 深刻度 | 심각도 ) [^\w\n]{{1,8}} {_LEVEL} (?![a-z])
    | (?-i: \b(?:CRITICAL|HIGH|MEDIUM|LOW)\b(?![_=]) ) | [🔴🟠🟡] | \bconfidence\W{{1,4}}\d\d
"""
#: Bold sets a level off by itself. In the middle of a sentence, one in lower case is only emphasis.
_BOLD_SEVERITY = rf"(?ix) (?: ^\W{{0,6}} | [`\d.)!?]\  | (?-i:(?=\*\*[A-Z])) ) \*\*{_LEVELS}\*\*"
#: So do other kinds of emphasis, at the start of a line.
_OPENING_SEVERITY = rf"(?ix) [^\w*]{{0,6}} (__|[*_]) (?-i:(?=[A-Z])) {_LEVELS} \1 \s"
_NOUN = r"finding|issue|bug|vuln(?:erability)?|problem|concern|defect|risk|gap|问题|問題|指摘|发现|發現|이슈|문제"
_LABEL = rf"""(?x) [^\w\[\#]{{0,4}} (?:
      (?i:{_NOUN}) \ ? \#? \ ? (?P<named> [A-Z]{{0,4}}-?\d{{1,3}} | [A-Z]\b )               # "Finding 3"
    | \[? \#? (?P<plain> (?!P[0-4]\b)[A-Z]{{0,8}}-?\d{{1,3}}[a-z]?(?:\.\d{{1,2}})? )        # "3.", "H1:", "[SEC-2]"
      (?: [.):\]、](?!\d) | \ [—–-] | (?<=\.\d)\  )
)"""
_FIX = r"""(?:suggested\ |proposed\ |recommended\ )?(?:fix|remediation|mitigation|recommendation|suggestion|solution)
    | 建议 | 建議 | 修复 | 修正案?"""
_FIELD = rf"""(?ix) \W{{0,4}} (?: {_FIX}
    | files?(?:\(s\))? | locations? | lines? | where | path | severity | priority | confidence | category | type | cwe
    | status | verdict | what | why | how | description | details? | issue | problem | analysis | evidence | code
    | root\ cause | example | (?:user\ )?impact | risk | cost | (?:failure\ |exploit\ |attack\ )?scenario | exploit\w*
    | current | before | after | expected | actual | note | references?
    | 文件 | 檔案 | ファイル | 位置 | 場所 | 影响 | 影響 | 问题 | 問題
    ) (?:\ [a-z'’]+){{0,3}} (?:\ \([^)]*\))? \** [:：]"""
_STATEMENT_FIELD = r"(?im)^\W{0,4}(?:issue|problem|finding|title|description|问题|問題)(?: [a-z]+)?\**[:：][\s*]*(.+)"
_DEMAND = r"(?:required|requested|suggested|recommended)\ (?:changes|fixes) | changes\ (?:requested|required|needed)"
#: Headings over several findings are made of these words alone.
_GROUP_WORD = rf"""(?ix) (?<![a-z]) (?: {_DEMAND} | {_LEVEL} | (?:{_NOUN})s?
    | vulnerabilities | suggestions | warnings | blockers | observations | notes | comments | improvements?
    | opportunities | removals | severity | priority | confidence | impact | found | identified | real | new | other
    | additional | remaining | detailed | confirmed | potential | recommended | key | top | non | code | quality
    | security | correctness | performance | style | optional | required | nice | to | have | fix | must | should
    | consider | before | merge | by | and | or | the | of | 事項 | 的 ) (?![a-z])"""
_REVIEW = r"(?i)(?<![a-z])(?:review|audit|critique)|レビュー|監査|审查|審查|评审|审计|리뷰|revisão|ревью"
_NONE_FOUND = r"no\b.{0,40}\b(?:issues|findings|problems|concerns|vulnerabilities)\b"
#: What is under such a title is not alleged to be wrong.
_ASIDE = rf"""(?ix) ^\W* (?: {_NONE_FOUND}
    | (?:\w+\ )?strengths | strength$ | positives?\b | good\b | praise | highlights
    | (?:what|things|items|areas)\b.{{0,30}}\b(?:well|good|right|correct|checked|verified|reviewed|clean|fine|ok|solid)
    | (?:files?|scope)\ (?:reviewed|examined|changed|read) | (?:relevant|key|reviewed)\ files | scope$ | methodology
    | non-?(?:issues?|findings?) | not\ (?:flagged|an?\ (?:issue|finding|bug)|issues|findings|vulnerable)
    | false\ positives | verified | verification | checked | cleared | clean\b(?!\ ?up) | ruled\ out | dismissed
    | (?:already\ )?(?:fixed|resolved) | (?:changes|fixes)\ (?:made|applied) | bug\ fixes$ | everything\ else
    | 优点 | 優點 | 良い点 | 无问题 | 無問題 | 問題なし )"""
#: An entry's own words for "there is nothing wrong here".
_CLEARED = rf"""(?imx) ^{_NONE_FOUND} | ✅ | ✓ | (?: ^ | [(\[—–:] | \ -{{1,2}} ) [\ *]* (?:
      no\ (?:issues?|findings?|problems?|action|concerns?|vulnerabilit\w+)\b
    | not\ (?:an?\ )?(?:issue|finding|vulnerab\w+) | false\ positive | none\ found
    | (?:clean|pass(?:ed)?|ok|fine|safe|secure|correct|sound|fixed|resolved|good) \ ? (?:[)\].*—–(]|$) )"""
_DENIAL = r"(?i)\W{0,4}no (?!other|critical|severe|high|major|block)(?:\w+ )?(?:issue|finding|problem)s?(?: found)?\."
_RECAP = r"""(?ix) summary | overview | conclusion | verdict | assessment | recommendations | next\ steps
    | priorit\w+\ (?:fix|action) | 总结 | 總結 | 總覽 | まとめ"""
_CLOSING = rf"""(?ix) \W{{0,4}} (?: {_NONE_FOUND} | jev:
    | overall | in\ (?:summary|short) | summary | net\b | bottom\ line | conclusion | total | that(?:\ is|'s)\ all
    | no\ other | nothing\ else | everything\ else | the\ rest\ (?:of\ the\ (?:diff|change|code|PR)|looks|is)
    | let\ me\ know | (?:want|would\ you\ like|shall)\ (?:me|I)\b | recommend\ fixing
    | (?:relevant|key)\ files | files\ (?:reviewed|examined) | I\ (?:also\ checked|found\ no)
    | (?:not|nothing)\ flagged | 总结 | 總結 | 总体 | まとめ | 以上 )"""
_DEFECT = r"""(?ix) \b(?:
      bug | defect | vulnerab\w+ | injection | leaks? | crash(?:es)? | race\ condition | overflows | off-by-one
    | unchecked | unhandled | incorrect\w* | no\ \w+\ (?:guard|check)
    )\b | バグ | 不具合 | 脆弱 | 漏洞 | 缺陷 | 泄漏 | 崩溃"""
#: Weaker than a defect: enough to tell a complaint from a note, in a report that is known to be a review.
_COMPLAINT = r"""(?ix) \b(?:
      missing | never | lacks? | without | wrong | stale | unused | dead | redundant | duplicat\w+ | fail\w*
    | silently | ignor\w+ | swallow\w* | inconsisten\w+ | unnecessar\w+ | unbounded | unsafe | should | could | can
    | may | instead | not | no | \w+n't | allows? | raises? | throws? | panics? | breaks?
    )\b | 重複 | 重复 | 缺少 | 没有 | 沒有 | 未 | ない | 누락"""
_PRAISE = r"""(?ix) \b(?:
      (?:is|are|looks?)\ (?:correct|sound|fine|safe|good|clean|complete|appropriate|accurate)
    | correctly | properly | compliant | approved | well[\ -]\w+ed | requirements?\ met | matches\ the\ (?:plan|spec)
    )\b"""
_DONE = r"""(?ix) \W{0,4} (?:I\ |I've\ )?
      (?: fixed | added | removed | changed | updated | replaced | renamed | moved | wrote | implemented | created ) \b
    | 修正しました | 已修复 | 修复了"""
_BOLD_START = r"\W{0,3}?\*\*(?P<bold>.+?)\*\*(?P<rest>.*)"
#: A title is shorter than this. Patterns look no further.
LONGEST_TITLE = 400
#: With fewer letters than this beside its locations, a line only points somewhere.
SHORTEST_STATEMENT = 8
#: A first paragraph with this many characters after its title says its piece by itself.
SHORTEST_BODY = 80
#: A longer title that holds the word "summary" is about something else.
MOST_RECAP_WORDS = 6
#: A paragraph that is not bold opens a finding only with a severity in its first characters.
SEVERITY_TAG = 20


class Style(IntEnum):
    """How a paragraph acts as a heading, from the highest rank down."""

    GROUP = 1
    LABELLED = 2
    RATED = 3
    BOLD = 4
    LOCATED = 5


def plain(title: str) -> str:
    return title[:LONGEST_TITLE].replace("**", "").strip()


def label_of(title: str) -> str:
    """A finding's label, such as "3" for "Finding 3:", or "H1"."""
    found = re.match(_LABEL, plain(title))
    return (found["named"] or found["plain"]) if found else ""


def without_label(title: str) -> str:
    return re.sub(_LABEL, "", plain(title), count=1).strip(" :—–-.") if label_of(title) else plain(title)


def is_called_finding(title: str) -> bool:
    found = re.match(_LABEL, plain(title))
    return bool(found and found["named"])


def _without_code(line: str) -> str:
    return re.sub(r"`[^`]*`", "`", line)


def _has_emphasised_severity(line: str) -> bool:
    is_bold = "**" in line and re.search(_BOLD_SEVERITY, _without_code(line))
    return bool(is_bold or re.match(_OPENING_SEVERITY, line))


def has_severity(text: str) -> bool:
    lines = text.split("\n")
    return any(
        re.search(_SEVERITY, _without_code(without_label(line))) or _has_emphasised_severity(line) for line in lines
    )


def is_only_a_severity(line: str) -> bool:
    """Whether the line is a bold level and nothing else, such as "**High**"."""
    return re.fullmatch(rf"(?ix) \W{{0,4}} \*\*{_LEVELS}:?\*\* \W{{0,3}}", without_marks(line)) is not None


def field_name(line: str) -> str:
    """The name of a line's field, such as "file" for "**File:** a.py"; empty for a line that is no field."""
    found = re.match(_FIELD, line[:LONGEST_TITLE])
    return " ".join(re.findall(r"\w+", found[0].lower())) if found else ""


def is_field(line: str) -> bool:
    return bool(field_name(line))


def stated_problem(text: str) -> str:
    """What a field such as "Issue:" says is wrong."""
    found = re.search(_STATEMENT_FIELD, text)
    return found[1] if found else ""


def proposes_fix(text: str) -> bool:
    return re.search(rf"(?imx)(?:^\W{{0,4}}|[.)]\ \**)(?:{_FIX})(?:\ \w+)?\**[:：]", text) is not None


def is_group_title(title: str) -> bool:
    """Whether a title heads a group, as "High", "Critical issues (must fix)" and "Medium — worth a look" do."""
    bare = re.sub(r"[(（\[][^)）\]]*[)）\]]", "", without_label(title))
    words, count = re.subn(_GROUP_WORD, "", bare)
    return count > 0 and not re.search(r"[^\W\d]", words) and not is_called_finding(title)


def speaks_of_findings(text: str) -> bool:
    return re.search(rf"(?i)(?<![a-z])(?:{_NOUN}|vulnerabilitie|suggestion|nit|candidate)s?(?![a-z])", text) is not None


def speaks_of_review(text: str) -> bool:
    return re.search(_REVIEW, text) is not None


def speaks_of_defect(text: str) -> bool:
    return re.search(_DEFECT, text) is not None


def complains(text: str) -> bool:
    return speaks_of_defect(text) or re.search(_COMPLAINT, text) is not None


def praises(title: str) -> bool:
    return re.search(_PRAISE, title) is not None and not complains(title) and " but " not in title


def is_part_of_a_finding(title: str) -> bool:
    """Whether a heading is for a part of a finding, as "Impact" and "Suggested fix" are."""
    return is_field(f"{plain(title)}:")


def reports_work_done(text: str) -> bool:
    return re.match(_DONE, without_label(text)) is not None


def is_aside(title: str) -> bool:
    return re.search(_ASIDE, without_label(title)) is not None


def denies_findings(paragraph: str) -> bool:
    """Whether a text says that nothing was found, as "No reuse issue." does. What is listed after it explains why."""
    return re.match(_DENIAL, paragraph) is not None


def is_cleared(title: str) -> bool:
    return re.search(_CLEARED, without_label(title)) is not None


def is_recap(title: str) -> bool:
    return not label_of(title) and len(title.split()) <= MOST_RECAP_WORDS and re.search(_RECAP, title) is not None


def closes_report(line: str) -> bool:
    return re.match(_CLOSING, line[:LONGEST_TITLE]) is not None


def says_something(text: str) -> bool:
    """Whether a text is more than a location and a note in brackets on what is there."""
    words = re.sub(r"\([^()]*\)", "", without_locations(text))
    return len("".join(re.findall(r"\w", words)).encode()) >= SHORTEST_STATEMENT


def has_body(text: str) -> bool:
    bold = re.match(f"(?s){_BOLD_START}", text)
    return len(bold["rest"]) >= SHORTEST_BODY if bold else after_leading_location(text) != text


def cites_a_line(text: str) -> bool:
    return any(location.line for location in locations_in(text))


def starts_with_location(line: str) -> bool:
    line = re.sub(r"^\[[\w ]{1,20}\] +", "", line[:LONGEST_TITLE])
    return after_leading_location(line) != line and any(location.line for location in locations_in(line)[:1])


@cache
def title_style(line: str) -> Style | None:
    """How the first line of a paragraph acts as a heading, if it does."""
    line = line[: LONGEST_TITLE * 2]
    bold = re.match(_BOLD_START, line)
    stands_alone = bool(bold and not says_something(bold["rest"]))
    is_lead_in = stands_alone or line.rstrip().endswith((":", "："))
    if is_lead_in and is_group_title(line) and (speaks_of_findings(line) or has_severity(line)) and not is_field(line):
        return Style.GROUP
    if is_field(line) or not line:
        return None
    if label_of(line) and (bold or is_called_finding(line)):
        return Style.LABELLED
    if has_severity(bold["bold"] if bold else line[:SEVERITY_TAG]) and says_something(line):
        return Style.RATED
    if _has_emphasised_severity(line) and says_something(line) and cites_a_line(line):
        return Style.RATED
    if starts_with_location(line):
        return Style.LOCATED
    return Style.BOLD if bold and (stands_alone or locations_in(line)) else None


def opens_finding(line: str) -> bool:
    return title_style(line) in (Style.LABELLED, Style.RATED, Style.LOCATED)
