def test_a_suite(project):
    project.copy("python-pytest")
    test = "tests/orders/test_orders.py::"
    assert project.targets(test + "test_total", "references") == {"tests/orders/conftest.py::cart"}
    assert project.targets(test + "test_total", "calls") == {"shop.py::Cart.total"}
    assert project.targets("tests/orders/conftest.py::cart", "references") == {"tests/conftest.py::cart"}
    assert project.targets(test + "test_open", "references") == {
        "tests/conftest.py::make_shop",
        "tests/plugin.py::clock",
    }
    assert project.targets(test + "test_open", "calls") >= {"shop.py::Shop.open"}
    assert project.targets(test + "TestEmpty.test_it", "references") == {test + "TestEmpty.cart"}


def test_what_is_no_request(project):
    project.write("""
        #- conftest.py
        import pytest
        @pytest.fixture
        def db(): ...
        def plain(): ...
        #- other/conftest.py
        import pytest
        @pytest.fixture
        def far(): ...
        #- latest/app.py
        def test_connection(db): ...
        #- tests/test_a.py
        import pytest
        def helper(db): ...
        def test_default(db=None): ...
        def test_others(plain, far): ...
        @pytest.mark.parametrize("n, db", [])
        def test_given(n, db): ...
    """)
    assert project.edges("references") == set()


def test_other_ways_to_ask(project):
    project.write("""
        #- tests/shared.py
        from pytest import fixture
        @fixture
        def db(): ...
        class Base:
            @fixture
            def user(self): ...
        #- tests/test_a.py
        import pytest
        from shared import db, Base
        @pytest.mark.parametrize("db", [], indirect=True)
        def test_indirect(db): ...
        def test_late(request): request.getfixturevalue("db")
        class TestChild(Base):
            def test_it(self, user): ...
    """)
    assert project.edges("references") == {
        ("tests/test_a.py::test_indirect", "tests/shared.py::db"),
        ("tests/test_a.py::test_late", "tests/shared.py::db"),
        ("tests/test_a.py::TestChild.test_it", "tests/shared.py::Base.user"),
    }


SHOP = """
    #- shop.py
    class Cart:
        def total(self): ...
"""


def test_a_fixture_gives_its_value_however_it_is_written(project):
    project.write(SHOP)
    project.write("""
        #- conftest.py
        from company.testing import fixture as provides
        from shop import Cart
        @provides
        def yielded():
            yield Cart()
        @provides
        async def awaited(): return Cart()
        @provides
        def handed_on(yielded):
            def rows(): yield 1
            return yielded
        #- tests/test_a.py
        def test_yielded(yielded): yielded.total()
        async def test_awaited(awaited): awaited.total()
        def test_handed_on(handed_on): handed_on.total()
        def test_late(request): request.getfixturevalue("yielded").total()
    """)
    callers = {source for source, target in project.edges("calls") if target == "shop.py::Cart.total"}
    names = ("yielded", "awaited", "handed_on", "late")
    assert callers == {f"tests/test_a.py::test_{name}" for name in names}


def test_other_frameworks_read_the_values_of_fixtures(project):
    project.write("""
        #- app.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/api/items")
        def items(): ...
        @app.get("/api/users")
        def users(): ...
        #- conftest.py
        import pytest
        from fastapi.testclient import TestClient
        from app import app
        @pytest.fixture
        def client():
            yield TestClient(app)
        @pytest.fixture
        def base(): return "/api"
        @pytest.fixture
        def url(base):
            yield f"{base}/items"
        @pytest.fixture
        def same(url): return url
        #- tests/test_a.py
        def test_it(client, same): client.get(same)
    """)
    assert project.targets("tests/test_a.py::test_it", "requests") == {"app.py::GET /api/items"}
    project.edit("conftest.py", "/items", "/users")
    assert project.targets("tests/test_a.py::test_it", "requests") == {"app.py::GET /api/users"}


