"""The client that the conformance suite runs: a person at Toolcrib's command line.

It signs in to the server whose address it is given, approves its tools and calls one. It signs in
again only when an error tells it to. Its last line of output is the call's result or the error.
"""

import fcntl
import json
import os
import sys
import tempfile
import zlib
from pathlib import Path

from harness.crib import Crib
from protocol.browser import log_in

MOST_LOGINS = 3
# The suite starts every client at once, and on a busy machine its servers would then time out.
MOST_AT_ONCE = 3
# The suite expects this id. It is only a name: nothing fetches it.
CLIENT_METADATA_URL = "https://conformance-test.local/client-metadata.json"


def client_options(crib, scenario, context):
    """What the server's owner would have told the person."""
    options = []
    if scenario == "auth/basic-cimd":
        options += ["--client-metadata-url", CLIENT_METADATA_URL]
    if scenario.startswith("auth/client-credentials"):
        options += ["--client-credentials"]
    if "client_id" in context:
        options += ["--client-id", context["client_id"]]
    for key, option in [("client_secret", "--client-secret"), ("private_key_pem", "--private-key")]:
        if key in context:
            crib.run("secret", "set", key.upper(), stdin=context[key])
            options += [option, key.upper()]
    return options


def sign_in_and_call(crib, url, options):
    signed_in = log_in(crib, "upstream", "login", "far", "--url", url, *options)
    if "error" in signed_in:
        return signed_in
    for proposal in crib.run("proposals"):
        crib.run("approve", proposal["id"])
    (server,) = crib.run("upstream", "list")
    return crib.call(server["tools"][0])


def main(scenario, url):
    context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    lane = Path(f"lane-{zlib.crc32(scenario.encode()) % MOST_AT_ONCE}.lock")
    with lane.open("w") as lock, tempfile.TemporaryDirectory() as root:
        fcntl.flock(lock, fcntl.LOCK_EX)
        crib = Crib(Path(root))
        options = client_options(crib, scenario, context)
        for _ in range(MOST_LOGINS):
            outcome = sign_in_and_call(crib, url, options)
            if "upstream login" not in str(outcome.get("error")):
                break
    print(json.dumps(outcome))


if __name__ == "__main__":
    main(os.environ["MCP_CONFORMANCE_SCENARIO"], sys.argv[1])
