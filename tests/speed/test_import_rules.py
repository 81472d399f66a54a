"""A tool gets the modules that Python would give it, when and in the order that it would."""

import pytest

FILES = {
    "registry.py": "entries = []\nsetting = 'default'",
    "apple.py": "import registry\nregistry.entries.append('apple')",
    "berry.py": "import registry\nregistry.entries.append('berry')",
    "cherry.py": "import registry\nregistry.entries.append('cherry')",
    "broken.py": "import registry\nregistry.entries.append('broken')\nraise ImportError('no')",
    "configured.py": "import registry\nsetting = registry.setting",
    "palette.py": "origin = 'package'",
    "painter.py": """
        import colorsys, palette

        origins = [getattr(colorsys, "origin", "standard"), palette.origin]
    """,
}


@pytest.fixture(scope="module")
def orchard(index):
    return index.publish("orchard", FILES)


def test_imports_run_in_the_tools_order(tools, orchard):
    for order in (["cherry", "apple", "berry"], ["berry", "cherry", "apple"]):
        code = f"import {', '.join(order)}, registry\n\ndef subject(text):\n"
        name = tools.install(f"{code}    return registry.entries\n", orchard)
        assert tools.answer(name) == order


def test_an_import_runs_only_when_it_is_reached(tools, orchard):
    code = """
        import registry

        try:
            import broken
        except ImportError:
            import berry
        try:
            import json
        except ImportError:
            import cherry

        def subject(text):
            if text == "more":
                import apple
            return registry.entries
    """
    name = tools.install(code, orchard)
    assert tools.answer(name, "more") == ["broken", "berry", "apple"]
    assert tools.answer(name) == ["broken", "berry"]


def test_code_above_an_import_runs_before_it(tools, orchard):
    code = """
        import registry

        registry.setting = "the tool's"

        import configured

        def subject(text):
            return configured.setting
    """
    assert tools.answer(tools.install(code, orchard)) == "the tool's"


def test_a_skills_own_module_wins_even_for_a_package_that_imports_it(tools, orchard):
    code = "import painter\n\ndef subject(text):\n    return painter.origins\n"
    own = dict.fromkeys(["colorsys.py", "palette.py"], "origin = 'skill'\n")
    plain, shadowing = tools.install(code, orchard), tools.install(code, orchard, files=own)
    assert tools.answer(plain) == ["standard", "package"]
    assert tools.answer(shadowing) == ["skill", "skill"]
    assert tools.answer(plain) == ["standard", "package"]


def test_a_skills_own_module_wins_and_is_loaded_anew(tools, orchard):
    code = """
        import colorsys, palette, registry

        def subject(text):
            return [colorsys.origin, palette.origin, registry.entries]
    """
    module = "import registry\nregistry.entries.append(__name__)\norigin = 'skill'\n"
    name = tools.install(code, orchard, files=dict.fromkeys(["colorsys.py", "palette.py"], module))
    assert tools.answer(name) == ["skill", "skill", ["colorsys", "palette"]]


def test_two_locks_of_one_package_never_mix(tools, index):
    code = "import edition\n\ndef subject(text):\n    return edition.label\n"
    names = {}
    # The last differs from the first only in its hash.
    for label, version in [("old", "1.0"), ("new", "2.0"), ("rebuilt", "1.0")]:
        requirement = index.publish("edition", {"edition.py": f"label = {label!r}"}, version)
        names[label] = tools.install(code, requirement)
    for _ in range(3):
        assert [tools.served.answer(name) for name in names.values()] == list(names)
    assert [tools.crib.answer(name) for name in names.values()] == list(names)
