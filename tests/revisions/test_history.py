"""`graphify history`."""

import json

import pytest

from graphify.query.past import history_of
from graphify.revisions.stores import Stores
from graphify.revisions.versions import Versions
from graphify.sources.commit_log import changed_files
from graphify.sources.root import find_root
from tests.scenario import Project

TOTAL = """\
def total(items):
    result = 0
    for item in items:
        if item.is_free:
            continue
        result += item.price * item.count
    return result
"""
OTHER = "def other():\n    return 1\n"
CLASS = (
    "class Cart:\n    def __init__(self):\n        self.items = []\n\n    def size(self):\n        return 1\n"
)


def events(repo, name, revision=None):
    with Stores(find_root(repo.root)) as stores:
        found = history_of(stores, name, revision)
    return [(event.commit.subject, event.kind, *event.ambiguous) for event in found.events]


def named(name, text=TOTAL):
    return text.replace("total", name)


@pytest.fixture
def life(repo):
    changed = TOTAL.replace("= 0", "= 0.0")
    wider = changed.replace("(items)", "(items, tax=0)")
    repo.commit({"a.py": OTHER}, "Start")
    repo.commit({"a.py": OTHER + TOTAL}, "Add")
    repo.commit(
        {"a.py": "# Note.\n" + OTHER.replace("1", "2") + TOTAL.replace("= 0", "=  0  # None.")}, "Tidy"
    )
    repo.commit({"a.py": OTHER + changed}, "Edit")
    repo.commit({"unrelated.py": OTHER}, "Elsewhere")
    repo.commit({"a.py": OTHER + wider}, "Widen")
    repo.commit({"a.py": OTHER + named("amount", wider)}, "Rename")
    repo.commit({"a.py": OTHER, "shop/b.py": named("amount", wider)}, "Move")
    return repo


LIFE = [("Move", "moved"), ("Rename", "renamed"), ("Widen", "signature_changed"), ("Edit", "changed")]
LIFE += [("Add", "added")]


def test_a_whole_life(life, cli):
    for name in ("amount", "b.amount", "shop.b.amount", "shop/b.py::amount", "shop/b.py:3"):
        assert events(life, name) == LIFE
    assert events(life, "total", "HEAD~2") == LIFE[2:]
    moved, _, widened, *_ = cli(life, "history", "amount", "--json").json["events"]
    assert (moved["previous_id"], moved["id"]) == ("a.py::amount", "shop/b.py::amount")
    assert [moved[key] for key in ("commit", "author", "date", "subject")] == (
        life.git("log", "-1", "--format=%H%n%an%n%aI%n%s").split("\n")
    )
    assert "tax" in widened["signature"] and "tax" not in widened["previous_signature"]
    assert "a.py::total => a.py::amount" in cli(life, "history", "amount")
    assert not life.output.exists()


def test_a_name_that_is_gone(life):
    assert events(life, "total") == events(life, "a.py::total") == LIFE[1:]
    life.git("rm", "-q", "shop/b.py")
    life.commit(message="Drop")
    for name in ("amount", "shop.amount", "b.py::amount", "shop/b.py::amount"):
        assert events(life, name) == [("Drop", "removed"), *LIFE]


def test_each_blob_is_parsed_once_and_nothing_is_linked(life):
    def work():
        with Stores(find_root(life.root)) as stores:
            history_of(stores, "amount")
            return stores.extraction.parsed, stores.extraction.cached, stores.relinked

    # Of a.py, whose last version is its first again, and of b.py.
    assert work() == (6 + 1, 0, 0)
    assert work() == (0, 7, 0)


def test_removed_and_added_again(repo):
    for subject, text in (("Add", TOTAL), ("Drop", ""), ("Again", TOTAL)):
        repo.commit({"a.py": OTHER + text}, subject)
    assert events(repo, "total") == [("Again", "added"), ("Drop", "removed"), ("Add", "added")]


def test_a_name_taken_over_does_not_bring_the_history_of_its_last_holder(repo):
    repo.commit({"a.py": TOTAL}, "Add")
    repo.commit({"a.py": named("amount")}, "Rename")
    repo.commit({"a.py": named("amount") + "def total(): ...\n"}, "Reuse")
    assert events(repo, "total") == [("Reuse", "added")]


