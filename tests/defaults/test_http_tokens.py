"""`serve --http` asks for a token from its first start."""

import json

import pytest
from harness.database import holders
from protocol.clients import Caller, announcement, bearer


def test_the_first_start_makes_a_token_and_prints_it_once(crib):
    first = announcement(crib)
    token, caller = first["token"], Caller(first["url"])
    assert [caller.status(bearer(each)) for each in (None, token + "x", token)] == [401, 401, 200]
    assert [each["name"] for each in crib.run("token", "list")] == ["default"]

    second = announcement(crib)
    assert token not in json.dumps(second) and not second.get("token")
    assert [Caller(second["url"], token=each).status() for each in (None, token)] == [401, 200]
    assert holders(crib, token) == []


def test_servers_that_start_together_make_one_token(crib):
    servers = [crib.start("--json", "serve", "--http", 0) for _ in range(3)]
    lines = [json.loads(server.stdout.readline()) for server in servers]
    (token,) = filter(None, (line.get("token") for line in lines))
    assert [Caller(line["url"], token=token).status() for line in lines] == [200] * 3


def test_a_start_that_fails_does_not_use_up_the_token(crib, server):
    assert "in use" in crib.refusal("serve", "--http", server.port)["message"]
    assert announcement(crib)["token"]


def test_removing_every_token_neither_opens_the_server_nor_makes_another(crib):
    running = Caller(announcement(crib)["url"])
    crib.run("token", "remove", "default")
    assert running.status() == 401
    restarted = announcement(crib)
    assert "error" in restarted or Caller(restarted["url"]).status() == 401
    assert crib.run("token", "list") == []


def test_going_without_is_asked_for_at_each_start(crib):
    assert Caller(announcement(crib, 0, "--no-token")["url"]).status() == 200
    assert crib.run("token", "list") == []
    assert Caller(announcement(crib)["url"]).status() == 401


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]"])
def test_going_without_is_for_loopback_only(crib, server, host):
    # The port is taken, so that not even a failure of this test opens a server to the network.
    error = announcement(crib, f"{host}:{server.port}", "--no-token")["error"]
    assert error["code"] == "REFUSED" and "127.0.0.1" in error["hint"]
