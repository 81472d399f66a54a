"""A tool that can never work fails its checks, and they name the cause."""

import pytest
from connections.tools import idle_unless_told, said
from harness.evidence import failures
from harness.specs import skill_page, write_files

MAIL = """
    import smtplib

    def subject(text):
        if text == "send":
            smtplib.SMTP("mail.example.com", 587).noop()
        return text
"""
DATABASE = """
    import psycopg2

    def subject(text):
        if text == "query":
            psycopg2.connect(host="db.example.com", port=5432)
        return text
"""
SOCKET = """
    import socket

    def subject(text):
        if text == "ping":
            socket.create_connection(("cache.example.com", 6379)).sendall(b"PING")
        return text
"""
LATE_IMPORT = """
    def subject(text):
        if text == "parse":
            import yaml

            return yaml.safe_load(text)
        return text
"""
TWO_IMPORTS = "import bs4\nimport dateutil\n\ndef subject(text):\n    return text\n"
TYPED = "export function subject({ text }: { text: string }): string { return text; }"
NPM = "import * as cheerio from 'cheerio';\nexport function subject({ text }) { return text; }"

# No example reaches the line that cannot work.
CASES = {
    "a socket with no grant": ("python", SOCKET, {}, ["tcp"]),
    "mail on a net grant": (
        "python",
        MAIL,
        {"permissions": {"net": ["mail.example.com:587"]}},
        ["tcp"],
    ),
    "a database on a net grant": (
        "native-python",
        DATABASE,
        {"permissions": {"net": ["db.example.com:5432"]}, "dependencies": ["psycopg2-binary"]},
        ["tcp"],
    ),
    "an import inside a function": ("python", LATE_IMPORT, {}, ["pyyaml"]),
    "every missing package": ("python", TWO_IMPORTS, {}, ["beautifulsoup4", "python-dateutil"]),
    "types in javascript": ("javascript", TYPED, {}, ["typescript"]),
    "an npm import": ("javascript", NPM, {}, ["npm"]),
    "an npm dependency": ("javascript", NPM, {"dependencies": ["cheerio"]}, ["npm"]),
}


@pytest.mark.parametrize(
    ("runtime", "code", "fields", "causes"), CASES.values(), ids=CASES, indirect=["runtime"]
)
def test_the_checks_fail_and_name_the_cause(crib, runtime, code, fields, causes):
    proposal = crib.propose(idle_unless_told(runtime, code, **fields), code=1)
    for cause in causes:
        assert cause in failures(proposal).lower()


OPTIONAL_IMPORT = """
    try:
        import ujson as json
    except ImportError:
        import json

    def subject(text):
        return json.loads(json.dumps(text))
"""
ONLY_A_NAME = """
    import socket

    def subject(text):
        return text and isinstance(OSError(), socket.timeout)
"""


@pytest.mark.parametrize(
    ("code", "permissions"),
    [(OPTIONAL_IMPORT, {}), (ONLY_A_NAME, {}), (MAIL, {"tcp": ["mail.example.com:587"]})],
    ids=["an optional import", "no connection", "mail on a tcp grant"],
)
def test_a_tool_that_can_work_passes(crib, code, permissions):
    proposal = crib.propose(idle_unless_told("python", code, permissions=permissions))
    assert proposal["state"] == "pending", failures(proposal)


@pytest.fixture
def skill(crib):
    files = {
        "report/SKILL.md": skill_page("report"),
        "report/scripts/convert.py": "import json\nimport yaml\nimport layout\n",
        "report/scripts/layout.py": "from bs4 import BeautifulSoup\n",
        "report/scripts/show.py": "import sys\nprint(open(sys.argv[1]).read())\n",
        "report/scripts/show.sh": 'cat "$1"\n',
    }
    crib.run("import", write_files(crib.root / "in", files), "--approve")


@pytest.mark.usefixtures("skill")
def test_a_scripts_packages_are_suggested_from_its_imports(crib):
    told = said(crib.run("script", "report", "scripts/convert.py", code=1)).lower()
    assert "pyyaml" in told and "beautifulsoup4" in told
    options = ["--dependency", "pyyaml", "--dependency", "beautifulsoup4"]
    assert crib.run("script", "report", "scripts/convert.py", *options)["state"] == "pending"


@pytest.mark.usefixtures("skill")
@pytest.mark.parametrize("script", ["show.py", "show.sh"])
def test_a_script_starts_in_the_project_under_a_narrow_grant(crib, script):
    write_files(crib.project, {"data/in.txt": "found"})
    proposal = crib.run("script", "report", f"scripts/{script}", "--read", "$PROJECT/data")
    crib.run("approve", proposal["id"])
    assert crib.answer(proposal["tool"], {"args": ["data/in.txt"]})["stdout"].strip() == "found"
