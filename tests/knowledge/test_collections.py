"""Adding, searching, listing and deleting are the same on each backend."""

import pytest
from harness.specs import write_files

CAR = "The car needs new tyres before winter."
DOCTOR = "A doctor comes on Mondays."


def test_a_text_is_found_by_meaning_with_its_labels(notes):
    notes.add(DOCTOR)
    entry = notes.add(CAR, "--type", "chore", "--source-path", "home/garage.md", "--tags", "a,b")
    best, other = notes.run("search", "automobile")
    assert 1 >= best.pop("score") > other["score"]
    assert best == {
        "entry": entry,
        "position": 0,
        "content": CAR,
        "type": "chore",
        "source_path": "home/garage.md",
        "tags": ["a", "b"],
    }
    assert (other["type"], other["source_path"], other["tags"]) == ("general", None, [])
    assert notes.found("physician", "--limit", 1) == [DOCTOR]
    assert notes.summary() == {"name": notes.name, "chunks": 2, "stale": False}


def test_filters(notes):
    notes.add("one", "--type", "api", "--source-path", "docs/api/a.md", "--tags", "x,y")
    notes.add("two", "--type", "api", "--source-path", "docs/b.md", "--tags", "y")
    notes.add("three", "--source-path", "docs-old/c.md", "--tags", "xy")
    for words, expected in {
        "--type api": {"one", "two"},
        "--tag x": {"one"},
        "--source-path docs/": {"one", "two"},
        "--source-path docs/b.md": {"two"},
        "--source-path docs/api --tag y --type api": {"one"},
        "--type general --tag y": set(),
        "--source-path doc%": set(),
    }.items():
        assert set(notes.found("anything", *words.split())) == expected, words


def test_text_and_labels_come_back_unchanged(notes):
    text, label = 'O\'Brien said "100%" \\n {a,b} $1;\n\t日本語 🙂', 'it\'s "{ü}" \\'
    notes.add(text, "--type", label, "--source-path", label, "--tags", label)
    (hit,) = notes.run("search", "said", "--type", label, "--source-path", label, "--tag", label)
    assert (hit["content"], hit["type"], hit["tags"]) == (text, label, [label])


def test_the_same_text_from_the_same_source_is_one_entry(notes):
    assert notes.add(CAR) == notes.add(CAR, "--tags", "new")
    assert [entry["tags"] for entry in notes.run("list")] == [["new"]]
    notes.add(CAR, "--source-path", "elsewhere")
    assert notes.contents() == [CAR, CAR]


def test_a_text_of_more_chunks_than_any_batch_or_page_holds(notes):
    paragraphs = [f"Part {number}. " + "filler words go here " * 40 for number in range(300)]
    paragraphs[277] = "car " * 200
    notes.add("\n\n".join(paragraphs))
    (entry,) = notes.run("list")
    assert entry["chunks"] == notes.summary()["chunks"] >= 300
    (hit,) = notes.run("search", "automobile", "--limit", 1)
    assert "car car" in hit["content"] and len(hit["content"]) <= 1000 and hit["position"] > 256


def test_a_folder_is_added_and_a_changed_file_replaces_its_entry(crib, notes):
    files = {
        "car.md": CAR,
        "deep/windows.txt": "first\r\nsecond\rthird".encode("utf-16"),
        "marked.txt": "café".encode("utf-8-sig"),
        "empty.md": "",
        "logo.png": b"\x89PNG\0\0",
        ".env": "HIDDEN=1",
    }
    write_files(crib.project / "docs", files)
    added = [outcome["name"] for outcome in notes.run("add", "docs")]
    assert added == ["docs/car.md", "docs/deep/windows.txt", "docs/marked.txt"]
    write_files(crib.project / "docs", {"car.md": DOCTOR})
    notes.run("add", "docs")
    assert notes.contents() == [DOCTOR, "café", "first\nsecond\nthird"]


