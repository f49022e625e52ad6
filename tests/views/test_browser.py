"""The page, in a real browser."""

from itertools import combinations

from tests.views.awkward import PATHS


def boxes(page, selector=".inside"):
    return set(page.eval_on_selector_all(f".box{selector}", "all => all.map(each => each.dataset.id)"))


def arrows(page, selector=".resting .arrow"):
    found = page.eval_on_selector_all(
        selector, "all => all.map(each => [each.dataset.from, each.dataset.to])"
    )
    return set(map(tuple, found))


def box(page, id):
    return page.locator(f'.box[data-id="{id}"]')


def trail(page):
    return page.locator("#trail button").all_text_contents()


def style(locator, name):
    return locator.evaluate(f"each => getComputedStyle(each).{name}")


def find(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    return page.eval_on_selector_all("#results [role=option]", "all => all.map(each => each.dataset.id)")


def test_opens_on_folders_and_goes_down_by_clicks(show, shop):
    page = show(shop)
    assert boxes(page) == {"app/", "shop/", "tests/"}
    assert arrows(page) == {("tests/", "shop/")}
    box(page, "shop/").click()
    assert arrows(page) == {("shop/web/", "shop/core/"), ("tests/", "shop/core/")}
    assert boxes(page, ".outside") == {"tests/"}
    assert box(page, "shop/web/").bounding_box()["y"] < box(page, "shop/core/").bounding_box()["y"]
    for id in ("shop/core/", "shop/core/cart.py", "shop/core/cart.py::Cart", "shop/core/cart.py::Cart.total"):
        box(page, id).click()
    assert trail(page) == ["project", "shop", "core", "cart.py", "Cart"]
    details = page.inner_text("#panel")
    for part in (
        "Cart.total",
        "shop/core/cart.py:4",
        "tax=0",
        "What the customer owes.",
        "shop/web/views.py:7",
    ):
        assert part in details
    page.locator("#panel .row", has_text="price_of").click()
    assert boxes(page, ".selected") == {"shop/core/prices.py::price_of"}


def test_ways_back_up(show, shop):
    page = show(shop, "--title", "Shop", at="#in=shop/core/cart.py")
    page.click("#up")
    assert (trail(page), boxes(page, ".selected")) == (["Shop", "shop", "core"], {"shop/core/cart.py"})
    page.locator("#trail button").first.click()
    assert page.is_disabled("#up")
    page.go_back()
    assert trail(page) == ["Shop", "shop", "core"]
    page.reload()
    assert boxes(page, ".selected") == {"shop/core/cart.py"}


def test_keyboard(show, shop):
    page = show(shop, at="#in=no-longer-there")
    for key in ("ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    assert page.inner_text("#panel h1") == "shop"
    page.keyboard.press("Enter")
    assert trail(page) == ["project", "shop"]
    page.keyboard.press("Backspace")
    assert (trail(page), boxes(page, ".selected")) == (["project"], {"shop/"})
    page.keyboard.press("Escape")
    assert boxes(page, ".selected") == set()


def test_search(show, shop):
    page = show(shop)
    for text, first in [
        ("priceOf", "shop/core/prices.py::price_of"),
        ("cart.total", "shop/core/cart.py::Cart.total"),
    ]:
        assert find(page, text)[0] == first
        page.keyboard.press("Enter")
        assert boxes(page, ".selected") == {first}
    assert find(page, "requests.get") == ["ext:python:requests.get"]
    page.keyboard.press("Enter")
    assert "checkout" in page.inner_text("#panel")
    assert find(page, "(.*") == []
    assert page.inner_text("#results") == "No name matches."


def test_filters(show, shop):
    page = show(shop, at="#in=shop/core/prices.py")
    call = ("shop/core/prices.py::price_of", "shop/core/prices.py::rounded")
    assert call in arrows(page)
    page.get_by_label("calls").uncheck()
    assert call not in arrows(page)
    assert ("shop/core/cart.py", "shop/core/prices.py::price_of") in arrows(page)
    page.locator("#trail button").first.click()
    page.get_by_label("externals").check()
    assert ("shop/", "/ext") in arrows(page)


def test_an_arrow_lists_its_edges(show, shop):
    page = show(shop)
    middle = page.locator(".resting .arrow").bounding_box()
    page.mouse.click(middle["x"] + middle["width"] / 2, middle["y"] + middle["height"] / 2)
    assert "test_total → total" in page.inner_text("#panel")


def test_placeholders_look_different_and_there_are_two_themes(show, shop):
    page = show(shop)
    assert "1 missing" in box(page, "app/").inner_text()
    box(page, "app/").click()
    assert style(box(page, "app/queue.js"), "borderStyle") == "dashed"
    assert style(box(page, "app/main.ts"), "borderStyle") == "solid"
    light = style(page.locator("body"), "backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert style(page.locator("body"), "backgroundColor") != light
    page.click("#theme")
    assert style(page.locator("body"), "backgroundColor") == light


def test_diff(show, repo):
    same = "def same(): ...\n"
    repo.commit({"a.py": same + "def edited(): old()\ndef old(): ...\n", "gone/b.py": "def f(): ...\n"})
    repo.put({"a.py": "\n\n" + same + "def edited(): new()\ndef new(): ...\n"})
    repo.delete("gone")
    page = show(repo, "--diff", "HEAD")
    assert boxes(page, '[data-change="removed"]') == {"gone/"}
    box(page, "a.py").click()
    marked = {change: boxes(page, f'[data-change="{change}"]') for change in ("added", "removed", "changed")}
    assert marked == {"added": {"a.py::new"}, "removed": {"a.py::old"}, "changed": {"a.py::edited"}}
    assert len({style(box(page, id), "borderColor") for id in boxes(page)}) == 4
    assert arrows(page, '.arrow[data-change="removed"]') == {("a.py::edited", "a.py::old")}
    page.get_by_label("only changes").check()
    assert boxes(page) == {"a.py::new", "a.py::old", "a.py::edited"}


def test_names_stay_text(show, awkward):
    page = show(awkward, "--title", "<img src=x>")
    names = page.locator(".box .name").all_text_contents()
    assert {path for path in PATHS if path.isprintable()} <= set(names)
    assert "a\\x01\\x1b[2J\\n\\uffff.py" in names
    for text, shown in [("shared", "<img src=x onerror="), ("cmd", "</script><img src=x>")]:
        find(page, text)
        page.keyboard.press("Enter")
        assert shown in page.inner_text("#panel")
        assert page.locator("img, b").count() == 0
    assert page.title() == "notes.md · graphify"


def test_a_dense_level_is_thinned_and_no_boxes_overlap(show, project):
    calls = {at: "; ".join(f"f{(at * 7 + step) % 60}()" for step in range(1, 9)) for at in range(400)}
    project.put({"big.py": "".join(f"def f{at}(): {body}\n" for at, body in calls.items())})
    page = show(project, at="#in=big.py")
    assert 0 < len(arrows(page)) <= 80
    page.get_by_text("more boxes").click()
    assert len(boxes(page)) == 400
    edges = page.eval_on_selector_all(".box", "all => all.map(each => each.getBoundingClientRect().toJSON())")
    for one, other in combinations(edges, 2):
        assert one["top"] != other["top"] or one["right"] < other["left"] or other["right"] < one["left"]
    box(page, "big.py::f100").click()
    assert len(arrows(page, ".lighted .arrow")) == 8


def test_an_empty_graph(show, project):
    assert show(project).inner_text("#status").strip() == "Nothing to show here."


def test_details_say_what_the_graph_cannot_see(show, project):
    project.write("""
        #- a.py
        @app.filter
        def money(x):
            x.round()
        def forgotten(): ...
        #- <b>.html
        {{ 1|money }} {{ "hunter2.money" }}
    """)
    page = show(project)
    assert "Read 1 of 2 code files (50%)." in page.inner_text("#panel")
    box(page, "a.py").click()
    box(page, "a.py::money").click()
    assert page.locator("#panel .unseen").all_text_contents() == [
        "Through 1 decorator and 1 line in unread files.",
        "Makes 2 unresolved calls.",
    ]
    assert page.locator("#panel .place .note").all_text_contents() == ["a.py:2", "<b>.html:1"]
    assert "hunter2" not in page.content()
    box(page, "a.py::forgotten").click()
    assert page.locator("#panel .unseen").count() == 0
