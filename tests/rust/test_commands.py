"""The commands that are built on the graph."""

import pytest

FILES = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": "pub mod cart;\npub mod prices;\n",
    "src/prices.rs": "pub fn total() {}\npub struct Tax;\nimpl Tax {\n    pub fn rate(&self) {}\n}\n",
    "src/cart.rs": "use crate::prices::{self, Tax};\npub fn pay(tax: Tax) {\n    prices::total();\n"
    "    tax.rate();\n}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn pays() {\n"
    "        super::pay(super::Tax)\n    }\n}\n",
    "tests/total.rs": "#[test]\nfn totals() { shop::prices::total() }\n",
    "tests/other.rs": "#[test]\nfn nothing() {}\n",
}


@pytest.mark.parametrize("name", ["total", "rate"])
def test_a_rename_that_leaves_a_caller_behind(repo, name):
    repo.commit(FILES)
    repo.run("rebuild")
    assert ": pay" in repo.run("callers", name).stdout
    repo.run("check")
    repo.commit({"src/prices.rs": FILES["src/prices.rs"].replace(name, "renamed")})
    repo.run("update")
    assert "renamed" in repo.run("diff", "HEAD~1", "HEAD").stdout
    assert "Change" in repo.run("history", "renamed").stdout
    review = repo.run("review", "--base", "HEAD~1", status=1).stdout
    assert "stale_references" in review
    assert "src/cart.rs" in review


def test_affected_tests_include_files_with_unit_tests(repo):
    repo.commit(FILES)
    repo.run("rebuild")
    assert repo.run("affected", "--tests", "src/prices.rs").stdout.split() == [
        "src/cart.rs",
        "tests/total.rs",
    ]
