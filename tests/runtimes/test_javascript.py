"""What JavaScript cannot answer rightly, with the host's part in it, is an error."""

import hmac

import pytest
from runtimes.specs import spec

KEY = "made-up-signing-key-8841"
LARGE = 1234567890123456789


def tool(body, **permissions):
    code = (
        "import toolcrib from 'toolcrib';\nimport { createHmac } from 'node:crypto';\n"
        f"export async function subject({{ text }}) {{\n  return text ? {body} : null;\n}}\n"
    )
    return spec("javascript", code, permissions=permissions)


def test_a_large_integer_from_another_tool_is_refused(crib):
    crib.install(spec("python", "def order(text):\n    return {'id': int(text or 0)}\n", "order"))
    crib.install(tool("toolcrib.call('order', { text }).id", tools=["order"]))
    assert crib.answer("subject", {"text": str(2**53 - 1)}) == 2**53 - 1
    error = crib.error("subject", {"text": str(LARGE)})
    assert (error["code"], str(LARGE) in error["message"]) == ("OUT_OF_RANGE", True)


def test_a_large_integer_in_a_response_is_refused(crib, server):
    crib.install(tool("toolcrib.http.get(text).json()", net=[server.host]))
    url = server.route("/order", {"id": LARGE})
    assert crib.error("subject", {"text": url})["code"] == "OUT_OF_RANGE"


@pytest.mark.parametrize("reading", ["toolcrib.http.get(text).text", "(await fetch(text)).text()"])
def test_a_response_is_decoded_by_its_charset(crib, server, reading):
    crib.install(tool(reading, net=[server.host]))
    for charset, text in [("iso-8859-1", "Tromsø"), ("shift_jis", "東京"), ("utf-16", "Łódź")]:
        headers = {"Content-Type": f"text/plain; charset={charset}"}
        url = server.route("/city", text.encode(charset), headers=headers)
        assert crib.answer("subject", {"text": url}) == text


def test_a_placeholder_fails_and_the_revealed_value_signs(crib):
    crib.run("secret", "set", "SIGNING_KEY", stdin=KEY)
    signing = "createHmac('sha256', process.env.SIGNING_KEY).update(text).digest('hex')"
    hosts = ["api.example.com"]
    crib.install(tool(signing, net=hosts, secrets={"SIGNING_KEY": hosts}))
    error = crib.error("subject", {"text": "body"})
    assert error["code"] == "PERMISSION_DENIED"
    assert "reveal: [SIGNING_KEY]" in error["suggestion"]

    crib.install(tool(signing, reveal=["SIGNING_KEY"]))
    expected = hmac.new(KEY.encode(), b"body", "sha256").hexdigest()
    assert crib.answer("subject", {"text": "body"}) == expected
