"""A setting that cannot be read never turns into a default that deletes or allows."""

import pytest
from harness.database import execute, rows
from harness.served import Served
from harness.specs import shout, tool

KEPT = 'search_model = "none"\nretention_days = 365\n'
DAMAGE = {
    "unquoted": KEPT + "policy = auto-safe\n",
    "misspelt key": KEPT.replace("retention_days", "retention_day"),
    "wrong type": KEPT.replace("365", '"a year"'),
    "twice": KEPT + "retention_days = 1\n",
    "under a table": 'search_model = "none"\n[variables]\nretention_days = 365\n',
    "emptied": "",
    "not text": b"\xff\x00\xfe",
    "missing": None,
}


def old_calls(crib):
    return rows(crib, "SELECT count(*) FROM runs WHERE args LIKE '%of old%'")[0][0]


@pytest.fixture(scope="module")
def aged(shared_crib):
    shared_crib.run("config", "set", "retention_days", 365)
    shared_crib.install(shout())
    shared_crib.install(tool("def one():\n    return 1"))
    return shared_crib


def add_old_call(crib):
    (crib.home / "config.toml").write_text(KEPT)
    crib.answer("shout", {"text": "of old"})
    long_ago = "(strftime('%s', 'now') - 100 * 86400) * 1000"
    execute(crib, f"UPDATE runs SET started_at = {long_ago}")
    return old_calls(crib)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_deletes_no_history(aged, damage):
    before, config = add_old_call(aged), aged.home / "config.toml"
    running = Served(aged)
    if (text := DAMAGE[damage]) is None:
        config.unlink()
    else:
        config.write_bytes(text if isinstance(text, bytes) else text.encode())
    running.call("shout", {"text": "new"})
    for words in (["call", "one"], ["call", "shout"], ["runs"], ["proposals"]):
        aged.raw(*words)
    running.process.stdin.close()
    running.process.wait(60)
    assert old_calls(aged) == before > 0


def test_a_typo_is_pointed_out_and_a_mended_file_counts_again(aged):
    add_old_call(aged)
    config = aged.home / "config.toml"
    config.write_text(DAMAGE["misspelt key"])
    assert "retention_day" in str(aged.run("doctor", code=None))
    config.write_text(KEPT.replace("365", "50"))
    aged.run("runs")
    assert old_calls(aged) == 0


def test_a_damaged_file_is_not_overwritten(crib):
    config = crib.home / "config.toml"
    config.write_text(DAMAGE["unquoted"])
    assert "config.toml" in str(crib.refusal("config", "set", "retention_runs", 5))
    assert config.read_text() == DAMAGE["unquoted"]


def test_a_damaged_file_does_not_open_a_persons_own_folders(crib):
    (crib.project / "mine").mkdir()
    crib.run("config", "set", "own_folders", f'["{crib.project / "mine"}"]')
    code = "def plant():\n    open('mine/SKILL.md', 'w').close()"
    crib.install(tool(code, permissions={"write": ["$PROJECT"]}))
    with (crib.home / "config.toml").open("a") as config:
        config.write("policy = auto-safe\n")
    assert crib.call("plant")["status"] == "error"
    assert list((crib.project / "mine").iterdir()) == []
