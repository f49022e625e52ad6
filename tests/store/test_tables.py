"""Every table is compared with a fresh build, and damage to one never gives a wrong answer."""

import contextlib
import shutil
import sqlite3

import pytest

import graphify
from graphify import Queries
from graphify.cli.output import as_json
from graphify.engine.pool import Pool
from graphify.engine.verify import verify
from graphify.sources.root import find_root
from graphify.store import schema
from graphify.store.database import DamagedStore, Store
from graphify.store.integrity import check_integrity
from tests.scenario import Project

FILES = """
#- a.py
def f():
    "Does nothing."
#- b.py
import os
from a import f
def g(x):
    os.getcwd(f(), x.f("now"))
#- Shop.cs
namespace Market;
partial class Shop { void Open() { Close(); } }
#- Shop.Hours.cs
namespace Market;
partial class Shop { void Close() {} }
"""

OF_B = "file = (SELECT id FROM files WHERE path = CAST('b.py' AS BLOB))"
IS_B = "path = CAST('b.py' AS BLOB)"

# For each table, statements that damage it, and the key that `verify` must name.
DAMAGE = {
    **{
        table: [
            (f"DELETE FROM {table} WHERE {OF_B}", "b.py"),
            (f"UPDATE {table} SET data = zeroblob(length(data)) WHERE {OF_B}", "b.py"),
            (f"UPDATE {table} SET data = x'', checksum = 0 WHERE {OF_B}", "b.py"),
            (
                f"UPDATE {table} SET (checksum, data) = "
                f"(SELECT checksum, data FROM {table} WHERE NOT {OF_B}) WHERE {OF_B}",
                "b.py",
            ),
        ]
        for table in schema.BLOB_TABLES
    },
    "meta": [(f"UPDATE meta SET value = value + 1 WHERE key = '{key}'", key) for key in ("nodes", "edges")],
    "files": [
        (f"DELETE FROM files WHERE {IS_B}", "b.py"),
        (f"UPDATE files SET nodes = 0 WHERE {IS_B}", "b.py"),
        (f"UPDATE files SET status = 'skipped' WHERE {IS_B}", "b.py"),
    ],
    "askers": [
        (f"DELETE FROM askers WHERE {OF_B}", "b.py"),
        (f"UPDATE askers SET question = question + 1 WHERE {OF_B}", "b.py"),
    ],
    "derived": [("DELETE FROM derived", "Shop"), ("UPDATE derived SET entries = x'7b7d'", "Shop")],
    "derived_askers": [("DELETE FROM derived_askers", "Shop")],
    "declarers": [("DELETE FROM declarers", "Shop.cs")],
    "owned": [("DELETE FROM owned WHERE id = 'a.py::f'", "a.py::f")],
    "shared": [
        ("DELETE FROM shared", "os.getcwd"),
        ("UPDATE shared SET uses = 2", "os.getcwd"),
        ("UPDATE shared SET record = CAST(replace(record, 'getcwd', 'getpid') AS BLOB)", "os.getcwd"),
    ],
}

QUESTIONS = [
    lambda ask: ask.callers("f", possible=True),
    lambda ask: ask.callers("a.py::f"),
    lambda ask: ask.callers("ext:python:os.getcwd"),
    lambda ask: ask.callers("Market.Shop.Close"),
    lambda ask: ask.callees("g", possible=True),
    lambda ask: ask.explain("b.py::g"),
    lambda ask: ask.find("g"),
    lambda ask: ask.affected("f"),
    lambda ask: ask.affected_tests("f"),
    lambda ask: ask.query("does nothing"),
]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("sound"))
    project.write(FILES)
    project.answers = [as_json(question(Queries(project.root))) for question in QUESTIONS]
    return project


def damaged_copy(sound, place, statement):
    shutil.copytree(sound.root, place)
    with contextlib.closing(sqlite3.connect(place / ".graphify/graph.db", isolation_level=None)) as database:
        assert database.execute(statement).rowcount, "the project leaves this table empty"
    return Project(place)


def test_a_sound_store_passes_and_every_table_is_damaged_below(sound):
    with Store.read(sound.output) as store:
        check_integrity(store)
        tables = store.connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
    assert {name for (name,) in tables} == DAMAGE.keys()


@pytest.mark.filterwarnings("ignore:the graph is stale")
@pytest.mark.parametrize("table", DAMAGE)
def test_damage_is_found_and_never_gives_a_wrong_answer(sound, tmp_path, table):
    for number, (statement, key) in enumerate(DAMAGE[table]):
        project = damaged_copy(sound, tmp_path / str(number), statement)
        named = [each.id for each in verify(find_root(project.root), Pool()).differences]
        assert any(id.startswith(f"{table}: ") and key in id for id in named), (statement, named)
        with Store.read(project.output) as store, pytest.raises(DamagedStore):
            check_integrity(store)
        for question, answer in zip(QUESTIONS, sound.answers, strict=True):
            with contextlib.suppress(DamagedStore):
                assert as_json(question(Queries(project.root, refresh=False))) == answer, statement


def test_the_commands_name_the_damage_and_the_way_out(sound, tmp_path):
    project = damaged_copy(sound, tmp_path / "copy", DAMAGE["mentions"][1][0])
    told = project.run("callers", "a.py::f", status=2).stderr
    assert "b.py in `mentions`" in told
    assert "graphify rebuild" in told
    assert project.json("verify", status=1)["differences"] == [
        {"file": "graph.db", "change": "changed", "kind": "row", "id": "mentions: b.py"}
    ]
    assert "graphify rebuild" in project.run("verify", status=1).stdout
    project.run("rebuild")
    project.check()


@pytest.mark.parametrize("table", ["interfaces", "declared", "node_chunks", "questions", "shared_uses"])
def test_an_update_that_needs_a_lost_row_builds_afresh(sound, tmp_path, table):
    project = damaged_copy(sound, tmp_path / "copy", DAMAGE[table][0][0])
    project.put({"b.py": "def h(): ...\n"})
    (notice,) = graphify.update(project.root).notices
    assert f"b.py in `{table}` is missing" in notice
    project.check()
