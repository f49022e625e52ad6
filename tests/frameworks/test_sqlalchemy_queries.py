"""What SQLAlchemy's queries give, and which tables they read and write."""

from tests.frameworks.sqlalchemy_blog import with_views

# The class whose `show` each piece of code calls.
SHOWN = {
    "User.query.filter_by(name='a').first().show()": "User",
    "User.query.get_or_404(1).show()": "User",
    "for one in User.query.order_by(User.name)[:3]: one.show()": "User",
    "Post.query.paginate().items[0].show()": "Post",
    "session.query(User).join(Post).all()[0].show()": "User",
    "for _, one in session.query(User, Post): one.show()": "Post",
    "session.query(User).with_entities(Post).one().show()": "Post",
    "session.query(User.name).first().show()": "",
    "session.get(Post, 1).show()": "Post",
    "session.scalar(select(aliased(User)).where()).show()": "User",
    "session.execute(select(User)).unique().scalars().one().show()": "User",
    "session.execute(select(User)).first().show()": "",
    "session.execute(select(User, Post)).one()[1].show()": "Post",
    "session.scalars(update(Post).returning(Post)).first().show()": "Post",
    "(await later.execute(select(Post))).scalar_one().show()": "Post",
    "later.get(Post, 1).show()": "",
    "async for one in await later.stream_scalars(select(Post)): one.show()": "Post",
    "async with async_sessionmaker().begin() as made: (await made.get(User, 1)).show()": "User",
    "with sessionmaker()() as made: made.get(User, 1).show()": "User",
    "scoped_session(sessionmaker()).query(Post).one().show()": "Post",
    "sqlmodel.Session().exec(sqlmodel.select(User)).first().show()": "User",
    "db.get_or_404(Post, 1).show()": "Post",
    "for one in db.paginate(db.select(Post)): one.show()": "Post",
    "user.posts[0].show()": "Post",
    "user.latest.show()": "Post",
    "user.drafts.filter().first().show()": "Post",
    "user.profile.user.show()": "User",
    "user.notes.show()": "",
    "user.notes[0].writer.show()": "User",
    "user.edited[0].show()": "Post",
    "post.author.show()": "User",
    "User.newest().show()": "User",
    "Repository(session, Note).one().show()": "Note",
}
TOUCHED = {
    "select(User).where(User.name == 'a')": "reads users, reads users::login",
    "select(func.count(Post.title))": "reads post, reads post::title",
    "Post.query.all()": "reads post",
    "select(User).join(User.posts).filter_by(title='a')": "reads users, reads post, reads post::title",
    "user.drafts.count()": "reads post",
    "session.add(Post(title='a'))": "writes post",
    "Post(title='a')": "",
    "set().add(post)": "",
    "session.add_all([user, post])": "writes users, writes post",
    "await later.delete(user)": "writes users",
    "user.name = 'a'": "writes users, writes users::login",
    "update(User).values(name='a')": "writes users, writes users::login",
    "session.query(Post).update({'title': 'a'}, synchronize_session=False)": (
        "reads post, writes post, writes post::title"
    ),
    "tags.insert().values(label='a')": "writes tags, writes tags::label",
    "select(tags.c.label)": "reads tags, reads tags::label",
    "user.save()": "writes users",
    "User.newest()": "reads users",
    "Repository(session, Note).one()": "reads note",
    "Repository(session, Post).remove()": "reads post, writes post",
}


def test_results_and_relationships_have_their_model_as_type(project):
    project.write(with_views(SHOWN))
    found = {}
    for number, body in enumerate(SHOWN):
        called = [one.partition("::")[2] for one in project.targets(f"views.py::view{number}", "calls")]
        found[body] = " ".join(one.removesuffix(".show") for one in called if one.endswith(".show"))
    assert found == SHOWN


def test_queries_read_and_write_tables_and_columns(project):
    project.write(with_views(TOUCHED))
    found = {
        body: {
            f"{relation} {target.removeprefix('table:')}"
            for relation in ("reads", "writes")
            for target in project.targets(f"views.py::view{number}", relation)
        }
        for number, body in enumerate(TOUCHED)
    }
    assert found == {body: set(filter(None, edges.split(", "))) for body, edges in TOUCHED.items()}
    assert project.targets("repository.py::Repository.remove", "writes") == set()


def test_a_relationship_of_many_to_many_writes_only_the_joining_table(project):
    project.write(with_views(["user.liked.append(post)", "user.liked.count()", "post.fans.remove(user)"]))
    back = "db.backref('fans', lazy='dynamic')"
    liked = f"db.relationship('Post', secondary=likes, lazy='dynamic', backref={back})"
    project.edit("users.py", "class User", "likes = db.Table('likes', db.Column('user_id'))\nclass User")
    project.edit("users.py", "    drafts =", f"    liked = {liked}\n    drafts =")
    assert project.targets("views.py::view0", "writes") == {"table:likes"}
    assert project.targets("views.py::view1", "reads") == {"table:likes", "table:post"}
    assert project.targets("views.py::view2", "writes") == {"table:likes"}


def test_a_query_follows_its_models_table_and_is_not_relinked_for_another_field(project):
    project.write(with_views(["Note.query.filter_by(user_id=1)"]))
    project.edit("posts.py", "class Note(db.Model):", "class Note(db.Model):\n    __tablename__ = 'memos'")
    assert project.targets("views.py::view0", "reads") == {"table:memos", "table:memos::user_id"}
    assert project.edit("posts.py", "'memos'", "'memos'\n    text = db.Column(db.Text)").relinked == 1


def test_a_parameter_is_a_session_if_it_is_handed_a_model_or_a_statement(project):
    project.write(
        with_views([])
        + """
def find(db): db.query(Post).one().show()
async def run(db=None): (await db.scalar(select(Post).where())).show()
def keep(db, post: Post):
    db.add(post)
    db.commit()
def collect(seen, post: Post): seen.add(post)
def stage(git):
    git.add(Repository())
    git.commit()
"""
    )
    assert {source for source, end in project.edges("calls") if end == "posts.py::Post.show"} == {
        "views.py::find",
        "views.py::run",
    }
    assert project.targets("views.py::keep", "writes") == {"table:post"}
    assert project.targets("views.py::collect", "writes") == set()
    assert project.targets("views.py::stage", "calls") == {
        "repository.py::Repository",
        "repository.py::Repository.__init__",
    }


def test_a_name_in_a_string_does_not_mean_a_migrations_own_model(project):
    project.write(
        with_views(["post.author.show()"])
        + """
#- old.py
from base import db
down_revision = None
class User(db.Model): ...
"""
    )
    assert "users.py::User.show" in project.targets("views.py::view0", "calls")
