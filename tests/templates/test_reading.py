"""Which files are read as templates, how their syntax is read, and what stays unseen in them."""

import pytest

FLASK = "import flask\napp = flask.Flask(__name__)\n"
PAGE = "templates/page.html"


def test_templates_are_read_only_while_a_framework_renders_them(project):
    project.write({PAGE: '{% include "a.txt" %}', "templates/a.txt": "", "b.j2": "", "site/index.html": ""})
    project.write({"README.md": f"[page]({PAGE})", "app.py": "import fastapi"})
    assert {id: node["kind"] for id, node in project.nodes.items() if "html" in id} == {PAGE: "asset"}
    project.write({"app.py": FLASK})
    read = {id for id, node in project.nodes.items() if node["language"] == "template"}
    assert read == {PAGE, "templates/a.txt", "b.j2"}
    project.write({"app.py": "", PAGE: "edited"})
    assert (project.nodes[PAGE]["kind"], "b.j2" in project.nodes) == ("asset", False)


@pytest.mark.parametrize(
    "text", ['<p th:text="${a}">', "{{ .Values.name }}", "{{#each rows}}", '<p *ngIf="a">{{ a | date }}']
)
def test_another_engines_template_is_never_counted_as_read(repo, text):
    for app in ("", FLASK):
        repo.write({"app.py": app, PAGE: text})
        assert "Code not read: 1 .html" in repo.run("status").stdout


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{%- extends\n  'a.html' -%}", "a"),
        ('{% include "a.html" with title="b.html" only %}', "a"),
        ('{% include "a.html" if x == "c.html" else "b.html" %}', "ab"),
        ('{% include ["a.html", "b.html"] ignore missing %}', "ab"),
        ('{% extends parent|default:"a.html" %}', "a"),
        ('{% include "parts/"|add:name|add:".html" %}', "p"),
        ('{% include "parts/%s.html" % name %}', "p"),
        ('{% include "./parts/p.html" %}', "p"),
        ('{% include name %}{% include names["a.html"] %}', ""),
        ('{# {% include "a.html" %} #}{% comment "why" %}{% include "b.html" %}{% endcomment %}', ""),
        ('{% raw %}{% include "a.html" %}{% endraw %}{% include "b.html" %}', "b"),
        ('{% verbatim x %}{% endverbatim %}{% include "a.html" %}{% endverbatim x %}', ""),
        ('<style>a{#b{}}</style>{{ {% include "a.html" %} {% {{ "', "a"),
    ],
)
def test_the_templates_that_a_text_names(project, text, expected):
    others = {f"templates/{name}.html": "" for name in ("a", "b", "c", "parts/p")}
    project.write({"app.py": FLASK, PAGE: text, **others})
    assert "".join(sorted(target[-6] for target in project.targets(PAGE))) == expected


@pytest.fixture
def shop(repo):
    repo.commit(
        {
            "app.py": FLASK + "class Item:\n    def net_price(self): ...\n    def idle(self): ...\n"
            "def view(): flask.render_template('page.html', item=Item())\n",
            "static/cart.js": "function addToCart() {}\n",
            PAGE: '{{ item.net_price }}\n<button onclick="addToCart()">',
            "templates/404.html": "",
            "test_app.py": "import app\ndef test_view(): app.view()\n",
            "test_other.py": "def test_other(): ...\n",
        }
    )
    repo.update()
    return repo


def test_attributes_and_scripts_are_possible_uses(shop):
    assert f"{PAGE}:1: template names item.net_price" in shop.run("callers", "net_price", "--possible").stdout
    assert "1 line in templates" in shop.run("callers", "addToCart").stdout
    unused = shop.run("check", "--all").stdout
    assert ["idle" in unused, "net_price" in unused, "addToCart" in unused] == [True, False, False]


def test_a_template_that_nothing_names_may_still_be_rendered(shop):
    assert "a convention" in shop.run("affected", "templates/404.html").stdout


def test_a_changed_template_selects_every_test(shop):
    shop.put({PAGE: "changed"})
    selected = shop.run("affected", "--tests", "--since", "HEAD").stdout
    assert "test_app.py" in selected
    assert "test_other.py" in selected


def test_status_and_history_know_a_template(shop):
    shop.commit({PAGE: "{% macro row() %}{% endmacro %}"}, "Add a row")
    assert "Add a row" in shop.run("history", f"{PAGE}::row").stdout
    shop.update()
    shop.put({"templates/new.html": ""})
    assert "templates/new.html" in shop.run("status", "--all").stdout
