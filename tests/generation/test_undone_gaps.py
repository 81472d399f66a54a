"""A gap is met only while the approval that met it stands."""

from harness.specs import shout

REQUEST = "write a text in capital letters"


def test_undoing_an_approval_opens_its_gap_again(crib):
    crib.run("gap", REQUEST)
    approved = crib.install(shout(request=REQUEST))
    assert crib.run("gaps") == []
    crib.run("undo", approved["id"])
    assert [(gap["requests"], gap["live_at"]) for gap in crib.run("gaps")] == [([REQUEST], None)]
