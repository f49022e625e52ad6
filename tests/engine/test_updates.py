"""What an update does, and how little, when files come, go and change."""

import json
import shutil

import pytest

import graphify
from graphify.engine import digest
from graphify.sources.worktree import WorkingTree
from tests.scenario import Project

LAZY = "import { helper } from './staticHelper';\nexport const load = () => import('./queue.js');\n"

PACKAGE = {
    "pkg/__init__.py": "",
    "pkg/core.py": "def run():\n    return 1\n",
    **{f"pkg/user{n}.py": f"from pkg.core import run\n\ndef go{n}():\n    run()\n" for n in range(7)},
}


def work(summary):
    return summary.parsed, summary.relinked


def published(project):
    names = ("graph.json", "manifest.json", "builds.jsonl")
    return [
        ((project.output / name).stat().st_ino, (project.output / name).stat().st_mtime_ns) for name in names
    ]


def test_placeholders_outlive_an_unrelated_change(project):
    project.write({"src/a.ts": LAZY, "src/other.ts": "export const x = 1;\n"})
    assert work(project.edit("src/other.ts", "1", "2")) == (1, 1)
    assert project.nodes["src/queue.js"]["kind"] == project.nodes["src/staticHelper"]["kind"] == "placeholder"
    assert ("src/a.ts", "src/staticHelper") in project.edges("imports")
    assert {target for _, target in project.edges("dynamic_import")} == {"src/queue.js"}


def test_a_missing_file_is_real_then_a_placeholder_then_gone(project):
    project.write({"src/a.ts": LAZY})
    assert work(project.write({"src/queue.js": "export const q = [];\n"})) == (1, 2)
    assert project.nodes["src/queue.js"]["kind"] == "file"
    step = project.delete("src/queue.js")
    assert (step.parsed, step.relinked, step.removed) == (0, 1, 1)
    assert project.nodes["src/queue.js"]["kind"] == "placeholder"
    assert work(project.write({"src/a.ts": "export const load = 1;\n"})) == (1, 1)
    assert "src/queue.js" not in project.nodes


@pytest.mark.parametrize("manifest", ["intact", "missing", "corrupt", "lacking", "foreign"])
def test_importers_of_a_deleted_module_point_at_a_placeholder(project, tmp_path, manifest):
    project.write(PACKAGE)
    path = project.output / "manifest.json"
    if manifest == "missing":
        path.unlink()
    elif manifest == "corrupt":
        path.write_bytes(b'\xff{"files": [')
    elif manifest == "lacking":
        content = json.loads(path.read_text())
        del content["files"]["pkg/core.py"]
        path.write_text(json.dumps(content))
    elif manifest == "foreign":
        other = Project(tmp_path / "other")
        other.write({"x.py": ""})
        shutil.copy(other.output / "manifest.json", path)
    step = project.delete("pkg/core.py")
    assert (step.parsed, step.relinked, step.removed) == (0, 7, 1)
    assert not [
        node for node in project.nodes.values() if "core" in node["id"] and node["kind"] != "placeholder"
    ]
    for n in range(7):
        assert "placeholder" in {
            project.nodes[id]["kind"] for id in project.targets(f"pkg/user{n}.py", "imports")
        }
    assert json.loads(path.read_text())["files"].keys() == PACKAGE.keys() - {"pkg/core.py"}


def test_a_whole_output_folder_from_another_project_is_put_right(project, tmp_path):
    other = Project(tmp_path / "other")
    other.write({"x.py": "def f(): ...\n", "pkg/core.py": "def other(): ...\n"})
    shutil.copytree(other.output, project.output)
    project.write(PACKAGE)
    assert "x.py" not in project.nodes


def test_comments_and_docstrings_lose_no_edge(project):
    project.write(PACKAGE)
    before = project.edges()
    assert work(project.edit("pkg/user0.py", "def go0", "# Why.\ndef go0")) == (1, 1)
    assert work(project.edit("pkg/core.py", "    return", '    """Runs."""\n    return')) == (1, 1)
    assert project.edges() == before


