"""Runs an agent's code, and answers with its last expression, or else its variable `result`."""

import ast
from collections.abc import Coroutine, Iterator
from types import CodeType

import toolcrib

FILE = "/tool/script.py"
MAIN = "<script>"


def top_level_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield child
            yield from top_level_nodes(child)


def awaits(node: ast.AST) -> bool:
    if isinstance(node, ast.comprehension):
        return bool(node.is_async)
    return isinstance(node, ast.Await | ast.AsyncFor | ast.AsyncWith)


class ModuleImports(ast.NodeTransformer):
    """Hands to `exec` the imports that only a module may have."""

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        if node.names[0].name != "*" and node.module != "__future__":
            return node
        [call] = ast.parse(f"exec({ast.unparse(node)!r}, globals())").body
        return ast.increment_lineno(call, node.lineno - 1)


def as_function(tree: ast.Module) -> ast.Module:
    """Wraps the code in a function, so that it can return. Its names stay global."""
    nodes = list(top_level_nodes(tree))
    body = ModuleImports().visit(tree).body
    if isinstance(last := body[-1], ast.Expr):
        body[-1] = ast.copy_location(ast.Return(last.value), last)
    kind = ast.AsyncFunctionDef if any(map(awaits, nodes)) else ast.FunctionDef
    main = kind(MAIN, ast.arguments(), body, lineno=1, col_offset=0)
    call = ast.Expr(ast.Call(ast.Name(MAIN, ast.Load())))
    module = ast.fix_missing_locations(ast.Module([main, call]))
    [code] = (each for each in compile(module, FILE, "exec").co_consts if type(each) is CodeType)
    if names := sorted({*code.co_varnames, *code.co_cellvars}):
        main.body.insert(0, ast.Global(names))
    for node in nodes:
        # A global name may be annotated only as `(name): type`.
        if isinstance(node, ast.AnnAssign):
            node.simple = 0
    return ast.fix_missing_locations(module)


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
    if any(isinstance(node, ast.Return) for node in top_level_nodes(tree)):
        tree = as_function(tree)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    evaluate(tree, names)
    value = evaluate(ast.Expression(last.value), names) if isinstance(last, ast.Expr) else None
    return names.get("result") if value is None else value
