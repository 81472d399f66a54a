"""What a package reads or does while it is imported, it reads or does in each call.

Each module has a tool of its own, so that the handling of one cannot hide a fault with another.
"""

import time

import pytest
from harness.served import Served

MODULES = {
    "reads_variable": "import os\nvalue = os.environ.get('STAGE')",
    "copies_variables": "import os\nvalue = dict(os.environ).get('STAGE')",
    "reads_zone": "import time\nvalue = time.localtime(0).tm_hour",
    "reads_clock": "import time\nvalue = time.time()",
    "reads_folder": "import os\nvalue = os.getcwd()",
    "reads_file": """
        try:
            value = open("settings.txt").read()
        except OSError:
            value = None
    """,
    "draws_bytes": "import os\nvalue = os.urandom(16).hex()",
    "draws_number": "import random\nvalue = random.random()",
    "makes_generator": """
        import random

        generator = random.Random()

        def __getattr__(name):
            if name != "value":
                raise AttributeError(name)
            return generator.random()
    """,
    "keeps_file_open": """
        file = open(__file__, "rb", buffering=0)

        def __getattr__(name):
            if name != "value":
                raise AttributeError(name)
            return file.read(4).decode()
    """,
    "prints": """
        import sys

        print("on the way in")
        print("a complaint", file=sys.stderr)
        value = 1
    """,
    "prints_at_exit": "import atexit\natexit.register(print, 'on the way out')\nvalue = 1",
    "starts_thread": """
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(1)
        pool.submit(int).result()

        def __getattr__(name):
            if name != "value":
                raise AttributeError(name)
            return pool.submit(int, "7").result(20)
    """,
    "fails": """
        import os

        if os.environ.get("BROKEN") == "yes":
            raise RuntimeError("cannot start")
        value = 1
    """,
}


@pytest.fixture(scope="module")
def importing(tools, index):
    """Installs a tool that answers with the `value` of one of the modules."""
    requirement = index.publish("eager", {f"{name}.py": code for name, code in MODULES.items()})

    def install(module, **fields):
        code = f"import {module}\n\ndef subject(text):\n    return {module}.value\n"
        return tools.install(code, requirement, **fields)

    return install


@pytest.mark.parametrize(
    "module, variable, values",
    [
        ("reads_variable", "STAGE", {"test": "test", "live": "live"}),
        ("copies_variables", "STAGE", {"draft": "draft", "final": "final"}),
        ("reads_zone", "TZ", {"Asia/Tokyo": 9, "America/Lima": 19}),
    ],
)
def test_it_reads_the_calls_environment(tools, importing, module, variable, values):
    name = importing(module)
    for setting, value in values.items():
        tools.set_variable(variable, setting)
        assert tools.answer(name) == value


def test_it_reads_the_calls_clock(tools, importing):
    name = importing("reads_clock")
    for _ in range(3):
        # A spare import that had begun earlier has had its time.
        tools.crib.run("list")
        before = time.time()
        assert before <= tools.served.answer(name) <= time.time()


def test_it_reads_the_calls_working_folder(tools, importing):
    name = importing("reads_folder")
    assert tools.answer(name) == str(tools.crib.project)
    elsewhere = tools.crib.with_env()
    elsewhere.project = tools.crib.root / "elsewhere"
    elsewhere.project.mkdir()
    served = Served(elsewhere)
    assert {served.answer(name) for _ in range(3)} == {str(elsewhere.project)}


def test_it_reads_files_under_the_calls_grants(tools, importing):
    name = importing("reads_file", permissions={"read": ["$PROJECT"]})
    for text in ("first", "second"):
        (tools.crib.project / "settings.txt").write_text(text)
        assert tools.answer(name) == text


@pytest.mark.parametrize("module", ["draws_bytes", "draws_number", "makes_generator"])
def test_its_randomness_never_repeats(tools, importing, module):
    drawn = tools.answers(importing(module))
    assert len(set(drawn)) == len(drawn)


@pytest.mark.parametrize("module, value", [("keeps_file_open", "file"), ("starts_thread", 7)])
def test_what_it_opened_or_started_is_the_calls_own(tools, importing, module, value):
    assert tools.answer(importing(module)) == value


@pytest.mark.parametrize(
    "module, lines",
    [("prints", ["a complaint", "on the way in"]), ("prints_at_exit", ["on the way out"])],
)
def test_what_it_prints_is_in_each_calls_log(tools, importing, module, lines):
    for result in tools.results(importing(module)):
        assert sorted(result.get("logs", "").splitlines()) == lines


def test_its_failure_is_each_calls_failure_while_the_cause_lasts(tools, importing):
    name = importing("fails")
    assert tools.answer(name) == 1
    tools.set_variable("BROKEN", "yes")
    first, *others = (result["error"] for result in tools.results(name))
    assert "RuntimeError: cannot start" in first["message"]
    assert "fails.py" in first["traceback"]
    assert others == [first] * len(others)
    tools.set_variable("BROKEN", "no")
    assert tools.answer(name) == 1
