import subprocess
import sys

import pytest

from graphify import GraphifyError, Queries
from graphify.model.ids import short_name

LIBRARY = """
    #- lib.py
    def parse(): return 1
    def other(): return 2
    #- app.py
    from lib import parse
    def run(): return parse()
    def idle(): ...
    #- apart.py
    def alone(): ...
    #- tests/test_app.py
    import app
    def test_run(): app.run()
    def test_idle(): app.idle()
    #- tests/test_lib.py
    from lib import other, parse
    def test_parse(): parse()
    def test_other(): other()
    #- tests/test_apart.py
    import apart
    def test_alone(): apart.alone()
    #- data.txt
    one
"""


def selected(project, *names, **options):
    return [each.test for each in Queries(project.root).affected_tests(*names, **options).tests]


def touched(project, since="HEAD"):
    return dict(Queries(project.root).affected(since=since).touched)


def test_nearest_first_with_chains(ask):
    found = ask.affected("net_price").affected
    assert [(short_name(each.id), each.distance) for each in found] == [
        ("Card.charge", 1),
        ("parseHTTPPrice", 1),
        ("shop/payment.py", 1),
        ("Till.ring", 2),
        ("checkout", 2),
        ("swipe", 2),
        ("shop/till.py", 2),
        ("shop/__init__.py", 3),
    ]
    assert [short_name(each) for each in found[3].chain] == ["Payment.charge", "Card.charge", "net_price"]
    assert ask.affected("net_price", depth=1).affected == found[:3]
    assert ask.affected("unused").affected == []


def test_overrides_depend_on_their_base(ask):
    assert "shop/payment.py::Card.charge" in [
        each.id for each in ask.affected("Payment.charge", depth=1).affected
    ]


def test_a_file_affects_its_importers_importers(project):
    project.write({"a.py": "", "b.py": "import a", "c.py": "import b", "d.py": ""})
    assert [each.chain for each in Queries(project.root).affected("a.py").affected] == [
        ("a.py",),
        ("b.py", "a.py"),
    ]


def test_something_must_be_asked(ask):
    with pytest.raises(GraphifyError, match="give a name"):
        ask.affected()


def test_since_starts_from_the_symbols_that_changed(repo):
    repo.commit(LIBRARY)
    repo.put({"lib.py": "# Moved down.\ndef parse(): return 1\ndef other(): return 3\ndef new(): ..."})
    index = (repo.root / ".git/index").read_bytes()
    assert touched(repo) == {"lib.py::other": "changed", "lib.py::new": "added"}
    assert selected(repo, since="HEAD") == ["tests/test_lib.py", "tests/test_app.py"]
    assert selected(repo, since="HEAD", narrow=True) == ["tests/test_lib.py::test_other"]
    assert (repo.root / ".git/index").read_bytes() == index


def test_nothing_changed(repo):
    repo.commit(LIBRARY)
    (repo.root / "lib.py").write_bytes((repo.root / "lib.py").read_bytes())
    assert (touched(repo), selected(repo, since="HEAD")) == ({}, [])


def test_what_was_removed_affects_its_former_users(repo):
    repo.commit(
        {"a.py": "class A:\n  def m(self): ...\n  x = 1", "test_a.py": "import a\ndef test_m(): a.A().m()"}
    )
    repo.put({"a.py": "class A:\n  x = 1"})
    found = Queries(repo.root).affected(since="HEAD")
    assert ("a.py::A.m", "removed") in found.touched
    assert [each.id for each in found.affected] == ["test_a.py::test_m"]


def test_a_deleted_file(repo):
    repo.commit(LIBRARY)
    repo.delete("lib.py", "tests/test_lib.py")
    assert selected(repo, since="HEAD") == ["tests/test_app.py"]
    assert "tests/test_app.py::test_run" in selected(repo, since="HEAD", narrow=True)


def test_a_repointed_import_touches_its_users(repo):
    repo.commit(LIBRARY)
    repo.commit({"front.py": "from lib import parse as f", "user.py": "import front\ndef g(): front.f()"})
    repo.put({"front.py": "from lib import other as f"})
    assert touched(repo)["user.py::g"] == "relinked"


