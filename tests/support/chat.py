"""Transcripts that read like the conversation: Chat().user("Fix it").bash("pytest", "1 passed in 0.1s")."""

import json
from itertools import count
from pathlib import Path

CWD = "/home/dev/shop"


class Chat:
    #: A subagent's rows all have the time of its report.
    clock = ""

    def __init__(self, prompt="Please do it.", cwd=CWD):
        self.rows, self.cwd, self._ids = [], str(cwd), count(1)
        self.subagents = {}
        #: The commands that its project requires.
        self.required = []
        if prompt:
            self.user(prompt)

    def row(self, kind, content=None, **fields):
        number = next(self._ids)
        row = {
            "parentUuid": self.rows[-1]["uuid"] if self.rows else None,
            "type": kind,
            "uuid": f"row-{id(self):x}-{number}",
            "timestamp": self.clock
            or f"2030-01-01T{number // 3600:02d}:{number // 60 % 60:02d}:{number % 60:02d}.000Z",
            "cwd": self.cwd,
        }
        self.rows.append(row | ({} if content is None else {"message": {"role": kind, "content": content}}) | fields)
        return self

    def user(self, text, **fields):
        return self.row("user", text, **fields)

    def says(self, text, **fields):
        return self.row("assistant", [{"type": "text", "text": text}], **fields)

    def attachment(self, kind, **fields):
        return self.row("attachment", attachment={"type": kind, **fields})

    def start(self, tool, call_id=None, **given):
        self.last_call = call_id or f"toolu_{id(self):x}_{len(self.rows)}"
        return self.row("assistant", [{"type": "tool_use", "id": self.last_call, "name": tool, "input": given}])

    def result(self, output, call_id=None, error=False, details=None, **fields):
        block = {"type": "tool_result", "tool_use_id": call_id or self.last_call, "content": output, "is_error": error}
        return self.row("user", [block], toolUseResult=details or {}, **fields)

    def tool(self, tool, output, **given):
        return self.start(tool, **given).result(output)

    def bash(self, command, output="", code=0):
        return self.start("Bash", command=command).result(
            f"Exit code {code}\n{output}" if code else output, error=bool(code)
        )

    def refused(self, tool, **given):
        return self.start(tool, **given).result("The user doesn't want to proceed with this tool use.", error=True)

    def read(self, path, text, first=1, total=None):
        lines = text.split("\n")
        numbered = "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, first))
        details = {"file": {"totalLines": total or first + len(lines) - 1}}
        return self.start("Read", file_path=f"{self.cwd}/{path}").result(numbered, details=details)

    def edit(self, path, old="x = 1", new="x = 2", line=1):
        lines = [f"-{text}" for text in old.split("\n")] + [f"+{text}" for text in new.split("\n")]
        self.start("Edit", file_path=f"{self.cwd}/{path}", old_string=old, new_string=new)
        details = {"structuredPatch": [{"oldStart": line, "newStart": line, "lines": lines}]}
        return self.result(f"The file {self.cwd}/{path} has been updated successfully.", details=details)

    def write(self, path, text):
        return self.tool(
            "Write", f"File created successfully at: {path}", file_path=str(Path(self.cwd, path)), content=text
        )

    def subagent(self):
        """The own transcript of the subagent that the last call started."""
        if self.last_call not in self.subagents:
            self.subagents[self.last_call] = own = Chat("Go on.", self.cwd)
            own.clock = self.rows[-1]["timestamp"]
        return self.subagents[self.last_call]

    def save(self, path):
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self.rows)
        path.write_bytes(text.encode("utf-8", "backslashreplace"))
        for number, (call_id, own) in enumerate(self.subagents.items()):
            file = own.save(path.with_suffix("") / "subagents" / f"agent-a{number}.jsonl")
            file.with_suffix(".meta.json").write_text(json.dumps({"toolUseId": call_id}))
        return path
