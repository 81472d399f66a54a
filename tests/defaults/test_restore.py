"""A restore gives nobody back an access that was taken away."""

import pytest
from harness.crib import Crib
from harness.specs import shout
from protocol.clients import Caller, announcement


@pytest.fixture
def key(tmp_path):
    return Crib(tmp_path / "teammate").run("team", "key")["key"]


def access(crib):
    tokens, keys = crib.run("token", "list"), crib.run("team", "show")["trusted"]
    return [each["name"] for each in tokens], [each["name"] for each in keys]


def test_tokens_and_keys_stay_as_they_are_now(crib, key):
    crib.run("backup", "early.zip")
    leaked = crib.run("token", "add", "leaked")["token"]
    crib.run("team", "trust", "former", key)
    crib.run("backup", "late.zip")
    crib.run("token", "remove", "leaked")
    crib.run("team", "untrust", "former")
    current = crib.run("token", "add", "current")["token"]
    url = announcement(crib)["url"]

    left_out = str(crib.run("restore", "late.zip")["left_out"])
    assert "leaked" in left_out and "former" in left_out
    for backup in ("early.zip", "late.zip"):
        crib.run("restore", backup)
        assert access(crib) == (["current"], [])
        statuses = [Caller(url, token=each).status() for each in (None, leaked, current)]
        assert statuses == [401, 401, 200]


def test_a_library_whose_last_token_was_removed_stays_shut(crib):
    crib.run("backup", "early.zip")
    started = announcement(crib)
    crib.run("backup", "late.zip")
    crib.run("token", "remove", "default")
    for backup in ("early.zip", "late.zip"):
        crib.run("restore", backup)
        for token in (None, started["token"]):
            assert Caller(started["url"], token=token).status() == 401


def test_a_new_home_gets_them_and_a_damaged_one_does_not(crib, key):
    crib.run("token", "add", "ci")
    crib.run("team", "trust", "ann", key)
    crib.run("backup", "saved.zip")
    moved = Crib(crib.root / "moved")
    turned_on = str(moved.run("restore", crib.project / "saved.zip")["turned_on"])
    assert access(moved) == (["ci"], ["ann"])
    assert "ci" in turned_on and "ann" in turned_on

    for path in crib.home.glob("library.db*"):
        path.write_bytes(b"not a database" * 1000)
    assert "ci" in str(crib.run("restore", "saved.zip")["left_out"])
    assert access(crib) == ([], [])


def test_it_says_what_else_it_turns_back_on(crib, server):
    crib.install(shout())
    crib.run("grant", "shout", "--net", server.host)
    crib.run("config", "set", "policy", "auto-safe")
    crib.run("config", "set", "trust_agent_shells", "true")
    crib.run("backup", "saved.zip")
    assert crib.run("restore", "saved.zip")["turned_on"] == []

    def tighten():
        crib.run("revoke", "shout", "--net", server.host)
        crib.run("disable", "shout")
        crib.run("config", "set", "policy", "review")
        crib.run("config", "set", "trust_agent_shells", "false")

    tighten()
    turned_on = crib.run("restore", "saved.zip")["turned_on"]
    expected = ["shout", server.host, "policy", "trust_agent_shells"]
    assert [word for word in expected if word not in str(turned_on)] == []
    tighten()
    done = crib.raw("restore", "saved.zip")
    assert [line for line in turned_on if line not in done.stdout + done.stderr] == []
