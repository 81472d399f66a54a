"""A tool is found by the requests that it says it serves. The model is the real one."""

import pytest
from harness.specs import shout, skill_page, write_files

PAGE = """
## When to use

- Plan a birthday party for a child.

## Limits

- It knows nothing of volcanoes.

## Examples

```yaml
- saxophone
```
"""
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TWINS = {"shout": "yell", "notes": "memos"}
# For each source of uses: the tool, a word that only that source has, and the same in other words.
SOURCES = {
    "use_cases": ("shout", "gravestone", "an inscription for a tomb"),
    "request": ("shout", "lifeboat", "mark a rescue vessel"),
    "documented": ("notes", "birthday", "organise my kid's celebration"),
}


@pytest.fixture(scope="module")
def library(shared_crib, tmp_path_factory):
    """A pair of tools with uses, and a pair that are the same without."""
    declared = {"use_cases": ["Write a name for a gravestone."], "request": "Label a lifeboat."}
    shared_crib.install(shout(**declared))
    plain = shout()
    shared_crib.install(plain | {"name": "yell", "code": plain["code"].replace("shout", "yell")})
    for name, body in (("notes", PAGE), ("memos", "")):
        folder = tmp_path_factory.mktemp("skill") / name
        shared_crib.install(write_files(folder, {"SKILL.md": skill_page(name) + body}))
    shared_crib.allow_downloads()
    return shared_crib


def scores(crib, query):
    return {hit["name"]: hit["score"] for hit in crib.run("search", query)}


def test_by_keyword_uses_count_and_the_rest_of_the_page_does_not(library):
    library.run("config", "set", "search_model", "none")
    for source, (name, word, _) in SOURCES.items():
        assert list(scores(library, word)) == [name], source
    assert scores(library, "volcanoes saxophone") == {}


def test_by_meaning_a_use_in_other_words_puts_a_tool_ahead_of_its_twin(library):
    library.run("config", "set", "search_model", MODEL)
    library.run("index")
    for source, (name, _, query) in SOURCES.items():
        found = scores(library, query)
        assert next(iter(found)) == name, source
        assert found[name] > found.get(TWINS[name], 0) + 0.05, source
