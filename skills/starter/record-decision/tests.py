"""Checks numbering, names, and what becomes of a superseded record."""

import implementation
import pytest
from implementation import record_decision, slug_of

from toolcrib import ToolError


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(implementation, "FOLDER", tmp_path)
    return tmp_path


def test_numbers_start_at_one_and_follow_the_highest(folder):
    assert record_decision("A", "b", "c")["number"] == 1
    (folder / "0041-old.md").write_text("")
    assert record_decision("A", "b", "c")["number"] == 42


def test_a_title_cannot_name_another_folder():
    assert slug_of("../../Café menu") == "café-menu"


def test_a_superseded_record_keeps_its_line_ends_and_its_other_bytes(folder):
    old = folder / "0001-old.md"
    old.write_bytes(b"## Status\r\n\r\nAccepted\r\n\r\n## Context\r\n\r\ncaf\xe9\r\n")
    record_decision("New", "b", "c", supersedes=1)
    assert old.read_bytes() == (
        b"## Status\r\n\r\nSuperseded by [2](0002-new.md)\r\n\r\n## Context\r\n\r\ncaf\xe9\r\n"
    )


@pytest.mark.parametrize(
    ("parameter", "value"), [("title", "?!"), ("date", "soon"), ("supersedes", 1)]
)
def test_a_refusal_writes_nothing(folder, parameter, value):
    (folder / "0001-old.md").write_text("No status here.\n")
    with pytest.raises(ToolError) as caught:
        record_decision(**{"title": "A", "context": "b", "decision": "c", parameter: value})
    assert caught.value.parameter == parameter
    assert len(list(folder.iterdir())) == 1
