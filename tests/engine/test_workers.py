"""Parsing in other processes, and parsers and linkers that fail."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest

import graphify
from graphify.engine import link_batch
from graphify.engine.extraction import _in_parsing_order
from graphify.engine.linker import Linker
from graphify.engine.live import Request, update_graph
from graphify.engine.parser import ParseJob
from graphify.engine.pool import Pool
from graphify.model.settings import Limits
from graphify.registry import loading
from graphify.sources.root import find_root
from tests.scenario import GRAPHIFY, Project

# Every Python process that a test starts gets an extractor that dies on one marker, and raises on another.
FRAGILE = """
import os, signal
from graphify.registry import loading
from graphify.toolkit.budget import Budget

def fragile(name, real=loading.function):
    def extract(data, *more):
        if b"DIE" in data:
            os.kill(os.getpid(), signal.SIGKILL)
        if b"RAISE" in data:
            raise ValueError("unforeseen")
        if b"CUT" in data:
            budget = Budget("a test", max_depth=1)
            assert [budget.enter() for _ in range(3)] == [True, False, False]
        return real(name)(data, *more)
    return extract if "extract" in name else real(name)

loading.function = fragile
"""

BODY = "".join(f"def f{n}(x):\n    return f{n + 1}(x) + len('{'x' * 200}')\n" for n in range(40))
MANY = {f"pkg/m{n}.py": f"from pkg import m{n + 1}\n{BODY}" for n in range(40)}


def with_site(folder):
    """An environment in which each Python process first runs the `sitecustomize.py` in the folder."""
    search = [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(search)}


@pytest.fixture
def fragile(tmp_path):
    Project(tmp_path / "site").put({"sitecustomize.py": FRAGILE})
    return with_site(tmp_path / "site")


@pytest.mark.parametrize("others", [{"a.py": "def f(): ...\n"}, MANY], ids=["few", "many"])
def test_a_file_that_kills_its_parser_is_found_and_the_rest_is_built(project, fragile, others):
    project.put({**others, "bad.py": "def f(): 'DIE'\n", "odd.py": "'RAISE'\n"})
    first = project.json("rebuild", "--workers", "2", env=fragile)
    assert [(each["path"], each["status"]) for each in first["problems"]] == [
        ("bad.py", "crashed"),
        ("odd.py", "crashed"),
    ]
    assert first["incomplete"]
    graph = graphify.load(project.root)
    assert all(graph.out_degree(path) for path in others)
    assert graph.out_degree("bad.py") == 0
    project.run("verify", env=fragile)
    again = project.json("update", env=fragile)
    assert (again["parsed"], again["generation"]) == (2, first["generation"])
    assert not project.update().incomplete


def test_after_a_crash_inside_a_host_program_the_next_run_takes_care(project, fragile):
    project.put({"bad.py": "'DIE'\n"})
    command = [sys.executable, "-c", "import graphify; print(graphify.update().incomplete)"]
    runs = [subprocess.run(command, cwd=project.root, env=fragile, capture_output=True) for _ in range(3)]
    assert [(run.returncode, run.stdout) for run in runs] == [(-signal.SIGKILL, b""), *[(0, b"True\n")] * 2]


def test_a_linker_that_fails_costs_the_edges_of_one_file(project, monkeypatch):
    real = loading.function

    def failing(name):
        def link(path, body, lookup, links):
            real(name)(path, body, lookup, links)
            if path == "a.py" and lookup.is_file("trigger"):
                raise KeyError("unforeseen")

        return link if "link" in name else real(name)

    monkeypatch.setattr(loading, "function", failing)
    project.put({"a.py": "def f(): f()\n", "b.py": "import a\na.f()\n", "trigger": ""})
    assert project.update(may_crash=True).incomplete
    assert project.edges("calls") == {("b.py", "a.py::f")}
    assert not project.delete("trigger").incomplete


def test_workers_seeds_locales_and_folders_give_the_same_bytes(tmp_path):
    files = {**MANY, "é/漢.py": "def é(): ...\n", "é/a.md": "# É\n[x](漢.py)\n", "a.ts": "import './é/x';\n"}
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "1"}
    built = set()
    for workers, variables in [(1, plain), (3, {"LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "2"})]:
        project = Project(tmp_path / f"with {workers}")
        project.put(files)
        project.run("rebuild", "--workers", workers, env={**os.environ, **variables})
        built.add((project.output / "graph.json").read_bytes())
    project.check()
    assert len(built) == 1


def packages(count):
    """Enough files to be linked in several processes, each with configuration that is read on demand."""
    files = {"base.json": '{"compilerOptions": {"paths": {"@lib": ["./lib.ts"]}}}'}
    for n in range(count):
        files[f"p{n}/tsconfig.json"] = '{"extends": "./own.json"}'
        files[f"p{n}/own.json"] = '{"extends": "../base.json"}'
        files[f"p{n}/use.ts"] = "import {f} from '@lib';\nf();\n"
    return {**files, "lib.ts": "export function f() {}\n"}


@pytest.mark.parametrize("host", ["command", "library", "watcher"])
def test_linking_workers_get_the_files_that_are_read_on_demand(project, host, monkeypatch):
    """A command on Linux forks its workers, and the other hosts start new interpreters."""
    project.put({**packages(130), os.fsdecode(b"\xff.ts" if sys.platform == "linux" else b"x.ts"): ""})
    pool = Pool(host, workers=2)
    with monkeypatch.context() as patch:
        patch.setattr(link_batch, "_FILES_PER_WORKER", 1)
        if host != "command":
            patch.setattr(Linker, "link", lambda *_: pytest.fail("linked in the main process"))
        summary = update_graph(find_root(project.root), Request("api"), pool)
    pool.close()
    assert (summary.parsed, summary.relinked) == (393, 132)
    project.check()
    assert len(project.edges("calls")) == 130
    project.put({"p7/own.json": "{}"})
    assert project.update().relinked == 1


def in_linking_workers(tmp_path, action):
    """An environment in which a worker does `action` when it comes to link one file."""
    site = f"""
