"""The default selection, where code is reached with no edge."""

import json

import pytest

from graphify import Queries

# A test that reaches code of its own, and that only "all tests" should take.
PYTHON = """
    #- other.py
    def other(): ...
    #- tests/test_other.py
    import other
"""
SCRIPT = """
    #- other.js
    export function other() {}
    #- other.test.js
    import './other.js'
"""


def selection(project, *names, **options):
    return Queries(project.root).affected_tests(*names, **options)


def selected(project, *names, **options):
    return sorted(each.test for each in selection(project, *names, **options).tests)


def reasons(project, *names, **options):
    return [each.reason for each in selection(project, *names, **options).widened]


@pytest.mark.parametrize(
    "name", ["shop.views", "shop.views.index", "shop.views:index", "shop", "shop.{}", "shop/views.py"]
)
def test_a_string_names_a_module(project, name):
    project.write(PYTHON)
    project.write(
        {
            "shop/__init__.py": "",
            "shop/views.py": "def index(): ...",
            "urls.py": f"ROUTES = [{name!r}]",
            "tests/test_urls.py": "import urls",
            "tests/test_views.py": "import shop.views",
        }
    )
    assert selected(project, "index") == ["tests/test_urls.py", "tests/test_views.py"]


def test_words_and_addresses_name_nothing(project):
    project.write("""
        #- src/cart/total.js
        export function total() {}
        #- src/cart/total.test.js
        import './total.js'
        #- src/menu.js
        export const titles = { cart: 'cart', help: 'https://example.com/src/cart/total.js' }
        #- src/menu.test.js
        import './menu.js'
    """)
    assert selected(project, "total") == ["src/cart/total.test.js"]


def test_what_unseen_settings_name_bears_on_every_test(project):
    project.write(PYTHON)
    project.write("""
        #- start.py
        SETTINGS = "web.settings"
        #- web/__init__.py
        #- web/settings.py
        MIDDLEWARE = ["web.guard.Guard"]
        #- web/guard.py
        import rules
        class Guard: ...
        #- rules.py
        def allowed(): ...
        #- tests/test_rules.py
        import rules, web.settings
    """)
    assert selected(project, "allowed") == ["tests/test_other.py", "tests/test_rules.py"]
    [widening] = selection(project, "allowed").widened
    assert widening.reason == "start.py is loaded unseen, and names web/settings.py or its package"
    assert widening.chain == ("start.py", "web/settings.py", "web/guard.py", "rules.py")


@pytest.mark.parametrize(
    ("settings", "everything"),
    [
        ('[project.entry-points.pytest11]\nshop = "shop.plugin"', True),
        ('[tool.pytest.ini_options]\nSETTINGS_MODULE = "shop.plugin"', True),
        ('[project]\nname = "shop"\n[project.scripts]\nshop = "shop.plugin:run"', False),
        ('[tool.mypy]\nmodules = ["shop.plugin"]', False),
    ],
)
def test_a_manifest_names_what_is_loaded_and_what_is_not(project, settings, everything):
    project.write(PYTHON)
    project.write(
        {
            "pyproject.toml": settings,
            "shop/__init__.py": "",
            "shop/plugin.py": "def run(): ...",
            "tests/test_plugin.py": "import shop.plugin",
        }
    )
    assert ("tests/test_other.py" in selected(project, "run")) == everything


def test_data_that_code_names(project):
    project.write(PYTHON)
    project.write("""
        #- tests/limits.cfg
        max = 3
        #- tests/cases/one.json
        {"next": "two.json"}
        #- tests/cases/two.json
        {}
        #- tests/test_limits.py
        import other
        open("limits.cfg"), open("cases/one.json")
        #- tests/test_cases.py
        import other
        CASES = HERE / "cases"
        #- unnamed.yaml
    """)
    assert selected(project, "limits.cfg") == ["tests/test_limits.py"]
    assert selected(project, "two.json") == ["tests/test_cases.py", "tests/test_limits.py"]
    assert len(selected(project, "unnamed.yaml")) == 3


