"""Architecture rules, in `check` and in `review`."""

import tomllib
from pathlib import Path

import pytest

SHOP = """
    #- web/views.py
    from service.orders import repository
    def show(): repository().save()
    #- service/orders.py
    from db.store import Store
    def repository(): return Store()
    #- db/store.py
    import sqlite3
    class Store:
        def save(self): ...
    def each(visit): visit()
    #- shared/text.py
"""


def breaches(project, *arguments, status=1):
    return {one["name"] for one in project.json("check", *arguments, status=status)["errors"]}


def with_rule(project, rule):
    project.write({"graphify.toml": f"[[rules]]\n{rule}\n"})


def test_a_lower_layer_must_not_reach_a_higher_one(project):
    project.write(SHOP)
    with_rule(project, 'name = "Down"\nlayers = ["web", "service", "db"]')
    # A callback that is handed down is no dependency of the layer that calls it.
    project.write({"web/lists.py": "from db.store import each\ndef row(): ...\neach(row)\n"})
    assert ("db/store.py::each", "web/lists.py::row") in project.edges("calls")
    assert breaches(project, status=0) == set()
    project.write({"shared/text.py": "from web import views\n", "db/format.py": "\nimport shared.text\n"})
    assert project.run("check", status=1).stdout.splitlines()[:3] == [
        "error: rule breach: db/format.py -> shared/text.py -> web/views.py @ db/format.py:2 "
        "(Down: db is below web)",
        "  db/format.py:2: imports shared/text.py",
        "  shared/text.py:1: imports web/views.py",
    ]
    with_rule(project, 'layers = ["web | service", "db"]\nallow = "indirect"')
    assert breaches(project) == {"web/views.py -> service/orders.py"}


def test_a_forbidden_dependency_is_seen_in_a_call_and_in_a_library(project):
    project.write(SHOP)
    with_rule(project, 'from = "web"\nforbid = "db"\nallow = ["indirect"]')
    (found,) = project.json("check", status=1)["errors"]
    assert [(one["relation"], one["target"]) for one in found["chain"]] == [
        ("calls", "db/store.py::Store.save")
    ]
    with_rule(project, 'from = "service/**/*.py"\nforbid = ["ext:python:sqlite3", "ext:python:flask"]')
    assert breaches(project) == {"service/orders.py -> db/store.py -> ext:python:sqlite3"}


def test_a_route_does_not_depend_on_the_hooks_that_run_around_it(project):
    project.write("""
        #- app.py
        from flask import Flask
        app = Flask(__name__)
        import api.items, pages.hooks
        #- api/items.py
        from app import app
        @app.get("/items")
        def items(): ...
        #- pages/hooks.py
        from app import app
        @app.before_request
        def load(): ...
    """)
    assert ("api/items.py::GET /items", "pages/hooks.py::load") in project.edges("calls")
    with_rule(project, 'from = "api"\nforbid = "pages"\nallow = "indirect"')
    assert breaches(project, status=0) == set()


def test_what_an_inline_handler_calls_is_a_dependency(project):
    project.write("""
        #- api/items.ts
        import express from "express"
        import { open } from "../service"
        express().get("/items", () => open().save())
        #- service.ts
        import { Store } from "./db/store"
        export const open = () => new Store()
        #- db/store.ts
        export class Store { save() {} }
    """)
    with_rule(project, 'from = "api"\nforbid = "db"\nallow = "indirect"')
    assert breaches(project) == {"api/items.ts -> db/store.ts"}


def test_packages_are_independent_across_languages(project):
    project.write("""
    #- apps/__init__.py
    #- apps/api/main.py
    from flask import Flask
    app = Flask(__name__)
    @app.get("/ping")
    def ping(): ...
    #- apps/probe/run.py
    import requests
    requests.get("http://localhost/ping")
    #- apps/site/main.ts
    import type { Shape } from "../admin/shape"
    #- apps/admin/shape.ts
    export interface Shape {}
    """)
    with_rule(project, 'independent = "apps/*"')
    assert breaches(project) == {
        "apps/probe/run.py -> apps/api/main.py",
        "apps/site/main.ts -> apps/admin/shape.ts",
    }
    with_rule(project, 'independent = "apps/*"\nallow = ["requests", "type_imports"]')
    assert breaches(project, status=0) == set()


