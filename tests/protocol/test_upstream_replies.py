"""An upstream server's odd reply neither hangs a call nor loses content in silence."""

import json

import pytest
from protocol.clients import Caller, listen
from protocol.literal import TRANSPORTS, Literal, message, text, tool

everywhere = pytest.mark.parametrize("far", TRANSPORTS, indirect=True)


@pytest.fixture
def far(request, crib, server):
    return Literal(crib, server, getattr(request, "param", "stdio"))


def outcomes(crib, far, replies):
    """The result or the error's code for each reply. The server is still of use after each."""
    far.offer_replies(**replies)
    far.install("--timeout", 20)
    caller, found = Caller(listen(crib)), {}
    for name in replies:
        outcome = caller.call(f"far__{name}")
        found[name] = outcome["error"]["code"] if outcome.get("error") else outcome["result"]
        assert caller.call("far__echo")["status"] == "success", name
    return found


def check_results(crib, far, cases):
    replies = {name: message(sent) for name, (sent, _) in cases.items()}
    assert outcomes(crib, far, replies) == {name: wanted for name, (_, wanted) in cases.items()}


@everywhere
def test_content_of_any_kind_is_passed_on(crib, far):
    blocks = {
        "unknown": {"type": "video", "uri": "clip.mp4"},
        "untyped": {"words": "Hello."},
        "half_an_image": {"type": "image", "data": "AA=="},
        "link": {"type": "resource_link", "uri": "notes://1", "name": "A note"},
    }
    cases = {
        name: ({"content": [text("See this."), block]}, [text("See this."), block])
        for name, block in blocks.items()
    }
    cases["bare_text"] = ({"content": "Hello."}, "Hello.")
    cases["bare_block"] = ({"content": text("Hello.")}, "Hello.")
    cases["no_content"] = ({"structuredContent": {"n": 1}}, {"n": 1})
    cases["null_content"] = ({"content": None, "structuredContent": {"n": 1}}, {"n": 1})
    check_results(crib, far, cases)


def test_text_beside_structured_content_is_kept_unless_it_repeats_it(crib, far):
    def both(structured, *texts):
        return {"content": [*map(text, texts)], "structuredContent": structured}

    facts, page, own = {"file": "a.txt", "lines": 1}, "The gate is oiled in May.", {"content": "x"}
    cases = {
        "more": (both(facts, page), {**facts, "content": [text(page)]}),
        "name_taken": (both(own, page), {"structuredContent": own, "content": [text(page)]}),
        "same": (both(facts, json.dumps(facts, indent=2)), facts),
        "wrapped": (both({"result": page}, page), {"result": page}),
        "items": (both({"result": [facts, 2]}, json.dumps(facts), "2"), {"result": [facts, 2]}),
    }
    check_results(crib, far, cases)


@everywhere
def test_a_broken_character_costs_only_itself(crib, far):
    written = {"high": r"a \ud83d", "low": r"a \ude00", "latin": "a \xe9"}
    cases = {
        name: (f'{{"content": [{{"type": "text", "text": "{each} \\ud83d\\ude00"}}]}}', "a � 😀")
        for name, each in written.items()
    }
    check_results(crib, far, cases)


@everywhere
def test_a_broken_character_in_a_list_costs_no_tool(crib, far):
    far.offer(tool("echo"), tool("cut", description="Waves \ud83d"))
    far.install()
    described = {each["name"]: each for each in crib.run("definitions", "--format", "mcp")}
    assert described["far__cut"]["description"] == "Waves �"


@everywhere
def test_a_reply_that_cannot_be_read_is_an_error_and_no_timeout(crib, far):
    not_a_number = '{"structuredContent": {"mean": NaN}}'
    replies = {
        "nan": message(not_a_number),
        "infinity": message('{"structuredContent": {"most": -Infinity}}'),
        "id_last": f'{{"result": {not_a_number}, "jsonrpc": "2.0", "id": ID}}',
        "id_between": f'{{"result": {not_a_number}, "id": ID, "jsonrpc": "2.0"}}',
        "too_deep": message('{"structuredContent": {"a": ' + "[" * 500 + "]" * 500 + "}}"),
        "cut_short": message({"content": [text("Hello.")]})[:-8],
        "bare_error": '{"jsonrpc": "2.0", "id": ID, "error": "It broke."}',
        "no_result": '{"jsonrpc": "2.0", "id": ID}',
    }
    failures = ("EXECUTION_FAILED", "BACKEND_CONNECTION_FAILED")
    found = outcomes(crib, far, replies)
    assert {name: code for name, code in found.items() if code not in failures} == {}


def test_other_lines_before_the_reply_are_passed_over(crib, far):
    lines = {
        "blank": "\r\n",
        "log": "Fetching \xff\n",
        "json_log": '{"level": "info", "id": ID}\n',
        "notice": '{"jsonrpc": "2.0", "method": "vendor/tick", "params": NaN}\n',
        "stray_reply": '{"jsonrpc": "2.0", "id": 9999, "result": {}}\n',
        "byte_order_mark": "\xef\xbb\xbf",
    }
    replies = {name: line + message({"content": [text("Done.")]}) for name, line in lines.items()}
    assert outcomes(crib, far, replies) == dict.fromkeys(lines, "Done.")


def test_a_program_gets_the_variables_for_proxies_and_certificates(crib, far, other_server):
    proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy"]
    bundles = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"]
    (bundle := crib.root / "authorities.pem").touch()
    passed = dict.fromkeys(proxies, other_server.url("")) | dict.fromkeys(bundles, str(bundle))
    crib.env |= {**passed, "NO_PROXY": "localhost", "UNRELATED_TOKEN": "made-up"}
    far.offer(tool("environment"))
    far.install("--env", "NO_PROXY=its-own")
    seen = crib.answer("far__environment")
    assert seen.items() >= {**passed, "NO_PROXY": "its-own"}.items()
    assert "UNRELATED_TOKEN" not in seen
