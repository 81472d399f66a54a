"""A secret's placeholder never becomes a hash or a signature."""

import hashlib
import hmac
from importlib.util import find_spec

import pytest

ENV = {"SIGNING_KEY": "toolcrib-secret-SIGNING_KEY-placeholder"}
START = "import base64, hashlib, hmac, os; key = os.environ['SIGNING_KEY'].encode()\n"
CRYPTOGRAPHY = "from cryptography.hazmat.primitives import hashes, hmac as h; a = hashes.SHA256();"
needs_cryptography = pytest.mark.skipif(not find_spec("cryptography"), reason="it is not installed")


@pytest.mark.parametrize(
    "statement",
    [
        "hmac.new(key, b'body', 'sha256')",
        "hmac.new(b'other', digestmod=hashlib.sha1).update(b'v1:' + key)",
        "hmac.digest(key, b'body', 'md5')",
        "hmac.new(base64.b64decode(key + b'=='), b'body', 'sha256')",
        "hmac.new(base64.urlsafe_b64decode(key + b'=='), b'body', 'sha256')",
        "hashlib.sha256(b'time' + key)",
        "hashlib.new('sha512').copy().update(memoryview(key))",
        "hashlib.blake2b(b'body', key=key)",
        "hashlib.pbkdf2_hmac('sha256', key, b'salt', 1)",
        "hashlib.scrypt(key, salt=b'salt', n=2, r=1, p=1)",
        pytest.param(CRYPTOGRAPHY + "h.HMAC(key, a)", marks=needs_cryptography),
        pytest.param(CRYPTOGRAPHY + "hashes.Hash(a).update(key)", marks=needs_cryptography),
    ],
)
def test_it_fails_and_names_reveal(host, statement):
    error = host.body(START + statement, env=ENV)["error"]
    assert error["code"] == "PERMISSION_DENIED"
    assert "reveal: [SIGNING_KEY]" in error["suggestion"]


@pytest.mark.parametrize(
    "data", ["b'AUTH ' + key", *(f"base64.b64encode({bytes(n)} + key + b'!')" for n in range(3))]
)
@pytest.mark.parametrize("http", [True, False])
def test_only_http_may_carry_it(host, streams, data, http):
    streams.http, streams.server = http, lambda _: b""
    statement = f"import socket; socket.create_connection(('db.test', 1)).sendall({data})"
    outcome = host.body(START + statement, env=ENV)
    assert ("reveal: [SIGNING_KEY]" in str(outcome)) != http
    assert bool(streams.opened[0]["sent"]) == http


def test_other_data_is_hashed_as_ever(host):
    statements = (
        "h = hashlib.sha256(b'a'); h.update(b'b'); signed = hmac.new(b'k', b'm', hashlib.sha256)\n"
        "return h.hexdigest(), h.name, signed.hexdigest(), hmac.compare_digest(key, key)"
    )
    signature = hmac.new(b"k", b"m", "sha256").hexdigest()
    expected = [hashlib.sha256(b"ab").hexdigest(), "sha256", signature, True]
    assert host.body(START + statements, env=ENV) == {"ok": expected}


@needs_cryptography
def test_cryptography_still_signs_with_another_key(host):
    statements = "m = h.HMAC(b'k', a); m.update(b'm'); return m.finalize().hex()"
    outcome = host.body(CRYPTOGRAPHY + statements, env=ENV)
    assert outcome == {"ok": hmac.new(b"k", b"m", "sha256").hexdigest()}
