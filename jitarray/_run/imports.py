"""Compiles a program's own modules so that their imports of NumPy and SciPy name jitarray.

Nothing is hooked into `import` itself, so installed libraries and tracebacks are untouched.
"""

import ast
import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

_PACKAGES = {"numpy": "jitarray", "scipy": "jitarray.scipy"}


def _ours(module: str | None) -> str | None:
    """The name of our form of one of NumPy's or SciPy's public modules, which can be imported."""
    package, *parts = (module or "").split(".")
    if package not in _PACKAGES or any(part.startswith("_") for part in parts):
        return None
    if package == "scipy":
        return f"jitarray.{module}"
    # A stand-in for one of NumPy's modules exists once it has been got.
    found: object = sys.modules["jitarray"]
    for part in parts:
        found = getattr(found, part, None)
    name = getattr(found, "__name__", "")
    return name if isinstance(found, ModuleType) and name.startswith("jitarray") else None


class _Redirect(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        # A scalar that is still on the device can't derive from `float` or from NumPy's types.
        if isinstance(node.func, ast.Name) and node.func.id == "isinstance":
            ours = ast.parse('__import__("jitarray")._scalar.is_instance', mode="eval").body
            for each in ast.walk(ours):
                ast.copy_location(each, node.func)
            node.func = ours
        return self.generic_visit(node)

    def visit_Import(self, node: ast.Import) -> ast.Import:
        names = []
        for alias in node.names:
            if alias.asname:
                names.append(ast.alias(_ours(alias.name) or alias.name, alias.asname))
            elif (package := alias.name.partition(".")[0]) in _PACKAGES:
                names += [alias, ast.alias(_PACKAGES[package], package)]
            else:
                names.append(alias)
        node.names = names
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.ImportFrom:
        if not node.level and (ours := _ours(node.module)):
            if node.names[0].name == "*":
                # Their names, so that ours beyond them hide none of the program's.
                theirs = importlib.import_module(node.module or "")
                public = (name for name in vars(theirs) if not name.startswith("_"))
                node.names = [ast.alias(name) for name in getattr(theirs, "__all__", public)]
            node.module = ours
        return node


class Loader(SourceFileLoader):
    """It neither reads nor writes a .pyc, which plain Python shares."""

    def get_code(self, fullname: str) -> CodeType:
        source = self.get_data(self.path)
        tree = compile(source, self.path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        tree = ast.fix_missing_locations(_Redirect().visit(tree))
        return compile(tree, self.path, "exec", dont_inherit=True)


class Finder:
    """Gives our loader to the modules in or under a folder, but for those that are installed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # An environment may lie in the program's folder.
        entries = (Path(entry).resolve() for entry in sys.path)
        self._installed = [each for each in entries if not folder.is_relative_to(each)]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec is not None and type(spec.loader) is SourceFileLoader and spec.origin:
            file = Path(spec.origin).absolute()
            is_own = file.is_relative_to(self._folder) and name.partition(".")[0] != "jitarray"
            if is_own and not any(map(file.is_relative_to, self._installed)):
                spec.loader = Loader(name, spec.origin)
        return spec


def redirect_modules_beside(folder: Path) -> None:
    """From now on, the modules of this folder get jitarray for NumPy and SciPy."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder(folder))
