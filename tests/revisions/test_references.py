"""`check` reports what is known to be missing, and not what a build, a host or a site may supply."""

import pytest

from graphify.check.references import broken_references
from graphify.revisions.graph import read_graph
from graphify.sources.listing import Folder
from graphify.store.database import Store


def reported(project, files):
    project.write(files)
    with Store.read(project.output) as store:
        graph = read_graph(store, Folder(str(project.root)).read)
    return {finding.name for finding in broken_references(graph)}


def test_python_s_optional_imports(project):
    assert reported(
        project,
        """
        #- pkg/__init__.py
        #- pkg/compat.py
        try:
            from .fast import run
            from . import extra
        except ImportError:
            run = None
        from .typed import Thing  # type: ignore[import-not-found]
        from .gone import lost  # noqa: F401
        run(Thing)
        #- pkg/user.py
        from .compat import run
        run()
        """,
    ) == {"pkg/gone.py"}


@pytest.mark.parametrize(
    "excuse",
    [
        {"a.py": "given()  # noqa\n"},
        {"a.py": "given()  # pylint: disable=undefined-variable\n"},
        {"a.py": "# ruff: noqa: E501, F821\ngiven()\n"},
        {"a.py": "if 'given' in globals():\n    given()\n"},
        {"a.py": "get_ipython()\n"},
        {"b.py": "def given(): ...\nexec(open('a.py').read())\n"},
        {"pyproject.toml": "[tool.ruff]\nbuiltins = ['given']\n"},
        {"setup.cfg": "\ufeff[flake8]\r\nbuiltins = other, given\r\n"},
    ],
)
def test_names_that_are_supplied_at_run_time(project, excuse):
    assert reported(project, {"a.py": "given()  # noqa: E501\n"}) == {"given"}
    assert reported(project, excuse) == set()


def test_an_extension_module_that_is_built_for_one_platform(project):
    assert reported(project, {"pkg/__init__.py": "import pkg._fast\n"}) == {"pkg/_fast.py"}
    assert reported(project, {"pkg/_fast.cpython-311-x86_64-linux-gnu.so": ""}) == set()


def test_a_package_that_extends_its_path(project):
    files = {"pkg/__init__.py": "", "a.py": "import pkg.plugin\nfrom pkg import other\n"}
    assert reported(project, files) == {"pkg/plugin.py", "other"}
    assert reported(project, {"pkg/__init__.py": "__path__ = __path__ + ['/opt']\n"}) == set()


def test_a_dependency_wins_over_a_folder_or_a_script_of_its_name(project):
    files = {
        "alembic/env.py": "from alembic import context\n",
        "tools/jwt.py": "",
        "tools/a.py": "from jwt import decode\n",
    }
    assert reported(project, files) == {"alembic/context.py", "decode"}
    assert reported(project, {"requirements.txt": "Alembic>=1\njwt==1.0  # tokens\n"}) == set()


@pytest.mark.parametrize(
    "settings",
    [
        {"pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['tests/support']\n"},
        {"pytest.ini": "[pytest]\npythonpath = . tests/support\n"},
        {"tests/tox.ini": "[pytest]\npythonpath =\n    support\n"},
    ],
)
def test_pytest_s_pythonpath_is_an_import_root(project, settings):
    project.write(
        {"tests/support/fakes.py": "def make(): ...\n", "tests/test_a.py": "import fakes\nfakes.make()\n"}
    )
    assert project.targets("tests/test_a.py", "calls") == {"ext:python:fakes.make"}
    project.write(settings)
    assert project.targets("tests/test_a.py", "calls") == {"tests/support/fakes.py::make"}


def test_fixtures_data_files_and_what_is_outside_the_root(project):
    assert reported(
        project,
        """
        #- tests/fixtures/broken.py
        undefined()
        #- {{cookiecutter.name}}/main.py
        from .settings import DEBUG
        #- load.py
        import pandas as pd
        pd.read_csv("input.csv")["id"]
        #- app.js
        import '../sibling/x.js'
        import './Button'
        import './build/addon.node'
        import './gone'
        #- Button.ios.js
        """,
    ) == {"gone"}


def test_a_name_may_be_in_the_part_of_a_file_that_was_not_parsed(project):
    assert reported(project, {"a.go": "package a\nfunc f() { g() }\n"}) == {".::g"}
    assert reported(project, {"b.go": "package a\nfunc {{{ g() {}\n"}) == set()


