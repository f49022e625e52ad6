import pytest

SHOP = """
    #- p/Shop.java
    package p;
    public class Shop extends Base<Item> {
        public Shop() {}
        public Shop(int size) { this(); }
        public void add(int n) {}
        public void add(long n) {}
        public void add(Object o) {}
        public void add(Item item) {}
        public void add(int n, String... names) {}
        public void put(CharSequence text) {}
        public void put(Integer n) {}
        private void put(String text) {}
        public static <T> T same(T value) { return value; }
        public void each(Visitor<Item> visitor) {}
        public Item[] items;
    }
    #- p/Base.java
    package p;
    public class Base<T> { public T first() { return null; } }
    #- p/Item.java
    package p;
    public class Item { public void sell() {} public Shop shop() { return null; } }
    #- p/Visitor.java
    package p;
    public interface Visitor<T> { void visit(T value); }
"""
SELL = "p/Item.java::Item.sell()"


def called(project, code, name):
    project.write(SHOP)
    header = "package p; import java.util.*; import x.Other;"
    project.write(
        {"p/Use.java": f"{header} class Use {{ void f(Shop s, List<Item> all, Other o) {{ {code} }} }}"}
    )
    [site] = [site for site in project.calls("p/Use.java") if site.name == name]
    return set(site.targets)


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [
        ("1", "int"),
        ("'c'", "int"),
        ("1 + 2L", "long"),
        ("1.5", "Object"),
        ('"a" + 1', "Object"),
        ("s.first()", "Item"),
        ("null", "Item"),
        ("Integer.valueOf(1)", "Object"),
        ("all.size()", "int"),
        ("o", "Object"),
        ('1, "a", "b"', "int,String..."),
        ("1, new String[0]", "int,String..."),
        ("o.unknown()", None),
    ],
)
def test_overloads(project, arguments, chosen):
    expected = {f"p/Shop.java::Shop.add({chosen})"} if chosen else set()
    assert called(project, f"s.add({arguments});", "add") == expected


def test_a_private_overload_is_passed_over(project):
    assert called(project, 's.put("a");', "put") == {"p/Shop.java::Shop.put(CharSequence)"}


@pytest.mark.parametrize(
    "code",
    [
        "s.first().sell();",
        "var item = s.first(); item.sell();",
        "s.items[0].sell();",
        "for (var item : all) item.sell();",
        "all.get(0).sell();",
        "Shop.same(new Item()).sell();",
        "s.each(item -> item.sell());",
        "s.each(Item::sell);",
        "Visitor<Item> v = item -> item.sell();",
        "all.stream().map(i -> i.shop()).map(Shop::first).forEach(i -> i.sell());",
        "Object x = s; if (x instanceof Item item) item.sell();",
        "((Item) null).sell();",
        "(s == null ? null : s.first()).sell();",
        "{ Item s2 = null; } new Item() { void g() { sell(); } };",
    ],
)
def test_receiver_types(project, code):
    assert called(project, code, "sell") == {SELL}


@pytest.mark.parametrize(
    "code", ["o.get().sell();", "o.each(item -> item.sell());", "new Base().first().sell();"]
)
def test_an_unknown_receiver_is_not_guessed(project, code):
    assert called(project, code, "sell") == set()


def test_constructors(project):
    assert called(project, "new Shop(1);", "Shop") == {"p/Shop.java::Shop", "p/Shop.java::Shop.Shop(int)"}
    assert project.targets("p/Shop.java::Shop.Shop(int)", "calls") == {"p/Shop.java::Shop.Shop()"}


def test_externals_and_placeholders(project):
    assert called(project, "o.run(); s.gone(); s.toString(); s.first();", "run") == {"ext:java:x.Other.run"}
    assert project.targets("p/Use.java::Use.f(Shop,List,Other)", "calls") == {
        "ext:java:x.Other.run",
        "ext:java:java.lang.Object.toString",
        "p/Shop.java::Shop.gone",
        "p/Base.java::Base.first()",
    }
    assert project.nodes["p/Shop.java::Shop.gone"]["kind"] == "placeholder"


def test_scopes(project):
    project.write("""
        #- A.java
        class A {
            B b;
            void run() {}
            void stop() {}
            class In extends B {
                void f() { run(); stop(); A.this.run(); }
            }
            void local(A b) {
                class L { void go() {} }
                new L().go();
                b.run();
            }
            void field() { b.run(); }
        }
        #- B.java
        class B { void run() {} private void stop() {} }
    """)
    runs = {"A.java::A.run()", "B.java::B.run()"}
    assert project.targets("A.java::A.In.f()", "calls") == {*runs, "A.java::A.stop()"}
    local = "A.java::A.local(A)"
    assert project.targets(local, "calls") == {f"{local}.L", f"{local}.L.go()", "A.java::A.run()"}
    assert project.edge("A.java::A.field()", "B.java::B.run()", "calls")["confidence"] == "INFERRED"
    assert project.targets("A.java::A.field()", "references") == {"A.java::A.b"}


def test_records_and_enums(project):
    project.write("""
        #- A.java
        record Point(Kind kind, int x) { Point { } public int x() { return x; } }
        enum Kind { ONE(1), TWO(2) { void f() {} }; Kind(int n) {} void f() {} }
        class A { void g() { var p = new Point(Kind.ONE, 1); p.x(); p.kind().f(); Kind.values()[0].name(); } }
    """)
    names = ["Point", "Point.Point(Kind,int)", "Point.x()", "Point.kind", "Kind.f()"]
    expected = {f"A.java::{name}" for name in names} | {"ext:java:java.lang.Enum.name"}
    assert project.targets("A.java::A.g()", "calls") == expected
    assert project.targets("A.java::Kind.ONE", "calls") == {"A.java::Kind.Kind(int)"}
    assert project.edges("overrides") == {("A.java::Kind.TWO.$Kind.f()", "A.java::Kind.f()")}


def test_long_chains_and_cycles_end(project):
    chain = "a" + ".next()" * 300
    project.write({"A.java": f"class A<T> extends B {{ A<A<T>> next() {{}} void f(A<T> a) {{ {chain}; }} }}"})
    project.write({"B.java": "class B extends A.C {} class D extends D { void g() { g(); } }"})
    assert {site.targets for site in project.calls("A.java")} == {("A.java::A.next()",)}
    assert project.targets("B.java::D.g()", "calls") == {"B.java::D.g()"}
