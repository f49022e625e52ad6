"""`graphify check`."""

import json

import pytest

SOUND = {"a.py": "def f():\n    return 1\n", "b.py": "from a import f\n\nf()\n"}
BROKEN = "from a import f, gone\n\n\ndef g():\n    return missing(f, gone())\n\n\ng()\n"
CYCLE = {"x.py": "import y\n", "y.py": "import z\n", "z.py": "import x\nimport y\n"}


@pytest.fixture
def repo(repo):
    repo.commit(SOUND)
    return repo


def texts(findings, kind=None):
    return [each["text"] for each in findings if kind in (None, each["kind"])]


def test_a_sound_graph(repo, cli):
    assert cli(repo, "check", "--min-score", "100").endswith("Passed: 0 errors, 0 warnings. Score 100/100.\n")
    assert not repo.output.exists()


def test_an_empty_project_is_sound(project, cli):
    assert cli(project, "check", "--json").json["score"] == 100


def test_errors_and_a_snapshot_carries_them(repo, cli, tmp_path):
    repo.put({"b.py": BROKEN})
    printed = cli(repo, "check", status=1)
    assert printed.splitlines() == [
        "error: undefined name: missing @ b.py:5",
        "error: missing import: gone @ b.py:1",
        "Failed: 2 errors, 0 warnings. Score 90/100.",
    ]
    cli(repo, "snapshot", "-o", tmp_path / "s.json")
    assert cli(tmp_path, "check", "s.json", status=1) == printed
    cli(repo, "check", "HEAD")


def test_names_that_may_exist_are_no_errors(repo, cli):
    repo.put("""
        #- star.py
        from tkinter import *
        Button()
        #- lazy.py
        def __getattr__(name): ...
        #- use.py
        from lazy import anything
        from star import Label
        try:
            from a import optional
        except ImportError:
            optional = None
    """)
    assert cli(repo, "check", "--json").json["errors"] == []


def test_dangling_edges_and_duplicate_ids(repo, cli, tmp_path):
    cli(repo, "snapshot", "-o", tmp_path / "s.json")
    data = json.loads((tmp_path / "s.json").read_bytes())
    data["nodes"].append(data["nodes"][1])
    data["links"] += [data["links"][0], {**data["links"][0], "target": "ghost"}]
    (tmp_path / "s.json").write_text(json.dumps(data))
    for options in ((), ("--baseline", "HEAD", "--new-only")):
        errors = cli(repo, "check", "../s.json", "--json", *options, status=1).json["errors"]
        assert texts(errors, "dangling_edge") == ["ghost @ a.py:1"]
        assert texts(errors, "duplicate_id") == ["a.py -contains-> a.py::f @ a.py:1", "a.py::f @ a.py:1"]


def test_warnings_never_block_and_lower_the_score(repo, cli):
    repo.put(
        {
            **CYCLE,
            "c.py": "def idle(): ...\n",
            "d.js": "import './gone.js'\n\nimport './gone.js'",
            "e.py": "x = (\n",
        }
    )
    found = cli(repo, "check", "--json").json
    assert [(each["kind"], each["text"]) for each in found["warnings"]] == [
        ("placeholder", "gone.js @ d.js:1"),
        ("import_cycle", "x.py -> y.py -> z.py -> x.py @ x.py:1"),
        ("unused_callable", "idle @ c.py:1"),
        ("partial_file", "e.py @ e.py:1"),
    ]
    assert found["score"] == int(100 - 20 * 3 / 8 - 15 * 1 / 8 - 15 * 1 / 2 - 10 * 1 / 8)
    cli(repo, "check", "--min-score", found["score"])
    assert "failed: --min-score" in cli(repo, "check", "--min-score", found["score"] + 1, status=1)


def test_what_a_runtime_or_a_test_runner_calls_is_not_unused(project, cli):
    project.put("""
        #- App.java
        class App { public static void main(String[] a) {} void main() {} public void close() {} }
        #- AppTest.java
        class AppTest { void adds() {} }
        #- Cargo.toml
        [package]
        name = "r"
        #- src/lib.rs
        #[test]
        fn works() {}
        fn idle() {}
    """)
    assert [each["name"] for each in cli(project, "check", "--json").json["warnings"]] == [
        "App.main()",
        "idle",
    ]


def test_a_rust_module_may_use_the_modules_around_it(project, cli):
    project.put(
        {
            "Cargo.toml": '[package]\nname = "r"\n',
            "src/lib.rs": "mod a;\nmod b;\npub struct Top;\n",
            "src/a.rs": "mod inner;\nuse crate::Top;\npub struct A;\n",
            "src/a/inner.rs": "use super::A;\n",
            "src/b.rs": "use crate::a::A;\npub struct B;\n",
        }
    )
    assert "cycle" not in cli(project, "check")
    project.put({"src/a.rs": "use crate::b::B;\npub struct A;\n"})
    assert "import cycle: src/a.rs -> src/b.rs -> src/a.rs" in cli(project, "check")


