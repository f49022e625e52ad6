"""A small application with models in both of SQLAlchemy's styles, in files that do not import each other."""

BLOG = """
#- base.py
from flask_sqlalchemy import SQLAlchemy
db = SQLAlchemy()
class Saving:
    def save(self):
        db.session.add(self)
    @classmethod
    def newest(cls):
        return cls.query.first()
#- users.py
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, relationship
from base import Saving, db
class User(Saving, db.Model):
    __tablename__ = "users"
    id: Mapped[int]
    name: Mapped[str] = db.mapped_column("login")
    posts: Mapped[list["Post"]] = relationship(back_populates="author", order_by="desc(Post.title)")
    drafts = db.relationship("Post", lazy="dynamic")
    profile = db.relationship("Profile", uselist=False, backref="user")
    notes = db.relationship("Note", backref=db.backref("writer"))
    @hybrid_property
    def latest(self):
        return self.posts[0]
    def show(self): ...
#- posts.py
from base import db
class Post(db.Model):
    title = db.Column(db.Text)
    author_id = db.Column(db.ForeignKey("users.id"))
    author = db.relationship("User", back_populates="posts")
    editor = db.relationship("User", backref="edited")
    def show(self): ...
class Profile(db.Model):
    user_id = db.Column(db.ForeignKey("users.id"))
    def show(self): ...
class Note(db.Model):
    user_id = db.Column(db.ForeignKey("users.id"))
    def show(self): ...
tags = db.Table("tags", db.Column("label"))
#- repository.py
from typing import Generic, TypeVar
from sqlalchemy import select
from sqlalchemy.orm import Session
Model = TypeVar("Model")
class Repository(Generic[Model]):
    def __init__(self, session: Session, model: type[Model]):
        self.session, self.model = session, model
    def _query(self):
        return select(self.model)
    def one(self):
        return self.session.scalars(self._query()).one()
    def remove(self):
        self.session.delete(self.one())
"""
HEADER = """
#- views.py
import sqlmodel
from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncSession, async_sessionmaker
from sqlalchemy.orm import Session, aliased, joinedload, scoped_session, sessionmaker
from base import db
from posts import Note, Post, Profile, tags
from repository import Repository
from users import User
"""


def with_views(bodies):
    """The application, with a function `view0`, `view1` and so on for each body."""
    signature = "(session: Session, later: AsyncSession, user: User, post: Post)"
    return (
        BLOG
        + HEADER
        + "".join(f"async def view{n}{signature}:\n    {body}\n" for n, body in enumerate(bodies))
    )
