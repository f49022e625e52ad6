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
    ],
)
def test_a_mistake_is_named(project, text, complaint):
    with pytest.raises(GraphifyError, match=rf"graphify\.toml.*{complaint}"):
        settings_of(project, {"graphify.toml": text})
