"""Modules whose edges depend on each other's names, types, stubs, fixtures and roots."""

from hypothesis import strategies as st

_MODULES = st.sampled_from(
    [
        *("pkg.a", "pkg.b", "pkg.c", ".a", ".b", ".c") * 2,
        "pkg",
        ".",
        "pkg.b.d",
        "ns.e",
        *("bar", "bar.inner", "bar.front") * 2,
        "lib",
        "json",
        "outside",
    ]
)
_NAMES = st.sampled_from(["A", "B"])


def _statements(*templates):
    return st.builds(
        lambda template, module, name: template.replace("%m", module).replace("%n", name),
        st.sampled_from(templates),
        _MODULES,
        _NAMES,
    )


_IMPORTS = _statements(
    "from %m import A, B, make, shared",
    "from %m import %n, make",
    "from %m import A as B",
    "from %m import *",
    "from %m import *",
    "from pkg import a, b",
    "import pkg.a, ns.e, lib",
    "try:\n    from %m import %n\nexcept ImportError:\n    from pkg.c import %n",
)
_DEFINITIONS = _statements(
    "class %n:\n    def run(self): ...",
    "class %n:\n    def __init__(self):\n        self.part = A()\n    def run(self): return self",
    "class %n:\n    part: 'B'\n    def __call__(self): self.part.run()",
    "class %n:\n    @property\n    def part(self): return make()",
    "class A(B):\n    def run(self): super().run()",
    "class B(A): ...",
    "class %n(pkg.a.A, b.B): ...",
    "def make() -> %n: ...",
    "def make() -> 'list[%n]': ...",
    "def make(): return %n()",
    "def make(): return shared.part",
    "def make(): return make().part",
    "shared = %n()",
    "shared = make()",
    "class %n:\n    def __enter__(self): return make()\n    def __len__(self): ...",
    "class %n:\n    def __getattr__(self, name): ...",
    "class %n:\n    @property\n    def part(self): ...\n    @part.setter\n    def part(self, value): ...",
    "class %n:\n    part = A()\n    def __get__(self, *given): ...\n    def __init_subclass__(cls): ...",
    "class B(metaclass=A):\n    def __add__(self, other): ...",
    "class %n:\n    def mixed(self): self.run(), getattr(self, f'r{how}')()",
    "def make(given): given.run(), given()",
    "def make(given): A(given)\nclass A:\n    def __init__(self, given): given.run()",
    "shared = []\ndef make(given): shared.append(given), shared[0]()",
    "shared = {'a': make}",
    "def make(cls):\n    def run(self): ...\n    cls.run = cls.__len__ = run",
    "@make\nclass %n: ...",
    "A = B",
    "__all__ = ['%n', 'make']",
    "def __getattr__(name): ...",
    "globals().update(names)",
    "import builtins\nbuiltins.shared = 1",
)
_USES = _statements(
    "def use(): make().run()",
    "def use(): make().part.run()",
    "def use(): shared.part.part.run()",
    "def use(x: %n): x.run(), x.part.run(), x()",
    "def use(): [x.run() for x in make()]",
    "def use(): pkg.a.make(), b.%n().run(), ns.e.make(), lib.make()",
    "def use(): return %n, make, shared",
    "def use(x: %n):\n    with x as y: len(y), x + 1, x.absent, not shared\n    x.part = len(%n)",
    "def use(): make(%n()), make(use), shared[key](), sorted([], key=make)",
    "def use(): [one().run() for one in %n.__subclasses__()]",
    "def relay(given): make(given)",
    "from %m import relay\nrelay(%n())",
    "@make\ndef decorated(): ...",
    "import sys, deep\nsys.path.append('vendor/far')\ndeep.make()",
    "import deep, pkg.spread\ndeep.make(), pkg.spread.make(), pkg.make()",
    "def apply(f): f().run()\napply(make)",
    "import importlib\nimportlib.import_module('%m').make()",
)
_FIXTURES = _statements(
    "@pytest.fixture\ndef thing(): return %n()",
    "@pytest.fixture\ndef thing(thing): yield thing.part",
    "@pytest.fixture(name='thing')\ndef other() -> %n: ...",
    "@pytest.fixture(autouse=True)\ndef thing(): ...",
    "@pytest.fixture(autouse=True)\ndef clean(): ...",
    "pytestmark = pytest.mark.usefixtures('thing')",
    "from tests.shared import thing",
    "from tests.shared import *",
    "pytest_plugins = ['tests.shared']",
)
_STUBS = _statements(
    "def make() -> %n: ...",
    "class %n:\n    part: A\n    def run(self) -> B: ...",
    "class A(B): ...",
    "shared: %n",
)


