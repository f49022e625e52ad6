import re

import pytest

from tests.scenario import split_files


@pytest.fixture
def check(project):
    """Builds a project, and checks each line that ends with `//> targets`.

    They are all the targets of the call whose name comes last on the line: ids, or bare names for the
    same file. `-` marks a call that must stay unresolved.
    """

    def run(text):
        files = split_files(text)
        project.write(files)
        wanted, found = {}, {}
        for path, content in files.items():
            marks = [
                (number, re.search(r"//> (.+)", line)) for number, line in enumerate(content.split("\n"), 1)
            ]
            for number, mark in marks:
                if mark:
                    names = [name for name in mark[1].split() if name != "-"]
                    wanted[path, number] = {name if ":" in name else f"{path}::{name}" for name in names}
                    sites = [site for site in project.calls(path) if site.line == number]
                    found[path, number] = set(max(sites, key=lambda site: site.column).targets)
        assert wanted
        assert found == wanted
        assert project.problems == {}

    return run
