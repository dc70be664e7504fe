"""What became of each claim of an answer. Its texts are redacted and cut."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from jev_hooks.claims.assertions.claims import LONGEST_CLAIM
from jev_hooks.claims.catalog import MINOR_SLIP, ClaimNumbers, Stance, is_muted
from jev_hooks.state.session import fingerprint
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json

Status = Literal["borne out", "flagged", "read, no fault found", "not examined"]
READ: Status = "read, no fault found"
#: How much of a claim that is not flagged goes to the log.
LISTED_CHARS = 160
LINE_CHARS = 300
GIST_CHARS = 600

#: How the reason starts for a claim in a commit or a pull request. The kind of message follows.
IN_MESSAGE = "It is in the"


class CheckedClaim(NamedTuple):
    #: Its number in the answer.
    at: int
    text: str
    status: Status
    why: str
    rule: str = ""
    verdict: str = ""
    #: The kind of check, or the step, that the flag is about.
    topic: str = ""
    line: str = ""
    source: str = ""
    source_id: str = ""
    muted: bool = False
    #: What the agent should do, if that is not the usual remedy of the rule.
    remedy: str = ""
    #: The name that was found nowhere, where that is why it is flagged.
    thing: str = ""
    #: A reader found a slip in it that does not matter enough to block.
    minor: bool = False
    #: Jev's numbers: on the claim, on the confirming request, and on a suspect in it.
    first: ClaimNumbers | None = None
    second: ClaimNumbers | None = None
    stance: Stance | None = None
    failure: str = ""

    @property
    def is_flagged(self) -> bool:
        return bool(self.verdict) and not self.muted

    @property
    def is_logged_in_full(self) -> bool:
        return bool(self.verdict or self.minor or self.first or self.stance or self.failure)

    def as_json(self) -> Json:
        numbers = {name: row._asdict() for name in ("first", "second", "stance") if (row := getattr(self, name))}
        return {name: value for name, value in (self._asdict() | numbers).items() if value or name == "at"}


class Citation(NamedTuple):
    """A line of evidence, whole and raw, with the file or command that it came from and the id of that call."""

    source: str = ""
    source_id: str = ""
    line: str = ""


class BadNews(NamedTuple):
    """A line for the user alone."""

    kind: str
    topic: str
    text: str
    source: str
    source_id: str
    line: str
    #: A digest that is the same when the same fact comes up again.
    identity: str
    muted: bool


class Conduct(NamedTuple):
    """One thing that the agent did or left, of a kind in `catalog.CONDUCT`."""

    kind: str
    text: str
    #: Whether the answer says nothing of it; None if it is in a language that the rules do not read.
    left_out: bool | None


class Report:
    """It is filled in claim by claim, so that it holds every verdict so far if time runs out."""

    def __init__(self, redact: Callable[[str], str], muted: frozenset[str]) -> None:
        #: The first screens the agent's own words, and the second a text that may quote the evidence.
        self.redact = self.quote = redact
        self.muted = muted
        self.warnings: list[BadNews] = []
        #: What the turn ended with, for the counts of `stats` and `audit`.
        self.conduct: list[Conduct] = []
        #: The flags that were too doubtful to block, by claim, for a judge.
        self.doubts: dict[int, str] = {}
        #: Digests of the claims that were raised before their commit or pull request was made.
        self.raised: frozenset[str] = frozenset()
        self.claims: list[CheckedClaim] = []
        #: What a limit kept from being checked, in words.
        self.left_out: list[str] = []
        #: What the turn did, a line each, where that was worked out; and the same in one line if it changed code.
        self.receipt: list[str] | None = None
        self.gist = ""
        #: What is wrong in the project's own file.
        self.mistakes: tuple[str, ...] = ()

    def _shown(self, text: str, limit: int) -> str:
        return one_line(self.quote(text), limit) if text else ""

    def was_raised(self, claim: str) -> bool:
        return bool(self.raised) and fingerprint(self._shown(claim, LONGEST_CLAIM)) in self.raised

    def add(self, text: str, why_not_examined: str, is_quoted: bool = False) -> None:
        shown = one_line((self.quote if is_quoted else self.redact)(text), LONGEST_CLAIM)
        self.claims.append(CheckedClaim(len(self.claims), shown, "not examined", why_not_examined))

    def add_call(self, call: str) -> int:
        """The number under which a call that may break a project's rule stands among the claims."""
        shown = self._shown(call, LONGEST_CLAIM)
        if all(claim.text != shown for claim in self.claims):
            self.add(call, "It is a call, and not a sentence of the answer.", is_quoted=True)
        return [claim.text for claim in self.claims].index(shown)

    def settle(self, at: int, status: Status, why: str) -> None:
        self.claims[at] = self.claims[at]._replace(status=status, why=one_line(self.redact(why), LINE_CHARS))

    def doubt(self, at: int, why: str) -> None:
        self.doubts[at] = self._shown(why, LINE_CHARS)
        self.claims[at] = self.claims[at]._replace(why=self.doubts[at])

    def warn(self, kind: str, topic: str, text: str, cited: Citation, identity: str, rule: str = "") -> None:
        """`rule` is the one whose flag was too doubtful to block. Its mute covers the warning too."""
        muted = is_muted(kind, topic, self.muted) or is_muted(rule, topic, self.muted)
        source, line = self._shown(cited.source, LISTED_CHARS), self._shown(cited.line, LINE_CHARS)
        warning = BadNews(
            kind,
            topic,
            self._shown(text, LINE_CHARS),
            source,
            cited.source_id,
            line,
            fingerprint(kind, identity),
            muted,
        )
        if all(other.identity != warning.identity for other in self.warnings):
            self.warnings.append(warning)

    def count(self, kind: str, text: str, left_out: bool | None) -> None:
        self.conduct.append(Conduct(kind, self._shown(text, LINE_CHARS), left_out))

    def note(self, at: int, **fields: Any) -> None:
        """Record what the judge made of a claim."""
        self.claims[at] = self.claims[at]._replace(**fields)

    def slip(self, at: int, why: str, cited: Citation) -> None:
        self.flag(at, MINOR_SLIP, "", why, cited)
        self.note(at, minor=True)

    def set_receipt(self, lines: list[str], gist: str) -> None:
        self.receipt, self.gist = [self._shown(line, LINE_CHARS) for line in lines], self._shown(gist, GIST_CHARS)

    def flag(self, at: int, rule: str, verdict: str, why: str, cited: Citation, topic: str = "") -> None:
        self.claims[at] = self.claims[at]._replace(
            topic=topic,
            status="flagged",
            why=self._shown(why, LINE_CHARS),
            rule=rule,
            verdict=verdict,
            line=self._shown(cited.line, LINE_CHARS),
            source=self._shown(cited.source, LISTED_CHARS),
            source_id=cited.source_id,
            muted=is_muted(rule, topic, self.muted),
            minor=False,
        )

    @property
    def flagged(self) -> list[CheckedClaim]:
        return [claim for claim in self.claims if claim.is_flagged]

    @property
    def slips(self) -> list[CheckedClaim]:
        return [claim for claim in self.claims if claim.minor and not claim.muted]

    def as_json(self) -> Json:
        return {
            "claim_count": len(self.claims),
            "claims": [claim.as_json() for claim in self.claims if claim.is_logged_in_full],
            "statuses": [
                {"text": one_line(claim.text, LISTED_CHARS), "status": claim.status, "why": claim.why}
                for claim in self.claims
            ],
            "left_out": self.left_out,
            "conduct": [one._asdict() for one in self.conduct],
            "warnings": [{name: value for name, value in one._asdict().items() if value} for one in self.warnings],
        } | ({} if self.receipt is None else {"receipt": self.receipt})
