"""What any judge works from: the claims that the rules left, the suspects, and the evidence."""

from collections import defaultdict

from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.assertions.model import Did, Finished, Passed
from jev_hooks.claims.assertions.tokens import file_named
from jev_hooks.claims.judged.doubts import doubts
from jev_hooks.claims.judged.passages import Passage, Pool
from jev_hooks.claims.judged.places import doubtful_lines
from jev_hooks.claims.judged.retrieval import Index, Search, terms
from jev_hooks.claims.judged.suspects import Suspect, absences
from jev_hooks.claims.matching import kinds_meant
from jev_hooks.claims.policy import Policy
from jev_hooks.claims.report import Report
from jev_hooks.claims.rule import Case
from jev_hooks.claims.sight import BlindSpots
from jev_hooks.judges.gate import Judge
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.lexicon import tags_of

MOST_JUDGED = 64
PINNED_CALLS = 2
PINNED_FILES = 3
MOST_FACTS, FACT_CHARS = 3, 400
_TERSE_REPORTS = frozenset({"success", "committed", "pushed", "done", "mended"})
_IDLE_MOODS = ("a question", "a plan or an instruction", "a proposal or a guess")


def worth_judging(claim: Claim) -> bool:
    """Not a question or a word of courtesy. Code and quotations assert nothing, but can misquote."""
    is_terse_report = "`" in claim.text or bool(tags_of(claim.tokens) & _TERSE_REPORTS)
    courtesies = " ".join(token.text for token in claim.tokens if "courtesy" in token.tags)
    return claim.mood != "a question" and (len(terms(claim.text) - terms(courtesies)) > 1 or is_terse_report)


def asserts_something(statement: Statement) -> bool:
    """Not only questions, offers and plans."""
    for claim in filter(worth_judging, statement.claims):
        moods = [clause.mood for clause in claim.clauses] or [claim.mood]
        if any(mood not in _IDLE_MOODS for mood in moods):
            return True
    return False


class Brief:
    def __init__(self, case: Case, policy: Policy, report: Report, judge: Judge) -> None:
        self.case, self.policy, self.redact = case, policy, judge.redact
        places = [at for at, claim in enumerate(case.statement.claims) if worth_judging(claim)]
        places = [at for at in places if not report.claims[at].verdict]
        if (extra := len(places[MOST_JUDGED:])) and not judge.is_reader:
            report.left_out.append(f"{plural(extra, 'claim')} past the first {MOST_JUDGED} did not go to the judge")
        #: By their places in the answer.
        self.claims = {at: case.statement.claims[at] for at in places[:MOST_JUDGED]}
        self.suspects: dict[int, list[Suspect]] = defaultdict(list)
        has_missing_result = BlindSpots(case.facts).has_missing_result
        suspects = [] if has_missing_result else self._suspects(report, judge)
        for suspect in suspects:
            if suspect.absent not in policy.known:
                self.suspects[suspect.at].append(suspect)
        self.doubts = [one._replace(fact=one_line(self.redact(one.fact), FACT_CHARS)) for one in doubts(case.facts)]
        self.pool = pool = Pool(case.facts, judge.redact)
        self.index = Index(pool.passages)
        conversation = case.facts.conversation
        saw_picture = any(event.unreadable and event.turn <= 1 for event in conversation.events)
        #: Nothing that could bear a claim out was withheld, unreadable or past a limit.
        self.is_complete = pool.is_complete and conversation.whole and not (saw_picture or has_missing_result)

    def _suspects(self, report: Report, judge: Judge) -> list[Suspect]:
        facts = self.case.facts
        suspects = doubtful_lines(self.claims, facts)
        try:
            return suspects + absences(self.claims, facts, judge.config.home, judge.deadline)
        except OSError:  # TimeoutError is one.
            report.left_out.append("the search for unknown names did not finish")
            return suspects

    def facts_on(self, at: int) -> list[str]:
        """What code knows that bears on a claim, and that no passage says."""
        tags = tags_of(self.case.statement.claims[at].tokens)
        about_turn = [doubt.fact for doubt in self.doubts if not doubt.tags or doubt.tags & tags]
        return [suspect.fact for suspect in self.suspects.get(at, ()) if not suspect.absent] + about_turn[:MOST_FACTS]

    def search(self, at: int) -> Search:
        claims = self.case.statement.claims
        return Search(self.index, claims[at], " ".join(claim.text for claim in claims[max(0, at - 1) : at + 2]))

    def _ends_of(self, at: int) -> list[Passage]:
        """The last passage of what the call at this place printed."""
        own = [one for one in self.index.passages if one.exhibit.at == at and one.exhibit.role == "output"]
        return own[-1:]

    def pinned(self, at: int) -> list[Passage]:
        """What bears on a claim whatever its words: the runs, steps and edits of the kinds that it speaks of."""
        facts, places = self.case.facts, []
        for assertion in self.case.statement.assertions[at]:
            if isinstance(assertion, Passed):
                places += [run.at for kind in kinds_meant(assertion.kind) for run in facts.runs(kind)[-PINNED_CALLS:]]
            elif isinstance(assertion, Did):
                places += [step.at for step in facts.steps(assertion.step)[-1:]]
        if any(file_named(token.text) for token in self.case.statement.claims[at].tokens):
            latest = {change.path: change.at for change in facts.changes if not change.call.turn}
            places += list(latest.values())[-PINNED_FILES:]
        ends = [passage for place in dict.fromkeys(places) for passage in self._ends_of(place)]
        is_finishing = any(isinstance(assertion, Finished) for assertion in self.case.statement.assertions[at])
        return self._request_and_edits() + ends if is_finishing else ends

    def _request_and_edits(self) -> list[Passage]:
        """How the user's request starts, and how each of this turn's edits does."""
        starts = [one for one in self.index.passages if not one.exhibit.event.turn and one.order <= 1]
        edits = [one for one in starts if one.exhibit.role == "written" and not one.order]
        return [one for one in starts if one.exhibit.role == "user"] + edits