def test_a_template_loads_code_and_is_of_an_unread_kind(project):
    project.write(PYTHON)
    project.write("""
        #- templates/page.html
        {% load i18n money %}
        #- tags/money.py
        def euro(): ...
        #- tests/test_money.py
        import tags.money
    """)
    assert reasons(project, "euro") == [
        "templates/page.html is loaded unseen, and names tags/money.py or its package"
    ]
    done = project.run("affected", "page.html", "--tests")
    assert done.stdout.split() == ["tests/test_money.py", "tests/test_other.py"]
    assert (
        "all tests of the root project: templates/page.html is of a kind that is not read (.html)"
        in done.stderr
    )
    [widening] = json.loads(project.run("affected", "page.html", "--tests", "--json").stdout)["widened"]
    assert (widening["projects"], widening["chain"]) == (["."], ["templates/page.html"])


def test_only_what_no_code_reads_selects_nothing(project):
    project.write(PYTHON)
    project.write("""
        #- pyproject.toml
        [project]
        readme = "README.md"
        #- README.md
        See [other](other.py).
        #- docs/guide.rst
        #- docs/shot.png
        #- prompts/greet.md
        #- prompts/README.md
        #- ask.py
        PROMPTS = HERE / "prompts"
        #- tests/test_ask.py
        import ask
        #- unused.py
    """)
    for path in ("./README.md", "docs/guide.rst", "docs/shot.png", "prompts/README.md"):
        found = selection(project, path)
        assert (found.tests, found.harmless) == ([], (path.removeprefix("./"),))
    assert reasons(project, "pyproject.toml") == ["pyproject.toml says how the project is built"]
    assert selected(project, "greet.md") == ["tests/test_ask.py"]
    assert len(selected(project, "unused.py")) == len(selected(project, "pyproject.toml")) == 2


@pytest.mark.parametrize(
    "loader",
    [
        "require(name)",
        "import(`./${name}.js`)",
        "import.meta.glob('./*.js')",
        "load(join(__dirname, 'plugins'))",
    ],
)
def test_a_computed_import(project, loader):
    project.write(SCRIPT)
    project.write(
        {
            "plugins/all.js": f"export const load_ = (name) => {loader}",
            "plugins/all.test.js": "import './all.js'",
            "plugins/one.js": "export function one() {}",
            "plugins/one.test.js": "import './one.js'",
        }
    )
    assert selected(project, "plugins/one.js") == ["plugins/all.test.js", "plugins/one.test.js"]
    assert selected(project, "other.js") == ["other.test.js"]


def test_a_test_that_starts_the_program(project):
    project.write("""
        #- go.mod
        module shop
        #- sum/sum.go
        package sum
        func Sum() int { return 1 }
        #- sum/sum_test.go
        package sum
        func TestSum() { Sum() }
        #- sum/more_test.go
        package sum
        func TestMore() {}
        #- run/run.go
        package run
        #- run/run_test.go
        package run
        import "os/exec"
        func TestRun() { exec.Command("go", "run", "shop") }
        #- apart/apart.go
        package apart
        import _ "embed"
        //go:embed help.md
        var help string
        #- apart/help.md
        #- apart/apart_test.go
        package apart
    """)
    assert selected(project, "sum/sum.go") == ["run/run_test.go", "sum/more_test.go", "sum/sum_test.go"]
    assert selected(project, "sum/sum_test.go") == ["sum/sum_test.go"]
    assert selected(project, "help.md") == ["apart/apart_test.go", "run/run_test.go"]


def test_a_test_that_imports_no_code_reaches_it_some_other_way(project):
    project.write(PYTHON)
    project.write({"tests/test_site.py": "def test_home(client): client.get('/')"})
    assert selected(project, "other.py") == ["tests/test_other.py", "tests/test_site.py"]


def test_a_container_hands_out_what_a_test_never_names(project):
    project.write("""
        #- Store.java
        interface Store {}
        #- Disk.java
        class Disk extends RuntimeException implements Store {}
        #- Mailer.java
        @outside.Component class Mailer {}
        #- DiskTest.java
        class DiskTest { Disk disk; }
        #- MailerTest.java
        class MailerTest { Mailer mailer; }
        #- StoreTest.java
        class StoreTest { Store store; }
    """)
    assert selected(project, "Disk.java") == ["DiskTest.java", "StoreTest.java"]
    assert len(selected(project, "Mailer.java")) == 3
    assert "through the decorator outside.Component" in reasons(project, "Mailer.java")[0]


