"""No shell expands what a person types in the window."""

from pathlib import Path

from harness.specs import skill_page, write_files
from harness.window import Window


def test_every_path_may_start_from_the_home_folder_or_the_project(crib):
    files = {f"{name}/SKILL.md": skill_page(name) for name in ("notes", "memos")}
    write_files(crib.user, files | {"own/about.txt": "Mine."})
    window = Window(crib)

    assert window.ask("import", source="~/notes", approve=True)["imported"][0]["name"] == "notes"
    assert window.ask("propose_path", path="~/memos")["tool"] == "memos"
    for method, params, made in [
        ("export", {"name": "notes", "folder": "~/exports"}, crib.user / "exports/notes"),
        ("export", {"name": "notes", "folder": "$PROJECT/out"}, crib.project / "out/notes"),
        ("write_catalogue", {"folder": "~/pages"}, crib.user / "pages/index.html"),
        ("new_tool", {"name": "mine", "runtime": "bash", "folder": "~"}, crib.user / "mine"),
        ("set_mirror", {"folder": "~/client", "kept": True}, crib.user / "client/notes"),
    ]:
        window.ask(method, **params)
        assert made.exists(), method
    (added,) = window.ask("add_knowledge_files", collection="docs", paths=["~/own"], tags=[])
    assert added["error"] is None
    window.ask("set_setting", key="own_folders", value=["~/own"])
    assert window.ask("settings")["own_folders"] == [str((crib.user / "own").resolve())]

    backup = Path(window.ask("backup", target="~/backups")["path"])
    assert (backup.parent, backup.suffix) == (crib.user / "backups", ".zip")
    assert [path.name for path in crib.project.iterdir()] == ["out"]
