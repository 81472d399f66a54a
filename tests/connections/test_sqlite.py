"""A tool and another program use one SQLite file, and neither loses the other's writes."""

import contextlib
import sqlite3

import pytest
from connections.tools import both_pythons, idle_unless_told, said
from control.calls import dry_run, newest_run
from harness.served import Served

pytestmark = both_pythons

# Each line is a statement, or an address to fetch at that point.
CLIENT = """
    import sqlite3, toolcrib

    def subject(text):
        if not text:
            return text
        database = sqlite3.connect("data/app.db", timeout=0.1, isolation_level=None)
        rows = []
        for line in text.splitlines():
            if line.startswith("http"):
                toolcrib.http.get(line)
            else:
                rows += database.execute(line).fetchall()
        return [row[0] for row in rows]
"""
READ = "select n from counter"
ADD = "update counter set n = n + 1"


def sql(*lines):
    return {"text": "\n".join(lines)}


def count(database):
    [(found,)] = database.execute(READ).fetchall()
    return found


@pytest.fixture(params=["delete", "wal"])
def other(request, crib):
    """The other program's connection, which stays open."""
    (crib.project / "data").mkdir()
    options = {"timeout": 0, "isolation_level": None, "check_same_thread": False}
    with contextlib.closing(sqlite3.connect(crib.project / "data/app.db", **options)) as database:
        database.execute(f"pragma journal_mode = {request.param}")
        database.execute("create table counter as select 1 n")
        yield database


@pytest.fixture
def install(crib, runtime, server):
    def install(access):
        permissions = {access: ["$PROJECT/data"], "net": [server.host]}
        crib.install(idle_unless_told(runtime, CLIENT, permissions=permissions))

    return install


def test_each_waits_for_the_others_lock(crib, install, other, server):
    install("write")
    other.execute("begin exclusive")
    other.execute("update counter set n = 10")
    assert "database is locked" in crib.error("subject", sql(ADD))["message"]
    other.execute("commit")
    assert crib.answer("subject", sql(ADD, READ)) == [11]

    refusals = []

    def write_meanwhile(_request):
        try:
            other.execute("update counter set n = 0")
        except sqlite3.OperationalError as error:
            refusals.append(str(error))
        return ""

    meanwhile = server.route("/", write_meanwhile)
    crib.answer("subject", sql("begin immediate", ADD, meanwhile, "commit"))
    assert (refusals, count(other)) == (["database is locked"], 12)


def test_each_sees_what_the_other_commits_during_the_call(crib, install, other, server):
    install("write")
    multiply = server.route("/", lambda _: other.execute("update counter set n = n * 10") and "")
    assert crib.answer("subject", sql(ADD, READ, multiply, READ, ADD)) == [2, 20]
    assert count(other) == 21


def test_calls_in_one_server_lose_no_update(crib, install, other):
    install("write")
    served = Served(crib)
    work = sql("pragma busy_timeout = 25000", *[ADD] * 10)
    for reply in [served.begin("subject", work) for _ in range(4)]:
        assert served.finish(reply)["status"] == "success"
    assert count(other) == 41
    assert other.execute("pragma integrity_check").fetchall() == [("ok",)]


def test_a_read_grant_reads_and_cannot_write(crib, runtime, install, other):
    install("read")
    other.execute(ADD)
    assert crib.answer("subject", sql(READ)) == [2]
    assert newest_run(crib, "subject")["effects"] == []
    crib.error("subject", sql(ADD))
    assert count(other) == 2

    # The last connection to close removes the log, which a native tool may not make again.
    has_log = (crib.project / "data/app.db-wal").exists()
    other.close()
    if has_log and runtime == "native-python":
        assert "unable to open" in crib.error("subject", sql(READ))["message"]
    else:
        assert crib.answer("subject", sql(READ)) == [2]


def test_a_failed_call_keeps_its_commits_and_frees_its_locks(crib, install, other):
    install("write")
    served = Served(crib)
    served.error("subject", sql(ADD, "begin exclusive", ADD, "not a statement"))
    other.execute(ADD)
    assert count(other) == 3


def test_a_write_is_listed_and_cannot_be_reverted(crib, install, other):
    install("write")
    crib.answer("subject", sql(ADD))
    run = newest_run(crib, "subject")
    changed = [effect["path"] for effect in run["effects"] if effect["kind"] == "change"]
    assert [path.removesuffix("-wal") for path in changed] == ["$PROJECT/data/app.db"]
    assert "unseen" in [effect["kind"] for effect in run["effects"]]
    assert run["revert"] != "available"
    crib.refusal("revert", run["id"])
    assert count(other) == 2


def test_a_dry_run_stops_before_a_write(crib, install, other):
    install("write")
    dry = dry_run(crib, "subject", sql(READ, ADD))
    assert dry["status"] == "partial" and "data" in said(dry["stopped_before"])
    assert count(other) == 1
