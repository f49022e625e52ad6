import os
import shutil
import subprocess
import sys

import pytest

from graphify.model.errors import WriteError
from graphify.review.journal import Journal
from graphify.review.reasons import add_note
from graphify.sources.root import find_root
from tests.scenario import FIXTURES


@pytest.fixture
def folder(project):
    return shutil.copytree(FIXTURES / "reviews-format-1", project.root / ".graphify-reviews")


def test_format_1_opens(project, folder):
    """The fixture is never written again: it stands for what users have committed."""
    journal = Journal(find_root(project.root))
    assert journal.warnings == []
    assert [journal.verdict(run) for run in journal.started] == ["interrupted", "fail", "pass"]
    assert len(journal.reviewed()) == 1
    total, rate = journal.entries()
    assert (total.slot.key, total.reason.tier, total.reason.text) == (
        "prices.py::total",
        "stated",
        "whole cents",
    )
    assert (total.level, [each.stance for each in total.pointers]) == ("linked", ["supports", "contradicts"])
    assert journal.notes[total.reason.note].text[total.reason.start : total.reason.end] == "whole cents"
    assert (rate.reason.tier, rate.outcome, list(rate.overrides)) == (
        "asserted",
        "found_nothing",
        ["signature"],
    )
    assert project.json("evidence")["total"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is damaged"),
        (b"<<<<<<< HEAD\n{}", "is damaged"),
        (b"[" * 100_000, "is damaged"),
        (b'{"format": 1, "type": "note", "id": "a", "time": "2030-01-01", "text": 1}', "is damaged"),
        (b'{"format": 1, "type": "note", "id": "a", "time": "soon", "text": ""}', "is damaged"),
        (b'{"format": 1, "type": "note", "id": "a", "time": "2030-01-01", "text": "\xff"}', "is damaged"),
        (b'{"format": 2, "id": 7}', "is from a newer release"),
        (b'{"format": 1, "type": "approval"}', "is from a newer release"),
    ],
    ids=range(8),
)
def test_a_record_that_cannot_be_read_is_named_and_kept(project, folder, content, cause):
    (folder / "odd.json").write_bytes(content)
    root = find_root(project.root)
    add_note(root, "Life goes on")
    journal = Journal(root)
    (warning,) = journal.warnings
    assert f".graphify-reviews/odd.json {cause}" in warning
    assert (len(journal.entries()), len(journal.notes), (folder / "odd.json").read_bytes()) == (2, 2, content)


def test_an_editor_may_change_line_ends_and_add_a_mark(project, folder):
    for path in folder.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert Journal(find_root(project.root)).warnings == []


def test_the_user_hears_of_it(project, folder):
    (folder / "odd.json").write_text("{")
    assert "odd.json is damaged" in project.run("reason").stderr


def test_nothing_is_written_or_read_through_a_link(shop, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (shop.root / ".graphify-reviews").symlink_to(outside)
    for command in (("review", "--base", "start"), ("reason", "note", "words")):
        assert "is a symbolic link" in shop.run(*command, status=2).stderr
    assert list(outside.iterdir()) == []
    assert "is a symbolic link" in shop.run("history", "total").stderr


@pytest.mark.parametrize("step", ["fsync", "rename"])
def test_a_crash_leaves_no_part_of_a_record(project, folder, step):
    crash = f"import os; os.{step} = lambda *_: os._exit(9); from graphify.cli.main import run; run()"
    assert (
        subprocess.run([sys.executable, "-c", crash, "reason", "note", "x"], cwd=project.root).returncode == 9
    )
    root = find_root(project.root)
    assert (len(Journal(root).notes), Journal(root).warnings) == (1, [])
    (left,) = folder.glob(".*")
    os.utime(left, (0, 0))
    add_note(root, "Again")
    assert (len(Journal(root).notes), left.exists()) == (2, False)


def test_a_full_disk(project, folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = sorted(folder.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(WriteError, match="No space left"):
        add_note(find_root(project.root), "words")
    assert sorted(folder.iterdir()) == before
