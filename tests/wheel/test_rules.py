"""The modules that `make wheel` compiles have nothing that mypyc accepts and then gets wrong."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from graphify import plugin
from hatch_build import listed_files

CHECKOUT = Path(__file__).parents[2]
BUILD = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
FILES = [CHECKOUT / name for name in listed_files(BUILD["targets"]["wheel"]["hooks"]["custom"])]


def module_of(path):
    return ".".join(path.relative_to(CHECKOUT).with_suffix("").parts)


COMPILED = set(map(module_of, FILES))
# mypyc keeps a generator expression lazy in the first three of these. The others use all of it anyway.
CONSUMERS = {
    *("all", "any", "next"),
    *("bytes", "dict", "extend", "fromkeys", "frozenset", "join", "list", "max", "min", "set", "sorted"),
    *("sum", "tuple", "update"),
}


def traps(source):
    """Yields the line of each trap, and what mypyc would make of it."""
    used_at_once = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Starred(value=value) | ast.Assign(targets=[ast.Tuple()], value=value):
                used_at_once.add(value)
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name), [first, *_]) if name in CONSUMERS:
                used_at_once.add(first)
            case ast.GeneratorExp() if node not in used_at_once:
                yield node.lineno, "a generator expression runs to its end at once: write a list or a loop"
            case ast.ClassDef():
                # Without `gc=False`, a Struct is only a little slower.
                if any(keyword.arg != "gc" for keyword in node.keywords):
                    yield node.lineno, "the options of a class are dropped"
                if len(node.bases) > 1:
                    yield node.lineno, "a class can have only one base"
                if any(isinstance(each, ast.Assign) and len(each.targets) > 1 for each in node.body):
                    yield node.lineno, "`a = b = c` does not work in a class"
            case ast.Name(id="cached_property") | ast.Attribute(attr="cached_property"):
                yield node.lineno, "`cached_property` does not cache"
            case ast.Compare(comparators=[ast.Tuple(items) | ast.List(items)]):
                if any(isinstance(item, ast.Starred) for item in items):
                    yield node.lineno, "`a in (*b, c)` crashes the compiler"
            case ast.ImportFrom(module="copy") | ast.Import(names=[ast.alias(name="copy")]):
                yield node.lineno, "`copy` fails on an instance of a compiled class"
            case ast.MatchAs(pattern=ast.MatchOr()):
                yield node.lineno, "`case a | b as name` may not bind the name"


def test_no_compiled_module_has_a_trap():
    found = [f"{path}:{line}: {trap}" for path in FILES for line, trap in traps(path.read_bytes())]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "class A(Struct, frozen=True): ...",
        "class A(B, C): ...",
        "a in (*b, c)",
        "from copy import copy",
        "next(filter(None, (f(x) for x in xs)))",
        "class A:\n  a = b = f",
        "class A:\n  @cached_property\n  def f(self): ...",
        "match a:\n  case [1] | [2] as b: ...",
    ],
)
def test_each_trap_is_seen(source):
    assert len(list(traps(source))) == 1


def test_plain_modules_subclass_only_the_compiled_classes_that_allow_it():
    closed = {
        (module_of(path), name)
        for path in FILES
        for name in re.findall(r"(?<!subclasses=True\)\n)^class (\w+)", path.read_text("utf-8"), re.MULTILINE)
    }
    names = "|".join(name for _, name in closed)
    subclass = re.compile(rf"^class (\w+)\((?:.*\W)?(?:{names})\b", re.MULTILINE)
    found = [
        f"{path}: {name}"
        for path in set(CHECKOUT.glob("graphify/**/*.py")) - set(FILES)
        for name in subclass.findall(path.read_text("utf-8"))
        for base in getattr(import_module(module_of(path)), name).__bases__
        if (base.__module__, base.__name__) in closed
    ]
    assert found == []


def test_the_classes_that_plug_ins_use_stay_plain():
    promised = [getattr(plugin, name) for name in plugin.__all__]
    assert [each for each in promised if isinstance(each, type) and each.__module__ in COMPILED] == []


def test_a_run_with_no_work_does_not_load_the_library(repo):
    repo.write({"a.py": "def f(): ...\n", "a.ts": "export function f() {}\n"})
    command = [sys.executable, "-X", "importtime", "-m", "graphify", "rebuild", "--changed"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True)
    imported = set(done.stderr.split())
    assert "graphify.engine.live" in imported and not imported & COMPILED