def test_since_a_fork(repo):
    repo.commit(LIBRARY)
    repo.git("branch", "work")
    repo.commit({"apart.py": "def alone(): return 1"})
    repo.git("checkout", "-q", "work")
    repo.commit({"app.py": "from lib import parse\ndef run(): return parse()\ndef idle(): return 1"})
    assert touched(repo, "main...") == {"app.py::idle": "changed"}
    with pytest.raises(GraphifyError, match="names no commit"):
        touched(repo, "--output=x")


def test_files_outside_the_graph_are_owned_up_to(repo):
    repo.commit(LIBRARY)
    repo.put({"data.txt": "two"})
    found = Queries(repo.root).affected_tests(since="HEAD")
    assert (len(found.tests), found.unmapped, found.test_files) == (3, ["data.txt"], 3)
    repo.put({"pytest.ini": "[pytest]"})
    assert len(selected(repo, since="HEAD")) == len(selected(repo, since="HEAD", narrow=True)) == 3


def test_safe_follows_files_and_narrow_follows_symbols(project):
    project.write(LIBRARY)
    assert selected(project, "parse") == ["tests/test_lib.py", "tests/test_app.py"]
    assert selected(project, "parse", depth=1) == ["tests/test_lib.py"]
    assert selected(project, "parse", narrow=True) == [
        "tests/test_lib.py::test_parse",
        "tests/test_app.py::test_run",
    ]
    assert selected(project, "test_idle", narrow=True) == ["tests/test_app.py::test_idle"]


def test_files_that_run_with_no_import(project):
    project.write("""
        #- pkg/__init__.py
        from . import eager
        #- pkg/eager.py
        #- pkg/leaf.py
        #- plugin.py
        def prepare(): ...
        #- tests/deep/conftest.py
        import plugin
        def pytest_configure(): plugin.prepare()
        #- tests/deep/test_below.py
        def test_it(): ...
        #- tests/test_leaf.py
        from pkg.leaf import *
        #- tests/apps/demo/__init__.py
        #- tests/apps/demo/views.py
        def index(): ...
        #- tests/test_on_the_path.py
        def test_it():
            from demo.views import index
    """)
    assert selected(project, "pkg/eager.py") == ["tests/test_leaf.py"]
    assert (
        selected(project, "prepare")
        == selected(project, "prepare", narrow=True)
        == ["tests/deep/test_below.py"]
    )
    assert selected(project, "index") == ["tests/test_on_the_path.py"]


def test_files_of_one_package_load_each_other(project):
    project.write("""
        #- go.mod
        module shop
        #- p/a.go
        package p
        #- p/a_test.go
        package p
        #- p/q/b_test.go
        package q
    """)
    assert selected(project, "p/a.go") == ["p/a_test.go"]


def test_pytest_takes_every_narrow_id(project):
    project.write("""
        #- lib.py
        def core(): return 1
        class Box:
            def __len__(self): return core()
        #- mixins.py
        import lib
        class Shared:
            def test_shared(self): lib.core()
        #- test_kinds.py
        import unittest, pytest, lib, mixins

        @pytest.fixture
        def test_data(): return lib.core()
        def test_fixture(test_data): ...
        def test_nested():
            def test_inner(): lib.core()
        def test_implicit(): len(lib.Box())
        def test_unrelated(): ...

        class TestMixed(mixins.Shared):
            def test_unrelated(self): ...
        class Case(unittest.TestCase):
            def setUp(self): lib.core()
            def test_after(self): ...
        class TestOuter:
            class TestInner:
                def test_deep(self): lib.core()
        #- test_hook.py
        import lib
        def setup_module(): lib.core()
        def test_any(): ...
    """)
    tests = project.run("affected", "core", "--tests", "--narrow").stdout.split()
    names = ("test_fixture", "test_nested", "test_implicit", "TestMixed::test_shared", "Case::test_after")
    singles = {f"test_kinds.py::{name}" for name in (*names, "TestOuter::TestInner::test_deep")}
    assert set(tests) == {"test_hook.py", *singles}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *tests], cwd=project.root, capture_output=True
    )
    assert b"7 passed" in done.stdout


