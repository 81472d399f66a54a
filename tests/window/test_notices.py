"""What goes wrong with nobody waiting for it is a notice, until its cause is gone."""

import shutil

from harness.specs import edit, shout, skill_page, write_files
from harness.waiting import until
from harness.window import Window


def said(window, kind):
    return " ".join(one["message"] for one in window.ask("notices") if one["kind"] == kind)


def test_a_refused_edit_is_a_notice_until_it_is_mended(crib):
    crib.install(write_files(crib.project / "notes", {"SKILL.md": skill_page("notes")}))
    window = Window(crib)
    assert window.ask("notices") == []

    copy = shutil.copytree(crib.skills / "notes", crib.skills / "memos")
    until(lambda: "a name of its own" in said(window, "folder"))
    edit(copy / "SKILL.md", "name: notes", "name: memos")
    until(lambda: not said(window, "folder"))

    link = crib.skills / "notes/outside"
    link.symlink_to(crib.project)
    until(lambda: "is a link" in said(window, "folder"))
    link.unlink()
    until(lambda: not said(window, "folder"))


def test_a_secret_a_profile_and_a_sync_that_do_not_work_are_notices(crib):
    crib.install(shout(permissions={"reveal": ["SHOP_KEY"]}))
    saved = crib.run("profile", "set", "calm", "--deny", "shuot", "--before", "gaurd")
    assert saved["warnings"] == [
        "No tool is named shuot. Did you mean shout?",
        "No tool is named gaurd.",
    ]
    crib.run("config", "set", "team_remote", crib.root / "absent.git")
    crib.run("config", "set", "team_sync_minutes", 1)
    window = Window(crib)

    until(lambda: said(window, "sync"))
    assert "shout" in said(window, "secret")
    assert said(window, "profile") == " ".join(saved["warnings"])

    window.ask("set_secret", name="SHOP_KEY", value="a-key-for-the-shop")
    window.ask("save_profile", name="calm", profile={"deny": ["shout"]})
    window.ask("set_setting", key="team_remote", value="")
    assert window.ask("notices") == []


def test_a_backup_of_an_empty_library_says_so_in_both_faces(crib):
    [warning] = crib.run("backup", "empty.zip")["warnings"]
    assert "no live tool" in warning
    assert Window(crib).ask("backup", target=str(crib.project))["warnings"] == [warning]
    crib.install(shout())
    assert crib.run("backup", "full.zip")["warnings"] == []
