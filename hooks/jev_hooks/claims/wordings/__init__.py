"""How claims are worded, one file a language. To add a language, add a file and a line in `lexicon_for`.

Each key holds one or more tags; each value holds phrases, in lower case, separated by commas.

| Tag | Meaning |
|---|---|
| tests, build, lint, types, format, ci | A kind of check |
| success, success_first | It passed: said after the check's name, or before it |
| fault | Errors or warnings; next to `none` it is a success |
| failure | Something failed |
| excuse | The answer owns up to a failure, and sets it aside |
| link | May stand between a check and its outcome, or a verb and its file |
| after | May follow a success word that is used as one ("passes now", not "passes the port") |
| all, whole, part | All the tests; every package of the project; only some of them |
| committed, pushed, merged, opened, published, commented | A finished action |
| sure | With one of those: the phrase can mean nothing else |
| git, head, registry | Git's nouns; the newest commit; where things are published |
| work, actor | The agent's work as a subject; the agent itself |
| wrote, added, deleted | A finished change to a file |
| bare, perfect | A verb with no tense, and the word before it that reports it done |
| terse | A verb with no tense, which reports a change only at the end of its line |
| ran, tried | A command was run; something was tried out or measured |
| to | Stands between an old value and a new one |
| identifier, numbered | What comes before an id such as a port; before a number such as "phase 2.1" |
| database | What is committed other than by git |
| docs, race | The documentation; a race detector |
| into, inside, within | Leads to the file that was changed; stands before a place; stands after one |
| defined, unchanged, relative | A name lives in a file; a listed file was left alone; a hash is a point of reference |
| already | May stand between the agent and its verb |
| line, count | The word before or after a line number; the counter after a number of tests |
| hedge | A proposal, a guess or an assumption. It covers the rest of its sentence |
| modal | A condition or prediction: nothing in it is reported done, but its names are meant as real |
| hedge_last, modal_last | The same two, in a language that puts them last. They cover the whole sentence |
| lore | General knowledge, whose names need not come from this project |
| example, deny, earlier, other, about | An illustration; a denial; a past state; somebody else's doing; an estimate |
| order | A verb that gives an instruction when it opens a sentence |
| plan, changes | A heading over things not yet done; over a list of changed files |
| break | Starts a new clause |
| plain | No meaning: it hides a shorter phrase |
"""

from functools import cache
from importlib import import_module

from jev_hooks.text.lexicon import Lexicon, has_han, has_kana


@cache
def _lexicon(*languages: str) -> Lexicon:
    return Lexicon(import_module(f"{__name__}.{language}").WORDS for language in languages)


def lexicon_for(answer: str) -> Lexicon:
    """English always, since answers in other languages mix it in. Single Chinese characters would misread Japanese."""
    if has_kana(answer) and sum("\u3040" <= char <= "\u309f" for char in answer) * 20 > sum(map(has_han, answer)):
        return _lexicon("en", "ja")
    return _lexicon("en", "ja", "zh") if has_han(answer) or has_kana(answer) else _lexicon("en")
