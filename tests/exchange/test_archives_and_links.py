"""Neither a zip nor a link reaches outside what was imported."""

import stat
import zipfile

import pytest
from exchange.sources import commit, notes, reasons, states
from harness.specs import read_files, skill_page, write_files


@pytest.fixture
def outside(crib):
    """A folder that no import may read or write. Archives are unpacked close to it."""
    (crib.root / "scratch").mkdir()
    crib.env["TMPDIR"] = str(crib.root / "scratch")
    return write_files(crib.root / "outside", {"private.txt": "not for skills", **notes("far")})


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_zips_as_each_system_makes_them(crib):
    page = skill_page("memos").encode()
    mac = {"x/memos/": "", "x/memos/SKILL.md": page, "x/memos/docs/é.md": "é"}
    mac |= {"__MACOSX/x/memos/._SKILL.md": b"\0\5", "x/memos/.DS_Store": b"\0"}
    windows = {"memos\\SKILL.md": page, "memos\\docs\\é.md": "é"}
    bare = {"./SKILL.md": page, "./docs/é.md": "é"}
    for name, files in {"mac.zip": mac, "windows.ZIP": windows, "memos.skill": bare}.items():
        report = crib.run("import", zipped(crib.project / name, files), "--approve")
        assert (states(report), report["refused"]) == ({"memos": "approved"}, [])
    assert len(crib.run("history", "memos")) == 1
    crib.run("export", "memos", "out")
    assert read_files(crib.project / "out/memos") == {"SKILL.md": page, "docs/é.md": "é".encode()}


def test_entries_that_lead_out_of_a_zip_are_left_out_and_named(crib, outside):
    link = zipfile.ZipInfo("memos/private.txt")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    leaving = {"../../../outside/up": "x", "..\\..\\..\\outside\\back": "x", f"{outside}/root": "x"}
    files = {**notes("memos"), **leaving, link: str(outside / "private.txt")}
    before = read_files(outside)
    report = crib.run("import", zipped(crib.project / "odd.zip", files), "--approve")
    assert set(reasons(report)) == {"up", "back", "root", "private.txt"}
    assert read_files(outside) == before
    assert set(read_files(crib.skills / "memos")) == {"SKILL.md"}
    assert list((crib.root / "scratch").iterdir()) == []


def test_a_damaged_zip_is_named(crib):
    path = zipped(crib.project / "torn.zip", notes("memos"))
    path.write_bytes(path.read_bytes()[:-30])
    assert (
        "torn.zip: cannot be read as a zip" in crib.run("import", path, code=1)["error"]["message"]
    )


def test_a_skill_over_the_size_limit_stops_no_other(crib):
    files = notes("memos") | notes("heavy") | {"heavy/zeros.bin": bytes(17 << 20)}
    report = crib.run("import", zipped(crib.project / "skills.zip", files))
    assert states(report) == {"memos": "pending"}
    assert "16 MB" in reasons(report)["heavy"]


@pytest.mark.parametrize("through_git", [False, True], ids=["folder", "git"])
def test_a_link_that_leads_outside_is_refused_by_name(crib, outside, through_git):
    tree = write_files(crib.root / "tree", notes("memos") | notes("leaky") | notes("wide"))
    (tree / "memos/README.md").symlink_to("SKILL.md")
    (tree / "alias").symlink_to("memos")
    (tree / "leaky/key.txt").symlink_to(outside / "private.txt")
    (tree / "wide/docs").symlink_to(outside)
    (tree / "far").symlink_to(outside / "far")
    (tree / "spec.json").symlink_to(outside / "private.txt")
    (tree / "borrowed").mkdir()
    (tree / "borrowed/SKILL.md").symlink_to(outside / "far/SKILL.md")
    report = crib.run("import", commit(tree, {}) if through_git else tree, "--approve")
    assert states(report) == {"memos": "approved"}
    refused = reasons(report)
    assert set(refused) == {"leaky", "wide", "far", "spec.json", "borrowed"}
    assert all("link" in reason for reason in refused.values())
    assert (crib.skills / "memos/README.md").read_text() == skill_page("memos")


def test_a_damaged_entry_takes_only_its_skill_along(crib):
    path = crib.project / "two.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in {"b/n.txt": "unharmed", **notes("a"), **notes("b")}.items():
            archive.writestr(name, text)
    path.write_bytes(path.read_bytes().replace(b"unharmed", b"altered!"))
    report = crib.run("import", path, code=None)
    assert [item["name"] for item in report["imported"]] == ["a"]
    assert [item["path"] for item in report["refused"]] == ["b/n.txt"]


def test_an_entry_that_needs_a_password_takes_only_its_skill_along(crib):
    path = crib.project / "locked.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in {"b/n.txt": "x" * 20, **notes("a"), **notes("b")}.items():
            archive.writestr(name, text)
        archive.getinfo("b/n.txt").flag_bits |= 1
    report = crib.run("import", path, code=None)
    assert states(report) == {"a": "pending"} and "assword" in reasons(report)["n.txt"]
