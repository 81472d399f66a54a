"""Skills and specs from a folder, a tree or a git repository."""

import json
import re

from exchange.sources import commit, git, library, live, notes, reasons, states
from harness.specs import read_files, shout, skill_page, tool, write_files
from harness.window import Window


def test_what_is_imported_waits_for_review(crib):
    tree = write_files(crib.project / "tree", notes("memos") | notes("letters"))
    report = crib.run("import", tree)
    assert states(report) == {"letters": "pending", "memos": "pending"}
    assert live(crib) == set()
    assert crib.run("import", tree)["imported"] == [
        item | {"repeated": True} for item in report["imported"]
    ]
    assert [proposal["revision"] for proposal in crib.run("proposals")] == [1, 1]
    assert states(crib.run("import", tree / "memos/SKILL.md", "--approve")) == {"memos": "approved"}
    assert live(crib) == {"memos"}


def test_one_bad_item_stops_no_other_and_approve_takes_all_that_did_not_fail(crib):
    files = {
        **notes("memos"),
        "memos/scripts/fetch.py": "import sys\n\nexec(sys.argv[1])\n",
        "memos/scripts/old.py": "print 'from Python 2'\n",
        "headless/SKILL.md": "# No front matter\n",
        "latin/SKILL.md": skill_page("latin", "Sorts a résumé.").encode("latin-1"),
        "specs/shout.json": json.dumps(shout()),
        "specs/idle.yaml": json.dumps(tool("def idle():\n    pass\n")),
        "specs/typo.json": json.dumps(shout(name="typo", permisions={})),
        "specs/torn.json": json.dumps(shout(name="torn"))[:-9],
        "context.yaml": "tools:\n\t- id: tabbed\n",
        "package.json": '{"name": "tree", "description": "Not a tool."}',
        "node_modules/left/SKILL.md": skill_page("left"),
    }
    report = crib.run("import", write_files(crib.project / "tree", files), "--approve")
    assert states(report) == {"memos": "approved", "shout": "approved", "idle": "failed"}
    refused = reasons(report)
    assert set(refused) == {"headless", "latin", "typo.json", "torn.json", "context.yaml"}
    assert "front matter" in refused["headless"]
    assert "UTF-8" in refused["latin"]
    assert "`permissions`" in refused["typo.json"]
    assert "not valid JSON" in refused["torn.json"]
    assert crib.answer("shout", {"text": "hey"}) == "HEY"

    by_name = {item["name"]: item for item in report["imported"]}
    assert "does nothing" in by_name["idle"]["warnings"][0]
    findings = crib.run("review", by_name["memos"]["proposal"])["findings"]
    assert {"scripts/fetch.py", "scripts/old.py"} <= {finding["file"] for finding in findings}
    approvers = {entry["actor"] for entry in crib.run("audit") if entry["action"] == "approve"}
    assert {actor.partition(":")[0] for actor in approvers} == {"person"}


def test_an_imported_spec_is_the_same_tool_as_a_proposed_one(crib):
    spec = shout(permissions={"read": ["$PROJECT"]}, tags=["text"], agent="docs-bot")
    (crib.project / "shout.json").write_text(json.dumps(spec))
    (imported,) = crib.run("import", "shout.json")["imported"]
    proposal = crib.propose(spec)
    assert (proposal["id"], proposal["revision"]) == (imported["proposal"], 1)
    assert proposal["agent"] == "docs-bot"


def test_skills_from_the_wild_come_with_their_warnings(crib):
    files = {
        "colon/SKILL.md": "---\nname: colon\ndescription: Sorts notes. Trigger: a paste\n---\n",
        "keys/SKILL.md": "---\nname: keys\ndescription: Sorts notes.\nmodel: small\n---\n",
        "wide/SKILL.md": skill_page("wide", "Sorts a résumé.").encode("utf-16"),
    }
    report = crib.run("import", write_files(crib.project / "tree", files), "--approve")
    warnings = {item["name"]: " ".join(item["warnings"]) for item in report["imported"]}
    assert "not valid YAML" in warnings["colon"]
    assert "model" in warnings["keys"]
    assert crib.run("show", "wide")["description"] == "Sorts a résumé."


