import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphify import NoMatch, Queries, update
from graphify.query.search import index as search_index
from graphify.store import folder
from graphify.store.lock import Lock
from tests.scenario import Project

PADDING = "\n".join(f"        step_{n} = {n}" for n in range(120))
APPLICATION = f'''
    #- app/web.py
    from flask import Flask
    from app.accounts import admit
    app = Flask(__name__)

    @app.post("/enter")
    def enter():
        return admit("x")
    #- app/accounts.py
    from app.keys import Checker

    def admit(text, checker: Checker = None):
        return checker.check(text)
    #- app/keys.py
    import sqlite3

    class Checker:
        def check(self, text): ...

    class ApiKeyChecker(Checker):
        def check(self, text):
            """Validates an API key."""
            sqlite3.connect("").execute("SELECT id FROM tokens")
    #- schema.sql
    CREATE TABLE tokens (id INT);
    #- app/editor.py
    # Takes back the last edit, as undo does.
    def revert(): ...
    def worker(): "Does the work."
    def upgradeWebSocket(): ...
    def auth(): ...
    def pay(): "订单退款的处理"
    def other(): raise ValueError("用户登录 café quota exceeded")

    def lengthy():
{PADDING}
        return "needle"
    def rewind(): return lengthy()
    #- tests/test_undo.py
    def test_undo_twice(): "Undo, undo and undo."
    #- vendor/undo.py
    def undo(): "Undo, undo and undo."
'''


@pytest.fixture(scope="module")
def application(built_project):
    return built_project(APPLICATION)


@pytest.fixture(scope="module")
def query(application):
    return Queries(application.root).query


@pytest.fixture
def copy(application, query, tmp_path):
    query("undo")
    made = Project(shutil.copytree(application.root, tmp_path / "copy"))
    update(made.root)
    return made


@pytest.fixture
def indexed(monkeypatch):
    """The files that are read for the index."""
    read, real = [], search_index._file_words
    monkeypatch.setattr(search_index, "_file_words", lambda *given: read.append(given[1]) or real(*given))
    return read


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("how does undo work", "revert"),
        ("validation of keys", "check"),
        ("exceeding quotas", "other"),
        ("CAFE", "other"),
        ("websocket", "upgradeWebSocket"),
        ("authentication", "auth"),
        ("退款流程", "pay"),
        ("理", "pay"),
        ("test_undo_twice", "test_undo_twice"),
        ('needle" OR body:* NEAR(^ -\0', "lengthy"),
    ],
    ids=ascii,
)
def test_the_best_match(query, question, label):
    assert query(question).nodes[0].label == label


def test_tests_and_then_vendored_code_come_last(query):
    files = list(dict.fromkeys(node.file for node in query("how does undo work").nodes))
    assert files == ["app/editor.py", "tests/test_undo.py", "vendor/undo.py"]


def test_an_answer_has_the_flow_from_a_route_to_a_table_and_then_the_source(application):
    lines = application.run("query", "how are API keys validated").stdout.splitlines()
    assert lines[:6] == [
        "Flow:",
        "  route POST /enter (app/web.py:5)",
        "    calls enter (app/web.py:6)",
        "      calls admit (app/accounts.py:3)",
        "        calls ApiKeyChecker.check (app/keys.py:7)",
        "          reads table:tokens",
    ]
    assert '8          """Validates an API key."""' in lines


def test_a_long_definition_is_cut_around_the_words(query):
    (source, *_) = query("needle", budget=300).sources
    first, last = source.excerpts
    assert (first.lines[0], last.lines[-1]) == ("def lengthy():", '    return "needle"')
    assert source.omitted == last.first_line - first.first_line - len(first.lines) > 0


def test_a_wrapper_brings_the_source_of_what_does_its_work(query):
    assert [source.id for source in query("rewind").sources[:2]] == [
        "app/editor.py::rewind",
        "app/editor.py::lengthy",
    ]


def test_every_budget_is_kept(query):
    for budget in range(40, 900, 37):
        found = query("API keys, undo and the needle", budget=budget)
        assert found.nodes and found.tokens <= budget


def test_only_a_query_reads_for_the_index_and_only_what_changed(copy, indexed):
    saved, ask = copy.output / folder.SEARCH_INDEX, Queries(copy.root)
    before = saved.read_bytes()
    copy.edit("app/editor.py", "needle", "thread")
    copy.move("app/accounts.py", "app/people.py")
    copy.delete("vendor/undo.py")
    assert (saved.read_bytes(), indexed) == (before, [])
    kept = [ask.query(words) for words in ("thread undo", "admit API keys")]
    assert indexed == ["app/editor.py", "app/people.py"]
    with pytest.raises(NoMatch):
        ask.query("needle")
    saved.unlink()
    assert kept == [ask.query(words) for words in ("thread undo", "admit API keys")]


def test_text_that_the_graph_has_not_seen_is_not_kept(copy):
    (copy.output / folder.SEARCH_INDEX).unlink()
    editor = copy.root / "app/editor.py"
    text = editor.read_text("utf-8")
    editor.write_text(text.replace("needle", "thread"), "utf-8")
    with pytest.warns(RuntimeWarning, match="stale"):
        assert Queries(copy.root, refresh=False).query("revert").nodes[0].label == "revert"
    editor.write_text(text, "utf-8")
    assert Queries(copy.root).query("needle").nodes[0].label == "lengthy"


def test_gitattributes_say_what_is_vendored(copy):
    copy.put({".gitattributes": "app/editor.py linguist-vendored"})
    assert Queries(copy.root).query("undo").nodes[0].file == "tests/test_undo.py"


def test_a_damaged_index_is_made_again(copy, query):
    saved, ask = copy.output / folder.SEARCH_INDEX, Queries(copy.root)
    sound = saved.read_bytes()
    for damaged in (b"", sound[:5000], sound.replace(b"::lengthy", b"::lengthz")):
        saved.write_bytes(damaged)
        assert ask.query("needle") == query("needle")
        assert saved.read_bytes() != damaged


def test_a_query_answers_when_the_index_cannot_be_saved(copy, query):
    saved, ask = copy.output / folder.SEARCH_INDEX, Queries(copy.root)
    saved.unlink()
    with Lock(str(copy.output / "search.lock")).acquire(1):
        assert ask.query("undo") == query("undo")
    assert not saved.exists()
    saved.mkdir()
    assert ask.query("undo") == query("undo")


def test_queries_at_once_agree(copy, query, indexed):
    (copy.output / folder.SEARCH_INDEX).unlink()
    ask = Queries(copy.root)
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(ask.query, ["undo"] * 3)) == [query("undo")] * 3
    indexed.clear()
    assert (ask.query("undo"), indexed) == (query("undo"), [])
