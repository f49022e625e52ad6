"""A field of a SQLAlchemy model that is renamed while something still names it fails the review."""

import pytest

from tests.frameworks.sqlalchemy_blog import with_views
from tests.scenario import split_files

FILES = split_files(
    with_views(
        [
            "Post.query.filter_by(title='a')",
            "Post(title='a', author=user)",
            "update(Post).values({'title': 'a'})",
            "select(Post).order_by(Post.title.desc())",
            "Note(writer=user)",
        ]
    )
)
NOTE = "class Note(db.Model):\n    __table_args__ = (db.Index('by_text', 'text'),)\n    text = db.Column()"


def edited(path, old, new):
    assert old in FILES[path]
    return f"#- {path}\n{FILES[path].replace(old, new)}"


@pytest.mark.parametrize(
    ("change", "places"),
    [
        (("posts.py", "title =", "heading ="), "users.py:8 views.py:10 views.py:12 views.py:14 views.py:16"),
        (("posts.py", "author =", "maker ="), "users.py:8 views.py:12"),
        (("users.py", '"writer"', '"maker"'), "views.py:18"),
        (
            ("posts.py", "title = db.Column(db.Text)", "name = db.Column()\n    title = db.synonym('name')"),
            "",
        ),
        (
            (
                "posts.py",
                "class Post(db.Model):",
                "class Titled:\n    title = db.Column()\nclass Post(Titled, db.Model):",
            ),
            "",
        ),
    ],
    ids=["column", "relationship", "backref", "synonym", "mixin"],
)
def test_a_field_that_is_still_named_must_stay(stale, change, places):
    assert stale(FILES, edited(*change)) == places.split()


def test_a_base_from_an_installed_package_may_supply_the_field(stale):
    change = edited(
        "posts.py",
        "class Post(db.Model):\n    title = db.Column(db.Text)",
        "import blogs\nclass Post(blogs.Titled, db.Model):",
    )
    assert {place[-1] for place in stale(FILES, change)} == {"?"}


def test_a_constraint_names_the_column_and_not_the_field(stale):
    files = FILES | {"posts.py": FILES["posts.py"].replace("class Note(db.Model):", NOTE)}
    kept = files["posts.py"].replace("text = db.Column()", "body = db.Column('text')")
    assert stale(files, f"#- posts.py\n{kept}") == []
    assert stale(files, "#- posts.py\n" + kept.replace("Column('text')", "Column()")) == ["posts.py:12"]