@pytest.mark.parametrize(
    ("after", "name", "expected"),
    [
        ({"a.py": named("f") + named("g")}, "f", [("Next", "added", "a.py::total")]),
        ({"a.py": "", "b.py": TOTAL, "c.py": TOTAL}, "b.total", [("Next", "added", "a.py::total")]),
        ({"b.py": TOTAL}, "b.total", [("Next", "added")]),
        ({"a.py": "def f(items):\n    return len(items)\n"}, "f", [("Next", "added")]),
        ({"a.py": "", "b.py": "def total():\n    pass\n"}, "total", [("Next", "added")]),
    ],
    ids=["two renames", "two moves", "copy", "unlike", "namesake"],
)
def test_what_is_not_followed(repo, after, name, expected):
    repo.commit({"a.py": TOTAL}, "Add")
    repo.commit(after, "Next")
    assert events(repo, name) == expected


def test_an_ambiguous_match_is_told_from_both_ends(repo, cli):
    repo.commit({"a.py": named("f") + named("g")}, "Add")
    repo.commit({"a.py": TOTAL}, "Merge the two")
    assert "ambiguous, so not followed: perhaps renamed or moved from a.py::f or a.py::g" in (
        cli(repo, "history", "total")
    )
    assert events(repo, "f") == [("Merge the two", "removed", "a.py::total"), ("Add", "added")]


def test_small_functions_that_are_only_alike_are_no_rename(repo):
    repo.commit({"a.py": "def add(a, b):\n    return a + b\n"}, "Add")
    repo.commit({"a.py": "def times(a, b):\n    return a * b\n"}, "Next")
    assert events(repo, "times") == [("Next", "added")]


@pytest.mark.parametrize(
    ("after", "kinds"),
    [
        ({"a.py": named("amount").replace("= 0", "= 1")}, ["renamed", "changed"]),
        ({"a.py": "", "b.py": named("amount")}, ["renamed", "moved"]),
        ({"a.py": "", "b.py": TOTAL.replace("(items)", "(items, tax)")}, ["moved", "signature_changed"]),
    ],
)
def test_several_things_in_one_commit(repo, after, kinds):
    repo.commit({"a.py": TOTAL}, "Add")
    repo.commit(after, "Next")
    assert events(repo, "total") == [*(("Next", kind) for kind in kinds), ("Add", "added")]


def test_members_go_with_their_class_and_file(repo):
    twin = CLASS.replace("Cart", "Box").replace("1", "2")
    first = repo.commit({"a.py": CLASS + twin}, "Add")
    repo.commit({"a.py": CLASS.replace("Cart", "Basket") + twin}, "Rename")
    repo.git("mv", "a.py", "b.py")
    last = repo.commit(message="Move")
    repo.commit({"b.py": CLASS.replace("Cart", "Basket").replace("1", "3") + twin}, "Edit")
    earlier = [("Move", "moved"), ("Rename", "renamed"), ("Add", "added")]
    assert events(repo, "Basket.__init__") == earlier
    assert events(repo, "Basket") == [("Edit", "changed"), *earlier]
    assert events(repo, "b.py") == [
        ("Edit", "changed"),
        ("Move", "renamed"),
        ("Rename", "changed"),
        earlier[2],
    ]
    with Stores(find_root(repo.root)) as stores, Versions(stores) as versions:
        pairs = versions.match(changed_files(versions.repository, first, last)).pairs
    assert (pairs["a.py"], pairs["a.py::Cart.__init__"]) == ("b.py", "b.py::Basket.__init__")


def test_each_branch_of_a_merge_has_its_own_events(repo):
    repo.commit({"a.py": TOTAL}, "Add")
    repo.git("checkout", "-qb", "topic")
    repo.commit({"a.py": TOTAL.replace("return result", "return -result")}, "Edit")
    repo.git("checkout", "-q", "main")
    repo.git("mv", "a.py", "b.py")
    repo.commit(message="Move")
    repo.git("merge", "-qm", "Merge", "topic")
    *later, first = events(repo, "total")
    assert (sorted(later), first) == ([("Edit", "changed"), ("Move", "moved")], ("Add", "added"))


def test_a_merge_that_changes_it_by_itself(repo):
    repo.commit({"a.py": TOTAL}, "Add")
    repo.git("checkout", "-qb", "topic")
    repo.commit({"a.py": TOTAL + OTHER}, "Beside it")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-ff", "--no-commit", "topic")
    repo.commit({"a.py": TOTAL.replace("= 0", "= 1") + OTHER}, "Merge")
    assert events(repo, "total") == [("Merge", "changed"), ("Add", "added")]
    assert events(repo, "other") == [("Beside it", "added")]


def test_a_syntax_error_is_no_removal(repo):
    repo.commit({"a.py": TOTAL}, "Add")
    repo.commit({"a.py": TOTAL.replace("def", "df")}, "Break")
    repo.commit({"a.py": TOTAL}, "Mend")
    assert events(repo, "total") == [("Add", "added")]