import os
from graphify.engine.linker import Linker

def link(self, job, real=Linker.link, parent=os.environ.setdefault("PARENT", str(os.getpid()))):
    if job.path == b"p50/use.ts" and str(os.getpid()) != parent:
        open({str(tmp_path / "reached")!r}, "w").close()
        {action}
    return real(self, job)

Linker.link = link
"""
    Project(tmp_path / "site").put({"sitecustomize.py": site})
    return with_site(tmp_path / "site")


def test_a_chain_of_configuration_files_is_followed_by_one_file_and_not_by_all(project, monkeypatch):
    project.put({f"{n}.ts": 'import "@/0";' for n in range(10)})
    project.put({f"c{n}.json": f'{{"extends": "./c{n + 1}.json"}}' for n in range(4)})
    project.put({"tsconfig.json": '{"extends": "./c0.json"}'})
    project.put({"c4.json": '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}'})
    tried, link = [], Linker.link
    monkeypatch.setattr(Linker, "link", lambda self, job: tried.append(job.path) or link(self, job))
    graphify.update(project.root)
    assert tried.count(b"9.ts") == 2
    project.check()
    assert project.targets("9.ts", "imports") == {"0.ts"}


def test_the_files_of_a_linking_worker_that_dies_are_linked_all_the_same(project, tmp_path):
    project.put(packages(130))
    project.run("rebuild", "--workers", "2", env=in_linking_workers(tmp_path, "os._exit(0)"))
    project.check()
    assert (tmp_path / "reached").exists()


def test_an_exception_in_a_worker_fails_the_run_and_stores_nothing(project, tmp_path):
    project.put(packages(130))
    failing = in_linking_workers(tmp_path, "raise MemoryError('no room')")
    said = project.run("rebuild", "--workers", "2", env=failing, status=2).stderr
    assert "a worker failed with MemoryError('no room')" in said and "--debug" in said
    assert not (project.output / "graph.json").exists()


def test_debug_shows_phases_tracebacks_and_cuts(project, fragile):
    project.put({"odd.py": "'RAISE'\n", "cut.py": "'CUT'\n"})
    assert project.run("rebuild", env=fragile).stderr == ""
    for flags, variables in (["--debug"], {}), ([], {"GRAPHIFY_DEBUG": "1"}):
        command = [*GRAPHIFY, "rebuild", "--no-cache", "--json", *flags]
        done = subprocess.run(
            command, cwd=project.root, env=fragile | variables, capture_output=True, text=True
        )
        assert json.loads(done.stdout)["incomplete"]
        phases = re.findall(r"debug: (\w+) took \d+ ms", done.stderr)
        assert phases == ["scan", "extract", "invalidate", "link", "publish"]
        assert re.search(r"parsing odd.py failed\n.*Traceback(.*\n)+.*ValueError: unforeseen", done.stderr)
        assert "parsing cut.py: cut short 2 times by the limit on a test (depth)" in done.stderr


def test_rare_formats_stand_apart_from_the_commonest_and_large_files_at_the_ends():
    files = {"py": b"x" * 10, "big py": b"x" * 900, "md": b"#", "big md": b"###", "sql in py": b"execute"}
    jobs = {
        name: ParseJob("markdown" if "md" in name else "python", data, Limits(), name)
        for name, data in files.items()
    }
    assert _in_parsing_order(jobs) == ["sql in py", "big md", "md", "py", "big py"]


def test_scanned_code_is_never_imported(project):
    trap = "open('sprung', 'w')\n"
    project.put(
        {**MANY, **{f"{name}.py": trap for name in ("json", "msgspec", "sqlite3", "argparse", "tree_sitter")}}
    )
    project.run("rebuild")
    project.run("verify")
    assert not (project.root / "sprung").exists()
