"""Alembic's migrations make the schema that models, queries and SQL are checked against."""

import pytest

from graphify.store.database import Store


def revision(name, follows, *steps, rest=""):
    head = (
        f"import sqlalchemy as sa\nfrom alembic import op\nrevision = {name!r}\ndown_revision = {follows!r}\n"
    )
    return head + "def upgrade():\n" + "".join(f"    {step}\n" for step in steps or ["pass"]) + rest


MODELS = """from sqlalchemy import select
from sqlalchemy.orm import DeclarativeBase, Mapped
class Base(DeclarativeBase): ...
class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int]
    net: Mapped[int]
def large():
    return select(Order.id).where(Order.net > 9)
"""
CREATE = "op.create_table('orders', sa.Column('id', sa.Integer()), sa.Column('net', sa.Integer))"
DROP = "op.drop_column('orders', 'net')"
SHOP = {
    "models.py": MODELS,
    "db/m.py": revision("first", None, CREATE, rest="def downgrade():\n    op.drop_table('orders')\n"),
}
REPORT = {"report.sql": "SELECT net FROM orders"}
NET_IS_GONE = {f"data_drift error models.py:{line} table:orders::net" for line in (7, 9)}
WITHOUT_NET = MODELS.replace("    net: Mapped[int]\n", "").replace("Order.net", "Order.id")


@pytest.mark.parametrize(
    "migration",
    [
        revision("second", "first", DROP),
        revision("second", "first", "op.alter_column('orders', 'net', new_column_name='total')"),
        revision(
            "second", "first", "with op.batch_alter_table('orders') as batch:", "    batch.drop_column('net')"
        ),
        revision("second", "first", "for name in ('net', 'tax'):", "    op.drop_column('orders', name)"),
        revision(
            "second", "first", "drop('net')", rest="def drop(name):\n    op.drop_column('orders', name)\n"
        ),
        revision("second", "first", "op.execute('ALTER TABLE orders DROP COLUMN net')"),
        revision("second", "first", "op.execute('UPDATE orders SET id = net')", DROP),
    ],
    ids=["drop", "rename", "batch", "loop", "function", "sql", "backfill"],
)
def test_a_column_that_a_model_still_has_must_stay(found, migration):
    assert found(SHOP, {"db/a.py": migration}) == NET_IS_GONE


def test_a_column_may_go_along_with_its_field_unless_sql_reads_it(found):
    change = {"db/a.py": revision("second", "first", DROP), "models.py": WITHOUT_NET}
    assert found(SHOP | REPORT, change) == {"data_drift error report.sql:1 table:orders::net"}


def test_a_renamed_table_is_reported_once_for_each_line(found):
    change = {"db/a.py": revision("second", "first", "op.rename_table('orders', 'sales')")}
    assert found(SHOP, change) == {f"data_drift error models.py:{line} table:orders" for line in (4, 9)}


def test_revisions_run_in_their_own_order_and_only_upwards(found):
    undo = f"def downgrade():\n    {DROP}\n"
    change = {
        "db/z.py": revision("second", "first", DROP),
        "db/b.py": revision("merge", ("first", "second")),
        "db/a.py": revision(
            "third", "merge", "op.add_column('orders', sa.Column('net', sa.Integer))", rest=undo
        ),
    }
    assert found(SHOP, change) == set()


def test_a_new_type_concerns_sql_but_not_the_model(found):
    change = {"db/a.py": revision("second", "first", "op.alter_column('orders', 'net', type_=sa.String(9))")}
    assert found(SHOP | REPORT, change) == {"data_drift error report.sql:1 table:orders::net"}


def test_a_step_that_cannot_be_read_only_warns(found):
    change = {"db/a.py": revision("second", "first", "op.drop_column('orders', input())")}
    assert {finding.split()[1] for finding in found(SHOP, change)} == {"warning"}


def test_with_no_migrations_a_removed_field_warns_the_sql_that_reads_it(found):
    findings = found({"models.py": MODELS} | REPORT, {"models.py": WITHOUT_NET})
    assert findings == {"data_drift warning report.sql:1 table:orders::net"}


def test_a_revision_writes_its_tables_and_has_two_entry_points(project):
    project.write(SHOP)
    assert project.targets("db/m.py::upgrade", "writes") == {
        "table:orders",
        "table:orders::id",
        "table:orders::net",
    }
    with Store.read(project.output) as store:
        assert [one.id for one in store.sites("db/m.py").entry_points] == [
            "db/m.py::upgrade",
            "db/m.py::downgrade",
        ]
