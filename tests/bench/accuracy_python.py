"""Compares the calls of any Python repository with jedi's answers. `docs/accuracy.md` has the conventions.

python -m tests.bench.accuracy_python REPO
"""

import ast
import subprocess
import sys
import tokenize
import warnings
from functools import cache

import jedi

from graphify.model.ids import symbol_id
from tests.bench import accuracy

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# What jedi raises when its own inference breaks down.
_ORACLE_FAILURES = (
    AssertionError,
    AttributeError,
    IndexError,
    KeyError,
    RecursionError,
    TypeError,
    ValueError,
)


@cache
def _parsed(file):
    """The text and tree of a file, by Python's own parser. None if that refuses it."""
    try:
        with tokenize.open(file) as stream, warnings.catch_warnings(action="ignore"):
            text = stream.read()
            return text, ast.parse(text)
    except (SyntaxError, ValueError):
        return None


@cache
def _qualified_names(file, variables):
    """From the line and name of each function and class, or of each variable, to its qualified name."""
    names = {}

    def visit(node, prefix):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, _DEFINITIONS) and not variables:
                names[child.lineno, child.name] = prefix + child.name
            elif variables and isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                names[child.lineno, child.id] = prefix + child.id
            visit(child, f"{prefix}{child.name}." if isinstance(child, _DEFINITIONS) else prefix)

    if parsed := _parsed(file):
        visit(parsed[1], "")
    return names


def _callees(tree):
    """Every called name and attribute. A decorator is a call."""
    for node in ast.walk(tree):
        called = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        yield from (callee for callee in called if isinstance(callee, (ast.Name, ast.Attribute)))


def _kind(callee):
    """The form of a call: `name()`, `self.name.name()`, `call().name()` and so on."""
    if isinstance(callee, ast.Name):
        return "name()"
    owner, steps = callee.value, ""
    while isinstance(owner, ast.Attribute):
        owner, steps = owner.value, ".name"
    if isinstance(owner, ast.Name):
        start = owner.id if owner.id in ("self", "cls") else "name"
    elif isinstance(owner, ast.Call):
        start = "super()" if getattr(owner.func, "id", "") == "super" else "call()"
    else:
        start = "item[]" if isinstance(owner, ast.Subscript) else "(expression)"
    return f"{start}{steps}.name()"


class Oracle:
    def __init__(self, root, files):
        self.root, self.files = root, set(files)
        sources = [str(folder) for folder in (root / "src", root / "lib", root) if folder.is_dir()]
        installed = [entry for entry in jedi.get_default_environment().get_sys_path() if entry]
        self.project = jedi.Project(root, sys_path=[*sources, *installed])

    def sites(self, path):
        parsed = _parsed(self.root / path)
        if parsed is None:
            print(f"{path}: left out, since this Python cannot parse it", file=sys.stderr)
            return
        lines = parsed[0].split("\n")
        script = jedi.Script(parsed[0], path=self.root / path, project=self.project)
        for callee in sorted(_callees(parsed[1]), key=lambda node: (node.end_lineno, node.end_col_offset)):
            name = callee.id if isinstance(callee, ast.Name) else callee.attr
            line, column = callee.end_lineno, callee.end_col_offset - len(name.encode())
            before = lines[line - 1].encode()[:column].decode(errors="replace")
            try:
                answer = self._answer(script, line, len(before) + 1)
            except _ORACLE_FAILURES:
                answer = (False, frozenset())
            yield accuracy.Site(path, line, column, ast.unparse(callee)[-70:] + "()", _kind(callee), *answer)

    def _answer(self, script, line, column):
        """Where the name is defined; or, if that is no function or class, what its value is."""
        names = script.goto(line, column, follow_imports=True)
        found = [name for name in names if name.type in ("function", "class") and not _is_property(name)]
        variables = {self._id(name) for name in names if name.type == "statement"}
        if len(found) < len(names) or not names:
            found += script.infer(line, column)
        expected, confirmed, outside = set(), set(), False
        for name in found:
            if name.type == "instance" and name.name == "NoneType":
                continue
            if not self._is_inside(name.module_path):
                outside = True
            elif name.type in ("function", "class"):
                expected.add(self._id(name))
            if name.type in ("class", "instance"):
                special = ("__init__", "__new__") if name.type == "class" else ("__call__",)
                confirmed |= {self._id(method) for method in _methods(name, special)}
        expected, confirmed = expected - {None}, confirmed - {None}
        answered = bool(expected or confirmed or outside)
        return answered, frozenset(expected), frozenset(confirmed | variables - {None}), outside

    def _is_inside(self, file):
        return file is not None and file.is_relative_to(self.root) and self._path(file) in self.files

    def _path(self, file):
        return file.relative_to(self.root).as_posix()

    def _id(self, name):
        if not self._is_inside(name.module_path):
            return None
        qualified = _qualified_names(name.module_path, name.type == "statement").get((name.line, name.name))
        return symbol_id(self._path(name.module_path), qualified) if qualified else None


def _is_property(name):
    """jedi reports a property as a function unless its decorator has one of a few names."""
    definition = name._name.tree_name and name._name.tree_name.get_definition()
    decorators = definition.get_decorators() if definition and definition.type == "funcdef" else ()
    return any(one.get_code().strip().endswith(("property", ".setter", ".deleter")) for one in decorators)


def _methods(name, wanted):
    """Methods of a class or instance, by jedi's resolution order, for which it has no public call."""
    for value in name._name.infer():
        for method in wanted:
            for found in value.goto(method):
                yield jedi.api.classes.Name(value.inference_state, found)


def python_files(root):
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=root, capture_output=True, text=True).stdout
    found = (
        listed.split("\0") if listed else [file.relative_to(root).as_posix() for file in root.rglob("*.py*")]
    )
    return sorted(path for path in found if path.endswith((".py", ".pyi")) and not (root / path).is_symlink())


def main():
    arguments = accuracy.argument_parser(__doc__.partition("\n")[0]).parse_args()
    root = arguments.repository.resolve()
    files = python_files(root)

    def ask():
        oracle = Oracle(root, files)
        return (site for path in files if path.endswith(".py") for site in oracle.sites(path))

    sites = accuracy.remembered(arguments.cache, ask)
    accuracy.judge(sites, accuracy.build(root), arguments)


if __name__ == "__main__":
    main()
