"""The secret values in the text of a secret file, or in what a command that prints secrets printed."""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress

from jev_hooks.privacy import names, values

MOST_LINES = 2000
LONGEST_LINE = 4000
_PAIR = r"""(?x) [+-]?\s* (?:\#\ *(?=[\w ]+=))? (?:export\ +|declare\ -x\ )?
    ["']? (?P<name>[\w./:-]{1,200}?) ["']? \ * (?P<sign>[=:]) \ * (?!=*$) (?P<value>.+)"""
#: The last words of names whose values are no secret, however random they look.
_PUBLIC_NAMES = frozenset("id ids sha commit revision hash digest checksum version uid arn path lineage".split())
#: The last words of names whose values are names themselves, however many words they have.
_NAMING_NAMES = frozenset(
    """name title label description host hostname domain bucket queue topic region zone model image branch project
    cluster namespace service database db schema table index prefix module class backend driver provider engine env
    environment profile group role user username from subject dir file stack repo repository channel app""".split()
)
_LOGIN_NAMES = frozenset({"login", "logon", "signin", "unlock", "phrase", "seed"})
_PASSWORD_CUES = ("pass", "pw", "pin")


def _decoded(value: str) -> Iterator[str]:
    """What Base64 stands for, since a Kubernetes Secret's value turns up decoded."""
    with suppress(ValueError):
        text = binascii.a2b_base64(value, strict_mode=True).decode("ascii").strip()
        if text.isprintable() and not values.is_ordinary(text):
            yield text


def _random_words(text: str) -> Iterator[str]:
    """The words that look random, without commit hashes and UUIDs: a command may print those beside its secrets."""
    for word in re.split(r"""[\s:@?&=,;"'()\[\]{}<>|]+""", text):
        is_commit = values.is_hex(word) and (len(word) < values.SHORTEST_HEX or len(word) == values.COMMIT_DIGITS)
        if values.looks_random(word) and not (is_commit or values.is_path_or_url(word) or re.search(values.UUID, word)):
            yield word


def is_passphrase(value: str) -> bool:
    """Whether a value is three uncommon words, or two and a number, where `eu-west-1` and `shop_orders` are not."""
    if not re.fullmatch(r"[A-Za-z\d]++(?:[-_. ][A-Za-z\d]++)*+", value) or values.is_path_or_url(value):
        return False
    words = [part for part in values.parts(value) if part.isalpha() and len(part) > 3]
    uncommon = len(set(words) - values.EVERYDAY_WORDS)
    return uncommon >= 3 or (uncommon == 2 and value[-1].isdigit())


def _is_short_password(name: str, value: str) -> bool:
    """Whether a value that is not distinctive by itself is so by its name: no word, and no default such as 1234."""
    is_password = any(cue in part for part in values.parts(name)[-1:] for cue in _PASSWORD_CUES)
    is_word = value.isalpha() and (value.islower() or value.istitle() or value.isupper())
    is_default = value in "01234567890" or len(set(value)) == 1 or values.EVERYDAY_WORDS.issuperset(values.parts(value))
    is_literal = not (values.is_stand_in(value) or values.is_path_or_url(value))
    return is_password and names.names_secret(name) and is_literal and not (is_word or is_default)


def _is_secret(name: str, value: str, is_setting: bool) -> bool:
    """Whether a value is secret. `is_setting` says that its line is an env file's variable, or all of a file."""
    if names.strength(name) == "sure":
        return True
    is_word = not re.search(r"\s|^[(\[{]|^//|[(\[{]$|\(\)", value)
    if is_word and not values.is_ordinary(value):
        return bool(name) or "/" not in value
    last_word = values.parts(name)[-1:]
    if names.names_secret(name) or not _LOGIN_NAMES.isdisjoint(last_word):
        return is_passphrase(value) or (is_setting and not value.isalpha())
    return is_setting and _NAMING_NAMES.isdisjoint(last_word) and is_passphrase(value)


def _passwords_within(name: str, value: str) -> Iterator[str]:
    """The passphrases in a value of several parts, such as `user:password` or a JSON object."""
    if _NAMING_NAMES.isdisjoint(values.parts(name)[-1:]) and not values.is_path_or_url(value):
        yield from filter(is_passphrase, re.findall(r"""[:=/] ?\\?["']?([A-Za-z\d-]++)(?![^\\"',;}])""", value))


def _of_line(line: str, is_store: bool, is_only_line: bool) -> Iterator[str]:
    pair = re.match(_PAIR, line)
    name, value = (pair["name"], pair["value"]) if pair else ("", line)
    value = value.split(" #")[0].strip(" ,\"'")
    if not _PUBLIC_NAMES.isdisjoint(values.parts(name)[-1:]) and names.strength(name) == "none":
        return
    found = list(_random_words(value))
    is_setting = pair["sign"] == "=" and name.isupper() if pair else is_only_line and " " not in line
    if is_store and _is_secret(name, value, is_setting):
        found += [value, *_decoded(value)]
    if is_store and is_setting:
        found += _passwords_within(name, value)
    yield from filter(values.is_distinctive, found)
    if is_store and _is_short_password(name, value):
        yield value


def find(text: str, is_store: bool = True) -> Iterator[str]:
    """Each word that looks like a key, and in a store each value that is no ordinary setting."""
    lines = [re.sub(r"^ *\d+[\t→:]", "", line[:LONGEST_LINE]).strip() for line in text.splitlines()[:MOST_LINES]]
    lines = list(filter(None, lines))
    for line in lines:
        yield from _of_line(line, is_store, len(lines) == 1)
