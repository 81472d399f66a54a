"""Puts a call's arguments where a definition has placeholders for them."""

import json
import os
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

import toolcrib

PLACEHOLDER = re.compile(
    r"\$\{([A-Za-z_][\w.-]*)(?::-([^}]*))?\}|\{\{\s*([A-Za-z_][\w.-]*)(?::-([^}]*?))?\s*\}\}"
)

# Takes a value, its name, and the text before it. Gives what goes in its place.
Encode = Callable[[Any, str, str], str]


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def unpacked(definition: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The arguments, with those that the flexible one holds. A declared one must come by itself."""
    options = definition["options"]
    packed = given.get(options["flexibleArg"])
    if isinstance(packed, str) and packed.lstrip().startswith("{"):
        try:
            packed = json.loads(packed)
        except ValueError as error:
            name = options["flexibleArg"]
            message = f"{name} is not valid JSON: {error}"
            raise toolcrib.ToolError("INVALID_INPUT", message, parameter=name) from None
    more = packed if isinstance(packed, dict) else {}
    for name in options["blockedProperties"]:
        if name in given or name in more:
            raise toolcrib.ToolError("INVALID_INPUT", f"{name} is blocked", parameter=name)
    for name in more.keys() - given.keys():
        if name in definition["parameters"]:
            message = f"{name} has to be an argument of its own"
            raise toolcrib.ToolError("INVALID_INPUT", message, parameter=name)
    return more | given


def predefined() -> dict[str, str]:
    now = datetime.now()
    date, time = now.strftime("%Y-%m-%d"), now.strftime("%H:%M:%S")
    seconds = str(int(now.timestamp()))
    project = os.environ["PROJECT"]
    places = {"TEMP_DIR": os.environ["TMPDIR"], "ROOT_PATH": project, "PWD": project}
    return places | {"DATE": date, "TIME": time, "DATETIME": f"{date} {time}", "TIMESTAMP": seconds}


class Values:
    """What a tool's placeholders stand for. A parameter that was not given is None."""

    def __init__(
        self, definition: dict[str, Any], given: dict[str, Any], secrets: Mapping[str, str]
    ) -> None:
        self.arguments = unpacked(definition, given)
        names = [*definition["parameters"], *definition["undeclared"]]
        self.known = {name: self.arguments.get(name) for name in names}
        at_call = definition["at_call"]
        self.known |= {name: value for name, value in predefined().items() if name in at_call}
        self.known |= secrets
        self.not_text = definition["not_text"]

    def _read(self, found: re.Match[str]) -> tuple[str, Any]:
        name, default = (found[1], found[2]) if found[1] else (found[3], found[4])
        value = self.known.get(name)
        if default is None or value not in (None, ""):
            return name, value
        try:
            return name, json.loads(default) if name in self.not_text else default
        except ValueError:
            return name, default

    def whole(self, text: str) -> tuple[bool, Any]:
        """Whether the text is one known placeholder and no more, and if so its value."""
        found = PLACEHOLDER.fullmatch(text)
        name, value = self._read(found) if found else ("", None)
        return name in self.known, value

    def fill(self, text: str, encode: Encode = lambda value, *_: as_text(value)) -> str:
        """In one pass, so that a value which looks like a placeholder stays a value."""

        def replace(found: re.Match[str]) -> str:
            name, value = self._read(found)
            return encode(value, name, text[: found.start()]) if name in self.known else found[0]

        return PLACEHOLDER.sub(replace, text)
