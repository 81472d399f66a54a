"""A native tool's path that starts with `~/` or `$PROJECT/` reaches its file."""

import pytest

START = "import glob, os, pathlib, shutil, sqlite3, subprocess\n"


@pytest.fixture
def folders(host, tmp_path):
    found = {"~": tmp_path / "home", "$PROJECT": host.scratch}
    for folder in found.values():
        (folder / "in").mkdir(parents=True)
        (folder / "in/note").write_text(folder.name)
    return found


def run(host, folders, statements):
    return host.body(START + statements, env={"HOME": str(folders["~"])})


@pytest.mark.parametrize("prefix", ["~", "$PROJECT"])
def test_reading(host, folders, prefix):
    statements = f"""path = '{prefix}/in/note'
return [
    open(path).read(),
    open(file=os.path.abspath(path).encode()).read(),
    pathlib.Path(path).resolve().read_text(),
    open(glob.glob('{prefix}/in/*')[0]).read(),
    next(pathlib.Path(path).parent.rglob('n*')).read_text(),
    subprocess.check_output(['cat', path], text=True),
    subprocess.check_output(['cat', 'note'], cwd=os.path.dirname(path), text=True),
]"""
    assert run(host, folders, statements) == {"ok": [folders[prefix].name] * 7}


@pytest.mark.parametrize("prefix", ["~", "$PROJECT"])
def test_writing(host, folders, prefix):
    statements = f"""os.makedirs('{prefix}/out/deep')
shutil.copy2('{prefix}/in/note', '{prefix}/out')
os.rename('{prefix}/out/note', '{prefix}/out/moved')
sqlite3.connect('{prefix}/out/data.db').execute('create table t(a)')
shutil.rmtree('{prefix}/in')"""
    assert run(host, folders, statements) == {"ok": None}
    made = {str(path.relative_to(folders[prefix])) for path in folders[prefix].rglob("*")}
    assert made == {"out", "out/deep", "out/moved", "out/data.db"}


def test_text_that_only_looks_like_a_path_is_left_alone(host, folders):
    statements = """open('~note', 'w').close()
return subprocess.check_output(['echo', '~/.config', '~', 'a/~/in'], text=True), glob.glob('~*')"""
    assert run(host, folders, statements) == {"ok": ["~/.config ~ a/~/in\n", ["~note"]]}
