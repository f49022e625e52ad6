import pytest

from graphify.model.facts import Parameter, Signature
from graphify.model.links import Arguments
from tests.scenario import facts_of


def definitions(source):
    return {one.name: one for one in facts_of("a.py", source).definitions}


def test_kinds_and_containment(project):
    project.write("""
        #- m.py
        LIMIT = 3
        first, *rest = 1, 2
        type Names = list[str]
        for index in (): pass
        class Engine:
            speed: int
            def run(self):
                self.state = local = 1
                def step(): ...
            # A trailing comment is no part of the class.
            class Part: ...
        if LIMIT:
            async def start(): ...
    """)
    assert {id: node["kind"] for id, node in project.nodes.items()} == {
        "m.py": "file",
        "m.py::LIMIT": "variable",
        "m.py::first": "variable",
        "m.py::rest": "variable",
        "m.py::Names": "type",
        "m.py::Engine": "class",
        "m.py::Engine.speed": "variable",
        "m.py::Engine.run": "method",
        "m.py::Engine.run.step": "function",
        "m.py::Engine.Part": "class",
        "m.py::start": "function",
    }
    assert project.targets("m.py::Engine.run", "contains") == {"m.py::Engine.run.step"}
    assert (
        project.nodes["m.py::Engine.run"]["source_location"],
        project.nodes["m.py::Engine.run"]["end_line"],
    ) == ("L7", 9)


def test_one_name_in_one_scope_is_one_node():
    found = definitions(
        "load = None\n"
        "@overload\ndef load(a: int) -> int: ...\n"
        "@overload\ndef load(a: str) -> str: ...\n"
        "def load(a): ...\n"
        "class C:\n @property\n def x(self): ...\n @x.setter\n def x(self, value): ...\n"
    )
    assert list(found) == ["load", "C", "C.x"]
    assert (found["load"].kind, found["load"].line, found["load"].end_line) == ("function", 3, 6)
    assert [one.returns for one in found["load"].signatures] == ["int", "str", ""]


def test_signature():
    source = '''
async def f(a, /, b: dict[  # why
        str, int,
    ] = {}, *rest: int, c, d=1, **more) -> "T":
    """
    Does it.

    At length.
    """
def g(*, a): ...
'''
    found = definitions(source)
    assert found["f"].signatures == (
        Signature(
            (
                Parameter("a", "positional_only"),
                Parameter("b", "positional", True, "dict[str, int]"),
                Parameter("rest", "variadic", True, "int"),
                Parameter("c", "keyword_only"),
                Parameter("d", "keyword_only", True),
                Parameter("more", "keywords", True),
            ),
            '"T"',
            is_async=True,
        ),
    )
    assert (
        found["f"].signature == 'async def f(a, /, b: dict[str, int] = {}, *rest: int, c, d=1, **more) -> "T"'
    )
    assert found["f"].doc == "Does it."
    assert found["g"].signature == "def g(*, a)"


def test_call_sites_keep_their_shape(project):
    project.write("""
        #- m.py
        from functools import partial
        class C:
            def __init__(self, a): ...
            def method(self): ...
            @classmethod
            def make(cls): ...
            @staticmethod
            def plain(): ...
        async def f(c: C, unknown):
            await f(1,  # one
                    *[2], key=3, **{})
            C(x for x in ())
            c.method(); C.method(c); C.make(); c.plain()
            "é"; unknown.run()
            later = partial(f, 1)
            later(2)
    """)
    sites = [site for site in project.calls("m.py") if site.source == "m.py::f"]
    assert sites[0].arguments == Arguments(1, ("key",), spreads=True, spreads_keywords=True, awaited=True)
    assert (sites[1].arguments, sites[1].targets) == (Arguments(1), ("m.py::C", "m.py::C.__init__"))
    assert [site.bound for site in sites[:6]] == [False, True, True, False, True, False]
    assert (sites[6].name, sites[6].line, sites[6].column, sites[6].targets) == ("run", 14, 18, ())
    assert (sites[-1].targets, sites[-1].arguments) == (("m.py::f",), None)


BODY = "def f(a):\n    '''Doc.'''\n    if a:\n        g('x y', a)\n        h()\n"


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("h()", "h()  # why", True),
        ("('x y', a)", '(\n"x y",\n a,\n)', True),
        ("    ", "\t", True),
        ("\n", "\r\n", True),
        ("'''Doc.'''", '"""\n    Doc.\n    """', True),
        ("'x y'", "'xy'", False),
        ("'x y'", "'x y#'", False),
        ("        h()", "    h()", False),
        ("def f", "@cache\ndef f", False),
    ],
)
def test_fingerprint(old, new, same):
    assert (
        definitions(BODY)["f"].fingerprint == definitions(BODY.replace(old, new))["f"].fingerprint
    ) == same


