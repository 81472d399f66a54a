"""Turns the host's errors into those that a real socket raises, which libraries know to handle."""

from __future__ import annotations

import errno
import os

from toolcrib._errors import ToolError


class SSLError(OSError):
    library: str | None = None
    reason: str | None = None

    def __str__(self) -> str:
        return self.strerror if isinstance(self.strerror, str) else str(self.args)


class SSLCertVerificationError(SSLError, ValueError):
    verify_code = 1
    verify_message = ""


class SSLEOFError(SSLError):
    pass


class SSLSyscallError(SSLError):
    pass


class SSLWantReadError(SSLError):
    pass


class SSLWantWriteError(SSLError):
    pass


class SSLZeroReturnError(SSLError):
    pass


for _kind in (SSLError, *SSLError.__subclasses__()):
    _kind.__module__ = "ssl"

SSL_ERROR_SSL = 1
SSL_ERROR_WANT_READ = 2

_BROKEN_MIDWAY = ("reset", "closed", "broken pipe")
_UNRESOLVED = ("lookup", "dns", "resolve")


def os_error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def translate(error: ToolError) -> OSError:
    """Gives the exception to raise from `error`, which the call reports if nothing handles it."""
    message = error.message
    words = message.lower()
    if error.code == "TLS_ERROR":
        return _tls_error(message)
    if error.code == "PERMISSION_DENIED":
        return PermissionError(errno.EACCES, message)
    if error.code == "TIMEOUT" or "timed out" in words:
        return TimeoutError(message)
    if "refused" in words:
        return ConnectionRefusedError(errno.ECONNREFUSED, message)
    if any(word in words for word in _UNRESOLVED):
        import _socket

        return _socket.gaierror(_socket.EAI_NONAME, message)
    if any(word in words for word in _BROKEN_MIDWAY):
        return ConnectionResetError(errno.ECONNRESET, message)
    return ConnectionError(errno.EHOSTUNREACH, message)


def _tls_error(message: str) -> SSLError:
    if "certificate" not in message.lower():
        return SSLError(SSL_ERROR_SSL, message)
    error = SSLCertVerificationError(SSL_ERROR_SSL, f"[SSL: CERTIFICATE_VERIFY_FAILED] {message}")
    error.library, error.reason, error.verify_message = "SSL", "CERTIFICATE_VERIFY_FAILED", message
    return error


def failed_to_connect(error: BaseException | None) -> bool:
    """Whether `error` came of a request that never reached its server.

    On a `net` grant the host connects only once it has the request, so such a failure arrives where
    the response is read. A library that tells the two stages apart needs to be told.
    """
    while error is not None:
        cause = error.__cause__ or error.__context__
        if isinstance(cause, ToolError):
            return not isinstance(error, ConnectionResetError | TimeoutError)
        error = cause
    return False