def test_what_counts_as_unused(project, cli):
    project.put("""
        #- a.py
        import json
        def only_itself(): only_itself()
        def passed_on(): ...
        class Base:
            def __init__(self): ...
            def hook(self): ...
            def possibly(self): ...
            def idle(self): ...
        class Child(Base):
            def hook(self): ...
        class Encoder(json.JSONEncoder):
            def encode(self, value): ...
        print(passed_on, lambda unknown: unknown.possibly())
        @passed_on
        def registered(): ...
        #- b.js
        export const options = { onError() {} }
        #- test_a.py
        def test_it(): ...
    """)
    found = cli(project, "check", "--json").json["warnings"]
    assert texts(found) == ["only_itself @ a.py:2", "Base.idle @ a.py:8"]


def test_new_only_lets_old_findings_move(repo, cli):
    def new(status):
        found = cli(repo, "check", "--baseline", "HEAD", "--new-only", "--json", status=status).json
        return texts(found["errors"] + found["warnings"])

    repo.commit({"b.py": BROKEN, "c.py": "def idle():\n    return 2\n", "d.md": "# D\n[x](gone.md)"})
    cli(repo, "check", "--baseline", "HEAD", status=1)
    assert new(0) == []
    repo.put({"b.py": "\n\n" + BROKEN.replace(" g(", " renamed(").replace("\ng(", "\nrenamed(")})
    assert new(0) == []
    repo.git("checkout", ".")
    for name in ("b.py", "c.py", "d.md"):
        repo.git("mv", name, "moved_" + name)
    assert new(0) == []
    repo.put({"moved_b.py": BROKEN + "def k():\n    missing()\nk()\n"})
    assert new(1) == ["missing @ moved_b.py:10"]


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"x.py": "\nimport y\n"}, 0),
        ({"z.py": "import y\n"}, 0),
        ({"a.py": "import x\ndef f(): ...\n"}, 0),
        ({"a.py": "import b\ndef f(): ...\n"}, 1),
        ({"x.py": "import y, w\n", "w.py": "import z\n"}, 1),
    ],
    ids=["moved lines", "shrank", "only imported", "another", "grew"],
)
def test_no_new_cycles(repo, cli, files, status):
    repo.commit(CYCLE)
    repo.put(files)
    cli(repo, "check", "--baseline", "HEAD")
    assert "--no-new-cycles" in cli(repo, "check", "--baseline", "HEAD", "--no-new-cycles", status=status)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("from . import b\n", None),
        ("from pkg import (\n    b,\n)\nfrom .b import g\n", None),
        ("def f():\n    from . import NAME\n", None),
        ("import typing as t\nif t.TYPE_CHECKING:\n    from . import NAME\ndef f():\n    import pkg\n", None),
        ("from typing import *\nif TYPE_CHECKING:\n    import pkg\nelse:\n    import pkg\n", 5),
        ("from typing import *\nif not TYPE_CHECKING:\n    from . import NAME\n", 3),
        ("from . import NAME, b\n", 1),
        ("from . import *\nimport os\n", 1),
        ("from . import b\nfrom . import (\n    NAME,\n)\n", 2),
        ("def f():\n    import pkg\nclass C:\n    from . import NAME\n", 4),
    ],
)
def test_only_imports_that_load_a_file_make_a_cycle(project, cli, text, line):
    project.put({"pkg/A.py": text, "pkg/__init__.py": "NAME = 1\nfrom . import A\n", "pkg/b.py": "g = 1\n"})
    warnings = cli(project, "check", "--json").json["warnings"]
    assert [each["line"] for each in warnings if each["kind"] == "import_cycle"] == [line] * bool(line)


@pytest.mark.parametrize(
    ("text", "is_cycle"),
    [
        ("import type { B } from './b';", False),
        ("export type { B } from './b';", False),
        ("import { B } from './b';", True),
    ],
)
def test_an_import_that_the_compiler_erases_makes_no_cycle(project, cli, text, is_cycle):
    project.put({"a.ts": text, "b.ts": "import './a';\nexport class B {}\n"})
    warnings = cli(project, "check", "--json").json["warnings"]
    assert ("import_cycle" in [each["kind"] for each in warnings]) == is_cycle


def test_limits_and_the_diff_file(repo, cli, tmp_path):
    repo.put({"a.py": "def e(): ...\n" + SOUND["a.py"]})
    for option, count in {"added": 2, "added-nodes": 1, "changed": 3, "changed-edges": 1}.items():
        cli(repo, "check", "--baseline", "HEAD", f"--max-{option}", count)
        cli(repo, "check", "--baseline", "HEAD", f"--max-{option}", count - 1, status=1)
    cli(repo, "check", "--baseline", "HEAD", "--max-removed", 0, "--max-changed", 0, "--structural")
    cli(repo, "check", "--baseline", ".", "HEAD", "--max-removed", 1, status=1)
    cli(repo, "check", "--baseline", "HEAD", "--max-added", 0, "--diff-json", tmp_path / "d.json", status=1)
    assert (tmp_path / "d.json").read_text() == cli(repo, "diff", "HEAD", "--json")


@pytest.mark.parametrize(
    "options",
    ["--allow-root-relocation", "--new-only", "--no-new-cycles", "--max-added 0", "--diff-json d.json"],
)
def test_options_that_need_a_baseline(repo, cli, options):
    assert "needs --baseline" in cli(repo, "check", *options.split(), status=2).err


def test_other_usage_errors(repo, cli):
    assert "0 to 100" in cli(repo, "check", "--min-score", "101", status=2).err
    cli(repo, "snapshot", "-o", "s.json")
    assert "overwrite" in cli(repo, "check", "--baseline", "s.json", "--diff-json", "./s.json", status=2).err
