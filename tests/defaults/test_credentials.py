"""Credentials in a granted folder are closed in every runtime, unless a permission names one."""

import shlex
import shutil
import subprocess

import pytest
from harness.crib import Crib
from harness.served import Served
from harness.specs import read_files, tool, write_files
from runtimes.specs import LANGUAGES, probe_spec, spec

CLOSED = shlex.split("""
    .env .env.local .ENV deploy.env .envrc .netrc .npmrc .pypirc .pgpass .git-credentials
    id_rsa keys/id_ed25519 server.pem tls/Server.KEY store.p12 store.pfx .git/config
    vendor/.GIT/Config .ssh/known_hosts .aws/credentials .gnupg/private-keys/one app/deep/.env
""")
OPEN = shlex.split("""
    .env.example .env.sample .env.template .env.dist environment.txt id_rsa.pub keys.txt
    .git/HEAD .git/hooks/pre-commit config
""")
SECRET = "made-up-credential"
FILES = dict.fromkeys(CLOSED, SECRET) | dict.fromkeys(OPEN, "plain")
WRITES = {"write": ["$PROJECT"]}

CHILD = """
    import subprocess

    def subject(text):
        done = subprocess.run(["sh", "-c", text], capture_output=True, text=True)
        return [done.returncode == 0, done.stdout]
"""


class Project:
    """A folder full of credentials, and a tool that may write to it."""

    def __init__(self, crib, runtime, permissions=WRITES):
        self.crib = crib
        write_files(crib.project, FILES)
        crib.install(probe_spec(runtime, permissions=permissions))
        self.served = Served(crib)

    def do(self, action, path):
        return self.served.call("probe", {"action": action, "text": str(path)})

    def allowed(self, action, paths):
        """The paths that were not refused."""
        errors = {path: self.do(action, path)["error"] or {} for path in paths}
        return [path for path in paths if errors[path].get("code") != "PERMISSION_DENIED"]


@pytest.fixture(scope="module", params=LANGUAGES)
def project(request, tmp_path_factory):
    if request.param == "native-python":
        request.getfixturevalue("confinement")
    crib = Crib(tmp_path_factory.mktemp("credentials"))
    yield Project(crib, request.param)
    crib.close()


def test_they_cannot_be_read_and_their_neighbours_can(project):
    assert project.allowed("read", CLOSED) == []
    assert [project.do("read", path)["result"] for path in OPEN] == [{"text": "plain"}] * len(OPEN)
    assert "$PROJECT/app/deep/.env" in project.do("read", "app/deep/.env")["error"]["suggestion"]
    assert "server.pem" in project.do("list", ".")["result"]["names"]


def test_they_and_the_hooks_cannot_be_changed(project):
    before = read_files(project.crib.project)
    old = [".env", "tls/Server.KEY", ".git/config", ".git/hooks/pre-commit"]
    new = [".git/hooks/post-merge", ".ssh/authorized_keys", "app/.env"]
    assert project.allowed("write", old + new) == []
    assert project.allowed("remove", old) == []
    assert read_files(project.crib.project) == before


def test_no_other_path_leads_to_them(project):
    folder = project.crib.project
    (folder / "alias.txt").symlink_to(".env")
    (folder / "door").symlink_to(".git")
    paths = ["alias.txt", "door/config", "keys/../.env", "./.git//config", str(folder / ".env")]
    assert project.allowed("read", paths) == []
    assert project.allowed("write", ["door/hooks/pre-push"]) == []


def test_a_grant_opens_one_file_and_no_other(project):
    crib = project.crib
    crib.run("grant", "probe", "--read", "$PROJECT/.env", "--read", "$PROJECT/.ssh")
    assert crib.answer("probe", {"action": "read", "text": ".env"}) == {"text": SECRET}
    assert project.allowed("read", [".env.local", "app/deep/.env", ".ssh/known_hosts"]) == []
    assert project.allowed("write", [".env"]) == []
    crib.run("revoke", "probe", "--read", "$PROJECT/.env")
    assert crib.error("probe", {"action": "read", "text": ".env"})["code"] == "PERMISSION_DENIED"


def test_a_permission_may_name_a_single_file(crib, runtime):
    project = Project(crib, runtime, {"read": ["$PROJECT/.env"], "write": ["$PROJECT/keys.txt"]})
    assert project.do("read", ".env")["result"] == {"text": SECRET}
    assert project.do("write", "keys.txt")["status"] == "success"
    assert (crib.project / "keys.txt").read_text() == "written"
    assert project.allowed("read", ["config", ".env.local"]) == []
    assert project.allowed("write", [".env", "keys.txt.new"]) == []


def test_a_fixture_is_closed_as_the_real_file_would_be(crib, runtime):
    example = {"args": {"action": "read", "text": ".env"}, "files": {"$PROJECT/.env": "fixture"}}
    examples = [example | {"error": "PERMISSION_DENIED"}]
    proposal = crib.propose(probe_spec(runtime, permissions=WRITES, examples=examples))
    assert [test["status"] for test in proposal["tests"]] == ["passed"]