def test_a_fingerprint_leaves_out_nested_definitions():
    before, after = (
        definitions("class C:\n 'Doc'\n"),
        definitions("class C:\n 'Doc'\n x = 1\n def f(self): ...\n"),
    )
    assert before["C"].fingerprint == after["C"].fingerprint


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("#\n#\n", "utf-8-sig"),
        ("#\n#\n", "utf-16"),
        ("# -*- coding: koi8-r -*-\n#\n", "koi8-r"),
        ("#!/usr/bin/python\r\n# vim: set fileencoding=cp1251 :\r\n", "cp1251"),
        ("# coding: no-such-thing\n#\n", "utf-8"),
        ("# coding: utf-16\n#\n", "utf-8"),
        ("# coding: zlib\n#\n", "utf-8"),
        ("x\n# coding: koi8-r\n", "utf-8"),
    ],
)
def test_encodings(head, encoding):
    (found,) = facts_of("a.py", f"{head}def пуск(): ...".encode(encoding)).definitions
    assert (found.name, found.line) == ("пуск", 3)


@pytest.mark.parametrize(
    "damage", ["def broken(:\n", "x = = 1\n", "<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> b\n"]
)
def test_what_parses_is_kept(project, damage):
    project.write({"m.py": f"def a(): ...\n{damage}\ndef b():\n    a()\n"})
    assert "syntax error" in project.problems["m.py"]
    assert "m.py::a" in project.nodes
    assert [site.targets for site in project.calls("m.py") if site.name == "a"] == [("m.py::a",)]


@pytest.mark.parametrize(
    "source",
    [
        "def f(a):\n    return a" + ".b" * 900 + "()\n",
        "def f(a):\n    return a" + ".b()" * 450 + "\n",
        "def f():\n    x = f\n" + "    x = (x, x)\n    x[0]()\n" * 500 + "    return x\nf()[0]()\n",
        "def f():\n    x = f\n" + "    x = [x]\n" * 3000 + "    x[0]()\n",
        "x0 = 1\n" + "".join(f"x{n + 1} = x{n}\n" for n in range(2000)) + "x2000()\ndef f(): x2000()\n",
        "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(300)) + "C300().f()\n",
        "x: " + "list[" * 200 + "int" + "]" * 200 + "\nx[0].f()\n",
        "x = " + "lambda: " * 900 + "x\nx()()\n",
    ],
    ids=["attributes", "calls", "tuples", "lists", "aliases", "bases", "annotation", "lambdas"],
)
def test_long_chains_end(project, source):
    project.write(
        {"m.py": source.replace(".b", " \\\n.b").replace(": ", ": \\\n" if "lambda" in source else ": ")}
    )
    assert project.problems == {}
    assert project.calls("m.py")


def test_the_constructors_that_fields_make():
    found = definitions("""
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, NamedTuple
@dataclass(frozen=True)
class Job:
    count: ClassVar[int] = 0
    name: str = field(repr=False)
    urgent: bool = field(kw_only=True)
    tags: list = field(default_factory=list)
    state: int = field(init=False)
    plain = 1
    _: KW_ONLY
    limit: int = 3
class Point(NamedTuple):
    x: int
@dataclass
class Child(Job):
    more: int
@dataclass
class Own:
    x: int
    def __init__(self): ...
""")
    assert found["Job"].signatures[0].parameters == (
        Parameter("name", "positional", False, "str"),
        Parameter("tags", "positional", True, "list"),
        Parameter("urgent", "keyword_only", False, "bool"),
        Parameter("limit", "keyword_only", True, "int"),
    )
    assert found["Point"].signatures == (Signature((Parameter("x", annotation="int"),)),)
    assert found["Child"].signatures == found["Own"].signatures == ()


def test_valid_code_that_the_grammar_lacks(check):
    project = check("""
        type Pair[T = list[int], U = "(", V = int] = tuple[T, U]
        class Box[T: int = int, *Ts = *tuple[int], **P = [int, str]]:
            def get[U = int](self, default=1):
                return (self.  # Less indented than its statement.

            get())  #> Box.get
            def last(self): ...
        def items(a):
            return a * (2), *(items(a) if a else [1]), *"b"  #> items
        class Bag:
            def last(self): ...
        mixed = *[Bag(), Bag()], Box()
        mixed[1].last()  #> Bag.last Box.last
    """)
    assert project.problems == {}
    assert project.nodes["m.py::Box.last"]["source_location"] == "L7"
    assert project.nodes["m.py::Box.get"]["signature"] == "def get(self, default=1)"
