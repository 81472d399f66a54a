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
