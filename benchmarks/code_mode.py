"""What a model reads to join and filter three large results: directly, and through `run_code`."""

import json
from collections.abc import Iterator
from typing import Any

from client import Client
from library import Library, Spec
from options import Options
from table import Goal, Row
from timing import expect

Table = list[dict[str, Any]]

# Each tool's count of rows, and its row number `n`.
TABLES = {
    "customers": (1000, "{'id': n, 'name': f'Customer {n}', 'region': f'region {n % 8}'}"),
    "orders": (2000, "{'id': n, 'customer': n * 7 % 1000, 'total': n * 37 % 500}"),
    "shipments": (2000, "{'order': n, 'carrier': f'carrier {n % 3}', 'days_late': n % 11}"),
}
JOIN = """\
customers = toolcrib.call("customers")
names = {row["id"]: row["name"] for row in customers if row["region"] == "region 3"}
late = {row["order"] for row in toolcrib.call("shipments") if row["days_late"] > 7}
[
    [names[row["customer"]], row["total"]]
    for row in toolcrib.call("orders")
    if row["id"] in late and row["customer"] in names
]
"""


def spec(name: str, count: int, row: str) -> Spec:
    return {
        "name": name,
        "description": f"List all of a shop's {name}.",
        "parameters": {},
        "code": f"def {name}():\n    return [{row} for n in range({count})]\n",
    }


class Reader:
    """Sees only the text of answers, as a model does, and counts its bytes."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.bytes_read = 0

    def call(self, name: str, arguments: object) -> Any:
        answer = self.client.request("tools/call", {"name": name, "arguments": arguments})
        text = answer["content"][0]["text"]
        self.bytes_read += len(text.encode())
        return json.loads(text)

    def whole(self, name: str) -> Any:
        cut = self.call(name, {})["cut"]
        text, rest = cut["beginning"], cut["rest"]
        while rest:
            part = self.call(rest["tool"], rest["arguments"])
            text, rest = text + part["text"], part["rest"]
        return json.loads(text)


def joined(customers: Table, orders: Table, shipments: Table) -> list[list[object]]:
    """The late orders of one region."""
    return [
        [customer["name"], order["total"]]
        for order, shipment in zip(orders, shipments, strict=True)
        if (customer := customers[order["customer"]])["region"] == "region 3"
        and shipment["days_late"] > 7
    ]


def measure(options: Options) -> Iterator[Row]:
    library = Library(options)
    for name, (count, row) in TABLES.items():
        library.install(spec(name, count, row))
    with library.serve() as client:
        direct, coding, looking = Reader(client), Reader(client), Reader(client)
        wanted = joined(*map(direct.whole, TABLES))
        expect(bool(wanted), True, "some orders are late")
        expect(coding.call("run_code", {"code": JOIN})["result"], wanted, "the join")
        for name in TABLES:
            looking.call("run_code", {"code": f"toolcrib.call({name!r})[:2]"})
    baseline = ("Direct calls and `get_run`", direct.bytes_read / 1000)
    read = coding.bytes_read + looking.bytes_read + len(JOIN)
    work = "Text for a model to join and filter three large results with `run_code`"
    yield Row(work, read / 1000, "KB", Goal("at most", 0.1), baseline)
