"""The recorder: its memo must be invisible, and every changed answer must be found."""

import itertools

import hypothesis
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphify.engine.lookup import MAX_MEMO_DEPTH, RecordingLookup
from graphify.engine.questions import changed_by_paths, question
from graphify.engine.tree import Tree
from graphify.model.settings import Settings
from tests.seed import seed


def seeded(test):
    return hypothesis.seed(seed())(settings(deadline=None, database=None, max_examples=150)(test))


def lookup_of(files=()):
    return RecordingLookup(Tree(set(files)), interfaces=None, settings=Settings())


def walk(lookup, graph, node):
    lookup.is_file(str(node))
    return hash((node, *(lookup.memo(walk, graph, other, fallback=-1) for other in graph[node])))


def ask(lookup, graph, node):
    return lookup.memo(walk, graph, node, fallback=-1), lookup.take_questions()


@seeded
@given(
    st.lists(st.lists(st.integers(0, 5), max_size=3).map(tuple), min_size=6, max_size=6),
    st.permutations(range(6)),
)
def test_an_answer_and_its_questions_do_not_depend_on_who_asked_first(graph, order):
    graph, shared = tuple(graph), lookup_of()
    for node in order * 2:
        assert ask(shared, graph, node) == ask(lookup_of(), graph, node)


@pytest.mark.parametrize("order", list(itertools.permutations([0, 5, 30, MAX_MEMO_DEPTH])))
def test_nor_does_the_point_at_which_a_chain_is_too_deep(order):
    length = MAX_MEMO_DEPTH + 5
    chain, shared = (*((node + 1,) for node in range(length - 1)), ()), lookup_of()
    for node in order:
        (value, questions), (alone, needed) = ask(shared, chain, node), ask(lookup_of(), chain, node)
        assert value == alone
        assert (value == -1) == (node == 0)
        assert questions == needed


PATHS = ["a", "a.py", "a/a", "a/b.py", "a/b/a.py", "a/b/c.md", "a0.py", "b/a/x.md", "b/b.py"]
FOLDERS = ["", "a", "a/b", "b", "b/a"]
QUESTIONS = [
    *(("is_file", path) for path in PATHS),
    *((kind, folder) for kind in ("is_folder", "children") for folder in FOLDERS),
    *(("holds", folder, language) for folder in FOLDERS for language in ("python", "markdown")),
    *(("with_suffix", folder, suffix) for folder in FOLDERS for suffix in ("", ".py", ".md")),
    *(("named", name) for name in ("a", "b", "a.py", "b.py")),
]


@seeded
@given(st.sets(st.sampled_from(PATHS)), st.sets(st.sampled_from(PATHS)))
def test_every_question_about_paths_whose_answer_changed_is_found(before, after):
    old, new = Tree(before), Tree(after)
    found = changed_by_paths(old, new, before ^ after)
    for kind, *about in QUESTIONS:
        changed = getattr(old, kind)(*about) != getattr(new, kind)(*about)
        if changed or kind not in ("children", "named"):
            assert (question(kind, *about) in found) == changed, (kind, about)


@seeded
@given(
    st.sets(st.sampled_from([*PATHS, "a/a/a/a", "aa/ba/a.py/x", "b/a/b/y"])),
    st.sampled_from(["a", "b", "a.py", "x", ""]),
)
def test_a_search_for_a_name_finds_what_the_index_does(files, name):
    everything = {"/".join(path.split("/")[:n]) for path in files for n in range(1, 5)}
    expected = tuple(sorted(path for path in everything if path.rpartition("/")[2] == name))
    tree = Tree(files)
    assert {tree.named(name) for _ in range(50)} == {expected}
