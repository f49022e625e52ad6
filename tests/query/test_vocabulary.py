"""Readers follow what is registered about kinds and relations."""

import pickle

import graphify
from graphify import Queries
from graphify.model import vocabulary
from graphify.model.links import Links


def test_a_registered_relation_needs_no_change_to_the_readers(project, monkeypatch):
    add = Links.add
    monkeypatch.setattr(
        Links,
        "add",
        lambda links, source, target, relation, *rest: add(
            links, source, target, relation.replace("calls", "awaits"), *rest
        ),
    )
    project.put({"a.py": "def f(): ...\ndef g(): f()\n"})
    graphify.update(project.root)
    assert Queries(project.root).callers("f").calls == []
    vocabulary.register_relation("awaits", "awaited by", vocabulary.CALLS)
    try:
        (call,) = Queries(project.root).callers("f").calls
    finally:
        del vocabulary.RELATIONS["awaits"]
        vocabulary.CALLS.remove("awaits")
    assert (call.source, call.relation) == ("a.py::g", "awaits")


def test_the_attributes_beside_a_nodes_fields_survive_pickling(project):
    project.write({"a.py": "def f(): ...\n"})
    node = Queries(project.root).explain("f").node
    assert node.fingerprint == project.nodes["a.py::f"]["fingerprint"]
    assert pickle.loads(pickle.dumps(node)).fingerprint == node.fingerprint
    assert "fingerprint" not in node._asdict()
