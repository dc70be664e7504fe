"""Passwords that people chose, where they use them: typed in a test, given to a function, or noted beside a user."""

import re
from collections.abc import Iterator

from jev_hooks.privacy import names, values
from jev_hooks.privacy.shapes.catalog import Shape, matches
from jev_hooks.privacy.shapes.scan import Scan, Span

_LITERAL = r"""\\?["'`]([^"'`\n\\]{4,256}+)\\?["'`]"""
_FIELD = r"(?i:pass(?:word|wd|code|phrase)|\bpwd?\b)"
_HASHING = """crypt bcrypt hashpw set_password setpassword make_password password_hash hash_password hashpassword
    get_password_hash passwordencoder.encode bcrypt.hash argon2.hash bcryptjs.hash hash::make password.create
    generatefrompassword""".split()

SHAPES = (
    Shape(
        "a password typed into a field",
        ("fill", "send_keys", "sendkeys", "type(", "typetext(", "setvalue(", "presssequentially("),
        rf"""{_FIELD} [^\n(;]{{0,60}}? \)\.(?:fill|type|send_?[kK]eys|typeText|setValue|pressSequentially)\( {_LITERAL}
            | (?:fill|type|typeText)\( [^\n,]{{0,60}}? {_FIELD} [^\n,]{{0,30}}+ ,\ ? {_LITERAL}
            | fill_in\ [^\n,]{{0,30}}? {_FIELD} [^\n,]{{0,30}}+ ,\ with:\ {_LITERAL}""",
        (
            "await page.getByRole('textbox', { name: 'Password' }).fill('§');",
            'driver.find_element(By.NAME, "password").send_keys("§")',
            "await page.fill('#password', '§')",
            "fill_in 'Password', with: '§'",
        ),
        ("await page.getByLabel('Password').fill(password);",),
        gate="pass",
    ),
    Shape(
        "a field of a form, with its value",
        ('"value"', '"text"'),
        rf""""(?:name|element|label|selector)":\ ?"[^"\n]{{0,30}}?{_FIELD}[^"\n]{{0,20}}+"
            [^{{}}\n]{{0,120}}? "(?:value|text)":\ ?{_LITERAL}""",
        ('{"name":"Password","type":"textbox","ref":"e5","value":"§"}',),
        gate="pass",
    ),
    Shape(
        "a password given to a function that hashes it",
        ("crypt", "hash", "password"),
        rf"""(?i) (?: (?<![a-z]) (?:{"|".join(map(re.escape, _HASHING))}) (?:sync)? \( (?:\[\]byte\(|b)?
                    | pass\w{{0,8}}+ \ ?=\ ? (?:sha\d?|md5|password) \( ) {_LITERAL}""",
        (
            "bcrypt.hash('§', 10)",
            'user.set_password("§")',
            "crypt('§', gen_salt('bf'))",
            "SET password = SHA2('§', 256)",
        ),
        ("bcrypt.hash(password, 10)", "decrypt('backup.bin')"),
        gate="(",
    ),
    Shape(
        "a password after an e-mail address in a call",
        ("user(", "signin", "sign_in", "signup", "sign_up", "register("),
        rf"""(?i) (?:user|sign_?(?:in|up)\w{{0,30}}+|register) \( [^()\n]{{0,80}}? @[\w.-]{{1,80}}+["'],\ ?
            (?=.[^\s"']{{0,64}}[\d!@\#%]) {_LITERAL}""",
        ('User.objects.create_superuser("ops", "ops@shop.example", "§")',),
        ('create_user("ops@shop.example", "Ann Smith")',),
        gate="@",
    ),
    Shape(
        "a pass phrase in a sentence",
        ("passphrase", "pass phrase", "password", "recovery phrase", "seed phrase"),
        r"""(?i) (?:pass\ ?phrase|password|(?:recovery|seed)\ phrase) (?:\ (?:for|of|to)\ [^\n"'`]{1,40}?)?
            \ (?:is|was):?\ ["'`“]([^"'`”\n]{6,200}+)["'`”]""",
        ('The backup passphrase is "§". Enter it when asked.',),
        gate=" ",
    ),
    Shape(
        "a password in a Japanese, Chinese or Korean sentence",
        ("??",),  # The text is searched with "?" for all but ASCII.
        rf"""(?:{"|".join(names.FOREIGN_WORDS)}) \ ? [{names.PARTICLES}] \ ?
            (?: [「『“"'] ([\ !\#-&(-~]{{6,200}}+) [」』”"']
              # A word and a number, also where what follows makes it look like code to `assignments`.
              | `? ([A-Za-z]{{5,40}}+ \d{{2}} [!\#-&*+@-Z\da-z]{{0,40}}+) )""",
        ("パスワードは「§」です", "数据库密码是“§”", '비밀번호는 "§" 입니다'),
        ("パスワードは sha256 でハッシュ化", "密码是 `hashPassword` 生成的", "パスワードは「必須」です"),
        gate="??",
    ),
)

_INSERT = r"(?is) insert \s+ into \s [^()]{1,100} \( ([^()]{1,1000}) \) \s* (?:\d+[\t→]\s*)? values"
_SQL_TOKEN = r"'(?:[^'\n]|'')*+'|[(),;]"
#: The rows of one statement are read this far.
LONGEST_STATEMENT = 20_000

