"""Short ways to write the tools of these tests."""

import json

import pytest
from runtimes.specs import spec

both_pythons = pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)


def idle_unless_told(runtime, code, **fields):
    """A tool whose example gives it no text, for which its code must do nothing and return that."""
    return spec(runtime, code, examples=[{"args": {}, "result": ""}], **fields)


def said(value):
    """All the text in a result, an error or a proposal."""
    return json.dumps(value, ensure_ascii=False)
