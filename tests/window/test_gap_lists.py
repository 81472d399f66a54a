"""What stays on the list of gaps."""

from harness.specs import shout

CAPITALS, SMALL = "change a sentence to capitals", "change a sentence to lowercase"


def requests(crib, *words):
    return [gap["requests"] for gap in crib.run("gaps", *words)]


def test_only_the_request_that_a_tool_meets_is_closed(crib):
    crib.run("gap", CAPITALS)
    crib.run("gap", SMALL)
    assert requests(crib) == [[CAPITALS, SMALL]]
    crib.install(shout(request=CAPITALS))
    assert requests(crib) == [[SMALL]]
    assert crib.run("search", "lowercase") == []


def test_a_dismissed_gap_is_listed_apart_and_can_be_restored(crib):
    crib.run("gap", SMALL)
    (gap,) = crib.run("gaps")
    assert requests(crib, "--dismiss", gap["id"]) == []
    crib.run("gap", SMALL)
    assert [one["count"] for one in crib.run("gaps", "--dismissed")] == [2]
    assert requests(crib, "--restore", gap["id"]) == [[SMALL]]


def test_a_gap_that_a_tool_has_come_to_meet_closes_when_it_is_asked_again(crib):
    request = "turn a piece of text into capital letters"
    crib.run("gap", request)
    crib.install(shout())
    assert requests(crib) == [[request]]
    assert not crib.run("gap", request)["gap_detected"]
    assert requests(crib) == []
