"""Values under a name that says they are secret, in code, configuration, headers, flags and sentences."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from jev_hooks.privacy import names, values
from jev_hooks.privacy.shapes.scan import MARGIN, Scan, Span

#: A name is read this far back from its cue, and what stands before the name as far again.
NAME_REACH = 48
MOST_LINES_BELOW = 20
SHORTEST_VALUE = 4
SHORTEST_LIKELY = 8
#: Of a longer value only this much is judged: each cue inside it has it read again.
LONGEST_READ = 128

_NAME_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"
_QUOTE = r"""\\{0,3}["'`]"""
_NEXT_LINE = rf"\r?\n{MARGIN}[\ \t+-]{{0,40}}"
#: The name is one field of a record and the value another: in YAML, JSON, XML, a property list or Terraform.
_PAIRED = rf"""
    (?: </\w{{1,20}}> | , | \ \{{ )? [\ \t]{{0,40}}
    (?: {_NEXT_LINE} (?: (?:{_QUOTE})? (?i:type|description|sensitive) \b [^\n]{{0,200}}+ {_NEXT_LINE} ){{0,3}} )?
    (?: (?:{_QUOTE})? (?i: (?:parameter)?value | default ) (?:{_QUOTE})? \ {{0,20}} [:=] | <(?:value|string)> )"""
_TYPED = r"""(?: :\ ?[\w&\[\]<>|?.\ ]{1,30}? | \ [a-z]{3,8} ) \ ?=(?=\ ?["'`])"""
_ASSIGNED = r"""[\ \t]{0,40} (?: [:?]= | => | =(?![=~]) | [：＝]
    | :-(?=[^\s}]{1,200}\})                         # a shell's default
    | :(?! : | [?+][^}\n]{0,200}\} )\*{0,2} )"""
_FALLBACK = r"""\)? \ (?: \|\| | \?\? | or | ={2,3} | !==? ) (?=\ ["'])"""
_LOOSE = rf"""
      (?: [,(] | \)\ \{{ ) (?=\ ?["']) | ,?{_NEXT_LINE} (?:(?=["'])|(?<=-\ ))     # the next argument or item
    | \ ? (?P<particle>[{names.PARTICLES}]) [:：]?
    | [\ \t]{{1,40}}+ (?: (?:is|was|to|set\ to|[|│]|->):?\  )?       # the next word or cell"""
#: After a particle, the sentence may go on with no space, so the value ends where ASCII does.
_BARE = rf"""(?(particle) [!\#-&(-_a-~] | [^\s"'`] ){{1,{LONGEST_READ + 1}}}+"""
_QUOTED = r"""
      (?<==)\{(?P<braced>[^\s{}]{1,256}+)\}(?=;)
    | [bfru@]?  "(?P<double>(?:[^"\\\n]|\\.){1,4096}+)"
    | [bfru]? \\{0,3}["'`](?P<single>(?:[^'"`\\\n]|\\[^'"\n\\]){1,4096}+)"""
_ASSIGNMENT = rf"""(?x)
    (?:{_QUOTE})? \]? (?:\*\*)?
    (?: {_PAIRED} | {_TYPED} | (?P<sign>{_ASSIGNED}) | (?P<loose>{_FALLBACK} | {_LOOSE}
    ) )
    (?P<gap>[\ \t]{{0,40}}+) (?: {_QUOTED} | (?P<bare>{_BARE}) )"""

#: The rest of a name after its cue. A cue at the start of another word, as in `keyboard`, has none.
_REST_OF_NAME = rf"""(?x)
    (?i: word | wd | d | phrase | code | ential | orization | nature | ion | key | token )?+ (?:id|s)? (?![a-z])
    [A-Za-z0-9_-]{{0,40}}+
    (?= [\s\\"'`\]*<,:=?(：＝{names.PARTICLES}] )    # Nothing else can lead to a value.
"""
_CALLED = r"[&*!@]?[A-Za-z_](?:[\w.:?]|->)*+[(\[<{]"
_MEMBER = r"[&*@$]?[A-Za-z_]\w*+(?:(?:\??\.|->|::)[A-Za-z_]\w*+)+!?$"
_IDENTIFIER = r"[&*@]?[A-Za-z_]++\??$"
_TYPE = r"[A-Z][A-Za-z\d]*(?:Key|Token|Secret|Credentials?|Types?|Bytes|Str)$"
_PATTERN_OR_TEMPLATE = r"\[\^|a-z|0-9|\(\?:|\\[wds][*+{]|^\{[a-z_][\w.]*[}(]"
_GOES_ON_AS_PROSE = r" (?!set to)[a-z]+ [a-z]+[ ,.]"
_HEADING_END = r"""["']?[ \t]*+[:=][ \t]*+\r?\n"""
_ALONE = r"""\s*+(?:-\ )?["']?([^\s"'()]{1,4096}?)["']?(?<!:),?\s*"""
_NEXT_SETTING = r"[A-Za-z_][\w.]*=[^=]|[A-Z\d]+_[A-Z\d_]+=$"
#: What stands before a pair that is quoted whole: `-e "NAME=two words"`.
_QUOTED_PAIR = r"""(?:Environment=|(?:-e|--env|-) )["']$"""
_BLOCK_SCALAR = r"[|>][+-]?\d?$"
_WORDS_OF_SECRETS = frozenset({"password", "passwords", "passphrase", "secret", "token", "key", "credentials"})


class Assignment(NamedTuple):
    name: str
    value: str
    quoted: bool
    #: The sign between them, with the spaces around it; empty if only a space, a comma or a word stands there.
    sign: str
    #: What stands before the name and after the value, on their lines.
    before: str
    after: str

    @property
    def in_shell(self) -> bool:
        """Whether it is NAME=value, a flag, a query or a connection string, where no value is a name in code."""
        is_setting = self.name.isupper() or self.name.startswith("-") or self.before.endswith((";", "?", "&"))
        return self.sign == "=" and is_setting

    @property
    def is_default(self) -> bool:
        """Whether it is what code falls back on where a variable is not set: `getenv("NAME", "value")`."""
        is_variable = self.name.rpartition(".")[2].isupper() and "env" in (self.before + self.name).lower()
        return is_variable and self.quoted and not self.value.isupper() and " " not in self.value


def _is_about_secret(value: str) -> bool:
    """Whether a value is a message, a label or a variable's name, such as "Enter your password" or "DB_PASSWORD"."""
    mentions = not _WORDS_OF_SECRETS.isdisjoint(values.parts(value))
    is_sentence = " " in value and (value[0].isupper() or value.endswith((".", ":", " ")))
    is_variable = value.isupper() and value.isidentifier() and "_" in value
    return mentions and (is_sentence or is_variable or value.lower() in _WORDS_OF_SECRETS)


def _is_call(one: Assignment) -> bool:
    """Whether a value is a call of a function.

    A password can hold a bracket too, but seldom closes it, and then goes on after it.
    """
    called = re.match(_CALLED, one.value)
    if not called:
        return False
    rest = one.value[called.end() :] + one.after
    if re.search(r"[)\]>}](?!\w)", rest):
        return True
    goes_on_below = not rest or re.search(r"""[\s,"'(]""", rest.partition(" #")[0].rstrip())
    return bool(goes_on_below)


def _is_code(one: Assignment) -> bool:
    """Whether an unquoted value fetches the secret, gives its type, or starts a sentence about it."""
    if one.in_shell:
        return one.value.isalpha() and one.after.startswith((",", ")"))
    opens_structure = one.value[0] in "{[(" and not values.looks_random(one.value)
    if opens_structure or _is_call(one) or one.value.startswith(("!Ref", "!Sub", "!vault")):
        return True
    if re.match(_TYPE, one.value):
        return True
    if re.match(_MEMBER, one.value):
        return not values.looks_random(one.value)
    if not re.match(_IDENTIFIER, one.value) or values.looks_random(one.value):
        return False
    goes_on = bool(one.after.strip()) and not one.after.lstrip().startswith(("#", '"', "'", "\\"))
    is_attribute = one.name.startswith(("self.", "this.", "cls.")) or one.before.endswith(("@", "$", "->", '["', "['"))
    is_declared = one.before.endswith(("let ", "const ", "var ", "val ", "(", ", "))
    names_it_again = names.strength(one.value) != "none" and values.parts(one.value)[-1] in _WORDS_OF_SECRETS
    return goes_on or is_attribute or is_declared or names_it_again


def _is_secret(one: Assignment, strength: names.Strength) -> bool:
    value = one.value
    if len(value) < SHORTEST_VALUE or values.is_stand_in(value) or values.is_path_or_url(value):
        return False
    if _is_about_secret(value) and not one.in_shell:
        return False
    # A quote that closes one text, as in "key=" + key + "&", opens no value.
    is_between_texts = value[0] in " ),+" and not values.looks_random(value)
    if is_between_texts or re.search(_PATTERN_OR_TEMPLATE, value) or (not one.quoted and _is_code(one)):
        return False
    if one.quoted and strength != "sure" and " " in value:
        return False
    if not one.sign:
        return _is_secret_without_sign(one, strength)
    if one.name.lower() in ("pass", "pin"):  # A test runner prints "PASS: name".
        return one.in_shell or (not one.name.isupper() and values.looks_like_password(value))
    if strength == "sure":
        is_count = value.isdigit() and values.parts(one.name)[-1:] in (["token"], ["pass"])
        return not is_count and any(map(str.isalnum, value))
    if strength == "likely":
        is_long_variable = one.name.isupper() and value.isalnum() and not values.is_ordinary(value)
        return len(value) >= SHORTEST_LIKELY and (values.looks_like_password(value) or is_long_variable)
    return values.looks_random(value) and not re.search(values.UUID, value)


def _is_secret_without_sign(one: Assignment, strength: names.Strength) -> bool:
    """Whether the word after a name is secret: after `--password` it is, and in a sentence it must look so."""
    if one.name.startswith("-"):
        is_plain_word = one.value.isalpha() and bool(re.match(r"\.| [A-Za-z]", one.after))
        if one.value[0] == "-":
            return False
        if strength == "sure" and not is_plain_word:
            return True
        if strength == "likely":
            return values.looks_like_password(one.value)
    is_duration = re.fullmatch(r"\d+(?:\.\d+)?m?s", one.value)
    if ("=" in one.value.rstrip("=") or is_duration) and not one.quoted:  # The next field of a log line.
        return False
    if one.before.count("{{") > one.before.count("}}") and not one.quoted:  # A template's filter.
        return False
    if strength == "sure":
        is_compound_word = values.is_ordinary(one.value) and not one.value.isalnum()
        return one.is_default or (values.looks_like_password(one.value) and not is_compound_word)
    is_name_or_hash = one.name == "PASS" or values.is_hex(one.value.replace("-", ""))
    return not is_name_or_hash and values.looks_random(one.value)


def _bare_length(value: str, name: str, before: str) -> int:
    """How much of an unquoted word is the value, and not the next field or the punctuation around it."""
    next_field = re.search(r"[&;,][A-Za-z_][\w.-]{1,40}=|</|\\[nr]|[。、，]", value)
    value = value[: next_field.start()] if next_field else value
    is_variable = name.isupper() and not before.strip()
    return len(value if is_variable else value.rstrip(",;.)]}:\\"))


def _read(text: str, found: re.Match[str], name: str, before: str) -> tuple[Assignment, Span]:
    kind = found.lastgroup or "bare"
    start, end = found.span(kind)
    if kind == "bare":
        end = start + _bare_length(found[kind], name, before)
    sign = "" if found["loose"] is not None else (found["sign"] or ":") + found["gap"]
    after = text[end : end + NAME_REACH].partition("\n")[0]
    return Assignment(name, text[start:end], kind != "bare", sign, before, after), (start, end)


def _block(scan: Scan, line_start: int, at: int) -> list[Span]:
    """The lines of a YAML block scalar."""
    return list(scan.block_under((scan.past_margin(line_start, at), at)))


def _below(scan: Scan, at: int, strength: names.Strength) -> list[Span]:
    """Values that stand alone under their name: a list's items, or a word after a blank line or a rule."""
    spans = []
    for line in islice(scan.lines_after(at), MOST_LINES_BELOW):
        if not scan.text[line[0] : line[1]].strip(" \r-=`"):
            continue
        alone = re.compile(_ALONE).fullmatch(scan.text, *line)
        is_secret = values.looks_like_password if strength == "sure" else values.looks_random
        if not alone or re.match(_NEXT_SETTING, alone[1]):
            break
        if values.is_stand_in(alone[1]) or values.is_ordinary(alone[1]) or not is_secret(alone[1]):
            break
        spans.append(alone.span(1))
    return spans


def _rest_of_quoted_pair(text: str, one: Assignment, start: int) -> Span | None:
    """The value of a pair that is quoted whole, up to its closing quote."""
    is_pair = one.in_shell and not one.quoted and re.search(_QUOTED_PAIR, one.before)
    if not is_pair or names.strength(one.name) != "sure":
        return None
    words = re.compile(r"""\w[^\s"'=]*+(?: [^\s"'=]++){1,30}+(?=["'])""").match(text, start)
    return words.span() if words else None


def _words_of_phrase(text: str, one: Assignment, start: int) -> Span | None:
    """The span of a pass phrase, which goes on to the end of its line."""
    is_phrase = one.name.lower().endswith(("mnemonic", "passphrase")) and one.sign and not one.quoted
    words = is_phrase and re.compile(r"(?m)[a-z\d]++(?: [a-z\d]++){2,30}+\r?$").match(text, start)
    return words.span() if words else None


def _whole_word(text: str, span: Span) -> Span:
    word = re.compile(r"""[^\s"'`]+""").match(text, span[0])
    return word.span() if word else span


def _strength(name: str, before: str) -> names.Strength:
    """How surely a name is a secret's. In a sentence, the word before `key` says which kind it is."""
    if name.lower() != "key" or not before.endswith(" "):
        return names.strength(name)
    with_kind = names.strength(f"{before[:-1].rpartition(' ')[2]}_key")
    return "likely" if with_kind == "sure" else with_kind


def _secrets_at(scan: Scan, at: int, name_end: int) -> list[Span]:
    text = scan.text
    line = text[max(0, at - 2 * NAME_REACH) : at].rpartition("\n")[2]
    before = line.rstrip(_NAME_CHARACTERS)
    name = line[len(before) :][-NAME_REACH:] + text[at:name_end]
    # Most cues stand in sentences, and the pattern for an assignment is slow to compile.
    if not name.startswith("-") and re.compile(_GOES_ON_AS_PROSE).match(text, name_end):
        return []
    strength = _strength(name, before)
    found = strength != "none" and re.compile(_ASSIGNMENT).match(text, name_end)
    if not found:
        is_heading = strength != "none" and re.compile(_HEADING_END).match(text, name_end)
        return _below(scan, at, strength) if is_heading else []
    if found["bare"] and re.fullmatch(r"\[|<<-?\w+", found["bare"]):
        return _below(scan, at, strength)
    is_next_item = "\n" in (found["loose"] or "")
    if is_next_item and not name.startswith("-"):
        return []
    is_next_word = found["loose"] is not None and found.lastgroup == "bare" and not name.startswith("-")
    if is_next_word and found["bare"].isalpha() and found["bare"][1:].islower():
        return []
    one, span = _read(text, found, name, before)
    if not one.quoted and re.match(_BLOCK_SCALAR, one.value) and one.sign and not one.after.strip():
        is_secret = strength == "sure" or name.lower() == "token"
        return _block(scan, at - len(line), at) if is_secret else []
    if phrase := _rest_of_quoted_pair(text, one, span[0]) or _words_of_phrase(text, one, span[0]):
        return [phrase]
    is_long_literal = len(one.value) > LONGEST_READ and (one.quoted or one.in_shell) and bool(one.sign)
    if (is_long_literal and strength == "sure") or _is_secret(one._replace(value=one.value[:LONGEST_READ]), strength):
        return [span if one.quoted or len(one.value) <= LONGEST_READ else _whole_word(text, span)]
    return []


def _under(cue: str, searched: str, scan: Scan) -> Iterator[Span]:
    rest_of_name = re.compile(_REST_OF_NAME).match
    at = searched.find(cue)
    while at >= 0:
        end = at + len(cue)
        rest = rest_of_name(scan.text, end)
        spans = _secrets_at(scan, at, rest.end()) if rest else []
        yield from spans
        at = searched.find(cue, spans[-1][1] if spans else end)


def find(scan: Scan) -> Iterator[Span]:
    for searched, cues in ((scan.lower, names.CUES), (scan.text, names.FOREIGN_WORDS)):
        for cue in cues:
            if cue in searched:
                yield from _under(cue, searched, scan)
