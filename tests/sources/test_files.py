"""Odd contents and odd names."""

import codecs
import os
import sys

import pytest

from graphify.model import ids
from tests.scenario import Project, full_build

SOURCES = {
    "a.py": "import b\n\nclass Café:\n    def go(self):\n        return b.f('é')\n",
    "b.py": 'def f(x):\n    """One\n    two."""\n',
    "a.ts": "import { g } from './b';\nexport function café() {\n  return g(`é\n`);\n}\n",
    "b.ts": "export const g = (x: string) => x;\n",
    "a.md": "# Café\n\nSee [b](b.py).\n\n## Two\n",
    "a.csproj": '<Project><ItemGroup>\n<ProjectReference Include="é\\b.csproj"/>\n</ItemGroup></Project>\n',
}

ENCODINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 le": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16 be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
}

NAMES = [
    "a b",
    "é",
    "e\u0301",
    "漢字",
    "new\nline",
    "-dash",
    "a::b",
    "a%3A%3Ab",
    "a#b",
    'q"uote',
    "back\\slash",
]


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_the_encoding_and_line_ends_change_nothing(project, encode):
    project.write(SOURCES)
    clean = full_build(project.root)
    assert project.write({path: encode(text) for path, text in SOURCES.items()}).parsed == len(SOURCES)
    assert full_build(project.root) == clean


@pytest.mark.parametrize(
    ("path", "content", "defined", "reason"),
    [
        ("a.py", b"x = 1\n# caf\xe9\ndef f(): ...\n", "a.py::f", "not valid utf-8 at line 2"),
        ("a.py", b"# coding: cp1252\r# \x81\rdef f(): ...\r", "a.py::f", "not valid cp1252 at line 2"),
        ("a.c", b"/* \xa9 */\nvoid f() {}\n", "a.c::f", "not valid utf-8 at line 1"),
        ("a.md", "# F\n\n".encode("utf-16") + b"\0\xd8x\0", "a.md#f", "not valid utf-16-le at line 3"),
    ],
)
def test_a_file_that_is_not_valid_in_its_encoding_is_read_and_reported(
    project, path, content, defined, reason
):
    project.write({path: content})
    assert defined in project.nodes
    assert project.problems == {path: reason}


def test_a_declared_latin_1_source_reads_as_the_same_text(project):
    text = "# coding: {}\ndef café(): ...\ncafé()\n"
    project.write({"a.py": text.format("utf-8")})
    clean = full_build(project.root)
    project.write({"a.py": text.format("latin-1").encode("latin-1")})
    assert full_build(project.root) == clean


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
@pytest.mark.parametrize("where", ["project", "repo"])
def test_any_name_is_indexed_under_an_id_of_its_own(where, request):
    project = request.getfixturevalue(where)
    paths = [f"{name}/{name}.py" for name in [*NAMES, os.fsdecode(b"\xff"), "%FF"]]
    project.write(dict.fromkeys(paths, "def f(): ...\nf()\n"))
    assert sorted(ids.path_of(node) for node in project.nodes) == sorted(paths * 2)
    assert project.delete(*paths[:-1]).removed == len(paths) - 1
    assert project.nodes.keys() == {"%25FF/%25FF.py", "%25FF/%25FF.py::f"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def before(): ...\ndef broken(:\n    pass\n\ndef after(): ...\n"),
        (
            "a.py",
            "def before(): ...\n<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> theirs\ndef after(): ...\n",
        ),
        ("a.ts", "function before() {}\nconst = ;\nfunction after() {}\n"),
        (
            "a.ts",
            "function before() {}\n<<<<<<< a\nf(1);\n=======\nf(2);\n>>>>>>> b\nfunction after() {}\n",
        ),
    ],
)
def test_what_parses_is_kept(project, path, text):
    (problem,) = project.write({path: text}).problems
    assert (problem.path, problem.status) == (path, "partial")
    assert {f"{path}::before", f"{path}::after"} <= project.nodes.keys()


BOMB = (
    '<!DOCTYPE p [<!ENTITY e0 "ha">'
    + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    + "]><Project>&e11;</Project>"
)
UNFIT = {
    "binary.py": (bytes(range(256)) * 20, "binary"),
    "bundle.js": ("var a=function(){return 1};" * 4000, "minified"),
    "large.py": ("x = 1\n" * 700_000, "max_file_bytes"),
    "deep.py": ("x = " + "[" * 10_000 + "]" * 10_000, "max_depth"),
    "deep.ts": ("x = " + "[\n" * 10_000 + "]\n" * 10_000, "max_depth"),
    "bomb.csproj": (BOMB, "entit"),
}


@pytest.mark.parametrize("path", UNFIT)
def test_an_unfit_file_is_a_bare_node_with_a_reason(project, path):
    content, reason = UNFIT[path]
    (problem,) = project.write({path: content}).problems
    assert problem.status == "skipped"
    assert reason in problem.reason
    assert project.nodes.keys() == {path}
    assert project.update().parsed == 0


@pytest.mark.parametrize("where", ["project", "repo"])
def test_a_fifo_is_reported_and_never_opened(where, request):
    project = request.getfixturevalue(where)
    project.put({"a.py": "", ".gitignore": "ignored.py\n"})
    for name in ("pipe.py", "ignored.py"):
        os.mkfifo(project.root / name)
    assert project.json("rebuild")["problems"] == [
        {"path": "pipe.py", "status": "skipped", "reason": "not a regular file"}
    ]
    project.check()


def test_a_fifo_in_a_submodule(repo):
    inner = Project(repo.root / "lib")
    inner.git("init")
    inner.commit({"a.py": ""})
    repo.commit({"graphify.toml": "submodules = true\n"})
    os.mkfifo(inner.root / "pipe.py")
    assert [problem["path"] for problem in repo.json("rebuild")["problems"]] == ["lib/pipe.py"]


def test_a_tracked_file_that_becomes_a_fifo_is_gone(repo):
    repo.commit({"a.py": "def f(): ...\n"})
    repo.update()
    (repo.root / "a.py").unlink()
    os.mkfifo(repo.root / "a.py")
    assert repo.update().removed == 1


def test_symbolic_links_are_not_followed(repo, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "a.py").write_text("def secret(): ...\n")
    repo.commit({"pkg/a.py": ""})
    repo.update()
    repo.delete("pkg")
    (repo.root / "pkg").symlink_to(outside)
    (repo.root / "link.py").symlink_to(outside / "a.py")
    (repo.root / "loop.py").symlink_to("loop.py")
    repo.update()
    assert repo.nodes.keys() == {"link.py", "loop.py"}
    assert repo.problems == {"link.py": "symbolic link", "loop.py": "symbolic link"}
