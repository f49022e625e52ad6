"""Jinja's templates under Flask, FastAPI and a plain environment."""

import pytest

APP = """
#- shop/__init__.py
from flask import Flask, render_template
app = Flask(__name__)
@app.route("/")
def home():
    return render_template("page.html")
#- shop/templates/page.html
"""
PAGE = "shop/templates/page.html"


def test_the_applications_folder_wins_over_a_blueprints(project):
    project.write(
        APP
        + """
#- shop/auth/views.py
from flask import Blueprint, render_template
bp = Blueprint("auth", __name__, template_folder="html-templates")
def login():
    return render_template("page.html")
#- shop/auth/html-templates/page.html
#- other/app.py
import flask
app = flask.Flask(__name__)
#- other/templates/page.html
"""
    )
    assert PAGE in project.targets("shop/auth/views.py::login", "references")
    project.delete(PAGE)
    assert project.edge("shop/auth/views.py::login", "shop/auth/html-templates/page.html", "references")
    assert ("shop/__init__.py::home", "other/templates/page.html") not in project.edges()


@pytest.mark.parametrize(
    ("setup", "call"),
    [
        ("t = Jinja2Templates(directory='pkg/views')", "t.TemplateResponse(request, 'a.j2')"),
        ("t = Jinja2Templates(Path(__file__).parent / 'views')", "t.TemplateResponse(name='a.j2')"),
        ("t = Environment(loader=FileSystemLoader(Path(__file__).parent))", "t.get_template('views/a.j2')"),
        ("t = Environment(loader=PackageLoader('pkg', 'views'))", "t.get_template('a.j2').render()"),
        ("t = Environment(loader=FileSystemLoader([os.path.join(HERE, 'views')]))", "t.get_template('a.j2')"),
    ],
)
def test_a_loader_says_where_templates_are(project, setup, call):
    project.write(f"""
        #- pkg/__init__.py
        import os
        from pathlib import Path
        from fastapi.templating import Jinja2Templates
        from jinja2 import Environment, FileSystemLoader, PackageLoader
        {setup}
        def view(request):
            return {call}
        #- pkg/views/a.j2
        #- pkg/templates/a.j2
    """)
    assert project.edge("pkg/__init__.py::view", "pkg/views/a.j2", "references")["confidence"] == "EXTRACTED"


def test_macros_are_functions_that_other_templates_import(project):
    forms = "shop/templates/forms.html"
    project.put(APP)
    project.write(
        {
            forms: "{% macro label(x) %}{% endmacro %}\n{%- macro field(x) -%}\n{{ label(x) }}{% endmacro %}",
            PAGE: '{% from "forms.html" import field as row with context %}'
            '{% import theme("forms.html") as f %}\n'
            "{{ row(1) }}{% call f.label(2) %}{% endcall %}{{ field(3) }}",
        }
    )
    assert project.targets(PAGE, "calls") == {f"{forms}::field", f"{forms}::label"}
    assert project.targets(f"{forms}::field", "calls") == {f"{forms}::label"}
    assert project.edit(forms, "{{ label(x) }}", "").relinked == 1
    project.edit(forms, "macro field", "macro other")
    assert project.targets(PAGE, "calls") == {f"{forms}::label"}


@pytest.mark.parametrize(
    ("registering", "use"),
    [
        ("@app.template_filter('money')", "{{ 1 | money }}"),
        ("@app.template_global()", "{{ run(1) }}"),
        ("@app.template_test('cheap')", "{% if 1 is not cheap %}{% endif %}"),
        ("def setup(app): app.add_template_filter(run, 'money')", "{% filter money %}{% endfilter %}"),
        ("def setup(app): app.jinja_env.filters['money'] = run", "{{ 1|money }}"),
        ("def setup(app): app.jinja_env.globals.update(money=run)", "{{ money() }}"),
        (
            "def setup():\n    filters = {}\n    filters['m'] = run\n"
            "    app.jinja_env.filters.update(filters)",
            "{{ 1|m }}",
        ),
    ],
)
def test_registered_names_call_their_functions(project, registering, use):
    project.put(APP)
    project.write({PAGE: use, "shop/extras.py": f"from shop import app\n{registering}\ndef run(x): ...\n"})
    assert project.targets(PAGE, "calls") == {"shop/extras.py::run"}
    project.write({"shop/extras.py": "def run(x): ...\ndef query(q): q.filters['money'] = run"})
    assert not project.targets(PAGE, "calls")


def test_url_for_references_a_route(project):
    project.put(APP)
    project.write({PAGE: "{{ url_for('home', page={'a': {'b': 1}}) }}{{ url_for('static', filename='a') }}"})
    assert project.targets(PAGE) == {"shop/__init__.py::GET /"}
