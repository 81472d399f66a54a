"""The commands in docs/walkthrough.md run in order, and print what the page shows."""

import json
import re
import shlex
import subprocess
import sys

from harness.crib import REPOSITORY
from harness.loopback import free_port, is_open
from harness.manual import blocks, save_files
from harness.terminal import converse
from harness.waiting import until

PAGE = (REPOSITORY / "docs/walkthrough.md").read_text("utf-8")
PORT_ON_PAGE = "8765"


def matches(expected, output):
    """`...` stands for any text. Blank lines and indentation do not count."""
    expected, output = (re.sub(r"\s*\n\s*", "\n", text).strip() for text in (expected, output))
    return re.fullmatch(".*".join(map(re.escape, expected.split("..."))), output, re.DOTALL)


def run(crib, command, answers):
    """What a command shows. A plain `toolcrib` command gets a terminal, so that it can ask."""
    program, *words = shlex.split(command)
    if program != "toolcrib":
        return crib.shell(command)
    status, output = converse(crib, *words, typing=[f"{answer}\n" for answer in answers])
    assert status == (1 if "n" in answers else 0), output
    # Lines of progress, which a terminal overwrites, start with an escape sequence.
    return re.sub(r"(?m)^\r?\x1b\[.*\n", "", output)


def prepare(crib, port):
    """Saves the page's files, and gives its session, both for a tracker on that port."""
    page = PAGE.replace(PORT_ON_PAGE, str(port))
    save_files(page, crib.project)
    return "".join(blocks(page, "console"))


def follow(crib, session):
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, expected = step.partition("\n")
        output = run(crib.with_env(NO_COLOR="1"), command, re.findall(r"\[y/N\] (\w)", expected))
        assert matches(expected, output), f"$ {command}\n{output}"


def test_only_the_allowed_request_reaches_the_api_and_it_has_the_token(crib, server):
    server.route("/tickets", {"id": 42}, 201)
    follow(crib, prepare(crib, server.port))
    [request] = server.requests
    assert (request.method, json.loads(request.body)) == ("POST", {"title": "Login fails"})
    assert request.headers["Authorization"] == "Bearer demo-token"


def test_it_works_with_the_pages_own_tracker(crib):
    port = free_port()
    session = prepare(crib, port)
    with subprocess.Popen([sys.executable, "tracker.py"], cwd=crib.project) as tracker:
        try:
            until(lambda: is_open(port))
            follow(crib, session)
        finally:
            tracker.kill()
