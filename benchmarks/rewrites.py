"""Rewrites of Python source that leave every answer and every effect as it was."""

import ast

from fault_seeding import is_warning


def rename_locals(source: str) -> str:
    tree = ast.parse(source)
    members = [own for node in tree.body if isinstance(node, ast.ClassDef) for own in node.body]
    for function in tree.body + members:
        if not isinstance(function, ast.FunctionDef):
            continue
        nodes = list(ast.walk(function))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        # These are also spelt where no `Name` stands, and callers know parameters by name.
        for node in nodes:
            own -= {getattr(node, "arg", None), getattr(node, "name", None)}
            if isinstance(node, ast.Global | ast.Nonlocal):
                own -= set(node.names)
        for name in names:
            name.id += "_renamed" if name.id in own else ""
    return ast.unparse(tree)


def reformat_and_comment(source: str) -> str:
    """Other quotes, brackets and line breaks, and other comments in place of the author's."""
    statements = map(ast.unparse, ast.parse(source).body)
    return "".join(f"# Part {number}.\n{text}\n\n" for number, text in enumerate(statements))


def reorder_functions(source: str) -> str:
    """Reverses each run of adjacent functions, so that all are still defined when needed."""
    tree = ast.parse(source)
    body: list[ast.stmt] = []
    run_start = 0
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            body.insert(run_start, statement)
        else:
            body.append(statement)
            run_start = len(body)
    tree.body = body
    return ast.unparse(tree)


def reword_messages(source: str) -> str:
    tree = ast.parse(source)
    for call in ast.walk(tree):
        if not isinstance(call, ast.Call):
            continue
        is_error = ast.unparse(call.func).endswith("ToolError") and len(call.args) > 1
        if is_error or is_warning(call):
            place = 1 if is_error else 0
            call.args[place] = ast.BinOp(ast.Constant("Please note: "), ast.Add(), call.args[place])
    return ast.unparse(tree)


def reorder_request_fields(source: str) -> str:
    """Reverses the headers, query or JSON body that a call spells out. A server reads the same."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        match node:
            case ast.keyword("headers" | "params" | "json", ast.Dict(keys, values)) if all(keys):
                keys.reverse()
                values.reverse()
    return ast.unparse(tree)


def rewritten(source: str) -> str:
    """All of them at once, so that one comparison hears an alarm that any would raise."""
    for rewrite in (rename_locals, reorder_functions, reword_messages, reorder_request_fields):
        source = rewrite(source)
    return reformat_and_comment(source)
