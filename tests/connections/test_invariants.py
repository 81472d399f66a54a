"""The promises of the architecture about secrets' values and about right answers."""

import os

from connections.tools import idle_unless_told
from runtimes.specs import spec


def test_7_only_approved_code_with_reveal_holds_a_secrets_value(crib):
    # Letter by letter, so that masking the result would not hide it.
    code = "import os\n\ndef subject(text):\n    return text and list(str(dict(os.environ)))"
    values = {name: os.urandom(12).hex() for name in ("SHOWN", "SWAPPED", "UNRELATED")}
    for name, value in values.items():
        crib.run("secret", "set", name, stdin=value)

    def held(letters):
        return [name for name, value in values.items() if value in "".join(letters)]

    hosts = ["api.example.com"]
    permissions = {"reveal": ["SHOWN"], "net": hosts, "secrets": {"SWAPPED": hosts}}
    proposal = crib.propose(idle_unless_told("python", code, permissions=permissions))
    for options in ([], ["--real", "--no-ask"]):
        tried = crib.run("try", proposal["id"], "--args", '{"text": "go"}', *options)
        assert held(tried["result"]) == []
    crib.run("approve", proposal["id"])
    assert held(crib.answer("subject", {"text": "go"})) == ["SHOWN"]


def test_12_the_sandbox_gives_the_answer_from_outside_or_an_error(crib):
    """One case of each outcome in each language. tests/runtimes has the differential tests."""
    crib.env["TZ"] = "Europe/Oslo"
    languages = {
        "python": (
            "import time\n\ndef python(text):\n    return str(eval(text or '0'))",
            "time.localtime(1719873000).tm_mday",
            "__import__('threading').Thread(target=print).start()",
        ),
        "javascript": (
            "export function javascript({ text }) { return String(eval(text)); }",
            "new Date(1719873000000).getDate()",
            "new Worker('work.js')",
        ),
        "bash": (
            'eval "$text"',
            "date -d @1719873000 +%-d",
            "no_such_program | wc -l",
        ),
    }
    for name, (code, day_in_oslo, impossible) in languages.items():
        crib.install(spec(name, code, name))
        assert crib.answer(name, {"text": day_in_oslo}) == "2"
        assert crib.error(name, {"text": impossible})["message"]
