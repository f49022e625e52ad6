"""`graphify coverage`, and `--narrow` with a recording. The data comes from real runs under coverage.py."""

import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from graphify.cli.main import main
from graphify.query.recordings.naming import locate
from graphify.query.recordings.recording import FILE
from tests.scenario import Project

pytest.importorskip("pytest_cov")

SHOP = """
    #- .gitignore
    .coverage*
    #- shop/__init__.py
    #- shop/web.py
    ROUTES = {}
    def route(url):
        def register(view):
            ROUTES[url] = view
            return view
        return register
    def get(url):
        import shop.views
        return ROUTES[url]()
    #- shop/views.py
    from shop import money
    from shop.web import route

    def default_title():
        return "Shop"

    TITLE = default_title()

    @route("/price")
    def price():
        return money.rounded(1.4)

    @route("/about")
    def about(
        language="en",
    ):
        return TITLE

    @route("/rate")
    def rate():
        return money.rates()
    #- shop/money.py
    import functools

    LIMIT = 10

    def rounded(amount):
        return round(amount)

    def taxed(amount):
        return amount * 2

    def load_rates():
        return 3

    @functools.cache
    def rates():
        return load_rates()

    def connect():
        return "connection"

    def never_run():
        return 0

    def short(): return 1

    def dispatched():
        return "special"

    class Base:
        def name(self):
            return "base"

    class Special(Base):
        def name(self):
            return globals()["dis" + "patched"]()

    class Plain(Base):
        pass
    #- shop/script.py
    print("no test imports this")
    #- shop/page.html
    <p>Hello</p>
    #- tests/conftest.py
    import pytest
    from shop import money

    @pytest.fixture(scope="session")
    def database():
        return getattr(money, "tcennoc"[::-1])()
    #- tests/test_pages.py
    import pytest
    from shop import web

    def test_first():
        assert web.get("/about")

    @pytest.mark.parametrize("text", ["a|run", "b::c[0]"])
    def test_price(text):
        assert web.get("/price") == 1

    class TestAbout:
        def test_title(self):
            assert web.get("/about") == "Shop"

    def test_rate():
        assert web.get("/rate") == 3

    def test_rate_again():
        assert web.get("/rate") == 3
    #- tests/test_money.py
    from shop import money

    def test_taxed(database):
        assert money.taxed(1) == 2

    def test_stored(database):
        assert database

    def test_short():
        assert money.short() == 1

    def test_special():
        assert money.Special().name()

    def test_plain():
        assert money.Plain().name()
"""
PAGES, MONEY = "tests/test_pages.py", "tests/test_money.py"
PYTEST = ["pytest", "-p", "no:cacheprovider", "--cov-context=test", "--cov-report="]


