"""What is left of a review once it is rated."""

from typing import NamedTuple

from jev_hooks.review.findings import Finding, as_note
from jev_hooks.review.rated import Rated


class Filtered(NamedTuple):
    given: list[Finding]
    rated: list[Rated]
    #: `filter`, or `annotate`, in which only exact duplicates go.
    mode: str
    has_judge: bool

    @property
    def kept(self) -> list[tuple[Finding, str]]:
        """The findings to deliver, ranked, each with the mark that it does not carry yet."""
        marked = ((one.finding, one.mark(self.has_judge)) for one in self.rated if not one.is_removed(self.mode))
        return [(finding, "" if as_note(mark) in finding.text else mark) for finding, mark in marked]

    @property
    def dismissed(self) -> list[Finding]:
        return [one.finding for one in self.rated if one.is_dismissed]

    @property
    def removed(self) -> list[Rated]:
        return [one for one in self.rated if one.is_removed(self.mode)]

    @property
    def withheld(self) -> list[Rated]:
        """The removed findings whose words are delivered nowhere, as those of an exact duplicate are."""
        return [one for one in self.removed if not one.is_exact_duplicate]

    @property
    def is_changed(self) -> bool:
        return self.kept != [(finding, "") for finding in self.given]

    @property
    def is_worth_a_model_call(self) -> bool:
        """Whether a finding goes, is dismissed, or was marked or moved by the judge. "Not rated" is not enough."""
        settled = [one.finding for one in self.rated if one.verdict.rated or one.dismissal]
        listed = [finding for finding in settled if isinstance(finding.raw, dict)]
        is_reordered = listed != [finding for finding in self.given if finding in listed]
        return bool(self.removed) or is_reordered or any(mark for finding, mark in self.kept if finding in settled)