def test_a_new_fixture_relinks_only_those_that_ask_for_its_name(project):
    project.write(SHOP)
    project.write("""
        #- conftest.py
        import pytest
        from shop import Cart
        @pytest.fixture
        def cart(): return Cart()
        @pytest.fixture
        def full(cart): return cart
        # More.
        #- tests/test_a.py
        def test_it(full): full.total()
        #- tests/test_b.py
        def test_it(user): ...
    """)
    step = project.edit("conftest.py", "# More.", "@pytest.fixture\ndef user(cart): ...")
    assert step.relinked == 2
    assert project.targets("tests/test_b.py::test_it", "references") == {"conftest.py::user"}


def test_a_test_refers_to_the_fixtures_that_it_gets_unasked(project):
    def automatic(name):
        return f"import pytest\n@pytest.fixture(autouse=True)\ndef {name}(): ...\n"

    project.write({f"tests/{name}.py": automatic(name) for name in ("plugin", "starred", "named", "unused")})
    project.write("""
        #- conftest.py
        import pytest
        from tests.starred import *
        pytest_plugins = ["tests.plugin"]
        @pytest.fixture(autouse=True)
        def clean(): ...
        @pytest.fixture(autouse=False)
        def test_db(): ...
        @pytest.fixture
        def user(): ...
        @pytest.fixture
        def clock(): ...
        #- tests/base.py
        import pytest
        @pytest.mark.usefixtures("user")
        class Base:
            @pytest.fixture(autouse=True)
            def login(self): ...
        #- tests/test_a.py
        def test_plain(): ...
        #- tests/test_b.py
        import pytest
        from tests.base import Base
        from tests.named import named
        pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("test_db")]
        @pytest.fixture
        def clean(): ...
        def test_free(): ...
        class TestIt(Base):
            pytestmark = pytest.mark.usefixtures("clock")
            def test_it(self): ...
            def helper(self): ...
    """)
    everywhere = {"tests/plugin.py::plugin", "tests/starred.py::starred"}
    in_module = {*everywhere, "tests/test_b.py::clean", "tests/named.py::named", "conftest.py::test_db"}
    in_class = {*in_module, "conftest.py::user", "conftest.py::clock", "tests/base.py::Base.login"}
    assert project.targets("tests/test_a.py::test_plain") == {*everywhere, "conftest.py::clean"}
    assert project.targets("tests/test_b.py::test_free") == in_module
    assert project.targets("tests/test_b.py::TestIt.test_it") == in_class
    assert not project.targets("tests/test_b.py::TestIt.helper")
    assert not project.targets("conftest.py::test_db", "references") & everywhere
    assert project.edit("conftest.py", "pytest_plugins", "LIMIT = 1\npytest_plugins").relinked == 1
    project.edit("conftest.py", "autouse=True", "")
    assert project.targets("tests/test_a.py::test_plain") == everywhere


def test_a_parameter_has_the_values_that_parametrize_lists(project):
    project.write(SHOP)
    project.write("""
        #- app.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/a")
        @app.get("/b")
        @app.get("/c")
        def page(): ...
        #- tests/test_a.py
        import pytest
        from fastapi.testclient import TestClient
        from app import app
        from shop import Cart
        client = TestClient(app)
        ROWS = [("/a", "/c")]
        @pytest.mark.parametrize("path", ["/a", pytest.param("/b", id="/c")])
        def test_one(path): client.get(path)
        @pytest.mark.parametrize(["other", "path"], [("/c", "/a"), pytest.param("/c", "/b")])
        def test_two(path, other): client.get(path)
        @pytest.mark.parametrize("path, other", argvalues=ROWS)
        class TestNamed:
            def test_it(self, path, other): client.get(path)
        @pytest.mark.parametrize("kind", [Cart])
        def test_kind(kind): kind().total()
    """)
    for test, paths in {"test_one": "ab", "test_two": "ab", "TestNamed.test_it": "a"}.items():
        assert project.targets(f"tests/test_a.py::{test}", "requests") == {f"app.py::GET /{p}" for p in paths}
    assert "shop.py::Cart.total" in project.targets("tests/test_a.py::test_kind", "calls")
