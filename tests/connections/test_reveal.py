"""`reveal` gives approved code a secret's value. Without it, signing fails and says so."""

import hashlib
import hmac
import json

import pytest
from connections.tools import said
from harness.evidence import failures
from harness.specs import edit
from runtimes.specs import spec

KEY = "made-up-signing-key-8841"
DIGEST = hashlib.sha256(KEY.encode()).hexdigest()
SIGNATURE = hmac.new(KEY.encode(), b"body", "sha256").hexdigest()
PLACEHOLDER_ONLY = {"net": ["api.example.com"], "secrets": {"KEY": ["api.example.com"]}}

PYTHON = """
    import hashlib, hmac, os

    def subject(text):
        key = os.environ["KEY"]
        if text == "show":
            print(key)
            return key
        if text == "raise":
            raise ValueError(key)
        if text == "sign":
            return hmac.new(key.encode(), b"body", "sha256").hexdigest()
        return text and hashlib.sha256(key.encode()).hexdigest()
"""
JAVASCRIPT = """
    import { createHash, createHmac } from 'node:crypto';

    export function subject({ text }) {
      const key = process.env.KEY;
      if (text === 'show') return console.log(key) ?? key;
      if (text === 'raise') throw new Error(key);
      if (text === 'sign') return createHmac('sha256', key).update('body').digest('hex');
      return text && createHash('sha256').update(key).digest('hex');
    }
"""
BASH = """
    case $text in
      show) echo "$KEY" >&2; echo "$KEY" ;;
      raise) echo "$KEY" >&2; exit 1 ;;
      hash) printf %s "$KEY" | sha256sum | cut -d' ' -f1 ;;
    esac
"""
CODE = {"python": PYTHON, "native-python": PYTHON, "javascript": JAVASCRIPT, "bash": BASH}

each_runtime = pytest.mark.parametrize("runtime", CODE, indirect=True)


@pytest.fixture(autouse=True)
def stored_key(crib):
    crib.run("secret", "set", "KEY", stdin=KEY)


def names_reveal(error):
    return "reveal: [KEY]" in error["suggestion"].replace('"', "")


def signer(runtime, permissions=None, example=None):
    examples = [example or {"args": {}, "result": ""}]
    permissions = {"reveal": ["KEY"]} if permissions is None else permissions
    return spec(runtime, CODE[runtime], permissions=permissions, examples=examples)


@each_runtime
def test_the_value_signs_and_is_masked_wherever_it_would_show(crib, runtime):
    crib.install(signer(runtime))
    assert crib.answer("subject", {"text": "hash"}) == DIGEST
    if runtime != "bash":
        assert crib.answer("subject", {"text": "sign"}) == SIGNATURE

    shown, raised = (crib.call("subject", {"text": text}) for text in ("show", "raise"))
    assert (shown["result"], shown["logs"].strip()) == ("[secret KEY]", "[secret KEY]")
    assert "[secret KEY]" in raised["error"]["message"]
    assert KEY not in said(raised)
    for file in crib.home.glob("library.db*"):
        assert KEY.encode() not in file.read_bytes()


@each_runtime
def test_a_placeholder_in_a_hash_fails_and_names_reveal(crib, runtime):
    proposal = crib.propose(signer(runtime, PLACEHOLDER_ONLY, {"args": {"text": "hash"}}), code=1)
    assert "reveal" in failures(proposal)

    crib.install(signer(runtime, PLACEHOLDER_ONLY))
    for text in ["hash"] if runtime == "bash" else ["hash", "sign"]:
        error = crib.error("subject", {"text": text})
        assert error["code"] == "PERMISSION_DENIED"
        assert names_reveal(error)


@pytest.mark.parametrize(
    "script",
    [
        'md5sum <<< "$KEY"',
        'printf "a:%s:b" "$KEY" > "$TMPDIR/f"; sha512sum "$TMPDIR/f" 2> /dev/null || true',
        'x=$(echo "$KEY" | sha1sum); echo "$x"',
    ],
)
def test_no_way_of_hashing_it_in_bash_succeeds(crib, script):
    code = f'[ -z "$text" ] || {{ {script}; }}'
    crib.install(signer("bash", PLACEHOLDER_ONLY) | {"code": code})
    assert names_reveal(crib.error("subject", {"text": "go"}))


@each_runtime
def test_checks_and_trials_get_a_dummy(crib, runtime):
    real = {"args": {"text": "hash"}, "result": DIGEST}
    assert crib.propose(signer(runtime, example=real))["state"] == "failed"

    proposal = crib.propose(signer(runtime, example={"args": {"text": "hash"}}), code=0)
    tried = crib.run("try", proposal["id"], "--args", '{"text": "hash"}')["result"]
    assert len(tried) == len(DIGEST) and tried != DIGEST


def test_a_real_trial_and_a_replay_get_a_dummy_too(crib, server):
    url = server.route("/")
    code = f"""
        import hashlib, os, toolcrib

        def subject(text):
            digest = hashlib.sha256(os.environ["KEY"].encode()).hexdigest()
            if text == "send":
                toolcrib.http.get("{url}?" + digest)
            return text and digest
    """
    live = signer("python", {"reveal": ["KEY"], "net": [server.host]})
    live["code"] = spec("python", code)["code"]
    crib.install(live)
    assert crib.answer("subject", {"text": "hash"}) == DIGEST

    proposal = crib.propose(live | {"code": live["code"].replace("and digest", "and digest[::-1]")})
    assert DIGEST[::-1] not in said(crib.run("review", proposal["id"]))
    crib.run("try", proposal["id"], "--real", "--no-ask", "--args", '{"text": "send"}')
    [request] = server.requests
    assert DIGEST not in request.path


def test_an_approved_tool_gets_the_dummy_when_unapproved_code_calls_it(crib):
    crib.install(signer("python"))
    code = "import toolcrib\n\ndef relay(text):\n    return toolcrib.call('subject', text='hash')"
    proposal = crib.propose(spec("python", code, "relay", permissions={"tools": ["subject"]}))
    for options in ([], ["--real", "--no-ask"]):
        tried = crib.run("try", proposal["id"], *options)["result"]
        assert len(tried) == len(DIGEST) and tried != DIGEST, options


def test_no_policy_approves_it_and_the_review_warns(crib):
    crib.run("config", "set", "policy", "auto-safe")
    proposal = crib.propose(signer("python"))
    assert proposal["state"] == "pending"
    cautions = crib.run("review", proposal["id"])["cautions"]
    assert any("KEY" in caution and "disclose" in caution for caution in cautions)


def test_a_save_in_an_own_folder_does_not_go_live(crib):
    own, elsewhere = crib.project / "mine", ["--home", crib.root / "elsewhere"]
    filed = crib.run(*elsewhere, "propose", "-", stdin=signer("python"))
    crib.run(*elsewhere, "approve", filed["id"])
    crib.run(*elsewhere, "export", "subject", own)
    crib.run("config", "set", "own_folders", json.dumps([str(own)]))
    [first] = crib.run("proposals")
    assert (first["state"], crib.run("list")) == ("pending", [])

    crib.run("approve", first["id"])
    edit(own / "subject/implementation.py", '"body"', '"other"')
    assert [each["state"] for each in crib.run("proposals")] == ["pending"]
    assert crib.answer("subject", {"text": "sign"}) == SIGNATURE


def test_a_secret_that_is_not_set_is_an_error_and_never_the_dummy(crib):
    crib.install(signer("python"))
    crib.run("secret", "remove", "KEY")
    assert "KEY" in said(crib.error("subject", {"text": "sign"}))
