"""For each finding, the collector of the version that it is about. All of them share one budget for searching."""

import os
import time
from collections.abc import Sequence

from jev_hooks.review.citations import Location
from jev_hooks.review.evidence import Collector, Evidence
from jev_hooks.review.findings import Finding
from jev_hooks.review.locating import Locator
from jev_hooks.review.related import CONFIRMATION
from jev_hooks.review.reviewer import Reviewer
from jev_hooks.review.versions import Version, Versions
from jev_hooks.workspace.listing import Listing
from jev_hooks.workspace.names import NameIndex
from jev_hooks.workspace.project import Project
from jev_hooks.workspace.snapshots import Snapshot
from jev_hooks.workspace.sources import Workspace

#: The part of the time left that may go on listing and searching the project. The rest is the judge's.
SEARCH_SHARE = 0.3


class Collectors:
    def __init__(self, workspace: Workspace, reviewer: Reviewer, findings: Sequence[Finding], deadline: float) -> None:
        self._project, self._reviewer, self._deadline = Project(workspace, deadline), reviewer, deadline
        self._versions = Versions(self._project, reviewer)
        self._named = [location.file for finding in findings for location in finding.locations]
        self._search_until, self._is_confirming = self._share_of_the_time_left(), False
        self._by_code: dict[Workspace, tuple[Listing, Locator, NameIndex]] = {}
        self._by_version: dict[Version, Collector] = {}

    def _share_of_the_time_left(self) -> float:
        return time.monotonic() + (self._deadline - time.monotonic()) * SEARCH_SHARE

    @property
    def has_found_a_file(self) -> bool:
        return any(locator.has_found_a_file for _, locator, _ in self._by_code.values())

    def of(self, finding: Finding) -> Collector:
        """The collector for the version that a finding is about. Raises Refusal if that cannot be told or had."""
        version = self._versions.of(finding)
        if version.code not in self._by_code:
            self._by_code[version.code] = self._for_searching(version.code)
        if version not in self._by_version:
            self._by_version[version] = Collector(version, *self._by_code[version.code][1:])
        return self._by_version[version]

    def number_of(self, collector: Collector) -> int:
        """A number that is the same for collectors that read the same code."""
        return list(self._by_code).index(collector.version.code)

    def renamed(self, finding: Finding) -> Finding:
        """The finding with each path into a checkout given as that file's name, which is the same in every version."""
        locations = finding.locations or (Location(finding.file, finding.line),)
        return finding._replace(
            locations=tuple(location._replace(file=self._name(location.file)) for location in locations)
        )

    def wider(self, collector: Collector, finding: Finding, locations: list[Location]) -> Evidence:
        """The evidence from a wider search, which gets a share of the time that is left now."""
        if not self._is_confirming:
            self._is_confirming, self._search_until = True, self._share_of_the_time_left()
            for listing, _, _ in self._by_code.values():
                listing.deadline = self._search_until
        return collector.evidence(finding, locations, CONFIRMATION)

    def _file_at(self, path: str) -> tuple[Workspace, str] | None:
        return self._project.file_at(os.path.join(self._project.own.roots[0], path)) if path.isprintable() else None

    def _name(self, path: str) -> str:
        found = self._file_at(path)
        return found[1] if found and (os.path.isabs(path) or found[0] is not self._project.own) else path

    def _for_searching(self, code: Workspace) -> tuple[Listing, Locator, NameIndex]:
        edited = (found for path in self._reviewer.changed if (found := self._file_at(path)))
        reviewer = self._reviewer._replace(
            read=tuple(map(self._name, self._reviewer.read)),
            changed=tuple(name for checkout, name in edited if checkout is code),
        )
        listing = Listing(code, self._search_until)
        is_only_version = not isinstance(code, Snapshot) and not self._versions.has_others
        locator = Locator(code, listing, reviewer, map(self._name, self._named), is_only_version)
        return listing, locator, NameIndex(code, listing)
