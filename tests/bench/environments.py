"""Runs a recording script in a measured project's own virtual environment."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def recorded(repository, environment, program, arguments, kept):
    """Returns the JSON that `python PROGRAM RESULT ARGUMENTS` writes to RESULT.

    `program` is a list of arguments. If the file `kept` is there, it is read and nothing is run.
    """
    with tempfile.TemporaryDirectory() as scratch:
        result = (kept or Path(scratch, "result.json")).absolute()
        if not result.exists():
            if not environment:
                sys.exit("there is no saved recording, so name the environment in which to make one")
            variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "COVERAGE_CORE": "ctrace"}
            variables.pop("PYTHONPATH", None)
            command = [environment.absolute() / "bin" / "python", *program, result, *arguments]
            done = subprocess.run(command, cwd=repository, env=variables, capture_output=True, text=True)
            if not result.exists():
                sys.exit(f"nothing was recorded:\n{done.stdout}{done.stderr}")
            # pytest sums up on one stream, and unittest on the other.
            for stream in done.stdout, done.stderr:
                print(*stream.splitlines()[-5:], sep="\n")
        return json.loads(result.read_text())
