"""What the window asks about, a terminal does too."""

from harness.terminal import converse


def test_a_profile_a_token_and_knowledge_go_only_after_a_yes(crib):
    crib.run("profile", "set", "calm")
    crib.run("token", "add", "laptop")
    crib.run("knowledge", "add", "docs", stdin="Descale the kettle.")
    for noun, verb, name, *more in [
        ("profile", "remove", "calm"),
        ("token", "remove", "laptop"),
        ("knowledge", "delete", "docs", "--all"),
    ]:
        for answer, stays in [("n\n", True), ("y\n", False)]:
            _, shown = converse(crib, noun, verb, name, *more, typing=[answer])
            assert name in shown
            assert (name in {row["name"] for row in crib.run(noun, "list")}) == stays