def test_names_in_any_script_are_spelt_out_and_kept_apart(crib):
    # The first two sound alike, and the next two have the same Latin letters.
    names = ["日报", "日豹", "pdf-合并", "pdf-拆分", "Отчёт", "résumé", "報" * 60]
    files = {f"{name}/SKILL.md": skill_page(name) for name in names}
    tree = write_files(crib.project / "tree", files)
    report = crib.run("import", tree, "--approve")
    assert report["refused"] == []
    made = live(crib)
    assert len(made) == len(names)
    assert all(re.fullmatch(r"[a-z-]{1,59}-[0-9a-f]{4}", name) for name in made), made
    assert {"ri-bao", "pdf-he-bing", "resume"} < {name[:-5] for name in made}
    crib.run("import", tree)
    assert (live(crib), crib.run("proposals")) == (made, [])
    for name in made:
        crib.run("export", name, "out")
    crib.run("import", "out")
    assert (live(crib), crib.run("proposals")) == (made, [])


def test_a_skill_that_lies_there_twice_counts_once_unless_the_copies_differ(crib):
    tree = crib.project / "tree"
    write_files(tree / ".agents/skills", notes("memos") | notes("letters"))
    write_files(tree / ".claude/skills", notes("memos") | notes("letters", "Be kind."))
    report = crib.run("import", tree)
    assert [item["name"] for item in report["imported"]] == ["letters", "memos"]
    assert ".agents/skills/letters" in reasons(report)["letters"]


def test_a_skill_comes_after_those_that_it_needs(crib):
    files = {
        **library("b-middle", "from c_base.implementation import N\n\nM = N + 1\n", ["c-base"]),
        **library("a-top", "from b_middle.implementation import M\n\nT = M + 1\n", ["b-middle"]),
        **library("c-base", "N = 1\n"),
    }
    report = crib.run("import", write_files(crib.project / "tree", files), "--approve")
    assert states(report) == dict.fromkeys(["a-top", "b-middle", "c-base"], "approved")


def test_a_git_url_may_name_a_tag_and_a_wrong_name_is_explained(crib):
    origin = crib.root / "origin"
    url = commit(origin, notes("memos"))
    git(origin, "tag", "--annotate", "v1", "--message", "The first")
    commit(origin, notes("letters"))
    assert states(crib.run("import", f"{url}#v1")) == {"memos": "pending"}
    error = crib.run("import", f"{url}#main", code=1)["error"]
    assert "no branch or tag" in error["message"] and "trunk" in error["hint"]


def test_a_git_url_is_imported_byte_for_byte(crib):
    files = {
        "skills/memos/SKILL.md": skill_page("memos"),
        "skills/memos/logo.bin": bytes(range(256)),
        ".gitattributes": "*.md eol=crlf\n",
    }
    origin = crib.root / "origin"
    url = commit(origin, files)
    git(origin, "branch", "first")
    commit(origin, notes("letters"))
    assert states(crib.run("import", f"{url}#first")) == {"memos": "pending"}
    report = crib.run("import", url, "--approve")
    assert [item["path"] for item in report["imported"]] == [
        f"{url}/letters",
        f"{url}/skills/memos",
    ]
    crib.run("export", "memos", "out")
    assert read_files(crib.project / "out/memos") == read_files(origin / "skills/memos")


def test_a_repository_that_cannot_be_fetched_says_why(crib, server):
    error = crib.run("import", server.url("/memos.git"), code=1)["error"]
    assert (error["code"], "not found" in error["message"]) == ("UNAVAILABLE", True)
    error = crib.run("import", f"http://me:made-up@{server.host}/memos.git", code=1)["error"]
    assert "password" in error["message"]
    assert "made-up" not in str(error)


def test_a_source_with_nothing_in_it_is_named(crib):
    write_files(crib.project, {"empty/README.md": "Nothing.\n", "context.yaml": "documents: []\n"})
    assert "missing" in crib.run("import", "missing", code=1)["error"]["message"]
    assert "holds no skill" in crib.run("import", "empty", code=1)["error"]["message"]
    assert "holds no tool" in reasons(crib.run("import", "context.yaml", code=1))["context.yaml"]


def test_the_window_is_offered_the_skills_in_clients_folders(crib):
    places = [crib.project / name for name in (".agents", ".claude", ".cursor", ".github")]
    homes = ("claude", "codex", "cursor", "copilot", "gemini", "openclaw", "hermes")
    places += [crib.user / f".{name}" for name in homes]
    for index, place in enumerate(places):
        write_files(place / "skills", notes(f"found-{index}") | {"broken/SKILL.md": "No head."})
    window = Window(crib)
    found = window.ask("found_skills")
    assert {skill["name"] for skill in found} == {f"found-{index}" for index in range(len(places))}
    window.ask("import", source=found[0]["path"], approve=False)
    known = [skill["name"] for skill in window.ask("found_skills") if skill["known"]]
    assert known == [found[0]["name"]]
