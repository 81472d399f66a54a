"""What an unhandled exception becomes."""

import pytest


def test_traceback_has_only_the_tools_frames(host):
    host.write({"part.py": "def divide():\n    return 1 / 0\n"})
    error = host.body("import part; part.divide()")["error"]
    assert error["message"] == "ZeroDivisionError: division by zero"
    assert (error["file"], error["line"], error["raised"]) == ("part.py", 2, False)
    frames = [line.strip() for line in error["traceback"].splitlines() if "File" in line]
    assert frames == [
        'File "implementation.py", line 3, in tool',
        'File "part.py", line 2, in divide',
    ]
    assert "return 1 / 0" in error["traceback"]


def test_syntax_error_names_its_line(host):
    error = host.call("x = 1\ndef tool(:\n")["error"]
    assert (error["file"], error["line"]) == ("implementation.py", 2)
    assert str(host.root) not in error["traceback"] + error["message"]


def test_report_survives_shadowed_standard_modules(host):
    host.write({"traceback.py": "", "token.py": "", "enum.py": ""})
    error = host.body("import traceback, token; raise KeyError('k')")["error"]
    assert error["traceback"].endswith("KeyError: 'k'\n")


def test_tool_error_keeps_its_fields(host):
    error = host.body(
        "raise toolcrib.ToolError('OUT_OF_RANGE', 'Too big.', parameter='n', details={'s': {1}})"
    )["error"]
    wanted = {"code": "OUT_OF_RANGE", "message": "Too big.", "parameter": "n", "raised": True}
    assert error.items() >= {**wanted, "details": {"s": [1]}}.items()


@pytest.mark.parametrize(
    ("statements", "code", "words"),
    [
        ("raise toolcrib.ToolError('Just words.')", "EXECUTION_FAILED", "Just words."),
        ("raise MemoryError", "OUT_OF_MEMORY", "out of memory"),
        ("tool()", "EXECUTION_FAILED", "recursed too deeply"),
        ("import sys; sys.exit(3)", "EXECUTION_FAILED", "sys.exit(3)"),
        ("import absent_package", "EXECUTION_FAILED", "dependencies: [absent_package]"),
        ("raise ModuleNotFoundError(name='bs4')", "EXECUTION_FAILED", "[beautifulsoup4]"),
        ("raise ValueError('\\ud800')", "EXECUTION_FAILED", "ValueError: ?"),
        ("raise ValueError from PermissionError(13, 'No', '/x')", "PERMISSION_DENIED", "/x"),
        ("raise ExceptionGroup('g', [PermissionError('deep')])", "PERMISSION_DENIED", "deep"),
    ],
)
def test_codes(host, statements, code, words):
    error = host.body(statements)["error"]
    assert error["code"] == code
    assert words in error["message"] + error.get("suggestion", "")


def test_missing_function_is_named(host):
    assert "no function named tool" in host.call("x = 1")["error"]["message"]


def test_an_import_that_a_library_only_tried_is_not_blamed(host):
    statements = "import sys, zoneinfo; sys.modules['tzdata'] = None; zoneinfo.ZoneInfo('No/Where')"
    assert host.body(statements)["error"]["message"] == "No time zone found with key No/Where."
