import pytest


@pytest.fixture
def outcome(judged):
    """The severity, place and message of each finding."""

    def outcome(before, after, **options):
        found = judged(before, after, ("signature",), **options).findings["signature"]
        return [(each.severity, each.place, each.message) for each in found]

    return outcome


def check(found, expected, place):
    assert [each[:2] for each in found] == ([(expected[0], place)] if expected else [])
    assert not expected or expected[1] in found[0][2]


@pytest.mark.parametrize(
    ("old", "new", "call", "expected"),
    [
        ("def f(a)", "def f(a, b)", "f(1)", ("error", "`b` is missing")),
        ("def f(a)", "def f(a, b=1)", "f(1)", None),
        ("def f(a, b)", "def f(a)", "f(1, 2)", ("error", "at most 1")),
        ("def f(a, b)", "def f(a, *rest)", "f(1, 2)", None),
        ("def f(a)", "def f(b)", "f(a=1)", ("error", "no parameter `a`")),
        ("def f(a)", "def f(b)", "f(1)", None),
        ("def f(a=1)", "def f(**rest)", "f(a=1)", None),
        ("def f(a=1)", "def f(a)", "f()", ("error", "`a` is missing")),
        ("def f(a)", "def f(a, /)", "f(a=1)", ("error", "positional-only")),
        ("def f(a)", "def f(*, a)", "f(1)", ("error", "`a` is keyword-only")),
        ("def f(a)", "def f(*, a)", "f(a=1)", None),
        ("def f(a, b)", "def f(b, a)", "f(1, b=2)", ("error", "`b` is given twice")),
        ("def f(a, b)", "def f(b, a)", "f(1, 2)", ("warning", "another order")),
        ("def f(a)", "def f(a, b)", "f(*x)", ("warning", "cannot be counted")),
        ("def f(a)", "def f(a, b=1)", "f(*x)", None),
        ("def f(a)", "def f(a, *, b)", "f(*x)", ("error", "`b` is missing")),
        ("def f(a, b)", "def f(a, b, c=1)", "f(1)", None),
        ("def f(a)", "def f(*, a)", "with raises(TypeError): f(1)", ("warning", "keyword-only")),
        ("def f()", "async def f()", "f()", ("error", "not awaited")),
        ("def f()", "async def f()", "asyncio.run(f())", None),
        ("def f()", "async def f()", "asyncio.run(x); f()", ("error", "not awaited")),
        ("async def f()", "def f()", "await f()", ("error", "no longer async")),
        ("async def f()", "def f()", "asyncio.run(f())", ("error", "no longer async")),
        ("async def f()", "def f() -> Awaitable[int]", "await f()", None),
    ],
)
def test_python(outcome, old, new, call, expected):
    use = f"#- use.py\nimport asyncio\nfrom a import f\nasync def run(x):\n    {call}\n"
    check(outcome(f"#- a.py\n{old}: ...\n{use}", f"#- a.py\n{new}: ...\n"), expected, "use.py:4")


@pytest.mark.parametrize(
    ("old", "new", "call", "expected"),
    [
        ("function f(a: A)", "function f(a: A, b: B)", "f(1)", ("error", "`b` is missing")),
        ("function f(a: A)", "function f(a: A, b?: B, c = 1, ...d: D)", "f(1)", None),
        ("function f(a: A)", "function f(a: A, b: void)", "f(1)", None),
        ("function f(a: A)", "function f(a: A, b: () => A | void)", "f(1)", ("error", "`b` is missing")),
        ("function f(a: A)", "function f(b: A)", "f(1)", None),
        ("function f(a: A, b: B)", "function f(a: A)", "f(1, 2)", ("error", "at most 1")),
        ("function f(a: A)", "function f(a: A, b: B)", "f(...x)", ("warning", "cannot be counted")),
        ("function f(a: A)", "function f(a: A, b: B)", "/* @ts-expect-error */ f(1)", ("warning", "missing")),
        ("function f()", "async function f()", "f()", ("error", "not awaited")),
        ("function f()", "async function f()", "return f()", ("warning", "not awaited")),
        ("function f()", "async function f()", "f()\n.then(x)", None),
        ("function f(): Promise<A>", "async function f(): Promise<A>", "f()", None),
        ("async function f()", "function f(): A", "f().then(x)", ("error", "no longer async")),
        ("async function f()", "function f(): A", "await f()", ("warning", "no longer async")),
    ],
)
def test_typescript(outcome, old, new, call, expected):
    use = f"#- use.ts\nimport {{ f }} from './a'\nasync function run(x) {{\n  {call}\n}}\n"
    check(
        outcome(f"#- a.ts\nexport {old} {{}}\n{use}", f"#- a.ts\nexport {new} {{}}\n"), expected, "use.ts:3"
    )


