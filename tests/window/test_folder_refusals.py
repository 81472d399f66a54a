"""A refusal names the folder that was asked for."""


def test_a_folder_that_is_not_granted_is_refused_by_its_own_name(crib):
    crib.run("pack", "install", "starter", "find_todos")
    (crib.user / "Documents").mkdir()
    error = crib.error("find_todos", {"folder": "~/Documents"})
    assert error["code"] == "PERMISSION_DENIED" and '["~/Documents"]' in error["suggestion"]

    link = crib.root / "shortcut"
    link.symlink_to(crib.home)
    assert "Toolcrib itself" in crib.refusal("grant", "find_todos", "--read", link)["message"]
