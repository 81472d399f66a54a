"""The trivial tool in each runtime, and the same work as a process for each call."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from client import Client
from library import Spec
from timing import Side

CODE = {
    "python": "def NAME(text: str) -> int:\n    return len(text.split())\n",
    "native-python": "def NAME(text: str) -> int:\n    return len(text.split())\n",
    "javascript": "export function NAME({ text }) {\n  return text.split(' ').length;\n}\n",
    # Builtins only, so that the baseline is one process and not a pipeline of them.
    "bash": 'set -- $text\necho "$#"\n',
}
# Past any virtual environment or version manager's shim.
PYTHON = str(Path(sys.executable).resolve())


def text(turn: int) -> str:
    return " ".join([f"word{turn}"] * answer(turn))


def answer(turn: int) -> int:
    return turn % 7 + 1


def spec(name: str, runtime: str) -> Spec:
    return {
        "name": name,
        "description": "Count the words in a piece of text.",
        "implementation": runtime,
        "parameters": {"text": {"type": "string", "required": True, "description": "The text."}},
        "returns": {"type": "integer"},
        "permissions": {"native": runtime == "native-python"},
        "code": CODE[runtime].replace("NAME", name),
        "examples": [{"args": {"text": "one two"}, "result": 2}],
    }


def over_mcp(client: Client, name: str) -> Side:
    return lambda turn: client.call(name, {"text": text(turn)})["result"]


def output_of(command: Sequence[str], stdin: str) -> object:
    done = subprocess.run(command, input=stdin, text=True, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def python_process(interpreter: str = PYTHON) -> Side:
    # Without `site`, Python starts as fast as it can, whatever is installed beside it.
    script = "import json, sys; print(len(json.load(sys.stdin)['text'].split()))"
    command = [interpreter, "-I", "-S", "-c", script]
    return lambda turn: output_of(command, json.dumps({"text": text(turn)}))


def node_process(node: str) -> Side:
    script = "console.log(JSON.parse(require('fs').readFileSync(0)).text.split(' ').length)"
    return lambda turn: output_of([node, "-e", script], json.dumps({"text": text(turn)}))


def bash_process(bash: str) -> Side:
    return lambda turn: output_of([bash, "-c", f"read -r text\n{CODE['bash']}"], text(turn) + "\n")