@pytest.mark.parametrize(
    "files",
    [
        {
            "shape.hpp": "class Shape { public: virtual int area(); };",
            "part.cpp": '#include "shape.hpp"\nint Shape::area() { return 1; }',
            "user_test.cpp": '#include "shape.hpp"\nShape shape;',
        },
        {
            "Shape.cs": "partial class Shape {}",
            "part.cs": "partial class Shape { static Shape() {} }",
            "UserTests.cs": "class UserTests { Shape shape; }",
        },
        {
            "Shape.cs": "class Shape { void Draw() { Outside.Canvas().Fill(); } }",
            "part.cs": "static class Fills { static void Fill(this Outside.ICanvas canvas) {} }",
            "UserTests.cs": "class UserTests { Shape shape; }",
        },
        {
            "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"',
            "src/lib.rs": "mod part; mod shape; mod user;",
            "src/shape.rs": "pub struct Shape;",
            "src/part.rs": "impl Drop for crate::shape::Shape { fn drop(&mut self) {} }",
            "src/user.rs": "use crate::shape::Shape;\n#[test] fn drops() { Shape; }",
        },
    ],
)
def test_a_part_of_a_type_in_another_file(project, files):
    project.write(files)
    found = selection(project, next(path for path in files if "part" in path))
    assert ([each.test for each in found.tests], found.widened) == ([list(files)[-1]], ())


MONOREPO = """
    #- package.json
    {"workspaces": ["*"]}
    #- package-lock.json
    #- core/package.json
    {
      "name": "core"
    }
    #- core/index.js
    export const data = 'data.json'
    #- core/page.hbs
    #- core/core.test.js
    import './index.js'
    #- app/package.json
    {"dependencies": {"core": "*"}}
    #- app/data.json
    #- app/app.js
    #- app/app.test.js
    import './app.js'
    #- app/more.test.js
    import './app.js'
    const neighbour = 'app'
    #- bare/package.json
    #- bare/bare.js
    #- api/pyproject.toml
    #- api/api.py
    #- api/test_api.py
    import api
    #- api/spec/api_spec.exs
"""


def test_a_change_selects_no_test_of_a_package_that_cannot_reach_it(project):
    project.write(MONOREPO)
    app = ["app/app.test.js", "app/more.test.js"]
    assert selected(project, "core/page.hbs") == [*app, "core/core.test.js"]
    assert selected(project, "package-lock.json") == [*app, "core/core.test.js"]
    assert selected(project, "app/data.json") == app
    assert selected(project, "app/app.test.js") == app[:1]
    assert selected(project, "api/pyproject.toml") == ["api/test_api.py"]
    assert (
        "warning: no test was found for: bare/bare.js" in project.run("affected", "bare.js", "--tests").stderr
    )
    assert selection(project, "api/api.py").unread_tests == ("api/spec/api_spec.exs",)
    assert selection(project, "app/app.js").unread_tests == ()


def test_deleted_and_renamed_files(repo):
    repo.commit(PYTHON)
    repo.commit({"tests/test_gone.py": "import other", "page.html": "", "hook.py": "", "NOTES.md": ""})
    repo.delete("tests/test_gone.py", "NOTES.md")
    assert selected(repo, since="HEAD") == []
    for path in ("page.html", "hook.py"):
        repo.commit()
        repo.git("mv", path, f"old_{path}")
        assert selected(repo, since="HEAD") == ["tests/test_other.py"]


def test_narrow_stays_within_the_default_and_warns(project):
    project.write("""
        #- base.py
        class Base:
            def run(self): ...
        #- child.py
        from base import Base
        class Child(Base):
            def run(self): ...
        def first(): ...
        def second(): ...
        def idle(): ...
        #- test_base.py
        from base import Base
        def test_base(): Base().run()
        #- test_child.py
        import child
        def test_child(): child.Child().run(), child.first(), child.second()
    """)
    assert selected(project, "Child.run") == ["test_child.py"]
    assert selected(project, "Child.run", narrow=True) == ["test_child.py::test_child"]
    assert selection(project, "first", "second", "idle", narrow=True).untested == ("child.py::idle",)
    assert (
        "warning: no test was found for: child.py::idle" in project.run("affected", "idle", "--narrow").stderr
    )
    assert "not safe" in project.run("affected", "idle", "--tests", "--depth", "1").stderr
