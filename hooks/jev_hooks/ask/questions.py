"""The questions of an AskUserQuestion call."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.text.json_values import Json, as_list, as_object, as_text

#: In the `metadata` of a call that we answered.
SOURCE = "jev-hooks"
_RECOMMENDED = (
    r"(?i)\s*(?:[(\[（【]\s*(?:recommended|推奨|おすすめ|お勧め|推荐|推薦|建议)\s*[)\]）】]|[-–—,]\s*recommended\.?$)"
)
#: A label such as "Option B", which means nothing without its description.
_PLACEHOLDER = r"[a-z]|(?:option|approach|plan|choice|方案|案) ?\w"


def unmarked(text: str) -> str:
    """The text without "(Recommended)"."""
    return re.sub(_RECOMMENDED, "", " ".join(text.split())).strip()


def normalised(text: str) -> str:
    """What stays the same when a question or a label comes again: not its case, spacing, emphasis or last stop."""
    return re.sub(r"[`*]", "", unmarked(unicodedata.normalize("NFKC", text))).casefold().rstrip(" ?.:。")


def chosen_among(labels: Sequence[str], answer: str, multiple: bool) -> list[str]:
    """The labels that make up an answer; none if the user typed any of it."""
    if answer in labels:
        return [answer]
    chosen, rest = [], f"{answer}, "
    forms = {f"{form}, ": label for label in labels for form in (label, f'"{label}"', _quoted(label))}
    while multiple and (form := max(filter(rest.startswith, forms), key=len, default="")):
        chosen.append(forms[form])
        rest = rest.removeprefix(form)
    return [] if rest else chosen


def as_answer(labels: Sequence[str], multiple: bool) -> str:
    """As the dialog writes it: joined by commas, with quotes round a label that holds one."""
    return ", ".join(_quoted(label) if multiple and "," in label else label for label in labels)


def _quoted(label: str) -> str:
    return json.dumps(label, ensure_ascii=False)


class Option(NamedTuple):
    label: str
    description: str
    preview: str = ""

    @property
    def name(self) -> str:
        """What tells it from other options when a question comes again: its label, or for "Option B" its text too."""
        label = normalised(self.label)
        return f"{label}: {normalised(self.description)}" if re.fullmatch(_PLACEHOLDER, label) else label


class Question(NamedTuple):
    text: str
    header: str
    options: list[Option]
    multiple: bool

    @property
    def recommended(self) -> str:
        return next((o.label for o in self.options if unmarked(o.label) != " ".join(o.label.split())), "")

    @property
    def neutral(self) -> dict[str, Option]:
        """The options by their labels without "(Recommended)"."""
        return {unmarked(option.label): option for option in self.options}

    @property
    def options_id(self) -> str:
        """A name for this set of options, in any order. Standing answers are stored under it, so it must not change."""
        names = [option.name for option in self.options]
        return hashlib.sha256(json.dumps([self.multiple, sorted(names)]).encode()).hexdigest()[:12]


def parse(tool_input: Json) -> list[Question]:
    """One for each entry, in order. A malformed entry has no options, so it is never answered."""
    return [
        Question(
            as_text(raw.get("question")),
            as_text(raw.get("header")),
            [
                Option(*(as_text(option.get(field)) for field in Option._fields))
                for option in map(as_object, as_list(raw.get("options")))
            ],
            bool(raw.get("multiSelect")),
        )
        for raw in map(as_object, as_list(tool_input.get("questions")))
    ]
