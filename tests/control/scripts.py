"""One tool in each runtime that runs the code it is sent, and that code from a list of steps."""

import json
import shlex

from runtimes.specs import TEXT, spec

PYTHON = """
    import os, toolcrib
    from pathlib import Path

    def NAME(text):
        out = []
        exec(text, {"os": os, "toolcrib": toolcrib, "Path": Path, "out": out})
        return "".join(out)
"""
JAVASCRIPT = """
    import fs from 'node:fs';
    import * as toolcrib from 'toolcrib';

    export function NAME({ text }) {
      const out = [];
      new Function('fs', 'toolcrib', 'out', text)(fs, toolcrib, out);
      return out.join('');
    }
"""
SOURCES = {
    "python": PYTHON,
    "javascript": JAVASCRIPT,
    "bash": 'set -e\neval "$text"\n',
    "native": PYTHON,
}
CODE_RUNTIMES = list(SOURCES)
RUNTIMES = [*SOURCES, "workflow"]
PERMISSIONS = {
    "write": ["$PROJECT"],
    "net": ["127.0.0.1"],
    "knowledge": ["notes"],
    "tools": [*SOURCES, "far"],
}

# Each step in Python, JavaScript and bash. What it adds to `out`, or prints, is the tool's answer.
STEPS = {
    "write": ("Path({0}).write_text({1})", "fs.writeFileSync({0}, {1});", "printf %s {1} > {0}"),
    "append": (
        "with open({0}, 'a') as file: file.write({1})",
        "fs.appendFileSync({0}, {1});",
        "printf %s {1} >> {0}",
    ),
    "read": (
        "out.append(Path({0}).read_text())",
        "out.push(fs.readFileSync({0}, 'utf8'));",
        "cat {0}",
    ),
    "list": (
        "out.append(' '.join(sorted(os.listdir({0}))))",
        "out.push(fs.readdirSync({0}).sort().join(' '));",
        'printf %s "$(ls {0} | xargs)"',
    ),
    "rename": ("os.rename({0}, {1})", "fs.renameSync({0}, {1});", "mv {0} {1}"),
    "remove": ("os.remove({0})", "fs.unlinkSync({0});", "rm {0}"),
    "mkdir": ("os.mkdir({0})", "fs.mkdirSync({0});", "mkdir {0}"),
    "remove_folder": (
        "import shutil; shutil.rmtree({0})",
        "fs.rmSync({0}, {{ recursive: true }});",
        "rm -r {0}",
    ),
    "get": (
        "out.append(toolcrib.http.get({0}).text)",
        "out.push(toolcrib.http.get({0}).text);",
        "curl -sL {0}",
    ),
    "post": (
        "out.append(toolcrib.http.post({0}, data={1}).text)",
        "out.push(toolcrib.http.post({0}, {{ data: {1} }}).text);",
        "curl -sL -H 'Content-Type: text/plain' -d {1} {0}",
    ),
    "set_state": (
        "toolcrib.state.set({0}, {1})",
        "toolcrib.state.set({0}, {1});",
        "toolcrib state set {0} {1}",
    ),
    "get_state": (
        "out.append(toolcrib.state.get({0}, 'unset'))",
        "out.push(toolcrib.state.get({0}, 'unset'));",
        'printf %s "$(toolcrib state get {0} unset)"',
    ),
    "learn": (
        "toolcrib.knowledge.add('notes', {0})",
        "toolcrib.knowledge.add('notes', {0});",
        "toolcrib knowledge add notes {0} > /dev/null",
    ),
    "call": (
        "out.append(toolcrib.call({0}, {1}))",
        "out.push(toolcrib.call({0}, {1}));",
        'answer=$(toolcrib call {0} {1}) || exit; printf %s "$answer"',
    ),
    "fail": (
        "raise toolcrib.ToolError('GAVE_UP', 'On purpose.')",
        "throw new toolcrib.ToolError('GAVE_UP', 'On purpose.');",
        "toolcrib error GAVE_UP 'On purpose.'",
    ),
}
# Runs another step, and goes on if that fails.
CATCH = (
    "try:\n    {0}\nexcept BaseException:\n    out.append('caught')",
    "try {{ {0} }} catch {{ out.push('caught'); }}",
    "( {0} ) || printf caught",
)


def line(runtime, step):
    language = {"javascript": 1, "bash": 2}.get(runtime, 0)
    kind, *values = step
    if kind == "catch":
        return CATCH[language].format(line(runtime, values))
    if runtime == "bash":
        texts = [value if isinstance(value, str) else json.dumps(value) for value in values]
        return STEPS[kind][language].format(*map(shlex.quote, texts))
    return STEPS[kind][language].format(*map(json.dumps, values))


def script(runtime, *steps):
    """The name and the arguments of a call that takes these steps."""
    return runtime, {"text": "\n".join(line(runtime, step) for step in steps)}


def code(runtime, *steps):
    return script(runtime, *steps)[1]["text"]


def scripted(runtime, name=None, **fields):
    """The spec of a runtime's tool. The workflow runs Python, then JavaScript, and can undo."""
    name = name or runtime
    if runtime == "workflow":
        undo = {"tool": "python", "args": {"text": "${args.undo}"}}
        first = {"id": "first", "tool": "python", "args": {"text": "${args.text}"}, "undo": undo}
        second = {"id": "second", "tool": "javascript", "args": {"text": "${args.then}"}}
        steps = [first, second | {"needs": ["first"]}]
        fields = {
            "parameters": dict.fromkeys(("text", "then", "undo"), TEXT["text"]),
            "permissions": {"tools": ["python", "javascript"]},
            **fields,
        }
        flow = {"steps": steps, "result": "${steps.first}${steps.second}"}
        return spec(runtime, flow, name, **fields)
    implementation = "native-python" if runtime == "native" else runtime
    source = SOURCES[runtime].replace("NAME", name)
    return spec(implementation, source, name, **{"permissions": PERMISSIONS, **fields})
