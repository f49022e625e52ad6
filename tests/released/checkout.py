"""Builds the sample repositories, with the commit ids that they had when the expectations were recorded."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import graphify

RELEASED = Path(__file__).parents[2] / "fixtures" / "released"
PATIENCE_SECONDS = 300

_SHOP_SUBJECTS = ("Open the shop", "Round totals, for SHOP-7", "Rename the discount")


def read(name):
    return (RELEASED / name).read_text(encoding="utf-8")


def files_in(name):
    """Returns the files of a fixture in which a line `#- path` starts each."""
    _, *parts = re.split(r"^#- (.+)\n", read(name), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(0o755)


def install_command(folder):
    """Writes a `python` that imports the graphify under test, and the released launcher as `graphify`."""
    # The hooks drop PYTHONPATH, and would otherwise run whichever graphify is installed.
    source = shlex.quote(str(Path(graphify.__file__).parents[1]))
    python = folder / "python"
    write_script(python, f'#!/bin/sh\nPYTHONPATH={source} exec {shlex.quote(sys.executable)} "$@"\n')
    write_script(folder / "graphify", read("launcher.txt").replace("{python}", str(python)))


class Checkout:
    """A folder in which shell commands run, with `graphify` and `python` taken from the folder `bin`."""

    def __init__(self, root, bin):
        self.root, self.bin = root, bin
        root.mkdir(parents=True, exist_ok=True)

    def environment(self):
        return {**os.environ, "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}"}

    def run(self, command, status=0, **options):
        """Runs a shell command, which must end with `status` unless that is None."""
        options = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            **options,
        }
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.root,
            env=self.environment(),
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            **options,
        )
        assert status in (None, done.returncode), (command, done.returncode, done.stdout, done.stderr)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, words, status=0):
        return json.loads(self.run(f"graphify {words} --json", status).stdout)

    def put(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(text.encode())

    def copy_to(self, root):
        shutil.copytree(self.root, root)
        return Checkout(root, self.bin)


def build_shop(shop):
    """Makes the commits `v1`, `v2` and `v3`, and leaves `main` at `v2`. The third breaks a caller."""
    shop.run("git init -q -b main --object-format=sha1")
    for number, subject in enumerate(_SHOP_SUBJECTS, 1):
        shop.put(files_in(f"projects/shop-{number}.txt"))
        date = f"2026-03-0{number}T12:00:00Z"
        identity = " ".join(
            f"GIT_{role}_NAME=Ada GIT_{role}_EMAIL=ada@example.com GIT_{role}_DATE={date}"
            for role in ("AUTHOR", "COMMITTER")
        )
        shop.run(f"git add -A && {identity} git commit -qm '{subject}' && git tag v{number}")
    shop.run("git reset -q --hard v2")
