"""Definitions, `impl` blocks, receiver types and macros."""

import pytest

TYPES = """
pub struct A { pub b: B, pub all: Vec<B>, pub map: std::collections::HashMap<u8, B> }
#[derive(Clone, Default)]
pub struct B;
pub struct Wrap<T>(pub T);
pub struct Smart(B);
pub struct Many;
pub enum E { One(B), Two { b: B } }
pub type Fallible<T> = Result<T, ()>;
pub trait Make { type Out; fn make(&self) -> Self::Out; fn same(self) -> Self { self } }
impl A { pub fn go(&self) {} pub fn load() -> Fallible<B> {} pub async fn later() -> B {} }
impl B { pub fn go(&self) {} }
impl<T> Wrap<T> { pub fn new(t: T) -> Self {} pub fn get(&self) -> &T {} }
impl Make for A { type Out = B; fn make(&self) -> B {} }
impl std::ops::Deref for Smart { type Target = B; }
impl Iterator for Many { type Item = B; }
pub fn with<F>(f: F) where F: FnOnce(&B) {}
"""
RECEIVERS = [
    "a.b.go()",
    "a.all[0].go()",
    "for b in &a.all { b.go() }",
    "for (_, b) in a.map.iter() { b.go() }",
    "a.all.iter().filter(|_| true).for_each(|b| b.go())",
    "if let Some(b) = a.all.first() { b.go() }",
    "match e { E::One(b) => b.go(), _ => {} }",
    "let E::Two { b } = unknown else { return }; b.go()",
    "let A { b: x, .. } = a; x.go()",
    "let (_, b) = (1, B); b.go()",
    "A::load()?.go()",
    "A::later().await.go()",
    "Wrap::new(B).get().go()",
    "Wrap(B).0.go()",
    "Box::new(B::default()).clone().go()",
    "Smart(B).go()",
    "std::sync::Arc::clone(&std::sync::Arc::new(B)).go()",
    "let make = || B; make().go()",
    "Many.next().unwrap().go()",
    "a.same().make().go()",
    "m.make().go()",
    "with(|b| b.go())",
    "let a = a.b; a.go()",
    'assert_eq!(vec![a.b.go()], [], "{x}", x = 1)',
    "custom!(name => x, |b: B, c: u8| { b.go() })",
]
NO_CALLS = ["unknown().go()", "quote!(a.b.go())", "{ let b = B; } b.go()", 'println!("a.b.go()")']


def test_receiver_types(project):
    functions = [
        f"fn f{number}(a: &A, e: E, m: impl Make<Out = B>) {{ {code} }}"
        for number, code in enumerate(RECEIVERS + NO_CALLS)
    ]
    project.write({"types.rs": TYPES, "lib.rs": "\n".join(["mod types; use types::*;", *functions])})
    for number, code in enumerate(RECEIVERS + NO_CALLS):
        found = {each for each in project.targets(f"lib.rs::f{number}", "calls") if each.endswith(".go")}
        assert found == ({"types.rs::B.go"} if code in RECEIVERS else set()), code


def test_definitions(project):
    project.write("""
        #- src/lib.rs
        use std::fmt;
        /// Holds things.
        #[derive(Debug)]
        pub struct Bag<'a, T> { len: &'a T }
        impl<'a, T> Bag<'a, T> { pub fn len(&self) -> usize { 0 } }
        impl<T> fmt::Display for Bag<'_, T> { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {} }
        #[cfg(unix)] fn os() {}
        #[cfg(windows)] fn os() {}
        enum Kind { Small }
        const MAX: u8 = 1;
    """)
    kinds = {id.partition("::")[2]: node["kind"] for id, node in project.nodes.items() if "lib.rs::" in id}
    assert kinds == {
        **dict.fromkeys(["Bag", "Kind"], "class"),
        **dict.fromkeys(["Bag.len", "<Bag as Display>.fmt"], "method"),
        **dict.fromkeys(["Kind.Small", "MAX"], "variable"),
        "os": "function",
    }
    assert project.nodes["src/lib.rs::Bag.len"]["signature"] == "pub fn len(&self) -> usize"
    assert "src/lib.rs::<Bag as Display>.fmt" in project.targets("src/lib.rs::Bag", "contains")
    traits = {"ext:rust:std.fmt.Debug", "ext:rust:std.fmt.Display"}
    assert project.targets("src/lib.rs::Bag", "implements") == traits
    before = project.nodes["src/lib.rs::Bag.len"]["fingerprint"]
    project.edit("src/lib.rs", "{ 0 }", "{\n 0 // none\n}")
    assert project.nodes["src/lib.rs::Bag.len"]["fingerprint"] == before


