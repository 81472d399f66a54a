"""Skills as people keep them: the page in any letter case, shared files, any line ending."""

import stat
import zipfile

import pytest
from exchange.sources import commit, notes, reasons, states
from harness.specs import read_files, skill_page, write_files

SHARED = {"LICENSE": "Free to use.\n", "shared/style.md": "Be brief.\n", "shared/deep/a.txt": "a"}


def zip_of(tree):
    """With its links as links, and under one folder, as a forge's download has it."""
    path = tree.with_suffix(".zip")
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(tree.rglob("*")):
            entry = zipfile.ZipInfo(f"tree-main/{file.relative_to(tree)}")
            if file.is_symlink():
                entry.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(entry, str(file.readlink()))
            elif file.is_file():
                archive.writestr(entry, file.read_bytes())
    return path


SOURCES = {"folder": lambda tree: tree, "git": lambda tree: commit(tree, {}), "zip": zip_of}


def link(tree, links):
    for name, target in links.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).symlink_to(target)


def exported(crib, name):
    crib.run("export", name, "out")
    return {path: data.decode() for path, data in read_files(crib.project / "out" / name).items()}


@pytest.mark.parametrize("source", SOURCES)
def test_any_letter_case_and_links_within_the_source(crib, source):
    files = {
        "skills/lower/skill.md": skill_page("lower"),
        "skills/lower/docs/skill.md": "# A page about skills\n",
        "skills/upper/SKILL.MD": skill_page("upper"),
        "pages/linked.md": skill_page("linked"),
        "docs/skill.md": "---\ntitle: How to write a skill\n---\n",
    }
    tree = write_files(crib.root / "tree", files | SHARED)
    links = {
        "skills/linked/Skill.md": "../../pages/linked.md",
        "skills/linked/LICENSE": "../../LICENSE",
        "skills/linked/references": "../../shared",
        "shared/terms.txt": "../LICENSE",
        ".claude/skills": "../skills",
    }
    link(tree, links)
    report = crib.run("import", SOURCES[source](tree), "--approve")
    assert states(report) == dict.fromkeys(["linked", "lower", "upper"], "approved")
    assert (len(report["imported"]), report["refused"]) == (3, [])
    assert exported(crib, "lower") == {
        "SKILL.md": skill_page("lower"),
        "docs/skill.md": "# A page about skills\n",
    }
    assert exported(crib, "linked") == {
        "SKILL.md": skill_page("linked"),
        "LICENSE": SHARED["LICENSE"],
        "references/style.md": SHARED["shared/style.md"],
        "references/deep/a.txt": "a",
        "references/terms.txt": SHARED["LICENSE"],
    }


@pytest.mark.parametrize("source", ["folder", "zip"])
def test_a_link_that_cannot_be_copied_is_named_and_stops_no_other_skill(crib, source):
    write_files(crib.root, {"private.txt": "Not for skills."})
    links = {
        "above/all": "..",
        "circle/round": "round",
        "dangling/gone": "../nothing",
        "hidden/config": "../.git/config",
        "indirect/passed": "../passing",
    }
    files = {".git/config": "Not for skills."} | notes("memos")
    for name in links:
        files |= notes(name.partition("/")[0])
    tree = write_files(crib.root / "tree", files)
    link(tree, links | {"passing/key.txt": "../../private.txt"})
    report = crib.run("import", SOURCES[source](tree), "--approve")
    assert states(report)["memos"] == "approved"
    for name in ("all", "round", "gone", "config", "key.txt"):
        assert any(name in f"{item['path']} {item['reason']}" for item in report["refused"]), name
    assert not any(b"Not for skills" in data for data in read_files(crib.skills).values())


def test_a_page_in_another_case_is_a_skill_wherever_one_is_named(crib):
    write_files(crib.project, {f"{name}/skill.md": skill_page(name) for name in ("one", "two")})
    assert states(crib.run("import", "one/skill.md")) == {"one": "pending"}
    assert crib.run("propose", "two")["state"] == "pending"
    assert crib.run("propose", "two/skill.md")["revision"] == 1


def test_a_link_is_followed_no_further_than_what_was_imported(crib):
    tree = write_files(crib.project / "tree", notes("memos") | SHARED)
    link(tree, {"memos/LICENSE": "../LICENSE"})
    assert "LICENSE" in reasons(crib.run("import", tree / "memos", code=1))["memos"]
    assert "LICENSE" in crib.refusal("propose", tree / "memos")["message"]


def test_any_line_ending_is_read_and_kept(crib):
    endings = {"mac": "\r", "windows": "\r\n", "doubled": "\r\r\n"}
    page = "---\nname: {}\ndescription: Sorts notes by their date.\n---\n\nKeep it short.\n"
    pages = {name: page.format(name).replace("\n", ending) for name, ending in endings.items()}
    write_files(crib.project / "tree", {f"{name}/SKILL.md": text for name, text in pages.items()})
    report = crib.run("import", "tree", "--approve")
    assert [item["warnings"] for item in report["imported"]] == [[]] * len(endings)
    for name, text in pages.items():
        assert crib.run("show", name)["description"] == "Sorts notes by their date."
        assert exported(crib, name) == {"SKILL.md": text}
