"""A model's download is checked against the hub's checksum. The hub and its CDN are scripted."""

import hashlib

import pytest
from harness.loopback import Reply

HEADER = b'{"bias": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}}'
WEIGHTS = len(HEADER).to_bytes(8, "little") + HEADER + bytes(4)
RIGHT, WRONG = (f'"{hashlib.sha256(each).hexdigest()}"' for each in (WEIGHTS, b"Others."))
COMMIT = {"X-Repo-Commit": "c" * 40}
SIZES = ("hidden_size", "intermediate_size", "num_attention_heads", "num_hidden_layers")
CONFIG = {"model_type": "other", "hidden_act": "gelu", "layer_norm_eps": 0.1}
CONFIG |= dict.fromkeys(SIZES, 1)


@pytest.mark.parametrize(
    ("redirects", "last", "kept"),
    [
        pytest.param([{"X-Linked-ETag": RIGHT}], {"ETag": WRONG}, True, id="cdn's own tag"),
        pytest.param([{"X-Linked-ETag": WRONG}], {"ETag": RIGHT}, False, id="damaged"),
        pytest.param([{}, {"X-Linked-ETag": WRONG}, {}], {}, False, id="renamed and damaged"),
        pytest.param([{"X-Linked-ETag": f"W/{WRONG}"}], {}, False, id="weak and damaged"),
        pytest.param([{"X-Linked-ETag": f'"{"a" * 40}"'}], {}, True, id="git's tag"),
        pytest.param([], {"ETag": WRONG, **COMMIT}, False, id="direct and damaged"),
        pytest.param([], {"ETag": WRONG}, True, id="mirror's own tag"),
    ],
)
def test_weights_are_kept_unless_they_miss_the_hubs_checksum(
    crib, server, other_server, redirects, last, kept
):
    # A model of another kind is downloaded, and then left as it is.
    server.route("/maker/small/resolve/main/config.json", CONFIG)
    server.route("/maker/small/resolve/main/tokenizer.json", "", 307, {"Location": "/cached"})
    server.route("/cached", {})
    path = "/maker/small/resolve/main/model.safetensors"
    for step, headers in enumerate(redirects, 1):
        onward = other_server.url("/blob?signed=1") if step == len(redirects) else f"/moved/{step}"
        server.route(path, "", 302, {"Location": onward, **COMMIT, **headers})
        path = onward
    server.routes[path] = other_server.routes["/blob"] = Reply(WEIGHTS, 200, last)

    cache = crib.root / "cache"
    crib.env |= {"HF_ENDPOINT": server.url(""), "HF_HUB_OFFLINE": "0", "TOOLCRIB_CACHE": str(cache)}
    crib.run("config", "set", "search_model", "maker/small")
    message = crib.refusal("knowledge", "add", "notes", "--text", "A note.")["message"]
    files = {file.name: file.read_bytes() for file in (cache / "models/maker/small").iterdir()}
    assert files.pop("model.safetensors", None) == (WEIGHTS if kept else None)
    assert set(files) == {"config.json", "tokenizer.json"}
    assert ("checksum" in message) != kept


def test_a_hub_that_redirects_for_ever_is_given_up(crib, server):
    server.route("/maker/small/resolve/main/config.json", "", 302, {"Location": "config.json"})
    crib.env |= {"HF_ENDPOINT": server.url(""), "HF_HUB_OFFLINE": "0"}
    crib.env["TOOLCRIB_CACHE"] = str(crib.root / "cache")
    crib.run("config", "set", "search_model", "maker/small")
    message = crib.refusal("knowledge", "add", "notes", "--text", "A note.")["message"]
    assert "could not be downloaded" in message and 1 < len(server.requests) < 30
