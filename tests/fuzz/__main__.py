"""Fuzzes graphify's parsers, one process at a time. Findings go to `.fuzz/findings/`."""

import argparse
import fnmatch
import os
import sys
import tempfile
import warnings

from tests.fuzz import findings


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("mode", choices=["guided", "pump", "expressions"])
    parser.add_argument("targets", nargs="*", default=["*"], help="globs, such as 'extract:*' or link:go")
    parser.add_argument("--seconds", type=float, default=20, help="CPU seconds for each target")
    options = parser.parse_intermixed_args()
    findings.FOLDER.mkdir(parents=True, exist_ok=True)
    (findings.HOME / ".gitignore").write_text("*\n")
    # Graphify is imported only now, since atheris instruments a module as it is imported.
    if options.mode == "guided":
        from tests.fuzz import guided

        guided.instrument()
        _fuzz_targets(guided.fuzz, options.targets, options.seconds)
    elif options.mode == "pump":
        from tests.fuzz import pumping

        _fuzz_targets(pumping.fuzz, options.targets, options.seconds)
    else:
        from tests.fuzz import expressions

        expressions.fuzz()
    found = len(os.listdir(findings.FOLDER))
    print(f"Findings in {findings.FOLDER}: {found}")
    return int(found > 0)


def _fuzz_targets(fuzz, globs, seconds):
    from tests.fuzz.seeds import projects
    from tests.fuzz.targets import targets

    table, total = targets(projects(draws=12)), 0
    names = [name for glob in globs for name in fnmatch.filter(table, glob)]
    if not names:
        sys.exit(f"No such target. There are {', '.join(table)}.")
    for name in names:
        total += (used := _in_own_process(fuzz, name, table[name], seconds))
        print(f"{name}: {used:.1f} CPU seconds", flush=True)
    print(f"{total / 60:.1f} CPU minutes in all")


def _in_own_process(fuzz, name, target, seconds):
    """Returns the CPU seconds used. If the process dies, its log is a finding."""
    log = findings.HOME / f"{name.replace(':', '-')}.log"
    with tempfile.TemporaryDirectory() as folder:
        if not (child := os.fork()):
            os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), sys.stderr.fileno())
            os.chdir(folder)
            # A warning would reach the user as noise on stderr.
            warnings.simplefilter("error")
            fuzz(name, target, seconds)
            os._exit(0)
        _, status, usage = os.wait4(child, 0)
    if status:
        print(f"finding: {log.replace(findings.FOLDER / log.name)}", flush=True)
    return usage.ru_utime + usage.ru_stime


sys.exit(main())
