"""Work grows in step with the code, and narrowing many candidates to a few does not change the graph."""

import random
import tracemalloc
from unittest.mock import Mock

import pytest

from graphify.revisions import matching
from graphify.toolkit.typed.many_overloads import FEW
from tests import shapes, work
from tests.scenario import Project, fresh_store_of

SIZE = FEW + 2


def projects(folder, prepare, size=SIZE):
    """Returns a tiny project to import the code with, a small one, and one of three times its size."""
    made = [Project(folder / str(count)) for count in (2, size, 3 * size)]
    for project in made:
        prepare(project, int(project.root.name))
    return made


@pytest.mark.parametrize(
    "shape",
    [
        shapes.java_visitor,
        shapes.csharp_overloads,
        shapes.csharp_extensions,
        shapes.cpp_visitor,
        shapes.cpp_overloads,
        shapes.go_interfaces,
        shapes.java_constructors,
        shapes.go_namesake_packages,
    ],
)
def test_a_build_does_not_try_every_candidate_for_every_use(tmp_path, shape):
    def build(project):
        with fresh_store_of(project.root) as store:
            questions.append(work.questions_in(store))

    questions = []
    _, small, large = (
        work.calls_made(build, each) for each in projects(tmp_path, lambda p, n: p.put(shape(n)))
    )
    assert large / small < 3.3
    assert questions[2] / questions[1] < 3.3


@pytest.mark.parametrize("with_caller", [True, False])
def test_a_review_of_many_renames(tmp_path, with_caller):
    made = projects(tmp_path, lambda project, count: work.commit_renames(project, count, with_caller), 12)
    _, small, large = (work.calls_made(work.review_last_commit, each) for each in made)
    assert large / small < 3.3
    causes = [finding.cause.line for finding in work.review_last_commit(made[1])]
    assert causes == ([] if with_caller else list(range(1, 4 * 12, 4)))


def test_the_index_of_rare_features_loses_no_rename(monkeypatch):
    draw = random.Random(0)
    contents = [draw.sample(range(2000), draw.randint(20, 40)) for _ in range(40)]

    def edited(side):
        for at, features in enumerate(contents * 2):
            kept = features[draw.randint(0, 8) :] + draw.sample(range(2000), draw.randint(0, 6))
            if draw.random() < 0.6:
                yield matching.Candidate(
                    f"{side}{at}", "function", f"{side}{at}", "a.py", "", frozenset(kept)
                )

    removed, added = list(edited("old")), list(edited("new"))
    monkeypatch.setattr(matching, "_are_alike", compare := Mock(wraps=matching._are_alike))
    indexed, comparisons = matching.match(removed, added), compare.call_count
    monkeypatch.setattr(matching, "_FEW_COMPARISONS", 10**6)
    assert indexed == matching.match(removed, added)
    assert indexed.pairs and indexed.ambiguous
    assert comparisons < compare.call_count / 5


def test_affected_keeps_a_deep_chain_once(tmp_path):
    peaks = []
    for project in projects(tmp_path, work.build_chain, 300):
        tracemalloc.start()
        text = work.affected_by_first_step(project)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] / peaks[1] < 3.5
    assert "  chain.py:7: Chain.step2 calls Chain.step1 -> Chain.step0" in text


