"""The questions of an AskUserQuestion call."""

import re
from typing import NamedTuple

from jev_hooks.text.json_values import Json, as_list, as_object, as_text

_RECOMMENDED = (
    r"(?i)\s*(?:[(\[（【]\s*(?:recommended|推奨|おすすめ|お勧め|推荐|推薦|建议)\s*[)\]）】]|[-–—,]\s*recommended\.?$)"
)


def unmarked(text: str) -> str:
    """The text without "(Recommended)", which would sway the judge."""
    return re.sub(_RECOMMENDED, "", " ".join(text.split())).strip()


class Option(NamedTuple):
    label: str
    description: str
    preview: str = ""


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
        """The options by their labels as the judge sees them."""
        return {unmarked(option.label): option for option in self.options}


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
