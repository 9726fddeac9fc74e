"""Gives Cython a copy of each module of the core, with the same lines, and declarations for it.

- An annotation stays only if it names one of `_C_TYPES`, a container or a class of the core. Cython
  would refuse NumPy's integer for an `int`.
- A class with slots and no base becomes a struct, and a plain function a C function.
- What a module imports, its private tables, and its constants that are a `Word`, become C
  variables. So nothing can patch those in the compiled core.
"""

import ast
from collections.abc import Iterator
from importlib.util import resolve_name

# Each alias as an annotation, and in a declaration.
_C_TYPES = {
    "Word": ("cython.longlong", "long long"),
    "Real": ("cython.double", "double"),
    "bool": ("cython.bint", "bint"),
    "Words": ("cython.longlong[::1]", "long long[::1]"),
    "Doubles": ("cython.double[::1]", "double[::1]"),
    "Singles": ("cython.float[::1]", "float[::1]"),
}
_CONTAINERS = {name: name for name in ("tuple", "list", "dict", "set")}
_CONTAINERS |= {"Shape": "tuple", "Strides": "tuple"}
# Calling the type takes three times as long.
_WEAK_REFERENCES = """
from cpython.weakref cimport PyWeakref_NewRef
cdef inline object ref(object target):
    return PyWeakref_NewRef(target, None)
"""
_CLOSURES = (ast.Lambda, ast.GeneratorExp, ast.FunctionDef, ast.Yield, ast.YieldFrom)
# These are made for each operation, and are never part of a cycle.
_SHORT_LIVED = ("Node", "Storage", "View", "Block", "Trace", "Work")


def _slots(definition: ast.AST) -> list[str]:
    """The attributes of a class that can be a struct; else none."""
    if isinstance(definition, ast.ClassDef) and not definition.bases:
        for line in definition.body:
            if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == "__slots__":
                return list(ast.literal_eval(line.value))
    return []


def _is_plain(function: ast.AST) -> bool:
    """Whether C can call a function directly."""
    if not isinstance(function, ast.FunctionDef) or function.name.startswith("__"):
        return False
    given = function.args
    inner = (each for line in function.body for each in ast.walk(line))
    unusual = function.decorator_list or given.vararg or given.kwarg or given.kwonlyargs
    return not (unusual or given.posonlyargs or any(isinstance(e, _CLOSURES) for e in inner))


