"""Remove secrets from text before it is sent, logged or shown.

Every pattern takes linear time, and is compiled only for text that holds one of its cues.
Redaction keeps the number of lines, so that line numbers in evidence stay true.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

MASK = "[REDACTED]"
SHORTEST_KNOWN = 8

# Each prefix is followed by at least that many token characters.
_TOKEN_PREFIXES = (
    (("sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), 16),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "gldt-", "glrt-"), 20),
    (("xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-"), 10),
    (("AKIA", "ASIA"), 16),
    (("AIza", "ya29.", "GOCSPX-", "SG.", "hvs.", "pypi-", "npm_", "hf_", "gsk_", "xai-", "pplx-", "r8_"), 24),
    (("dop_v1_", "dckr_pat_", "shpat_", "shpss_", "lin_api_", "sntrys_", "sbp_", "dapi", "AGE-SECRET-KEY-"), 24),
    (("ts_", "tsk_", "apikey_"), 24),
)
_SECRET_WORDS = (
    *("密码", "密碼", "密钥", "パスワード"),
    *("password", "passwd", "passphrase", "pwd", "pass", "secret", "token", "credential", "credentials", "auth"),
    *(
        "apikey",
        "accesskey",
        "accountkey",
        "privatekey",
        "secretkey",
        "key",
        "keys",
        "dsn",
        "cookie",
        "signature",
        "sig",
    ),
)
# `key` and its kin also name harmless things (a cache key, a test that passes), so their values must look random.
_WEAK_WORDS = frozenset({"key", "keys", "auth", "pass", "pwd", "sig", "signature", "cookie", "dsn", "token"})
_STRONG_KEY = ("api", "access", "private", "secret", "signing", "encryption", "master", "account", "license")
_NOT_SECRETS = frozenset(
    {"true", "false", "null", "none", "nil", "undefined", "str", "string", "int", "bool", "bytes", "required"}
)
#: Endings of a name that describes a secret and does not hold one.
_ABOUT_SECRETS = ("length", "len", "file", "path", "url", "name", "type", "field", "ttl", "count", "days", "_at", "env")
#: An unquoted call, index or variable: code that fetches the secret.
_CODE = r"[A-Za-z_][\w.]*[(\[]|\$[A-Za-z_]+\b|[a-z_]+\.[A-Za-z_.]+[,;)]*$|[{\[(|*&]+$"
_ASSIGNMENT = r"""(?x)
    (?P<tail>[\dA-Z_-]\w{0,20}+|) \\?["'`]?\]? [ \t]{0,40}
    (?: (?: :\ ?[\w&\[\]<>|?.\ ]{1,30}? | (?<=\ )[a-z]{3,8} ) \ ?=(?=\ ?["'`])     # a type, then =
      | := | => | =(?!=) | :(?!:)\*{0,2} | ：
      | \r?\n[\s\d→]{1,40}value:                                        # name: … and value: … in YAML
      | (?P<loose> ,(?=\ ?["']) | (?<=[ \t]) )                          # a default argument, or only a space
    ) [ \t]{0,40} [`\\]?
    (?: "(?P<double>(?:[^"\\\n]|\\.){1,4096}+)" | ["'](?P<single>[^'"\n]{1,4096}+) | (?P<bare>[^\s"'`]++) )"""
# A cue in lower case, and a pattern whose last group is the secret.
_SHAPES = (
    ("://", r"://[^\s/:@]{0,128}+:(?!\d{1,5}/)([^\s\"']{1,256})@"),
    ("://", r"://([\w-]{20,256}+)@"),
    ("eyj", r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)"),
    ("bearer", r"[Bb](?:earer|EARER) +((?=[\w.~+/-]{0,64}\d)[\w.~+/=-]{12,}+|[\w.~+/=-]{24,}+)"),
    ("authorization", r"(?i)authorization[\"']?[:=] ?[\"']?(?:basic|token|bearer) ([\w.~+/=-]{6,}+)"),
    ("hooks.slack.com", r"hooks\.slack\.com/services/([\w/]{20,}+)"),
    ("/api/webhooks/", r"/api/webhooks/\d++/([\w-]{20,}+)"),
    ("--pass", r"--pass(?:word|phrase)? +[\"']?([^\s\"'$<`-][^\s\"'`]{3,}+)"),
    ("curl", r" (?:-u|--user) +[\"']?[^\s:]{1,128}+:([^\s\"'$][^\s\"']*+)"),
    ("mysql", r"mysql[^\n]{0,200}? -p[\"']?([^\s\"'$][^\s\"']{2,}+)"),
    ("sshpass", r"sshpass +-p *[\"']?([^\s\"'$][^\s\"']*+)"),
    (
        "password",
        r"(?i)\b(?:login [^\s]{1,128}+\s{1,40}password|password is|with password) [\"'`]?"
        r"((?=[a-z]{0,64}[^a-z\s.,;)`\"'])[^\s\"'`]{6,}+)",
    ),
    ("=", r"(?m)(?:^|[\t→:])[A-Z][A-Z\d_]{2,60}+=((?=\w{0,64}[a-z])(?=\w{0,64}[A-Z])(?=\w{0,64}\d)[A-Za-z\d]{16,}+)$"),
    ("identified by", r"(?i)identified by '([^'\n]{1,256}+)'"),
    ("</", r"<(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Aa]pi[Kk]ey)>([^<\n]{1,512}+)</"),
)


def looks_random(value: str) -> bool:
    """Long, and mixing digits with letters or changing case more often than a name does."""
    if len(value) < 12 or " " in value:
        return False
    if any(char.isdigit() for char in value) and any(char.isalpha() for char in value):
        return True
    return sum(a.islower() and b.isupper() for a, b in pairwise(value)) * 5 > len(value)


def _is_secret_value(name: str, word: str, found: re.Match[str]) -> bool:
    """`name` ends in the secret `word`. The match's `tail` is what follows that: "_PROD" in DB_PASSWORD_PROD."""
    value, quoted = found[found.lastgroup or "bare"], found.lastgroup != "bare"
    if value.lower().rstrip(",;)") in _NOT_SECRETS or value.startswith(("${", "$(", "{{", "<", MASK[:-1])):
        return False
    # In NAME=value, as a shell writes it, a bracket is part of the value.
    in_shell = name.isupper() and found[0][: -len(value)].endswith("=") and " " not in found[0] and value[0] != "$"
    if found["tail"].lower().endswith(_ABOUT_SECRETS) or (not quoted and not in_shell and re.match(_CODE, value)):
        return False
    stem = name.lower()[: -len(word)].rstrip("_-.")
    strong = word not in _WEAK_WORDS or (word.startswith("key") and stem.endswith(_STRONG_KEY))
    if found["loose"] is not None:
        return (strong or name.startswith("--")) and looks_random(value) and "/" not in value[:1]
    if word == "pass" and not stem:  # A test runner's "PASS: name" is none.
        return in_shell or (not name.isupper() and looks_random(value))
    if strong or (stem and word in ("pass", "pwd", "token") and (quoted or name.isupper())):
        return len(value) >= 4
    return looks_random(value)


def _assignments(text: str, lower: str) -> Iterable[tuple[int, int]]:
    for word in _SECRET_WORDS:
        at = lower.find(word)
        while at >= 0:
            end = resume = at + len(word)
            ends_word = not text[end : end + 1].isalpha() or (text[end].isupper() and text[end - 1].islower())
            if ends_word and (found := re.compile(_ASSIGNMENT).match(text, end)):
                name, value = re.split(r"[^\w.-]", text[max(0, at - 40) : end])[-1], found.span(found.lastgroup or 0)
                # A very long value is masked unread: each word inside it would have it read again.
                if value[1] - value[0] > 256 or _is_secret_value(name, word, found):
                    yield value
                    resume = found.end()
            at = lower.find(word, resume)


def _tokens(text: str) -> Iterable[tuple[int, int]]:
    for prefixes, length in _TOKEN_PREFIXES:
        for prefix in prefixes:
            at = text.find(prefix)
            while at >= 0:
                end = at + len(prefix)
                before = text[at - 1 : at]
                starts_word = not (before.isascii() and before.isalnum()) or text[at - 2 : at] == "\\n"
                if starts_word and (body := re.compile(r"[A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]{16,}+)*").match(text, end)):
                    end = body.end()
                    is_phrase = re.fullmatch(r"[A-Za-z]+(?:[_-][A-Za-z]+)+", body[0])  # npm_config_user_agent
                    if len(body[0]) >= length and not is_phrase:
                        yield at, end
                at = text.find(prefix, end)


def _key_blocks(text: str) -> Iterable[tuple[int, int]]:
    """Private keys, also when only the start or the end of one was printed."""
    if "PRIVATE KEY" in text:
        start = None
        for mark in re.finditer(r"(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-*", text):
            if mark[1] == "BEGIN":
                if start is not None:
                    yield from _key_body(text, start)
                start = mark.end()
            elif start is not None:
                yield start, mark.start()
                start = None
            else:
                near = max(0, mark.start() - 120)
                if last := re.search(r"[A-Za-z0-9+/=]{4,}+(?=[\s\d→]*-{5}$)", text[near : mark.start()]):
                    yield near + last.start(), near + last.end()
        if start is not None:
            yield from _key_body(text, start)


def _key_lines(text: str) -> Iterable[tuple[int, int]]:
    """Lines from the middle of a private key."""
    if len(text) >= 64:
        for line in re.finditer(r"(?m)(?:^[+-]?|[\t→ :])([A-Za-z0-9+/]{64,76}+={0,2})\r?$", text):
            if not line[1].islower() and not line[1].isupper():
                yield line.span(1)


def _key_body(text: str, start: int) -> Iterable[tuple[int, int]]:
    if body := re.compile(r"(?:(?:\\[rn]|[\s→\"'])*+(?:\d+[\t→])?[A-Za-z0-9+/=]{16,}+)+").match(text, start):
        yield body.span()


def _spans(text: str) -> Iterable[tuple[int, int]]:
    # "İ" is the one letter whose lower case is longer, which would shift every offset.
    lower = text.replace("İ", "i").lower()
    yield from _key_blocks(text)
    yield from _key_lines(text)
    yield from _tokens(text)
    yield from _assignments(text, lower)
    for cue, pattern in _SHAPES:
        if cue in lower:
            yield from (found.span(1) for found in re.finditer(pattern, text))


class Redactor:
    """Removes what looks like a secret, and the exact values that it has been told are secret."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._known: set[str] = set()
        self.learn(known)

    def learn(self, secrets: Iterable[str]) -> None:
        self._known.update(secret for secret in secrets if len(secret) >= SHORTEST_KNOWN)

    def __call__(self, text: str) -> str:
        spans = list(_spans(text))
        for secret in self._known:
            at = text.find(secret)
            while at >= 0:
                spans.append((at, at + len(secret)))
                at = text.find(secret, at + len(secret))
        parts, done = [], 0
        for start, end in sorted(spans):
            if end > done:
                parts += [
                    text[done:start],
                    MASK if start >= done else "",
                    "\n" * text.count("\n", max(start, done), end),
                ]
                done = end
        return "".join([*parts, text[done:]])


def secrets_in_environment(env: Mapping[str, str]) -> list[str]:
    """The values of variables that are named like secrets. A hook inherits the client's own key."""
    endings = ("_KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD")
    return [value.strip() for name, value in env.items() if name.upper().endswith(endings)]
