import pytest

CHAIN = """
    #- parts.py
    class Old:
        def run(self): ...
    class New:
        def run(self): ...
    #- far.py
    from parts import Old, New
    def make() -> Old: ...
    class Base(Old): ...
    class Holder:
        def __init__(self): self.part = Old()
    #- near.py
    import far
    def relay(): return far.make()
    class Child(far.Base): ...
    holder = far.Holder()
    #- by_result.py
    from near import relay
    relay().run()
    #- by_base.py
    from near import Child
    Child().run()
    #- by_field.py
    from near import holder
    holder.part.run()
"""


@pytest.mark.parametrize(
    ("user", "old", "new"),
    [("by_result", "-> Old", "-> New"), ("by_base", "(Old)", "(New)"), ("by_field", "= Old()", "= New()")],
)
def test_a_type_changes_two_files_away(project, user, old, new):
    project.write(CHAIN)
    assert (f"{user}.py", "parts.py::Old.run") in project.edges("calls")
    step = project.edit("far.py", old, new)
    assert {source for source, end in project.edges("calls") if end == "parts.py::New.run"} == {f"{user}.py"}
    assert step.parsed == 1
    assert step.relinked == (3 if user == "by_base" else 2)


def test_an_edit_that_no_one_can_see_relinks_one_file(project):
    importers = [
        "from hub import run\nrun()",
        "from hub import *\nrun(), print(LIMIT)",
        "import hub\nhub.C().f()",
    ]
    project.put({f"user{n}.py": importers[n % 3] for n in range(100)})
    project.write("""
        #- hub.py
        __all__ = ["run", "LIMIT"]
        LIMIT = 1
        def run(): ...
        class C:
            def f(self): pass
    """)
    for old, new in [
        ("...", "return C()"),
        ("pass", "self.state = run()"),
        ("LIMIT = 1", "# Why.\nLIMIT = 2\ndef unused(): pass"),
        ('"run"', '"run", "unused"'),
    ]:
        step = project.edit("hub.py", old, new)
        assert (step.parsed, step.relinked) == (1, 1), new


def test_a_module_is_deleted_and_comes_back(project):
    project.put({f"user{n}.py": "from pkg.core import run\nrun()" for n in range(7)})
    project.write({"pkg/__init__.py": "", "pkg/core.py": "def run(): ...\ndef other(): ..."})
    step = project.delete("pkg/core.py")
    assert (step.parsed, step.relinked) == (0, 7)
    assert "pkg/core.py::other" not in project.nodes
    assert project.nodes["pkg/core.py"]["kind"] == project.nodes["pkg/core.py::run"]["kind"] == "placeholder"
    project.write({"pkg/core.py": "def run(): ..."})
    assert project.nodes["pkg/core.py::run"]["kind"] == "function"
    project.delete("pkg")
    assert project.targets("user0.py", "calls") == {"ext:python:pkg.core.run"}


def test_new_names_shadow_old_ones(project):
    project.write("""
        #- a.py
        def run(): ...
        #- b.py
        #- main.py
        from a import *
        from b import *
        run()
    """)
    project.write({"b.py": "def run(): ..."})
    assert project.targets("main.py", "calls") == {"b.py::run"}
    project.write({"b/__init__.py": "def run(): ..."})
    assert project.targets("main.py", "calls") == {"b/__init__.py::run"}


@pytest.mark.parametrize("name", ["run", "*"])
def test_a_chain_is_repointed_and_then_closed(project, name):
    project.put({"x.py": "def run(): ...", "y.py": "def run(): ...", "main.py": "from a import run\nrun()"})
    project.write({"a.py": f"from b import {name}", "b.py": f"from x import {name}"})
    project.edit("b.py", "x", "y")
    assert project.targets("main.py", "calls") == {"y.py::run"}
    project.edit("b.py", "y", "a")
    assert project.targets("main.py", "calls") <= {"a.py::run"}


def test_a_nearer_conftest_arrives(project):
    fixture = "import pytest\n@pytest.fixture\ndef db(): ..."
    project.write({"conftest.py": fixture, "tests/test_a.py": "def test_it(db): ..."})
    project.write({"tests/conftest.py": fixture})
    assert project.targets("tests/test_a.py::test_it", "references") == {"tests/conftest.py::db"}
