"""An answer says what is so."""

import json

from harness.specs import shout, skill_page, write_files
from harness.window import Window


def test_a_client_at_a_url_is_no_error(crib):
    entry = {"mcpServers": {"toolcrib": {"url": "http://127.0.0.1:1/mcp"}}}
    write_files(crib.user, {".cursor/mcp.json": json.dumps(entry)})
    clients = Window(crib).ask("settings")["clients"]
    assert [(one["id"], one["problem"]) for one in clients if one["by_url"]] == [("cursor", None)]


def test_an_import_that_files_nothing_says_so(crib):
    folder = write_files(crib.project / "notes", {"SKILL.md": skill_page("notes")})
    assert not crib.run("import", folder)["imported"][0]["repeated"]
    assert crib.raw("import", folder).stdout.startswith("Imported 0, refused 0. Already here: 1.")


def test_a_test_run_names_its_version_and_an_edit_that_failed(crib):
    crib.install(shout())
    failed = crib.propose(shout("text +"), code=1)
    said = crib.raw("test", "shout").stderr
    assert "version, 1.0.0" in said and f"proposal {failed['id']}, whose state is failed" in said
