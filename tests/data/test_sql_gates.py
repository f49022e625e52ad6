import pytest

from graphify.review.data.column_types import type_change

TABLE = {"migrations/V1__t.sql": "CREATE TABLE t (a int, b varchar(10));", "q.sql": "SELECT b\nFROM t"}
VIEWS = """
    #- views.sql
    CREATE VIEW v AS WITH c AS (SELECT 1 AS a, 2 AS b) SELECT * FROM c;
    CREATE VIEW w AS SELECT * FROM v;
    #- q.sql
    WITH x AS (SELECT * FROM w)
    SELECT b FROM x
    #- app.py
    def f(db):
        for row in db.execute("SELECT * FROM v"):
            print(row["a"], row.get("b"))
"""


def test_a_column_is_followed_through_stars(found):
    assert found(VIEWS, {"views.sql": ("2 AS b", "2 AS c")}) == {
        "sql_contract error q.sql:2 table:v::b",
        "sql_contract warning app.py:3 table:v::b",
        "sql_contract warning views.sql:1 table:v::c",
        "sql_contract warning views.sql:1 table:w::c",
    }


def test_readers_that_moved_on_pass(found):
    assert found(VIEWS, {"views.sql": ("1 AS a, ", ""), "app.py": ('"a"', '"b"')}) == set()


def test_a_star_over_a_foreign_table_is_unknown(found):
    assert found(VIEWS, {"views.sql": ("* FROM c", "* FROM elsewhere")}) == {
        "sql_contract warning q.sql:2 table:v::b",
        "sql_contract warning app.py:3 table:v::a",
        "sql_contract warning app.py:3 table:v::b",
    }


def test_dbt_models(found):
    files = {"models/a.sql": "SELECT x, y FROM raw", "models/b.sql": "SELECT y FROM {{ ref('a') }}"}
    assert found(files, {"models/a.sql": (", y", "")}) == {"sql_contract error models/b.sql:1 table:a::y"}


def test_a_frame_from_a_file_is_followed_to_its_consumer(found):
    files = """
        #- q.sql
        SELECT a, b FROM t
        #- load.py
        import pandas as pd
        def load(db): return pd.read_sql(open("q.sql").read(), db)
        #- use.py
        from load import load
        def use(db): return load(db).b
    """
    assert found(files, {"q.sql": (", b", "")}) == {
        "sql_contract error use.py:2 q.sql::b",
        "dataframe_schema error use.py:2 load.py::load::b",
    }


@pytest.mark.parametrize(
    ("migration", "finding"),
    [
        ("ALTER TABLE t DROP COLUMN b", "error q.sql:1 table:t::b"),
        ("ALTER TABLE t RENAME b TO c", "error q.sql:1 table:t::b"),
        ("ALTER TABLE t ALTER COLUMN b TYPE int", "error q.sql:1 table:t::b"),
        ("ALTER TABLE `t` CHANGE b c text", "error q.sql:1 table:t::b"),
        ("ALTER TABLE t MODIFY b varchar(20)", "warning q.sql:1 table:t::b"),
        ("DROP TABLE t", "error q.sql:2 table:t"),
        ("ALTER TABLE t RENAME TO u", "error q.sql:2 table:t"),
        ("RENAME TABLE t TO u", "error q.sql:2 table:t"),
        ("DO $$ BEGIN ALTER TABLE t DROP b; END $$", "warning q.sql:1 table:t::b"),
        ("ALTER TABLE t DROP COLUMN a, ADD COLUMN c int", None),
        ("ALTER TABLE t ALTER COLUMN b SET NOT NULL", None),
        ("ALTER TABLE t DROP b; ALTER TABLE t ADD b VARCHAR(10)", None),
        ("CREATE TABLE n AS SELECT * FROM t; DROP TABLE t; ALTER TABLE n RENAME TO t", None),
        ("-- +goose Up\nALTER TABLE t ADD c int;\n-- +goose Down\nDROP TABLE t", None),
    ],
)
def test_migrations(found, migration, finding):
    assert found(TABLE, {"migrations/V10__next.sql": migration}) == (
        {f"data_drift {finding}"} if finding else set()
    )


def test_a_migration_is_judged_at_its_place(found):
    files = {**TABLE, "q.sql": "", "migrations/V2__fill.sql": "UPDATE t SET b = 'x'"}
    change = {"migrations/V10__drop.sql": "UPDATE t SET a = b;\nALTER TABLE t DROP b;\nUPDATE t SET a = b;"}
    assert found(files, change) == {"data_drift error migrations/V10__drop.sql:3 table:t::b"}


