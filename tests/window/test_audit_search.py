"""The audit is searched as it is read."""

from harness.specs import shout


def test_each_word_is_looked_for_in_every_part_of_an_entry(crib):
    crib.install(shout())
    crib.run("grant", "shout", "--net", "127.0.0.1:1")
    for text, actions in [
        ("grant", ["grant"]),
        (" 127.0.0.1  SHOUT ", ["grant"]),
        ("shout approve", ["approve"]),
        ("shout nowhere", []),
    ]:
        assert [entry["action"] for entry in crib.run("audit", "--text", text)] == actions, text
