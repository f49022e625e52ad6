"""Records the expected edges of a fixture: `python -m tests.accuracy.record LANGUAGE [OPTION...]`.

It runs `tests.bench.accuracy_LANGUAGE`, with the options, on a copy of `fixtures/accuracy/LANGUAGE/project`.
So it needs that benchmark's oracle. The oracle says which definition is called. The graph gives only the
id of the definition at that place.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.accuracy import fixture
from tests.bench import accuracy
from tests.scenario import FIXTURES, Project


def ask_oracle(name, options):
    with TemporaryDirectory() as folder:
        copy, answers = Project(Path(folder, "project")), Path(folder, "sites.json")
        copy.git("init")
        copy.copy(fixture.Fixture(name).project)
        # Some benchmarks take their files from git.
        copy.git("add", "--all")
        benchmark = [sys.executable, "-m", f"tests.bench.accuracy_{name}", copy.root, "--sites", answers]
        if subprocess.run([*benchmark, *options], cwd=FIXTURES.parent).returncode:
            sys.exit("The benchmark failed, so the record is as it was.")
        if not answers.exists():
            sys.exit("The benchmark wrote no sites. It must end with `accuracy.judge`.")
        return accuracy.read_sites(answers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=fixture.names())
    arguments, options = parser.parse_known_args()
    sites = ask_oracle(arguments.language, options)
    fixture.Fixture(arguments.language).write_record(sites)
    for site in sites:
        if not site.answered:
            print(f"Left out, since the oracle has no answer: {fixture.label(site)}")


if __name__ == "__main__":
    main()
