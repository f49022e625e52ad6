"""The same project gives the same blind spots in the same order."""

import os
import subprocess
import sys

ASK = "import graphify; print(graphify.Queries('.').callers('run', possible=True).blind_spots)"


def test_the_order_does_not_depend_on_the_hash_seed(project):
    project.write({"a.py": "class Job:\n    def run(self): ...\n", "jobs.yml": "Job\nrun\n"})
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", ASK], cwd=project.root, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "1234"
    }
    assert len(printed) == 1
    assert printed.pop().count(b"jobs.yml") == 2
