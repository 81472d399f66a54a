"""What the `preload` job knows of some widely used packages."""

from __future__ import annotations

import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _reseed(mtrand: Any) -> None:
    mtrand.seed()


def _read_year(parser: Any) -> None:
    parser.DEFAULTPARSER.info = parser.parserinfo()


# Modules that take a reading when they are imported, each with what takes it again for a call.
EXCUSED: dict[str, Callable[[Any], None]] = {
    "numpy.random.mtrand": _reseed,
    "dateutil.parser._parser": _read_year,
    # It only formats fixed dates, to learn the names of the months.
    "pandas._libs.tslibs.strptime": lambda _: None,
}


def _render(jinja2: Any) -> None:
    source = "a {{ b|upper }}{% for c in d %}{% if c %} {{ loop.index }}{% endif %}{% endfor %}"
    jinja2.Template(source).render(b="e", d=["f"])


def _parse(bs4: Any) -> None:
    for link in bs4.BeautifulSoup('<p><a href="b">c</a></p>', "html.parser").find_all("a"):
        link.get_text()


class _Answering:
    """Stands in for a connection to a server."""

    def makefile(self, _mode: str) -> io.BytesIO:
        head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n"
        return io.BytesIO(head + b"{}")

    def __getattr__(self, _name: str) -> Callable[..., None]:
        return lambda *_: None


def _fetch(requests: Any) -> None:
    connection: Any = sys.modules["urllib3.util.connection"]
    connect = connection.create_connection
    connection.create_connection = lambda *_, **__: _Answering()
    try:
        with requests.Session() as session:
            session.trust_env = False
            session.get("http://localhost/", timeout=1).json()
    finally:
        connection.create_connection = connect


def _group(pandas: Any) -> None:
    pandas.DataFrame([{"a": "b", "c": 1}]).groupby("a")["c"].sum().to_dict()


# The first uses compile patterns and let the interpreter specialise code, which changes no answer.
_FIRST_USES: dict[str, Callable[[Any], None]] = {
    "jinja2": _render,
    "bs4": _parse,
    "requests": _fetch,
    "pandas": _group,
}
_REHEARSALS = 12

# Those of the excused modules that were imported ahead of the call.
_stale: list[str] = []


def use(times: int) -> None:
    """Makes a first use of each package that is imported."""
    for name, first_use in _FIRST_USES.items():
        if name in sys.modules:
            try:
                for _ in range(times):
                    first_use(sys.modules[name])
            except Exception:
                # Another version may not have these names, and then has a slower first use.
                continue


def rehearse() -> None:
    _stale.extend(name for name in EXCUSED if name in sys.modules)
    use(_REHEARSALS)


def refresh() -> None:
    while _stale:
        name = _stale.pop()
        EXCUSED[name](sys.modules[name])
