"""Valid Rust that the grammar refuses. Each case is cut down from a file of a real crate."""

import pytest

from tests.scenario import facts_of


@pytest.mark.parametrize(
    "code",
    [
        "fn f() { let a = try!(g()); }",
        "fn f(raw: Option<raw>) { g(&raw, &raw const X); }",
        "fn f() { peek(Token![~]); peek(Token![$]); }",
        "struct Test where Error: Send + Sync;",
        "impl<T: [const] Clone, const N: usize> const From<T> for A<T, N> {}",
        "pub const trait A: [const] B {} pub auto trait C {} fn f(a: *const impl A) {}",
    ],
)
def test_the_file_is_read_whole(code):
    facts = facts_of("a.rs", f"{code}\nfn last() {{}}\n")
    assert facts.diagnostic == ""
    assert "last" in {each.label for each in facts.definitions}


def test_a_call_inside_try_is_linked(project):
    project.write({"main.rs": "fn read() {}\nfn main() { try!(read()); }\n"})
    assert project.problems == {}
    assert "main.rs::read" in project.targets("main.rs::main", "calls")