def test_an_edit_to_a_hub_relinks_only_those_who_asked(project):
    users = {f"user{n}.py": f"from hub import used\n\ndef go():\n    used({n})\n" for n in range(100)}
    project.write({"hub.py": "def used(n):\n    return n\n", **users})
    assert work(project.edit("hub.py", "return n", "return n + 1")) == (1, 1)
    assert work(project.edit("hub.py", "def used", "def unused():\n    pass\n\ndef used")) == (1, 1)
    assert work(project.edit("hub.py", "def used", "def renamed")) == (1, 101)


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_wins_over_an_index_in_either_order(project, order):
    project.write({"main.ts": "import { f } from './x';\nf();\n"})
    for path in ["x.ts", "x/index.ts"][::order]:
        project.write({path: f"export function f() {{}} // {path}\n"})
    assert project.targets("main.ts", "calls") == {"x.ts::f"}


def test_a_new_name_behind_a_star_import_shadows_the_old(project):
    project.write(
        {"a.py": "def f(): ...\n", "b.py": "", "main.py": "from a import *\nfrom b import *\nf()\n"}
    )
    assert work(project.write({"b.py": "def f(): pass\n"})) == (1, 2)
    assert project.targets("main.py", "calls") == {"b.py::f"}


def test_consumers_follow_a_repointed_chain_and_survive_a_cycle(project):
    project.write("""
        #- main.py
        from front import f
        f()
        #- front.py
        from middle import f
        #- middle.py
        from one import f
        #- one.py
        def f(): ...
        #- two.py
        def f(): pass
    """)
    project.edit("middle.py", "one", "two")
    assert project.targets("main.py", "calls") == {"two.py::f"}
    project.edit("middle.py", "two", "front")
    assert not project.targets("main.py", "calls") & {"one.py::f", "two.py::f"}


def test_an_edit_undone_by_git_leaves_nothing(repo):
    repo.commit({"a.py": "def f(): ...\n"})
    repo.update()
    repo.edit("a.py", "def f", "def g(): ...\ndef f")
    repo.git("restore", "a.py")
    assert repo.update().parsed == 0
    assert repo.nodes.keys() == {"a.py", "a.py::f"}


def test_switching_back_to_a_branch_parses_nothing(repo):
    repo.commit(PACKAGE)
    repo.update()
    repo.git("switch", "-c", "topic")
    repo.commit({"pkg/core.py": "def walk(): ...\n", "new.py": "import pkg\n"})
    assert repo.update().parsed == 2
    for branch in ("main", "topic"):
        repo.git("switch", branch)
        step = repo.update()
        assert step.parsed == 0 < step.cached


def test_a_second_worktree_shares_the_cache(repo, tmp_path):
    repo.commit(PACKAGE)
    repo.update()
    shutil.rmtree(repo.output)
    repo.git("worktree", "add", tmp_path / "second")
    step = Project(tmp_path / "second").update()
    assert (step.full, step.parsed, step.cached) == (True, 0, len(PACKAGE))


def test_moves_leave_no_old_id(repo):
    repo.commit({"thing.py": "def f(): ...\n"})
    repo.update()
    for old, new in [("thing.py", "other.py"), ("other.py", "Other.py")]:
        repo.git("mv", old, new)
        assert repo.update().parsed == 0
        assert repo.nodes.keys() == {new, f"{new}::f"}
    (repo.root / "Other.py").unlink()
    repo.write({"Other.py/inner.py": ""})
    assert repo.nodes.keys() == {"Other.py/inner.py"}
    repo.delete("Other.py")
    assert (repo.nodes, repo.links) == ({}, [])
    assert len(graphify.load(repo.root)) == 0


