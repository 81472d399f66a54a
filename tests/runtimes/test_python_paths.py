"""Paths in a Python tool lead where they would outside it."""

import pytest
from runtimes.specs import spec

pytestmark = pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)


def test_a_prefixed_path_arrives_as_sent_and_reaches_its_file(crib, runtime):
    code = """
        import os, pathlib

        def subject(text):
            path = pathlib.Path(text)
            return text and [text, path.resolve().read_text(), os.listdir(path.parent)]
    """
    places = {"~": crib.user, "$PROJECT": crib.project}
    crib.install(spec(runtime, code, permissions={"read": [f"{name}/in" for name in places]}))
    for prefix, folder in places.items():
        (folder / "in").mkdir()
        (folder / "in/note").write_text(folder.name)
        path = f"{prefix}/in/note"
        assert crib.answer("subject", {"text": path}) == [path, folder.name, ["note"]]
    assert crib.error("subject", {"text": "~/diary"})["code"] == "PERMISSION_DENIED"


def test_a_folder_is_renamed_within_a_grant_and_into_another(crib, runtime):
    code = """
        import os, pathlib

        def subject(text):
            if text == "go":
                os.rename("in/old", "in/new")
                pathlib.Path("in/new").rename("out/moved")
    """
    (crib.project / "in/old/deep").mkdir(parents=True)
    (crib.project / "in/old/deep/note").write_text("kept")
    (crib.project / "out").mkdir()
    crib.install(spec(runtime, code, permissions={"write": ["$PROJECT/in", "$PROJECT/out"]}))
    crib.answer("subject", {"text": "go"})
    assert (crib.project / "out/moved/deep/note").read_text() == "kept"
    assert list((crib.project / "in").iterdir()) == []


def test_modes_are_seen_and_a_private_file_is_made_private(crib, runtime):
    code = """
        import os, shutil

        def subject(text):
            if text == "go":
                os.chmod("shared", 0o600)
                os.close(os.open("made", os.O_CREAT | os.O_WRONLY, 0o600))
                shutil.copytree("keys", "copy")
                return oct(os.stat("keys/own").st_mode)
    """
    (crib.project / "keys").mkdir()
    for name, mode in {"shared": 0o644, "keys/own": 0o640}.items():
        (crib.project / name).touch()
        (crib.project / name).chmod(mode)
    crib.install(spec(runtime, code, permissions={"write": ["$PROJECT"]}))
    assert crib.answer("subject", {"text": "go"}) == "0o100640"
    modes = [
        (crib.project / name).stat().st_mode & 0o777 for name in ("shared", "made", "copy/own")
    ]
    assert modes == [0o600, 0o600, 0o640]
