"""Each gate fails, and passes a near miss, through the command line."""

import json

import pytest

SHOP = """
    #- db/001_orders.sql
    CREATE TABLE sales.orders (id int, net numeric, note text, region text);
    #- totals.sql
    SELECT region, sum(net) AS total, count(*) AS n FROM sales.orders GROUP BY region
    #- report.py
    import pandas as pd
    from rates import rates
    def report(db):
        totals = pd.read_sql(open("totals.sql").read(), db)
        return totals["total"], rates()["rate"]
    #- rates.py
    import pandas as pd
    def rates():
        return pd.DataFrame({"rate": [0.2], "since": [2020]})
"""
DROP = "text);\nALTER TABLE sales.orders DROP COLUMN {};"
CASES = {
    "sql_contract": (
        "totals.sql",
        ("AS total", "AS sum"),
        (", count(*) AS n", ""),
        "report.py:5",
        "totals.sql::n",
    ),
    "dataframe_schema": (
        "rates.py",
        ('"rate"', '"vat"'),
        ('"since"', '"year"'),
        "report.py:5",
        "rates.py::rates::since",
    ),
    "data_drift": (
        "db/001_orders.sql",
        ("text);", DROP.format("net")),
        ("text);", DROP.format("note")),
        "totals.sql:1",
        "table:sales.orders::note",
    ),
}


@pytest.mark.parametrize("gate", CASES)
def test_gate(repo, gate):
    path, breaking, harmless, place, slot = CASES[gate]
    base = repo.commit(SHOP)
    original = (repo.root / path).read_text()

    def review(edit, status):
        repo.commit({path: original.replace(*edit)})
        return json.loads(repo.run("review", "--base", base, "--json", status=status).stdout.splitlines()[-1])

    failed = review(breaking, 1)
    assert [name for name, passed in failed["gates"].items() if not passed] == [gate]
    assert [f"{f['file']}:{f['line']}" for f in failed["findings"] if f["severity"] == "error"] == [place]
    passed = review(harmless, 0)
    assert ("column", "removed") in [(s["kind"], s["change"]) for s in passed["slots"] if s["key"] == slot]


def test_explain_shows_the_assumed_schema_from_both_ends(project):
    project.put({"a.py": 'def f(db):\n    return db.execute("SELECT id, net FROM orders")\n'})
    assert "table:orders (assumes id, net)\n" in project.run("explain", "f").stdout
    assert "a.py:2: f (assumes id, net)\n" in project.run("explain", "table:orders").stdout
    reads = project.json("explain", "table:orders")["incoming"]["reads"]
    assert [edge["assumed_schema"] for edge in reads] == [["id", "net"]]