def test_a_shallow_clone_says_where_it_ends(life, cli, tmp_path):
    life.git("clone", "-q", "--depth=3", life.root.as_uri(), str(tmp_path / "shallow"))
    end = life.git("rev-parse", "HEAD~2")
    found = cli(tmp_path / "shallow", "history", "amount", "--json").json
    assert ([each["event"] for each in found["events"]], found["cut_short_at"]) == (
        ["moved", "renamed"],
        [end],
    )
    assert f"cuts the history short at {end[:10]}" in cli(tmp_path / "shallow", "history", "amount")


def test_sha256_a_subfolder_odd_paths_and_configuration(tmp_path):
    repo = Project(tmp_path / "repo")
    repo.git("init", "--object-format=sha256")
    for setting in ("log.follow", "log.showSignature", "diff.renames", "color.ui", "grep.lineNumber"):
        repo.git("config", setting, "always" if setting == "color.ui" else "true")
    repo.commit({"web/[id]: é.ts": "export function f() { return 1 }\n", "f.ts": "function f() {}"}, "Add")
    repo.commit({"web/[id]: é.ts": "", "web/b.ts": "export function f() { return 1 }\n"}, "Move")
    assert events(Project(repo.root / "web"), "f") == [("Move", "moved"), ("Add", "added")]


def test_a_signature_that_is_part_of_the_id(repo):
    repo.commit({"Shop.java": "class Shop {\n  void add(int a) {}\n}\n"}, "Add")
    repo.commit({"Shop.java": "class Shop {\n  void add(int a, java.util.List<String> b) {}\n}\n"}, "Widen")
    assert events(repo, "Shop.add") == [("Widen", "signature_changed"), ("Add", "added")]


def test_a_section(repo):
    repo.commit({"use.md": "# Set up\n\nRun the installer.\n"}, "Add")
    repo.commit({"use.md": "# Install\n\nRun the installer.\n"}, "Rename")
    assert (
        events(repo, "use.md#install") == events(repo, "Install") == [("Rename", "renamed"), ("Add", "added")]
    )


def test_names_that_fit_several_or_none(repo, project, cli):
    assert "nothing is committed" in cli(repo, "history", "total", status=2).err
    repo.commit({"a.py": TOTAL, "b.py": TOTAL, "c.py": TOTAL, ".graphifyignore": "c.py"}, "Add \x1b[31m")
    assert cli(repo, "history", "total", status=3).err.endswith("a.py::total, b.py::total\n")
    assert "did you mean a.py::total" in cli(repo, "history", "a.py::totl", status=4).err
    for name in ("nope", "item", "x.total", "a.py:99", "", "a.py\0::f", "x.py::f", "../a.py::total"):
        cli(repo, "history", name, status=4)
    assert "\x1b" not in cli(repo, "history", "a.total")
    assert "not tracked by git" in cli(project, "history", "total", status=2).err


@pytest.mark.parametrize(
    "name",
    [
        *(
            "cart.py::Cart.size",
            "shop/cart.py::size",
            "shop/cart.py::Cart::size",
            "cart.py:L6",
            "cart.py:6:9",
        ),
        *("Cart.size()", "Cart::size", "shop.Cart", "Box.size", "shop.cart", "cart.py", "shop"),
        *("Shop", "Shop.add(int)", "Shop.java::add(long)", "use.md#Set up", "Set up"),
    ],
)
def test_a_name_means_what_it_does_to_the_queries(repo, cli, name):
    repo.commit(
        {
            "shop/__init__.py": "from .cart import Cart\nclass Box(Cart): ...\n",
            "shop/cart.py": CLASS,
            "src/Shop.java": "class Shop { Shop() {} void add(int a) {} void add(long a) {} }",
            "docs/use.md": "# Set up\n",
        }
    )
    found = cli(repo, "history", name, "--json").json["id"]
    assert found == cli(repo, "explain", name, "--json").json["node"]["id"]


def test_an_id_that_is_gone_wins_over_what_it_abbreviates(repo):
    repo.commit({"a.py": CLASS + named("size")}, "Add")
    repo.commit({"a.py": CLASS}, "Drop")
    assert events(repo, "a.py::size") == [("Drop", "removed"), ("Add", "added")]


def test_an_unresolved_name_is_told_in_json_as_by_the_queries(repo):
    repo.commit({"a.py": TOTAL, "b.py": TOTAL})
    found = json.loads(repo.run("history", "total", "--json", status=3).stdout)
    assert (found["error"], found["candidates"]) == (
        "ambiguous",
        [{"id": "a.py::total"}, {"id": "b.py::total"}],
    )
    assert json.loads(repo.run("history", "nope", "--json", status=4).stdout)["error"] == "no_match"
