"""Every released setting is still accepted, in both files and both spellings, and still takes effect."""

import json

import pytest

import graphify
from tests.released.checkout import read
from tests.released.transcripts import lost_values

SETTINGS = json.loads(read("settings.json"))
FILES = {"graphify.toml": "", "pyproject.toml": "[tool.graphify]\n"}


def scope_of(folder):
    return json.loads((folder.root / ".graphify" / "manifest.json").read_bytes())["scope"]


def test_defaults(folder):
    graphify.update(folder.root)
    assert lost_values(SETTINGS["default_scope"], scope_of(folder)) == []


@pytest.mark.parametrize("separator", "_-")
@pytest.mark.parametrize("file", FILES)
def test_every_setting(folder, file, separator):
    lines = [f"{key.replace('_', separator)} = {value}\n" for key, value in SETTINGS["every"].items()]
    folder.put({file: FILES[file] + "".join(lines), "lib/tax.gyp": "def tax(): ...\n"})
    graphify.update(folder.root)
    assert lost_values(SETTINGS["scope"], scope_of(folder)) == []
    assert "lib/tax.gyp::tax" in graphify.load(folder.root)
    assert not (folder.root / ".graphify" / "graph.json").exists()
    assert graphify.update(folder.root, full=True).cached == 0


@pytest.mark.parametrize("key", SETTINGS["accepted"])
def test_accepted_values(folder, key):
    for value in SETTINGS["accepted"][key]:
        folder.put({"graphify.toml": f"{key} = {value}\n"})
        graphify.update(folder.root)


@pytest.mark.parametrize("line", SETTINGS["refused"])
def test_refused_values(folder, line):
    folder.put({"graphify.toml": line})
    with pytest.raises(graphify.GraphifyError, match=line.split()[0]) as refused:
        graphify.update(folder.root)
    assert refused.value.exit_status == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(folder, encoding):
    (folder.root / "graphify.toml").write_bytes("max_depth = 77\r\nexport = true\r\n".encode(encoding))
    graphify.update(folder.root)
    assert scope_of(folder)["max_depth"] == 77


def test_graphify_toml_comes_before_pyproject_toml(folder):
    folder.put({"graphify.toml": "", "pyproject.toml": "[tool.graphify]\nmax_depth = 77\n"})
    graphify.update(folder.root)
    assert scope_of(folder)["max_depth"] == SETTINGS["default_scope"]["max_depth"]


def test_graphifyignore(folder):
    folder.put({".graphifyignore": "made/\n", "made/a.py": "", "b.py": ""})
    assert set(graphify.load(folder.root, refresh=True)) == {"b.py"}
