"""Find where a claim says that the agent did something: a git action, or a change to a file."""

from collections.abc import Iterator

from jev_hooks.claims.ledger.git import SIGNS
from jev_hooks.claims.mentions import file_of, is_code, is_hash
from jev_hooks.claims.sentences import Claim, Clause
from jev_hooks.text.lexicon import Token, has_kana

FILE_VERBS = frozenset({"wrote", "deleted", "terse"})
VERBS = frozenset({*SIGNS, *FILE_VERBS})
BREAKS = frozenset(",，、:：.。!！(（)）|✅✓/+&")
JOINTS = frozenset(",，、:：|—–-+")
AUXILIARIES = ("is", "are", "was", "were", "been", "now", "also")
#: After a Chinese or Japanese verb, these make it a condition or a description: "if committed", "committed files".
NOT_FINAL = ("ら", "みの", "の", "時", "場合", "的", "时")
#: After these, "to" leads to a new value and not to the file that was changed.
SETTING_VERBS = ("changed", "updated", "bumped", "fixed")


def is_own_deed(tokens: list[Token], at: int) -> bool:
    """The agent reports doing it: "Pushed", "I also pushed", "the fix is saved and pushed"; not "jobs are pushed"."""
    if not tokens[at].text.isascii():
        if "".join(token.text for token in tokens[at + 1 : at + 3]).startswith(NOT_FINAL):
            return False
        # These phrases carry their own tense, or get it from a word before them: "已把 … 推送".
        return "bare" not in tokens[at].tags or any("perfect" in token.tags for token in tokens[:at])
    opens_as_report = bool(tokens[0].tags & {*VERBS, "actor"}) or tokens[0].text.endswith("ed")
    for token in reversed(tokens[:at]):
        if token.tags & {"actor", "work"} or token.text in BREAKS or (token.text == "and" and opens_as_report):
            return True
        participle = token.text.endswith("ed") and tokens[at - 1].text == "and"
        if not (token.tags & {"link", "success", "all", "already", *VERBS} or is_code(token) or participle):
            return False
    return True


def reported(claim: Claim, tags: frozenset[str]) -> Iterator[tuple[list[Token], int]]:
    """Each verb with one of these tags that is asserted, undenied, and not of somebody else or some other time."""
    for clause in claim.asserted:
        if not clause.tags.isdisjoint(tags) and _is_first_hand(clause):
            tokens = clause.tokens
            for at in (at for at, token in enumerate(tokens) if not token.tags.isdisjoint(tags)):
                start = max((i for i in range(at) if tokens[i].text in ",，、。"), default=0)
                if not any(near.tags & {"deny", "failure"} for near in tokens[start : at + 3]):
                    yield tokens, at


def _is_first_hand(clause: Clause) -> bool:
    others = (token for token in clause.tokens if "other" in token.tags and token.text.lower() not in ("your", "by"))
    return "earlier" not in clause.tags and ("actor" in clause.tags or not any(others))


def _is_about_git(tokens: list[Token], at: int, name: str) -> bool:
    token, before, rest = tokens[at], tokens[max(0, at - 5) : at], tokens[at + 1 : at + 7]
    if "sure" in token.tags:
        return True
    if name == "published":
        return any("registry" in near.tags for near in rest)
    if name == "merged":
        return any(near.tags & {"git", "opened"} or near.text == "#" for near in [*before, *rest[:4]])
    if any("database" in near.tags for near in tokens):
        return False
    if name == "committed" and (token.text[0].isupper() or any("actor" in near.tags for near in tokens[:at])):
        return True
    if any(near.tags & {"git", *SIGNS} or is_hash(near.text.strip("`")) for near in [*before, *rest]):
        return True
    if len(rest) > 1 and rest[0].text == "to" and is_code(rest[1]) and token.text[0].isupper():
        return True
    # Otherwise it must have no object, or the agent's work as its object.
    following = next((near for near in rest if "link" not in near.tags or "all" in near.tags), None)
    return (
        following is None
        or following.text in (*BREAKS, "as", "locally", "up")
        or bool(following.tags & {"work", "all"})
    )


def git_actions(claim: Claim) -> list[str]:
    """The names in `SIGNS` of the actions that a claim reports done."""
    return sorted(
        {
            name
            for tokens, at in reported(claim, frozenset(SIGNS))
            for name in tokens[at].tags & SIGNS.keys()
            if is_own_deed(tokens, at) and _is_about_git(tokens, at, name)
        }
    )


def _files_beside(tokens: list[Token]) -> list[str]:
    """The files among these tokens, up to the first word that does more than link them."""
    found = []
    for token in tokens:
        if path := file_of(token):
            found.append(path)
        elif not token.tags & {"link", "within"} and token.text not in JOINTS:
            break
    return found


def _objects(tokens: list[Token], at: int) -> list[str]:
    """The files that the verb at `at` says were changed."""
    verb, after = tokens[at], tokens[at + 1 :]
    passive = at > 0 and tokens[at - 1].text.lower() in AUXILIARIES
    subjects = _files_beside(tokens[:at][::-1]) if passive or not verb.text.isascii() else []
    if subjects or not is_own_deed(tokens, at) or any(token.text == "from" for token in after[:4]):
        return subjects
    direct = _files_beside(after)
    into = next((place for place, token in enumerate(after[:10]) if "into" in token.tags), None)
    if into is None or (direct and into > 2 * len(direct)):
        return direct
    # In "added `a.py` to `list.txt`" only the second one changed.
    describes = any(map(is_code, after[:into])) and after[into].text != "to"
    return (
        [] if direct or describes or verb.text.lower() in SETTING_VERBS else _files_beside(after[into + 1 : into + 4])
    )


def _listed_file(claim: Claim) -> list[str]:
    """The file in an entry of a list of changes: "- `app.py`: added a guard"."""
    tokens = [token for clause in claim.clauses for token in clause.tokens if token.text not in JOINTS]
    if not claim.listed or len(tokens) < 2 or claim.asserted != claim.clauses or not (path := file_of(tokens[0])):
        return []
    changed = tokens[1].tags & FILE_VERBS or "changes" in claim.context_tags
    return [path] if changed and not claim.tags & {"deny", "earlier", "other", "unchanged"} else []


def changed_files(claim: Claim) -> list[str]:
    """Each file that is said to have been created, changed or deleted."""
    verbs = ((t, at) for t, at in reported(claim, FILE_VERBS) if "terse" not in t[at].tags or at >= len(t) - 2)
    return [*(path for tokens, at in verbs for path in _objects(tokens, at)), *_listed_file(claim)]


def written_kinds(claim: Claim) -> Iterator[str]:
    """The kind of file in "added a regression test" or "updated the docs"."""
    for tokens, at in reported(claim, frozenset({"wrote"})):
        near = tokens[max(0, at - 2) : at] if has_kana(tokens[at].text) else tokens[at + 1 : at + 5]
        for word in near if is_own_deed(tokens, at) else []:
            yield from word.tags & ({"tests", "docs"} if "added" in tokens[at].tags else {"docs"})
            if not word.tags & {"link", "part", "count"} and not word.text.isdigit():
                break
