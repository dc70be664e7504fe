"""The claim check from end to end: answer and conversation in, findings out."""

import os
import time
from itertools import islice
from typing import NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.claims.catalog import Numbers, Thresholds
from jev_hooks.claims.evidence import Evidence
from jev_hooks.claims.rules import NEED_ONLY_THE_END, QUOTE_SUMMARIES, RULES
from jev_hooks.claims.rules.base import Case, Flag
from jev_hooks.claims.sentences import LONGEST_CLAIM, MAX_CLAIMS, Claim, split_claims
from jev_hooks.judges.gate import Judge
from jev_hooks.settings.config import Config
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import Json
from jev_hooks.transcript.model import Conversation

#: Seconds for proving that names are absent from older evidence and from the project.
SEARCH_SECONDS = 1.0
#: A claim shows one flag. A few more are kept, in case the first is about a name that turns up after all.
FLAGS_A_RULE = 4
RULE_NAMES = (*RULES, *catalog.JUDGE_RULES.values())


class Finding(NamedTuple):
    """What became of one claim. Its texts are redacted and cut."""

    text: str
    rule: str = ""
    verdict: str = ""
    why: str = ""
    line: str = ""
    source: str = ""
    source_id: str = ""
    muted: bool = False
    first: Numbers | None = None
    second: Numbers | None = None
    failure: str = ""

    def as_json(self) -> Json:
        numbers = {"first": self.first and self.first._asdict(), "second": self.second and self.second._asdict()}
        return {name: value for name, value in (self._asdict() | numbers).items() if value}


class Report(NamedTuple):
    claims: int
    #: The claims that were flagged or judged.
    findings: list[Finding]
    left_out: list[str]

    @property
    def flagged(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict and not finding.muted]


class Options(NamedTuple):
    thresholds: Thresholds
    muted: frozenset[str]
    turns: int
    #: Our own files, which quote answers.
    home: str


def options(config: Config) -> Options:
    muted = frozenset(catalog.MUTE.raw(config).lower().replace(",", " ").replace("_", "-").split())
    return Options(catalog.thresholds(config), muted, catalog.MAX_TURNS_BACK.of(config) + 1, config.home)


def _proven(words: set[str], conversation: Conversation, project: str, home: str, deadline: float) -> set[str]:
    """Those of the words that are in no older evidence and not in the project. Raises TimeoutError if in doubt."""
    from jev_hooks.transcript.history import never_seen
    from jev_hooks.transcript.reader import side_folder
    from jev_hooks.workspace.search import not_in_project

    words = never_seen(conversation, words, deadline)
    if words and os.path.isdir(project):
        return not_in_project(project, words, deadline, (home, conversation.path, side_folder(conversation.path)))
    return words


def _exact(
    case: Case, project: str, chosen: Options, deadline: float, left_out: list[str]
) -> dict[int, tuple[str, Flag]]:
    """The flag of each claim that has one, by the claim's place. A muted rule gives way to any other."""
    evidence, conversation = case.evidence, case.evidence.conversation
    if evidence.has_holes:
        left_out.append("the exact checks, since a result of this turn could not be read")
        return {}
    # Where a turn is longer than the window, only what the newest rows show can be held against the answer.
    rules = {name: rule for name, rule in RULES.items() if not conversation.turn_cut or name in NEED_ONLY_THE_END}
    flags = [
        (at, name, flag)
        for at, claim in enumerate(case.claims)
        for name, rule in rules.items()
        for flag in islice(rule(claim, case), FLAGS_A_RULE)
    ]
    absent = {word for _, _, flag in flags for word in flag.absent}
    if absent:
        try:
            absent = _proven(
                absent,
                conversation,
                project,
                chosen.home,
                min(deadline, time.monotonic() + SEARCH_SECONDS),
            )
        except OSError:  # TimeoutError is one.
            left_out.append("the search for unknown names did not finish")
            absent = set()
    found: dict[int, tuple[str, Flag]] = {}
    for at, name, flag in sorted(flags, key=lambda entry: entry[1] in chosen.muted):
        if absent.issuperset(flag.absent):
            found.setdefault(at, (name, flag))
    return found


def _finding(claim: Claim, rule: str, flag: Flag | None, judge: Judge, chosen: Options) -> Finding:
    text = one_line(judge.redact(claim.text), LONGEST_CLAIM)
    if flag is None:
        return Finding(text)
    why, line, source = (
        one_line(judge.redact(part), size) for part, size in ((flag.why, 300), (flag.line, 300), (flag.source, 160))
    )
    return Finding(text, rule, flag.verdict, why, line, source, flag.source_id, rule in chosen.muted)


def _without_secret_line(flag: Flag, conversation: Conversation) -> Flag:
    """A line of a secret file can refute a claim, but is not shown."""
    from jev_hooks.transcript import withheld

    origins = (event for event in conversation.events if event.id == flag.source_id)
    secret = any(map(withheld.is_secret, origins)) or withheld.split_secret_lines(flag.line)[1]
    return flag._replace(line="") if secret else flag


def _by_judge(
    claims: dict[int, Claim], evidence: Evidence, judge: Judge, chosen: Options, left_out: list[str]
) -> dict[int, Finding]:
    from jev_hooks.claims import judging

    places = [at for at, claim in claims.items() if judging.worth_judging(claim)]
    if extra := len(places[judging.MOST_JUDGED :]):
        left_out.append(f"{plural(extra, 'claim')} past the first {judging.MOST_JUDGED} did not go to the judge")
        del places[judging.MOST_JUDGED :]
    if not places:
        return {}
    findings = {}
    for at, one in zip(
        places, judging.judge_claims([claims[at] for at in places], evidence, judge, chosen.thresholds), strict=True
    ):
        finding = _finding(claims[at], catalog.JUDGE_RULES.get(one.verdict, ""), one.flag, judge, chosen)
        findings[at] = finding._replace(first=one.first, second=one.second, failure=one.failure)
    return findings


def check(answer: str, conversation: Conversation, project: str, judge: Judge, chosen: Options) -> Report:
    claims, too_many = split_claims(answer)
    left_out = list(conversation.gaps)
    if too_many:
        left_out.append(f"{plural(too_many, 'claim')} past the first {MAX_CLAIMS} or over {LONGEST_CLAIM} characters")
    if conversation.start:
        this_turn = ", with part of this turn" if conversation.turn_cut else ""
        left_out.append(f"the first {conversation.start} bytes of the transcript{this_turn}")
    evidence = Evidence(conversation, project)
    exact = _exact(Case(claims, evidence), project, chosen, judge.deadline, left_out)
    if exact or not judge.why_off():  # Otherwise no text is logged or sent, and the import is saved.
        from jev_hooks.transcript import withheld

        judge.redact.learn(withheld.secret_values(conversation))
    findings = {
        at: _finding(
            claims[at],
            rule,
            flag if rule in QUOTE_SUMMARIES else _without_secret_line(flag, conversation),
            judge,
            chosen,
        )
        for at, (rule, flag) in exact.items()
    }
    if not judge.why_off():
        rest = {at: claim for at, claim in enumerate(claims) if at not in exact}
        findings |= _by_judge(rest, evidence, judge, chosen, left_out)
    return Report(len(claims), [findings[at] for at in sorted(findings)], left_out)
