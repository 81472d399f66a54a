"""The shell's `curl` sends what the real one sends and prints what it prints, or it refuses."""

import itertools
from pathlib import Path

import pytest
from harness.loopback import Handler, Reply, Server, free_port
from runtimes.shells import (
    fault,
    install_shell,
    new_folder,
    read_snippets,
    require_programs,
    run_for_real,
    run_in_sandbox,
)

SNIPPETS = read_snippets(Path(__file__).parent / "bash_snippets/curl.txt")
PICTURE = b"\x89PNG\r\n\x1a\n\x00\xff"
FILES = {
    "note.txt": "one & two\r\nthree\n",
    "headers.txt": "X-A: 1\nX-B: 2\n",
    "picture.png": PICTURE,
}
# Each client has its own ways with these, and they do not change what a request means.
TRANSPORT_HEADERS = {"accept-encoding", "connection", "content-length", "expect"}


class HandlerWithHead(Handler):
    do_HEAD = Handler.answer


@pytest.fixture(scope="module")
def site():
    with Server() as server:
        server.RequestHandlerClass = HandlerWithHead
        server.route("/page", "A page.\n")
        server.route("/json", {"ok": True}, headers={"X-Request-Id": "7"})
        server.route("/picture.png", PICTURE, headers={"Content-Type": "image/png"})
        server.route("/latin", b"caf\xe9", headers={"Content-Type": "text/plain; charset=latin1"})
        server.route("/login", headers={"Set-Cookie": "session=abc"})
        server.route("/moved", "Moved.", 302, {"Location": "/page"})
        server.route("/kept", "", 307, {"Location": "/page"})
        server.route("/loop", "", 302, {"Location": "/loop"})
        yield server


@pytest.fixture(scope="module")
def closed():
    """An address at which nothing listens."""
    return f"127.0.0.1:{free_port()}"


@pytest.fixture(scope="module")
def shell(shared_crib, site, closed):
    require_programs("curl")
    return install_shell(shared_crib, net=[site.host, closed])


def meaning(request):
    """A request, without what may differ between two clients that mean the same."""
    boundary = request.headers.get_boundary() or "no boundary"
    headers = [
        (name.lower(), value.replace(boundary, "BOUNDARY"))
        for name, value in request.headers.items()
        if name.lower() not in TRANSPORT_HEADERS
        and not (name.lower() == "user-agent" and value.lower().startswith(("curl/", "toolcrib")))
    ]
    body = request.body.replace(boundary.encode(), b"BOUNDARY")
    return request.method, request.path, sorted(headers), body


@pytest.mark.parametrize("snippet", SNIPPETS, ids=lambda snippet: snippet.script[:60])
def test_curl(shell, site, closed, snippet):
    script = snippet.script.replace("URL", "http://HOST")
    script = script.replace("HOST", site.host).replace("CLOSED", closed)

    def observe(run):
        replies = itertools.chain([Reply("", 503)], itertools.repeat("Done."))
        site.route("/busy", lambda _: next(replies))
        site.requests.clear()
        return run(), [meaning(request) for request in site.requests]

    folder = new_folder(shell.project, FILES)
    [got], sent = observe(lambda: run_in_sandbox(shell, [script], [folder]))
    real, sent_for_real = observe(lambda: run_for_real(script, new_folder(shell.root, FILES)))
    assert not (found := fault(snippet, got, real)), found
    if not got.is_refusal_of(real):
        assert sent == sent_for_real
