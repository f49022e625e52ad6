import subprocess
import sys

import pytest

from graphify.frameworks.python_data.sources import endpoint


def assumed(project, source):
    return {
        edge["target"]: edge.get("assumed_schema", [])
        for edge in project.links
        if (edge["source"], edge["relation"]) == (source, "reads") and "::" not in edge["target"]
    }


def test_sql_that_is_run(project):
    project.write('''
        #- app.py
        import pandas as pd
        from sqlalchemy import text
        QUERY = """
            SELECT a
            FROM t WHERE b = %(b)s
        """
        def constant(cursor): cursor.execute(QUERY, {"b": 1})
        def pieces(db, more):
            sql = ("SELECT a "
                   "FROM u")
            if more:
                sql += " WHERE b = 1"
            db.execute(text(sql))
        def formatted(db, name, where):
            db.execute(f"SELECT a FROM {name}")
            db.execute(f"SELECT b, {name} FROM t WHERE c = 1 {where}")
        def rows(db):
            for row in db.execute("SELECT * FROM t").fetchall():
                print(row["a"], row.b, row[0])
        def frame(db):
            df = pd.read_sql("SELECT *, 1 AS one FROM t", db)
            df["new"] = df["a"] + df["one"]
            df[["new", "b"]].to_sql("out", db, schema="s")
        class Store:
            SAVE = "INSERT INTO t (a) VALUES (?)"
            def save(self): self.db.executemany(self.SAVE, [])
        def not_run(log, shell):
            log.info("SELECT a FROM t")
            shell.execute("update the list")
    ''')
    assert assumed(project, "app.py::constant") == {"table:t": ["a", "b"]}
    assert project.edge("app.py::constant", "table:t::b", "reads")["lines"] == [5]
    assert project.edge("app.py::pieces", "table:u", "reads")["lines"] == [10]
    assert assumed(project, "app.py::formatted") == {"table:t": ["b", "c"]}
    assert assumed(project, "app.py::rows") == assumed(project, "app.py::frame") == {"table:t": ["a", "b"]}
    assert project.targets("app.py::frame", "writes") == {"table:s.out"}
    assert project.targets("app.py::Store.save", "writes") == {"table:t", "table:t::a"}
    assert assumed(project, "app.py::not_run") == {}


def test_loading_a_file(project):
    project.write("""
        #- app/jobs.py
        import os, pandas as pd
        from pathlib import Path
        SQL = Path(__file__).parent / "sql"
        def beside(db): return pd.read_sql((SQL / "q.sql").read_text(), db)["net"]
        def joined(): return open(os.path.join(os.path.dirname(__file__), "sql", "q.sql"))
        def wrapped(): return load_query("q.sql")
        def written(): open("out.sql", "w"); print("q.sql")
    """)
    assert project.nodes["app/sql/q.sql"]["kind"] == "placeholder"
    assert assumed(project, "app/jobs.py::wrapped") == {}
    assert project.write({"app/sql/q.sql": "SELECT 1 AS net"}).parsed == 1
    assert assumed(project, "app/jobs.py::beside") == {"app/sql/q.sql": ["net"]}
    assert project.edge("app/jobs.py::joined", "app/sql/q.sql", "reads")["confidence"] == "EXTRACTED"
    assert project.edge("app/jobs.py::wrapped", "app/sql/q.sql", "reads")["confidence"] == "INFERRED"
    assert assumed(project, "app/jobs.py::written") == {}
    project.write({"other/q.sql": ""})
    assert assumed(project, "app/jobs.py::wrapped") == {}


def test_json_responses(project):
    project.write("""
        #- api.py
        import json, httpx, requests
        from urllib.request import urlopen
        BASE = "https://me:hunter2@api.example.com"
        def orders():
            response = requests.get(BASE + "/orders?key=hunter2")
            response.raise_for_status()
            body = response.json()
            return body.get("next"), [item["sku"] for item in body["items"]]
        async def one(id):
            async with httpx.AsyncClient(base_url=BASE) as client:
                return (await client.get(f"/orders/{id}")).json()["net"]
        def plain():
            with urlopen("http://example.com/a") as reply:
                return json.loads(reply.read())["b"]
        def other(cache, host):
            return cache.get("https://example.com").json()["a"], requests.get(host + "/a").json()["a"]
    """)
    assert assumed(project, "api.py::orders") == {
        "ext:http:api.example.com/orders": ["items", "items.sku", "next"]
    }
    assert assumed(project, "api.py::one") == {"ext:http:api.example.com/orders/{}": ["net"]}
    assert assumed(project, "api.py::plain") == {"ext:http:example.com/a": ["b"]}
    assert assumed(project, "api.py::other") == {}
    assert b"hunter2" not in (project.output / "graph.json").read_bytes()


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://Example.com:8080/v1/a/;s=1#top", "example.com:8080/v1/a"),
        ("https://example.com/bot12:abc/hooks/a1b2c3d4e5f6a7b8c9", "example.com/{}/hooks/{}"),
        ("https://me:12/34@example.com/a", ""),
        ("ftp://example.com/a", ""),
    ],
)
def test_an_endpoint_keeps_no_secret(url, name):
    assert endpoint(url) == name


def test_text_that_is_not_run_imports_no_sql_parser():
    script = """
import sys
from graphify.languages.python.extraction.extract import extract
from graphify.model.settings import Limits
from graphify.registry.frameworks import interests_of
source = b'A = "SELECT a FROM t"\\ndef f(c): c.execute("SELECT 1"); c.execute(c.sql)'
extract(source, Limits(), interests_of('python'))
assert "sqlglot" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
