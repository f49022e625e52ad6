"""A large build holds a slice of the project at a time, and that changes nothing in its result."""

import os
import sys

import pytest

import graphify
from graphify.engine import link_batch, linker, lookup, scan
from graphify.engine.linker import Linker
from graphify.engine.live import Request, update_graph
from graphify.engine.pool import Pool
from graphify.engine.verify import verify
from graphify.model.settings import Settings
from graphify.sources.root import find_root
from graphify.sources.worktree import WorkingTree
from graphify.store import cache
from tests.engine.test_lookup import lookup_of
from tests.engine.test_workers import packages


def drivers(count):
    files = {"include/ops.h": "struct ops { int (*run)(void); };\n", "include/all.h": "#include <ops.h>\n"}
    for n in range(count):
        files[f"d{n}.c"] = f"""#include <all.h>
            static int run{n}(void) {{ return 0; }}
            struct ops ops{n} = {{ .run = run{n} }};
            int start{n}(struct ops *ops) {{ return ops->run(); }}"""
    return files


@pytest.fixture
def cramped(monkeypatch):
    """Returns a function that makes every bound as tight as can be, until `monkeypatch` is undone."""

    def tighten():
        monkeypatch.setattr(scan, "_BYTES_PER_SLICE", 300)
        monkeypatch.setattr(link_batch, "_BYTES_PER_SLICE", 1500)
        monkeypatch.setattr(link_batch, "_FILES_PER_WORKER", 1)
        monkeypatch.setattr(linker, "_MOST_REMEMBERED", 0)
        monkeypatch.setattr(lookup, "_MOST_DECODED", 0)
        monkeypatch.setattr(lookup, "_MOST_COPIED", 1)

    return tighten


@pytest.mark.parametrize("workers", [1, 2])
def test_the_tightest_bounds_give_the_same_store(project, cramped, monkeypatch, workers):
    project.put(drivers(8) | packages(4))
    cramped()
    pool, progress = Pool("command", workers), []
    update_graph(find_root(project.root), Request("api", progress=lambda *step: progress.append(step)), pool)
    pool.close()
    monkeypatch.undo()
    project.check()
    assert len(project.targets("d0.c::start0", "calls")) == 8
    assert [step[1:] for step in progress if step[0] == "linking"] == [(n + 1, 15) for n in range(15)]
    assert not list(project.output.glob("draft-*"))


def test_a_scan_keeps_the_bytes_of_one_slice(project, cramped):
    project.put({f"m{n}.py": f"x = {n}".ljust(99) + "\n" for n in range(10)})
    cramped()
    tree = WorkingTree(find_root(project.root), Settings())
    changes = scan.scan(tree, tree.listing(), {}, Settings())
    assert sum(content.size for content in changes.edited.values()) == 300
    assert [len(contents) for contents in scan.in_slices(tree, changes)] == [3, 3, 3, 1]


def test_a_file_that_is_saved_before_its_turn_is_stored_under_the_new_hash(project, cramped, monkeypatch):
    project.put({"a.py": "#" * 400, "b.py": "def old(): ...\n"})
    cramped()

    def save(*_):
        project.put({"b.py": "def new(): ...\n"})

    update_graph(find_root(project.root), Request("api", progress=save))
    monkeypatch.undo()
    project.check()


def test_what_a_linker_remembers_does_not_grow_with_the_files(project, cramped, monkeypatch):
    project.put({f"m{n}.c": f"int f{n}(void) {{ return g{n}(); }}" for n in range(60)})
    cramped()
    held, link = [], Linker.link
    monkeypatch.setattr(
        Linker, "link", lambda self, job: held.append(self.lookup.remembered()) or link(self, job)
    )
    update_graph(find_root(project.root), Request("api"), Pool(workers=1))
    assert held.count(0) > 3
    assert max(held[30:]) < 1.5 * max(held[:30])


def ask_many(asker):
    return sum(asker.is_file(str(n)) for n in range(3200))


def rest_on_many(asker, _):
    return asker.memo(ask_many, fallback=0)


def test_answers_that_rest_on_one_large_answer_share_its_questions():
    asker = lookup_of()
    for n in range(100):
        asker.memo(rest_on_many, n, fallback=0)
        assert len(asker.take_questions()) == 3200
    assert asker.remembered() < 3500
    assert not any(answer.questions for answer in asker._memos.values())


def test_a_stopped_first_build_keeps_more_facts_than_the_cache_has_room_for(project, monkeypatch):
    project.put({f"m{n}.py": f"x = {n}\n" for n in range(20)})
    monkeypatch.setattr(cache, "_bytes_used", lambda _: 1 << 40)

    def stop(phase, *_):
        if phase == "linking":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        update_graph(find_root(project.root), Request("api", progress=stop))
    resumed = graphify.update(project.root)
    assert (resumed.parsed, resumed.cached) == (0, 20)
    assert graphify.update(project.root, full=True).cached == 0


def test_a_copy_that_a_killed_run_left_for_its_workers_is_removed(project):
    project.write({"a.py": ""})
    (left := project.output / f"draft-{'0' * 16}.db").write_bytes(b"")
    project.update()
    assert not left.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not UTF-8")
@pytest.mark.parametrize("workers", [1, 2])
def test_a_key_that_is_no_utf8_has_no_declarers(project, cramped, workers):
    project.put({os.fsdecode(b"\xff.h"): "int f(void) { return M(1); }", "m.h": "#define M(x) x\n"})
    cramped()
    pool = Pool("command", workers)
    assert not update_graph(find_root(project.root), Request("api"), pool).problems
    pool.close()


def test_workers_link_for_a_store_that_has_no_folder(project, cramped):
    project.write(drivers(4))
    cramped()
    assert not verify(find_root(project.root), Pool("command", 2)).differences
