"""Long words that are secrets: a provider's token, or a random string that is no hash or id where it stands."""

import re
from collections.abc import Iterator
from functools import lru_cache

from jev_hooks.privacy import names, values
from jev_hooks.privacy.shapes.providers import BY_START, SHORTEST_BODY
from jev_hooks.privacy.shapes.scan import Scan, Span

#: No provider's token is shorter.
SHORTEST_TOKEN = 14
#: A shorter word counts as random only if it stands alone and has digits and both cases.
SHORTEST_RANDOM = 20
#: A token has a stretch this long without a separator; a dated or numbered name has none.
SHORTEST_STRETCH = 10
#: What follows a provider's prefix can be of one kind of character, and is then at least this long.
SHORTEST_PLAIN = 16
#: The width at which a private key is wrapped, at the least.
KEY_LINE = 64
#: A word's label is looked for this far before it, on its line.
LABEL_REACH = 60
#: Of a longer word, only this much is judged.
LONGEST_READ = 400

#: Fewer changes between digits, small letters and capitals than this are those of a name or a path.
FEWEST_CHANGES = 2
#: A name in camel case has a capital in no fewer letters than this.
WORD = 4

_DIGITS, _CAPITALS = b"0123456789", b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_KIND_OF = {
    **dict.fromkeys(_DIGITS, ord("0")),
    **dict.fromkeys(_CAPITALS, ord("A")),
    **dict.fromkeys(_CAPITALS.lower(), ord("a")),
    **dict.fromkeys(b"_-+/.~", ord("-")),
}
#: Tables that turn a text into the kinds of its characters, and into `w` for each character of a word.
_KINDS = bytes(_KIND_OF.get(byte, ord(" ")) for byte in range(256))
_OUTLINE = bytes(ord("w" if byte in _KIND_OF else " ") for byte in range(256))
_LONG_WORD = b"w" * SHORTEST_TOKEN

#: Labels of a hash, an id or something else that is public.
_PUBLIC_LABELS = frozenset(
    """id ids uuid guid ulid sid kid cid oid uid sha md h blake hash hashes digest checksum integrity etag fingerprint
    commit revision rev ref head parent tree blob version nonce cursor trace span request correlation build public pub
    publishable pubkey certificate cert ssh ecdsa nistp image container address tx transaction cache idempotency
    store boundary folders""".split()
)
_SECRET_LABELS = frozenset("password passphrase secret token apikey key credential credentials bearer".split())
#: Ids that say so themselves.
_OWN_ID = r"""(?x)
      (?: sha(?:1|256|384|512) | md5 ) -
    | (?: toolu | srvtoolu | msg | req | call | resp | chatcmpl | run | thread | asst | file | batch | org | user | cus
        | ch | pi | pm | in | sub | evt | price | prod | acct | txn | pk | dpl | prj | team | session | agent ) [_-]
    | 0[0-7][0-9A-HJKMNP-TV-Z]{24}$       # a ULID
    | AAAA(?:B3Nza|C3Nza|E2Vj)            # a public SSH key
    | [A-Z]{1,6}_kw                       # a GitHub node
    | 0x[0-9A-Fa-f]{1,40}$                # an account on a chain
    | _Z[NSTK\d]                          # a mangled symbol
"""
_FILE_ENDING = r"\.(?:[cm]?js|css|map|png|jpe?g|svg|gif|webp|woff2?|html|jsonl?|txt|md|log|tmp|output|py|ts|so|gz)\b"
_STRETCH = rf"[A-Za-z0-9+]{{{SHORTEST_STRETCH}}}"
_ALPHABETS = ("abcdefgh", "ABCDEFGH")


@lru_cache(maxsize=4096)
def _may_be_token(kinds: bytes) -> bool:
    longest = max(kinds.split(b"-"), key=len)
    changes = sum(map(kinds.count, (b"a0", b"0a", b"aA", b"A0", b"0A")))
    is_mixed = changes >= FEWEST_CHANGES and (b"0" in kinds or b"AA" in kinds)
    is_camel_case = b"0" not in longest and b"AA" not in longest and 0 < longest.count(b"A") * WORD < len(longest)
    return is_mixed or (len(longest) >= SHORTEST_PLAIN and not is_camel_case)


def _long_words(text: str) -> Iterator[Span]:
    """The words that are long enough to be tokens. A search of the bytes is many times faster than a pattern."""
    data = text.encode("ascii", "replace")
    outline = data.translate(_OUTLINE) + b" "
    start = outline.find(_LONG_WORD)
    while start >= 0:
        end = outline.find(b" ", start)
        if _may_be_token(data[start : min(end, start + LONGEST_READ)].translate(_KINDS)):
            is_escape = start > 0 and text[start - 1 : start + 1] in ("\\n", "\\t", "\\r")
            yield start + 1 if is_escape else start, end
        start = outline.find(_LONG_WORD, end)


def _provider_tokens(text: str, start: int, end: int) -> Iterator[Span]:
    done = start
    for piece in re.compile(r"[A-Za-z0-9]+").finditer(text, start, end - SHORTEST_STRETCH):
        at = piece.start()
        prefixes = BY_START.get(text[at : at + 2])
        if not prefixes or at < done or not text.startswith(prefixes, at):
            continue
        prefix = next(prefix for prefix in prefixes if text.startswith(prefix, at))
        body = re.compile(r"[\w-]++(?:[.+/][\w+-]{16,}+)*+", re.ASCII).match(text, at + len(prefix), end)
        if body and len(body[0]) >= SHORTEST_BODY[prefix]:
            done = body.end()
            if not _is_phrase(body[0], prefix):
                yield at, done


