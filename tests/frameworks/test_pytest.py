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
