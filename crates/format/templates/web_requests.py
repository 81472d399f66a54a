"""Makes the requests of an `http` tool. Each argument is encoded for the place that it lands in."""

import html
import json
import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, urlencode

import toolcrib
from placeholders import PLACEHOLDER, Encode, Values, as_text

ABSENT = object()


@dataclass
class Given:
    """An argument's value within a template. It is never searched for placeholders."""

    value: Any


def refuse(name: str, why: str) -> toolcrib.ToolError:
    return toolcrib.ToolError("INVALID_INPUT", f"{name} {why}", parameter=name)


def in_url(value: Any, name: str, before: str) -> str:
    text = as_text(value)
    if not before:
        # It is the address itself, which the tool's permissions hold to its hosts.
        return text
    if text in (".", "..") and "?" not in before:
        raise refuse(name, "would lead to another path")
    return quote(text, safe="")


def in_header(value: Any, name: str, _before: str) -> str:
    if re.search(r"[\x00-\x1f\x7f]", as_text(value)):
        raise refuse(
            name, "goes into a header, which cannot hold a line break or control character"
        )
    return as_text(value)


def in_json(value: Any, _name: str, before: str) -> str:
    within_string = re.sub(r"\\.", "", before).count('"') % 2 == 1
    return json.dumps(as_text(value))[1:-1] if within_string else json.dumps(value)


def structure(template: Any, values: Values) -> Any:
    """A field that is one placeholder keeps its argument's type, and is left out with it."""
    if isinstance(template, Given):
        return template.value
    if isinstance(template, dict):
        fields = {key: structure(item, values) for key, item in template.items()}
        return {key: item for key, item in fields.items() if item is not ABSENT}
    if isinstance(template, list):
        items = [structure(item, values) for item in template]
        return [item for item in items if item is not ABSENT]
    if not isinstance(template, str):
        return template
    is_whole, value = values.whole(template)
    if is_whole:
        return ABSENT if value is None else value
    return values.fill(template)


def form(template: dict[str, Any], values: Values) -> str:
    fields = structure(template, values).items()
    pairs = [(key, item if isinstance(item, list) else [item]) for key, item in fields]
    return urlencode([(key, as_text(item)) for key, items in pairs for item in items])


def body_of(template: Any, kind: str, values: Values) -> tuple[str, str]:
    """The body, and its content type."""
    if isinstance(template, dict) and "x-www-form-urlencoded" in kind:
        return form(template, values), kind
    if not isinstance(template, str):
        return json.dumps(structure(template, values)), kind or "application/json"
    is_whole, value = values.whole(template)
    if is_whole:
        return as_text(value), kind or "text/plain"
    if not kind:
        opens = values.fill(template, lambda *_: "").lstrip()[:1]
        kind = "application/json" if opens in ("{", "[") else "text/plain"
    encoders: dict[str, Encode] = {
        "json": in_json,
        "urlencoded": lambda value, *_: quote_plus(as_text(value)),
        "ml": lambda value, *_: html.escape(as_text(value)),
        "": lambda value, *_: as_text(value),
    }
    return values.fill(template, next(own for word, own in encoders.items() if word in kind)), kind


def unplaced_arguments(definition: dict[str, Any], values: Values) -> dict[str, Any]:
    """Those that no placeholder takes. They go into the query of a GET, and else into the body."""
    written = PLACEHOLDER.finditer(json.dumps(definition["requests"]))
    placed = {found[1] or found[3] for found in written} | {definition["options"]["flexibleArg"]}
    given = values.arguments.items()
    return {name: value for name, value in given if name not in placed and value is not None}


def prepare(request: dict[str, Any], values: Values, unplaced: dict[str, Any]) -> dict[str, Any]:
    url = values.fill(request["url"], in_url)
    taken = {*request["query"], *dict(parse_qsl(url.partition("?")[2], keep_blank_values=True))}
    body = request["body"]
    extra = {name: Given(value) for name, value in unplaced.items() if name not in taken}
    if request["method"] == "GET":
        query = form(request["query"] | extra, values)
    else:
        query = form(request["query"], values)
        if extra and isinstance(body, dict | None):
            body = extra | (body or {})
    if query:
        url += ("&" if "?" in url else "?") + query
    headers = {
        name.lower(): values.fill(value, in_header)
        for name, value in request["headers"].items()
        if structure(value, values) is not ABSENT
    }
    data = None
    if body is not None:
        kind = headers.get("content-type", "")
        text, headers["content-type"] = body_of(body, kind, values)
        data = text.encode()
    return {"method": request["method"], "url": url, "headers": headers, "data": data}


def perform(definition: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    secrets = {name: os.environ[name] for name in definition["secrets"]}
    values = Values(definition, arguments, secrets)
    unplaced = unplaced_arguments(definition, values)
    responses = []
    for request in [prepare(request, values, unplaced) for request in definition["requests"]]:
        response = toolcrib.http.request(request.pop("method"), request.pop("url"), **request)
        try:
            body = response.json()
        except (ValueError, toolcrib.ToolError):
            body = response.text
        responses.append({"status": response.status, "body": body})
    answer = {"responses": responses}
    for each in responses:
        if each["status"] >= 400:
            message = f"the server answered {each['status']}: {as_text(each['body'])[:300]}"
            raise toolcrib.ToolError("EXECUTION_FAILED", message, details=answer)
    return answer
