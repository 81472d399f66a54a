"""The hosts that an approved tool may reach."""

import json
import socket
from pathlib import Path

import pytest
from harness.specs import TEXT, tool

FETCH = """
    import urllib.request, toolcrib

    def fetch(url, way="toolcrib", body=None):
        if way == "urllib":
            return urllib.request.urlopen(url, body and body.encode()).read().decode()
        response = toolcrib.http.post(url, json=body) if body else toolcrib.http.get(url)
        return response.text if response.ok else response.status
"""

WAYS = ["toolcrib", "urllib"]


def fetch(*hosts, **fields):
    parameters = {"url": TEXT, "way": {"type": "string"}, "body": {"type": "string"}}
    return tool(FETCH, parameters=parameters, permissions={"net": list(hosts)}, **fields)


@pytest.mark.parametrize("way", WAYS)
def test_only_the_granted_host_is_reached_on_every_hop(crib, server, other_server, way):
    crib.install(fetch(server.host))
    page, outside = server.route("/page", "héllo"), other_server.route("/page", "outside")
    near = server.route("/near", status=302, headers={"Location": "/page"})
    away = server.route("/away", status=307, headers={"Location": outside})
    for url in (page, near):
        assert crib.answer("fetch", {"url": url, "way": way}) == "héllo"
    disguised = f"http://{server.host}@{other_server.host}/page"
    if way == "urllib":
        # It takes all that is before the port for the host's name, here as anywhere.
        assert crib.error("fetch", {"url": disguised, "way": way})["code"] == "INVALID_INPUT"
    for url in (outside, away) if way == "urllib" else (outside, away, disguised):
        error = crib.error("fetch", {"url": url, "way": way})
        assert error["code"] == "PERMISSION_DENIED", url
        assert other_server.host in error["suggestion"]
    assert other_server.requests == []


def test_bodies_statuses_and_failures(crib, server):
    crib.install(fetch(server.host))
    echo = server.route("/echo", lambda request: f"{request.method} {request.body.decode()}")
    assert crib.answer("fetch", {"url": echo, "body": "a"}) == f"POST {json.dumps('a')}"
    assert crib.answer("fetch", {"url": echo, "body": "a", "way": "urllib"}) == "POST a"
    assert crib.answer("fetch", {"url": server.url("/missing")}) == 404
    loop = server.route("/loop", status=302, headers={"Location": "/loop"})
    assert "redirects" in crib.error("fetch", {"url": loop})["message"]
    huge = server.route("/huge", bytes(33 << 20))
    assert "MB" in crib.error("fetch", {"url": huge})["message"]

    (crib.project / "a").write_text("private")
    to_file = server.route("/file", status=302, headers={"Location": f"file://{crib.project}/a"})
    for way in WAYS:
        for url in (to_file, f"file://{crib.project}/a"):
            assert crib.call("fetch", {"url": url, "way": way})["result"] is None


def test_a_host_that_is_down_has_its_own_code(crib):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        crib.install(fetch(host))
        for way in WAYS:
            error = crib.error("fetch", {"url": f"http://{host}/", "way": way})
            assert error["code"] == "BACKEND_CONNECTION_FAILED"


def loopback_alias():
    """A name other than localhost that leads to 127.0.0.1 with no DNS query."""
    for line in Path("/etc/hosts").read_text().splitlines():
        address, *names = line.partition("#")[0].split() or [""]
        for name in names:
            if address == "127.0.0.1" and name != "localhost":
                return name
    return pytest.skip("/etc/hosts has no other name for 127.0.0.1")


def test_a_granted_name_that_leads_to_a_private_address_needs_that_granted_too(crib, server):
    host = f"{loopback_alias()}:{server.port}"
    server.route("/page", "inside")
    crib.install(fetch(host))
    error = crib.error("fetch", {"url": f"http://{host}/page"})
    assert (error["code"], server.requests) == ("PERMISSION_DENIED", [])
    assert server.host in error["suggestion"]
    crib.run("grant", "fetch", "--net", server.host)
    assert crib.answer("fetch", {"url": f"http://{host}/page"}) == "inside"


def test_a_person_grants_and_revokes_hosts(crib, server, other_server):
    crib.install(fetch(server.host))
    declared, extra = server.route("/", "declared"), other_server.route("/", "extra")
    crib.run("grant", "fetch", "net", other_server.host)
    crib.run("revoke", "fetch", "--net", server.host)
    assert crib.answer("fetch", {"url": extra}) == "extra"
    assert crib.error("fetch", {"url": declared})["code"] == "PERMISSION_DENIED"


def test_a_fixture_is_held_to_the_permissions_too(crib, server):
    url = server.url("/page")
    examples = [{"args": {"url": url}, "http": [{"url": url, "body": "a"}], "result": "a"}]
    assert crib.propose(fetch(examples=examples))["state"] == "failed"
    assert crib.propose(fetch(server.host, examples=examples))["state"] == "pending"
