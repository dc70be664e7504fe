"""What a value looks like, apart from its name: a stand-in, ordinary words, a password, or random characters."""

import re

MASK = "[REDACTED]"
#: It stands in the place of what came from a secret file or command.
WITHHELD = "[withheld]"
#: A shorter value turns up by chance inside other words, so it is masked only where it stands alone.
SHORTEST_KNOWN = 7
#: A shorter one still is masked only where its shape shows it.
SHORTEST_ALONE = 4
SHORTEST_PASSWORD = 6
SHORTEST_RANDOM = 12
#: MD5, the shortest hash, has this many digits.
SHORTEST_HEX = 32
COMMIT_DIGITS = 40
#: Few words of a language are longer.
LONGEST_WORD = 14
#: Mean length of the runs of one kind of character: about 2 in random letters and digits, over 3 in names.
SHORT_RUN, LONG_RUN = 2.8, 4
#: Share of a string that reads as words: about a fifth of random letters and digits, nearly all of a name.
LEAST_WORDY, MOST_WORDY = 0.3, 0.6

#: Types and settings that stand where a secret could.
KEYWORDS = frozenset(
    """true false yes null none nil undefined str string int bool boolean bytes any text number object unknown required
    optional include omit same-origin inherit read write enabled disabled empty unset hidden redacted masked sensitive
    secretstr secretstring securestring await new not the""".split()
)
#: Defaults and test values are made of these. To mask one everywhere would take a word out of the evidence.
EVERYDAY_WORDS = frozenset(
    """a access admin alice anonymous api app auth bad bar bearer bob change changeit changeme client config confirm
    correct credential credentials current data database db default demo dev development different dummy elastic env
    example existing expired fake foo grafana guest hash hashed hello here id in incorrect input invalid is jwt key
    keycloak local localhost mariadb me minio minioadmin missing mock mongo mongodb my mysql name new not old other
    pass passphrase passwd password placeholder plain plaintext postgres postgresql private prod production public pw
    pwd rabbitmq raw redis refresh replace reset root sample secret secrets server service session short some something
    staging string test testing the this token tokens ubuntu user username valid value whatever world wrong
    your""".split()
)
UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

_STAND_IN = r"""(?x)
      \$[{(] | \{\{ | \{% | <% | \#\{ | %\( | ENC\[              # a template, or an encrypted value
    | \$(?:env:)?(?: [A-Z_][A-Z\d_]*+ | [a-z_][A-Za-z_]*+\d? | \d ) (?![\w$!@\#%^&*+])    # a variable
    | (?: %\w+% | %[sdrv] | \{[\w.\[\]]*+\} | <[\w\ .:-]*+>? | [*xX•.\#_-]++ | \(\w+\)? | :[a-z_]+ ) [,;)]* $
    | (?i: your[-_\ ] | \[(?:redacted|filtered|hidden|masked) )"""
_PATH_OR_URL = r"""(?x)
      (?: ~ | \.{1,2} | [A-Za-z]: )? (?: [/\\] [a-z.][a-z\d_.-]*+ | /Users ) (?: [/\\] [\w.@-]*+ )*+ $
    | [a-z][a-z\d+]{1,20}:// | arn: | urn:
    | [\w./-]+ \.(?:py|js|ts|go|rs|rb|md|json|ya?ml|toml|txt|pem|key|html|sh) (?::\d+)* $"""
#: Types and algorithms, whose digits would make them pass for passwords.
_TECHNICAL = r"""(?xi) (?: (?:big)?u?int\d+(?:array|_t)? | bytes\d+ | base\d\d\w* | (?:ed|x|curve)25519\w* | secp\d+\w\d
    | (?:sha|aes|rsa|hs|rs|es|utf|md)-?\d+ (?:-?[a-z]{3})? | argon2\w{0,2} | pbkdf2 | oauth2 | x509 ) $"""
