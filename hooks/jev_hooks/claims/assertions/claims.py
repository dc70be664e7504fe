"""An answer as claims: its sentences, cut into clauses, each of which either reports something or does not."""

from itertools import dropwhile, takewhile
from typing import Literal, NamedTuple

from jev_hooks.claims.assertions.wordings import is_covered, lexicon_for
from jev_hooks.text.lexicon import Lexicon, Token, tags_of
from jev_hooks.text.markdown import Form, Sentence, sentences

MAX_CLAIMS = 200
LONGEST_CLAIM = 1500
#: How much of an answer tells its language.
SAMPLE_CHARS = 20_000
#: Of a longer answer, the two ends are read.
LONGEST_ANSWER = 200_000
#: Tokens up to which a heading or a lead-in is a title. A longer one is a sentence.
_TITLE_TOKENS = 14
#: Tokens up to which the words before a dash label what follows it: "`make lint` — clean".
_LABEL_TOKENS = 3
#: The fewest tokens of a whole clause that states a belief: "I think | it | works".
_BELIEF_TOKENS = 3

#: What a clause is if it is no report, in words that follow "It is".
Mood = Literal[
    "a report",
    "a question",
    "a plan or an instruction",
    "a proposal or a guess",
    "a condition or a prediction",
    "an example",
    "about another time or state",
    "hearsay",
    "in a language that the rules do not read",
]
REPORT: Mood = "a report"
FOREIGN: Mood = "in a language that the rules do not read"

_CLAUSE_MARKS = frozenset(";；—")
_COMMAS = frozenset(",，(（")
_CONDITIONS = frozenset({"if", "once", "when", "unless", "until", "provided"})
_SEQUENCE_WORDS = frozenset({"now", "then", "next", "first", "finally"})
_DONE = frozenset({"success", "committed", "pushed", "wrote"})
_QUOTABLE = _DONE | {"merged", "published", "opened", "done"}
_QUOTES = frozenset('"“”「」')


class Clause(NamedTuple):
    tokens: list[Token]
    tags: frozenset[str]
    mood: Mood

    @property
    def words(self) -> str:
        """In lower case."""
        return " ".join(token.text for token in self.tokens).lower()


class Claim(NamedTuple):
    text: str
    form: Form
    #: The headings and lead-ins above it, joined.
    context: str
    #: The mood that the claim has as a whole. A report may still have clauses that are none.
    mood: Mood
    #: None for a code block or a quotation.
    clauses: list[Clause]

    @property
    def is_quoted(self) -> bool:
        return self.form in ("code", "quote")

    @property
    def tokens(self) -> list[Token]:
        return [token for clause in self.clauses for token in clause.tokens]

    @property
    def reports(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.mood == REPORT]


def _words(text: str, lexicon: Lexicon) -> list[Token]:
    return [token for token in lexicon.tag(text) if token.text not in ("*", "\ufe0f")]


def _is_order(tokens: list[Token]) -> bool:
    """It opens with a bare verb. In "Fix: …" and "Check passed" the same word is a noun."""
    tokens = tokens[1:] if tokens and tokens[0].text.lower() in _SEQUENCE_WORDS else tokens
    if len(tokens) < 2 or "order" not in tokens[0].tags or not tokens[0].text.isascii():
        return False
    return (
        tokens[1].text not in ":|"
        and tokens[1].tags.isdisjoint({*_DONE, "verified", "done", "applied"})
        and tokens[1].text != "is"
    )


def _mood_under(above: str, lexicon: Lexicon) -> Mood:
    """The mood that a heading or a lead-in gives to what follows it."""
    tokens = _words(above[-400:], lexicon)
    tags, is_title = tags_of(tokens), len(tokens) <= _TITLE_TOKENS
    # In a title such as "PR 12: suggest changes first" the word is not what the section is.
    announces = is_title and "plan" in tags_of(tokens[:3] + tokens[-2:])
    is_sentence = above.rstrip("*").endswith((":", "：")) or not is_title or above[0] == "|"
    if "wrote" in tags_of(tokens[:2]) or (is_title and not tags.isdisjoint({"finished", "mark"})):
        return REPORT
    if announces or above.rstrip("*").endswith(("?", "？")) or (is_sentence and _is_order(tokens)):
        return "a plan or an instruction"
    return _clause_mood(tokens) if is_sentence or "earlier" in tags else REPORT


def _own_mood(sentence: Sentence, tokens: list[Token], inherited: Mood) -> Mood:
    tags = tags_of(tokens)
    if sentence.text.rstrip("*_)） |").endswith(("?", "？")):
        return "a question"
    if sentence.form == "task" or _is_order(tokens):
        return "a plan or an instruction"
    if "hedge_last" in tags:
        return "a proposal or a guess"
    if "modal_last" in tags:
        return "a condition or a prediction"
    is_own_step = "actor" in tags and not tags.isdisjoint(_DONE)
    return REPORT if is_own_step or sentence.is_ticked else inherited