MOVES = [
    (".env", "plain.txt"),
    ("keys.txt", ".env"),
    (".git", "plain"),
    (".ssh", "plain"),
    (".git/hooks", ".git/plain"),
    ("tls", ".aws/more"),
]
MOVERS = {
    "python": "import os\ndef subject(text):\n    os.rename(*text.split())\n",
    "javascript": "import fs from 'node:fs';\n"
    "export function subject({ text }) { fs.renameSync(...text.split(' ')); }\n",
    "bash": "mv $text",
}


@pytest.mark.parametrize("language", MOVERS)
def test_renaming_neither_opens_nor_plants_one(crib, language):
    write_files(crib.project, FILES | {"new/staged/hooks/pre-commit": "planted"})
    crib.install(spec(language, MOVERS[language], permissions=WRITES))
    served, before = Served(crib), read_files(crib.project)
    for move in [*MOVES, ("new/staged", "new/.git"), ("new/staged", "new/.Git")]:
        assert served.error("subject", {"text": " ".join(move)})["code"] == "PERMISSION_DENIED"
    assert read_files(crib.project) == before
    served.answer("subject", {"text": "keys.txt moved.txt"})


def test_the_shells_commands_that_walk_or_copy_get_none(crib):
    write_files(crib.project, FILES)
    crib.install(spec("bash", 'eval "$text" 2>&1 || true', permissions=WRITES))
    served = Served(crib)
    for script in (
        "grep -r . .",
        "find . -type f | xargs cat",
        'cp -r . "$TMPDIR/copy"; grep -r . "$TMPDIR"',
        'tar -cf "$TMPDIR/all.tar" .; grep -a credential "$TMPDIR/all.tar"',
        "cp .env copied; ln .env linked; cat copied linked",
        "source .env; cat < .env",
    ):
        assert SECRET not in str(served.call("subject", {"text": script})), script
    assert "plain" in served.answer("subject", {"text": "grep -r . ."})
    assert served.answer("subject", {"text": "stat -c %s .env"}) == str(len(SECRET))


@pytest.mark.usefixtures("confinement")
def test_the_kernel_keeps_them_from_a_native_tools_children(crib):
    write_files(crib.project, FILES)
    crib.install(spec("native-python", CHILD, permissions=WRITES))
    served, before = Served(crib), read_files(crib.project)
    everything = "find . -type f -exec cat {} +; ln .env linked && cat linked"
    _, printed = served.answer("subject", {"text": everything})
    assert (printed.count("plain"), printed.count(SECRET)) == (len(OPEN), 0)
    for script in (
        *(f"mv {old} {new}" for old, new in MOVES[:-1]),
        "echo changed > .env",
        "rm .env",
        "echo planted > .git/hooks/post-merge",
        "echo planted >> .git/hooks/pre-commit",
        "echo planted >> .git/config",
    ):
        assert served.answer("subject", {"text": script}) == [False, ""], script
    assert read_files(crib.project) == before


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.usefixtures("confinement")
def test_git_works_in_a_native_tool_without_its_credentials(crib):
    remote = f"https://ann:{SECRET}@example.invalid/repository"
    for words in (
        ["init", "--quiet", "--initial-branch=trunk"],
        ["remote", "add", "origin", remote],
        ["config", "http.extraHeader", f"Authorization: Bearer {SECRET}"],
    ):
        subprocess.run(["git", *words], cwd=crib.project, env=crib.env, check=True)
    crib.install(spec("native-python", CHILD, permissions={"read": ["$PROJECT"]}))
    worked, printed = crib.answer("subject", {"text": "git status --branch -s && git config -l"})
    assert worked and "trunk" in printed
    assert SECRET not in printed


def test_the_library_is_closed_in_any_letter_case(crib):
    crib.env["TOOLCRIB_HOME"] = str(crib.project / "library")
    code = "def peek(path=''):\n    return open(path).read()\n"
    parameters = {"path": {"type": "string"}}
    crib.install(tool(code, parameters=parameters, permissions={"read": ["$PROJECT"]}))
    # On a disk that ignores case, this is the library itself.
    write_files(crib.project, {"LIBRARY/note.txt": "private"})
    assert crib.error("peek", {"path": "LIBRARY/note.txt"})["code"] == "PERMISSION_DENIED"


def test_the_bundled_search_passes_over_them_and_says_so(crib):
    write_files(crib.project, {".env": f"# TODO {SECRET}\n", "app.py": "# TODO tidy\n"})
    crib.run("pack", "install", "starter", "find-todos")
    result = crib.call("find_todos")
    assert [note["text"] for note in result["result"]["notes"]] == ["tidy"]
    assert result["warnings"] == ["Passed over files that are closed or unreadable: .env"]
