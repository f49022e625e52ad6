"""A template, a tag or a macro that is gone while something still names it."""

import pytest

from tests.frameworks.test_django_templates import CART, MONEY, PAGE, SITE
from tests.scenario import split_files


@pytest.mark.parametrize(
    ("page", "after", "expected"),
    [
        ('{% include "shop/cart.html" %}', {CART: None}, [f"{MONEY}:5", f"{PAGE}:1"]),
        ('{% extends "admin/base.html" %}', {"shop/templates/admin/base.html": None}, [f"{PAGE}:1?"]),
        ("{% load money %}\n{{ 1|euro }}", {MONEY: ("euro", "pound")}, [f"{PAGE}:2"]),
        ("{% load money other %}\n{{ 1|euro }}", {MONEY: ("euro", "pound")}, [f"{PAGE}:2?"]),
        ("{% load money %}\n{{ 1|euro }}", {MONEY: ("as_euro", "to_euro")}, []),
        ("{{ item.net_price }}", {"shop/models.py": ("net_price", "price")}, [f"{CART}:1?", f"{PAGE}:1?"]),
    ],
)
def test_review_finds_what_a_template_or_its_users_have_lost(stale, page, after, expected):
    before = split_files(SITE) | {PAGE: page, "shop/templates/admin/base.html": "base"}
    changed = {path: before[path].replace(*edit) if edit else "(gone)" for path, edit in after.items()}
    assert sorted(stale(before, "".join(f"#- {path}\n{text}" for path, text in changed.items()))) == expected


def test_a_renamed_macro_fails_its_callers(stale):
    before = {
        "app.py": "import jinja2",
        "templates/forms.html": "{% macro field() %}{% endmacro %}",
        "templates/page.html": "{% from 'forms.html' import field %}\n{{ field() }}",
    }
    assert "templates/page.html:2" in stale(
        before, "#- templates/forms.html\n{% macro row() %}{% endmacro %}"
    )
