"""Installs a wheel outside the checkout, with no network."""

import os
import subprocess
import sys
import sysconfig

PIP = [sys.executable, "-m", "pip"]
OFFLINE = ["--no-deps", "--no-index", "--no-cache-dir"]


def succeed(*command, **options):
    """Returns what the command prints. It gets no `PYTHONPATH`, which could lead to the checkout."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, capture_output=True, text=True, env=variables, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def install(wheel, scratch):
    """Into a new environment, which borrows the dependencies of this one. Returns its `bin` folder."""
    succeed(sys.executable, "-m", "venv", "--without-pip", scratch / "env")
    python = scratch / "env/bin/python"
    succeed(*PIP, "--python", python, "install", *OFFLINE, "--no-compile", wheel)
    (packages,) = scratch.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert succeed(python, "-P", "-c", "import graphify; print(graphify.__file__)").startswith(str(packages))
    return python.parent
