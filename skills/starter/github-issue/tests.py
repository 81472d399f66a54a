"""Checks what is refused before any request, and the warning about labels."""

import pytest
from implementation import github_issue

import toolcrib
from toolcrib import ToolError


@pytest.mark.parametrize("repository", ["", "example/..", "example/widgets/pulls", "a/b?c=d"])
def test_a_name_cannot_lead_to_another_address(repository):
    with pytest.raises(ToolError) as caught:
        github_issue(repository, "A title")
    assert caught.value.parameter == "repository"


def test_a_blank_title_is_refused():
    with pytest.raises(ToolError) as caught:
        github_issue("example/widgets", " ")
    assert caught.value.parameter == "title"


def test_a_missing_token_is_named(monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    with pytest.raises(ToolError, match="GITHUB_TOKEN"):
        github_issue("example/widgets", "A title")


def test_dropped_labels_are_named(monkeypatch):
    warnings = []
    monkeypatch.setattr(toolcrib, "warn", warnings.append)
    github_issue("example/widgets", "A title", labels=["Bug", "urgent"])
    assert warnings == ["GitHub did not apply these labels: urgent."]
