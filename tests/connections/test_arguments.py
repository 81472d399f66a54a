"""Arguments arrive as they were sent, and a path with a prefix still reaches its file."""

from harness.specs import write_files
from runtimes.specs import workflows_too


@workflows_too
def test_text_that_looks_like_a_path_is_left_alone(crib, install_probe):
    write_files(crib.user, {"notes/a.txt": "at home"})
    write_files(crib.project, {"data/b.txt": "in the project"})
    probe = install_probe(permissions={"read": ["~/notes", "$PROJECT/data"]})
    for text in ("~/notes/a.txt", "$PROJECT/data", "~", "~/.config is where it goes"):
        assert probe.answer("echo", text) == {"text": text}
    assert probe.answer("read", "~/notes/a.txt") == {"text": "at home"}
    assert probe.answer("read", "$PROJECT/data/b.txt") == {"text": "in the project"}
    assert probe.answer("list", "~/notes") == {"names": ["a.txt"]}
    assert probe.error("read", "~/notes/../other.txt")["code"] == "PERMISSION_DENIED"


def test_a_prefixed_path_is_written_where_it_points(crib, install_probe):
    (crib.user / "out").mkdir()
    install_probe(permissions={"write": ["~/out"]}).answer("write", "~/out/made.txt")
    assert (crib.user / "out/made.txt").read_text() == "written"
    assert list(crib.project.iterdir()) == []