def test_a_package_is_entered_through_its_entries(project):
    project.write("""
    #- parts/pay/index.ts
    export { charge } from "./card"
    #- parts/pay/card.ts
    export function charge() {}
    #- polite.ts
    import { charge } from "./parts/pay"
    charge()
    #- rude.ts
    import { charge } from "./parts/pay/card"
    #- excused.ts
    import "./parts/pay/card" // graphify: ignore[rule_breach]
    """)
    with_rule(project, 'package = "parts/*"\nentered_through = "index.ts"')
    assert breaches(project) == {"rude.ts -> parts/pay/card.ts"}


def test_only_new_breaches_fail_a_review_or_a_check_against_a_baseline(project):
    project.git("init")
    project.commit(SHOP + "    #- db/old.py\n    import web.views\n")
    project.run("snapshot", "-o", "../before.json")
    project.move("db/old.py", "db/moved.py")
    project.commit({"graphify.toml": '[[rules]]\nlayers = ["web", "db"]\nallow = ["indirect"]\n'})
    for baseline in ("HEAD~1", "../before.json"):
        assert breaches(project, "--baseline", baseline, "--new-only", status=0) == set()
    project.run("review", "--base", "HEAD~1", "--dry-run")
    project.write({"db/new.py": "import web.views\n"})
    assert breaches(project, "--baseline", "HEAD", "--new-only") == {"db/new.py -> web/views.py"}
    (found,) = project.json("review", "--working-tree", status=1)["findings"]
    assert (found["gate"], found["file"], found["line"]) == ("architecture", "db/new.py", 1)
    with_rule(project, 'layers = ["web", "bd"]')
    assert breaches(project, "--baseline", "HEAD", "--new-only") == {"bd"}


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('layers = ["web"]', "two or more paths"),
        ('from = "web"', "must have just one of"),
        ('independent = ["../other"]', "inside the root"),
        ('independent = "a"\nallow = ["friends"]', "unknown value 'friends'"),
        ('layer = ["a", "b"]', "unknown key 'layer'"),
    ],
)
def test_a_malformed_rule_is_refused(project, rule, message):
    (project.root / "graphify.toml").write_text(f"[[rules]]\n{rule}\n")
    assert message in project.run("check", status=2).stderr


def test_our_own_layers_are_those_that_import_linter_checks():
    tools = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["tool"]
    ours = [
        layer.replace("graphify/", "").replace(".py", "") for layer in tools["graphify"]["rules"][0]["layers"]
    ]
    assert ours == tools["importlinter"]["contracts"][0]["layers"]


def test_neither_a_link_to_a_page_nor_a_packages_own_test_is_a_breach(project):
    project.write("""
    #- web/App.jsx
    import { Route } from "react-router"
    import { Cart } from "./parts/cart/Cart"
    export const routes = <Route path="/cart" element={<Cart />} />
    #- web/parts/cart/Cart.jsx
    export const Cart = () => null
    #- web/parts/menu/Menu.jsx
    import { Link } from "react-router"
    export const Menu = () => <Link to="/cart" />
    #- src/main/java/parts/pay/Card.java
    package parts.pay; public class Card {}
    #- src/test/java/parts/pay/CardTest.java
    package parts.pay; class CardTest { Card card; }
    #- src/test/java/parts/ship/BoxTest.java
    package parts.ship; class BoxTest { parts.pay.Card card; }
    """)
    assert ("web/parts/menu/Menu.jsx::Menu", "web/App.jsx::GET /cart") in project.edges("references")
    with_rule(project, 'independent = "**/parts/*"')
    assert breaches(project) == {"src/test/java/parts/ship/BoxTest.java -> src/main/java/parts/pay/Card.java"}