def test_the_base_of_a_tsconfig_is_followed_as_it_comes_changes_and_goes(project):
    def base(folder):
        return json.dumps({"compilerOptions": {"paths": {"@/*": [f"./{folder}/*"]}}})

    project.write("""
        #- tsconfig.json
        {"extends": "./shared.json"}
        #- main.ts
        import { f } from '@/x';
        f();
        #- one/x.ts
        export function f() {}
        #- two/x.ts
        export function f() { return 2; }
        #- data.json
        {}
    """)
    for folder in ("one", "two"):
        project.write({"shared.json": base(folder)})
        assert project.targets("main.ts", "calls") == {f"{folder}/x.ts::f"}
    assert work(project.write({"data.json": "[]"})) == (0, 0)
    project.delete("shared.json")
    assert "two/x.ts::f" not in project.targets("main.ts", "calls")


@pytest.mark.parametrize("name", [".gitignore", ".graphifyignore"])
def test_an_ignore_file_hides_and_shows(repo, name):
    repo.write(PACKAGE)
    assert repo.write({name: "core.py\n"}).removed == 1
    assert repo.delete(name).relinked == 8


def test_a_setting_redoes_what_depends_on_it(project):
    project.write(PACKAGE)
    assert work(project.write({"graphify.toml": "hook_timeout_seconds = 5\n"})) == (0, 0)
    assert project.write({"graphify.toml": "max_file_bytes = 30\n"}).full
    assert len(project.problems) == 7


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Changes one file in a copy of graphify's code, which the digests then read."""
    shutil.copytree(digest._PACKAGE, tmp_path / "graphify", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(digest, "_PACKAGE", str(tmp_path / "graphify"))

    def forget():
        digest.facts_digest.cache_clear()
        digest._RUNNING.clear()

    def change(name):
        with open(tmp_path / "graphify" / name, "a") as file:
            file.write("# Changed.\n")
        forget()

    yield change
    forget()


def test_our_code_is_read_again_only_when_a_stamp_has_moved(project, upgrade, monkeypatch):
    reads, read = [], digest._installed_parts
    monkeypatch.setattr(digest, "_installed_parts", lambda files: reads.append(1) or read(files))
    monkeypatch.setattr(digest, "safely_past", lambda: 2**63)
    project.put(PACKAGE)
    upgrade("engine/update.py")
    project.update()
    digest._RUNNING.clear()
    assert (project.update().full, len(reads)) == (False, 1)
    upgrade("engine/update.py")
    assert (project.update().full, len(reads)) == (True, 2)
    (project.output / "code.json").write_text("[")
    digest._RUNNING.clear()
    assert (project.update().full, len(reads)) == (False, 3)


@pytest.mark.parametrize(
    ("changed", "parsed"),
    [
        ("store/schema.py", 0),
        ("engine/update.py", 0),
        ("languages/go/formats.py", 0),
        ("frameworks/fastapi/routes.py", 0),
        ("frameworks/python_data/frames.py", len(PACKAGE)),
        ("languages/markdown/formats.py", 1),
        ("languages/python/formats.py", len(PACKAGE)),
        ("toolkit/syntax.py", len(PACKAGE) + 1),
        ("model/text.py", len(PACKAGE) + 1),
    ],
)
def test_an_upgrade_links_everything_and_parses_what_the_changed_code_read(project, upgrade, changed, parsed):
    first = project.write({**PACKAGE, "a.md": "# A"})
    upgrade(changed)
    step = project.update()
    assert (step.full, step.parsed, step.generation) == (True, parsed, first.generation + 1)


def test_the_digest_covers_the_grammars(tmp_path, monkeypatch):
    before = digest.installed_code_digest()
    (tmp_path / "tree_sitter_python-99.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    assert digest.installed_code_digest() != before


def test_a_file_read_on_demand_is_forgotten_when_nobody_asks_about_it(project):
    project.write({"tsconfig.json": '{"extends": "./base.json"}', "base.json": "{", "a.ts": "import 'x';"})
    assert list(project.problems) == ["base.json"]
    assert project.write({"tsconfig.json": "{}"}).files == 2
    assert project.problems == {}
    assert project.delete("a.ts").files == 0


def test_a_save_during_indexing_is_seen_by_the_next_run(project, monkeypatch):
    examine = WorkingTree.examine

    def saved_after_reading(tree, path, stamp):
        content = examine(tree, path, stamp)
        project.put({"a.py": "def new(): ...\n"})
        return content

    project.put({"a.py": "def old(): ...\n"})
    with monkeypatch.context() as patch:
        patch.setattr(WorkingTree, "examine", saved_after_reading)
        graphify.update(project.root)
    assert "a.py::old" in graphify.load(project.root)
    project.update()
    assert "a.py::new" in project.nodes


def test_a_save_that_leaves_the_stamp_alone_is_seen(project, monkeypatch):
    """As on a file system whose clock ticks once in two seconds, and has not ticked."""
    monkeypatch.setattr("graphify.sources.worktree.stamp_of", lambda status: b"same")
    monkeypatch.setattr("graphify.store.lock.Lock.file_system_time", lambda lock: 0)
    project.write({"a.py": "def old(): ...\n"})
    project.write({"a.py": "def new(): ...\n"})
    assert "a.py::new" in project.nodes


def test_a_named_path_is_read_whatever_its_stamp(project, monkeypatch):
    monkeypatch.setattr("graphify.sources.worktree.stamp_of", lambda status: b"same")
    monkeypatch.setattr("graphify.store.lock.Lock.file_system_time", lambda lock: 2**63)
    project.write({"a.py": "def old(): ...\n"})
    project.put({"a.py": "def new(): ...\n"})
    assert graphify.update(project.root).parsed == 0
    assert graphify.update(project.root, ["a.py"]).parsed == 1
    project.check()


def test_a_run_with_nothing_to_do_rewrites_nothing(repo):
    repo.commit(PACKAGE)
    first = repo.update()
    before = published(repo)
    repo.put(PACKAGE)
    step = repo.update()
    assert (*work(step), step.generation) == (0, 0, first.generation)
    assert published(repo) == before
    assert repo.git("status", "--porcelain") == ""


def test_a_new_commit_of_the_same_files_moves_only_the_manifest_and_the_ledger(repo):
    repo.write(PACKAGE)
    before = published(repo)
    head = repo.commit()
    repo.update()
    assert published(repo)[0] == before[0]
    assert json.loads((repo.output / "manifest.json").read_text())["git_head"] == head
    lines = [json.loads(line) for line in (repo.output / "builds.jsonl").read_text().splitlines()]
    assert [line.get("git_head", "left out") for line in lines] == ["left out", head]


def test_without_export_there_is_no_graph_json_to_go_stale(project):
    project.write(PACKAGE)
    project.put({"graphify.toml": "export = false\n", "new.py": ""})
    graphify.update(project.root)
    assert not (project.output / "graph.json").exists()
    assert "new.py" in graphify.load(project.root)
    assert project.delete("graphify.toml").notices == ()


def test_a_setting_maps_a_suffix_to_a_language(repo):
    repo.commit(
        {
            "a.py": "def f(): ...\n",
            "build.Wscript": "from a import f\ndef g(): f()\n",
            "x.md": "[a](b.wscript)",
        }
    )
    repo.update()
    assert "build.Wscript" not in repo.nodes
    repo.write({"graphify.toml": 'extensions = { ".wscript" = "python" }\n'})
    assert repo.targets("build.Wscript::g", "calls") == {"a.py::f"}
    assert work(repo.write({"b.wscript": "def h(): ...\n"})) == (1, 2)
    assert repo.nodes["b.wscript"]["kind"] == "file"
    assert len(repo.json("history", "build.Wscript::g")["events"]) == 1
    repo.put({"graphify.toml": 'extensions = { ".wscript" = "cobol" }\n'})
    assert "choose from" in repo.run("update", status=2).stderr
