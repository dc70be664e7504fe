"""What code can tell of a refutation: whether its line bears on the finding, and whether a mask hides the matter."""

import re
from typing import NamedTuple

from jev_hooks.privacy.redact import MASK
from jev_hooks.review.citations import without_locations
from jev_hooks.review.evidence import Evidence
from jev_hooks.review.findings import Finding
from jev_hooks.review.identifiers import identifiers, names_in
from jev_hooks.text.terms import STOP_WORDS, terms
from jev_hooks.workspace.outline import Span

_IMPORT = r"""(?x) \s* (?:
      (?:pub\ )?use\ [\w\\:]+ | import\b(?!\() | from\ \S+\ import\b | using\ (?:static\ )?[\w.]+; | package\ [\w.]+
    | \#\s*(?:include|import)\b | require(?:_relative|_once)?\b | (?:const|let|var)\ .*=\ ?require\( )"""
_IMPORT_WORDS = frozenset("import from as use using include require const let var package static pub type".split())
_OF_A_SECRET = r"""(?ix) secret | passw | passphrase | credential | token | (?<![a-z])keys?\b | api_?key
    | hard[\ -]?cod | (?:plain|clear)[\ -]?text | sensitive | connection\ string | redacted"""


class ShownLine(NamedTuple):
    file: str
    number: int
    text: str


def numbered(text: str) -> dict[int, str]:
    return {int(number): line for number, line in re.findall(r"(?m)^(\d{1,9}): ?(.*)$", text)}


def lines_of(evidence: Evidence) -> list[ShownLine]:
    """Every line that is shown for a finding."""
    found = (ShownLine(one.path, *line) for one in evidence.snippets for line in numbered(one.text).items())
    return list(dict.fromkeys(found))


def _code(evidence: Evidence, path: str, span: Span) -> str:
    return "\n".join(evidence.outlines[path].bare[span.first - 1 : span.last])


def _long_terms(text: str) -> set[str]:
    return {term for term in terms(text) if len(term) > 2}


def _is_own(line: ShownLine, evidence: Evidence) -> bool:
    lined = (location for location in evidence.locations if location.line and location.file == line.file)
    return any(evidence.own_lines(location).holds(line.number) for location in lined)


def _is_connected(line: ShownLine, finding: Finding, evidence: Evidence) -> bool:
    """Whether a line elsewhere has a word of the finding, or is tied by a name to the code that the finding cites."""
    if _long_terms(line.text) & _long_terms(without_locations(finding.text)):
        return True
    spans = [(location.file, evidence.own_lines(location)) for location in evidence.locations if location.line]
    used = set(names_in(finding.text)).union(*(identifiers(_code(evidence, *span)) for span in spans))
    function = evidence.outlines[line.file].function_at(line.number)
    if not function:
        return bool(identifiers(line.text) & used)
    called = r"(\w+)\s*(?:<[^()]*>|=\s*(?:async\s*)?)?\("
    its_name = identifiers(" ".join(re.findall(called, evidence.outlines[line.file].bare[function.first - 1])))
    cited_names = identifiers(" ".join(n for span in spans for n in re.findall(called, _code(evidence, *span))[:1]))
    its_code = identifiers(_code(evidence, line.file, function))
    return bool(its_name & used or its_code & (cited_names | set(names_in(finding.text))))


def bears_on(line: ShownLine, finding: Finding, evidence: Evidence) -> bool:
    """Whether a line that was shown for a finding could refute it. That it does is for the judge to say."""
    outline = evidence.outlines.get(line.file)
    if MASK in line.text or not re.search(r"\w", line.text) or (outline and outline.is_comment(line.number)):
        return False
    if re.match(_IMPORT, line.text):
        imported = set(re.findall(r"\w{2,}", line.text.lower())) - _IMPORT_WORDS - STOP_WORDS
        return not imported.isdisjoint(re.findall(r"\w+", without_locations(finding.text).lower()))
    is_related = any(one.path == line.file and one.first <= line.number <= one.last for one in evidence.related)
    return is_related or _is_own(line, evidence) or _is_connected(line, finding, evidence)


def may_be_of_a_secret(finding: Finding, evidence: Evidence) -> bool:
    """Whether a value is masked in the finding's function; or, if it speaks of secrets, anywhere in its evidence."""
    masked = [line for line in lines_of(evidence) if MASK in line.text]
    for location in evidence.locations:
        if any(line.file == location.file and evidence.own_lines(location).holds(line.number) for line in masked):
            return True
    has_masks = bool(masked) or any(MASK in one.text for one in evidence.replaced)
    return has_masks and re.search(_OF_A_SECRET, without_locations(finding.text)) is not None
