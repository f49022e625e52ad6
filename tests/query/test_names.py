import pytest

from graphify import AmbiguousName, NoMatch, Queries
from graphify.model.facts import Definition, Facts
from graphify.registry import loading

CHARGE = "shop/payment.py::Card.charge"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (CHARGE, CHARGE),
        ("Card.charge", CHARGE),
        ("Card.charge()", CHARGE),
        ("Card#charge", CHARGE),
        ("payment.(*Card).charge", CHARGE),
        ("crate::payment::Card::charge", CHARGE),
        ("shop.payment.Card.charge", CHARGE),
        ("shop.payment:Card.charge", CHARGE),
        ("payment.py::Card::charge", CHARGE),
        ("shop/payment.py:11", CHARGE),
        ("./shop/payment.py:10:4:", CHARGE),
        ("payment.py:8", "shop/payment.py::Card"),
        ("payment.py:1", "shop/payment.py"),
        ("net_price", "shop/prices.py::net_price"),
        ("shop.checkout", "shop/till.py::checkout"),
        ("shop.net_price", "shop/prices.py::net_price"),
        ("shop.Till.ring", "shop/till.py::Till.ring"),
        ("Card.receipt", "shop/payment.py::Payment.receipt"),
        ("shop.prices", "shop/prices.py"),
        ("prices.py", "shop/prices.py"),
        ("shop", "shop/__init__.py"),
        ("gone", "shop/prices.py::gone"),
        ("Paying by card", "docs/use.md#paying-by-card"),
        ("use.md#paying-by-card", "docs/use.md#paying-by-card"),
    ],
)
def test_ways_to_name(ask, name, expected):
    assert ask.explain(name).node.id == expected


def test_a_missing_name_by_the_package_that_re_exports_it(project):
    project.put({"pkg/__init__.py": "from .a import gone, long_gone\n", "pkg/a.py": ""})
    assert Queries(project.root).explain("pkg.gone").node.id == "pkg/a.py::gone"


def test_an_absolute_path(ask, shop):
    assert ask.explain(f"{shop.root}/shop/payment.py:11").node.id == CHARGE


def test_an_ambiguous_name_has_its_candidates(ask):
    with pytest.raises(AmbiguousName) as raised:
        ask.callers("charge")
    owners = ("Card", "Cash", "Payment")
    assert raised.value.candidates == tuple(f"shop/payment.py::{owner}.charge" for owner in owners)


def test_an_unknown_name_has_near_matches(ask):
    with pytest.raises(NoMatch, match=r"did you mean shop/prices\.py::net_price"):
        ask.callers("netPrise")


@pytest.mark.parametrize(
    "name",
    [
        *("Till.charge", "other.net_price", "rice", "payment.py:999", "Card.charge(int)", "../shop/till.py"),
        *("", " ", "::", "...", "%", "' OR 1=1 --", '"', "\0", "/\0", "\udcff", "\ud800/x", "a." * 500 + "b"),
    ],
    ids=lambda name: ascii(name[:20]),
)
def test_names_that_match_nothing(ask, name):
    with pytest.raises(NoMatch):
        ask.callers(name)


def test_externals_are_named_only_where_nothing_of_ours_is(project):
    project.write({"a.py": "import requests\ndef get(): requests.get(); requests.post()"})
    ask = Queries(project.root)
    assert ask.explain("get").node.id == "a.py::get"
    assert ask.explain("requests.get").node.id == "ext:python:requests.get"
    assert ask.explain("post").node.id == "ext:python:requests.post"


def test_odd_paths(project):
    odd = 'a "b"/c#d::%é.py'
    project.write({odd: "def f(): ...\ndef g(): f()", "\udcff.py": "def h(): ..."})
    ask = Queries(project.root)
    for name in ("f", f"{odd}:1", 'a "b"/c%23d%3A%3A%25é.py::f'):
        assert [(call.file, call.lines) for call in ask.callers(name).calls] == [(odd, (2,))]
    assert ask.explain("\udcff.py:1").node.id == ask.explain("h").node.id == "%FF.py::h"


OTHER_IDS = [
    ("Shop", "Shop", "class"),
    ("Shop.Shop()", "Shop", "method"),
    ("Shop.add(int,String)", "add", "method"),
    ("Shop.add(java.util.List<a.B>)", "add", "method"),
    ("<Bag as Display>.fmt", "fmt", "method"),
    ("<Bag as Debug>.fmt", "fmt", "method"),
    ("<Box<T> as From<u8>>.from", "from", "method"),
    ("init", "init", "function"),
    ("init#2", "init", "function"),
]


def test_ids_with_parameter_types_traits_and_numbers(project, monkeypatch):
    facts = Facts([Definition(name, label, kind, 1, 1) for name, label, kind in OTHER_IDS])
    monkeypatch.setattr(
        loading, "function", lambda name: lambda *_: facts if name.endswith("extract") else None
    )
    project.put({"com/acme/Shop.md": "."})
    ask = Queries(project.root)

    def named(name):
        try:
            found = [ask.explain(name).node.id]
        except AmbiguousName as error:
            found = error.candidates
        return {each.partition("::")[2] for each in found}

    assert named("Shop") == named("com.acme.Shop") == {"Shop"}
    both = {"Shop.add(int,String)", "Shop.add(java.util.List<a.B>)"}
    assert named("add") == named("Shop.add") == named("com.acme.Shop.add") == both
    assert named("add(int, String)") == {"Shop.add(int,String)"}
    assert named("Shop.add(java.util.List<a.B>)") == {"Shop.add(java.util.List<a.B>)"}
    assert named("Bag.fmt") == named("Bag::fmt") == {"<Bag as Display>.fmt", "<Bag as Debug>.fmt"}
    assert named("Display.fmt") == named("<Bag as Display>::fmt") == {"<Bag as Display>.fmt"}
    assert named("Box.from") == {"<Box<T> as From<u8>>.from"}
    assert named("init") == {"init", "init#2"}
    assert named("init#2") == {"init#2"}


def test_a_namespace_need_not_follow_the_folders(project):
    project.write("""
        #- src/Types.cs
        namespace Acme.Sales { class Cart { void Add(int n) {} class Line {} } class Bag<T> {} }
        namespace Acme.Stock { class Cart { void Add(int n) {} } }
        #- src/Till.java
        package com.acme;
        class Till { void ring() {} }
    """)
    ask = Queries(project.root)
    for name, expected in {
        "Acme.Sales.Cart": "src/Types.cs::Cart",
        "Stock.Cart": "src/Types.cs::Cart#2",
        "Acme.Sales.Cart.Add(int)": "src/Types.cs::Cart.Add(int)",
        "Acme.Stock.Cart.Add": "src/Types.cs::Cart#2.Add(int)",
        "Acme.Sales.Cart.Line": "src/Types.cs::Cart.Line",
        "Acme.Sales.Bag<T>": "src/Types.cs::Bag",
        "com.acme.Till.ring": "src/Till.java::Till.ring()",
    }.items():
        assert ask.explain(name).node.id == expected
    for name in ("Acme.Cart", "Other.Sales.Cart", "Acme.Stock.Cart.Line", "Acme.Sales.Cart.Add(string)"):
        with pytest.raises(NoMatch):
            ask.explain(name)