def test_java_s_generated_classes(project):
    source = "src/main/java/app/core/"
    user = """package app.core;
        import app.core.made.Api;
        class User { QUser q; Api a; Gone g; void f() { a.run(); } }"""
    assert reported(project, {source + "User.java": user, "src/main/scss/a.scss": ""}) == {
        source + "Gone.java::Gone"
    }
    assert reported(project, {"src/main/proto/gone.proto": ""}) == set()


def test_csharp_s_generated_types_and_members(project):
    assert reported(
        project,
        """
        #- A.csproj
        <Project Sdk="Microsoft.NET.Sdk"></Project>
        #- A.cs
        partial class View { Made made; void F() { InitializeComponent(); made.Run(); } }
        class Plain { void F() { Gone(); } }
        static class More { extension(string text) { void Own() { Own(text); } } }
        """,
    ) == {"A.csproj::Made", "A.cs::Plain.Gone"}
    package = '<ItemGroup><PackageReference Include="Grpc.Tools"/></ItemGroup>'
    project.edit("A.csproj", "</Project>", package + "</Project>")
    assert reported(project, {}) == {"A.cs::Plain.Gone"}


def test_a_broken_link_is_a_finding_of_its_own_kind(project):
    project.put({"a.md": "[x](gone.md)\n", "a.js": "import './gone.js'\n"})
    found = [(each["kind"], each["name"]) for each in project.json("check")["warnings"]]
    assert found == [("placeholder", "gone.js"), ("broken_link", "gone.md")]


def test_links_that_may_work_elsewhere(project):
    assert reported(
        project,
        """
        #- README.md
        [a](LICENSE) [b](/gone.md) [c](#nowhere) [d](IMG_URL/a.png) [e](/issues/new)
        #- .github/PULL_REQUEST_TEMPLATE.md
        ![before](image-link)
        #- docs/guide.md
        ## Set-up & use {: #start .wide }
        [a](/docs/route) [b](../other/) [c](api.html) [d](#start) [e](#what-s-new) [f](#lost) [g](old.md)
        ![h](logo.png)
        ## What's new
        """,
    ) == {"LICENSE", "gone.md", "README.md#nowhere", "docs/guide.md#lost", "docs/old.md", "docs/logo.png"}
    assert reported(project, {"mkdocs.yml": ""}) == {"LICENSE", "gone.md", "README.md#nowhere", "docs/old.md"}


def test_rust_s_macros_and_renamed_libraries(project):
    files = """
        #- Cargo.toml
        package = { name = "a", edition = "2021" }
        dependencies = { tiny-bip39 = "2", typed-builder = "1", macros = { path = "macros" } }
        #- macros/Cargo.toml
        package = { name = "macros", edition = "2021" }
        lib = { proc-macro = true }
        #- macros/src/lib.rs
        #[proc_macro_derive(Named)]
        pub fn derive_named() {}
        #- src/lib.rs
        mod absent;
        mod made;
        mod plain;
        use bip39::Mnemonic;
        use made::JobBuilder;
        use plain::Gone;
        use macros::Named;
        fn f() { made::lost(); plain::Plain.blanket(); }
        #- src/made.rs
        #[derive(typed_builder::TypedBuilder)]
        pub struct Job;
        #- src/plain.rs
        #[derive(Clone)]
        pub struct Plain;
    """
    assert reported(project, files) == {"src/absent.rs", "src/made.rs::lost", "src/plain.rs::Gone"}


def test_what_a_c_build_may_supply(project):
    files = """
        #- main.c
        #include "sdk.h"
        #include "lost.h"
        #include "own.h"
        #include "Platform.h"
        #include "linux/Cpu.h"
        extern int from_library(void);
        int main(void) { return from_library() + undefined(); }
        #- own.h
        int undefined(void);
        #- own.c
        #- lost.c
        #- linux/Platform.h
        #- linux/Cpu.h
        #- linux/Cpu.c
        #include "linux/Cpu.h"
    """
    sure = {"lost.h", "own.h::undefined"}
    assert reported(project, files) == {*sure, "sdk.h", "main.c::from_library"}
    assert project.targets("linux/Cpu.c") == {"linux/Cpu.h"}
    assert reported(project, {"Makefile": ""}) == sure
