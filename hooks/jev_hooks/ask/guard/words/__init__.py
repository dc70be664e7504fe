"""The words that the guard knows, a language a file.

| Tag | Meaning |
|---|---|
| approval | Asks for approval, wherever it stands |
| consent, confirm | Asks for it, or for a view, in the asking sentence, the header or a label; `confirm` only first |
| disposal, polar | Asks what to do with something, or for a yes or a no |
| yes, no, assent, keep | Opens a label that says yes or no, gives or withholds a go-ahead, or keeps a thing |
| begin, work | Together, a label that starts or stops the whole work: "execute" and "plan" |
| decline, reassuring, unchanged | An option holds back: as the first word of its label, of a clause, or anywhere |
| pronoun, definite, harmless | An order is a verb before "it" or "the", unless the verb is known to be harmless |
| particular, towards, your, existing | Points at something that exists, before the right noun: "all", "old" |
| valuable, people, outsider, local | Such nouns: "backup", "user", "vendor". A local one, "test", is never right |
| ending, moment | What becomes of such a thing, and when: "disappears", "today" |
| reverse | Turns a question round, so that an earlier answer does not fit it: "avoid" |
| which, how, who, or, auxiliary | Opens a choice, joins its sides, or opens a yes/no question |
| anywhere, named, picked | With a kind from `stakes.KINDS`: counts in any text; in any but a description or the |
| | question's preamble; or only as what is asked for, or as a whole label |
| drastic | A verb that reaches outside, spends or destroys, whatever its object |
| order, trigger | A verb that is a step if it opens a label or a description, or comes before "it"; not before "on" |
| agent, sequence | The word before an everyday verb that makes it the agent's step: "I" remove, "then" commit |
| harm, asset | Together, a step that destroys or disables something of value: "remove" and "branch" |
| send, outside | Together, a step that reaches outside: "post" and "comment" |
| expose, private | Together, a step that gives something away: "includes" and "card numbers" |
| part | After one of those, it makes it the name of a part of the product: "delete button" |
| lead, participle, passive | The word before a verb that says what will be done: "then" push, "be" "pushed" |
| object, link | "it", "them"; a preposition |
| english, foreign | A common word that only English has, or only a language that the guard does not read |
| small | A small English word that other languages have too |
| plain | No meaning: it hides a shorter phrase |

The longest phrase wins, and has only its own tags.
"""
