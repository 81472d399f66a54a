"""`toolcrib.http`: HTTP requests, which the host makes for the tool."""

from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable, Iterator, Mapping
from json import loads
from typing import Any
from urllib.parse import urlencode, urlsplit

from toolcrib import _host, _wire
from toolcrib._errors import ToolError

# The host makes the connection and frames the body, so it writes these itself.
_FRAMING = frozenset({"connection", "content-length", "host", "transfer-encoding"})


class Headers(Mapping[str, str]):
    """Header names match in any case. `pairs` keeps repeated headers apart."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.pairs = [(name, value) for name, value in pairs]

    def __getitem__(self, name: str) -> str:
        values = [value for key, value in self.pairs if key.lower() == name.lower()]
        if not values:
            raise KeyError(name)
        return ", ".join(values)

    def __iter__(self) -> Iterator[str]:
        return iter({name.lower(): None for name, _ in self.pairs})

    def __len__(self) -> int:
        return len({name.lower() for name, _ in self.pairs})

    def __repr__(self) -> str:
        return repr(dict(self))


class Response:
    """A whole response, whatever its status."""

    def __init__(self, reply: dict[str, Any]) -> None:
        self.status: int = reply["status"]
        self.status_code = self.status
        self.ok = self.status < 400
        self.reason: str = reply["reason"] or ""
        self.url: str = reply["url"]
        self.headers = Headers(reply["headers"])
        self.content = a2b_base64(reply["body"] or "")

    @property
    def text(self) -> str:
        charset = self.headers.get("content-type", "").lower().partition("charset=")[2]
        label = charset.split(";")[0].strip("\"' ")
        if label not in ("", "utf-8"):
            try:
                # As on the web, where `iso-8859-1` means windows-1252.
                data = b2a_base64(self.content, newline=False).decode()
                return str(_host.ask("decode", data=data, charset=label, fatal=False))
            except ToolError as error:
                if error.code != "INVALID_INPUT":
                    raise
        try:
            return self.content.decode(label or "utf-8", "replace")
        except LookupError:
            return self.content.decode(errors="replace")

    def json(self) -> Any:
        return loads(self.text.removeprefix("\ufeff"))

    def raise_for_status(self) -> None:
        if not self.ok:
            raise ToolError(
                "BACKEND_CONNECTION_FAILED",
                f"{self.url} answered {self.status} {self.reason}".rstrip(),
                details={"status": self.status},
            )

    def __repr__(self) -> str:
        return f"<Response {self.status} from {self.url}>"


def request(
    method: str,
    url: str,
    *,
    params: Mapping[str, object] | None = None,
    headers: Mapping[str, str] | None = None,
    json: object = None,
    data: Mapping[str, object] | str | bytes | None = None,
    timeout: float | None = None,
    follow_redirects: bool = True,
) -> Response:
    """Sends `json` as JSON, a mapping in `data` as a form, and other `data` as it is."""
    if json is not None and data is not None:
        raise ValueError("Give json or data, not both.")
    if params:
        parts = urlsplit(url)
        url = parts._replace(query="&".join(filter(None, (parts.query, _form(params))))).geturl()
    sent = Headers((headers or {}).items())
    content_type = None
    if json is not None:
        data, content_type = _wire.dumps(json, "json"), "application/json"
    elif isinstance(data, Mapping):
        data, content_type = _form(data), "application/x-www-form-urlencoded"
    if content_type and "content-type" not in sent:
        sent.pairs.append(("Content-Type", content_type))
    return exchange(method, url, sent.pairs, data, timeout, follow_redirects)


def get(url: str, **options: Any) -> Response:
    return request("GET", url, **options)


def post(url: str, **options: Any) -> Response:
    return request("POST", url, **options)


def put(url: str, **options: Any) -> Response:
    return request("PUT", url, **options)


def patch(url: str, **options: Any) -> Response:
    return request("PATCH", url, **options)


def delete(url: str, **options: Any) -> Response:
    return request("DELETE", url, **options)


def exchange(
    method: str,
    url: str,
    headers: Iterable[tuple[object, object]],
    body: object,
    timeout: object,
    follow_redirects: bool,
) -> Response:
    """Sends headers as pairs, and takes bodies and timeouts in their loose forms."""
    pairs = [(_text(name), _text(value)) for name, value in headers]
    reply = _host.ask(
        "http",
        method=method.upper(),
        url=url,
        headers=[pair for pair in pairs if pair[0].lower() not in _FRAMING],
        body=None if body is None else b2a_base64(_bytes(body), newline=False).decode(),
        timeout_s=timeout if isinstance(timeout, int | float) else None,
        follow_redirects=follow_redirects,
    )
    return Response(reply)


def _form(fields: Mapping[str, object]) -> str:
    return urlencode({k: v for k, v in dict(fields).items() if v is not None}, doseq=True)


def _text(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def _bytes(body: Any) -> bytes:
    if isinstance(body, str):
        return body.encode()
    if isinstance(body, bytes | bytearray | memoryview):
        return bytes(body)
    if hasattr(body, "read"):
        return _bytes(body.read())
    return b"".join(map(_bytes, body))
