"""Writing and reading snapshots."""

import json

import pytest

import graphify
from graphify.model.settings import Settings
from tests.scenario import FIXTURES, full_build

FORMAT_1 = FIXTURES / "snapshots/format-1.json"


def test_a_snapshot_is_the_graph_and_its_provenance(repo, cli, tmp_path):
    commit = repo.commit({"docs/a.md": "# A\n[b](b.md)\n", "docs/graphify.toml": 'project_id = "shop"'})
    cli(repo, "snapshot", "--root", "docs", "-o", tmp_path / "s.json")
    data = json.loads((tmp_path / "s.json").read_bytes())
    assert data.pop("provenance") == {
        "format": 1,
        "root": str(repo.root / "docs"),
        "root_prefix": "docs",
        "git_common_dir": str(repo.root / ".git"),
        "revision": commit,
        "dirty": False,
        "scope": Settings().scope(),
        "version": graphify.__version__,
        "project_id": "shop",
        "diagnostics": {"faults": [], "problems": [], "unresolved_calls": [], "unused": []},
    }
    assert data == json.loads(full_build(repo.root / "docs"))


def test_dirty_is_about_what_was_scanned(repo, cli, tmp_path):
    def state(*options):
        found = cli(repo, "snapshot", "-o", tmp_path / "s.json", "--json", *options).json["provenance"]
        return found["revision"], found["dirty"]

    repo.put({"a.md": "# A\n", "docs/b.md": "# B\n"})
    assert state() == (None, True)
    commit = repo.commit()
    repo.put({"untracked.md": "# New\n"})
    index = (repo.root / ".git/index").read_bytes()
    assert state() == (commit, True)
    assert state("--rev", "HEAD") == state("--root", "docs") == (commit, False)
    assert (repo.root / ".git/index").read_bytes() == index
    assert not repo.output.exists()


def test_what_cannot_be_written(repo, project, cli, tmp_path):
    repo.commit({"a.md": "# A\n"})
    repo.update()
    assert "No such file" in cli(repo, "snapshot", "-o", tmp_path / "absent/s.json", status=5).err
    assert "is a folder" in cli(repo, "snapshot", "-o", tmp_path, status=2).err
    assert "standard output" in cli(repo, "snapshot", "-o", "-", status=2).err
    assert "live graph" in cli(repo, "snapshot", "-o", ".graphify/graph.json", status=2).err
    assert "names no commit" in cli(repo, "snapshot", "--rev", "nope", "-o", "s.json", status=2).err
    assert "not tracked by git" in cli(project, "snapshot", "--rev", "HEAD", "-o", "s.json", status=2).err
    assert repo.git("status", "--porcelain") == ""


def test_format_1_still_opens(cli, tmp_path):
    """This file stands for users' data. It is never written anew."""
    found = cli(tmp_path, "check", FORMAT_1, "--json", status=1).json
    assert [each["text"] for each in found["errors"]] == [
        "missing @ shop/cart.py:6",
        "gone @ shop/price.py:2",
    ]
    kinds = {each["kind"] for each in found["warnings"]}
    assert kinds == {"broken_link", "import_cycle", "unused_callable", "partial_file"}
    assert "No differences." in cli(tmp_path, "diff", FORMAT_1, FORMAT_1, "--exit-code")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode(),
    ],
)
def test_saved_again_by_another_tool(cli, tmp_path, save):
    (tmp_path / "s.json").write_bytes(save(FORMAT_1.read_text()))
    assert "No differences." in cli(tmp_path, "diff", FORMAT_1, "s.json", "--exit-code")


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[: len(data) // 2], "is cut short"),
        (lambda data: data[:-3], "is cut short"),
        (lambda data: data + data, "is damaged"),
        (lambda data: data.replace(b"shop", b"\xff"), "is damaged"),
        (lambda data: b'{"a": ' + b"[" * 1_000_000, "is damaged"),
        (lambda data: b"\x1f\x8b\x08", "no JSON object"),
        (lambda data: b"[]", "no JSON object"),
        (lambda data: data.partition(b', "provenance"')[0] + b"}", "has no provenance"),
        (lambda data: data.replace(b'"format": 1}', b'"format": 9}'), "unsupported graph format 9"),
        (lambda data: data.replace(b'"format": 1,', b""), "unsupported snapshot format None"),
        (lambda data: data.replace(b'"links"', b'"edges"'), "missing required field `links`"),
        (lambda data: data.replace(b'"id":', b'"name":'), "missing required field `id`"),
        (lambda data: data.replace(b'"diagnostics"', b'"other"'), "missing required field `diagnostics`"),
    ],
)
def test_a_spoilt_file_gets_one_line(cli, tmp_path, spoil, told):
    (tmp_path / "s.json").write_bytes(spoil(FORMAT_1.read_bytes()))
    for command in (("check",), ("diff", FORMAT_1)):
        message = cli(tmp_path, *command, "s.json", status=2).err
        assert "s.json" in message and told in message


def test_attributes_of_a_later_release_are_compared_too(cli, tmp_path):
    data = json.loads(FORMAT_1.read_bytes())
    data["nodes"][0]["owner"] = "payments"
    data["provenance"]["host"] = "ci"
    (tmp_path / "s.json").write_text(json.dumps(data))
    (change,) = cli(tmp_path, "diff", FORMAT_1, "s.json", "--json").json["nodes"]["changed"]
    assert (change["fields"], change["after"]["owner"]) == (["owner"], "payments")
