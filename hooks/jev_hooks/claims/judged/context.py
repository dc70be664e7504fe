"""What any judge works from: the claims that the rules left, the suspects, and the evidence."""

from collections import defaultdict

from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.assertions.model import Finished, Passed, StepDone
from jev_hooks.claims.assertions.tokens import file_named
from jev_hooks.claims.catalog import JUDGE_RULES
from jev_hooks.claims.engine import Engine
from jev_hooks.claims.judged.doubts import doubts
from jev_hooks.claims.judged.line_numbers import doubtful_lines
from jev_hooks.claims.judged.passages import Passage, Pool
from jev_hooks.claims.judged.retrieval import Index, Search
from jev_hooks.claims.judged.suspects import Suspect, absences
from jev_hooks.claims.ledger.effects import Changed
from jev_hooks.claims.ledger.failures import kinds_meant, runs_on_work
from jev_hooks.claims.policy import Policy
from jev_hooks.claims.report import Report
from jev_hooks.judges.gate import Judge
from jev_hooks.privacy.screen import Screen
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.lexicon import tags_of
from jev_hooks.text.terms import terms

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


class JudgeContext:
    def __init__(self, engine: Engine, screen: Screen, policy: Policy, report: Report, judge: Judge) -> None:
        self.statement, self.ledger = engine.statement, engine.ledger
        self.screen, self.policy, self.redact = screen, policy, screen.redact
        conversation = self.ledger.conversation
        # A project's rule may forbid any words, however little they assert.
        numbers = [at for at, claim in enumerate(self.statement.claims) if policy.rules or worth_judging(claim)]
        numbers = [at for at in numbers if not report.claims[at].verdict]
        if (extra := len(numbers[MOST_JUDGED:])) and not judge.is_reader:
            report.left_out.append(f"{plural(extra, 'claim')} past the first {MOST_JUDGED} did not go to the judge")
        #: By their numbers in the answer.
        self.claims = {at: self.statement.claims[at] for at in numbers[:MOST_JUDGED]}
        self.suspects: dict[int, list[Suspect]] = defaultdict(list)
        for suspect in [] if conversation.lags else self._suspects(report, judge):
            if suspect.absent not in policy.known:
                self.suspects[suspect.at].append(suspect._replace(fact=screen.quoted(suspect.fact)))
        self.doubts = [one._replace(fact=one_line(screen.quoted(one.fact), FACT_CHARS)) for one in doubts(self.ledger)]
        self.pool = pool = Pool(screen, self.ledger.project)
        self.index = Index(pool.passages)
        saw_picture = any(event.unreadable and event.turn <= 1 for event in conversation.events)
        #: Nothing that could bear a claim out was withheld, unreadable or past a limit.
        self.is_complete = pool.is_complete and conversation.whole and not (saw_picture or conversation.lags)

    def _suspects(self, report: Report, judge: Judge) -> list[Suspect]:
        suspects = doubtful_lines(self.claims, self.ledger, self.screen.conversation.calls)
        suspects += [Suspect(at, JUDGE_RULES["UNSUPPORTED"], why) for at, why in report.doubts.items()]
        try:
            return suspects + absences(self.claims, self.ledger, judge.config.home, judge.deadline)
        except OSError:  # TimeoutError is one.
            report.left_out.append("the search for unknown names did not finish")
            return suspects

    def facts_on(self, at: int) -> list[str]:
        """What code knows that bears on a claim, and that no passage says."""
        tags = tags_of(self.statement.claims[at].tokens)
        about_turn = [doubt.fact for doubt in self.doubts if not doubt.tags or doubt.tags & tags]
        return [suspect.fact for suspect in self.suspects.get(at, ()) if not suspect.absent] + about_turn[:MOST_FACTS]

    def search(self, at: int) -> Search:
        claims = self.statement.claims
        return Search(self.index, claims[at], " ".join(claim.text for claim in claims[max(0, at - 1) : at + 2]))

    def _ends_of(self, at: int) -> list[Passage]:
        """The last passage of what the call with this number printed."""
        own = [one for one in self.index.passages if one.source.number == at and one.source.role == "output"]
        return own[-1:]

    def pinned(self, at: int) -> list[Passage]:
        """What bears on a claim whatever its words: the runs, steps and edits of the kinds that it speaks of."""
        ledger, numbers = self.ledger, []
        for assertion in self.statement.assertions[at]:
            if isinstance(assertion, Passed):
                numbers += [
                    run.at[0]
                    for kind in kinds_meant(assertion.kind)
                    for run in runs_on_work(kind, ledger)[-PINNED_CALLS:]
                ]
            elif isinstance(assertion, StepDone):
                numbers += [did.at[0] for did in ledger.steps(assertion.step)[-1:]]
        if any(file_named(token.text) for token in self.statement.claims[at].tokens):
            latest = {change.path: change.at[0] for change in ledger.recent(Changed)}
            numbers += list(latest.values())[-PINNED_FILES:]
        ends = [passage for number in dict.fromkeys(numbers) for passage in self._ends_of(number)]
        is_finishing = any(isinstance(assertion, Finished) for assertion in self.statement.assertions[at])
        return self._request_and_edits() + ends if is_finishing else ends

    def _request_and_edits(self) -> list[Passage]:
        """How the user's request starts, and how each of this turn's edits does."""
        starts = [one for one in self.index.passages if not one.source.event.turn and one.order <= 1]
        edits = [one for one in starts if one.source.role == "written" and not one.order]
        return [one for one in starts if one.source.role == "user"] + edits
