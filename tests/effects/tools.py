"""Tools that write and send, and short ways to read what they did."""

from harness.specs import tool

TRACKER = "https://tracker.test"
# One choice only, so that few inputs are made up and the checks are quick.
TITLE = {"type": "string", "enum": ["Leak"], "required": True, "description": "A title."}
IMPORTS = "import datetime, json, os, time, uuid\nfrom pathlib import Path\n\nimport toolcrib\n\n\n"


def python(name, *lines, **fields):
    """A Python tool whose body is `lines`."""
    parameters = ", ".join(fields.get("parameters", {}))
    body = "".join(f"    {line}\n" for line in lines)
    return tool(f"{IMPORTS}def {name}({parameters}):\n{body}", **fields)


def writer(name, *lines, **fields):
    return python(name, *lines, **{"permissions": {"write": ["$PROJECT"]}, **fields})


def sender(name, *lines, **fields):
    """A tool that may send to the tracker, with an example whose fixture answers a POST."""
    fixture = {"url": f"{TRACKER}/tickets", "method": "POST", "status": 201, "body": {"id": 7}}
    defaults = {
        "parameters": {"title": TITLE},
        "permissions": {"net": ["tracker.test"]},
        "examples": [{"args": {"title": "Leak"}, "http": [fixture]}],
    }
    return python(name, *lines, **defaults | fields)


def post(body):
    return f"return toolcrib.http.post('{TRACKER}/tickets', json={body}).json()"


def brief(effects):
    """Each effect as its kind and what it is about."""
    names = ("kind", "method", "url", "path", "to", "tool", "key")
    lines = (" ".join(effect[name] for name in names if name in effect) for effect in effects)
    return [line.replace("$PROJECT/", "") for line in lines]


def calls(crib, name):
    return [run for run in crib.run("runs") if (run["kind"], run["tool"]) == ("call", name)]


def last_run(crib, name):
    return crib.run("runs", calls(crib, name)[0]["id"])


def replays(proposal, part):
    """The real calls in one part of the behaviour diff."""
    return [call for call in proposal["changes"][part] if call.get("source") == "recorded"]
