"""A version whose approval was undone needs a new approval to be live."""

from harness.specs import DIFFERENT, shout


def withdrawn(crib):
    return {each["version"]: each["withdrawn"] for each in crib.run("history", "shout")}


def test_it_is_marked_and_cannot_be_rolled_back_to(crib):
    crib.install(shout())
    second = crib.install(shout(DIFFERENT))
    crib.run("undo", second["id"])
    assert crib.refusal("rollback", "shout", second["version"])["code"] == "REFUSED"
    crib.run("reject", second["id"], "-m", "No.")
    assert withdrawn(crib) == {"1.0.0": False, second["version"]: True}
    assert "withdrawn" in crib.raw("history", "shout").stdout.lower()
    assert crib.refusal("rollback", "shout", second["version"])["code"] == "REFUSED"

    # Nor does it come back in place of a later version that is undone.
    crib.run("undo", crib.install(shout("text.upper() + ''"))["id"])
    assert crib.call("shout", {"text": " a"})["tool_version"] == "1.0.0"


def test_a_new_approval_makes_it_a_version_like_any_other(crib):
    crib.install(shout())
    second = crib.install(shout(DIFFERENT))
    crib.run("undo", second["id"])
    again = crib.run("approve", second["id"])["version"]
    assert not withdrawn(crib)[again]
    crib.run("rollback", "shout", "1.0.0")
    crib.run("rollback", "shout", again)
    assert crib.answer("shout", {"text": " a"}) == "A"
