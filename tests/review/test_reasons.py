import json
import shutil

import pytest

from graphify.cli.main import main

TOTAL = "prices.py::total"
WORDS = "Finance asked. Totals must be in whole cents."


@pytest.fixture
def run(shop, capsys):
    """A command that starts no review, in this process. Gives its JSON, or its complaint."""

    def run(*words, status=0):
        assert main([*words, "--root", str(shop.root), "--json"]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


def records(repo):
    return {path.name: path.read_bytes() for path in (repo.root / ".graphify-reviews").glob("*")}


def test_slots_are_ranked_and_leave_out_what_did_not_change(judged):
    body = "(items):\n    return [item.price * item.count for item in items]\n"
    before = f"#- a.py\ndef used(): 1\ndef quiet(): 1\ndef same(): 1\ndef gone(x): raise x\ndef old{body}"
    after = (
        f"#- a.py\n# Same.\ndef same():\n    1\ndef used(): 2\ndef quiet(): 2\ndef new{body}class C: ...\n"
    )
    slots = judged(before + "#- b.py\nfrom a import used\n#- c.py\nimport a\na.used()\n", after).slots
    assert [(slot.key, slot.change, slot.dependents, slot.previous_id) for slot in slots] == [
        ("a.py::used", "changed", 2, None),
        ("a.py::gone", "removed", 0, None),
        ("a.py::new", "renamed", 0, "a.py::old"),
        ("a.py::quiet", "changed", 0, None),
        ("a.py::C", "added", 0, None),
    ]


def test_asking_and_resuming(shop, run, tmp_path):
    shop.commit({"tax.py": "RATE = 2\nLIMIT = 3\n"})
    tests = f"git config -f {tmp_path.as_posix()}/runs --add tests.ran once"
    asked = shop.json("review", "--base", "start", "--reasons", "ask", "--tests", tests, status=6)
    assert (asked["verdict"], asked["closed"], run("review", "--log")["last_reviewed"]) == (
        "waiting",
        False,
        None,
    )
    note = run("reason", "note", WORDS)["id"]
    answers, before = tmp_path / "answers.json", records(shop)
    for wrong in (
        {"prices.py::totl": "why"},
        {TOTAL: {"note": note, "quote": "made up"}},
        {TOTAL: {"stated": "x"}},
    ):
        answers.write_text(json.dumps({"tax.py::RATE": "fine", **wrong}))
        shop.run("review", "--reasons", answers, status=2)
    assert records(shop) == before

    shutil.rmtree(shop.output)
    shop.commit(message="Keep the records")
    answers.write_text(json.dumps({TOTAL: {"note": note, "quote": "whole cents"}, "tax.py::RATE": "the law"}))
    closed = shop.json("review", "--reasons", answers)
    assert (closed["verdict"], closed["closed"], closed["id"]) == ("pass", True, asked["id"])
    assert ((tmp_path / "runs").read_text().count("once"), shop.output.exists()) == (1, False)
    assert run("review", "--log")["last_reviewed"] == asked["range"]["head"]
    assert [(each["tier"], each["reason"], each["evidence_level"]) for each in run("reason")["slots"]] == [
        ("stated", "whole cents", "verbal"),
        ("asserted", "the law", "task_context"),
        ("unstated", None, "unstated"),
    ]


def test_answers_do_not_close_a_review_of_other_code(shop):
    shop.run("review", "--base", "start", "--reasons", "ask", status=6)
    shop.commit({"prices.py": ""})
    assert "HEAD has moved" in shop.run("review", "--reasons", "-", input="{}", status=2).stderr


def test_answers_with_no_review_waiting(shop, run):
    shop.run("review", "--base", "start", "--reasons", "-", input='{"unknown": "why"}', status=2)
    assert (records(shop), shop.output.exists()) == ({}, False)
    shop.run("review", "--base", "start", "--reasons", "-", input=json.dumps({TOTAL: "why"}))
    assert run("reason", "list", "total")["slots"][0]["reason"] == "why"


def test_reasons_and_evidence(shop, run):
    shop.commit({"tax.py": "".join(f"RATE_{number} = 1\n" for number in range(6))}, "Add rates")
    shop.run("review", "--base", "start")

    def total():
        (slot,) = run("reason", "list", TOTAL)["slots"]
        return slot["tier"], slot["evidence_level"], slot["outcome"]

    listed = run("evidence")
    first = listed["slots"][0]
    assert (listed["total"], len(listed["slots"]), first["key"]) == (7, 5, TOTAL)
    assert {"total", "SHOP-7"} <= set(first["hints"]) and "Add rates" not in first["hints"]
    assert first["window"]["since"] < first["time"] < first["window"]["until"]

    run("evidence", "log", "total", "found_nothing")
    assert run("evidence", "list", "--all")["slots"][-1]["key"] == TOTAL
    run("evidence", "attach", "total", "--kind", "chat", "--uri", "chat:1", "--stance", "contradicts")
    assert total() == ("unstated", "unstated", "attached")
    run("evidence", "attach", "total", "--kind", "verbal", "--label", "Stand-up", "--time", "2030-01-31")
    assert total() == ("unstated", "verbal", "attached")
    run("evidence", "attach", "total", "--kind", "issue", "--uri", "issue:7", "--uri", "issue:8")
    assert (total(), run("evidence")["total"]) == (("unstated", "linked", "attached"), 6)

    note = run("reason", "note", WORDS, "--author", "Ana")["id"]
    assert (
        run("reason", "add", "total", "--note", note[:6], "--span", "0:13")["reasons"][0]["text"]
        == "Finance asked"
    )
    run("reason", "add", "total", "--assert", "to match the ledger")
    assert total() == ("stated", "linked", "attached")
    assert [each["text"] for each in run("reason", "notes")["notes"]] == [WORDS]

    before = records(shop)
    for status, *words in (
        (4, "reason", "add", "total", "nothing", "--assert", "why"),
        (4, "reason", "add", "total", "--note", "nothing"),
        (2, "reason", "add", "total", "--note", note, "--span", "5:500"),
        (2, "reason", "note", " "),
        (2, "reason", "note", "not UTF-8: \udcff"),
        (2, "evidence", "log", "RATE_1", "attached"),
        (2, "evidence", "attach", "total", "--kind", "issue"),
        (2, "evidence", "attach", "total", "--kind", "email", "--uri", "data:text/plain,contents"),
        (2, "evidence", "attach", "total", "--kind", "task", "--label", "contents " * 30),
        (2, "evidence", "attach", "total", "--kind", "task", "--label", "a", "--time", "soon"),
    ):
        assert run(*words, status=status).count("\n") == 1
    assert records(shop) == before


def test_history_finds_the_records_after_a_merge_a_rebase_and_a_squash(shop, run):
    def reasons():
        return [[each["reason"] for each in event["records"]] for event in run("history", "total")["events"]]

    shop.run("review", "--base", "start", "--reasons", "-", input=json.dumps({TOTAL: "cents"}))
    shop.commit(message="Keep the records")
    shop.git("checkout", "-qb", "other", "start")
    run("reason", "note", "Said on another branch")
    shop.commit({"other.txt": ""}, "Go on")
    shop.git("checkout", "-qb", "merged")
    shop.git("merge", "-q", "--no-edit", "main")
    assert (reasons(), len(run("reason", "notes")["notes"])) == ([["cents"], []], 1)
    shop.git("rebase", "-q", "other", "main")
    shutil.rmtree(shop.output)
    assert reasons() == [["cents"], []]
    shop.git("reset", "-q", "--soft", "start")
    shop.commit(message="Squashed")
    shop.commit({"prices.py": "def total(items):\n    return 0\n"}, "Not reviewed")
    assert reasons() == [[], ["cents"], []]
