"""The protocol's own reference servers, as upstream servers."""

import base64
import os
import re
import subprocess
import sys
from urllib.parse import quote

import pytest
from harness.agent import Agent
from harness.crib import BINARY, PATIENCE, REPOSITORY
from harness.loopback import free_port, is_open
from harness.waiting import until
from protocol.clients import Caller, listen
from protocol.node import program

# The server would listen on every address, and has no option for that.
ON_LOOPBACK = """
    import { Server } from "node:net";
    const listen = Server.prototype.listen;
    Server.prototype.listen = function (port, ready) {
        return listen.call(this, port, "127.0.0.1", ready);
    };
"""


def start_everything(start, port):
    node, entry = program("server-everything")
    preload = ["--import", f"data:text/javascript,{quote(ON_LOOPBACK)}"]
    env = {"PORT": str(port), "PATH": os.environ["PATH"]}
    process = start(node, *preload, entry, "streamableHttp", env=env)
    until(lambda: is_open(port))
    return process


def test_the_manuals_time_server(crib):
    manual = (REPOSITORY / "docs/upstream.md").read_text()
    folders = [BINARY.parent, os.path.dirname(sys.executable), os.environ["PATH"]]
    done = subprocess.run(
        ["bash", "-e", "-c", re.search(r"```sh\n(.*?)```", manual, re.DOTALL)[1]],
        capture_output=True,
        encoding="utf-8",
        env={**crib.env, "PATH": os.pathsep.join(map(str, folders))},
        cwd=crib.project,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "T21:00:00+09:00" in done.stdout
    assert "Mars" in crib.error("time__get_current_time", {"timezone": "Mars/Olympus"})["message"]


@pytest.mark.anyio
@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_the_everything_server(crib, start, transport):
    if transport == "http":
        start_everything(start, port := free_port())
        how = ["--url", f"http://127.0.0.1:{port}/mcp"]
    else:
        how = ["--", *program("server-everything"), "stdio"]
    crib.run("approve", crib.run("upstream", "add", "all", *how)["id"])
    async with Agent(crib) as agent:
        assert (await agent.tools())["all__get-sum"].input_schema["required"] == ["a", "b"]
        assert "5" in (await agent.use("all__get-sum", {"a": 2, "b": 3}))["result"]
        weather = await agent.use("all__get-structured-content", {"location": "Chicago"})
        assert set(weather["result"]) == {"temperature", "conditions", "humidity"}
        blocks = (await agent.client.call_tool("all__get-tiny-image", {})).content
        (image,) = [block for block in blocks if block.type == "image"]
        assert base64.b64decode(image.data).startswith(b"\x89PNG")
    assert crib.run("upstream", "refresh")[0]["detail"] == "unchanged"


def test_a_server_on_http_that_goes_down_is_used_again_once_it_is_back(crib, start):
    process = start_everything(start, port := free_port())
    crib.run("upstream", "add", "all", "--url", f"http://127.0.0.1:{port}/mcp")
    crib.run("approve", 1)
    caller = Caller(listen(crib))
    assert "one" in caller.call("all__echo", message="one")["result"]
    process.kill()
    process.wait()
    assert caller.call("all__echo", message="two")["error"]["code"] == "BACKEND_CONNECTION_FAILED"
    assert "Connection refused" in caller.call("all__echo", message="two")["error"]["message"]
    start_everything(start, port)
    assert "three" in caller.call("all__echo", message="three")["result"]
