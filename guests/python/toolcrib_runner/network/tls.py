"""The TLS sessions behind `ssl.SSLSocket` and `ssl.SSLObject`. Their bytes stay plain here."""

import _socket
import os
import weakref
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from toolcrib_runner.network import endpoints
from toolcrib_runner.network.errors import (
    SSL_ERROR_SSL,
    SSL_ERROR_WANT_READ,
    SSLEOFError,
    SSLError,
    SSLWantReadError,
)
from toolcrib_runner.network.streams import Stream, settle
from toolcrib_runner.unavailable import NetworkFeatureError

_SHOW_CERTIFICATE = "see the server's certificate on a `net` grant"


def _want_read() -> SSLError:
    return SSLWantReadError(SSL_ERROR_WANT_READ, "The operation did not complete (read)")


class MemoryBIO:
    def __init__(self) -> None:
        self._data = bytearray()
        self._ended = False

    @property
    def pending(self) -> int:
        return len(self._data)

    @property
    def eof(self) -> bool:
        return self._ended and not self._data

    def read(self, size: int = -1, /) -> bytes:
        data = bytes(self._data if size < 0 else self._data[:size])
        del self._data[: len(data)]
        return data

    def write(self, data: Any, /) -> int:
        if self._ended:
            raise SSLError(SSL_ERROR_SSL, "cannot write() after write_eof()")
        view = memoryview(data).cast("B")
        self._data += view
        return len(view)

    def write_eof(self) -> None:
        self._ended = True


class _UnseenCertificate(Mapping[str, object]):
    """asyncio asks for the certificate of every connection, so only reading it may fail."""

    def __getitem__(self, key: str) -> NoReturn:
        raise NetworkFeatureError(_SHOW_CERTIFICATE)

    def __iter__(self) -> Iterator[str]:
        raise NetworkFeatureError(_SHOW_CERTIFICATE)

    def __len__(self) -> int:
        raise NetworkFeatureError(_SHOW_CERTIFICATE)


class Session:
    server_side = session_reused = False
    session = None

    def __init__(self, context: Any, server_hostname: str | None) -> None:
        self.context = context
        self.server_hostname = server_hostname
        self._stream: Stream | None = None
        self._version: str | None = None
        self._certificate: bytes | None = None

    def _start(self, stream: Stream, timeout: float | None) -> None:
        agreed = self.context._handshake(stream, self.server_hostname, timeout)
        self._version, self._certificate = agreed
        self._stream = stream

    def _receive(self, size: int) -> bytes:
        raise NotImplementedError

    def read(self, size: int = 1024, buffer: Any = None) -> bytes | int:
        if buffer is None:
            return self._receive(size)
        view = memoryview(buffer).cast("B")
        data = self._receive(size if 0 < size < len(view) else len(view))
        view[: len(data)] = data
        return len(data)

    def getpeercert(self, binary_form: bool = False) -> object:
        if self._stream is None:
            raise ValueError("handshake not done yet")
        if self._certificate is None:
            if binary_form:
                raise NetworkFeatureError(_SHOW_CERTIFICATE)
            return _UnseenCertificate()
        if binary_form:
            return self._certificate
        from toolcrib_runner.network.certificates import describe

        return describe(self._certificate) if self.context.verify_mode else {}

    def version(self) -> str | None:
        return self._version

    def cipher(self) -> None:
        """The host does not tell, and offers no compression and no protocol to select."""

    compression = selected_alpn_protocol = shared_ciphers = cipher

    def get_channel_binding(self, *_: object) -> NoReturn:
        raise NetworkFeatureError("see a TLS connection's keys or its chain of certificates")

    get_verified_chain = get_unverified_chain = get_channel_binding


class SocketSession(Session):
    def __init__(self, context: Any, server_hostname: str | None, sock: Any) -> None:
        super().__init__(context, server_hostname)
        self._endpoint: endpoints.Endpoint = sock._endpoint
        self._owner = weakref.ref(sock)

    def do_handshake(self) -> None:
        if self._stream is None:
            self._start(self._endpoint.connected(), self._endpoint.gettimeout() or None)

    def _receive(self, size: int) -> bytes:
        self.do_handshake()
        try:
            return self._endpoint.recv(size)
        except BlockingIOError:
            raise _want_read() from None

    def write(self, data: Any) -> int:
        self.do_handshake()
        return self._endpoint.send(data)

    def pending(self) -> int:
        return len(self._endpoint.connected().received)

    def shutdown(self) -> Any:
        """The host cannot go back to plain text, so nothing more can be sent."""
        self._endpoint.shutdown(_socket.SHUT_WR)
        return self._owner()


class BufferSession(Session):
    """Finds its connection by sending a token, which that connection's socket sends back."""

    def __init__(
        self, context: Any, server_hostname: str | None, incoming: MemoryBIO, outgoing: MemoryBIO
    ) -> None:
        super().__init__(context, server_hostname)
        self._incoming = incoming
        self._outgoing = outgoing
        self._token = b""
        self._failure: OSError | None = None
        self._ready = False

    def do_handshake(self) -> None:
        if self._ready:
            return
        if not self._token:
            self._token = os.urandom(32)
            endpoints.handshakes[self._token] = self._on_token
            self._outgoing.write(self._token)
        if self._failure is not None:
            raise self._failure
        if self._incoming.pending < len(self._token):
            if self._incoming._ended:
                raise SSLEOFError(SSL_ERROR_SSL, "EOF occurred in violation of protocol")
            raise _want_read()
        if self._incoming.read(len(self._token)) != self._token or self._stream is None:
            raise SSLError(SSL_ERROR_SSL, "The server sent data before the TLS handshake.")
        self._ready = True

    def _on_token(self, stream: Stream) -> None:
        try:
            self._start(stream, None)
        except OSError as error:
            self._failure = error
            settle(stream)
        stream.received += self._token

    def _receive(self, size: int) -> bytes:
        self.do_handshake()
        if not self._incoming.pending and not self._incoming.eof:
            raise _want_read()
        return self._incoming.read(size)

    def write(self, data: Any) -> int:
        self.do_handshake()
        return self._outgoing.write(data)

    def pending(self) -> int:
        return self._incoming.pending if self._ready else 0

    def shutdown(self) -> None:
        """The host says goodbye when the socket is closed."""
