"""A collection loses nothing that a person did not delete."""

from harness.specs import write_files
from harness.window import Window


def test_labels_and_an_emptied_collection_stay_and_a_long_text_comes_back_whole(crib):
    text = "\n\n".join(f"Step {number} takes {number * 7} minutes." for number in range(200))
    docs = write_files(crib.project / "docs", {"long.md": text, "gone.md": "Soon gone."})
    window = Window(crib)

    def ask(method, **params):
        return window.ask(method, collection="docs", **params)

    ask("add_knowledge_files", paths=[str(docs)], kind="guide", tags=["oven"])
    (docs / "gone.md").unlink()
    again = ask("add_knowledge_files", paths=[str(docs)], tags=[])
    assert [outcome["detail"][:7] for outcome in again] == ["updated", "removed"]
    (entry,) = ask("knowledge_entries")
    assert (entry["type"], entry["tags"]) == ("guide", ["oven"])
    assert entry["chunks"] > 1 and ask("knowledge_text", entry=entry["entry"]) == text

    ask("delete_knowledge", entry=entry["entry"])
    assert window.ask("collections") == [{"name": "docs", "chunks": 0, "stale": False}]
    assert ask("knowledge_entries") == ask("search_knowledge", query="step", limit=1) == []
    ask("delete_knowledge")
    assert window.ask("collections") == []
