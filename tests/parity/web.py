"""Flask and FastAPI applications, with their settings, tasks, clients and patches."""

from hypothesis import strategies as st

from tests.choices import some_lines


def _module(head, *choices):
    return some_lines(*choices, first=head)


_SETTINGS = _module(
    "",
    "PREFIX = '/api'",
    "PREFIX = '/v2'",
    "class Default: PREFIX = '/shop'",
    "def url(id): return f'{PREFIX}/items/{id}'",
)
_DEPENDENCIES = _module(
    "from typing import Annotated\nfrom fastapi import APIRouter, Depends\n"
    "from pydantic import BaseModel, model_validator",
    "class Store:\n    def save(self): ...",
    "def store(): yield Store()",
    "def store(): return 1",
    "StoreDep = Annotated[Store, Depends(store)]",
    "StoreDep = Store",
    "class Store(BaseModel):\n    @model_validator()\n    def save(self): ...",
    "class Guarded(APIRouter):\n    def __init__(self): super().__init__(dependencies=[Depends(store)])",
    "class Base:\n    store: Store = Depends(store)",
)
_ROUTER = _module(
    "from fastapi import APIRouter, Depends\nfrom web import deps\nrouter = APIRouter(prefix='/items')",
    "router = deps.Guarded()",
    "@router.get('/{id}')\ndef item(store: deps.StoreDep): router.url_path_for('new')",
    "@router.post('/new')\ndef new(store=Depends(deps.store)): store.save()",
    "class Views(deps.Base):\n    @router.get('/')\n    def all(self): ...",
    "router.include_router(router)",
    "class Order(deps.Store):\n    stores: list[deps.StoreDep]",
)
_BLUEPRINT = _module(
    "from flask import Blueprint, url_for\nfrom web.jobs import *\nshop = Blueprint('shop', __name__)",
    "shop = Blueprint('store', __name__, url_prefix='/api')",
    "@shop.route('/items/<int:id>')\ndef item(id): url_for('.page'); send.delay()",
    "class Page:\n    def post(self): url_for('shop.item')",
    "register(shop, '/page', Page.as_view('page'))",
    "@shop.before_request\ndef before(): ...",
    "from flask_login import current_user\ndef own(): current_user.save()",
)
_JOBS = _module(
    "from celery import shared_task",
    "@shared_task\ndef send(): ...",
    "@shared_task(name='mail')\ndef send(): ...",
    "import flask_login\nfrom web import deps\nlogin = flask_login.LoginManager()\n"
    "@login.user_loader\ndef load(id): return deps.Store()",
    "def register(target, rule, view): target.add_url_rule(rule, view_func=view)",
)
_MAIN = _module(
    "import fastapi, flask\nfrom web import items, settings, shop\n"
    "api, site = fastapi.FastAPI(), flask.Flask(__name__)",
    "api.include_router(items.router, prefix=settings.PREFIX)",
    "for router, prefix in [(items.router, '/api')]: api.include_router(router, prefix=prefix)",
    "@api.middleware('http')\ndef timing(): ...",
    "site.config.from_object('web.settings.Default')",
    "site.register_blueprint(shop.shop, url_prefix=site.config['PREFIX'])",
    "site.register_blueprint(shop.shop)",
    "import celery\ncelery.Celery().send_task('mail')",
    "SCHEDULE = [{'task': 'mail'}, {'task': 'web.jobs.send'}]",
)
_TESTS = _module(
    "import requests\nfrom unittest.mock import patch\nfrom starlette.testclient import TestClient\n"
    "from web import main, settings",
    "def test_api(): TestClient(main.api).get(settings.url(1))",
    "def test_site(): main.site.test_client().post('/shop/page')",
    "def test_untyped(client): client.post('/items/new')",
    "def test_live(base): requests.get(f'{base}/api/items/1')",
    "@patch('web.shop.send')\ndef test_patched(): patch('web.deps.Store.save')",
)

FILES = {
    "web/__init__.py": st.just(""),
    "web/settings.py": _SETTINGS,
    "web/deps.py": _DEPENDENCIES,
    "web/items.py": _ROUTER,
    "web/shop.py": _BLUEPRINT,
    "web/jobs.py": _JOBS,
    "web/main.py": _MAIN,
    "test_web.py": _TESTS,
}
