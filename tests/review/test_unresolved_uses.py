"""Warnings of what may still use a removed name, where the graph cannot tell."""

import pytest

JOBS = (
    "#- app/jobs.py\nclass Job:\n    last_run = 0\n    def retry_later(self): ...\n    def run(self): ...\n"
)


def without(word):
    return "".join(line for line in JOBS.splitlines(keepends=True) if word not in line)


@pytest.mark.parametrize(
    ("removed", "path", "text", "is_listed"),
    [
        ("retry_later", "b.py", "def f(job): job.retry_later()", True),
        ("retry_later", "b.py", "def f(job): print(job.retry_later)", True),
        ("retry_later", "b.py", "def f(retry_later): retry_later()", False),
        ("retry_later", "b.py", "# job.retry_later()", False),
        ("retry_later", "b.js", "export const f = (job) => job.retry_later()", False),
        ("retry_later", "b.py", "def f(job): getattr(job, 'retry_later')()", True),
        ("last_run", "b.py", "def f(job): return job.last_run", True),
        ("last_run", "b.py", "def f(jobs): return jobs.filter(last_run=1)", True),
        ("last_run", "job.html", "{{ job.last_run }}", True),
        ("last_run", "app/migrations/0001.py", "FIELDS = ['last_run']", False),
        ("last_run", "CHANGES.txt", "Add last_run", False),
        ("def run", "b.py", "TEXT = 'run it'", False),
        ("def run", "b.py", "TARGET = 'app.jobs.Job.run'", True),
    ],
)
def test_a_place(stale, removed, path, text, is_listed):
    assert stale(f"{JOBS}#- {path}\n{text}\n", without(removed)) == [f"{path}:1?"] * is_listed


def test_a_name_that_is_still_inherited(stale):
    base = "class Base:\n    def retry_later(self): ...\n"
    after = without("retry_later").replace("class Job:", base + "class Job(Base):")
    assert stale(f"{JOBS}#- b.py\ndef f(job): job.retry_later()\n", after) == []


def test_a_module_that_a_string_names(stale):
    assert stale(f"{JOBS}#- b.py\nAPPS = ['app.jobs']\n", "#- app/jobs.py\n(gone)\n") == ["b.py:1?"]


def test_the_list_is_cut_and_counts_the_rest(judged):
    before = JOBS + "#- b.py\ndef f(job):\n" + "    job.retry_later()\n" * 50
    found = judged(before, without("retry_later"), ("stale_references",)).findings["stale_references"]
    assert [each.fix for each in found] == ["check it"] * 4 + ["check it, and 45 more places like it"]


def test_a_change_to_code_that_is_not_read_is_said_to_be_unchecked(repo, judged):
    before = {"a.pl": "sub a {}\n", "b.pl": "sub b {}\n", "c.f90": "end\n", "d.jsp": "<p>\n"}
    after = "#- b.pl\nsub c {}\n#- new.pl\nsub d {}\n#- d.jsp\n<b>"
    [found] = judged(before, after, ("stale_references",)).findings["stale_references"]
    assert (found.severity, found.place) == ("warning", "b.pl:1")
    assert found.message.startswith(
        "code in .pl files is not read, so references from and to this file and 1"
    )
    repo.put({"c.f90": "stop\n"})
    assert [each["file"] for each in repo.json("review", "--working-tree")["findings"]] == ["c.f90"]
