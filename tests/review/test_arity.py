"""Calls in Rust, C and C++ that no longer fit the number of parameters. Each break fails exactly once."""

import re

import pytest

from tests.scenario import split_files

# In a sample, `«old|new»` marks the change. A line with `// fails: words` or `// warns: words` must get one
# such finding, and no other line may fail.
RUST = """
    #- Cargo.toml
    [package]
    name = "shop"
    edition = "2021"
    #- src/prices.rs
    pub struct Cart;
    impl Cart {
        pub fn new(«|size: u8») -> Cart { Cart }
        pub fn add(&self, _: u8«|, _: u8») {}
        pub fn drop_one(&self«, at: u8|») {}
    }
    pub trait Priced { fn price(&self«|, tax: u8») {} }
    impl Priced for Cart {}
    pub struct Pair(pub u8«|, pub u8»);
    pub struct Named { pub a: u8 }
    pub enum Event { Sold(u8«|, u8») }
    #[cfg(unix)] pub fn open(«|a: u8») {}
    #[cfg(windows)] pub fn open() {}
    pub fn log(a: u8«|, #[cfg(feature = "more")] b: u8») {}
    pub fn follow(a: u8«|, b: u8») {}
    pub «|async »fn load() -> Option<u8> { None }
    pub «async |»fn save() {}
    pub «async fn wrapped()|fn wrapped() -> impl std::future::Future<Output = ()>» {« | async {} »}
    «|#[runtime::main] async »fn blocking() {}
    fn start() { blocking(); }
    #- src/lib.rs
    mod prices;
    use prices::*;
    fn counts(cart: &Cart) {
        Cart::new(); // fails: `size` is missing
        cart.add(1); // fails: `#3` is missing
        Cart::add(cart, 1); // fails: `#3` is missing
        cart.drop_one(1); // fails: at most 0
        cart.price(); // fails: `tax` is missing
        <Cart as Priced>::price(cart); // fails: `tax` is missing
        Priced::price(cart«|, 1»);
        Pair(1); // fails: `.1` is missing
        println!("{}", matches!(Event::Sold(1), _)); // fails: `.1` is missing
        Pair { 0: 1«|, 1: 2» };
        open();
        log(1);
        follow(1«|, 2»);
        follow(1«|, #[cfg(unix)] 2, #[cfg(windows)] 3»);
    }
    async fn waits() -> Option<u8> {
        load(); // fails: now async
        load()?; // fails: now async
        load()«|.await»;
        «load()|spawn(load())»; // warns: now async
        save().await; // fails: no longer async
        run(async { save()«.await|»; });
        wrapped().await;
        None
    }
    fn untouched() -> u8 {
        load().unwrap() // fails: now async
    }
"""
C = """
    #- prices.h
    int total(int a«|, int b»);
    int reset(«int a|void»);
    int legacy();
    int empty(«int a|»);
    int report(const char *format«|, int level», ...);
    int widened(int a«|, ...»);
    int outside(int a«|, int b»);
    int traced(int a«|, int line»);
    int three(int a, «int b|const char *text, int size»);
    #ifdef WIDE
    int open_it(int a«|, int b»);
    #else
    int open_it(int a);
    #endif
    #define TWICE(a«|, b») ((a) * 2)
    #define LOG(format«|, ...») report(format, 1)
    #define PAIR(s) s, sizeof(s)
    #define SUM(a) total(a) // fails: takes 2 arguments, and is given 1
    #define ALL(...) total(__VA_ARGS__)
    «|#define traced(a) traced(a, __LINE__)»
    #- prices.c
    #include "prices.h"
    int total(int a«|, int b») { return a; }
    int reset(«int a|void») { return 0; }
    int legacy(int a«|, int b») { return a; }
    int empty(«int a|») { return 0; }
    int report(const char *format«|, int level», ...) { return 0; }
    int widened(int a«|, ...») { return 0; }
    static int own(int a«|, int b») { return a; }
    #- cart.c
    #include "prices.h"
    static int own(int a) { return a; }
    void pay(void) {
        total(1); // fails: prices.c::total, but it takes 2 arguments, and is given 1
        total(1«|, 2, 3»); // fails: is given 3
        total(1«|, 2»);
        reset(1); // fails: takes 0 arguments
        legacy(1); // fails: takes 2 arguments
        empty(1); // warns: before C23
        report("a"); // fails: at least 2
        report("a", 1, 2);
        widened(1);
        outside(1); // fails: takes 2 arguments
        traced(1);
        three(1, «2|PAIR("a")»);
        open_it(1);
        TWICE(1); // fails: takes 2 arguments
        LOG("a");
        own(1);
        total(1«|,
    #ifdef WIDE
            2,
    #endif
            3»);
    }
"""
CPP = """
    #- prices.hpp
    namespace shop {
    int total(int a«|, int b»);
    int rounded(int a«|, int digits = 2»);
    int taxed(int a, int rate« = {}|»);
    int pick(int a«|, int b, int c»);
    int pick(int a, int b);
    template <class... T> void emit(«|int level, »T... all) {}
    struct Cart {
        Cart(int size«|, int owner»);
        void add(int a«|, int b»);
        static Cart make(«|int size»);
        void clear(«int keep|») {}
    };
    struct Base { Base(int a, int b) {} };
    struct Child : Base { «Child(int a, int b) : Base(a, b) {}|using Base::Base;» Child() : Base(1, 2) {} };
    struct Pair { «|void swap(Pair &other);» void flip(int a, int b) { using std::swap; swap(a, b); } };
    struct Lock { Lock(«|int a, int b») {} Lock(const Lock&) = delete; };
    struct List { List(«int a, int b|std::initializer_list<int> all») {} };
    void show(Cart cart«|, int width»);
    «|void show(Cart cart);»
    }
    #- prices.cpp
    #include "prices.hpp"
    namespace shop {
    int total(int a«|, int b») { return a; }
    int rounded(int a«|, int digits») { return a; }
    int taxed(int a, int rate) { return a; }
    int pick(int a«|, int b, int c») { return a; }
    int pick(int a, int b) { return a; }
    Cart::Cart(int size«|, int owner») {}
    void Cart::add(int a«|, int b») {}
    }
    #- cart.cpp
    #include "prices.hpp"
    using namespace shop;
    template <class... T> void forward(T... all) { total(all...); } // warns: another number
    struct Big : Cart {
        Big() : Cart(1) {} // fails: takes 2 arguments
    };
    void pay(Cart &cart, Cart *other) {
        total(1); // fails: prices.cpp::shop.total(int,int), but it takes 2 arguments, and is given 1
        rounded(1);
        taxed(1); // fails: takes 2 arguments
        pick(1); // fails: takes 2 or 3 arguments
        pick(1, 2);
        emit(); // fails: at least 1 argument,
        emit(1, 2);
        cart.add(1); // fails: takes 2 arguments
        other->clear(1); // fails: takes 0 arguments
        Cart::make(); // fails: takes 1 argument,
        Cart one(1); // fails: Cart.Cart(int,int), but it takes 2 arguments
        new Cart{1}; // fails: takes 2 arguments
        std::make_unique<Cart>(1); // fails: takes 2 arguments
        Cart copy(cart);
        Cart perhaps(unknown()); // warns: unless it makes a copy
        Lock lock; // fails: takes 2 arguments
        Child child(1, 2);
        List list{1, 2};
        show(cart);
    }
"""


