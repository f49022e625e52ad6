"""Templates under Django and Flask, with their settings, libraries and loaders."""

from hypothesis import strategies as st

from tests.choices import some_lines

_TEMPLATE = some_lines(
    '{% extends "base.html" %}',
    '{% include "mail/"|add:kind %}',
    '{% include "./base.html" %}',
    "{% load money %}",
    "{{ item.price|euro }}{% total %}{% url 'home' %}",
    '{% from "base.html" import row %}{{ row(url_for("home")) }}',
    "{% macro row(x) %}{{ x|euro }}{% endmacro %}",
    "{{ .Values.name }}",
)

FILES = {
    **dict.fromkeys(
        ["pages/templates/base.html", "pages/a/templates/base.html", "pages/a/templates/mail/hi.txt"],
        _TEMPLATE,
    ),
    "pages/a/views/base.html.j2": _TEMPLATE,
    "pages/a/__init__.py": st.just(""),
    "pages/settings.py": some_lines(
        "INSTALLED_APPS = ['a']",
        "TEMPLATES = [{'DIRS': ['templates']}]",
        "TEMPLATES = [{'OPTIONS': {'builtins': ['a.templatetags.money']}}]",
    ),
    "pages/a/templatetags/money.py": some_lines(
        "@register.filter\ndef euro(x): ...",
        "@register.inclusion_tag('base.html')\ndef total(): ...",
        "def other(): ...\nregister.filter('euro', other)",
        first="import django.template\nregister = django.template.Library()",
    ),
    "pages/a/helpers.py": some_lines(
        "from django.shortcuts import render\ndef show(name): render(None, name)",
        "import flask\ndef show(name): flask.render_template(name)",
        "import flask\napp = flask.Flask(__name__)\n@app.route('/')\ndef home(): ...",
        "import jinja2\nenv = jinja2.Environment(loader=jinja2.FileSystemLoader('views'))",
        "def cents(x): ...\nenv.filters['euro'] = cents",
    ),
    "pages/a/pages.py": some_lines(
        "def plain(): show('base.html')",
        "def mail(kind): show(f'mail/{kind}.txt')",
        "def other(): show('base.html.j2')",
        first="from .helpers import show",
    ),
    "pages/README.md": st.just("[base](templates/base.html)"),
}