def test_impl_blocks_in_other_files(project):
    project.write("""
        #- lib.rs
        mod more; mod twin;
        pub struct S;
        pub trait Base {}
        pub trait T: Base { fn f(&self); fn g(&self); fn provided(&self) { self.f() } }
        fn inherent(s: S) { s.f() }
        fn by_trait(s: S) { s.g(); s.provided() }
        fn qualified(s: S) { <S as T>::f(&s); T::g(&s) }
        fn dynamic<X>(d: Box<dyn T>, x: X) where X: T { d.f(); x.g() }
        fn convert(s: &str) { S::from(s); }
        fn absent(s: S) { s.gone() }
        #- more.rs
        use crate::{S as Renamed, S, T};
        impl Renamed { pub fn f(&self) { Self::new(); } fn new() {} }
        impl T for S { fn f(&self) {} fn g(&self) {} }
        impl From<&str> for S { fn from(s: &str) -> S {} }
        impl From<u8> for S { fn from(s: u8) -> S {} }
        #- twin.rs
        struct S;
        impl S { fn gone(&self) {} }
    """)
    f, g = "more.rs::<S as T>.f", "more.rs::<S as T>.g"
    assert project.targets("lib.rs::inherent", "calls") == {"more.rs::Renamed.f"}
    assert project.targets("more.rs::Renamed.f", "calls") == {"more.rs::Renamed.new"}
    assert project.targets("lib.rs::by_trait", "calls") == {g, "lib.rs::T.provided"}
    assert project.targets("lib.rs::qualified", "calls") == {f, g}
    assert project.targets("lib.rs::dynamic", "calls") == {"lib.rs::T.f", "lib.rs::T.g"}
    assert project.targets("lib.rs::convert", "calls") == {"more.rs::<S as From<&str>>.from"}
    assert project.targets("lib.rs::absent", "calls") == {"lib.rs::S.gone"}
    assert project.targets(f, "overrides") == {"lib.rs::T.f"}
    assert project.targets("more.rs::<S as T>", "implements") == {"lib.rs::T"}
    assert project.targets("lib.rs::T", "inherits") == {"lib.rs::Base"}


def test_an_extension_trait_must_be_in_scope(project):
    project.write("""
        #- lib.rs
        mod ext;
        mod with { use crate::ext::{Shout as _, Twice}; fn f(s: &str) { s.shout(); s.twice() } }
        mod without { fn f(s: &str) { s.shout() } }
        #- ext.rs
        pub trait Shout { fn shout(&self); }
        impl Shout for str { fn shout(&self) {} }
        pub trait Twice { fn twice(&self) {} }
        impl<T: Shout> Twice for T {}
    """)
    assert project.targets("lib.rs::with.f", "calls") == {
        "ext.rs::<str as Shout>.shout",
        "ext.rs::Twice.twice",
    }
    assert project.targets("lib.rs::without.f", "calls") == {"ext:rust:std.str.shout"}


def test_macros(project):
    project.write("""
        #- lib.rs
        #[macro_use] mod macros;
        gate! { mod user; }
        #- macros.rs
        macro_rules! log { ($e:expr) => { $e } }
        #- user.rs
        enum E { A(u8) }
        fn log() {}
        fn f(e: E) { log!(log()); matches!(e, E::A(_)); }
    """)
    assert project.targets("user.rs::f", "calls") == {
        "macros.rs::log!",
        "user.rs::log",
        "ext:rust:std.matches",
    }
    assert {(call.line, call.column) for call in project.calls("user.rs") if call.name == "log"} == {
        (3, 13),
        (3, 18),
    }


def test_what_a_macro_may_define_is_not_missing(project):
    project.write("""
        #- lib.rs
        mod made;
        use made::SIZE;
        struct S;
        impl S { getters!(x); gate! { fn gated(&self) {} } }
        fn f(s: S, list: Fixed<SIZE>) { s.x(); s.gated(); made::generated() }
        #- made.rs
        pub const SIZE: usize = 1;
        generate!(a => b);
    """)
    assert project.targets("lib.rs::f", "calls") == {"lib.rs::S.gated"}
    assert project.placeholders() == {"lib.rs::Fixed"}


def test_the_methods_of_a_missing_type_keep_their_nodes(project):
    project.write({"lib.rs": "impl S { fn new() {} } fn f() { S::new() }"})
    assert project.nodes["lib.rs::S.new"]["kind"] == "method"


@pytest.mark.parametrize(
    "code",
    [
        "fn f() { " + "m!(" * 200 + ")" * 200 + " }",
        "fn f() { m!(" + "a + " * 3000 + "a) }",
        "fn f() { " + "{ fn g() {} " * 450 + "}" * 450 + " }",
        "fn f(x: " + "Vec<" * 300 + "u8" + ">" * 300 + ") { x" + ".a()" * 450 + " }",
        "fn f() {} impl { fn g( } use ::; use {}; use *; struct ; mod ; trait T: { fn",
    ],
    ids=["macros", "sum", "blocks", "types", "broken"],
)
def test_odd_code_keeps_what_parses(project, code):
    project.write({"lib.rs": code})
    assert "lib.rs::f" in project.nodes
