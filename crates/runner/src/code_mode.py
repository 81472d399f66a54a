"""Runs an agent's code, and answers with its last expression, or else its variable `result`."""

import ast
from collections.abc import Coroutine

import toolcrib

FILE = "/tool/script.py"


def returns_at_top_level(node: ast.AST) -> bool:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return False
    return isinstance(node, ast.Return) or any(
        map(returns_at_top_level, ast.iter_child_nodes(node))
    )


def evaluate(tree: ast.Module | ast.Expression, names: dict[str, object]) -> object:
    mode = "eval" if isinstance(tree, ast.Expression) else "exec"
    value = eval(compile(tree, FILE, mode, flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    return run_to_end(value) if isinstance(value, Coroutine) else value


def run_to_end(coroutine: Coroutine[object, object, object]) -> object:
    # Slow to import, and seldom needed.
    import asyncio

    return asyncio.run(coroutine)


def run_code(code: str, language: str) -> object:
    tree = ast.parse(code, FILE)
    names: dict[str, object] = {"__name__": "__main__", "toolcrib": toolcrib}
    if returns_at_top_level(tree):
        main = ast.FunctionDef("main", ast.arguments(), tree.body, lineno=1, col_offset=0)
        tree.body = [main, ast.Expr(ast.Call(ast.Name("main", ast.Load())))]
        ast.fix_missing_locations(tree)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    evaluate(tree, names)
    value = evaluate(ast.Expression(last.value), names) if isinstance(last, ast.Expr) else None
    return names.get("result") if value is None else value
