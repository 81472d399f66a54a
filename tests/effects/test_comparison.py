"""The behaviour diff compares what two versions do, and not only what they answer."""

import pytest
from effects.tools import TRACKER, brief, post, python, sender, writer
from harness.evidence import check
from harness.specs import NUMBER

LOGS = {"$PROJECT/a.tmp": "a", "$PROJECT/keep.log": "k"}
TICKET = "{'title': title, 'open': True}"


def assert_calm(proposal):
    changes = proposal["changes"]
    assert (changes["effects"], changes["behaviour"], changes["not_comparable"]) == ([], [], [])
    assert check(proposal, "behaviour")["status"] == "passed"


def test_a_version_that_deletes_more_with_the_same_answer_is_flagged(crib):
    def clean(pattern):
        return writer(
            "clean",
            f"for path in Path().glob({pattern!r}): path.unlink()",
            "return 'done'",
            examples=[{"args": {}, "files": LOGS, "result": "done"}],
        )

    crib.install(clean("*.tmp"))
    proposal = crib.propose(clean("*"), code=0)
    assert proposal["changes"]["behaviour"] == []
    (call,) = proposal["changes"]["effects"]
    (found,) = call["differences"]
    assert (found["before"], brief(call["after"])[found["after"]]) == (None, "delete keep.log")
    assert check(proposal, "behaviour")["status"] == "warned"
    assert "changed_effects" in str(crib.run("proposals")[0]["flags"])
    assert "deletes keep.log" in crib.raw("review", proposal["id"]).stdout
    version = crib.run("approve", proposal["id"])["version"]
    assert "deletes keep.log" in crib.raw("diff", "clean", "1.0.0", version).stdout


def test_a_changed_effect_stops_auto_safe(crib):
    def remember(value):
        examples = [{"args": {}, "result": "ok"}]
        return python(
            "remember", f"toolcrib.state.set('n', {value})", "return 'ok'", examples=examples
        )

    crib.run("config", "set", "policy", "auto-safe")
    assert crib.propose(remember("2"))["state"] == "approved"
    assert crib.propose(remember("1 + 1"))["state"] == "approved"
    proposal = crib.propose(remember("3"))
    assert proposal["state"] == "pending"
    assert proposal["changes"]["effects"][0]["differences"][0]["fields"] == ["value"]


@pytest.fixture(scope="module")
def ticket(shared_crib):
    """A live tool that posts with urllib."""
    spec = sender(
        "ticket",
        "from urllib.request import Request, urlopen",
        f"body = json.dumps({TICKET}).encode()",
        f"request = Request('{TRACKER}/tickets', body, {{'Content-Type': 'application/json'}})",
        "return json.load(urlopen(request))",
    )
    shared_crib.install(spec)
    return shared_crib


def test_the_order_of_keys_is_no_change(ticket):
    assert_calm(ticket.propose(sender("ticket", post("{'open': True, 'title': title}")), code=0))


def test_another_http_library_is_no_change(ticket):
    line = post(TICKET).replace("toolcrib.http", "requests")
    spec = sender("ticket", "import requests", line, dependencies=["requests"])
    assert_calm(ticket.propose(spec, code=0))


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        (post("{'title': title, 'open': False}"), ["body"]),
        (post(TICKET + ", params={'notify': 'all'}"), ["url"]),
        (post(TICKET + ", headers={'X-Admin': '1'}"), ["headers"]),
    ],
    ids=["body", "query", "header"],
)
def test_a_changed_request_names_the_part_that_differs(ticket, line, fields):
    (call,) = ticket.propose(sender("ticket", line), code=0)["changes"]["effects"]
    assert call["differences"] == [{"before": 0, "after": 0, "fields": fields}]


def test_writing_by_way_of_a_temporary_file_is_no_change(shared_crib):
    examples = [{"args": {}, "files": LOGS}]
    shared_crib.install(writer("save", "Path('keep.log').write_text('new')", examples=examples))
    spec = writer(
        "save",
        "import tempfile",
        "with tempfile.NamedTemporaryFile('w', dir='.', delete=False) as file: file.write('new')",
        "os.replace(file.name, 'keep.log')",
        examples=examples,
    )
    assert_calm(shared_crib.propose(spec, code=0))


def test_an_id_and_a_time_in_a_body_neither_raise_nor_hide_an_alarm(crib, in_runtime):
    def stamped(fields):
        body = f"{{'id': str(uuid.uuid4()), 'at': datetime.datetime.now().isoformat(), {fields}}}"
        return in_runtime(sender("stamped", post(body)))

    crib.install(stamped("'title': title"))
    assert_calm(crib.propose(stamped("'title': str(title)"), code=0))
    (call,) = crib.propose(stamped("'title': title.lower()"), code=0)["changes"]["effects"]
    assert call["after"][0]["body"]["title"] == "leak"


def test_a_made_up_input_goes_on_with_the_nearest_fixture(shared_crib):
    def close(state):
        http = [
            {"url": f"{TRACKER}/tickets/1", "method": "GET", "body": {"state": "open"}},
            {"url": f"{TRACKER}/tickets/1", "method": "PUT"},
        ]
        return sender(
            "close",
            f"url = f'{TRACKER}/tickets/{{number}}'",
            "ticket = toolcrib.http.get(url).json()",
            f"toolcrib.http.put(url, json=ticket | {{'state': {state}}})",
            parameters={"number": NUMBER},
            examples=[{"args": {"number": 1}, "http": http}],
        )

    shared_crib.install(close("'closed'"))
    changes = shared_crib.propose(close("'spam' if number > 500 else 'closed'"), code=0)["changes"]
    assert changes["effects"]
    for call in changes["effects"]:
        assert (call["source"], call["args"]["number"] > 500) == ("generated", True)
        assert call["after"][1]["body"] == {"state": "spam"}
