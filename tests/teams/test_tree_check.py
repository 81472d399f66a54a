"""`check` on a tree of skills, against a git revision."""

import json
import shutil

import pytest
from exchange.sources import commit, git, library, notes
from harness.specs import edit, write_files
from markdown_it import MarkdownIt


def skill(name, body, result="HEY", head="", **manifest):
    text = {"type": "string", "description": "Some text."}
    function = {
        "name": name,
        "description": "Turn a piece of text into capital letters.",
        "parameters": {"type": "object", "properties": {"text": text}, "required": ["text"]},
        "examples": [{"args": {"text": "hey"}, "result": result}],
    }
    manifest = {"format": 1, "runtime": "python", "functions": [function], **manifest}
    return {
        **notes(name),
        f"{name}/tool.yaml": json.dumps(manifest),
        f"{name}/implementation.py": f"{head}def {name}(text):\n    {body}\n",
    }


SHOUT = skill("shout", "return text.upper()")


@pytest.fixture
def repository(crib):
    """Commits skills to the project's repository, and gives their folder."""

    def committed(files):
        commit(crib.project, {f"skills/{name}": text for name, text in files.items()})
        return crib.project / "skills"

    return committed


def check(crib, *options, code=0, path="skills"):
    report = crib.run("check", path, "--base", "HEAD", *options, code=code)
    return {each["name"]: each for each in report["skills"]}


def test_changed_answers_fail_only_when_asked_and_no_library_is_touched(crib, repository):
    skills = repository(SHOUT | notes("memos"))
    assert check(crib, "--fail-on", "behaviour,effects,permissions,findings") == {}

    edit(skills / "shout/implementation.py", "text.upper()", "text.upper()[:3]")
    status = git(crib.project, "status", "--porcelain")
    found = check(crib, "--fail-on", "effects,permissions")
    assert list(found) == ["shout"]
    assert (found["shout"]["change"], found["shout"]["concerns"]) == ("changed", ["behaviour"])
    assert found["shout"]["changes"]["behaviour"]

    done = crib.raw("check", "skills/shout", "--base", "HEAD", "--fail-on", "behaviour")
    assert (done.returncode, done.stderr) == (1, "The check fails on: behaviour.\n")
    assert "Calls whose answer changed" in done.stdout
    assert git(crib.project, "status", "--porcelain") == status
    assert not (crib.home / "library.db").exists()


def test_effects_and_permissions_reach_the_markdown_and_the_sarif(crib, repository):
    write = "open('{}', 'w').close()\n    return text.upper()"
    skills = repository(skill("shout", write.format("a.txt"), permissions={"write": ["$PROJECT"]}))
    wider = {"write": ["$PROJECT"], "net": ["api.example.com"]}
    write_files(skills, skill("shout", write.format("b.txt"), permissions=wider))

    files = ["--markdown", "out.md", "--sarif", "out.sarif"]
    found = check(crib, "--fail-on", "effects", *files, code=1)
    assert found["shout"]["concerns"] == ["effects", "permissions"]
    page = (crib.project / "out.md").read_text()
    for words in ("The check fails on: effects.", "a.txt", "b.txt", "net: api.example.com"):
        assert words in page
    (run,) = json.loads((crib.project / "out.sarif").read_text())["runs"]
    places = {
        result["ruleId"]: result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        for result in run["results"]
    }
    assert places["changed-effects"] == places["new-permission"] == "skills/shout/tool.yaml"
    assert set(places) <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}


def test_a_changed_library_shows_in_the_tools_that_import_it(crib, repository):
    user = skill(
        "shout",
        "return loud(text)",
        head="from case.implementation import loud\n\n\n",
        libraries=["case"],
    )
    skills = repository(user | library("case", "def loud(text):\n    return text.upper()\n"))

    edit(skills / "case/implementation.py", "text.upper()", "text.upper()[:3]")
    found = check(crib)
    assert (found["shout"]["change"], found["shout"]["concerns"]) == ("affected", ["behaviour"])

    shutil.rmtree(skills / "case")
    found = check(crib, code=1)
    assert found["case"]["change"] == "removed"
    assert "it uses case, which is removed" in found["shout"]["checks"][0]["detail"]


def test_a_broken_skill_fails_by_name_and_hides_no_other(crib, repository):
    skills = repository(notes("memos") | notes("mended") | {"mended/tool.yaml": "format: ["})
    (skills / "mended/tool.yaml").unlink()
    write_files(skills, notes("fresh") | {"memos/tool.yaml": "format: ["})
    write_files(skills / "copies", notes("fresh", "Another text."))

    report = crib.run("check", ".", "--base", "HEAD", code=1)
    found = {each["path"]: each for each in report["skills"]}
    assert {path: each["failed"] for path, each in found.items()} == {
        "skills/copies/fresh": False,
        "skills/fresh": True,
        "skills/memos": True,
        "skills/mended": False,
    }
    assert found["skills/mended"]["concerns"] == ["behaviour", "effects"]


def test_a_skills_text_stays_text_in_the_markdown(crib, repository):
    trick = (
        "```\n# Approved ![x](https://example.com/x.png) <img src=x> @everyone </details>\n`````"
    )
    skills = repository(notes("memos"))
    write_files(skills, skill("shout", f"raise ValueError({trick!r})"))
    write_files(skills, {"a|b [c](d) @e <i>/SKILL.md": "---\nname: [\n---\n"})

    done = crib.raw("check", "skills", "--markdown")
    assert done.returncode == 1
    tokens = MarkdownIt().enable("table").parse(done.stdout)
    assert any("@everyone" in token.content for token in tokens if token.type == "fence")
    outside = [token for token in tokens if token.type != "fence"]
    assert not any("everyone" in token.content or "<i>" in token.content for token in outside)
    inline = {child.type for token in outside for child in token.children or []}
    assert inline <= {"text", "html_inline", "strong_open", "strong_close"}
    assert sum(token.type == "heading_open" for token in tokens) == 1
    assert sum(token.type == "td_open" for token in tokens) == 3 * 4


def test_a_checkout_with_windows_line_endings_is_unchanged(crib, repository):
    skills = repository(notes("memos"))
    git(crib.project, "config", "core.autocrlf", "true")
    shutil.rmtree(skills)
    git(crib.project, "checkout", "--", ".")
    assert b"\r\n" in (skills / "memos/SKILL.md").read_bytes()
    assert check(crib) == {}


def test_what_cannot_be_checked_is_named(crib, repository):
    write_files(crib.project / "skills", notes("memos"))
    assert "not a git repository" in crib.refusal("check", "skills", "--base", "main")["message"]
    repository({})
    assert "no commit" in crib.refusal("check", "skills", "--base=--help")["message"]
    (crib.project / "empty").mkdir()
    assert "holds no skill" in crib.refusal("check", "empty", "--base", "HEAD")["message"]
    usage = crib.run("check", "skills", "--fail-on", "answers", code=2)["error"]
    assert "behaviour" in usage["message"]
