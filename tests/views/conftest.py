import shutil

import pytest

from tests.scenario import Project
from tests.views.awkward import FILES

SHOP = """
    #- shop/__init__.py
    #- shop/web/views.py
    import requests
    from shop.core.cart import Cart
    from shop.core.cart import discount

    def checkout():
        requests.get("x")
        return Cart().total()
    #- shop/core/cart.py
    from shop.core.prices import price_of

    class Cart:
        def total(self, tax=0):
            "What the customer owes."
            return price_of(1)
    #- shop/core/prices.py
    def price_of(item):
        return rounded(item)

    def rounded(amount): ...

    def forgotten(): ...
    #- tests/test_cart.py
    from shop.core.cart import Cart

    def test_total():
        Cart().total()
    #- app/main.ts
    import("./queue.js")
"""

# It would otherwise look for updates and sign-ins as it starts.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def _built(folder, files):
    made = Project(folder)
    made.write(files)
    return made


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """Shared: no test may change it."""
    return _built(tmp_path_factory.mktemp("shop"), SHOP)


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    return _built(tmp_path_factory.mktemp("awkward"), FILES)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no Chromium is on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a project's page offline. It must load nothing else, raise nothing and break no policy."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 800})
    page, file, trouble = context.new_page(), tmp_path / "view.html", []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(file.as_uri()) or trouble.append(request.url))

    def opened(project, *options, at=""):
        project.run("view", "-o", file, *options)
        page.goto(file.as_uri() + at)
        return page

    yield opened
    context.close()
    assert trouble == []