def _is_phrase(body: str, prefix: str) -> bool:
    """Whether a word with a token's prefix is an ordinary name, such as `npm_config_user_agent` or one in capitals."""
    has_separator = "_" in body or "-" in body
    if prefix.isalnum() and has_separator:
        return not values.looks_random(body[:LONGEST_READ]) and (body.isupper() or body.islower())
    is_camel_case = prefix.isalnum() and body.isalpha() and not body.isupper()
    return (has_separator or is_camel_case) and values.is_ordinary(body[:LONGEST_READ])


def _label(text: str, start: int) -> str:
    return text[max(0, start - LABEL_REACH) : start].rpartition("\n")[2]


def _nearest_label(before: str) -> str:
    """`secret` or `public`, by the last telling word among the few before a value; empty if there is none."""
    receiver = re.search(r"(\w+)\.(?=\w+\(\W*$)", before)
    if receiver and _SECRET_LABELS.isdisjoint(values.parts(receiver[1])):  # `request.sign("…")` holds no request's id.
        before = before[: receiver.start()] + before[receiver.end() :]
    words = [word for word in values.parts(before) if not word.isdigit()][-4:]
    for at in reversed(range(len(words))):
        if words[at] in _SECRET_LABELS:
            return "secret" if names.strength("_".join(words[: at + 1])) != "none" else "public"
        if words[at] in _PUBLIC_LABELS:
            return "public"
    return ""


def _is_secret_hex(word: str, before: str) -> bool:
    """Whether a hexadecimal word is secret. It is nearly always a hash or an id, so that takes a label."""
    if not before.rstrip("\"'`*").endswith((":", "=", " ", "\t")) or not values.looks_random(word):
        return False
    label = _nearest_label(before)
    if label == "secret":
        return True
    is_variable = re.search(r"\b[A-Z][A-Z\d_]{2,40} ?[=:] ?[\"']?$", before)
    is_commit_or_uuid = len(word) == values.COMMIT_DIGITS or "-" in word
    return bool(is_variable) and not label and not is_commit_or_uuid


def _is_secret(text: str, start: int, end: int) -> bool:
    word = text[start : min(end, start + LONGEST_READ)]
    is_hex = values.is_hex(word.replace("-", "").removeprefix("0x"))
    if is_hex:
        return len(word) >= values.SHORTEST_HEX and _is_secret_hex(word, _label(text, start))
    if not _is_random(word):
        return False
    before = _label(text, start)
    if label := _nearest_label(before):
        return label == "secret"
    is_file = re.compile(_FILE_ENDING).match(text, end)
    is_public = re.match(_OWN_ID, word) or before.endswith("base64,") or any(abc in word for abc in _ALPHABETS)
    return not (is_file or is_public)


@lru_cache(maxsize=4096)
def _is_random(word: str) -> bool:
    """Whether a word looks random even without the hashes and numbers in it, as `build-<hash>` does not."""
    rest = "_".join(piece for piece in re.split(r"[_/-]", word) if not values.is_hex(piece))
    return len(rest) >= SHORTEST_TOKEN and bool(re.search(_STRETCH, word)) and values.looks_random(rest)


def _candidates(text: str, start: int, end: int) -> Iterator[Span]:
    """The parts of a long word that could be tokens. A slash is part of Base64, and separates the names in a path."""
    if end - start < SHORTEST_RANDOM:
        word = text[start:end].rstrip(".")
        if word.isalnum() and not (word.isalpha() or word.islower() or word.isupper()):
            yield start, start + len(word)
        return
    for piece in re.compile(rf"[\w+/-]{{{SHORTEST_RANDOM},}}", re.ASCII).finditer(text, start, end):
        head = piece[0][:LONGEST_READ]
        is_path = "/" in head and (re.search(r"(?:^|/)[a-z]{3,}/|[_-]", head) or not values.looks_random(head))
        if is_path and "+" not in head:
            for name in re.compile(rf"[^/]{{{SHORTEST_RANDOM},}}").finditer(text, *piece.span()):
                yield name.span()
        else:
            yield piece.span()


def _padded(text: str, end: int) -> int:
    padding = re.compile(r"={1,2}(?![\w\"'=]\w)").match(text, end)
    return padding.end() if padding else end


def _is_key_line(text: str, start: int, end: int) -> bool:
    """Whether a line is from the middle of a private key, whatever stands before it."""
    word = text[start:end]
    is_base64 = re.fullmatch(r"[+-]?[A-Za-z0-9+/]{64,76}", word) and not (word.islower() or word.isupper())
    stands_alone = re.search(r"(?:^|[\t→]|\d[:-]) *$", _label(text, start))
    return bool(is_base64 and stands_alone and re.compile(r"={0,2}\r?(?:\n|$)").match(text, end))


def find(scan: Scan) -> Iterator[Span]:
    text = scan.text
    for word in _long_words(text):
        yield from _provider_tokens(text, *word)
        if word[1] - word[0] >= KEY_LINE and _is_key_line(text, *word):
            yield word[0], _padded(text, word[1])
            continue
        for start, end in _candidates(text, *word):
            if _is_secret(text, start, end):
                yield start, _padded(text, end)
