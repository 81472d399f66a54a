"""Signing in Python needs a secret's real value, and says so."""

import pytest
from runtimes.specs import spec

KEY = "made-up-signing-key-5512"
HOSTS = ["api.example.com"]


def signer(runtime, **permissions):
    code = """
        import hashlib, hmac, os

        def subject(text):
            key = os.environ["SIGNING_KEY"].encode()
            if text == "hmac":
                return hmac.new(key, b"body", hashlib.sha256).hexdigest()
            if text == "hash":
                return (digest := hashlib.sha256()).update(key) or digest.hexdigest()
            if text == "derived":
                return hashlib.pbkdf2_hmac("sha256", key, b"salt", 2).hex()
            return hashlib.md5(text.encode()).hexdigest()
    """
    examples = [{"args": {}, "result": "d41d8cd98f00b204e9800998ecf8427e"}]
    return spec(runtime, code, permissions=permissions, examples=examples)


@pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)
def test_each_way_of_signing_refuses_a_placeholder(crib, runtime):
    crib.run("secret", "set", "SIGNING_KEY", stdin=KEY)
    crib.install(signer(runtime, net=HOSTS, secrets={"SIGNING_KEY": HOSTS}))
    for way in ("hmac", "hash", "derived"):
        error = crib.error("subject", {"text": way})
        assert error["code"] == "PERMISSION_DENIED", way
        assert "reveal: [SIGNING_KEY]" in error["suggestion"], way
