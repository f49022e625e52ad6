import json

import pytest


def test_callers_as_text(shop):
    assert shop.run("callers", "Card.charge").stdout.splitlines() == [
        "shop/payment.py:10: method Card.charge has 2 callers at 3 sites",
        "  shop/till.py:16: swipe",
        "  shop/till.py:6: Till.ring (through Payment.charge)",
        "  shop/till.py:7: Till.ring (through Payment.charge)",
        "1 unresolved call of this name; --possible lists them",
    ]


@pytest.mark.parametrize(
    ("words", "line", "field"),
    [
        (["find", "net", "price"], "shop/prices.py:1: function net_price", "matches"),
        (["explain", "net_price"], "  The price before tax.", "incoming"),
        (["callers", "gone"], "  shop/till.py:2: shop/till.py imports_from gone", "calls"),
        (["callees", "checkout", "--possible"], "  shop/till.py:11: charge", "possible"),
        (["path", "swipe", "net_price"], "  shop/payment.py:11: calls shop/prices.py::net_price", "hops"),
        (["affected", "net_price"], "  shop/till.py:16: swipe calls Card.charge -> net_price", "affected"),
    ],
)
def test_each_command_as_text_and_json(shop, words, line, field):
    assert line in shop.run(*words).stdout.splitlines()
    assert shop.json(*words)[field]


def test_a_cut_list_says_how_much_was_cut(project):
    project.write({"a.py": "def f(): ...\n" + "".join(f"def g{n}(): f()\n" for n in range(60))})
    assert project.run("callers", "f").stdout.endswith("g49\n  and 10 more; --all lists them\n")
    assert project.run("callers", "f", "--all").stdout.endswith("g59\n")
    assert len(project.json("callers", "f")["calls"]) == 60


def test_exit_statuses(shop):
    assert len(shop.run("callers", "charge", status=3).stdout.splitlines()) == 3
    assert len(json.loads(shop.run("callers", "charge", "--json", status=3).stdout)["candidates"]) == 3
    assert shop.run("affected", "charge", "--tests", status=3).stdout == ""
    assert "did you mean shop/till.py::swipe" in shop.run("explain", "swype", status=4).stderr
    assert "--since" in shop.run("affected", status=2).stderr
    assert "git" in shop.run("affected", "--since", "HEAD", status=2).stderr


def test_paths_are_taken_and_shown_from_the_current_folder(project):
    project.write(
        {"a/m.py": "def f(): ...", "m.py": "def f(): ...", "b/-x_test.py": "from a.m import f\nf()"}
    )
    done = project.run("callers", "m.py:1", "--root", "..", cwd=project.root / "a")
    assert done.stdout.splitlines()[1] == "  ../b/-x_test.py:2: b/-x_test.py"
    tests = project.run("affected", "a/m.py", "--tests", "--root", "..", cwd=project.root / "b")
    assert (tests.stdout, tests.stderr) == ("./-x_test.py\n", "graphify: selected 1 of 1 test file\n")


def test_other_test_files(project):
    project.write({"a.py": "", "checks/one.py": "import a", "test_a.py": "import a"})
    assert project.run("affected", "a.py", "--test-files", "checks/*.py").stdout == "checks/one.py\n"


def test_an_answer_is_never_stale_unless_it_says_so(project):
    project.put({"a.py": "def f(): ..."})
    assert "no graph here yet" in project.run("callers", "f", "--no-refresh", status=2).stderr
    assert project.json("callers", "f")["calls"] == []
    assert project.run("callers", "f", "--no-refresh").stderr == ""
    project.put({"b.py": "from a import f\nf()"})
    stale = project.run("callers", "f", "--no-refresh")
    assert "stale: b.py" in stale.stderr and "0 callers" in stale.stdout
    assert len(project.json("callers", "f")["calls"]) == 1


def test_scanned_text_cannot_steer_the_terminal(project):
    project.write({"\x1b[2J.py": 'def f():\n    "Red \x1b[31m\u202e"'})
    for words in (["explain", "f"], ["query", "red"]):
        text = project.run(*words).stdout
        assert "\\x1b[31m" in text and text.replace("\n", "").isprintable()


def test_callers_imports_nothing_heavy(shop, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    # Where an override calls its base, the call sites are decoded too, to tell `super` from dispatch.
    imported = {line.split()[-1] for line in shop.run("callers", "Till.ring").stderr.splitlines()}
    assert "graphify.query.calls" in imported
    assert imported.isdisjoint({"msgspec", "networkx", "tree_sitter", "pygit2", "difflib"})