@pytest.mark.parametrize("sample", [RUST, C, CPP], ids=["rust", "c", "c++"])
def test_each_unfit_call_fails_once(judged, sample):
    before, after = (re.sub(r"«(.*?)\|(.*?)»", side, sample, flags=re.DOTALL) for side in (r"\1", r"\2"))
    found = judged(before, after, ("signature", "stale_references")).findings
    findings = [each for gate in found.values() for each in gate]
    expected = {
        f"{path}:{number}": mark.groups()
        for path, text in split_files(after).items()
        for number, line in enumerate(text.splitlines(), 1)
        if (mark := re.search(r"// (fails|warns): (.*)", line))
    }
    failing = [place for place, (verb, _) in expected.items() if verb == "fails"]
    assert sorted(each.place for each in findings if each.severity == "error") == sorted(failing)
    for place, (_, words) in expected.items():
        assert [words in each.message for each in findings if each.place == place] == [True], place


def test_a_call_that_never_fitted_is_not_blamed_on_the_change(judged):
    code = "#- a.c\nint f(int a, int b) { return %s; }\nint g(void) { return f(FROM_OUTSIDE); }\n"
    assert judged(code % "a", code % "b", ("signature",)).findings["signature"] == []


def test_an_update_counts_again_when_only_a_header_changes(project):
    """After each edit the fixture compares the stored call sites with those of a full build."""
    project.write("""
        #- a.h
        #define M(a) a
        void f(int a, int b = 0);
        #- a.cpp
        #include "a.h"
        void g() { f(1); M(1); }
    """)
    project.edit("a.h", " = 0", "")
    project.edit("a.h", "M(a)", "M(a, b)")
    assert [call.misfit.counts for call in project.calls("a.cpp")] == [((2, 2),), ((2, 2),)]


@pytest.mark.parametrize(
    ("defined", "advice"), [("", "its declaration"), (", int b", "`int f(int a, int b)`")]
)
def test_the_advice_names_what_changed(judged, defined, advice):
    code = "#- a.h\nint f(int a%s);\n#- a.c\nint f(int a%s) { return a; }\n"
    user = '#- b.c\n#include "a.h"\nint g(void) { return f(1); }\n'
    (found,) = judged(code % ("", "") + user, code % (", int b", defined), ("signature",)).findings[
        "signature"
    ]
    assert found.fix == f"make the call fit {advice}"
