"""Tools that import packages, each with its inputs and the answers that it must give."""

import importlib.metadata
from collections.abc import Callable
from dataclasses import dataclass

from client import Client
from library import Spec
from timing import Side

TEMPLATE = """\
import jinja2

LETTER = "Dear {{ name | title }},{% for item in items %} {{ loop.index }}. {{ item }}{% endfor %}"


def render_letter(name: str, items: list[str]) -> dict[str, str]:
    return {"text": jinja2.Template(LETTER).render(name=name, items=items)}
"""
REQUEST = """\
import requests


def NAME(number: int) -> dict[str, int]:
    response = requests.get(f"http://HOST/tickets/{number}", timeout=30)
    response.raise_for_status()
    return {"number": response.json()["number"]}
"""
LINKS = """\
from bs4 import BeautifulSoup


def page_links(html: str) -> dict[str, list[str]]:
    return {"links": [link["href"] for link in BeautifulSoup(html, "html.parser").find_all("a")]}
"""
GROUPS = """\
import pandas


def sales_by_city(rows: list[dict]) -> dict[str, int]:
    return pandas.DataFrame(rows).groupby("city")["amount"].sum().to_dict()
"""
CITIES = ("Lima", "Oslo", "Pune", "Riga")


@dataclass(frozen=True)
class RealTool:
    work: str
    spec: Spec
    arguments: Callable[[int], dict[str, object]]
    answer: Side

    def on_toolcrib(self, client: Client) -> Side:
        return lambda turn: client.call(self.spec["name"], self.arguments(turn))["result"]

    def on_sdk(self, client: Client) -> Side:
        return lambda turn: client.call(self.spec["name"], self.arguments(turn))


def pinned(package: str) -> list[str]:
    """The version that the baseline imports."""
    return [f"{package}=={importlib.metadata.version(package)}"]


def spec(name: str, code: str, parameters: dict[str, str], **more: object) -> Spec:
    return {
        "name": name,
        "description": f"The benchmarks' {name} tool, of no other use.",
        "parameters": {
            key: {"type": kind, "required": True, "description": f"The {key} to work on."}
            for key, kind in parameters.items()
        },
        "code": code,
        **more,
    }


def template() -> RealTool:
    parameters = {"name": "string", "items": "array"}
    return RealTool(
        "Render a small jinja2 template",
        spec("render_letter", TEMPLATE, parameters, dependencies=pinned("jinja2")),
        lambda turn: {"name": f"guest {turn}", "items": ["tea", "jam"]},
        lambda turn: {"text": f"Dear Guest {turn}, 1. tea 2. jam"},
    )


def request_spec(name: str, host: str) -> Spec:
    examples = [
        {
            "args": {"number": number},
            "http": [{"url": f"http://{host}/tickets/{number}", "body": {"number": number}}],
            "result": {"number": number},
        }
        for number in range(1, 6)
    ]
    code = REQUEST.replace("NAME", name).replace("HOST", host)
    more = {"dependencies": pinned("requests"), "permissions": {"net": [host]}}
    return spec(name, code, {"number": "integer"}, examples=examples, **more)


def request(host: str) -> RealTool:
    return RealTool(
        "One `requests.get` on loopback",
        request_spec("fetch_ticket", host),
        lambda turn: {"number": turn},
        lambda turn: {"number": turn},
    )


def links() -> RealTool:
    def addresses(turn: int) -> list[str]:
        return [f"/pages/{turn}/{number}" for number in range(20)]

    def page(turn: int) -> str:
        return "".join(f'<li><a href="{address}">A page</a></li>' for address in addresses(turn))

    return RealTool(
        "Parse 20 links with beautifulsoup4",
        spec("page_links", LINKS, {"html": "string"}, dependencies=pinned("beautifulsoup4")),
        lambda turn: {"html": f"<ul>{page(turn)}</ul>"},
        lambda turn: {"links": addresses(turn)},
    )


def groups() -> RealTool:
    def rows(turn: int) -> list[dict[str, object]]:
        return [{"city": city, "amount": turn + n} for n in range(50) for city in CITIES]

    native = {"implementation": "native-python", "permissions": {"native": True}}
    return RealTool(
        "Group 200 rows with pandas, native",
        spec("sales_by_city", GROUPS, {"rows": "array"}, dependencies=pinned("pandas"), **native),
        lambda turn: {"rows": rows(turn)},
        lambda turn: dict.fromkeys(CITIES, sum(range(turn, turn + 50))),
    )
