"""The settings behind `ssl.SSLContext`, of which the host is told those about trust."""

import os
from binascii import b2a_base64
from typing import Any, NoReturn, Self

from toolcrib_runner.environment import SANDBOXED
from toolcrib_runner.network import tls
from toolcrib_runner.network.errors import SSL_ERROR_SSL, SSLError
from toolcrib_runner.network.streams import Stream
from toolcrib_runner.unavailable import NetworkFeatureError

# OpenSSL's numbers.
CLIENT = 16
OLDEST, NEWEST = -2, -1
NEVER_CHECK_SUBJECT = 32
CHECK_REVOCATION = 4
# Each version's number, and the option that turns it off.
_VERSIONS = {"TLSv1.2": (0x303, 1 << 27), "TLSv1.3": (0x304, 1 << 29)}

# Any file that the tool can see will do to stand for the roots, which only the host has.
SYSTEM_ROOTS = "/python/LICENSE.txt" if SANDBOXED else __file__
_PEM_START = "-----BEGIN CERTIFICATE-----"


class _Setting:
    """An attribute that `ssl.SSLContext` can wrap, which it does by calling `__set__`."""

    def __init__(self, default: object) -> None:
        self._default = default

    def __get__(self, context: "Context | None", owner: type) -> Any:
        return self if context is None else context._settings.get(self, self._default)

    def __set__(self, context: "Context", value: object) -> None:
        context._settings[self] = value


class Context:
    options = _Setting(0x82520050)
    minimum_version = _Setting(0x303)
    maximum_version = _Setting(NEWEST)
    verify_flags = _Setting(1 << 15)
    _host_flags = _Setting(NEVER_CHECK_SUBJECT)
    _msg_callback = _Setting(None)
    post_handshake_auth = False
    sni_callback = None
    security_level = 2

    _settings: dict[_Setting, object]
    _protocol: int
    _verify_mode: int
    _check_hostname: bool
    _authorities: list[str]

    def __new__(cls, protocol: int) -> Self:
        self = super().__new__(cls)
        self._settings, self._authorities, self._protocol = {}, [], protocol
        self._check_hostname = protocol == CLIENT
        self._verify_mode = 2 if protocol == CLIENT else 0
        return self

    @property
    def protocol(self) -> int:
        return self._protocol

    @property
    def verify_mode(self) -> int:
        return self._verify_mode

    @verify_mode.setter
    def verify_mode(self, mode: int) -> None:
        if mode not in range(3):
            raise ValueError("invalid value for verify_mode")
        if not mode and self._check_hostname:
            raise ValueError("Cannot set verify_mode to CERT_NONE when check_hostname is enabled.")
        self._verify_mode = mode

    @property
    def check_hostname(self) -> bool:
        return self._check_hostname

    @check_hostname.setter
    def check_hostname(self, check: bool) -> None:
        self._check_hostname = bool(check)
        if check and not self._verify_mode:
            self._verify_mode = 2

    def load_verify_locations(
        self, cafile: Any = None, capath: Any = None, cadata: Any = None
    ) -> None:
        if cafile is None and capath is None and cadata is None:
            raise TypeError("cafile, capath and cadata cannot be all omitted")
        if cafile is not None and cafile != SYSTEM_ROOTS:
            self._trust(_read(cafile))
        if capath is not None:
            # OpenSSL reads the files that are named by a hash and a number.
            paths = [entry.path for entry in os.scandir(capath) if entry.name[-1:].isdigit()]
            self._authorities += map(_read, paths)
        if isinstance(cadata, str):
            self._trust(cadata)
        elif cadata is not None:
            self._trust(f"{_PEM_START}\n{b2a_base64(cadata).decode()}-----END CERTIFICATE-----")

    def _trust(self, pem: str) -> None:
        if _PEM_START not in pem:
            raise SSLError(SSL_ERROR_SSL, "[X509: NO_CERTIFICATE_OR_CRL_FOUND] no certificate")
        self._authorities.append(pem)

    def set_default_verify_paths(self) -> None:
        """The host always trusts the system's roots."""

    def set_ciphers(self, ciphers: str) -> None:
        """The host chooses among its own, none of which is weak."""

    set_ecdh_curve = set_ciphers

    def _set_alpn_protocols(self, protocols: bytes) -> None:
        """None is offered, so a client falls back to its default, such as HTTP/1.1."""

    def load_cert_chain(self, *args: object, **options: object) -> NoReturn:
        raise NetworkFeatureError("present a certificate of its own")

    def get_ca_certs(self, *args: object, **options: object) -> NoReturn:
        raise NetworkFeatureError("list the host's certificate authorities or ciphers")

    cert_store_stats = get_ciphers = get_ca_certs

    def _wrap_socket(
        self, sock: Any, server_side: bool, server_hostname: str | None = None, **_: object
    ) -> tls.Session:
        if server_side or sock._endpoint is None:
            raise NetworkFeatureError("use TLS other than as the client of a TCP connection")
        return tls.SocketSession(self, server_hostname, sock)

    def _wrap_bio(
        self,
        incoming: tls.MemoryBIO,
        outgoing: tls.MemoryBIO,
        server_side: bool,
        server_hostname: str | None = None,
        **_: object,
    ) -> tls.Session:
        if server_side:
            raise NetworkFeatureError("use TLS other than as the client of a TCP connection")
        return tls.BufferSession(self, server_hostname, incoming, outgoing)

    def _handshake(
        self, stream: Stream, server_name: str | None, timeout: float | None
    ) -> tuple[str | None, bytes | None]:
        if self.verify_flags & CHECK_REVOCATION:
            raise NetworkFeatureError("check whether a certificate is revoked")
        authorities = "\n".join(self._authorities) or None
        version, der = stream.start_tls(server_name, bool(self._verify_mode), authorities, timeout)
        if version in _VERSIONS and not stream.http and not self._allows(*_VERSIONS[version]):
            raise SSLError(SSL_ERROR_SSL, f"The host agreed on {version}, which the tool forbids.")
        return version, der

    def _allows(self, number: int, forbidding_option: int) -> bool:
        too_new = 0 < self.maximum_version < number
        return not (number < self.minimum_version or too_new or self.options & forbidding_option)


def _read(path: Any) -> str:
    with open(path, "rb") as file:
        return file.read().decode("ascii", "ignore")
