"""Runs snippets and says what each gave. The sandbox and the real Python both run this file."""

import ast
import importlib
import json
import os
import sys
import tempfile


def value(snippet):
    """The value of the last statement. The standard modules that it names are imported for it."""
    tree = ast.parse(snippet)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    scope = {name: importlib.import_module(name) for name in names & sys.stdlib_module_names}
    last = ast.Expression(tree.body.pop().value)
    exec(compile(tree, "<snippet>", "exec"), scope)
    return eval(compile(last, "<snippet>", "eval"), scope)


def answer(snippet):
    os.chdir(tempfile.mkdtemp())
    try:
        return ascii(value(snippet))
    except Exception as error:
        # The sandbox's refusals are subclasses of what code expects to catch.
        kinds = (kind for kind in type(error).__mro__ if "toolcrib" not in kind.__module__)
        return f"raises {next(kinds).__name__}"


def subject(snippets, catch):
    return [answer(snippet) if catch else ascii(value(snippet)) for snippet in snippets]


if __name__ == "__main__":
    os.umask(0o022)
    json.dump(subject(json.load(sys.stdin), catch=True), sys.stdout)
