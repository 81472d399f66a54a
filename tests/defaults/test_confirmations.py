"""A step that destroys or really does something is asked about first, of a person only."""

import re

import pytest
from harness.crib import Crib
from harness.database import rows
from harness.specs import read_files, shout, tool
from harness.window import Window
from runtimes.specs import spec

terminal = pytest.importorskip("harness.terminal", reason="needs a pseudo-terminal")

APPEND = "def append():\n    open('journal', 'a').write('x')\n"
RELAY = "import toolcrib\ndef relay():\n    return toolcrib.call('shout', text='a')\n"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return [Crib(tmp_path_factory.mktemp("key")).run("team", "key")["key"] for _ in range(2)]


@pytest.fixture(scope="module")
def library(shared_crib, keys):
    """Something for each step to destroy."""
    crib = shared_crib
    crib.install(shout())
    crib.install(tool(RELAY, permissions={"tools": ["shout"]}))
    secret = {"net": ["api.example.com"], "secrets": {"API_TOKEN": ["api.example.com"]}}
    crib.install(tool(APPEND, permissions={"write": ["$PROJECT"], "model": True, **secret}))
    crib.propose({"name": "idea", "description": "An idea.", "parameters": {}})
    crib.run("secret", "set", "API_TOKEN", stdin="made-up-value")
    crib.run("team", "trust", "ann", keys[0])
    for text in "abc":
        crib.answer("shout", {"text": text})
    return crib


def everything(crib):
    files = read_files(crib.root)
    files = {name: data for name, data in files.items() if not re.search(r"\.db|/locks/", name)}
    return files, [rows(crib, f"SELECT * FROM {table}") for table in ("audit", "runs", "tools")]


def test_the_window_is_told_what_will_go_and_nothing_changes(library, keys):
    window = Window(library)
    before = everything(library)
    for method, params, named in [
        ("set_recording", {"name": "shout", "recording": False}, "shout"),
        ("set_setting", {"key": "retention_runs", "value": 1}, "run"),
        ("set_setting", {"key": "retention_days", "value": 0}, "run"),
        ("set_secret", {"name": "API_TOKEN", "value": "another-value"}, "append"),
        ("remove_secret", {"name": "API_TOKEN"}, "append"),
        ("trust", {"name": "ann", "key": keys[1]}, "ann"),
        ("bench", {"name": "append", "args": {}, "runs": 3}, "model"),
        ("remove_tool", {"name": "shout"}, "relay"),
        ("erase_tool", {"name": "shout"}, "relay"),
        ("erase_proposal", {"id": 4}, "idea"),
    ]:
        error = window.refusal(method, **params)
        assert error["code"] == "NEEDS_CONFIRMATION", method
        assert named in error["message"], method
    assert everything(library) == before
    window.process.kill()


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("remove shout", "n\n"),
        ("remove shout", "\n"),
        ("remove shout", "maybe\n"),
        ("remove shout", "\x04"),
        ("erase shout", "\n"),
        ("erase --proposal 4", "\n"),
        ("recording shout off", "\n"),
        ("config set retention_runs 1", "\n"),
        ("secret remove API_TOKEN", "\n"),
        ("bench append --args {}", "\n"),
    ],
)
def test_anything_but_yes_at_a_terminal_changes_nothing(library, line, answer):
    before = everything(library)
    status, _ = terminal.converse(library, *line.split(), typing=[answer])
    assert status == 1
    assert everything(library) == before


def test_yes_goes_ahead_and_a_script_is_not_asked(crib):
    for name in ("one", "two", "three"):
        crib.install(tool(f"def {name}():\n    return 1"))
    assert terminal.converse(crib, "remove", "one", typing=["y\n"])[0] == 0
    assert terminal.converse(crib, "--json", "remove", "two")[0] == 0
    assert crib.raw("remove", "three").returncode == 0
    assert crib.run("list") == []


def test_a_step_that_loses_nothing_is_not_asked_about(library):
    for line in ("config set retention_days 400", "recording shout on", "bench shout --runs 1"):
        assert terminal.converse(library, *line.split())[0] == 0, line


def test_runs_say_that_they_were_not_recorded_once_that_is_confirmed(crib):
    crib.install(shout())
    crib.answer("shout", {"text": "a"})
    window = Window(crib)
    assert window.ask("runs", kind="call", limit=9)[0]["recorded"]
    window.ask("set_recording", name="shout", recording=False, confirmed=True)
    crib.answer("shout", {"text": "b"})
    assert [run["recorded"] for run in window.ask("runs", kind="call", limit=9)] == [False] * 2


@pytest.mark.usefixtures("confinement")
def test_letting_a_tool_run_unconfined_is_asked_about(crib):
    crib.install(spec("native-python", "def subject(text):\n    return text\n"))
    assert terminal.converse(crib, "unconfined", "subject", "on", typing=["\n"])[0] == 1
    assert not Window(crib).ask("tool", name="subject")["unconfined"]
