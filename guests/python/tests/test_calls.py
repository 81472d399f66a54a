"""Loading and calling a tool."""

import pytest


def test_arguments_are_keywords(host):
    outcome = host.call("def tool(a, b=2): return [a, b]", args={"a": "é"})
    assert outcome == {"ok": ["é", 2]}


def test_positional_only_parameters_are_filled_by_name(host):
    outcome = host.call("def tool(a, b=2, /, c=3): return [a, b, c]", args={"c": 0, "a": 1})
    assert outcome == {"ok": [1, 2, 0]}


def test_async_tool_is_awaited(host):
    source = """
        import asyncio
        async def tool():
            return await asyncio.gather(asyncio.sleep(0.01, "a"), asyncio.to_thread(str, 1))
    """
    assert host.call(source) == {"ok": ["a", "1"]}


def test_prints_go_to_the_logs_and_input_is_empty(host):
    outcome = host.body("""
        import os, sys
        os.write(1, b"raw ")
        print("no newline", end="")
        return sys.stdin.read()
    """)
    assert outcome == {"ok": ""}
    assert host.logs == "raw no newline"


def test_closing_stdout_keeps_the_result(host):
    assert host.body("import sys; sys.stdout.close(); return 1") == {"ok": 1}


def test_module_sees_its_name_folder_and_environment(host):
    outcome = host.body(
        "import os; return [__name__, __file__, os.getcwd(), os.environ['KEY']]", env={"KEY": "v"}
    )
    path = f"{host.root}/implementation.py"
    assert outcome["ok"] == ["implementation", path, str(host.scratch), "v"]


@pytest.mark.parametrize("name", ["app", "runner", "jobs", "tests", "json", "socket", "traceback"])
def test_sibling_module_wins(host, name):
    host.write({f"{name}.py": "MINE = True"})
    assert host.body(f"import {name}; return {name}.MINE") == {"ok": True}


def test_sibling_wins_over_a_module_that_the_runner_has_loaded(host):
    host.write({"ast.py": "MINE = True"})
    assert host.body("import ast; return ast.MINE", coverage=True)["ok"] is True


def test_packages_and_extra_paths_import(host, tmp_path):
    (tmp_path / "extra.py").write_text("B = 2")
    host.write({"pack/__init__.py": "from .part import A", "pack/part.py": "A = 1"})
    outcome = host.body("import pack, extra; return pack.A + extra.B", paths=[str(tmp_path)])
    assert outcome == {"ok": 3}


def test_plain_call_imports_nothing_heavy(host):
    loaded = host.body("import sys; return list(sys.modules)")["ok"]
    assert not {"json", "inspect", "traceback", "asyncio", "dataclasses"} & set(loaded)


def test_load_describes_the_functions_that_exist(host):
    host.write({"implementation.py": "def f(a, /, b=1, *rest, c, **more): pass\ng = 1"})
    assert host.run("load", functions=["f", "g", "h"])["ok"] == {
        "f": {
            "parameters": [
                {"name": "a", "required": True},
                {"name": "b", "required": False},
                {"name": "c", "required": True},
            ],
            "open": True,
            "positional_only": ["a"],
        }
    }


def test_compile_writes_unchecked_bytecode_and_runs_nothing(host):
    host.write({"pack/good.py": "print('ran')", "bad.py": "def ("})
    assert host.run("compile", roots=[str(host.root)]) == {"ok": None}
    [pyc] = host.root.rglob("*.pyc")
    assert pyc.name.startswith("good.")
    assert pyc.read_bytes()[4:8] == b"\1\0\0\0"
    assert host.logs == ""


def test_warming_leaves_nothing_in_the_logs(host):
    assert host.run("warm") == {"ok": None}
    assert host.logs == ""


def test_coverage_counts_module_lines_but_no_docstrings(host):
    source = '''
        """About
        the module."""
        class Thing:
            """About the class."""
        def tool(flag):
            """About the function."""
            if flag:
                return 1
            return 2
    '''
    outcome = host.call(source, args={"flag": False}, coverage=True)
    assert outcome["coverage"] == {
        "implementation.py": {"lines": [3, 5, 7, 8, 9], "hit": [3, 5, 7, 9]}
    }
