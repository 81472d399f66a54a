"""Gives `hashlib` the two functions that it would have from OpenSSL. The host computes them."""

import hashlib
from binascii import a2b_base64, b2a_base64
from typing import Any

from toolcrib import _host
from toolcrib_runner.replacement import replace

_ON_HOST = ("sha1", "sha256", "sha384", "sha512")
_DEFAULT_MEMORY = 32 * 1024 * 1024


def apply(module: Any) -> None:
    replace(module, "pbkdf2_hmac", pbkdf2_hmac)
    replace(module, "scrypt", scrypt)
    module.__all__ += ("pbkdf2_hmac", "scrypt")


def _encode(data: Any) -> str:
    return b2a_base64(data, newline=False).decode()


def pbkdf2_hmac(
    hash_name: str, password: Any, salt: Any, iterations: int, dklen: int | None = None
) -> bytes:
    digest = hashlib.new(hash_name.lower().replace("sha-", "sha").replace("-", "_"))
    secrets = {"password": _encode(password), "salt": _encode(salt)}
    length = digest.digest_size if dklen is None else dklen
    if iterations < 1:
        raise ValueError("iteration value must be greater than 0.")
    if length < 1:
        raise ValueError("key length must be greater than 0.")
    if digest.name not in _ON_HOST:
        return _pbkdf2(digest.name, bytes(password), bytes(salt), iterations, length)
    key = _host.ask("pbkdf2", hash=digest.name, iterations=iterations, length=length, **secrets)
    return a2b_base64(key)


def _pbkdf2(name: str, password: bytes, salt: bytes, iterations: int, length: int) -> bytes:
    import hmac

    key, number = b"", 1
    while len(key) < length:
        link, block = salt + number.to_bytes(4), 0
        for _ in range(iterations):
            link = hmac.digest(password, link, name)
            block ^= int.from_bytes(link)
        key += block.to_bytes(len(link))
        number += 1
    return key[:length]


def scrypt(
    password: Any, *, salt: Any, n: int, r: int, p: int, maxmem: int = 0, dklen: int = 64
) -> bytes:
    secrets = {"password": _encode(password), "salt": _encode(salt)}
    if n < 2 or n & (n - 1):
        raise ValueError("n must be a power of 2.")
    if min(r, p, dklen) < 1 or maxmem < 0:
        raise ValueError("Invalid parameter combination for n, r, p, maxmem and dklen.")
    if 128 * r * (n + 2 + p) > (maxmem or _DEFAULT_MEMORY):
        raise ValueError("memory limit exceeded")
    return a2b_base64(_host.ask("scrypt", n=n, r=r, p=p, length=dklen, **secrets))
