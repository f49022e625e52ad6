"""What the lists of all answers share: tests last, the code of each site, and folders as names."""

import pytest

from graphify import AmbiguousName, NoMatch, Queries
from graphify.model.ids import short_name
from graphify.store import reader

FILES = """
    #- app/__init__.py
    #- app/core/money.py
    def add(a): return a
    def total(items):
        def one(item):
            return add(item) + item.price()
        return sum(map(one, items))
    #- app/core/rates.yaml
    a: 1
    #- app/core/job.pl
    puts 1
    #- app/web/views.py
    from app.core.money import add, total
    def page():
        return total([])
    def menu():
        handlers = [add]
        return page()
    #- app/a/test_money.py
    from app.core.money import add
    def test_add(): add(1)
    def page(): ...
    #- lib/web/other.py
    def alone(): ...
"""


@pytest.fixture(scope="module")
def app(built_project):
    return built_project(FILES)


@pytest.fixture
def ask(app):
    return Queries(app.root)


def test_tests_come_last_or_are_left_out(ask):
    assert [call.in_test for call in ask.callers("add").calls] == [False, True]
    without = ask.callers("add", tests=False)
    assert ([short_name(call.source) for call in without.calls], without.tests) == (["total.one"], (1, True))
    affected = ask.affected("add").affected
    assert [short_name(each.id) for each in affected[-3:]] == ["page", "test_add", "app/a/test_money.py"]
    assert ask.affected("add", tests=False).affected == affected[:-2]
    assert [edge.file for edge in ask.explain("add").incoming["calls"]][-1] == "app/a/test_money.py"
    assert len(ask.explain("add", tests=False).incoming["calls"]) == 1
    assert [node.file for node in ask.find("page", tests=False).matches] == ["app/web/views.py"]
    with pytest.raises(AmbiguousName) as ambiguous:
        ask.callers("page")
    assert ambiguous.value.candidates == ("app/web/views.py::page", "app/a/test_money.py::page")


def test_the_code_of_each_site(app, ask):
    assert app.run("callers", "add", "--code", "--no-tests").stdout.splitlines()[1:4] == [
        "  app/core/money.py:4: total.one",
        "      return add(item) + item.price()",
        "1 more in tests, left out",
    ]
    assert ask.callees("menu", code=True).calls[0].code == ("return page()",)
    assert ask.affected("total", code=True).affected[0].code == "return total([])"
    assert ask.path("menu", "total", code=True).code == ("return page()", "return total([])")


def test_callees_include_those_of_nested_functions(ask):
    found = ask.callees("total", possible=True)
    assert ("total.one", "add") in [
        (short_name(call.source), short_name(call.target)) for call in found.calls
    ]
    assert "price" in [site.name for site in found.possible]
    assert "app/core/money.py::add" in [call.target for call in ask.callees("views.page", depth=2).calls]


def test_a_path_prefers_calls_to_a_shorter_reference(ask):
    assert [short_name(hop.target) for hop in ask.path("menu", "add").hops] == [
        "page",
        "total",
        "total.one",
        "add",
    ]


def test_a_folder_is_all_that_it_holds(ask):
    assert {call.file for call in ask.callers("app/core").calls} == {
        "app/web/views.py",
        "app/a/test_money.py",
    }
    assert [call.target for call in ask.callees("app/web/").calls] == ["app/core/money.py::total"]
    assert "first app/core/job.pl" in ask.callees("core").notes[0]
    assert ask.affected("core/") == ask.affected(
        *(f"app/core/{n}" for n in ("job.pl", "money.py", "rates.yaml"))
    )
    assert "app/a/test_money.py" in [each.test for each in ask.affected_tests("app/core").tests]
    assert [hop.relation for hop in ask.path("app/web", "app/core").hops] == ["calls"]
    assert ask.explain("app/web").outgoing.keys() >= {"calls", "imports_from"}
    assert ask.callers("lib").blind_spots is not None and ask.callers(".").calls == []
    with pytest.raises(NoMatch, match="no chain"):
        ask.path("lib/", "app/")
    with pytest.raises(AmbiguousName) as ambiguous:
        ask.callers("web/")
    assert ambiguous.value.candidates == ("app/web/", "lib/web/")


def test_a_bare_package_is_still_its_module_for_callers(ask):
    found = ask.callers("app")
    assert found.node.id == "app/__init__.py" and "app/ names its whole folder" in found.notes[-1]
    assert len(ask.affected("app").touched) == 4


def test_a_long_chain_does_not_scan_its_file_at_each_step(project, monkeypatch):
    project.write(
        {"a.py": "class A:\n" + "".join(f"  def m{n + 1}(self): self.m{n}()\n" for n in range(200))}
    )
    scans, real = [], reader._Chunk._hashes
    monkeypatch.setattr(reader._Chunk, "_hashes", lambda *given: scans.append(1) or real(*given))
    assert len(Queries(project.root).affected("m1").affected) == 199
    assert len(scans) < 30
