"""`graphify diff`."""

import pytest
from markdown_it import MarkdownIt

from tests.scenario import Project

CODE = "def f():\n    return 1\n\n\ndef g():\n    return f()\n"
NOTHING = {"added": [], "removed": [], "changed": [], "shifted": []}


@pytest.fixture
def repo(repo):
    repo.commit({"a.py": CODE, "b.py": "from a import g\n\n\ndef h():\n    g()\n"})
    return repo


def listed(found, part):
    def name(record):
        return record.get("id") or (record["source"], record["relation"], record["target"])

    return {how: [name(each) for each in records] for how, records in found[part].items() if records}


def test_one_changed_function_in_another_worktree_is_just_that(repo, cli, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "topic"))
    same = cli(repo, "diff", ".", "../topic", "--json", "--exit-code").json
    assert same["nodes"] == same["edges"] == NOTHING
    Project(tmp_path / "topic").put({"a.py": CODE.replace("return 1", "return 2")})
    found = cli(repo, "diff", ".", "../topic", "--json", "--exit-code", status=1).json
    assert (listed(found, "nodes"), found["edges"]) == ({"changed": ["a.py::f"]}, NOTHING)
    assert found["nodes"]["changed"][0]["fields"] == ["fingerprint"]


def test_a_rename_shows_in_the_files_that_did_not_change(repo, cli):
    repo.put({"a.py": CODE.replace("def g", "def k")})
    found = cli(repo, "diff", "HEAD", "--json").json
    assert listed(found, "nodes") == {"added": ["a.py::k"], "changed": ["a.py::g"]}
    assert found["nodes"]["changed"][0]["after"]["kind"] == "placeholder"
    assert listed(found, "edges")["added"] == [
        ("a.py", "contains", "a.py::k"),
        ("a.py::k", "calls", "a.py::f"),
    ]
    text = cli(repo, "diff", "HEAD")
    assert "  + function a.py::k  a.py:5\n" in text and "  - calls a.py::g -> a.py::f  a.py:6\n" in text


def test_structural_sets_moved_lines_apart_and_counts_them(repo, cli):
    repo.put({"a.py": "# A comment.\n" + CODE})
    plain = cli(repo, "diff", "HEAD", "--json", "--exit-code", status=1).json
    found = cli(repo, "diff", "HEAD", "--json", "--exit-code", "--structural").json
    for part in ("nodes", "edges"):
        assert found[part] == {**NOTHING, "shifted": plain[part]["changed"]}
        assert found["counts"][part] == {"added": 0, "removed": 0, "changed": 0, "shifted": 3}
    text = cli(repo, "diff", "HEAD", "--structural")
    assert "Nodes: 3 only moved lines" in text and "a.py::f" not in text


def test_a_second_call_site_is_more_than_a_moved_line(repo, cli):
    repo.put({"a.py": CODE.replace("    return f()", "    f()\n    return f()")})
    found = cli(repo, "diff", "HEAD", "--json", "--structural").json
    assert listed(found, "edges") == {"changed": [("a.py::g", "calls", "a.py::f")]}


def test_every_kind_of_side_gives_the_same_difference(repo, cli, tmp_path):
    cli(repo, "snapshot", "-o", tmp_path / "old.json")
    repo.commit({"a.py": "\n" + CODE.replace("f()", "e()"), "c.md": "[a](a.py)"})
    cli(repo, "snapshot", "-o", tmp_path / "new.json")
    expected = cli(repo, "diff", "HEAD~1..HEAD", "--json")
    assert all(expected.json["nodes"][how] for how in ("added", "removed", "changed"))
    for base in ("HEAD~1", "../old.json"):
        for current in ((), ("HEAD",), ("../new.json",), (".",)):
            assert cli(repo, "diff", base, *current, "--format", "json") == expected
    assert repo.run("diff", "HEAD~1", "--json").stdout == expected


def test_three_dots_start_from_the_merge_base(repo, cli):
    repo.git("branch", "topic")
    repo.commit({"main.py": ""})
    repo.git("checkout", "-q", "topic")
    repo.commit({"topic.py": ""})
    assert listed(cli(repo, "diff", "main...topic", "--json").json, "nodes") == {"added": ["topic.py"]}
    assert listed(cli(repo, "diff", "main..", "--json").json, "nodes")["removed"] == ["main.py"]


def test_sides_that_cannot_be_told(repo, project, cli):
    assert "no revision, snapshot file or folder" in cli(repo, "diff", "../gone", status=2).err
    assert "names no commit" in cli(repo, "diff", "main..nope", status=2).err
    assert "names both sides" in cli(repo, "diff", "main..main", "HEAD", status=2).err
    assert "outside git" in cli(project, "diff", "HEAD", status=2).err
    (repo.root / "main").mkdir()
    assert "both a revision and a path" in cli(repo, "diff", "main", status=2).err
    assert "No differences." in cli(repo, "diff", "main^0")


def test_a_shallow_clone_says_how_to_get_the_base(repo, cli, tmp_path):
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    assert "--unshallow" in cli(tmp_path / "shallow", "diff", "HEAD~1", status=2).err


def test_scanned_text_stays_text(repo, cli):
    names = ["`<img src=x>`.py", "a|b``[c](d) @team *e*.py", "f\n# g\x1b[31m.py"]
    repo.put(dict.fromkeys(names, "def f(a='`<b>`'): ...\n"))
    assert "\x1b" not in cli(repo, "diff", "HEAD")
    tokens = MarkdownIt("commonmark").parse(cli(repo, "diff", "HEAD", "--format", "markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline", "softbreak"}
    assert sum(token.type == "heading_open" for token in tokens) == 3
    assert f"file {names[1]}" in {child.content for child in inline if child.type == "code_inline"}


def test_markdown_is_cut_to_fit_a_comment(repo, cli):
    repo.put({"many.py": "".join(f"def f{n}(): ...\n" for n in range(70))})
    cut = cli(repo, "diff", "HEAD", "--format", "markdown")
    assert "| Nodes | 71 | 0 | 0 |" in cut and "and 21 more" in cut
    assert cli(repo, "diff", "HEAD", "--format", "markdown", "--all").count("\n- ") == 141
