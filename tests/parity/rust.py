"""Two crates in a workspace, whose few modules load, glob, import, implement and hide each other."""

from hypothesis import strategies as st

_ITEMS = [
    "mod a;",
    "pub mod b;",
    "#[macro_use] pub mod a; mod b;",
    '#[path = "a/b.rs"] mod a;',
    '#[path = "lib.rs"] mod b;',
    "pub mod a { pub mod b; pub fn f() {} }",
    "pub use a::*;",
    "use super::*;",
    "pub use crate::b::*; use crate::*;",
    "pub use self::a::*; pub use self::b::*;",
    "pub use super::*; pub use util::*; use std::io::*;",
    "pub mod c { pub use super::*; pub use self::d::*; pub mod d { pub use crate::a::*; pub fn f() {} } }",
    "pub use c::*; pub use d::*; pub use S::*; fn n() { A(f()); absent(); }",
    "pub use crate::a::{self as b, f, S};",
    "pub use self::b::{S as R, T};",
    "use util::{S, T, f};",
    "#[macro_use] extern crate util as b;",
    "pub fn f() -> S { S::new().g(); m!(g()); S(1) }",
    "fn g(s: &S, t: impl T) { s.g().h(); t.h(); a::f(); crate::f(); super::f(); util::f().g(); R::new(); }",
    "pub struct S(pub u8);",
    "#[derive(Clone)] pub enum S { A(Box<S>), B } fn k(s: S) { if let S::A(x) = s.clone() { x.g(); } }",
    "pub type S = crate::a::S;",
    "pub trait T { type I; fn h(&self) { self.g(); } }",
    "impl S { pub fn new() -> Self { Self(1) } pub fn g(&self) -> S { f() } }",
    "impl T for S { type I = S; fn h(&self) { self.g(); } }",
    "impl<X: Clone> T for X {}",
    "impl std::ops::Deref for S { type Target = util::S; }",
    "#[macro_export] macro_rules! m { ($e:expr) => { $e } }",
    "m! { pub fn f() {} }",
    "fn broken( {",
]
_SOURCE = st.lists(st.sampled_from(_ITEMS), max_size=7, unique=True).map("\n".join)
_APP = '[package]\nname = "app"\nedition = "2021"\n'
_UTIL = '[package]\nname = "util"\n'

FILES = {
    **dict.fromkeys(
        [
            "src/lib.rs",
            "src/a.rs",
            "src/a/mod.rs",
            "src/a/b.rs",
            "src/b.rs",
            "util/src/lib.rs",
            "util/src/a.rs",
        ],
        _SOURCE,
    ),
    "Cargo.toml": st.sampled_from(
        [
            _APP,
            _APP + '[dependencies]\nutil = "1"',
            _APP + '[dependencies]\nutil = { path = "util" }',
            _APP + '[dependencies]\nutil = "1"\n[patch.crates-io]\nutil = { path = "util" }',
            _APP + '[dependencies]\nutil.workspace = true\n[workspace.dependencies]\nutil.path = "util"',
            '[workspace.package]\nedition = "2015"',
            "[package",
        ]
    ),
    "util/Cargo.toml": st.sampled_from(
        [_UTIL, _UTIL + "edition.workspace = true", _UTIL + '[lib]\npath = "src/a.rs"']
    ),
}
