"""The tables and columns that SQLAlchemy's models stand for."""

import pytest

BASES = """
    #- base.py
    from flask_sqlalchemy import SQLAlchemy
    from sqlalchemy import Column, MetaData
    from sqlalchemy.orm import DeclarativeBase, Mapped, as_declarative, declarative_base
    from sqlalchemy.orm import declared_attr, registry
    db = SQLAlchemy()
    Old = declarative_base()
    mapper = registry()
    class Base(DeclarativeBase): ...
    class Sales(DeclarativeBase):
        metadata = MetaData(schema="sales")
    @as_declarative()
    class Named:
        @declared_attr.directive
        def __tablename__(cls) -> str:
            return f"{cls.__name__.lower()}s"
    class Stamped:
        created: Mapped[int]
        @declared_attr
        def owner(cls):
            return Column("owner_id")
    #- models.py
    import sqlalchemy as sa
    from typing import ClassVar
    from sqlalchemy.orm import Mapped, deferred, mapped_column, relationship
    from sqlmodel import Field, Relationship, SQLModel
    from base import *
"""


def declared(project):
    """Each declaration as `source table column`."""
    edges = [edge for edge in project.edges("references") if edge[1].startswith("table:")]
    return {f"{source.partition('::')[2]} {end[6:].replace('::', ' ')}" for source, end in edges}


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        (
            """
            class User(Stamped, Base):
                __tablename__ = "Users"
                name: Mapped[str]
                _secret = deferred(mapped_column("secret", sa.Text))
                limit: int = 3
                @property
                def title(self): return self._secret
                def copy(self): self.limit = self._secret
            """,
            "User users, User.name users name, User._secret users secret, "
            "User users created, User users owner_id",
        ),
        (
            """
            class Shared(db.Model):
                __abstract__ = True
                id = db.Column(db.Integer, primary_key=True)
            class HTTPLogEntry(Shared): ...
            class Slow(HTTPLogEntry):
                took = db.Column(db.Integer)
            """,
            "HTTPLogEntry http_log_entry, Shared.id http_log_entry id, "
            "Slow http_log_entry, Slow.took http_log_entry took",
        ),
        (
            """
            class Person(Old):
                __tablename__ = "people"
                name = sa.Column(sa.Text)
            class Cook(Person):
                __tablename__ = "cooks"
                __table_args__ = (sa.UniqueConstraint("id"), {"schema": "staff"})
                id = sa.Column(sa.ForeignKey("people.id"))
            """,
            "Person people, Person.name people name, "
            "Cook staff.cooks, Cook.id staff.cooks id, Cook.id people id",
        ),
        (
            """
            class HeroBase(SQLModel):
                age: int = 0
                limit: ClassVar[int] = 3
            class SuperHero(HeroBase, table=True):
                team_id: int = Field("x", foreign_key="team.id")
                alias: str = Field(sa_column=sa.Column("known_as"))
                team: "Team" = Relationship()
            """,
            "SuperHero superhero, HeroBase.age superhero age, SuperHero.team_id superhero team_id, "
            "SuperHero.team_id team id, SuperHero.alias superhero known_as",
        ),
        (
            """
            class Order(Named): ...
            class Refund(Sales):
                __tablename__ = "refunds"
            @mapper.mapped
            class Tax:
                __tablename__ = "taxes"
            class Plain:
                __tablename__ = "nothing"
            """,
            "Order orders, Refund sales.refunds, Tax taxes",
        ),
        (
            """
            tags = sa.Table("tags", Base.metadata, sa.Column("label", sa.Text), schema="public")
            class Tag(Base):
                __table__ = tags
            """,
            "tags tags, tags tags label, Tag tags, Tag tags label",
        ),
    ],
    ids=["mapped", "flask", "joined", "sqlmodel", "bases", "core"],
)
def test_models_reference_their_tables_and_columns(project, models, expected):
    project.write(BASES + models.replace("\n        ", "\n"))
    assert declared(project) == set(expected.split(", "))


def test_what_sqlalchemy_calls_is_an_entry_point(project):
    project.write(
        BASES
        + """
    from sqlalchemy import event, orm
    class User(Base):
        __tablename__ = "users"
        name: Mapped[str]
        @orm.validates("name")
        def check(self, key, value): ...
    @event.listens_for(User, "before_insert")
    def stamp(mapper, connection, user): ...
    def log(mapper, connection, user): ...
    def unused(): ...
    event.listen(User, "after_insert", log)
    """
    )
    found = {one.id for one in project.sites("models.py").entry_points}
    assert found == {"models.py::User.check", "models.py::stamp", "models.py::log"}
    assert project.targets("models.py::User.name", "calls") == {"models.py::User.check"}
    assert project.targets("models.py::User", "calls") == found
