import pytest

from tests.scenario import split_files


@pytest.fixture
def check(project):
    """Builds files in which `#> ids` gives the targets of the last call on its line, and `#>` alone none.

    An id in the same file is written without its path.
    """

    def run(text):
        files = split_files(text if "#- " in text else _as_one_file(text))
        project.write(files)
        assert_marks(project, files)
        return project

    return run


def _as_one_file(text):
    indent = text.lstrip("\n")[: -len(text.lstrip())]
    return f"{indent}#- m.py{text}"


def assert_marks(project, files):
    expected, found = {}, {}
    for path, content in files.items():
        for number, line in enumerate(content.splitlines(), 1):
            if "#>" in line:
                code, _, ids = line.partition("#>")
                last = max((s for s in project.calls(path) if s.line == number), key=lambda site: site.column)
                place = f"{path}:{number}: {code.strip()}"
                expected[place] = sorted(ids.split())
                found[place] = sorted(target.removeprefix(f"{path}::") for target in last.targets)
    assert expected, "nothing is marked"
    assert found == expected
