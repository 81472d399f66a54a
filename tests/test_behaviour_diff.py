"""A new version, run beside the live one."""

import json

import pytest
from harness.evidence import check
from harness.specs import DIFFERENT, NUMBER, SAME, TEXT, shout, tool


def test_a_version_that_passes_its_own_example_still_shows_what_it_broke(crib):
    examples = [*shout()["examples"], {"args": {"text": " a "}, "result": " A "}]
    tests = "from implementation import shout\ndef test_space():\n    assert shout(' ') == ' '\n"
    crib.install(shout(examples=examples, tests=tests))
    proposal = crib.propose(shout(DIFFERENT), code=0)
    changes = proposal["changes"]
    first, *generated = changes["behaviour"]
    assert (first["args"], first["before"], first["after"]) == ({"text": " a "}, " A ", "A")
    lengths = [len(json.dumps(change["args"], ensure_ascii=False).encode()) for change in generated]
    assert lengths and lengths == sorted(lengths)
    for change in generated:
        text = change["args"]["text"]
        assert (change["before"], change["after"]) == (text.upper(), text.strip().upper())
    example, test = changes["tests_removed"]
    assert '" a "' in example
    assert "test_space" in test
    assert check(proposal, "behaviour")["status"] == "warned"
    assert "changed answers" in crib.raw("proposals").stdout


def test_a_harmless_rewrite_raises_no_alarm(crib):
    crib.install(shout())
    proposal = crib.propose(shout(SAME))
    assert proposal["changes"]["behaviour"] == []
    assert proposal["changes"]["compared"] > 1
    assert check(proposal, "behaviour")["status"] == "passed"


def test_recorded_calls_find_what_no_generated_input_would(crib):
    crib.install(shout())
    crib.call("shout", {"text": "order 7431"})
    spec = shout("text.upper().replace(str(7000 + 431), '')")
    change = crib.propose(spec)["changes"]["behaviour"][0]
    assert (change["source"], change["args"]) == ("recorded", {"text": "order 7431"})
    assert crib.run("stats", "shout")[0]["calls"] == 1


@pytest.mark.parametrize(
    ("answer", "args"),
    [
        ("0 if text == 'open sesame' else count", {"text": "open sesame"}),
        ("0 if mode == 'legacy' else count", {"mode": "legacy"}),
        ("0 if count == 86_400 else count", {"count": 86400}),
        ("min(count, 250_000)", {"count": 250001}),
    ],
)
def test_a_case_that_only_the_code_names_is_tried(crib, answer, args):
    def version(answer):
        parameters = {"text": TEXT, "count": NUMBER, "mode": {**TEXT, "default": "new"}}
        code = f"def pick(text, count, mode='new'):\n    len(text + mode)\n    return {answer}"
        return tool(code, parameters=parameters, examples=[{"args": {"text": "a", "count": 3}}])

    crib.install(version("count"))
    changed = crib.propose(version(answer))["changes"]["behaviour"]
    assert any(args.items() <= change["args"].items() for change in changed)


def test_a_new_crash_is_a_change_and_a_reworded_error_is_not(crib):
    def inverse(complaint, divisor):
        code = f"""
            import toolcrib

            def inverse(number):
                if number < 0:
                    raise toolcrib.ToolError("NEGATIVE", "{complaint}")
                return 1 / {divisor}
        """
        return tool(code, parameters={"number": NUMBER})

    crib.install(inverse("Too low.", "(number or 1)"))
    for number in (-1, 0):
        crib.call("inverse", {"number": number})
    changes = crib.propose(inverse("It is below zero.", "number"))["changes"]["behaviour"]
    shown = {(change["args"]["number"], change["after"]["error"]) for change in changes}
    assert shown == {(0, "EXECUTION_FAILED")}


