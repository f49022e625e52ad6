"""Schemas, queries, dbt models, and Python that runs or loads them."""

from hypothesis import strategies as st

from tests.choices import some_lines


def _lines(*choices):
    return some_lines(*choices, max_size=4)


_SQL = _lines(
    "CREATE TABLE a (x int, y text);",
    "CREATE TABLE b (x int);",
    "ALTER TABLE b ADD COLUMN y int;",
    "ALTER TABLE a RENAME COLUMN y TO z;",
    "DROP TABLE a;",
    "CREATE VIEW v AS SELECT x, y FROM a;",
    "SELECT y, z FROM a JOIN b USING (x);",
    "SELECT z FROM {{ ref('q') }}, a;",
    "UPDATE a SET y = z FROM b;",
    "SELECT FROM WHERE (;",
)
_PYTHON = _lines(
    "import pandas as pd, pathlib, requests",
    "def load(c): return pd.read_sql(open('q.sql').read(), c)['x']",
    "def near(): return (pathlib.Path(__file__).parent / 'q.sql').read_text()",
    "def somewhere(root): return open(root + '/models/q.sql')",
    "def wrapped(): return load_sql('schema.sql')",
    "def run(c): c.execute('SELECT y, z FROM a, b')",
    "def make(c): c.execute('CREATE TABLE b (z int)')",
    "def get(): return requests.get('https://example.com/a').json()['x']",
)

FILES = {
    **dict.fromkeys(["schema.sql", "q.sql", "db/q.sql", "db/models/q.sql", "db/1_up.sql"], _SQL),
    **dict.fromkeys(["job.py", "db/job.py"], _PYTHON),
    "db/dbt_project.yml": st.just("name: shop"),
}
