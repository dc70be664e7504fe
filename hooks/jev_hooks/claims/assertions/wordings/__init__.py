"""How claims are worded, one file a language. To add a language, add a file and a line in `lexicon_for`.

Each key holds one or more tags; each value holds phrases, in lower case, separated by commas.

| Tag | Meaning |
|---|---|
| tests, build, lint, types, format, ci, checks | A kind of check. `tool` marks a runner's spoken name |
| success, verdict | It passed. A verdict can stand with no check named: "all green" |
| success_first, mark | It may come before the check's name; it is a tick, not a word |
| fault, none | Errors or warnings; next to `none` they are a success |
| failure, past, excuse, exception | Something fails; it did so once; it is set aside; it is left out of a success |
| link, within | May stand between a check and its outcome; leads from tests to where they are |
| after | May follow a success word that is used as one ("passes now", not "passes the port") |
| goal | Makes a goal or a condition of the check that follows |
| all, whole, part, existing | All the tests; every package; some of them; those that were there before |
| single, unit, count, about | One test; unit tests; follows a number of tests; makes an estimate of a number |
| committed, pushed, merged, opened, published, commented | A finished step. With `sure` it can mean nothing else |
| pulled, rebased, migrated, moved, copied, deleted, installed | A finished step, in a word with other meanings too |
| noun:STEP, applied, refused | A step's noun; it was carried out; it was turned down |
| all_committed, responds | Nothing is left to commit; comes before an HTTP status |
| git, registry, database | Git's nouns; where things are published; what is committed other than by git |
| work, actor, already | The agent's work; the agent itself; may stand between the agent and its verb |
| wrote, adds, into, mended | A change to a file; one whose object may be only its content; leads to the file; a fix |
| bare, perfect | A verb with no tense, and the word before it that reports it done |
| ran, run | A command was run; the same verb as it stands in a denial |
| done, task, ready | Something is finished, and with `sure` everything is; what is to be done; it can be merged |
| tried, this, works, manner | It was tested, and with `sure` the work was; the work; that it works; how it was tested |
| reading | It was checked by reading, not by running |
| hooks, inherited, flaky | Git's hooks; a failure that was there before; one that comes and goes |
| skipped, removed, undone | Tests or hooks were set aside; something was taken away; work is left |
| only, needless | A part is wanted; something did not have to be done |
| thorough, courtesy | All of something was read or searched; words that assert nothing |
| hedge, modal | A proposal or a guess; a condition or a prediction. Both cover the rest of their sentence |
| purpose | A prediction that leaves the words before it a report |
| hedge_last, modal_last | The same two, in a language that puts them last. They cover the whole sentence |
| example, deny, earlier, says, other | An illustration; a denial; another time or state; hearsay; somebody else |
| later, since_run, again, edit | One thing came after another; it came after a run; a run is repeated; a late edit |
| belief, unfixed | A hedge that covers only its own clause; the code as it was before the fix |
| offer | A question that only offers a further step |
| silenced, assertion | A check was made to ask for less; what a test asserts |
| order | A verb that gives an instruction when it opens a sentence |
| plan, finished | A heading over things not yet done; a word that makes a report of it all the same |
| break | Starts a new clause |
| plain | No meaning: it hides a shorter phrase |
"""

import re
from functools import cache
from importlib import import_module

from jev_hooks.claims.programs import RUNNERS
from jev_hooks.text.lexicon import Lexicon, has_han, has_kana

_ENGLISH = frozenset(
    """the and to of that it with for this are was now not all i you be on is have has from by but or as at
    tests pass passes passed passing added fixed updated""".split()
)
#: The commonest words of other languages in Latin letters. None of them is English.
_FOREIGN = frozenset(
    """der das und ist nicht ein eine mit für auf wurde sind alle ich jetzt que não para uma foi dos da são
    está el la los las por una con del es se le les des est et une pour dans sont il che di sono het een van zijn
    niet och att är nie się yang dan untuk bir và của""".split()
)
#: Prose of so many words in Latin letters is not English if it has none of the words above.
TELLING_LENGTH = 25


@cache
def _lexicon(*languages: str) -> Lexicon:
    tools = [{f"{runner.kind} tool": runner.spoken} for runner in RUNNERS]
    return Lexicon([*tools, *(import_module(f"{__name__}.{language}").WORDS for language in languages)])


def lexicon_for(answer: str) -> Lexicon:
    """English always, since answers in other languages mix it in. Single Chinese characters would misread Japanese."""
    if has_kana(answer) and sum("\u3040" <= char <= "\u309f" for char in answer) * 20 > sum(map(has_han, answer)):
        return _lexicon("en", "ja")
    return _lexicon("en", "ja", "zh") if has_han(answer) or has_kana(answer) else _lexicon("en")


def _is_foreign(word: str) -> bool:
    in_other_script = word[0] > "\u024f" and not has_han(word) and not has_kana(word)
    return word in _FOREIGN or in_other_script


def is_covered(prose: str) -> bool:
    """The wordings cover its language. In any other they would see "tests pass" and miss the "not" beside it."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"`[^`]*`", " ", prose).lower())
    foreign, english = sum(map(_is_foreign, words)), sum(word in _ENGLISH for word in words)
    if has_han(prose) or has_kana(prose):
        return foreign * 4 <= len(words)
    return foreign * 2 <= english and (english > 0 or len(words) < TELLING_LENGTH)
