import json
from contextlib import chdir

import pytest

from graphify.cli.main import main
from tests.scenario import Project


class Printed(str):
    """What went to stdout."""

    err = ""

    @property
    def json(self):
        return json.loads(self)


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, in a project or a folder."""

    def run(where, *arguments, status=0):
        capsys.readouterr()
        with chdir(where.root if isinstance(where, Project) else where):
            found = main([str(each) for each in arguments])
        out, err = capsys.readouterr()
        assert found == status, (out, err)
        if status > 1:
            assert (out, err.count("\n")) == ("", 1)
        printed = Printed(out)
        printed.err = err
        return printed

    return run