def _file(*groups, ending=""):
    lists = [st.lists(group, min_size=1, max_size=3) for group in groups]
    return st.tuples(*lists).map(lambda parts: "".join(f"{one}\n" for part in parts for one in part) + ending)


_MODULE = _file(_IMPORTS, _DEFINITIONS, _USES)
_SPREAD = "__path__ = extend_path(__path__, __name__)\n"
_CONFTEST = _file(_IMPORTS, _FIXTURES, ending="import pytest\n")

# Barrels nest, form cycles and shadow each other's names, and some of their members are missing or unparsed.
_STARS = st.sampled_from(
    [*("bar.one", "bar.two", "bar.inner") * 2, "bar", "bar.front", "bar.gone", "pkg.a", "outside"]
).map("from {} import *".format)
_MEMBERS = _DEFINITIONS | _statements("__all__ = ['%n', '_hidden'] + more", "def _hidden(): ...")
# Past 8 star imports, and past 100 names, a module is looked up in another way.
_WIDE = st.lists(_STARS, min_size=9, max_size=10).map("\n".join)
_LARGE = st.just("".join(f"v{n} = " for n in range(101)) + "0")
_BARREL = _file(_STARS, _STARS | _MEMBERS | _WIDE | _LARGE, _STARS | _USES)
_MEMBER = _file(_MEMBERS, _MEMBERS | _STARS | _LARGE) | st.sampled_from(["def make(:", "\0"])

FILES = {
    "pkg/__init__.py": _file(_IMPORTS)
    | st.sampled_from(["", _SPREAD, "__path__.append(__file__ + '/../../src/pkg')"]),
    "pkg/a.py": _MODULE,
    "pkg/a.pyi": _file(_IMPORTS, _STUBS),
    "pkg/b.py": _MODULE,
    "pkg/b/__init__.py": _MODULE,
    "pkg/b/d.py": _MODULE,
    "pkg/c.py": _MODULE,
    "pkg/c.pyx": st.just(""),
    **dict.fromkeys(["bar/__init__.py", "bar/inner/__init__.py"], _BARREL),
    **dict.fromkeys(["bar/one.py", "bar/two.py"], _MEMBER),
    "bar/front.py": _file(_STARS, _USES),
    "shop.py": st.just(
        "from bar import A, make, absent\nfrom bar.front import B, _hidden\nfrom bar import *\n"
        "def use(): make().run(), A().run(), B().run(), _hidden(), shared.run(), unbound()\n"
    ),
    "main.py": _MODULE,
    "json.py": _file(_DEFINITIONS),
    "ns/e.py": _MODULE,
    "src/ns/e.py": _file(_DEFINITIONS),
    "src/pkg/__init__.py": _file(_DEFINITIONS) | st.just(_SPREAD),
    "src/pkg/spread.py": _file(_DEFINITIONS),
    "vendor/far/deep.py": _file(_DEFINITIONS),
    "tools/one/lib/__init__.py": _MODULE,
    "tools/one/pyproject.toml": st.just(""),
    "conftest.py": _CONFTEST,
    "tests/conftest.py": _CONFTEST,
    "tests/shared.py": _CONFTEST,
    "tests/test_a.py": _file(_IMPORTS, ending="def test_it(thing): thing.run(), thing.part.run()\n"),
}