@pytest.mark.parametrize("backend", ["embedded"], indirect=True)
@pytest.mark.parametrize("encoding, text", [("cp1252", "“Café”"), ("shift_jis", "お茶の時間")])
def test_a_file_that_is_not_unicode_is_refused_by_name(crib, notes, encoding, text):
    files = {"a.txt": text.encode(encoding), "car.md": CAR, "logo.png": b"\x89PNG\0\0"}
    write_files(crib.project / "docs", files)
    refused, added = notes.run("add", "docs", code=1)
    assert (refused["name"], added["name"]) == ("docs/a.txt", "docs/car.md")
    assert refused["error"]["code"] == "INVALID_INPUT" and "UTF-8" in str(refused["error"])
    assert notes.run("add", "docs/a.txt", code=1) == [refused]
    assert notes.contents() == [CAR]


def test_adding_a_folder_again_drops_what_has_left_it_and_keeps_notes(crib, notes):
    files = {"kept.md": "Old.", "gone.md": "Gone.", "emptied.md": "Emptied."}
    docs = write_files(crib.project / "docs", files)
    write_files(crib.project, {"other.md": "Other."})
    notes.add("A note.", "--source-path", "docs/kept.md")
    notes.run("add", "docs", "other.md")
    for file in docs / "gone.md", crib.project / "other.md":
        file.unlink()
    write_files(docs, {"kept.md": "“New” for 5 €.", "emptied.md": ""})
    said = {outcome["name"]: outcome["detail"] for outcome in notes.run("add", "docs")}
    assert "removed" in said["docs/gone.md"] and "removed" in said["docs/emptied.md"]
    assert notes.contents() == ["A note.", "Other.", "“New” for 5 €."]


def test_deleting_touches_nothing_else(notes, new_collection):
    other = new_collection()
    other.add(CAR)
    entry = notes.add(CAR)
    notes.add(DOCTOR)
    notes.run("delete", entry)
    assert notes.found("automobile") == [DOCTOR]
    assert notes.error("delete", entry)["code"] == "NOT_FOUND"
    notes.run("delete", "--all")
    assert notes.summary() is None
    assert notes.error("search", "automobile")["code"] == "NOT_FOUND"
    assert other.found("automobile") == [CAR]


@pytest.mark.parametrize("backend", ["embedded"], indirect=True)
def test_bad_input_is_refused(crib, notes):
    notes.add(CAR)
    write_files(crib.project, {"logo.png": b"\x89PNG\0\0"})
    assert notes.error("add", "--text", " ")["code"] == "INVALID_INPUT"
    assert notes.run("add", stdin="a " * 2**20 + "b", code=1)["error"]["code"] == "INVALID_INPUT"
    assert notes.run("add", "absent.md", code=1)[0]["error"]["code"] == "NOT_FOUND"
    assert notes.run("add", "logo.png", code=1)[0]["error"]["code"] == "INVALID_INPUT"
    assert notes.error("search", " ")["code"] == "INVALID_INPUT"
    assert crib.raw("knowledge", "search", notes.name, "car", "--limit", 51).returncode != 0
    assert crib.raw("knowledge", "delete", notes.name).returncode == 2
    assert "collection" in crib.run("knowledge", "list", "../up", code=1)["error"]["message"]
    assert notes.name in crib.run("knowledge", "list", notes.name[:-1], code=1)["error"]["hint"]
    assert notes.contents() == [CAR]


@pytest.mark.parametrize("backend", ["embedded"], indirect=True)
def test_a_secret_is_neither_stored_nor_embedded(crib, notes, embeddings):
    crib.run("secret", "set", "TOKEN", stdin="a-very-private-value")
    notes.add("The token is a-very-private-value.")
    assert "a-very-private-value" not in notes.contents()[0]
    assert b"a-very-private-value" not in embeddings.server.requests[-1].body


@pytest.mark.parametrize("backend", ["embedded"], indirect=True)
def test_a_file_replaces_only_itself_from_whichever_folder(crib, notes):
    write_files(crib.project, {"one/README.md": "First.", "two/README.md": "Second."})
    for folder in "one", "two":
        notes.run("add", "README.md", cwd=crib.project / folder)
    write_files(crib.project, {"one/README.md": "Third."})
    notes.run("add", "one", "two")
    assert notes.contents() == ["Second.", "Third."]
