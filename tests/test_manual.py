"""The manual agrees with the product: its commands run, its links lead somewhere, and so on."""

import re

import pytest
from harness.crib import REPOSITORY
from harness.manual import BLOCK, blocks, save_files

DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", REPOSITORY / "guests/README.md", *sorted(DOCS.glob("*.md"))]
WALKED = [
    "README.md",
    *(f"docs/{name}.md" for name in ("start", "review", "writing-tools", "effects")),
    *(f"docs/{name}.md" for name in ("search", "generation", "knowledge", "reliability")),
]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "code", prose(page)))
    for target in targets:
        if not re.match(r"https?:", target):
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", WALKED)
def test_a_pages_commands_run_in_order(crib, page):
    text = (REPOSITORY / page).read_text("utf-8")
    save_files(text, crib.project)
    commands = re.findall(r"^(?:.*\| )?toolcrib .*", "".join(blocks(text, "sh")), re.MULTILINE)
    assert commands
    for command in commands:
        assert command.partition("# prints: ")[2] in crib.shell(command), command


def test_commands_named_in_passing_exist_with_their_options(crib):
    # In bash.md, `toolcrib` is the sandboxed shell's command.
    text = "\n".join(prose(page) for page in PAGES if page.name != "bash.md")
    named = set(re.findall(r"`toolcrib ([a-z][^`]*)`", text))
    assert named
    for command in named:
        words = re.match(r"[a-z-]+( [a-z][a-z-]*\b)?", command)[0].split()
        done = crib.raw(*words, "--help")
        assert done.returncode == 0, command
        for option in re.findall(r"(?<!\S)--?[a-z][a-z-]*", command):
            assert re.search(rf"\s{option}\b", done.stdout), command


def test_links_lead_to_files_and_headings():
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {path for path, _ in links(REPOSITORY / "README.md")}
    assert set(DOCS.glob("*.md")) - linked == set()


def test_the_reference_names_every_setting(crib):
    reference = prose(DOCS / "reference.md")
    assert [key for key in crib.run("config", "get") if f"`{key}`" not in reference] == []


def test_the_architecture_names_each_invariants_test():
    sources = [path.read_text() for path in REPOSITORY.glob("tests/**/test_invariants.py")]
    tests = re.findall(r"(?<=def )test_\d\w+", "".join(sources))
    named = re.findall(r"`(test_\d\w+)`", prose(DOCS / "architecture.md"))
    assert sorted(named) == sorted(tests)