def python(project, *arguments):
    variables = os.environ | {"COVERAGE_CORE": "ctrace", "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [sys.executable, "-m", *arguments], cwd=project.root, env=variables, capture_output=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("measured"))
    project.put(SHOP)
    python(project, *PYTEST, "--cov=.")
    return project.root


class Shop:
    """A repository, and the command line run in this process."""

    def __init__(self, repo, capsys):
        self.repo, self._capsys = repo, capsys

    def run(self, *words, status=0):
        assert main([*words, "--root", str(self.repo.root)]) == status, self._capsys.readouterr()
        return self._capsys.readouterr()

    def learn(self, name=".coverage", status=0):
        return self.run("coverage", "import", str(self.repo.root / name), status=status)

    def edit(self, path, old, new):
        text = (self.repo.root / path).read_text()
        assert old in text
        self.repo.put({path: text.replace(old, new, 1)})

    def commit_edit(self, path, old, new):
        self.edit(path, old, new)
        self.repo.commit()

    def answer(self, *words):
        return json.loads(self.run("affected", *(words or ("--since", "HEAD")), "--narrow", "--json").out)

    def narrow(self, *words):
        return {each["test"] for each in self.answer(*words)["tests"]}

    def doubts(self, *words):
        return {each["id"]: each["reason"] for each in self.answer(*words)["recording"]["doubts"]}

    def sql(self, statement):
        with closing(sqlite3.connect(self.repo.root / ".coverage")) as database, database:
            database.execute(statement)


@pytest.fixture
def unlearned(repo, measured, capsys):
    """The data was measured in another folder, as on another machine."""
    shutil.copytree(measured, repo.root, dirs_exist_ok=True)
    repo.commit()
    return Shop(repo, capsys)


@pytest.fixture
def shop(unlearned):
    unlearned.learn()
    return unlearned


def test_the_tests_that_ran_a_function_are_taken_though_no_edge_leads_there(shop):
    shop.edit("shop/money.py", "round(amount)", "int(amount)")
    shop.repo.commit()
    printed = shop.run("affected", "--since", "HEAD~", "--narrow")
    assert printed.out.split("/")[-1] == "test_pages.py::test_price\n"
    assert "used the recording (0 days and 1 commit old, 1 file changed since)" in printed.err
    assert shop.answer("--since", "HEAD~")["recording"]["summary"]["commits_old"] == 1
    assert shop.answer("--since", "HEAD~", "--no-recording")["recording"] is None


def test_a_signature_is_no_part_of_the_body(shop):
    assert shop.narrow("about") == {f"{PAGES}::test_first", f"{PAGES}::TestAbout::test_title"}
    assert shop.narrow("never_run") == set()
    assert (
        "no test in the recording ran shop/money.py::never_run"
        in shop.run("affected", "never_run", "--narrow").err
    )


def test_a_shared_fixture_and_a_cache_serve_more_than_the_first_test(shop):
    assert shop.narrow("connect") == {f"{MONEY}::test_taxed", f"{MONEY}::test_stored"}
    assert shop.narrow("load_rates") == {f"{PAGES}::test_rate", f"{PAGES}::test_rate_again"}


@pytest.mark.parametrize(
    ("path", "old", "new", "doubted"),
    [
        ("shop/money.py", "LIMIT = 10", "LIMIT = 11", "shop/money.py::LIMIT"),
        ("shop/money.py", "short(): return 1", "short(): return 2", "shop/money.py::short"),
        ("shop/money.py", "import functools", "import functools\nimport shop.views", "shop/money.py"),
        ("shop/money.py", "return 0", "return 0 +* (", "shop/money.py::never_run"),
        (
            "shop/money.py",
            "    pass",
            "    def __bool__(self):\n        return False",
            "shop/money.py::Plain.__bool__",
        ),
        ("shop/views.py", '"Shop"', '"Store"', "shop/views.py::default_title"),
        ("shop/views.py", '"/price"', '"/about"', "shop/views.py::price"),
        ("shop/web.py", "return view", "return None", "shop/web.py::route.register"),
    ],
)
def test_what_a_trace_cannot_show_gets_the_default_selection(shop, path, old, new, doubted):
    shop.edit(path, old, new)
    default = json.loads(shop.run("affected", "--since", "HEAD", "--tests", "--json").out)
    assert doubted in shop.doubts()
    assert shop.narrow() == {each["test"] for each in default["tests"]} >= {PAGES}


def test_an_import_and_a_helper_for_an_edited_body_stay_narrow(shop):
    shop.edit("shop/money.py", "import functools", "import functools\nimport math")
    shop.edit(
        "shop/money.py", "round(amount)", "down(amount)\n\ndef down(amount):\n    return math.floor(amount)"
    )
    assert shop.doubts() == {}
    assert f"{PAGES}::test_price" in shop.narrow()
    assert len(shop.narrow()) <= 2


def test_new_and_edited_tests_are_taken_and_removed_ones_are_not(shop):
    shop.commit_edit(PAGES, "def test_price", "def test_cost")
    shop.commit_edit(PAGES, '"/about") == "Shop"', '"/price")')
    shop.repo.commit({"tests/test_new.py": "from shop import web\ndef test_new():\n    web.get('/price')\n"})
    expected = {f"{PAGES}::test_cost", f"{PAGES}::TestAbout::test_title", "tests/test_new.py"}
    assert shop.narrow("rounded") == expected
    # The new file is taken in any case, since the graph leads from it to the change.
    assert shop.answer("rounded")["recording"]["unrecorded"] == 2


def test_a_test_that_was_only_set_up_is_not_known(shop):
    shop.sql("DELETE FROM context WHERE context LIKE '%test_taxed|run'")
    shop.learn()
    assert shop.narrow("taxed") == {f"{MONEY}::test_taxed"}


def test_a_changed_test_selects_only_itself(shop):
    shop.commit_edit(PAGES, "def test_price", "def test_cost")
    shop.edit(MONEY, "assert database", "assert database is not None")
    assert shop.narrow() == {f"{MONEY}::test_stored"}


@pytest.mark.parametrize(
    "body",
    [
        "return money.never_run() + 1",
        "return helper()\n\ndef helper():\n    return money.never_run() + 1",
        "return globals()['money'].never_run() + 1",
    ],
)
def test_code_that_calls_the_function_since_the_recording_brings_its_tests(shop, body):
    shop.commit_edit("shop/views.py", "return money.rounded(1.4)", body)
    assert shop.narrow("never_run") == {f"{PAGES}::test_price"}


def test_an_override_that_came_or_went_since_the_recording(shop):
    shop.commit_edit(
        "shop/money.py", '    def name(self):\n        return globals()["dis" + "patched"]()', "    pass"
    )
    assert shop.narrow("Base.name") == {f"{MONEY}::test_special", f"{MONEY}::test_plain"}
    shop.commit_edit(
        "shop/money.py", "Plain(Base):\n", "Plain(Base):\n    def name(self):\n        return rounded(1)\n"
    )
    assert f"{MONEY}::test_plain" in shop.narrow("rounded")


def test_a_new_way_in_that_the_graph_cannot_follow_gets_the_default_selection(shop):
    view = '@route("/about")\ndef again():\n    return money.never_run()\n\n@route("/rate")'
    shop.commit_edit("shop/views.py", '@route("/rate")', view)
    assert list(shop.doubts("never_run")) == ["shop/views.py::again"]
    assert PAGES in shop.narrow("never_run")
    shop.commit_edit("shop/page.html", "Hello", "{{ money.taxed(1) }}")
    assert "does not read" in shop.doubts("taxed")["shop/money.py::taxed"]


def test_a_new_call_of_what_ran_the_function_with_no_edge_brings_its_tests(shop):
    shop.commit_edit("shop/money.py", 'return "base"', "return Special().name()")
    assert shop.narrow("dispatched") == {f"{MONEY}::test_special", f"{MONEY}::test_plain"}


def test_a_new_way_in_that_no_test_loads_is_no_doubt(shop):
    command = "import click\nfrom shop import money\n@click.command()\ndef main():\n    money.rounded(1)\n"
    shop.repo.commit({"shop/command.py": command})
    assert "shop/command.py::main" in shop.doubts("rounded")
    shop.repo.commit({"shop/script.py": "import shop.command\n"})
    assert shop.narrow("rounded") == {f"{PAGES}::test_price"}


def test_a_removed_function_selects_the_tests_that_ran_it(shop):
    shop.edit("shop/money.py", "def rounded(amount):\n    return round(amount)\n", "")
    assert shop.narrow() == {f"{PAGES}::test_price"}


def test_other_files_select_what_they_do_without_a_recording(shop):
    shop.edit("shop/page.html", "Hello", "Goodbye")
    assert shop.narrow() == shop.narrow("--since", "HEAD", "--no-recording") != set()


def test_branch_data_without_the_test_files_and_the_json_report(shop):
    python(shop.repo, *PYTEST, "--cov=shop", "--cov-branch")
    python(shop.repo, "coverage", "json", "--show-contexts", "-o", ".coverage-report")
    for name in (".coverage", ".coverage-report"):
        assert "the test files were not measured" in shop.learn(name).err
        assert MONEY in shop.narrow("connect")
        # Nothing that was measured ran in the second.
        assert shop.narrow("rounded") == {f"{PAGES}::test_price", f"{MONEY}::test_stored"}


def test_contexts_of_test_functions_under_unittest(repo, capsys):
    repo.commit("""
        #- .coveragerc
        [run]
        dynamic_context = test_function
        context = linux
        relative_files = true
        #- app.py
        def prepare():
            return 1
        def run():
            return 2
        #- test_app.py
        import unittest, app
        class Checks:
            def test_run(self):
                getattr(app, "r" + "un")()
        class One(Checks, unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                app.prepare()
            def test_other(self):
                pass
        class Two(Checks, unittest.TestCase):
            pass
    """)
    python(repo, "coverage", "run", "-m", "unittest")
    shop = Shop(repo, capsys)
    shop.learn()
    assert shop.narrow("run") == {"test_app.py::One::test_run", "test_app.py::Two::test_run"}
    assert shop.narrow("prepare") == {"test_app.py"}
    os.utime(repo.root / "app.py", (2**32, 2**32))
    shop.sql(f"UPDATE file SET path = '{repo.root.resolve()}/' || path")
    assert "app.py was saved after the run" in shop.learn().err
    assert shop.narrow("run") == {"test_app.py"}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["C:\\ci\\src\\app\\a.py", "C:\\ci\\tests\\a.py"], ["src/app/a.py", "tests/a.py"]),
        (["app/a.py", "app/__init__.py"], ["src/app/a.py", "src/app/__init__.py"]),
        (["/v/site-packages/app/a.py", "/v/site-packages/a.py/x.py"], ["src/app/a.py", None]),
        (["/one/tests/a.py", "/two/tests/a.py"], ["tests/a.py", "tests/a.py"]),
        (
            ["/ci/a.py", "/ci/tests/a.py", "/ci/src/app/a.py", "/ci/made/a.py"],
            ["a.py", "tests/a.py", "src/app/a.py", None],
        ),
    ],
)
def test_paths_from_elsewhere(names, expected):
    found = locate(names, {"a.py", "src/app/__init__.py", "src/app/a.py", "tests/a.py"})
    assert [found.get(name) for name in names] == expected


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("DELETE FROM context WHERE context != ''", "has no contexts"),
        ("UPDATE context SET context = 'job' || id", "is a test of this project"),
        ("UPDATE file SET path = '/other/file' || id || '.py'", "of another project"),
        ("UPDATE coverage_schema SET version = 8", "schema 8"),
        ("DROP TABLE line_bits", "is damaged"),
        ("DELETE FROM line_bits", "holds no measurements"),
        ("UPDATE line_bits SET numbits = CAST(x'00' || numbits AS BLOB)", "measured on other source"),
    ],
)
def test_bad_data_is_refused_and_the_recording_is_kept(shop, statement, message):
    before = (shop.repo.root / FILE).read_bytes()
    shop.sql(statement)
    assert message in shop.learn(status=2).err
    assert (shop.repo.root / FILE).read_bytes() == before


