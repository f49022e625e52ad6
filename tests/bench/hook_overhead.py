"""How much longer `git commit` takes with the hooks: `python -m tests.bench.hook_overhead REPO`."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import graphify
from graphify.registry.formats import format_of
from graphify.sources.git import git
from graphify.sources.process import environment
from graphify.sources.root import Root, find_root
from graphify.store import ledger
from graphify.triggers.hooks.health import hook_health
from graphify.triggers.hooks.install import install

SAMPLES = 21
_PATIENCE_SECONDS = 600
# The worker lets go of its lock just before it ends.
_EXIT_SECONDS = 0.1
_CONFIG = {
    "user.name": "Benchmark",
    "user.email": "benchmark@example.com",
    "commit.gpgSign": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "core.hooksPath": ".git/hooks",
}


class HookOverhead(NamedTuple):
    """Medians, in milliseconds."""

    without_ms: float
    with_ms: float
    samples: int

    @property
    def added_ms(self) -> float:
        return self.with_ms - self.without_ms


def measure(repository: Path, samples: int = SAMPLES) -> HookOverhead:
    """Commits one-file edits to a scratch clone, with and without the hooks by turns."""
    with tempfile.TemporaryDirectory() as scratch:
        config = [f"--config={name}={value}" for name, value in _CONFIG.items()]
        git(scratch, "clone", "--quiet", "--template=", *config, str(repository.resolve()), "clone")
        root = find_root(Path(scratch, "clone"))
        graphify.update(root.path)
        install(root)
        file = _file_to_edit(root)
        without, hooked = [], []
        for _ in range(samples):
            without.append(_commit(root, file, ".git/no-hooks"))
            time.sleep(_EXIT_SECONDS)
            hooked.append(_commit(root, file, ".git/hooks"))
            _await_update(root)
    return HookOverhead(median(without), median(hooked), samples)


def _file_to_edit(root: Root) -> Path:
    names = git(root.path, "ls-files", "-z").decode(errors="surrogateescape").split("\0")
    sources = (Path(root.path, name) for name in names if format_of(name))
    return next((path for path in sources if not path.is_symlink()), Path(root.path, "benchmark.md"))


def _commit(root: Root, file: Path, hooks: str) -> float:
    with file.open("ab") as content:
        content.write(b"\n")
    git(root.path, "add", "--", str(file))
    command = ["git", "-C", root.path, "-c", f"core.hooksPath={hooks}", "commit", "-qm", "Edit"]
    variables = {**environment(), "GRAPHIFY_SKIP_HOOK": "0"}
    started = time.perf_counter()
    # With pipes, as from an editor: a background process that kept one open would show in the time.
    subprocess.run(command, env=variables, capture_output=True, check=True)
    return (time.perf_counter() - started) * 1000


def _await_update(root: Root) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (health := hook_health(root)).pending or health.running:
        if health.last_failure or time.monotonic() > deadline:
            break
        time.sleep(0.02)
    time.sleep(_EXIT_SECONDS)
    if next(ledger.entries(root.output)).get("git_head") != root.head():
        raise RuntimeError(f"the hook did not update the graph: {health.last_failure or 'no reason given'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    found = measure(parser.parse_args().repository)
    print(
        f"git commit: {found.without_ms:.1f} ms without the hook, {found.with_ms:.1f} ms with it; "
        f"it adds {found.added_ms:.1f} ms (medians of {found.samples})"
    )


if __name__ == "__main__":
    main()
