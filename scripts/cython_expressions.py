"""Gives expressions of the core a form that costs less once compiled. See cython_source.py."""

import ast

# The attributes and the variables that hold links, and the attributes that hold names or shapes.
_LINKS = ("owner", "load", "source", "user")
_COMPARED = ("op", "shape", "strides")
# The modules whose members are looked up for each use, since tests change them.
_TUNABLE = ("policy",)


def _call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(function), list(arguments), [])


class Cheaper(ast.NodeTransformer):
    """Rewrites an expression to one that means the same, with the calls of `_plumbing.pyx`."""

    def __init__(self, constructed: set[str], cached: set[str]) -> None:
        self.constructed, self.cached = constructed, cached

    def visit_Call(self, call: ast.Call) -> ast.expr:
        self.generic_visit(call)
        name, given = ast.unparse(call.func), call.args
        if call.keywords or any(isinstance(each, ast.Starred) for each in given):
            return call
        if name in self.constructed:
            return _call(f"new_{name}", *given)
        if name in self.cached and len(given) <= 4:
            padding = [ast.Constant(None)] * (4 - len(given))
            return _call(
                "c_recalled", ast.Name(f"c{name}"), ast.Constant(len(given)), *given, *padding
            )
        if name == "link":
            return ast.Call(ast.Attribute(given[0], "_link"), [], [])
        if not given and (name.split(".")[-1] in _LINKS or isinstance(call.func, ast.Subscript)):
            return _call("c_followed", call.func)
        return call

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if ast.unparse(node.value) in _TUNABLE:
            return _call("c_member", node.value, ast.Constant(node.attr))
        return node

    def visit_Compare(self, test: ast.Compare) -> ast.expr:
        self.generic_visit(test)
        sides = [test.left, *test.comparators]
        suits = any(
            isinstance(getattr(each, "value", None), str) or getattr(each, "attr", "") in _COMPARED
            for each in sides
        )
        names = getattr(sides[-1], "elts", [])
        are_names = names and all(isinstance(getattr(e, "value", None), str) for e in names)
        if are_names and isinstance(test.ops[0], ast.In) and isinstance(test.left, ast.Name):
            return ast.BoolOp(ast.Or(), [_call("c_same", test.left, each) for each in names])
        if not suits or len(sides) > 2 or not isinstance(test.ops[0], ast.Eq | ast.NotEq):
            return test
        same = _call("c_same", *sides)
        return same if isinstance(test.ops[0], ast.Eq) else ast.UnaryOp(ast.Not(), same)