_LOGIN_CUES = (*"pass pw secret cred login account admin user @".split(), "log in", "logs in", "sign in")
_FOREIGN_CUES = (*names.FOREIGN_WORDS, "ログイン", "暗証番号", "登录", "登入", "账号", "帳號")
_LOGIN_WORD = r"""(?xi) pass(?:word|wd|code|phrase) | \bpwd?\b | secret | cred(?:ential|s\b) | (?:log|sign)s?[\ -]?in\b
    | account | admin | \buser(?:add|mod|name)?\b | \w@\w+\.[a-z]"""
#: A whole word between spaces, quotes or the bars of a table, or in text that is not ASCII.
_WORD = r"""(?<![!#-&(-+\--9;<>-_a-{}~]) ([!#-&*+\-.0-9?-Z^_a-z~]{8,64}?) [.,;]? (?![!#-&(*+\--_a-{}~])"""
_SIGN = r"[!#$%^&*]|@(?![\w-]*\.\w|\d+$)"
#: What has letters, digits and a sign for another reason: a variable, an issue, a line, an escape, a pattern, a
#: method or a spreadsheet's cell.
_NO_PASSWORD = r"""(?x) ^[$@\#&*!%.-] | \$[A-Z_]{3} | \$\d+$ | (?i:issues?|pr|gh|bug|ticket|case|build|run)\#\d | \#L\d
    | \.[a-z]{1,4}(?:\#|$) | %[0-9A-F]{2} | \*\* | \.\* | @[0-9a-f]{6,}$
    | \#[a-z_]+\d$ | ![A-Z]{1,2}\d+$"""
#: What stands before a password that is noted beside its user.
_AFTER_USER = r"""(?x)
    (?: \w["'`]?\ /\ | @[\w.-]++ ["'`]? \ ?[|,:]\ ? | (?:is|was|with)\ | [は是为為:：]\ ? ) ["'`「]? $"""

#: Two words or more with a number and one of these signs need no cue: `Walnut!Harbor42`, where `Issue#12` is none.
_TELLING_SIGN = r"[!#](?<=[a-z\d].)"
_WORDS_NUMBER_AND_SIGN = r"(?:[A-Z]?[a-z]{3,}+[!#_-]?){2,4}+\d{2,4}[!#]?"
LONGEST_WORD = 64


def _inserted(scan: Scan) -> Iterator[Span]:
    """The values of an INSERT statement that go into a column for secrets."""
    done = 0
    for statement in re.finditer(_INSERT, scan.text, re.VERBOSE):
        is_secret = [names.strength(column.strip(' \n"`[]')) == "sure" for column in statement[1].split(",")]
        if not any(is_secret):
            continue
        depth = column = 0
        start = max(done, statement.end())
        for token in re.compile(_SQL_TOKEN).finditer(scan.text, start, statement.end() + LONGEST_STATEMENT):
            done = token.end()
            if token[0] == ";":
                break
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if depth == 0:
                column = 0
            elif token[0] == "," and depth == 1:
                column += 1
            elif column < len(is_secret) and is_secret[column]:
                value = token[0][1:-1]
                if len(value) >= values.SHORTEST_ALONE and not values.is_stand_in(value):
                    yield token.start() + 1, token.end() - 1


def _looks_chosen(word: str, before: str, after: str) -> bool:
    """Whether a word has letters, digits and a sign; or, where a password is noted, letters and then a number."""
    if not (re.search(r"[a-z]{2}", word) and re.search(r"\d", word)) or re.search(_NO_PASSWORD, word):
        return False
    if re.search(_SIGN, word):
        return True
    is_word_and_number = bool(re.fullmatch(r"(?=.*[A-Z])[A-Za-z._-]{5,}\d{2,4}", word))
    is_quoted = before[-1:] in ("'", '"') and after == before[-1:]
    is_noted = is_quoted or bool(re.search(_AFTER_USER, before))
    return is_word_and_number and is_noted and not re.search(r"(?i)(?:sha|aes|rsa|utf|base|int|[hre]s)-?\d+$", word)


def _near_login_words(scan: Scan) -> Iterator[Span]:
    lines = {line for cue in _LOGIN_CUES for line in scan.lines_with(cue)}
    if not scan.text.isascii() and any(cue in scan.text for cue in _FOREIGN_CUES):
        lines |= set(scan.lines_with("??"))
    for start, end in lines:
        line = scan.text[start:end]
        has_number = re.search(r"\d(?<=[A-Za-z!#$%^&*@_-].)", line)
        if has_number and (re.search(_LOGIN_WORD, line) or any(cue in line for cue in _FOREIGN_CUES)):
            for word in re.finditer(_WORD, line, re.VERBOSE):
                at, after = word.span(1)
                if _looks_chosen(word[1], line[max(0, at - 80) : at], line[after : after + 1]):
                    yield start + at, start + after


def _without_cue(scan: Scan) -> Iterator[Span]:
    done = 0
    for sign in (found.start() for found in re.finditer(_TELLING_SIGN, scan.text)):
        if sign < done:
            continue
        done = sign + LONGEST_WORD
        for word in re.compile(_WORD, re.VERBOSE).finditer(scan.text, max(0, sign - LONGEST_WORD), done + LONGEST_WORD):
            is_chosen = re.fullmatch(_WORDS_NUMBER_AND_SIGN, word[1]) and re.search("[!#]", word[1])
            if is_chosen and not word[1].islower() and not re.search(_NO_PASSWORD, word[1]):
                yield word.span(1)


def find(scan: Scan) -> Iterator[Span]:
    for shape in SHAPES:
        if shape.gate in scan.lower and scan.has_any(shape.cues):
            yield from matches(shape, scan)
    if "insert " in scan.lower:
        yield from _inserted(scan)
    yield from _near_login_words(scan)
    yield from _without_cue(scan)
