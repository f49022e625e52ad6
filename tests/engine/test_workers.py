"""Parsing in other processes, and parsers and linkers that fail."""

import os
import signal
import subprocess
import sys

import pytest

import graphify
from graphify.engine.rota import Rota
from graphify.registry import loading
from tests.scenario import Project

# Every Python process that a test starts gets an extractor that dies on one marker, and raises on another.
FRAGILE = """
import os, signal
from graphify.registry import loading

def fragile(name, real=loading.function):
    def extract(data, limits):
        if b"DIE" in data:
            os.kill(os.getpid(), signal.SIGKILL)
        if b"RAISE" in data:
            raise ValueError("unforeseen")
        return real(name)(data, limits)
    return extract if "extract" in name else real(name)

loading.function = fragile
"""

BODY = "".join(f"def f{n}(x):\n    return f{n + 1}(x) + len('{'x' * 200}')\n" for n in range(40))
MANY = {f"pkg/m{n}.py": f"from pkg import m{n + 1}\n{BODY}" for n in range(40)}


@pytest.fixture
def fragile(tmp_path):
    Project(tmp_path / "site").put({"sitecustomize.py": FRAGILE})
    return {**os.environ, "PYTHONPATH": str(tmp_path / "site")}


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


def test_linking_processes_get_the_files_that_are_read_on_demand(project):
    project.put(packages(130))
    assert project.json("rebuild", "--workers", "2")["relinked"] == 131
    project.check()
    assert len(project.edges("calls")) == 130
    project.put({"p7/own.json": "{}"})
    assert project.update().relinked == 1


def test_the_files_of_a_linking_process_that_dies_are_linked_by_its_parent(project, tmp_path):
    dying = f"""
import os
from graphify.engine import linking

def link(path, *rest, real=linking.link, parent=os.getpid()):
    if path == "p50/use.ts" and os.getpid() != parent:
        os.mkdir({str(tmp_path / "died")!r})
        os._exit(1)
    return real(path, *rest)

linking.link = link
"""
    Project(tmp_path / "site").put({"sitecustomize.py": dying})
    project.put(packages(130))
    project.run("rebuild", "--workers", "2", env={**os.environ, "PYTHONPATH": str(tmp_path / "site")})
    project.check()
    assert (tmp_path / "died").exists() == (sys.platform == "linux")


def test_each_file_goes_to_one_worker_and_rare_kinds_stay_together():
    jobs = [("python", b"x" * 30_000)] * 20 + [("markdown", b"#")] * 3 + [("python", b"execute")] * 2
    rota = Rota([*jobs, ("python", b"x" * 900_000)])
    first, second = rota.requests(0), rota.requests(1)
    assert [next(second), next(first), next(first), next(second)] == [(25,), (23, 24), (20, 21, 22), (0, 1)]
    assert sorted(index for request in (*first, *second) for index in request) == list(range(2, 20))


def test_scanned_code_is_never_imported(project):
    trap = "open('sprung', 'w')\n"
    project.put(
        {**MANY, **{f"{name}.py": trap for name in ("json", "msgspec", "sqlite3", "argparse", "tree_sitter")}}
    )
    project.run("rebuild")
    project.run("verify")
    assert not (project.root / "sprung").exists()
