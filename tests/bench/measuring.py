"""What the speed benchmarks share: scratch clones, a typical edit, and the cost of a whole process."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import graphify
from tests.scenario import Project

COMMAND = [str(Path(sys.executable).with_name("graphify"))]

_NEW_FUNCTION = {
    ".c": "\nint added_{n}(void)\n{{\n\treturn added_{n}();\n}}\n",
    ".py": "\n\ndef added_{n}():\n    return added_{n}()\n",
    ".ts": "\nexport function added{n}(): number {{\n  return added{n}();\n}}\n",
}


class Cost(NamedTuple):
    seconds: float
    # Of the largest process among the command and the children that it waited for.
    megabytes: float
    output: str


def compile_byte_code():
    """As pip does when it installs."""
    compileall.compile_dir(Path(graphify.__file__).parent, quiet=1)


def clone(repository, folder):
    project = Project(folder)
    project.git("clone", "-q", Path(repository).resolve(), ".")
    return project


def cost(command, folder, environment=None):
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{output.read()[-2000:]}")
        return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output.read())


def typical_file(project):
    """In the main language, the file that is larger than three quarters of the others."""
    tracked = [project.root / name for name in project.git("ls-files", "-z").split("\0")]
    sources = [path for path in tracked if path.suffix in _NEW_FUNCTION and path.is_file()]
    if not sources:
        raise SystemExit("the benchmark edits a C, Python or TypeScript file, and this repository has none")
    ((suffix, _),) = Counter(path.suffix for path in sources).most_common(1)
    ranked = sorted((path.stat().st_size, path) for path in sources if path.suffix == suffix)
    return ranked[len(ranked) * 3 // 4][1]


def add_function(path, n):
    """An edit that no cache has seen, and that changes the graph."""
    with path.open("a") as file:
        file.write(_NEW_FUNCTION[path.suffix].format(n=n))
