"""`graphify.__all__` keeps its names, signatures, results and errors."""

import inspect
import json
from operator import attrgetter

import networkx
import pytest

import graphify
from tests.released.checkout import read
from tests.released.transcripts import fields_of, lost_fields, steps_in

API = json.loads(read("api.json"))
_POSITIONAL = inspect.Parameter.POSITIONAL_OR_KEYWORD


def without_annotation(parameter):
    return str(parameter.replace(annotation=parameter.empty))


def test_names():
    assert set(API["names"]) <= set(graphify.__all__)
    assert all(hasattr(graphify, name) for name in API["names"])
    assert isinstance(graphify.__version__, str)


@pytest.mark.parametrize("name", API["signatures"])
def test_signature(name):
    released = API["signatures"][name]
    parameters = inspect.signature(attrgetter(name)(graphify)).parameters.values()
    positional = [without_annotation(each) for each in parameters if each.kind is _POSITIONAL]
    assert positional[: len(released["positional"])] == released["positional"]
    known = {*released["positional"], *released["other"]}
    assert known <= set(map(without_annotation, parameters))
    added = [each for each in parameters if without_annotation(each) not in known]
    assert [each.name for each in added if each.default is each.empty] == []


def test_results(shop):
    names = {"graphify": graphify, "root": shop.root, "ask": graphify.Queries(shop.root)}
    broken = []
    for step in steps_in("api.txt"):
        found = set(fields_of(eval(step.command, names)))
        broken += [f"`{step.command}` {each}" for each in lost_fields(step.fields, found)]
    assert not broken, "\n".join(broken)


def test_classes_of_results(shop):
    summary = graphify.update(str(shop.root))
    assert isinstance(summary, graphify.Summary) and isinstance(summary.problems[0], graphify.Problem)
    graph = graphify.load(shop.root)
    assert isinstance(graph, networkx.MultiDiGraph)
    published = json.loads((shop.root / ".graphify" / "graph.json").read_bytes())
    assert networkx.utils.graphs_equal(graph, networkx.node_link_graph(published, edges="links"))


@pytest.mark.parametrize("name", API["exit_statuses"])
def test_error_class(name):
    error = getattr(graphify, name)
    assert issubclass(error, graphify.GraphifyError) and issubclass(error, Exception)
    assert (error("why").exit_status, str(error("why"))) == (API["exit_statuses"][name], "why")


def test_errors_are_raised(shop):
    with pytest.raises(graphify.GraphifyError):
        graphify.load(shop.root)
    ask = graphify.Queries(shop.root)
    with pytest.raises(graphify.AmbiguousName) as ambiguous:
        ask.callers("charge")
    assert sorted(ambiguous.value.candidates) == ["payment.py::Card.charge", "payment.py::Payment.charge"]
    with pytest.raises(graphify.NoMatch) as missing:
        ask.explain("totall")
    assert isinstance(missing.value.candidates, tuple) and "prices.py::total" in missing.value.candidates
    with pytest.raises(graphify.GraphifyError):
        ask.callers("total", depth=0)
    with pytest.raises(graphify.GraphifyError):
        graphify.update(shop.root, [shop.root.parent / "outside.py"])


def test_a_stale_graph_warns(shop):
    graphify.update(shop.root)
    shop.put({"late.py": "def late(): ...\n"})
    with pytest.warns(RuntimeWarning):
        assert graphify.Queries(shop.root, refresh=False).find("total").matches
    assert "late.py::late" not in graphify.load(shop.root)
    assert "late.py::late" in graphify.load(shop.root, refresh=True)