def test_one_file_with_other_lines_is_left_out(unlearned):
    unlearned.commit_edit("shop/money.py", "import functools", "# Money.\nimport functools")
    assert "there is no code on that line, so the file is left out" in unlearned.learn().err
    assert unlearned.narrow("rounded") == {PAGES, MONEY}


def test_files_that_are_not_coverage_data_are_refused(unlearned):
    data = (unlearned.repo.root / ".coverage").read_bytes()
    unlearned.repo.put(
        {"cut": data[:5000], "report": '{"meta": {}, "files": {"a.py": {}}}', ".coverage.1": ""}
    )
    assert "is damaged" in unlearned.learn("cut", status=2).err
    assert "--show-contexts" in unlearned.learn("report", status=2).err
    assert "is neither" in unlearned.learn("shop/page.html", status=2).err
    assert "coverage combine" in unlearned.learn("absent", status=2).err


def test_data_that_credits_each_line_to_one_test_is_refused(unlearned):
    contexts = {"6": [f"{MONEY}::test_taxed|run"], "7": [f"{MONEY}::test_short|run"]}
    report = {"meta": {}, "files": {"lossy.py": {"contexts": contexts}}}
    source = "\n" * 4 + "def check(x):\n    if x:\n        return 1\n"
    unlearned.repo.put({"lossy.py": source, "report": json.dumps(report)})
    assert "COVERAGE_CORE=ctrace" in unlearned.learn("report", status=2).err


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\x1f\x8b", "is damaged"), (gzip.compress(b'{"format": 2}', mtime=0), "newer release")],
)
def test_an_unusable_recording_gives_the_default_selection(shop, content, message):
    shop.repo.put({FILE: content})
    assert shop.narrow("rounded") == {PAGES, MONEY}
    assert message in shop.run("affected", "rounded", "--narrow").err
    assert message in shop.run("coverage", "status", status=2).err


def test_a_recording_outlives_the_graph_until_it_is_forgotten(shop):
    (shop.repo.output / "graph.db").unlink()
    shop.run("rebuild", "--no-cache")
    assert "10 tests over" in shop.run("coverage").out
    assert "Deleted" in shop.run("coverage", "forget").out
    assert json.loads(shop.run("coverage", "status", "--json").out) == {"recording": None}
