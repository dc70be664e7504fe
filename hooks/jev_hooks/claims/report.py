"""What became of each claim of an answer. Its texts are redacted and cut."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from jev_hooks.claims.assertions.claims import LONGEST_CLAIM
from jev_hooks.claims.catalog import MINOR_SLIP, Numbers, Stance
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json

Status = Literal["borne out", "flagged", "not examined"]
#: How much of a claim that is not flagged goes to the log.
LISTED_CHARS = 160
LINE_CHARS = 300


class CheckedClaim(NamedTuple):
    #: Its place in the answer.
    at: int
    text: str
    status: Status
    why: str
    rule: str = ""
    verdict: str = ""
    line: str = ""
    source: str = ""
    source_id: str = ""
    muted: bool = False
    #: The name that was found nowhere, where that is why it is flagged.
    thing: str = ""
    #: A reader found a slip in it that does not matter enough to block.
    minor: bool = False
    #: Jev's numbers: on the claim, on the confirming request, and on a suspect in it.
    first: Numbers | None = None
    second: Numbers | None = None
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


class Report:
    """It is filled in claim by claim, so that it holds every verdict so far if time runs out."""

    def __init__(self, redact: Callable[[str], str], muted: frozenset[str]) -> None:
        self.redact, self.muted = redact, muted
        self.claims: list[CheckedClaim] = []
        #: What a limit kept from being checked, in words.
        self.left_out: list[str] = []
        #: What the turn did, a line each, where that was worked out; and the same in one line if it changed code.
        self.receipt: list[str] | None = None
        self.gist = ""
        #: What is wrong in the project's own file.
        self.mistakes: tuple[str, ...] = ()

    def _shown(self, text: str, limit: int) -> str:
        return one_line(self.redact(text), limit)

    def add(self, text: str, why_not_examined: str) -> None:
        shown = self._shown(text, LONGEST_CLAIM)
        self.claims.append(CheckedClaim(len(self.claims), shown, "not examined", why_not_examined))

    def settle(self, at: int, status: Status, why: str) -> None:
        self.claims[at] = self.claims[at]._replace(status=status, why=self._shown(why, LINE_CHARS))

    def note(self, at: int, **fields: Any) -> None:
        """Record what the judge made of a claim."""
        self.claims[at] = self.claims[at]._replace(**fields)

    def slip(self, at: int, why: str, cited: Citation) -> None:
        self.flag(at, MINOR_SLIP, "", why, cited)
        self.note(at, minor=True)

    def redact_with(self, redact: Callable[[str], str]) -> None:
        """From now on, and once more for what it already holds."""
        self.redact = redact
        self.claims = [
            one._replace(text=redact(one.text), why=redact(one.why), line=redact(one.line), source=redact(one.source))
            for one in self.claims
        ]

    def set_receipt(self, lines: list[str], gist: str) -> None:
        self.receipt, self.gist = [self._shown(line, LINE_CHARS) for line in lines], gist

    def flag(self, at: int, rule: str, verdict: str, why: str, cited: Citation) -> None:
        self.claims[at] = self.claims[at]._replace(
            status="flagged",
            why=self._shown(why, LINE_CHARS),
            rule=rule,
            verdict=verdict,
            line=self._shown(cited.line, LINE_CHARS),
            source=self._shown(cited.source, LISTED_CHARS),
            source_id=cited.source_id,
            muted=rule in self.muted,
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
        } | ({} if self.receipt is None else {"receipt": self.receipt})
