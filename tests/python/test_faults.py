import pytest

from graphify.model.links import Fault


def test_sure_failures(project):
    project.write("""
        #- pkg/__init__.py
        from .core import gone
        #- pkg/core.py
        class C:
            x = 1
            def f(self):
                return x
        def g():
            [n for n in ()], lambda m: m
            n, m.attribute
            lost()
        #- main.py
        from pkg import gone
        from pkg.core import (
            g,
            absent,
        )
        gone(), absent()
    """)
    assert project.faults("pkg/__init__.py") == [Fault("missing_import", "gone", 1)]
    assert project.faults("main.py") == [Fault("missing_import", "absent", 4)]
    assert project.faults("pkg/core.py") == [
        Fault("undefined_name", name, line) for name, line in [("x", 4), ("m", 7), ("n", 7), ("lost", 8)]
    ]
    assert project.targets("pkg/core.py::g", "calls") == {"pkg/core.py::lost"}


@pytest.mark.parametrize(
    "source",
    [
        "from outside import *",
        "from relay import *",
        "globals().update(names)",
        "def fill(): globals()['x'] = 1",
        "exec(open('more.py').read())",
        "import sys\nsetattr(sys.modules[__name__], 'x', 1)",
        "def broken(:",
    ],
)
def test_a_module_that_may_have_any_name(project, source):
    project.write(
        {
            "lib.py": f"x()\n{source}\n",
            "relay.py": "from outside import *",
            "main.py": "from lib import x\nx()",
        }
    )
    assert project.faults("lib.py") == project.faults("main.py") == []
    assert not [node for node in project.nodes.values() if node["kind"] == "placeholder"]


def test_imports_that_may_work(project):
    project.put({"skipped.py": b"\0" * 100})
    project.write("""
        #- lazy.py
        def __getattr__(name): ...
        #- pkg/__init__.py
        from . import _native
        for looped in (): ...
        def start():
            global late
            late = 1
        #- pkg/_native.pyx
        #- pkg/_built.abi3.so
        #- space/a.py
        import pkg
        pkg.planted = 1
        #- main.py
        from lazy import anything
        from skipped import anything
        from pkg import _native, looped, late, planted, __path__
        from pkg import _built
        from pkg._native import speed
        from space import elsewhere
        try:
            from pkg import optional
        except ImportError: ...
    """)
    assert project.faults("main.py") == project.faults("pkg/__init__.py") == []
    assert not {"lazy.py::anything", "pkg/_native.py"} & project.nodes.keys()


def test_names_that_may_be_defined(project):
    project.write(
        """
        #- setup_names.py
        import builtins
        builtins.injected = 1
        #- user.py
        from pkg import *
        sub
        #- pkg/sub.py
        #- pkg/__init__.py
        import contextlib, sys
        from .sub import *
        sub, injected, __file__, WindowsError, ExceptionGroup, PythonFinalizationError
        try:
            unicode
        except NameError:
            long
        tags.add("html")  # noqa: F821
        with contextlib.suppress(NameError):
            basestring
        if sys.version_info < (3,):
            def text(): return unichr(1)
        def g(): return sys.type["key"]
        def f[T, *Ts](x: T, y: "Shape[batch]") -> Later:
            while x:
                print(seen, T, [a for b in x for a in b if (c := a)], c, f"{x!r:>{y}}")
                seen = 1
            match x:
                case {"k": [one, *more], **rest} | Later(key=one) as whole:
                    return one, more, rest, whole
            with x as (p, q), x if y else y as r:
                import os.path, json as j
                return p, q, r, os, j, dict(keyword=1), x.attribute
        class Later[U]:
            size = 1
            sizes = [n for n in range(size)]
            name = __qualname__
            def method(self) -> U: return __class__, U
    """
    )
    assert project.problems == {}
    assert "pkg/__init__.py::key" not in project.nodes
    assert project.faults("pkg/__init__.py") == project.faults("user.py") == []
