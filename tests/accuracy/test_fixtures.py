"""The calls of each project in `fixtures/accuracy/` agree with the recorded answers of its oracle."""

import shutil

import pytest

from tests.accuracy import fixture
from tests.bench import accuracy


@pytest.mark.parametrize("name", fixture.names())
def test_calls_agree_with_the_oracle(project, name):
    recorded = fixture.Fixture(name)
    project.copy(recorded.project)
    faults = recorded.faults(accuracy.build(project.root))
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_each_kind_of_fault_is_reported(project, tmp_path, monkeypatch):
    shutil.copytree(fixture.FOLDER / "python", tmp_path / "python")
    monkeypatch.setattr(fixture, "FOLDER", tmp_path)
    recorded = fixture.Fixture("python")
    project.copy(recorded.project)
    graph = accuracy.build(project.root)
    function, method = "library/notices.py::send", "library/notices.py::Mailer.send"

    def linking(line, column, *targets):
        return graph._replace(calls=graph.calls | {("library/notices.py", line, column): frozenset(targets)})

    site = "library/notices.py:7:8 send"
    missed = f"missed {site}  # It calls {function}"
    wrong = f"wrong {site} -> {method}  # It calls {function}"
    assert recorded.faults(linking(7, 8)) == [missed]
    assert recorded.faults(linking(7, 8, function, method)) == [wrong]
    assert recorded.faults(linking(2, 4, function)) == [
        f"wrong library/notices.py:2:4 print -> {function}  # It calls nothing in the project"
    ]

    with recorded.known.open("a") as known:
        known.write(f"# A comment.\n{missed}\n")
    assert recorded.faults(linking(7, 8)) == []
    assert recorded.faults(linking(7, 8, method)) == [wrong]
    assert recorded.faults(graph) == [f"Take out of known-faults.txt: missed {site}"]

    recorded.write_record([])
    assert recorded.faults(graph) == ["The record expects no edge."]
    (recorded.project / "new.py").write_text("print()\n")
    assert recorded.faults(graph) == ["The project has changed. Run: python -m tests.accuracy.record python"]