def stamp(noise, steady="text"):
    code = f"""
        import datetime, os, random, secrets, time, uuid

        def stamp(text):
            return {{"noise": {noise}, "steady": {steady}}}
    """
    return tool(code, parameters={"text": {**TEXT, "enum": ["a", "b"]}})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("time.time()", "[time.time(), time.time()][1]"),
        ("str(datetime.date.today())", "datetime.date.today().isoformat()"),
        ("random.random()", "[random.random(), random.random()][1]"),
        ("str(uuid.uuid4())", "str(os.urandom(1) and uuid.uuid4())"),
        ("secrets.token_hex(8)", "os.urandom(8).hex()"),
    ],
    ids=["time", "date", "random", "uuid", "urandom"],
)
def test_the_clock_and_chance_raise_no_alarm_and_hide_no_change(crib, old, new):
    crib.install(stamp(old))
    assert crib.propose(stamp(new))["changes"]["behaviour"] == []
    assert crib.propose(stamp(new, steady="text * 2"))["changes"]["behaviour"]


def test_a_version_that_brings_in_chance_is_a_change(crib):
    crib.install(shout(examples=[{"args": {"text": str(number)}} for number in range(40)]))
    # Whatever one seed draws, one of these two agrees with the live version on it.
    for test in ("< 0.5", ">= 0.5"):
        spec = shout(f"text.upper() if random.random() {test} else ''", examples=[])
        spec["code"] = "import random\n" + spec["code"]
        assert crib.propose(spec)["changes"]["behaviour"], test


def fetcher(server, ending=""):
    code = f"""
        import toolcrib

        def fetch(page):
            return toolcrib.http.get("{server.url("/")}" + page).text{ending}
    """
    fixture = {"url": server.url("/known"), "body": "Fixture"}
    return tool(
        code,
        parameters={"page": TEXT},
        permissions={"net": [server.host]},
        examples=[{"args": {"page": "known"}, "http": [fixture]}],
    )


def replayed(changes):
    recorded = [call for call in changes["behaviour"] if call["source"] == "recorded"]
    return [(call["before"], call["after"]) for call in recorded]


def test_a_call_that_needed_a_real_server_is_replayed_without_it(crib, server):
    server.route("/real", "Real")
    crib.install(fetcher(server))
    assert crib.answer("fetch", {"page": "real"}) == "Real"
    changes = crib.propose(fetcher(server, ".lower()"))["changes"]
    assert (changes["behaviour"][0]["before"], changes["behaviour"][0]["after"]) == (
        "Fixture",
        "fixture",
    )
    assert (replayed(changes), changes["not_comparable"]) == ([("Real", "real")], [])
    assert len(server.requests) == 1


def test_so_is_one_that_needed_it_through_another_tool(crib, server):
    def relay(ending):
        code = (
            f"import toolcrib\ndef relay():\n    return toolcrib.call('fetch', page='real'){ending}"
        )
        return tool(code, permissions={"tools": ["fetch"]})

    server.route("/real", "Real")
    crib.install(fetcher(server))
    crib.install(relay(""))
    assert crib.answer("relay") == "Real"
    changes = crib.propose(relay(".lower()"))["changes"]
    assert replayed(changes) == [("Real", "real")]
    assert len(server.requests) == 1


def test_so_is_one_that_needed_a_real_file(crib):
    def first_line(index):
        code = f"def first_line(path):\n    return open(path).read().splitlines()[{index}]"
        return tool(code, parameters={"path": TEXT}, permissions={"read": ["$PROJECT"]})

    real = crib.project / "real.txt"
    real.write_text("one\ntwo\n")
    crib.install(first_line(0))
    recorded = [{"path": "real.txt"}, {"path": str(real)}]
    assert [crib.answer("first_line", args) for args in recorded] == ["one", "one"]
    real.unlink()
    assert replayed(crib.propose(first_line(1))["changes"]) == [("one", "two")] * 2


def test_added_permissions_are_listed(crib, server):
    crib.install(shout(permissions={"read": ["$PROJECT/in"]}))
    wider = shout(permissions={"read": ["$PROJECT/in"], "net": [server.host]})
    assert crib.propose(wider)["changes"]["permissions_added"] == [f"net: {server.host}"]
