def test_edges_of_each_form(project):
    project.write("""
        #- pkg/__init__.py
        from .core import run
        from .extra import *
        from os import path
        #- pkg/core.py
        def run(): ...
        LIMIT = 1
        #- pkg/extra.py
        #- pkg/sub/deep.py
        from ..core import LIMIT as MOST
        #- main.py
        import pkg.sub.deep, requests
        from pkg import run, extra
        def late():
            from yaml import load
    """)
    assert project.targets("main.py", "imports") == {
        "pkg/sub/deep.py",
        "pkg/__init__.py",
        "pkg/extra.py",
        "ext:python:requests",
        "ext:python:yaml",
    }
    assert project.targets("main.py", "imports_from") == {"pkg/core.py::run", "ext:python:yaml.load"}
    assert project.targets("pkg/sub/deep.py", "imports_from") == {"pkg/core.py::LIMIT"}
    assert project.edges("re_exports") == {
        ("pkg/__init__.py", "pkg/core.py::run"),
        ("pkg/__init__.py", "pkg/extra.py"),
    }


def test_calls_through_imports(check):
    project = check("""
        #- pkg/__init__.py
        from .core import run as start
        from . import core
        #- pkg/core.py
        def run(): ...
        #- main.py
        import pkg, pkg.core as short, os.path, requests
        from pkg import start
        def main():
            start()  #> pkg/core.py::run
            pkg.start()  #> pkg/core.py::run
            pkg.core.run()  #> pkg/core.py::run
            short.run()  #> pkg/core.py::run
            os.path.join()  #> ext:python:os.path.join
            requests.get()  #> ext:python:requests.get
            requests.get().json()  #>
            len([])  #>
    """)
    assert project.edge("main.py::main", "pkg/core.py::run", "calls")["confidence"] == "EXTRACTED"


def test_star_imports(check):
    check("""
        #- open.py
        from listed import *
        def public(): ...
        def _private(): ...
        def both(): ...
        #- listed.py
        __all__ = ["named"]
        __all__ += ["_added"]
        __all__.append("appended")
        def named(): ...
        def _added(): ...
        def appended(): ...
        def hidden(): ...
        #- computed.py
        import listed
        __all__ = listed.__all__ + ["both"]
        def both(): ...
        #- main.py
        def public(): ...
        def named(): ...
        named()  #> named
        from open import *
        from computed import *
        def appended(): ...
        def main():
            public()  #> open.py::public
            named()  #> listed.py::named
            both()  #> computed.py::both
            appended()  #> appended
            hidden()  #> hidden
            _private()  #> _private
    """)


def test_conditional_imports(check):
    project = check("""
        #- fast.py
        def load(): ...
        #- slow.py
        def load(): ...
        def dump(): ...
        #- main.py
        try:
            from fast import load, dump
        except ImportError:
            from slow import load, dump
        try:
            import yaml
        except ImportError:
            yaml = None
        load()  #> fast.py::load slow.py::load
        def main():
            dump()  #> slow.py::dump
            yaml.load()  #> ext:python:yaml.load
    """)
    assert project.edge("main.py", "fast.py::load", "calls")["confidence"] == "EXTRACTED"


def test_literal_dynamic_imports(check):
    project = check("""
        #- pkg/__init__.py
        #- pkg/a.py
        def run(): ...
        #- pkg/b.py
        #- pkg/c.py
        #- pkg/main.py
        import importlib
        from importlib import import_module
        def main(name):
            importlib.import_module("pkg.a").run()  #> pkg/a.py::run
            import_module(".b", __package__)
            import_module(".c", package="pkg")
            import_module("pkg.gone")
            __import__("yaml")
            import_module(name), import_module(f"pkg.{name}"), import_module(".a", name)
        def other(import_module):
            import_module("pkg.a")
    """)
    assert {target for _, target in project.edges("dynamic_import")} == {
        "pkg/a.py",
        "pkg/b.py",
        "pkg/c.py",
        "pkg/gone.py",
        "ext:python:yaml",
    }
    assert not project.targets("pkg/main.py::other", "dynamic_import")


def test_what_is_missing(project):
    project.write("""
        #- pkg/__init__.py
        from .core import gone
        #- pkg/core.py
        #- main.py
        import pkg.absent, elsewhere.absent
        from pkg import gone, core
        from .nowhere import thing
        from ..above import thing
        def main():
            gone(); core.lost(); core.__file__
    """)
    assert project.placeholders() == {
        "pkg/absent.py",
        "pkg/core.py::gone",
        "pkg/core.py::lost",
        "nowhere.py",
        "nowhere.py::thing",
        "../above.py",
        "../above.py::thing",
    }
    assert project.nodes["ext:python:elsewhere.absent"]["kind"] == "external"
    assert project.targets("main.py::main", "calls") == {"pkg/core.py::gone", "pkg/core.py::lost"}


def test_several_roots(project):
    project.copy("python-roots")
    assert project.targets("services/api/tests/test_views.py::test_order", "calls") == {
        "services/api/src/api/views.py::order",
        "services/api/tests/support.py::sign_in",
    }
    assert project.targets("services/api/src/api/views.py::order", "calls") == {
        "libs/billing/billing/__init__.py::charge",
        "libs/acme-log/src/acme/log/__init__.py::note",
        "libs/acme-mail/src/acme/mail/__init__.py::send",
        "ext:python:requests.get",
        "ext:python:json.dumps",
    }


def test_a_sibling_is_importable_from_a_script_but_not_in_a_package(check):
    check("""
        #- tools/run.py
        import shared, json
        shared.f()  #> tools/shared.py::f
        json.f()  #> tools/json.py::f
        #- tools/shared.py
        def f(): ...
        #- tools/json.py
        def f(): ...
        #- tools/celery.py
        import celery
        celery.f()  #> ext:python:celery.f
        #- pkg/__init__.py
        #- pkg/typing.py
        def f(): ...
        #- pkg/plain/inner.py
        import typing, shared
        typing.f()  #> ext:python:typing.f
        shared.f()  #> ext:python:shared.f
    """)


def test_equal_candidates_are_settled_by_the_settings_alone(project):
    project.write("""
        #- one/src/lib.py
        #- two/src/lib.py
        #- main.py
        import lib
    """)
    assert project.targets("main.py", "imports") == {"ext:python:lib"}
    project.write({"graphify.toml": 'python_roots = ["two/src"]\n'})
    assert project.targets("main.py", "imports") == {"two/src/lib.py"}


def test_the_name_of_the_root_is_not_visible(project):
    name = project.root.name
    project.write(
        {"__init__.py": "", "json.py": "", "a.py": f"import {name}.b, json\nfrom . import b", "b.py": ""}
    )
    assert project.targets("a.py", "imports") == {
        f"ext:python:{name}.b",
        "ext:python:json",
        "__init__.py",
        "b.py",
    }


def test_stubs_give_types_and_sources_give_nodes(check):
    check("""
        #- lib.py
        class Job:
            def run(self): ...
            def next(self): return self.__dict__["next"]
        def make(): return eval("Job()")
        #- lib.pyi
        class Job:
            parent: Job
            def run(self) -> None: ...
            def next(self) -> Job: ...
        def make() -> Job: ...
        def generated() -> Job: ...
        #- native.pyi
        from lib import Job
        def start() -> Job: ...
        #- main.py
        import lib, native
        lib.make()  #> lib.py::make
        lib.make().next().parent.run()  #> lib.py::Job.run
        lib.generated()  #> lib.pyi::generated
        native.start()  #> native.pyi::start
        native.start().run()  #> lib.py::Job.run
    """)
