"""The programs that package.json names."""

import os
import subprocess
from pathlib import Path

import pytest

NODE = os.environ.get("TOOLCRIB_TEST_NODE") or "node"
MODULES = Path(__file__).parent / "node_modules"
PACKAGES = MODULES / "@modelcontextprotocol"


def node_for(package, least_node):
    """The Node that runs the package in this folder. The test is skipped if there is none."""
    if not package.exists():
        pytest.skip("run: npm --prefix tests/protocol ci")
    if int(subprocess.check_output([NODE, "--version"])[1:].split(b".")[0]) < least_node:
        pytest.skip(f"{package.name} needs Node {least_node}: name one in TOOLCRIB_TEST_NODE")
    return NODE


def program(package, least_node=20):
    """The words that start one of MCP's official programs."""
    return [node_for(PACKAGES / package, least_node), str(PACKAGES / package / "dist/index.js")]
