"""Two libraries that share a repository, each served over HTTP, behind nginx."""

import re
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from harness.crib import REPOSITORY, Crib
from harness.loopback import free_port, is_open
from harness.specs import shout
from harness.waiting import until
from protocol.clients import NEWEST, Caller, HttpAgent, listen, messages

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
TOKEN = "made-up-for-these-tests-alone"

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


@pytest.fixture
def replicas(crib, tmp_path):
    """Both trust `crib`, the reviewer's library."""
    remote, pair = tmp_path / "team.git", [Crib(tmp_path / name) for name in ("one", "two")]
    subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
    crib.install(shout())
    crib.run("sync", remote)
    for replica in pair:
        replica.run("team", "trust", "reviewer", crib.run("team", "key")["key"])
        replica.run("token", "add", "agents", "--stdin", stdin=TOKEN + "\r\n")
        replica.run("sync", remote)
    yield pair
    for replica in pair:
        replica.close()


@pytest.fixture
def url(replicas, start, tmp_path):
    """Of nginx, with the manual's settings."""
    manual, port = (REPOSITORY / "docs/mcp.md").read_text(), free_port()
    settings = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    hosts = iter([*(urlsplit(listen(replica)).netloc for replica in replicas), f"127.0.0.1:{port}"])
    settings = re.sub(r"127\.0\.0\.1:\d+", lambda _: next(hosts), settings)
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    scratch = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {scratch}\n{settings} }}"
    )
    start(NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr")
    until(lambda: is_open(port))
    return f"http://127.0.0.1:{port}/mcp"


@pytest.mark.anyio
async def test_calls_are_shared_out_and_outlast_a_replica(crib, replicas, url):
    async def shout_four_times(agent):
        for word in "abcd":
            assert (await agent.use("shout", {"text": word}))["result"] == word.upper()

    assert Caller(url).status() == 401
    async with (
        HttpAgent(crib, url, "legacy", TOKEN) as older,
        HttpAgent(crib, url, NEWEST, TOKEN) as newest,
    ):
        await shout_four_times(older)
        await shout_four_times(newest)
        calls = [replica.run("stats", "shout")[0]["calls"] for replica in replicas]
        assert sum(calls) == 8
        assert min(calls) >= 2
        replicas[0].close()
        await shout_four_times(older)
        await shout_four_times(newest)


def test_a_session_hears_of_a_withdrawal_whichever_replica_holds_its_stream(crib, replicas, url):
    caller = Caller(url, "2025-11-25", TOKEN)
    streams = [caller.send("GET") for _ in replicas]
    assert [stream.status_code for stream in streams] == [200, 200]
    crib.run("disable", "shout")
    for library in (crib, *replicas):
        library.run("sync")
    for stream in streams:
        assert next(messages(stream))["method"] == "notifications/tools/list_changed"
        assert "shout" not in caller.tools()
