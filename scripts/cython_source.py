"""Gives Cython a copy of each module of the core, with the same lines, and declarations for it.

- An annotation stays only if it names one of `_C_TYPES`, a container or a class of the core. Cython
  would refuse NumPy's integer for an `int`.
- A class with slots and no base becomes a struct, and a plain function a C function.
- What a module imports, its private tables, and its constants that are a `Word`, become C
  variables. So nothing can patch those in the compiled core.
- Some expressions get a cheaper form, by the rules in cython_expressions.py.
- A function whose body takes a lock at its top level keeps that until it returns.
"""

import ast
import runpy
from collections.abc import Iterator
from copy import deepcopy
from importlib.util import resolve_name
from pathlib import Path

# Hatch loads these scripts by their paths.
_Cheaper = runpy.run_path(str(Path(__file__).with_name("cython_expressions.py")))["Cheaper"]
# Each alias as an annotation, and in a declaration.
_C_TYPES = {
    "Word": ("cython.longlong", "long long"),
    "Real": ("cython.double", "double"),
    "bool": ("cython.bint", "bint"),
    "Words": ("cython.longlong[::1]", "long long[::1]"),
    "Doubles": ("cython.double[::1]", "double[::1]"),
    "Singles": ("cython.float[::1]", "float[::1]"),
}
_CONTAINERS = {name: name for name in ("tuple", "list", "dict", "set", "slice", "type")}
_CONTAINERS |= {"Shape": "tuple", "Strides": "tuple", "Device": "Essentials"}
_PLUMBING = "from jitarray._plumbing cimport Link, " + ", ".join(
    f"{name} as c_{name}" for name in "cut followed held member new_link recalled same".split()
)
_ESSENTIALS = "from jitarray._runtime.essentials cimport Essentials"
_CLOSURES = (ast.Lambda, ast.GeneratorExp, ast.FunctionDef, ast.Yield, ast.YieldFrom)
# These are made for each operation, and are never part of a cycle.
_SHORT_LIVED = ("Node", "Storage", "Handle", "View", "Block", "Trace", "Work")
# What a class needs to be the target of links, each on one line. It must be among those above, or
# the garbage collector would take its link away before it could clear that.
_LINKED = ("Node", "Storage", "Handle")
_LINKING = (
    "def _link(self): self._own = self._own if self._own is not None else c_new_link(self); "
    "return self._own",
    "def __dealloc__(self): c_cut(self._own)",
)
_CACHES = ("cache", "lru_cache(maxsize=None, typed=True)")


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


def _constructor(definition: ast.ClassDef) -> ast.FunctionDef | None:
    found = [each for each in definition.body if getattr(each, "name", "") == "__init__"]
    return found[0] if found else None


