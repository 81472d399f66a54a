"""The narrowest set that a review offers, and the annotation of a tool that changes nothing."""

from control.scripts import script, scripted
from harness.served import Served

API = "https://tracker.test"


def test_the_narrowest_set_has_methods_paths_and_create_and_is_enough(crib):
    steps = [
        ("get", f"{API}/tickets?state=open"),
        ("post", f"{API}/comments", "Seen."),
        ("write", "reports/today.txt", "x"),
        ("append", "logs/all.txt", "x"),
    ]
    example = {
        "args": script("python", *steps)[1],
        "files": {"$PROJECT/reports/old.txt": "", "$PROJECT/logs/all.txt": "old"},
        "http": [{"url": f"{API}/tickets"}, {"url": f"{API}/comments", "method": "POST"}],
    }
    wide = {"write": ["$PROJECT"], "net": ["tracker.test"]}
    spec = scripted("python", "report", permissions=wide, examples=[example])
    narrowest = crib.propose(spec, code=0)["observed"]["narrowest"]
    get, post = sorted(narrowest["net"])
    assert get.startswith("GET tracker.test/tickets")
    assert post.startswith("POST tracker.test/comments")
    assert narrowest["create"] == ["$PROJECT/reports"]
    assert [path.startswith("$PROJECT/logs") for path in narrowest["write"]] == [True]

    narrowed = crib.propose(spec | {"permissions": narrowest}, code=0)
    assert narrowed["observed"]["unused"] == []
    assert narrowed["observed"]["narrowest"] == narrowest


def test_a_wider_rule_is_a_new_permission_and_a_narrower_one_is_not(crib):
    def added(**permissions):
        proposal = crib.propose(scripted("python", "report", permissions=permissions), code=0)
        return proposal["changes"]["permissions_added"]

    live = {"net": ["GET,POST tracker.test/a/*"], "create": ["$PROJECT"]}
    crib.install(scripted("python", "report", permissions=live))
    assert added(net=["GET tracker.test/a/b"], create=["$PROJECT/out"]) == []
    assert (
        len(added(net=["DELETE tracker.test/a/*", "GET tracker.test/*"], write=["$PROJECT"])) == 3
    )


def test_a_tool_is_read_only_while_no_grant_can_change_anything(crib):
    def hints():
        tools = Served(crib).ask("tools/list")["result"]["tools"]
        [found] = (tool["annotations"] for tool in tools if tool["name"] == "reader")
        return found["readOnlyHint"], found.get("destructiveHint", False), found["openWorldHint"]

    reading = {"read": ["$PROJECT"], "net": ["GET,HEAD tracker.test/tickets/*"]}
    crib.install(scripted("python", "reader", permissions=reading))
    assert hints() == (True, False, True)
    for option, value, destroys in [
        ("--net", "POST tracker.test/tickets", True),
        ("--net", "other.test", True),
        ("--write", "$PROJECT/out", True),
        ("--create", "$PROJECT/out", False),
    ]:
        crib.run("grant", "reader", option, value)
        assert hints() == (False, destroys, True), value
        crib.run("revoke", "reader", option, value)
    assert hints() == (True, False, True)