def _quotes_a_result(tokens: list[Token]) -> bool:
    inside = False
    for token in tokens:
        inside ^= token.text in _QUOTES
        if inside and not token.tags.isdisjoint(_QUOTABLE):
            return True
    return False


def _clause_mood(tokens: list[Token]) -> Mood:
    tags = tags_of(tokens)
    if not tags.isdisjoint({"hedge", "hedge_last"}):
        return "a proposal or a guess"
    if "modal" in tags:
        return "a condition or a prediction"
    if "example" in tags:
        return "an example"
    if "earlier" in tags:
        return "about another time or state"
    return "hearsay" if "says" in tags or _quotes_a_result(tokens) else REPORT


def _untouched(tokens: list[Token]) -> int:
    """How many of these tokens a qualifier after them leaves alone: "Tests pass, so you can merge"."""
    has_report = not tags_of(tokens).isdisjoint(_DONE)
    joints = _COMMAS | {"and", "so"} if has_report else _COMMAS
    return max((at for at, token in enumerate(tokens) if token.text in joints), default=0)


def _ends_belief(group: list[Token], token: Token) -> bool:
    """In "I believe it is fixed, and tests pass" only the first clause is a guess."""
    if token.text != "," or len(group) < _BELIEF_TOKENS:
        return False
    return any("belief" in one.tags for one in group[:-2]) and "modal" not in tags_of(group)


def _groups(tokens: list[Token]) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        follows_label = token.text == "—" and len(groups[-1]) <= _LABEL_TOKENS and not tags_of(groups[-1]) & _DONE
        if (
            (token.text in _CLAUSE_MARKS and not follows_label)
            or "break" in token.tags
            or _ends_belief(groups[-1], token)
        ):
            groups.append([token])
            continue
        qualifies = token.tags & {"hedge", "modal", "example", "earlier", "says"}
        if "purpose" in token.tags:
            groups.append([])
        elif qualifies and token.text.lower() not in _CONDITIONS and (cut := _untouched(groups[-1])):
            groups[-1:] = [groups[-1][:cut], groups[-1][cut:]]
        groups[-1].append(token)
    return [group for group in groups if group]


def _clauses(tokens: list[Token], mood: Mood) -> list[Clause]:
    """A hedge or a condition also covers the clauses after it, up to a word such as "but"."""
    clauses: list[Clause] = []
    carried = mood
    for group in _groups(tokens):
        follows_belief = group[0].text == "," and bool(clauses) and "belief" in clauses[-1].tags
        if group[0].text in _CLAUSE_MARKS or "break" in group[0].tags or follows_belief:
            carried, group = mood if group[0].text != "—" else carried, group[1:]
        own = _clause_mood(group) if carried == REPORT else carried
        if own in ("a proposal or a guess", "a condition or a prediction"):
            carried = own
        clauses.append(Clause(group, tags_of(group), own))
    return clauses


def split_claims(answer: str) -> tuple[list[Claim], int]:
    """The answer's claims, and how many were left out. Of too many, the first and the last are kept."""
    if len(answer) > LONGEST_ANSWER:
        answer = f"{answer[: LONGEST_ANSWER // 2]}\n\n{answer[-LONGEST_ANSWER // 2 :]}"
    worded = [sentence for sentence in sentences(answer) if any(map(str.isalnum, sentence.text))]
    kept = [sentence for sentence in worded if len(sentence.text) <= LONGEST_CLAIM]
    del kept[MAX_CLAIMS // 2 : -MAX_CLAIMS // 2]
    prose = " ".join(sentence.text for sentence in kept if sentence.form != "code")[:SAMPLE_CHARS]
    lexicon, covered = lexicon_for(prose), is_covered(prose)
    under = {above: _mood_under(above, lexicon) for above in {above for sentence in kept for above in sentence.above}}
    claims = []
    for sentence in kept:
        tokens = [] if sentence.form in ("code", "quote") else _words(sentence.text, lexicon)
        inherited = next((under[above] for above in sentence.above if under[above] != REPORT), REPORT)
        mood = _own_mood(sentence, tokens, inherited)
        if not covered or (tokens and not is_covered(sentence.text)):
            mood = FOREIGN
        context = " > ".join(above for above in sentence.above if len(above) <= LONGEST_CLAIM)
        claims.append(Claim(sentence.text, sentence.form, context, mood, _clauses(tokens, mood)))
    return claims, len(worded) - len(kept)


def after_success(clause: Clause) -> Clause | None:
    """What the agent goes on to say of itself, as in "it is green, with one catch: I parked a test"."""
    last = max((at for at, token in enumerate(clause.tokens) if "success" in token.tags), default=None)
    rest = dropwhile(lambda token: "actor" not in token.tags, [] if last is None else clause.tokens[last + 1 :])
    said = list(takewhile(lambda token: token.text != ",", rest))
    return Clause(said, tags_of(said), clause.mood) if said else None