class _Module:
    def __init__(self, name: str, text: bytes) -> None:
        self.name, self.text, self.tree = name, text, ast.parse(text)
        self.structs = {each.name: each for each in self.tree.body if _slots(each)}
        self.functions = {each.name: each for each in self.tree.body if _is_plain(each)}
        self.imports = [e for e in self.tree.body if isinstance(e, ast.Import | ast.ImportFrom)]
        # The structs that it can name, and the lines that bring it what others declare.
        self.classes, self.cimports = set(self.structs), ["cimport cython", _PLUMBING]
        # By the name of a struct that it can make: its constructor.
        self.constructors = {n: c for n, s in self.structs.items() if (c := _constructor(s))}
        self.own_constructors = dict(self.constructors)
        self.variables: dict[str, str] = {}
        self.cached: list[ast.FunctionDef] = []
        self.edits: list[tuple[ast.AST, str]] = []

    def link(self, modules: dict[str, "_Module"]) -> None:
        """Take what it imports from other modules of the core straight from C."""
        called = {each.func for each in ast.walk(self.tree) if isinstance(each, ast.Call)}
        # A function that is passed on, instead of called, must be Python's.
        names = [e for e in ast.walk(self.tree) if isinstance(e, ast.Name | ast.Attribute)]
        as_values = {ast.unparse(each) for each in names if each not in called}
        for line in self.imports:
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
                elif home == "jitarray._plumbing" and alias.name != "nobody":
                    self.cimports += [f"from {home} cimport is_word"] * (alias.name == "is_word")
                    continue
                elif (
                    other
                    and alias.name in other.structs.keys() | other.functions.keys() - as_values
                ):
                    self.cimports.append(f"from {home} cimport {alias.name}")
                    self.classes |= {alias.name} & other.structs.keys()
                    if alias.name in other.own_constructors:
                        self.cimports.append(f"from {home} cimport new_{alias.name}")
                        self.constructors[alias.name] = other.own_constructors[alias.name]
                    continue
                else:
                    self.cimports += [_ESSENTIALS] * (alias.name == "Device")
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
        name = "object" if name == "Essentials" and _ESSENTIALS not in self.cimports else name
        return f"{name} | None" if optional and name != "object" else name, name

    def parameters(self, function: ast.FunctionDef, first: int = 0) -> str:
        given = function.args
        required = len(given.args) - len(given.defaults)
        return ", ".join(
            f"{self.types_of(each.annotation)[1] * (each.arg != 'self')} {each.arg}"
            + "=*" * (k >= required)
            for k, each in enumerate(given.args[first:], first)
        )

    def signature(self, function: ast.FunctionDef) -> str:
        result = self.types_of(function.returns)[1]
        return f"cpdef {result} {function.name}({self.parameters(function)})"

    def struct(self, definition: ast.ClassDef) -> Iterator[str]:
        annotated = [each for each in ast.walk(definition) if isinstance(each, ast.AnnAssign)]
        annotated = [each for each in annotated if each in definition.body or not each.simple]
        types = {ast.unparse(e.target).removeprefix("self."): e.annotation for e in annotated}
        methods = [f"    {self.signature(each)}" for each in definition.body if _is_plain(each)]
        if start := _constructor(definition):
            methods.append(f"    cdef object _start({self.parameters(start)})")
        yield from ["@cython.final"] * bool(methods)
        yield f"cdef class {definition.name}:"
        for slot in _slots(definition):
            if slot != "__weakref__":
                yield f"    cdef public {self.types_of(types.get(slot))[1]} {slot}"
            elif definition.name not in _LINKED:
                yield f"    cdef object {slot}"
        if definition.name in _LINKED:
            yield from ("    cdef Link _own", "    cdef Link _link(self)")
        yield from methods
        if start:
            yield f"cdef {definition.name} new_{definition.name}({self.parameters(start, 1)})"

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

    def cheapen(self) -> None:
        """Plan the edits of expressions, and of the statements that take a lock."""
        functions = [each for each in ast.walk(self.tree) if isinstance(each, ast.FunctionDef)]
        self.cached = [f for f in functions if set(map(ast.unparse, f.decorator_list)) & {*_CACHES}]
        self.variables |= {f"c{each.name}": "object" for each in self.cached}
        cheaper = _Cheaper(set(self.constructors), {each.name for each in self.cached})
        lines = {e for f in functions for e in ast.walk(f) if isinstance(e, ast.stmt)}
        for line in lines:
            for field, old in ast.iter_fields(line):
                if isinstance(old, ast.expr) and field not in ("annotation", "returns"):
                    new = ast.unparse(cheaper.visit(deepcopy(old)))
                    self.edits += [(old, f"({new})")] * (new != ast.unparse(old))
        for line in (each for f in functions for each in f.body if isinstance(each, ast.With)):
            lock = line.items[0].context_expr
            if len(line.items) == 1 and getattr(lock, "attr", "") == "lock":
                lock.col_offset = line.col_offset
                self.edits.append((lock, f"if (_lock := c_held({ast.unparse(lock)})) is not None"))

    def add_to_struct(self, definition: ast.ClassDef, lines: list[bytes]) -> None:
        """Give it links, and a constructor that C can call, on lines that it can spare."""
        name, added = definition.name, [*_LINKING] * (definition.name in _LINKED)
        if start := _constructor(definition):
            given = [each.arg for each in start.args.args[1:]]
            defaults = [f"={ast.unparse(each)}" for each in start.args.defaults]
            defaults[:0] = [""] * (len(given) - len(defaults))
            header = ", ".join(map("".join, zip(given, defaults)))
            starting = f"self._start({', '.join(given)})"
            lines[start.lineno - 1] = lines[start.lineno - 1].replace(b"__init__", b"_start")
            added.append(f"def __init__(self, {header}): {starting}")
            making = f"self: {name} = {name}.__new__({name}); {starting}; return self"
            lines.append(f"def new_{name}({header}): {making}\n".encode())
        slots = next(each for each in definition.body if isinstance(each, ast.Assign))
        lines[slots.lineno - 1 : slots.end_lineno] = [b"\n"] * (slots.end_lineno + 1 - slots.lineno)
        for k, text in enumerate(added, slots.lineno - 2):
            lines[k] = f"    {text}\n".encode()
        if name in _SHORT_LIVED:
            # These take the place of two blank lines, and of one of the docstring's.
            decorators = b"@cython.no_gc\n@cython.freelist(256)\n", b"@cython.cclass\n"
            lines[definition.lineno - 3 : definition.lineno - 1] = decorators
            first, last = definition.lineno, definition.body[0].end_lineno
            lines[first:last] = [b""] + [b"\n"] * (last - first - 1)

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
        for each in self.cached:
            lines[each.end_lineno] = f"c{each.name} = {each.name}\n".encode()
        for definition in self.structs.values():
            self.add_to_struct(definition, lines)
        return b"".join(lines)


def for_cython(sources: dict[str, bytes]) -> dict[str, tuple[bytes, bytes]]:
    """By the name of a module: its copy, and its .pxd file."""
    modules = {name: _Module(name, text) for name, text in sources.items()}
    for module in modules.values():
        module.link(modules)
        module.retype()
        module.cheapen()
    return {name: (each.copy(), each.declarations()) for name, each in modules.items()}
