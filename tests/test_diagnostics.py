"""What Toolcrib logs of its own work."""

import json

from harness.specs import shout


def test_the_log_follows_a_proposal_and_a_call_and_holds_no_argument_or_secret(crib):
    crib.run("secret", "set", "KEY", stdin="lilac-secret-value")
    crib.env["TOOLCRIB_LOG"] = "toolcrib=trace"
    commands = [
        crib.raw("propose", "-", stdin=shout(request_args={"text": "lilac request"})),
        crib.raw("approve", 1),
        crib.raw("call", "shout", json.dumps({"text": "lilac argument lilac-secret-value"})),
    ]
    assert [done.returncode for done in commands] == [0, 0, 0]
    proposing, approving, calling = logs = [done.stderr for done in commands]
    assert "check{proposal=1 revision=1 tool=shout}" in proposing
    assert "approve{proposal=1}" in approving
    assert "call{tool=shout" in calling
    assert "lilac" not in "".join(logs).lower()
