"""Takes the place of `_ssl`, so that the standard `ssl` module runs on the host's TLS."""

import os
from typing import NoReturn

from toolcrib_runner.network import errors, tls, tls_context
from toolcrib_runner.unavailable import NetworkFeatureError

SSLError = errors.SSLError
SSLCertVerificationError = errors.SSLCertVerificationError
SSLEOFError = errors.SSLEOFError
SSLSyscallError = errors.SSLSyscallError
SSLWantReadError = errors.SSLWantReadError
SSLWantWriteError = errors.SSLWantWriteError
SSLZeroReturnError = errors.SSLZeroReturnError
MemoryBIO = tls.MemoryBIO
_SSLContext = tls_context.Context

# Libraries compare these with the oldest OpenSSL that they accept.
OPENSSL_VERSION = "OpenSSL 3.0.0 (its interface only: Toolcrib's host does the TLS)"
OPENSSL_VERSION_INFO = _OPENSSL_API_VERSION = (3, 0, 0, 0, 0)
OPENSSL_VERSION_NUMBER = 0x30000000
_DEFAULT_CIPHERS = "DEFAULT"

HAS_SNI = HAS_ECDH = HAS_ALPN = HAS_TLSv1_2 = HAS_TLSv1_3 = True
HOSTFLAG_NEVER_CHECK_SUBJECT = tls_context.NEVER_CHECK_SUBJECT

CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = range(3)
PROTOCOL_TLS, PROTOCOL_TLSv1, PROTOCOL_TLSv1_1, PROTOCOL_TLSv1_2 = range(2, 6)
PROTOCOL_TLS_CLIENT, PROTOCOL_TLS_SERVER = tls_context.CLIENT, 17
PROTO_MINIMUM_SUPPORTED, PROTO_MAXIMUM_SUPPORTED = tls_context.OLDEST, tls_context.NEWEST
PROTO_SSLv3, PROTO_TLSv1, PROTO_TLSv1_1, PROTO_TLSv1_2, PROTO_TLSv1_3 = range(0x300, 0x305)

OP_ALL = 0x80000050
OP_NO_SSLv2 = OP_SINGLE_DH_USE = OP_SINGLE_ECDH_USE = 0
OP_LEGACY_SERVER_CONNECT = 1 << 2
OP_IGNORE_UNEXPECTED_EOF = 1 << 7
OP_NO_TICKET = 1 << 14
OP_NO_COMPRESSION = 1 << 17
OP_ENABLE_MIDDLEBOX_COMPAT = 1 << 20
OP_CIPHER_SERVER_PREFERENCE = 1 << 22
OP_NO_SSLv3, OP_NO_TLSv1, OP_NO_TLSv1_2, OP_NO_TLSv1_1, OP_NO_TLSv1_3, OP_NO_RENEGOTIATION = (
    1 << bit for bit in range(25, 31)
)

VERIFY_DEFAULT = 0
VERIFY_CRL_CHECK_LEAF = tls_context.CHECK_REVOCATION
VERIFY_CRL_CHECK_CHAIN = 12
VERIFY_X509_STRICT = 32
VERIFY_ALLOW_PROXY_CERTS = 64
VERIFY_X509_TRUSTED_FIRST = 1 << 15
VERIFY_X509_PARTIAL_CHAIN = 1 << 19

SSL_ERROR_SSL, SSL_ERROR_WANT_READ = errors.SSL_ERROR_SSL, errors.SSL_ERROR_WANT_READ
SSL_ERROR_WANT_WRITE, SSL_ERROR_WANT_X509_LOOKUP, SSL_ERROR_SYSCALL = 3, 4, 5
SSL_ERROR_ZERO_RETURN, SSL_ERROR_WANT_CONNECT, SSL_ERROR_EOF = 6, 7, 8
SSL_ERROR_INVALID_ERROR_CODE = 10
ALERT_DESCRIPTION_HANDSHAKE_FAILURE = 40
ALERT_DESCRIPTION_INTERNAL_ERROR = 80

_PURPOSES = (
    (129, "serverAuth", "TLS Web Server Authentication", "1.3.6.1.5.5.7.3.1"),
    (130, "clientAuth", "TLS Web Client Authentication", "1.3.6.1.5.5.7.3.2"),
)


class SSLSession:
    """No connection gives one out, so none is ever resumed."""


def txt2obj(txt: str | int, name: bool = False) -> tuple[int, str, str, str]:
    for purpose in _PURPOSES:
        if txt in purpose:
            return purpose
    raise ValueError(f"unknown object {txt!r}")


nid2obj = txt2obj
RAND_bytes = os.urandom


def RAND_pseudo_bytes(count: int) -> tuple[bytes, bool]:
    return os.urandom(count), True


def RAND_status() -> bool:
    return True


def RAND_add(data: object, entropy: float) -> None:
    """The system's generator needs no help."""


def get_default_verify_paths() -> tuple[str, str, str, str]:
    """The system's roots are with the host. A library that finds no file here goes searching."""
    return "SSL_CERT_FILE", tls_context.SYSTEM_ROOTS, "SSL_CERT_DIR", ""


def enum_certificates(store: str) -> list[object]:
    """`ssl` loads these on Windows, where the host has them already."""
    return []


def enum_crls(store: str) -> NoReturn:
    raise NetworkFeatureError("read lists of revoked certificates")


def __getattr__(name: str) -> bool:
    """Each version of `ssl` asks about more features, and the host offers none but those above."""
    if name.startswith("HAS_"):
        return False
    raise AttributeError(f"module '_ssl' has no attribute {name!r}")
