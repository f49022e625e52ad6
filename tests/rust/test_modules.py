"""The module tree, imports and crates."""

import pytest

MANIFEST = '[package]\nname = "app"\nedition = "2021"\n'


def test_module_tree(project):
    project.write("""
        #- src/lib.rs
        mod a;
        #[path = "odd/place.rs"] mod p;
        mod inline { pub mod deep; }
        fn top() { a::b::f(); p::q::g(); inline::deep::h(); }
        #- src/a.rs
        pub mod b;
        fn up() {}
        #- src/a/b.rs
        pub fn f() { super::up(); crate::top(); }
        #- src/b.rs
        pub fn f() {}
        #- src/odd/place.rs
        pub mod q;
        #- src/odd/q/mod.rs
        pub fn g() { super::super::top() }
        #- src/inline/deep.rs
        pub fn h() {}
    """)
    called = {"src/a/b.rs::f", "src/odd/q/mod.rs::g", "src/inline/deep.rs::h"}
    assert project.targets("src/lib.rs::top", "calls") == called
    assert project.targets("src/a/b.rs::f", "calls") == {"src/a.rs::up", "src/lib.rs::top"}
    assert project.targets("src/odd/q/mod.rs::g", "calls") == {"src/lib.rs::top"}
    assert project.targets("src/a.rs", "imports") == {"src/a/b.rs"}


def test_use_trees_and_shadowing(project):
    project.write("""
        #- src/lib.rs
        mod a; mod b; mod c;
        use crate::{a::{self as first, f}, b::*, c::renamed};
        fn explicit() { f() }
        fn glob() { g(); hidden() }
        fn through() { renamed(); first::g() }
        fn local(g: fn()) { use b::f; f(); g() }
        mod tests { use super::*; fn t() { explicit(); g() } }
        #- src/a.rs
        pub fn f() {} pub fn g() {}
        #- src/b.rs
        pub fn f() {} pub fn g() {} fn hidden() {}
        #- src/c.rs
        pub use crate::a::f as renamed;
    """)
    assert project.targets("src/lib.rs::explicit", "calls") == {"src/a.rs::f"}
    assert project.targets("src/lib.rs::glob", "calls") == {"src/b.rs::g", "src/lib.rs::hidden"}
    assert project.nodes["src/lib.rs::hidden"]["kind"] == "placeholder"
    assert project.targets("src/lib.rs::through", "calls") == {"src/a.rs::f", "src/a.rs::g"}
    assert project.targets("src/lib.rs::local", "calls") == {"src/b.rs::f"}
    assert project.targets("src/lib.rs::tests.t", "calls") == {"src/lib.rs::explicit", "src/b.rs::g"}
    assert project.targets("src/c.rs", "re_exports") == {"src/a.rs::f"}


def test_what_is_missing_and_what_is_outside(project):
    project.write(
        {
            "Cargo.toml": MANIFEST + '[dependencies]\nserde-json = "1"',
            "src/lib.rs": "mod a; use a::f; fn g() { f(); serde_json::to_string(); core::mem::swap() }",
            "src/other.py": "def f(): ...",
        }
    )
    outside = {"ext:rust:serde_json.to_string", "ext:rust:std.mem.swap"}
    assert project.targets("src/lib.rs::g", "calls") == {"src/a.rs::f", *outside}
    assert project.nodes["src/a.rs"]["kind"] == project.nodes["src/a.rs::f"]["kind"] == "placeholder"
    project.write({"src/a/mod.rs": "pub fn f() {}"})
    assert project.targets("src/lib.rs::g", "calls") == {"src/a/mod.rs::f", *outside}


@pytest.mark.parametrize(
    ("dependency", "workspace", "target"),
    [
        ('kit = { path = "../kit", package = "my-kit" }', "", "kit/code.rs::f"),
        ("kit.workspace = true", '[workspace.dependencies]\nkit.path = "kit"', "kit/code.rs::f"),
        ('kit = "1"', '[patch.crates-io]\nkit.path = "kit"', "kit/code.rs::f"),
        ('kit = "1"', "", "ext:rust:kit.f"),
    ],
)
def test_workspace(project, dependency, workspace, target):
    project.write(
        {
            "Cargo.toml": f"[workspace]\n{workspace}",
            "kit/Cargo.toml": '[package]\nname = "my-kit"\n[lib]\npath = "code.rs"',
            "kit/code.rs": "pub fn f() {}",
            "kit/tests/it.rs": "fn t() { my_kit::f() }",
            "app/Cargo.toml": f"{MANIFEST}[dependencies]\n{dependency}",
            "app/src/main.rs": "fn main() { kit::f() }",
        }
    )
    assert project.targets("app/src/main.rs::main", "calls") == {target}
    assert project.targets("kit/tests/it.rs::t", "calls") == {"kit/code.rs::f"}


def test_in_the_2015_edition_use_starts_at_the_root(project):
    project.write(
        {
            "Cargo.toml": '[package]\nname = "old"',
            "src/lib.rs": "mod a { use b::f; fn g() { f() } } mod b { pub fn f() {} }",
        }
    )
    assert project.targets("src/lib.rs::a.g", "calls") == {"src/lib.rs::b.f"}


def test_cycles_end(project):
    project.write("""
        #- src/lib.rs
        mod a { pub use crate::b::*; pub use crate::b::x; pub type T = crate::b::T; }
        mod b { pub use crate::a::*; pub use crate::a::x; pub type T = crate::a::T; pub fn f() {} }
        fn g(t: a::T) { a::f(); a::x(); t.h() }
    """)
    assert "src/lib.rs::b.f" in project.targets("src/lib.rs::g", "calls")


def test_edits_that_nobody_asked_about_relink_one_file(project):
    project.write("""
        #- src/lib.rs
        mod hub; mod one; mod two;
        #- src/hub.rs
        pub struct S;
        impl S { pub fn new() -> S { S } pub fn go(&self) {} }
        #- src/one.rs
        use crate::hub::*;
        fn f() { S::new().go(); drop(Some(1)) }
        #- src/two.rs
        fn f(s: crate::hub::S) { s.go() }
    """)
    for old, new in [
        ("go(&self) {}", "go(&self) { use std::mem; S::new(); }"),
        ("pub struct S;", "\n\npub fn unused() {}\npub struct S;"),
        ("pub struct S;", "pub struct U; impl U { pub fn new() {} } impl Clone for U {} pub struct S;"),
        ("impl S {", "impl S { fn more(&self) {}"),
    ]:
        step = project.edit("src/hub.rs", old, new)
        assert (step.parsed, step.relinked) == (1, 1)
