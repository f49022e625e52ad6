"""Notebooks: what is read, and how places in them are named."""

import json

import pytest

from graphify.cli.main import main
from graphify.model.errors import Skip
from tests.notebooks.cells import notebook
from tests.scenario import facts_of

LIB = "def clean(rows):\n    return rows\n\n\nasync def fetch(): ...\n"
REPORT = (
    "md:# Report",
    "from lib import clean",
    "md:More",
    "rows = []\n\ndef summary():\n    return clean(rows)",
    "summary()\nmissing()",
)


def test_magics_keep_the_python_in_them_and_hide_the_rest(project):
    cells = (
        "from lib import clean, fetch\n%matplotlib inline\n%run -i ../common/setup\n%run ./gone.ipynb",
        "def timed():\n    %time clean(1)\n    !echo it's \\\n  done\nclean?\nfiles = !ls\nfiles.sort()",
        "def result():\n    kept = %timeit -n 10 -o clean(2)\n    return (7\n% clean(3))",
        "%%time\nawait fetch()\nprepare(_private)",
        "%%bash --out listing\nfor f in *; do clean($f); done",
        "%%capture caught\ndisplay(listing, caught, _3)",
        "pip install pandas",
        "%sh\nls -la /tmp",
        "%sql\nshow tables",
        "def stored(found):\n    found['a b'] = %time clean(4)",
        "  def indented():\n      '''\n  %time typo()\n      '''",
    )
    project.write(
        {
            "lib.py": LIB,
            "common/setup.ipynb": notebook("def prepare(x): return timed\n_private = 1"),
            "work/a.ipynb": notebook(*cells),
            "work/b.ipynb": notebook("%store -r kept\nkept, typo"),
            "work/.ipynb_checkpoints/a-checkpoint.ipynb": notebook(*cells),
            "pandas/intro.ipynb": notebook("import pandas"),
        }
    )
    assert (
        project.targets("work/a.ipynb::timed") == project.targets("work/a.ipynb::stored") == {"lib.py::clean"}
    )
    assert len(project.edge("work/a.ipynb::result", "lib.py::clean", "calls")["lines"]) == 2
    assert project.targets("work/a.ipynb", "imports") == {"lib.py", "common/setup.ipynb", "work/gone.ipynb"}
    called = project.targets("work/a.ipynb", "calls")
    assert called == {"lib.py::fetch", "common/setup.ipynb::prepare", "ext:python:IPython.display.display"}
    assert "common/setup.ipynb::_private" in project.targets("work/a.ipynb", "references")
    assert "work/a.ipynb::indented" in project.nodes
    assert not project.faults("work/a.ipynb") and not project.faults("common/setup.ipynb")
    assert [fault.name for fault in project.faults("work/b.ipynb")] == ["typo"]
    assert not any("checkpoint" in id for id in project.nodes)
    assert project.targets("pandas/intro.ipynb") == {"ext:python:pandas"}


def test_a_broken_cell_costs_only_itself(project):
    cells = ("def one(): ...", 'def half(:\n    """', "def two():\n    one(), half(), typo()", '"""')
    project.write({"a.ipynb": notebook(*cells)})
    assert "a.ipynb::one" in project.targets("a.ipynb::two", "calls")
    assert [fault.name for fault in project.faults("a.ipynb")] == ["typo"]
    assert facts_of("a.ipynb", notebook(*cells)).diagnostic.endswith("of cell 2, and in 1 more")


@pytest.mark.parametrize(
    ("text", "reason"),
    [(notebook("x <- 1", kernel="R"), "in R"), ("{", "invalid JSON"), ("[1]", "no list of cells")],
)
def test_what_is_no_python_notebook_says_so(text, reason):
    with pytest.raises(Skip, match=reason):
        facts_of("a.ipynb", text)


def test_data_is_followed_as_in_a_module(project):
    code = "import pandas as pd", "def load(c):\n    return pd.read_sql('SELECT total FROM orders', c)"
    project.write({"a.ipynb": notebook(*code), "b.py": "\n".join(code)})
    assert project.targets("a.ipynb::load", "reads") == project.targets("b.py::load", "reads") != set()


def test_answers_name_the_cell_and_outputs_change_nothing(repo, capsys):
    def ask(*words):
        main([*words, "--root", str(repo.root)])
        return "".join(capsys.readouterr())

    test = "def test_runs():\n    open('r.ipynb')\n"
    repo.commit({"lib.py": LIB, "r.ipynb": notebook(*REPORT), "test_r.py": test})
    assert "r.ipynb:cell 4:4" in ask("callers", "clean")
    assert '"cell": 4, "cell_line": 4' in ask("callers", "clean", "--json")
    assert ask("show", "r.ipynb:cell 4:4").split("\n")[:3] == [
        "r.ipynb:cell 4:3: function summary",
        "   # %% cell 4",
        "3  def summary():",
    ]
    assert "2  missing()" in ask("show", "r.ipynb:cell 5")
    assert "4      return clean(rows)" in ask("query", "summary")
    assert "missing @ r.ipynb:cell 5:2" in ask("check")

    published = (repo.root / ".graphify/graph.json").read_bytes()
    repo.commit({"r.ipynb": notebook(*REPORT, output="x.clean " * 600_000)}, "Run it")
    assert "selected 0 of 1" in ask("affected", "--tests", "--since", "HEAD~")
    assert (repo.root / ".graphify/graph.json").read_bytes() == published
    assert "No differences" in ask("diff", "HEAD~")
    reviewed = json.loads(ask("review", "--dry-run", "--base", "HEAD~", "--json").split("\n")[0])
    assert (reviewed["findings"], reviewed["slots"]) == ([], [])
    history = ask("history", "r.ipynb:cell 4:4")
    assert history.startswith("r.ipynb::summary") and "Run it" not in history + ask("history", "r.ipynb")

    text = notebook(*REPORT, "def new(): ...", output="done")
    repo.put({"lib.py": LIB.replace("clean", "tidy"), "r.ipynb": text})
    assert "r.ipynb::new  r.ipynb:cell 6:1" in ask("diff", "HEAD")
    sarif = repo.root.parent / "review.sarif"
    assert "r.ipynb:cell 4:4: error" in ask("review", "--working-tree", "--sarif", str(sarif))
    places = [each["locations"][0] for each in json.loads(sarif.read_text())["runs"][0]["results"]]
    lines = [text.split("\n")[each["physicalLocation"]["region"]["startLine"] - 1] for each in places[:2]]
    assert [line.strip() for line in lines] == ['"from lib import clean"', '"    return clean(rows)"']
