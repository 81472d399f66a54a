"""Versions of one tool that tell which they are, and what must hold of a library of them."""

import tempfile
from pathlib import Path

from harness.database import rows
from harness.specs import read_files, tool


def numbered(number, name="which"):
    """Each file holds the number, so that a mix of two versions shows."""
    return tool(
        f"def {name}():\n    return {number}\n",
        returns={"type": "integer"},
        examples=[{"args": {}, "result": number}],
        files={f"notes/{letter}.txt": f"{number}\n" for letter in "abcdefgh"},
    )


def live_version(crib, name="which"):
    [(version,)] = rows(crib, f"SELECT live FROM tools WHERE skill = '{name}'")
    return version


def assert_whole(crib, name="which"):
    """Answers with the live version's number."""
    crib.run("proposals")
    crib.run("audit", "--verify")
    assert rows(crib, "PRAGMA integrity_check") == [("ok",)]
    assert rows(crib, "PRAGMA foreign_key_check") == []
    approved = rows(crib, "SELECT id FROM proposals WHERE state = 'approved' ORDER BY 1")
    audited = "SELECT json_extract(detail, '$.proposal') FROM audit WHERE action = 'approve'"
    assert rows(crib, f"{audited} ORDER BY 1") == approved
    assert set(rows(crib, "SELECT proposal FROM versions")) <= set(approved)
    number = crib.answer(name)
    with tempfile.TemporaryDirectory(dir=crib.root) as folder:
        crib.run("export", name, folder)
        stored = read_files(Path(folder) / name)
    assert read_files(crib.skills / name) == stored
    assert {text for path, text in stored.items() if "notes/" in path} == {b"%d\n" % number}
    return number
