"""The notation of the rules' examples, played as a chat. docs/architecture.md explains it."""

import re
import tomllib

from support.chat import Chat


def _shell(chat, text):
    command, _, output = text.partition(" -> ")
    if command.endswith(" &"):
        chat.tool("Bash", "Command running in background with ID: b1.", command=command[:-2])
        return chat.tool("TaskOutput", output, task_id="b1") if output else chat
    failed = re.match(r"exit (\d+):? ?", output)
    return chat.bash(command, output[failed.end() :], int(failed[1])) if failed else chat.bash(command, output)


def _refused(chat, text):
    verb, _, rest = text.partition(" ")
    if verb == "$":
        return chat.refused("Bash", command=rest)
    return chat.refused(verb.title(), file_path=f"{chat.cwd}/{rest}", content="x")


def _todo(chat, text):
    items = [item.strip() for item in text.split(",")]
    todos = [{"content": item.lstrip("+"), "status": "completed" if item[0] == "+" else "pending"} for item in items]
    return chat.tool("TodoWrite", "Todos have been modified.", todos=todos)


def _step(chat, step):
    verb, _, rest = step.partition(" ")
    path, _, text = rest.partition(": ")
    name, _, output = rest.partition("-> ")
    play = {
        "$": lambda: _shell(chat, rest),
        "edit": lambda: chat.edit(path, *(text.split(" -> ") if text else ())),
        "write": lambda: chat.write(path, text or "x = 1"),
        "read": lambda: chat.read(path, text),
        "refused": lambda: _refused(chat, rest),
        "agent": lambda: chat.tool("Agent", output, prompt="Go on."),
        "tool": lambda: chat.start(name.strip()).result(output, error=output.startswith("exit ")),
        "todo": lambda: _todo(chat, rest),
        "require": lambda: chat.required.append(tomllib.loads(f"it = {rest}")["it"] if rest[0] == "{" else rest),
        "user:": lambda: chat.user(rest),
        "picture": lambda: chat.user([{"type": "image"}, {"type": "text", "text": "See this."}]),
    }
    play[verb]()


def play(*steps):
    compacted = steps[:1] == ("compacted",)
    chat = Chat(None).user("A summary.", isCompactSummary=True) if compacted else Chat()
    for step in steps[compacted:]:
        if step.startswith(" "):
            _step(chat.subagent(), step.strip())
        else:
            _step(chat, step)
    return chat
