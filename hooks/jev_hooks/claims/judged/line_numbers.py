"""Line numbers in a claim that what was read makes doubtful."""

import re
from collections import defaultdict
from collections.abc import Iterator

from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.judged.suspects import Suspect, is_identifier
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.paths import file_name, same_file
from jev_hooks.transcript.model import Call
from jev_hooks.transcript.numbering import numbered_lines, search_hits

#: A name this many lines from the line is still at it.
NEAR = 3
MOST_SHOWN = 3
_FILE_LINE = r"(?<![\w./-])([\w./-]{1,300}\.\w{1,8})`?(?::|#L)(\d{1,7})(?:[-–]L?(\d{1,7}))?"


class _Files:
    """The lines that were shown of each file that was not changed, by the file's name and then its path."""

    def __init__(self, ledger: Ledger, calls: list[Call], names: set[str]) -> None:
        self.lines: dict[str, dict[str, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
        self.lengths: dict[str, int] = {}
        wanted = {name for name in names if not ledger.changes_of(name)}
        for call in calls if wanted else []:
            if call.kind == "read" and file_name(call.path) in wanted:
                self.lines[file_name(call.path)][call.path] |= numbered_lines(call.output)
                self.lengths[call.path] = call.file_lines
            elif call.kind in ("search", "shell"):
                self._add_hits(call.output, wanted)

    def _add_hits(self, output: str, wanted: set[str]) -> None:
        for path, number, text in search_hits(output):
            if (name := file_name(path)) in wanted:
                known = next((other for other in self.lines[name] if same_file(other, path)), path)
                self.lines[name][known][number] = text

    def only_match(self, path: str) -> str:
        """The one file that was shown and fits this path; empty if there is none, or there are several."""
        fitting = [other for other in self.lines.get(file_name(path), ()) if same_file(other, path)]
        return fitting[0] if len(fitting) == 1 else ""


def _doubt(at: int, claim: Claim, reference: re.Match[str], files: _Files) -> Iterator[Suspect]:
    if not (path := files.only_match(reference[1])):
        return
    first, last, length = int(reference[2]), int(reference[3] or reference[2]), files.lengths.get(path, 0)
    if 0 < length < first:
        yield Suspect(
            at, "wrong-line", f"{reference[1]} has {length} lines, so there is no line {first}.", reference[0]
        )
        return
    lines = files.lines[file_name(path)][path]
    for name in filter(is_identifier, dict.fromkeys(re.findall(r"\w+", claim.text.replace(reference[1], "")))):
        numbers = [number for number, text in lines.items() if name in text]
        if numbers and not any(first - NEAR <= number <= last + NEAR for number in numbers):
            shown = "".join(f"\n{number}: {lines[number].strip()}" for number in numbers[:MOST_SHOWN])
            yield Suspect(at, "wrong-line", f"In {reference[1]}, `{name}` was not seen at line {first}, but at:{shown}")
            return


def doubtful_lines(claims: dict[int, Claim], ledger: Ledger, calls: list[Call]) -> list[Suspect]:
    cited = [(at, reference) for at, claim in claims.items() for reference in re.finditer(_FILE_LINE, claim.text)]
    files = _Files(ledger, calls, {file_name(reference[1]) for _, reference in cited})
    return [suspect for at, reference in cited for suspect in _doubt(at, claims[at], reference, files)]