def test_only_the_live_definition_of_a_view_counts(found):
    views = "CREATE VIEW v AS SELECT b FROM t;\nCREATE VIEW w AS SELECT b FROM t"
    files = {**TABLE, "q.sql": "", "migrations/V2__views.sql": views}
    change = {"migrations/V3__drop.sql": "DROP VIEW v; ALTER TABLE t DROP b"}
    assert found(files, change) == {"data_drift error migrations/V2__views.sql:2 table:t::b"}


def test_scripts_that_undo_or_clear_are_no_schema(found):
    drops = dict.fromkeys(["migrations/V2__t.down.sql", "scripts/reset.sql", "tests/end.sql"], "DROP TABLE t")
    assert found(TABLE, drops) == set()


def test_each_service_has_its_own_table(found):
    files = {f"{name}/schema.sql": "DROP TABLE IF EXISTS t; CREATE TABLE t (a int, b int)" for name in "xy"}
    files |= {f"{name}/app.py": "def f(db): db.execute('INSERT INTO t (b) VALUES (1)')" for name in "xy"}
    assert found(files, {"x/schema.sql": (", b int", "")}) == {"data_drift error x/app.py:1 table:t::b"}


def test_a_bare_name_may_move_to_the_other_table(found):
    files = {
        "s.sql": "CREATE TABLE t (a int, b int); CREATE TABLE u (c int)",
        "q.sql": "SELECT a, b FROM t, u",
    }
    change = {"s.sql": "CREATE TABLE t (z int); CREATE TABLE u (c int, a int)"}
    assert found(files, change) == {"data_drift error q.sql:1 table:t::b"}


def test_a_dataset(found):
    files = {"s.sql": "CREATE SCHEMA sales; CREATE SCHEMA hr;", "q.sql": "SELECT 1 FROM sales.t, hr.t"}
    assert found(files, {"s.sql": "CREATE SCHEMA hr"}) == {"data_drift error q.sql:1 table:sales.t"}


def test_a_schema_that_moves_or_first_appears_breaks_nothing(found):
    moved = {
        "migrations/V1__t.sql": None,
        "db/t.sql": "CREATE TABLE t (b VARCHAR(10)); CREATE TABLE u (a int)",
    }
    assert found({**TABLE, "r.sql": "SELECT z FROM u"}, moved) == set()


def test_a_schema_in_python(found):
    files = {"db.py": "def make(c): c.execute('CREATE TABLE t (a int, b int)')", "q.sql": "SELECT b FROM t"}
    assert found(files, {"db.py": (", b int", "")}) == {"data_drift error q.sql:1 table:t::b"}


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ("int", "bigint", "widened"),
        ("bigint", "int", "changed"),
        ("varchar(20)", "varchar(10)", "changed"),
        ("text", "varchar(10)", "changed"),
        ("varchar(10)", "text", "widened"),
        ("decimal(10, 2)", "decimal(12, 0)", "changed"),
        ("int32", "int64", "changed"),
        ("bigint", "int64", "none"),
        ("int", "", "none"),
    ],
)
def test_type_change(before, after, change):
    assert type_change(before, after) == change


def test_a_file_is_followed_from_its_loader_to_where_it_is_run(found):
    files = """
        #- q.sql
        SELECT a, b FROM t
        #- app.py
        def query(): return open("q.sql").read()
        def rows(db, sql): return db.execute(sql).fetchall()
        def use(db): return [row["b"] for row in rows(db, query())]
    """
    assert found(files, {"q.sql": (", b", "")}) == {"sql_contract error app.py:3 q.sql::b"}


def test_a_suffix_from_the_settings_is_read_as_its_language(found):
    before = {
        "graphify.toml": 'extensions = { ".ddl" = "sql", ".job" = "python" }',
        "db/1_t.ddl": "CREATE TABLE t (a int, b int);",
        "q.ddl": "SELECT b FROM t",
        "night.job": "def run(db):\n    db.execute('SELECT a, b FROM t')",
    }
    after = {"db/2_b.ddl": "ALTER TABLE t DROP COLUMN b;", "db/3_a.down.ddl": "ALTER TABLE t DROP COLUMN a;"}
    assert found(before, after) == {
        "data_drift error q.ddl:1 table:t::b",
        "data_drift error night.job:2 table:t::b",
    }
