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
