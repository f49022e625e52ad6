"""The sweep reports what it is run to find."""

from unittest.mock import Mock

from graphify.engine import linker
from tests.bench import sweep


def test_partial_files_are_counted_unless_they_are_invalid_on_purpose(project, capsys):
    project.put({"good.py": "def f(): f()", "bad.py": "def (", "testdata/bad.py": "class ("})
    assert sweep.report(sweep.build(project.root), ["*/testdata/*"], 10)
    assert "| python | 2 | 1 | 50.0% | 0 | 1 |" in capsys.readouterr().out
    assert not project.output.exists()


def test_a_crash_of_a_linker_fails_the_sweep(project, monkeypatch, capsys):
    project.put({"a.py": "def f(): f()"})
    monkeypatch.setattr(linker, "link_own_passes", Mock(side_effect=KeyError))
    assert not sweep.report(sweep.build(project.root), [], 10)
    assert "crashed: a.py: linking failed" in capsys.readouterr().out


def test_a_dangling_edge_fails_the_sweep():
    graph = {"nodes": [{"id": "a"}], "links": [{"source": "a", "relation": "calls", "target": "b"}]}
    dangling = sweep.dangling_edges(graph)
    assert dangling == ["a calls b"]
    assert not sweep.report(sweep.Build([], 1, dangling, 0), [], 10)
