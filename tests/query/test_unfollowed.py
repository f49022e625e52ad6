"""Test selection where an import, a change or a comment is outside the graph."""

import pytest

from tests.query.test_selection import PYTHON, SCRIPT, reasons, selected, selection


@pytest.mark.parametrize("ignored", ["", "dist"])
@pytest.mark.parametrize("workspaces", ['["packages/*"]', "[]"])
def test_a_package_whose_entry_is_built(project, ignored, workspaces):
    project.write({".gitignore": ignored, "package.json": f'{{"workspaces": {workspaces}}}'})
    project.write("""
        #- packages/a/package.json
        {
          "name": "@x/a", "main": "dist/index.js"
        }
        #- packages/a/src/main.ts
        export const f = () => 1
        #- packages/a/src/main.test.ts
        import './main'
        #- packages/b/package.json
        {"name": "@x/b", "dependencies": {"@x/a": "*"}}
        #- packages/b/use.ts
        import { f } from '@x/a'
        #- packages/b/use.test.ts
        import './use'
        #- packages/b/other.ts
        export const g = 1
        #- packages/b/other.test.ts
        import './other'
    """)
    assert selected(project, "packages/a/src/main.ts") == [
        "packages/a/src/main.test.ts",
        "packages/b/use.test.ts",
    ]


@pytest.mark.parametrize("package", ["acme_core", "kernel"])
def test_a_python_project_that_renames_its_folder(project, package):
    project.write(f"""
        #- core/pyproject.toml
        [project]
        name = "acme-core"
        [tool.setuptools]
        package-dir = {{{package} = "lib"}}
        #- core/lib/__init__.py
        def f(): ...
        #- core/test_lib.py
        import lib
        #- api/pyproject.toml
        [project]
        name = "api"
        dependencies = ["acme-core"]
        #- api/api.py
        from {package} import f
        #- api/test_api.py
        import api
    """)
    assert selected(project, "core/lib/__init__.py") == ["api/test_api.py", "core/test_lib.py"]


@pytest.mark.parametrize(
    ("user", "is_linked"),
    [
        ("import { sum } from '@/lib/path'", True),
        ("import { sum } from '~lib/path.js'", True),
        ("import { sum } from 'src/lib/path'", True),
        ("import { sum } from '#maths'", True),
        ("import { sum } from 'maths'", True),
        ("export const total = () => sum()", True),
        ("export const total = (sum) => sum()", False),
        ("export const total = (cart) => cart.sum()", False),
        ("export const cart = { sum() { other.sum() } }", False),
        ("import { join } from 'path'", False),
        ("import { sum } from 'declared/path'", False),
        ("import { sum } from 'undeclared'", False),
    ],
)
def test_aliases_and_automatic_imports(project, user, is_linked):
    project.write(f"""
        #- package.json
        {{"dependencies": {{"declared": "1"}}}}
        #- vite.config.js
        export default {{ resolve: {{ alias: {{ maths: somewhere }} }} }}
        #- src/lib/path.ts
        export const sum = () => 1
        #- src/path.test.ts
        import './lib/path'
        #- src/user.ts
        {user}
        #- src/user.test.ts
        import './user'
    """)
    assert selected(project, "src/lib/path.ts") == ["src/path.test.ts", *["src/user.test.ts"] * is_linked]


@pytest.mark.parametrize("rules", [".gitignore", ".graphifyignore"])
@pytest.mark.parametrize(("text", "is_linked"), [("from app.base import f", True), ("X = '1.0'", False)])
def test_a_chain_through_an_ignored_module(project, rules, text, is_linked):
    project.write(
        {
            rules: "gen.py",
            "app/__init__.py": "",
            "app/base.py": "def f(): ...",
            "app/gen.py": text,
            "app/use.py": "from .gen import X",
            "test_base.py": "import app.base",
            "test_use.py": "import app.use",
        }
    )
    assert selected(project, "app/base.py") == ["test_base.py", *["test_use.py"] * is_linked]


@pytest.mark.parametrize("narrow", [False, True])
def test_a_change_to_an_ignored_file(repo, narrow):
    repo.commit(PYTHON)
    repo.commit(
        {".graphifyignore": "vendor/", "vendor/x.py": "", "vendor/README.md": "", "vendor/test_x.py": ""}
    )
    repo.write({"vendor/README.md": "More."})
    assert selected(repo, since="HEAD", narrow=narrow) == []
    repo.write({"vendor/x.py": "X = 1"})
    assert selected(repo, since="HEAD", narrow=narrow) == ["tests/test_other.py"]
    assert reasons(repo, since="HEAD", narrow=narrow) == ["vendor/x.py is left out by .graphifyignore"]
    repo.write({"vendor/test_x.py": "assert False"})
    assert selection(repo, since="HEAD", narrow=narrow).untested == ("vendor/test_x.py",)


def test_prose_among_the_code(project):
    read, harmless = ["app/system.md", "app/mails/hi.rst"], ["app/README.md", "app/docs/use.md", "NOTES.md"]
    project.write(PYTHON)
    project.write(dict.fromkeys(["app/__init__.py", *read, *harmless], ""))
    assert [path for path in (*read, *harmless) if selected(project, path)] == read


def test_manual_mocks(project):
    project.write(SCRIPT)
    project.write("""
        #- __mocks__/axios.js
        exports.get = () => 1
        #- src/__mocks__/cart.js
        exports.total = 2
        #- src/cart.js
        exports.total = 1
        #- src/cart.test.js
        require('./cart')
        #- src/mocks.test.js
        require('./__mocks__/cart'), require('../__mocks__/axios'), require('../other')
    """)
    assert selected(project, "src/__mocks__/cart.js") == ["src/cart.test.js", "src/mocks.test.js"]
    assert len(selected(project, "__mocks__/axios.js")) == 3


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("a_test.go", "// 1", "// 2", ["a_test.go"]),
        ("a.go", "embed a.txt", "embed b.txt", ["a_test.go"]),
        ("a.go", "build linux", "build unix", ["a_test.go"]),
        ("a.go", "Plain", "Simple", []),
    ],
)
def test_narrow_sees_the_go_comments_that_are_code(repo, path, old, new, expected):
    files = {
        "go.mod": "module x",
        "a.go": "//go:build linux\npackage a\n//go:embed a.txt\nvar H string\n// Plain.\nfunc F() {}\n",
        "a_test.go": "package a\nfunc ExampleF() {\nF()\n// Output:\n// 1\n}\n",
    }
    repo.commit(files)
    repo.write({path: files[path].replace(old, new), "b/new.go": "package b"})
    assert selected(repo, since="HEAD", narrow=True) == expected
