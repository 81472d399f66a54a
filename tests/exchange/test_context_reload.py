"""`serve --config` follows its file."""

import json
import subprocess

from exchange.sources import install_context, live, notes, write_context
from harness.specs import write_files
from harness.waiting import until
from harness.window import Window


class Session:
    """A client on the standard streams of a server that follows context.yaml."""

    def __init__(self, crib):
        self.process = crib.start("serve", "--config", "context.yaml")
        client = {"name": "test-agent", "version": "1"}
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def next_with(self, key):
        return next(said for said in map(json.loads, self.process.stdout) if key in said)

    def ask(self, method, **params):
        self.send(id=1, method=method, params=params)
        return self.next_with("id")["result"]

    def tools(self):
        return {tool["name"] for tool in self.ask("tools/list")["tools"]}

    def body(self, name):
        result = self.ask("tools/call", name=name, arguments={})["structuredContent"]["result"]
        return result["responses"][0]["body"]


def queue(crib):
    return {item["tool"]: item["id"] for item in crib.run("proposals", "--state", "pending")}


def waiting(crib, name):
    return until(lambda: queue(crib).get(name))


def getter(name, url):
    return {"id": name, "type": "http", "requests": [{"url": url}]}


def test_each_change_is_reviewed_and_then_served_without_a_restart(crib, server):
    old, new = (getter("news", server.route(f"/{word}", word)) for word in ("old", "new"))
    path = write_context(crib, [old])
    session = Session(crib)
    proposal = waiting(crib, "news")
    assert "news" not in session.tools()
    crib.run("approve", proposal)
    assert session.body("news") == "old"

    write_context(crib, [new])
    waiting(crib, "news")
    assert session.body("news") == "old"
    write_context(crib, [old])
    until(lambda: not queue(crib))

    path.write_text("tools: [torn")
    assert session.body("news") == "old"
    write_context(crib, [new])
    crib.run("approve", waiting(crib, "news"))
    assert session.body("news") == "new"

    write_context(crib, [])
    until(lambda: "news" not in session.tools())
    window = Window(crib)
    [notice] = until(lambda: window.ask("notices"))
    assert "no longer has news" in notice["message"]
    write_context(crib, [new])
    until(lambda: "news" in session.tools())
    until(lambda: not window.ask("notices"))
    assert queue(crib) == {}


def test_losing_an_entry_leaves_the_librarys_own_tool_of_that_name(crib, server):
    crib.install(write_files(crib.project, notes("news")) / "news")
    write_context(crib, [getter("news", server.url("/"))])
    Session(crib)
    waiting(crib, "news")
    write_context(crib, [getter("other", server.url("/"))])
    until(lambda: set(queue(crib)) == {"other"})
    write_context(crib, [])
    until(lambda: not queue(crib))
    assert live(crib) == {"news"}


def test_a_file_that_cannot_be_read_stops_the_start(crib):
    (crib.project / "context.yaml").write_text("tools:\n  - id: a\n   description: b\n")
    done = crib.raw("serve", "--config", "context.yaml")
    assert done.returncode == 1
    assert "context.yaml: line 3" in done.stderr


def test_a_misspelt_heading_disables_nothing(crib, server):
    path = write_context(crib, [getter("first", server.route("/a", {}))])
    crib.run("import", path, "--approve")
    command = [crib.binary, "serve", "--config", path]
    path.write_text("tool: []")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=crib.env, text=True, **pipes) as process:
        assert "neither `tools` nor `rag`" in process.stderr.readline()
    assert crib.call("first")["status"] == "success"


def test_importing_the_file_again_follows_its_entries(crib, server):
    requests = [{"url": server.url("/")}]
    for names in {"one", "two"}, {"one"}, {"one", "two"}:
        install_context(
            crib, [{"id": name, "type": "http", "requests": requests} for name in names]
        )
        assert live(crib) == names