def test_java_overloads_are_narrowed_by_the_parameter_that_differs(project):
    many = "".join(f"void on(Event e, N{at} n) {{}}\n" for at in range(SIZE))
    project.write(
        {
            "Types.java": "class Event {}\n" + "".join(f"class N{at} {{}}\n" for at in range(SIZE)),
            "Leaf.java": "class Leaf extends N7 {}",
            "Base.java": f"class Base<T> {{ {many} void on(Event e, T t) {{}}"
            " void on(Event e, N1... all) {} }",
            "Sub.java": "class Sub extends Base<Event> { void on(Event e, N5 n) {} }",
            "User.java": """class User { Sub s; Event e;
                void inherited(Leaf leaf) { s.on(e, leaf); }
                void overriding(N5 n) { s.on(e, n); }
                void generic() { s.on(e, e); }
                void spread(N1 n) { s.on(e, n, n); } }""",
        }
    )

    def called(method):
        (target,) = project.targets(f"User.java::User.{method}", "calls")
        return target.partition("::")[2].replace(" ", "")

    assert called("inherited(Leaf)") == "Base.on(Event,N7)"
    assert called("overriding(N5)") == "Sub.on(Event,N5)"
    assert called("generic()") == "Base.on(Event,T)"
    assert called("spread(N1)").startswith("Base.on(Event,N1") and called("spread(N1)") != "Base.on(Event,N1)"
    assert len(project.edges("overrides")) == 1
    project.edit("Leaf.java", "N7", "N9")
    assert called("inherited(Leaf)") == "Base.on(Event,N9)"


def test_csharp_conversions_and_bases_survive_the_narrowing(project):
    project.write(
        shapes.csharp_overloads(SIZE)
        | shapes.csharp_extensions(SIZE)
        | {
            "Node7.cs": "class Node7 { public static implicit operator Node7(Into x) => null; }",
            "User.cs": """namespace App;
                class From { public static implicit operator Node5(From x) => null; }
                class Leaf : Model9 {}
                class User { IVisitor v;
                    void A(From x) { v.Visit(x); }
                    void B(Into x) { v.Visit(x); }
                    void C(Leaf x) { x.ToDto(); } }""",
            "Into.cs": "class Into {}",
        }
    )
    calls = {target for source, target in project.edges("calls") if source.startswith("User.cs")}
    assert calls == {
        "IVisitor.cs::IVisitor.Visit(Node5)",
        "IVisitor.cs::IVisitor.Visit(Node7)",
        "Model9.cs::Mapper9.ToDto(Model9)",
    }


def test_cpp_conversions_and_bases_survive_the_narrowing(project):
    many = "".join(f"void on(N{at}& n); void on(N{at}* n);\n" for at in range(SIZE))
    types = "".join(f"struct N{at} {{}};\n" for at in range(SIZE))
    project.write(
        {
            "all.hpp": f"{types} struct Text {{}}; struct Wide {{ Wide(Text t); }};"
            f" struct Sink {{ {many} }}; struct Other {{ {many} void on(Wide w) {{}} }};",
            "sink.cpp": f'#include "all.hpp"\n{many.replace("on(", "Sink::on(").replace(";", " {}")}',
            "leaf.hpp": '#include "all.hpp"\nstruct Leaf : N7 {};',
            "use.cpp": """#include "leaf.hpp"
                void pointer(Sink s, Leaf* x) { s.on(x); }
                void reference(Sink s, N5 x) { s.on(x); }
                void converted(Other s, Text x) { s.on(x); }""",
        }
    )

    def called(function):
        (target,) = [end for start, end in project.edges("calls") if start.startswith(f"use.cpp::{function}")]
        return target.replace(" ", "").partition("(")[2]

    assert [*map(called, ("pointer", "reference", "converted"))] == ["N7*)", "N5&)", "Wide)"]
    project.edit("leaf.hpp", "N7", "N9")
    assert called("pointer") == "N9*)"


def test_go_interfaces_are_narrowed_by_signatures(project):
    project.write(
        shapes.go_interfaces(SIZE)
        | {
            "store/more.go": """package store
                type Closer interface { Close() error }
                type Silent interface { Close() }
                type Both struct { Disk3 }
                func (b *Both) Load5() {}"""
        }
    )
    own = {target for target in project.targets("store/more.go::Both", "implements") if "::" in target}
    assert own == {"store/more.go::Closer", "store/store3.go::Store3", "store/store5.go::Store5"}
    project.edit("store/store5.go", "Load5() }", "Load5() int }")
    assert "store/store5.go::Store5" not in project.targets("store/more.go::Both", "implements")