BOX = "#- a.py\nclass Box:\n    def __init__(self): ...\n    def get(self, a): ...\nclass Bag(Box): ...\n"
USE = "#- use.py\nfrom a import Bag, Box\nbag = Bag()\nbag.get(1)\nBox.get(bag, 1)\n"


@pytest.mark.parametrize(
    ("after", "lines"),
    [
        (BOX.replace("(self, a)", "(self, a, b)"), [3, 4]),
        (BOX.replace("(self, a)", "(self, a, b)") + USE.replace("get(1)", "get(1, 2)"), [4]),
        (BOX.replace("(self)", "(self, size)"), [2]),
        (BOX.replace("(Box): ...", "(Box):\n    def __init__(self, size): ..."), [2]),
        (BOX.replace("(Box): ...", "(Box):\n    def get(self): ..."), [3]),
        (BOX.replace("(Box): ...", "(Box):\n    def get(self, b): ..."), []),
        (BOX.replace("get(self, a)", "take(self, a, b)") + USE.replace("get", "take"), [3, 4]),
    ],
)
def test_methods_and_constructors(outcome, after, lines):
    assert [each[:2] for each in outcome(BOX + USE, after)] == [("error", f"use.py:{n}") for n in lines]


@pytest.mark.parametrize(("field", "lines"), [("y: int", ["use.py:2"]), ("y: int = 0", [])])
def test_a_dataclass(outcome, field, lines):
    point = "#- a.py\nfrom dataclasses import dataclass\n@dataclass\nclass Point:\n    x: int\n"
    found = outcome(f"{point}#- use.py\nfrom a import Point\nPoint(1)\n", f"{point}    {field}\n")
    assert [each[1] for each in found] == lines


def test_an_argument_that_a_decorator_supplies_only_warns(outcome):
    before = "#- a.py\nfrom di import inject\n@inject\ndef f(db, a): ...\nf(1)\n"
    after = before.replace("a)", "a, b)").replace("f(1)", "f(1, 2)")
    assert [each[0] for each in outcome(before, after)] == ["warning"]


def test_a_call_that_is_awaited_later(outcome):
    before = "#- a.py\ndef f(): ...\nasync def run():\n    f()\n"
    after = "#- a.py\nasync def f(): ...\nasync def run():\n    later = f()\n    await later\n"
    assert [each[0] for each in outcome(before, after)] == ["warning"]


TYPED = "#- a.py\ndef f(a: int) -> 'int': ...\n#- use.py\nfrom a import f\nf(1)\n"
RETYPED = "#- a.py\ndef f(a: str) -> int: ...\n"


@pytest.mark.parametrize(
    ("after", "strict", "expected"),
    [
        (RETYPED, False, [("warning", "a.py:1")]),
        (RETYPED, True, [("error", "use.py:1"), ("error", "use.py:2")]),
        (RETYPED + "#- use.py\nfrom a import f\nf('1')\n", True, [("warning", "a.py:1")]),
        (RETYPED.replace("str", "int"), True, []),
    ],
)
def test_annotations(outcome, after, strict, expected):
    assert [each[:2] for each in outcome(TYPED, after, strict_signatures=strict)] == expected
