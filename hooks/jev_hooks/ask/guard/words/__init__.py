"""The words that the guard knows, a language a file.

| Tag | Meaning |
|---|---|
| design, part | A subject of design. A step's name before a part only names the part: "delete button" |
| which, or | Opens a choice, or joins its sides. English question words are matched by their place instead |
| product | Marks a question on what the product does when it is used |
| specify | After "should", a verb that asks how a thing is made: "live", "be stored" |
| build, built, behave | A verb for designing or writing code, the participle of one, and a verb for what code does |
| consent, confirm | Asks for a go-ahead. A `confirm` word may also name a feature of the product |
| next, disposal, polar, opinion | Asks what to do next or with something, for a yes or a no, or for a view |
| keep, instance | In a label: keeps a thing (so another option does not), or points at one that exists |
| yes, no, assent | Opens a label that answers yes or no, or that gives or withholds a go-ahead |
| grave, picked | With a kind from `stakes.KINDS`: counts anywhere, or only in what is asked or picked |
| drastic, step | A verb that reaches outside, spends or destroys. A `step` may also be the product's daily work |
| harm, asset | Together, a step that alters something of value: "remove" and "branch" |
| participle, passive | A past participle, and the word before it that makes it a step: "be" and "deleted" |
| naming, lead, promise | Small English words before a noun, before a verb, and before a verb of the agent's |
| particular, object, towards, trigger | Small English words after a verb: "the", "it", "to", "on" |
| grammar | Other small English words, which are no verbs |
| foreign | A common word of a language that the guard does not read |
| plain | No meaning: it hides a shorter phrase |

The longest phrase wins, and has only its own tags.
"""