def test_script_tests_are_whole_files(project):
    project.write("""
        #- src/sum.ts
        export function sum() {}
        export function other() {}
        #- src/data.json
        {}
        #- src/sum.test.ts
        import { sum } from './sum'
        it('adds', () => { sum() })
        #- src/__tests__/other.ts
        import { other } from '../sum'
        import data from '../data.json'
        it('does', () => { other() })
    """)
    assert selected(project, "sum") == ["src/__tests__/other.ts", "src/sum.test.ts"]
    assert selected(project, "sum", narrow=True) == ["src/sum.test.ts"]
    assert (
        selected(project, "data.json")
        == selected(project, "data.json", narrow=True)
        == ["src/__tests__/other.ts"]
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\npython_files = "check_*.py"'},
        {"pyproject.toml": '[tool.pytest]\ntestpaths = ["**/tests"]\npython_files = ["check_*.py"]'},
        {"pytest.ini": "\ufeff[pytest]\r\ntestpaths =\r\n  ./tests/\r\n  100%\r\npython_files = check_*.py"},
        {"pyproject.toml": "[", "setup.cfg": "[tool:pytest]\ntestpaths = te*\npython_files = check_*.py"},
    ],
)
def test_the_settings_of_pytest_say_where_tests_are(project, settings):
    tests = ("tests/check_a.py", "tests/test_a.py", "examples/check_b.py")
    project.write({"a.py": "", **dict.fromkeys(tests, "import a"), **settings})
    found = Queries(project.root).affected_tests("a.py")
    assert ([each.test for each in found.tests], found.elsewhere) == (
        ["tests/check_a.py"],
        ["examples/check_b.py"],
    )


@pytest.mark.parametrize("settings", [b"\xff\0", b"no section", b"[pytest]\ntestpaths = absent"])
def test_settings_that_say_nothing_hide_no_test(project, settings):
    project.write({"a.py": "", "test_a.py": "import a", "pytest.ini": settings})
    assert selected(project, "a.py") == ["test_a.py"]


def test_a_stub_hides_no_test_of_its_module(project):
    project.write("""
        #- a.py
        def f(): ...
        #- a.pyi
        def f() -> None: ...
        #- test_a.py
        from a import f
        def test_f(): f()
        #- b.js
        export function g() {}
        #- b.d.ts
        export function g(): void
        #- b.test.ts
        import { g } from './b'
        g()
    """)
    assert selected(project, "a.py::f") == ["test_a.py"]
    assert selected(project, "b.js::g") == ["b.test.ts"]


def test_a_java_test_in_the_same_package(project):
    project.write("""
        #- src/main/java/shop/Cart.java
        package shop; class Cart { int add(int count, String name) { return 1; } }
        #- src/test/java/shop/CartTest.java
        package shop; class CartTest { void adds() { new Cart().add(1, "a"); } }
        #- src/test/java/shop/OtherTest.java
        package shop; class OtherTest { void other() {} }
    """)
    for narrow in (False, True):
        assert selected(project, "shop.Cart.add", narrow=narrow) == ["src/test/java/shop/CartTest.java"]


def test_a_library_may_call_a_method_that_extends_its_own(project):
    project.write("""
        #- lib.py
        import outside
        class Client(outside.Client):
            def open(self): return super().open()
            def own(self): ...
        #- test_lib.py
        from lib import Client
        def test_direct(): Client().open(); Client().own()
        def test_through_the_library(): Client().get()
    """)
    assert len(selected(project, "Client.open", narrow=True)) == 2
    assert selected(project, "Client.own", narrow=True) == ["test_lib.py::test_direct"]


def test_a_suffix_from_the_settings_has_its_languages_conventions(project):
    project.write("""
        #- graphify.toml
        extensions = { ".cu" = "cpp", ".es6" = "javascript" }
        #- sum.h
        inline int sum() { return 1; }
        #- sum_test.cu
        #include "sum.h"
        #- kernel.cu
        #include "sum.h"
        #- add.js
        export function add() {}
        #- add.test.es6
        import { add } from './add.js'
        add()
    """)
    assert selected(project, "sum.h") == ["sum_test.cu"]
    assert selected(project, "add") == selected(project, "add", narrow=True) == ["add.test.es6"]
