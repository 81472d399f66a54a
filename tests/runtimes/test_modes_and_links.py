"""Tools that edit, copy and walk real files keep their modes, and do not wander along links."""

import pytest
from harness.specs import write_files
from runtimes.specs import spec

RUNNERS = {
    "bash": 'eval "$text"',
    "javascript": """
        import fs from 'node:fs';
        const STEPS = {
          save: (name) => (fs.writeFileSync('new', 'b'), fs.renameSync('new', name)),
          move: () => fs.renameSync('run', 'made'),
          copy: () => fs.copyFileSync('private', 'made'),
          create: () => fs.writeFileSync('made', 'a', { mode: 0o600 }),
          keep: () => fs.copyFileSync('run', 'private', fs.constants.COPYFILE_EXCL),
          walk: () => fs.readdirSync('.', { recursive: true, withFileTypes: true })
            .map((entry) => entry.name + (entry.isSymbolicLink() ? '@' : '')),
        };
        export function subject({ text }) {
          const [step, name] = text.split(' ');
          return STEPS[step](name) ?? null;
        }
    """,
    "python": """
        import os, pathlib

        def subject(text):
            pathlib.Path("new").write_text("b")
            os.replace("new", text)
    """,
}


def runner(crib, runtime):
    for name, mode in {"private": 0o600, "run": 0o755}.items():
        (crib.project / name).write_text(name)
        (crib.project / name).chmod(mode)
    crib.install(spec(runtime, RUNNERS[runtime], permissions={"write": ["$PROJECT"]}))
    return lambda text: crib.answer("subject", {"text": text})


@pytest.mark.parametrize(
    ("runtime", "steps"),
    [
        (
            "bash",
            [
                ("sed -i s/.*/b/ private", "private", 0o600),
                ("sed -i s/.*/b/ run", "run", 0o755),
                ("cp private made", "made", 0o600),
                ("chmod 777 made", "made", 0o600),
                ("chmod go= run", "run", 0o700),
            ],
        ),
        (
            "javascript",
            [
                ("save private", "private", 0o600),
                ("save run", "run", 0o755),
                ("move", "made", 0o755),
            ],
        ),
        ("javascript", [("copy", "made", 0o600)]),
        ("javascript", [("create", "made", 0o600)]),
        ("python", [("private", "private", 0o600), ("run", "run", 0o755)]),
    ],
)
def test_a_private_file_stays_private_and_a_script_runnable(crib, runtime, steps):
    do = runner(crib, runtime)
    for step, name, mode in steps:
        do(step)
        assert (crib.project / name).stat().st_mode & 0o777 == mode, step


def test_a_mode_is_not_changed_without_the_right_to_write(crib):
    (crib.project / "a").write_text("a")
    crib.install(spec("bash", "chmod 400 a", permissions={"read": ["$PROJECT"]}))
    assert crib.error("subject")["code"] == "PERMISSION_DENIED"


def test_an_exclusive_copy_replaces_nothing(crib):
    runner(crib, "javascript")
    assert "EEXIST" in crib.error("subject", {"text": "keep"})["message"]
    assert (crib.project / "private").read_text() == "private"


@pytest.fixture
def links(crib):
    (crib.project / "src").mkdir()
    (crib.project / "src/a").write_text("TODO\n")
    for name, target in {"cur": "src", "gone": "absent", "out": "..", "self": "."}.items():
        (crib.project / name).symlink_to(target)


def test_the_shell_lists_links_and_enters_them_only_by_name(crib, links):
    do = runner(crib, "bash")
    assert do("grep -rl TODO .") == "./src/a"
    assert do("find . -type l | sort | xargs") == "./cur ./gone ./out ./self"
    assert do("readlink cur; cat cur/a; ls cur/; [ -d cur ] && rm -r cur") == "src\nTODO\na"
    assert (crib.project / "src/a").exists() and not (crib.project / "cur").exists()


def test_copying_a_link_fails_the_call_even_in_silence(crib, links):
    runner(crib, "bash")
    (crib.project / "src/alias").symlink_to("a")
    script = "cp -r src copy 2> /dev/null; echo done"
    assert "copy links" in crib.error("subject", {"text": script})["message"]
    assert not (crib.project / "copy").exists()


def test_javascript_lists_links_and_does_not_enter_them(crib, links):
    listed = runner(crib, "javascript")("walk")
    assert listed == ["cur@", "gone@", "out@", "private", "run", "self@", "src", "a"]


@pytest.mark.parametrize(
    ("runtime", "code"),
    [
        ("python", "def subject(text):\n    return open(text).read()\n"),
        (
            "javascript",
            "import fs from 'node:fs';\n"
            "export function subject({ text }) { return fs.readFileSync(text, 'utf8'); }",
        ),
    ],
)
def test_a_step_back_from_a_link_never_reads_another_file(crib, runtime, code):
    write_files(crib.project, {"a": "outer", "src/a": "inner", "src/deep/b": ""})
    (crib.project / "link").symlink_to("src/deep")
    crib.install(spec(runtime, code, permissions={"read": ["$PROJECT"]}))
    assert crib.answer("subject", {"text": "src/deep/../a"}) == "inner"
    assert "not supported" in crib.error("subject", {"text": "link/../a"})["message"].lower()
