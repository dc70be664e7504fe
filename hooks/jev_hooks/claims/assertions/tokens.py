"""What single tokens stand for: a number, a file, a test, a command or a kind of check."""

import re
from functools import lru_cache

from jev_hooks.claims.assertions.claims import Claim
from jev_hooks.claims.assertions.model import Directness
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.text.lexicon import Token
from jev_hooks.text.source import SOURCE_SUFFIXES

FILE_SUFFIXES = (SOURCE_SUFFIXES - {"r", "m", "pl", "ml"}) | frozenset(
    """md mdx rst txt json jsonl jsonc yaml yml toml ini cfg conf xml html css scss csv lock proto graphql gradle tf
    ipynb csproj mod properties""".split()
)
#: Products that are named like files.
_NOT_FILES = frozenset("node.js next.js vue.js nuxt.js react.js three.js d3.js express.js chart.js nest.js".split())
_BARE_FILES = frozenset({"README", "CHANGELOG", "Makefile", "Dockerfile", ".gitignore", ".env"})
COMMAS = frozenset(",，、。")
_PHRASE_STARTS, _PHRASE_ENDS = COMMAS | {"(", "（"}, COMMAS | {")", "）"}


def is_code(token: Token) -> bool:
    return len(token.text) > 2 and token.text[0] == "`"


def number(token: Token) -> int:
    """The value of "1,309", or of "56/56"; 0 for anything else."""
    top, _, bottom = token.text.replace(",", "").partition("/")
    return int(top) if top.isascii() and top.isdigit() and len(top) < 8 and bottom in ("", top) else 0


def is_hash(word: str) -> bool:
    return 7 <= len(word) <= 40 and not word.strip("0123456789abcdef") and not word.isalpha() and not word.isdigit()


def file_named(text: str) -> str:
    """The path in a word or a code span, without a line number; empty if it is none."""
    path = text.strip("`").partition(":")[0].partition("#L")[0]
    name = path.replace("\\", "/").rsplit("/", 1)[-1]
    is_pattern = "..." in path or not set(path).isdisjoint(" *{}<>()$,=…")
    is_file = name in _BARE_FILES or ("." in name[1:] and name.rpartition(".")[2].lower() in FILE_SUFFIXES)
    return path if is_file and not is_pattern and path.lower() not in _NOT_FILES else ""


def test_named(token: Token) -> str:
    """The test or test file that a token names, in lower case; empty if it names none."""
    word = token.text.strip("`")
    if " " in word or not ("est" in word or ".spec." in word):
        return ""
    named = re.search(r"(?:^|[/:.])(?:test_\w|[Tt]est[A-Z])|[\w-](?:[_.](?:test|spec)\.\w+|Tests?)$", word)
    return word.removesuffix("()").lower() if named else ""


@lru_cache(maxsize=4096)
def kinds_of(token: Token) -> tuple[str, ...]:
    """The kinds of check that a word or a quoted command names."""
    if not is_code(token):
        return tuple(kind for kind in KINDS if kind in token.tags)
    from jev_hooks.claims.programs.identify import identify
    from jev_hooks.claims.programs.tasks import kinds_named
    from jev_hooks.text import shell

    if test_named(token):
        return ("tests",)
    if not re.match(r"`[\w./~$]", token.text):  # It is data, such as `{ check: false }`.
        return ()
    checks = filter(None, (identify(command).check for command in shell.parse(token.text.strip("`"))))
    is_task_name = re.fullmatch(r"`(?:test|lint|build|typecheck)(?::[\w:-]+)?`", token.text)
    return kinds_named(token.text) if is_task_name else tuple(kind for check in checks for kind in check.purpose)


def since_comma(tokens: list[Token], at: int) -> list[Token]:
    """The tokens before this index, back to a comma or an opening bracket."""
    start = next((index for index in range(at, 0, -1) if tokens[index - 1].text in _PHRASE_STARTS), 0)
    return tokens[start:at]


def until_comma(tokens: list[Token], at: int) -> list[Token]:
    """The tokens after this index, up to a comma or a closing bracket."""
    end = next((index for index in range(at + 1, len(tokens)) if tokens[index].text in _PHRASE_ENDS), len(tokens))
    return tokens[at + 1 : end]


def directness_of(claim: Claim, tokens: list[Token]) -> Directness:
    in_first_person = any("actor" in token.tags for token in tokens)
    return "outright" if claim.form in ("prose", "label") or in_first_person else "listed"