_RUN = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
#: A run that could be a word: it has a vowel, and no letters in a row that words do not have.
_WORD = r"(?=.*[aeiouy])(?!.*(?:[^aeiouy]{5}|q[^ul]|[jvz][^aeiouy]|[^aeiouynbr][jxz]|[^aeiouyrlnd]v|[fkmpb][wgk])).{3,}"


def parts(name: str) -> list[str]:
    """The words and numbers of a name in lower case: `dbPassword_2` has db, password and 2."""
    return [part.lower() for part in re.findall(_RUN, name)]


def is_stand_in(value: str) -> bool:
    """Whether it is a variable, template, type or mask that stands where the secret would."""
    word = value.rstrip(",;).?")
    return word.lower() in KEYWORDS or bool(re.match(_STAND_IN, value) or re.match(_TECHNICAL, word))


def is_path_or_url(value: str) -> bool:
    """Whether it is a path or an address. A password inside a URL has a shape of its own."""
    return bool(re.match(_PATH_OR_URL, value))


def is_hex(value: str) -> bool:
    return not value.strip("0123456789abcdef") or not value.strip("0123456789ABCDEF")


def _is_word(run: str, whole: str) -> bool:
    """Whether it reads as a word. Capitals in a row count only between separators, as in a constant's name."""
    if run.isupper():
        return f"_{run}_" in f"_{whole}_".replace("-", "_") and len(run) > 2
    return bool(re.fullmatch(_WORD, run.lower()))


def looks_random(value: str) -> bool:
    """Whether it is long, and changes between letters, cases and digits more often than a name does."""
    if len(value) < SHORTEST_RANDOM or " " in value:
        return False
    runs = re.findall(_RUN, value)
    numbers = sum(run.isdigit() for run in runs)
    size = sum(map(len, runs))
    if numbers == len(runs):
        return False
    if is_hex(value.replace("-", "").removeprefix("0x")):
        return numbers > 0
    if value.islower() or value.isupper():
        whole_words = sum(len(piece) for piece in re.split("[_./-]", value) if piece.isalpha())
        inner_numbers = len(re.findall(r"[A-Za-z][0-9]+(?=[A-Za-z])", value))
        return inner_numbers >= max(2, size // SHORTEST_RANDOM) and whole_words < LEAST_WORDY * size
    in_words = sum(len(run) for run in runs if _is_word(run, value))
    if size < SHORT_RUN * len(runs):
        return in_words < MOST_WORDY * size
    return size < LONG_RUN * len(runs) and in_words < LEAST_WORDY * size


def looks_like_password(value: str) -> bool:
    """Whether it is one word that mixes letters with digits or signs, which no word of a sentence does."""
    if len(value) < SHORTEST_PASSWORD or " " in value or not value.isascii() or is_path_or_url(value):
        return False
    has_letter, has_more = re.search("[A-Za-z]", value), re.search(r"[0-9]|\w[!@#$%^&*+~]", value.strip("*"))
    return bool(has_letter and has_more) or looks_random(value)


def is_ordinary(value: str) -> bool:
    """Whether it is a word, a number, a path or a name made of words, such as `production` or `eu-west-1`."""
    if is_path_or_url(value) or not re.search(r"[^\W\d]", value):
        return True
    pieces = re.split(r"[\s_.,:/@-]+", value)
    readable = all(re.fullmatch(r"[^\W\d]*\d{0,2}[a-z]?|\d+", piece) for piece in pieces)
    return readable and all(len(part) <= LONGEST_WORD for part in parts(value)) and not looks_random(value)


def is_distinctive(secret: str) -> bool:
    """Whether, wherever it turns up, it is this secret and not a word or a number that happens to equal it."""
    if len(secret) < SHORTEST_ALONE or "\n" in secret or is_stand_in(secret) or is_path_or_url(secret):
        return False
    if len(secret) < SHORTEST_KNOWN:
        return bool(re.fullmatch(r"(?=.*\d)[\w!@#$%^&*+~]+", secret)) and not is_ordinary(secret)
    if secret.isdigit():
        return len(secret) >= SHORTEST_RANDOM
    return not EVERYDAY_WORDS.issuperset(parts(secret)) or not secret.isascii()
