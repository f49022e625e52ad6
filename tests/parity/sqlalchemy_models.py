"""SQLAlchemy's bases, models that name each other, queries and a migration."""

from tests.choices import some_lines


def _module(head, *choices):
    return some_lines(*choices, first=head, max_size=4)


_BASE = _module(
    "from flask_sqlalchemy import SQLAlchemy\ndb = SQLAlchemy()\nBase = db.Model\nclass Mixin: ...",
    "Base = db.declarative_base()",
    "class Base(db.Model):\n __abstract__ = True\n x = db.Column('y')",
    "class Mixin:\n def save(self): db.session.add(self)",
    "class Mixin:\n __tablename__ = 'mixed'\n def save(self): self.again()\n def again(self): self.save()",
)
_MODELS = _module(
    "from orm.base import Base, Mixin, db",
    "from orm.one import A",
    "from orm.two import B",
    "class A(Mixin, Base):\n x = db.Column(db.ForeignKey('b.x'))\n b = db.relationship('B', backref='a')",
    "class A(Base):\n __tablename__ = 'first'\n def run(self): self.b.run()",
    "class B(Base):\n x = db.Column()\n def run(self): self.a[0].run()",
    "class B(A):\n a = db.relationship(A, lazy='dynamic', backref='b', order_by='A.x')",
    "class B(A.b):\n c = db.relationship(A.b, back_populates='x')",
    "class A(Base):\n b = db.relationship('B', secondary='pairs', lazy='dynamic', backref='a')",
    "table = db.Table('b', db.Column('x'))",
)
_QUERIES = _module(
    "from orm.base import db\nfrom orm.one import *\nfrom orm.two import *",
    "def read(): A.query.filter_by(x=1).first().b.run()",
    "def join(): db.session.scalar(db.select(B).join(B.a).filter_by(x=1)).run()",
    "def write(): A(x=1, b=None).save()",
    "def pair(one: A, other: B): one.b.append(other)",
    "def given(s): s.add(s.query(A).first().b); s.commit()",
    "def core(): table.update().where(table.c.x).values(x=1)",
    "from alembic import op\nrevision = 'r'\ndef upgrade(): op.drop_column(A.__tablename__, 'x')",
)

FILES = {"orm/base.py": _BASE, "orm/one.py": _MODELS, "orm/two.py": _MODELS, "orm/views.py": _QUERIES}