class _Module:
    def __init__(self, name: str, text: bytes) -> None:
        self.name, self.text, self.tree = name, text, ast.parse(text)
        self.structs = {each.name: each for each in self.tree.body if _slots(each)}
        self.functions = {each.name: each for each in self.tree.body if _is_plain(each)}
        self.imports = [e for e in self.tree.body if isinstance(e, ast.Import | ast.ImportFrom)]
        # The structs that it can name, and the lines that bring it what others declare.
        self.classes, self.cimports = set(self.structs), ["cimport cython"]
        self.variables: dict[str, str] = {}
        self.edits: list[tuple[ast.AST, str]] = []

    def link(self, modules: dict[str, "_Module"]) -> None:
        """Take what it imports from other modules of the core straight from C."""
        called = {each.func for each in ast.walk(self.tree) if isinstance(each, ast.Call)}
        # A function that is passed on, instead of called, must be Python's.
        names = [e for e in ast.walk(self.tree) if isinstance(e, ast.Name | ast.Attribute)]
        as_values = {ast.unparse(each) for each in names if each not in called}
        for line in self.imports:
            if ast.unparse(line) == "from weakref import ref":
                self.cimports.append(_WEAK_REFERENCES)
                self.edits.append((line, "pass"))
            if not getattr(line, "level", 0):
                continue
            home = resolve_name(
                "." * line.level + (line.module or ""), self.name.rpartition(".")[0]
            )
            other, kept = modules.get(home), []
            for alias in line.names:
                whole = modules.get(f"{home}.{alias.name}")
                if whole and not as_values & {f"{alias.name}.{each}" for each in whole.functions}:
                    self.cimports.append(f"cimport {whole.name} as {alias.name}")
                elif alias.asname:
                    pass
                elif (
                    other
                    and alias.name in other.structs.keys() | other.functions.keys() - as_values
                ):
                    self.cimports.append(f"from {home} cimport {alias.name}")
                    self.classes |= {alias.name} & other.structs.keys()
                    continue
                else:
                    self.variables[alias.name] = "object"
                kept.append(alias)
            shorter = ast.ImportFrom(line.module, kept, line.level)
            self.edits.append((line, ast.unparse(shorter) if kept else "pass"))

    def types_of(self, annotation: ast.expr | None) -> tuple[str, str]:
        """What stands for an annotation in the copy, and in a declaration."""
        text = ast.unparse(annotation) if annotation else ""
        if text in _C_TYPES:
            return _C_TYPES[text]
        optional = isinstance(annotation, ast.BinOp) and text.endswith(" | None")
        inner = annotation.left if optional else annotation
        inner = inner.value if isinstance(inner, ast.Subscript) else inner
        name = inner.id if isinstance(inner, ast.Name) else ""
        name = name if name in self.classes else _CONTAINERS.get(name, "object")
        return f"{name} | None" if optional and name != "object" else name, name

    def signature(self, function: ast.FunctionDef) -> str:
        given = function.args
        required = len(given.args) - len(given.defaults)
        parameters = ", ".join(
            f"{self.types_of(each.annotation)[1] * (each.arg != 'self')} {each.arg}"
            + "=*" * (k >= required)
            for k, each in enumerate(given.args)
        )
        return f"cpdef {self.types_of(function.returns)[1]} {function.name}({parameters})"

    def struct(self, definition: ast.ClassDef) -> Iterator[str]:
        annotated = [each for each in ast.walk(definition) if isinstance(each, ast.AnnAssign)]
        annotated = [each for each in annotated if each in definition.body or not each.simple]
        types = {ast.unparse(e.target).removeprefix("self."): e.annotation for e in annotated}
        methods = [f"    {self.signature(each)}" for each in definition.body if _is_plain(each)]
        yield from ["@cython.final"] * bool(methods)
        yield f"cdef class {definition.name}:"
        for slot in _slots(definition):
            public = "" if slot == "__weakref__" else "public "
            yield f"    cdef {public}{self.types_of(types.get(slot))[1]} {slot}"
        yield from methods

    def retype(self) -> None:
        """Plan the edits that leave only the annotations that Cython should act on."""
        for scope in (self.tree, *self.structs.values()):
            for line in scope.body:
                if isinstance(line, ast.AnnAssign):
                    name, (_, kind) = ast.unparse(line.target), self.types_of(line.annotation)
                    value = line.value and f"{name} = {ast.unparse(line.value)}"
                    self.edits.append((line, value or "pass"))
                    if scope is self.tree and name.startswith("_") and kind != "object":
                        self.variables[name] = kind
        direct = [*self.functions.values()]
        direct += [each for s in self.structs.values() for each in s.body if _is_plain(each)]
        functions = [each for each in ast.walk(self.tree) if isinstance(each, ast.FunctionDef)]
        for node in {each for function in functions for each in ast.walk(function)}:
            if annotation := getattr(node, "annotation", None):
                self.edits.append((annotation, self.types_of(annotation)[0]))
            elif returns := getattr(node, "returns", None):
                self.edits.append((returns, self.types_of(returns if node in direct else None)[0]))

    def declarations(self) -> bytes:
        lines = [*self.cimports, *(f"cdef {kind} {name}" for name, kind in self.variables.items())]
        lines += [line for each in self.structs.values() for line in self.struct(each)]
        return "\n".join([*lines, *map(self.signature, self.functions.values()), ""]).encode()

    def copy(self) -> bytes:
        lines = self.text.splitlines(keepends=True)
        for node, new in sorted(self.edits, key=lambda e: (-e[0].lineno, -e[0].col_offset)):
            first, last = node.lineno - 1, node.end_lineno - 1
            line = (
                lines[first][: node.col_offset] + new.encode() + lines[last][node.end_col_offset :]
            )
            lines[first : last + 1] = [line] + [b"\n"] * (last - first)
        last = self.imports[-1].lineno - 1
        lines[last] = b"import cython; " + lines[last]
        # These take the place of blank lines.
        for name in self.structs.keys() & _SHORT_LIVED:
            first = self.structs[name].lineno - 1
            lines[first - 2 : first] = b"@cython.no_gc\n", b"@cython.cclass\n"
        return b"".join(lines)


def for_cython(sources: dict[str, bytes]) -> dict[str, tuple[bytes, bytes]]:
    """By the name of a module: its copy, and its .pxd file."""
    modules = {name: _Module(name, text) for name, text in sources.items()}
    for module in modules.values():
        module.link(modules)
        module.retype()
    return {name: (each.copy(), each.declarations()) for name, each in modules.items()}
