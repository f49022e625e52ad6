"""`stale_references` knows no language: the same changes are tried on a sample of each."""

import re

import pytest

from tests.scenario import split_files

# The first file defines `Prices` and `total`. The last uses them, on the lines that name them.
SAMPLES = {
    "java": """
        #- shop/prices/Prices.java
        package shop.prices;
        public class Prices { public int total(int a) { return a; } }
        #- shop/Cart.java
        package shop;
        import shop.prices.Prices;
        class Cart {
          int pay(Prices p) {
            return p.total(1);
          }
        }
    """,
    "rust": """
        #- src/prices.rs
        pub struct Prices;
        impl Prices { pub fn total(&self, a: i32) -> i32 { a } }
        #- Cargo.toml
        [package]
        name = "shop"
        edition = "2021"
        #- src/lib.rs
        mod prices;
        use crate::prices::Prices;
        fn pay(p: &Prices) -> i32 {
            p.total(1)
        }
    """,
    "go": """
        #- prices/prices.go
        package prices
        type Prices struct{}
        func (p *Prices) Total(a int) int { return a }
        #- go.mod
        module example.com/shop
        #- cart.go
        package shop
        import "example.com/shop/prices"
        func pay(p *prices.Prices) int {
            return p.Total(1)
        }
    """,
    "c++": """
        #- prices.hpp
        class Prices { public: int total(int a) { return a; } };
        #- cart.cpp
        #include "prices.hpp"
        int pay(Prices& p) {
          return p.total(1);
        }
    """,
}


@pytest.fixture(params=SAMPLES)
def sample(request):
    files = split_files(SAMPLES[request.param])
    return files, next(iter(files)), next(reversed(files))


def errors(judged, before, after):
    text = "".join(f"#- {path}\n{content}" for path, content in after.items())
    found = judged(before, text, ("stale_references",)).findings["stale_references"]
    return [each for each in found if each.severity == "error"]


def places(files, path, name):
    lines = enumerate(files[path].splitlines(), 1)
    return {f"{path}:{number}" for number, line in lines if re.search(rf"\b{name}\b", line)}


@pytest.mark.parametrize("touch", ["", "// Touched.\n"])
def test_a_renamed_method(judged, sample, touch):
    files, definer, user = sample
    after = {definer: files[definer].replace("otal", "ally"), user: touch + files[user]}
    found = errors(judged, files, after)
    assert {each.place for each in found} == places(after, user, "[Tt]otal")
    assert all("ally" in each.suggestion for each in found)


@pytest.mark.parametrize("touch", ["", "// Touched.\n"])
def test_a_renamed_class(judged, sample, touch):
    files, definer, user = sample
    after = {definer: files[definer].replace("Prices", "Rates"), user: touch + files[user]}
    assert {each.place for each in errors(judged, files, after)} >= places(after, user, "Prices")


@pytest.mark.parametrize("touch", ["", "// Touched.\n"])
def test_a_deleted_file(judged, sample, touch):
    files, definer, user = sample
    after = {definer: "(gone)\n", user: touch + files[user]}
    assert {each.place for each in errors(judged, files, after)} >= places(after, user, "Prices")


def test_renames_that_are_followed(judged, sample):
    files, definer, user = sample
    after = {path: files[path].replace("otal", "ally").replace("Prices", "Rates") for path in (definer, user)}
    assert errors(judged, files, after) == []


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [("int a, int b", ["shop/prices/Prices.java::Prices.total(int,int)"]), ("long a", [])],
)
def test_an_id_that_carries_parameter_types(judged, parameters, expected):
    files = split_files(SAMPLES["java"])
    after = {path: content.replace("int a", parameters) for path, content in files.items()}
    assert [each.suggestion for each in errors(judged, files, after)] == expected
