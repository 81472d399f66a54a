"""Starts the official Python SDK on the code of the same specs that Toolcrib is given."""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from library import Spec
from options import Options

SDK = "The official Python SDK"


def sdk_command(options: Options, specs: Iterable[Spec]) -> list[str]:
    """The SDK makes its schemas from annotations, so each spec's function needs them."""
    folder = Path(tempfile.mkdtemp(prefix="sdk-", dir=options.scratch))
    command = [sys.executable, str(Path(__file__).with_name("sdk_server.py"))]
    for spec in specs:
        path = folder / f"{spec['name']}.py"
        path.write_text(spec["code"], "utf-8")
        command.append(str(path))
    return command
