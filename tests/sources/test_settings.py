import subprocess
import sys

import pytest

from graphify import GraphifyError
from graphify.model.settings import Limits, Settings
from graphify.sources.settings import load_settings


def settings_of(project, files):
    project.put(files)
    return load_settings(str(project.root))


def test_graphify_toml_wins_over_pyproject(project):
    shared = '[tool.graphify]\nmax-depth = 50\npython_roots = ["./src/", "."]\n'
    assert settings_of(project, {"pyproject.toml": shared}) == Settings(
        Limits(max_depth=50), python_roots=("src", "")
    )
    assert settings_of(project, {"graphify.toml": "format = 1\nexport = false\n"}) == Settings(export=False)


@pytest.mark.parametrize(
    "text",
    [
        '[ tool . "graphify" ]\nexport = false',
        "[tool]\ngraphify.export = false",
        "tool.graphify.export = false",
    ],
)
def test_any_spelling_of_the_table(project, text):
    assert not settings_of(project, {"pyproject.toml": text}).export


def test_a_broken_pyproject_that_does_not_concern_us_stops_nothing(project):
    assert settings_of(project, {"pyproject.toml": "[project\n"}) == Settings()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("export = ", "not valid TOML"),
        (b"\xff\xff", "not valid TOML"),
        ("exprot = true", "unknown setting 'exprot'"),
        ("export = 1", "export must be true or false"),
        ("max_depth = true", "max_depth must be a whole number"),
        ("max_file_bytes = -1", "max_file_bytes must be a whole number"),
        ('extensions = { inc = "c" }', "extensions must be a table"),
        ("format = 2", "format must be"),
        ('python_roots = ["../up"]', "inside the root"),
        ('python_roots = "src"', "a list of folders"),
        ("max-depth = 50.0", "max_depth must be a whole number from 10 to 5000, not 50.0"),
        ('project_id = " "', "project_id must be a string that is not empty, not ' '"),
        ('sql_dialect = ""', "sql_dialect must be one of athena, bigquery"),
    ],
)
def test_a_mistake_is_named(project, text, complaint):
    with pytest.raises(GraphifyError, match=rf"graphify\.toml.*{complaint}"):
        settings_of(project, {"graphify.toml": text})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_and_ignore_files_may_have_a_byte_order_mark(project, encoding):
    files = {"pyproject.toml": "[tool.graphify]\r\nmax_depth = 50\r\n", ".graphifyignore": "é.md\r\nb.md"}
    assert (
        settings_of(project, {name: text.encode(encoding) for name, text in files.items()}).limits.max_depth
        == 50
    )
    project.write({"a.md": "", "b.md": "", "é.md": ""})
    assert project.nodes.keys() == {"a.md"}


def test_an_ignore_file_of_broken_utf_16_still_counts(project):
    project.write({".graphifyignore": "b.md\n".encode("utf-16") + b"\n", "a.md": "", "b.md": ""})
    assert project.nodes.keys() == {"a.md"}


def test_a_run_with_no_work_and_no_settings_does_not_import_msgspec(project):
    project.write({"a.md": "# A", "pyproject.toml": "[project]\n"})
    code = "import graphify, sys; graphify.update('.'); sys.exit('msgspec' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=project.root).returncode == 0
