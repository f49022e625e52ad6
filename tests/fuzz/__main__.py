"""Fuzzes graphify's parsers, one process at a time. Findings go to `.fuzz/findings/`."""

import argparse
import fnmatch
import os
import sys
import tempfile

from tests.fuzz import findings


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", default=["*"], help="globs, such as 'extract:*' or link:go")
    parser.add_argument("--seconds", type=float, default=20, help="CPU seconds for each target")
    parser.add_argument("--pump", action="store_true", help="look for time that grows faster than the input")
    options = parser.parse_args()
    if options.pump:
        from tests.fuzz.pumping import fuzz
    else:
        from tests.fuzz.guided import fuzz, instrument

        instrument()
    from tests.fuzz.seeds import projects
    from tests.fuzz.targets import targets

    findings.FOLDER.mkdir(parents=True, exist_ok=True)
    table, total, died = targets(projects(draws=12)), 0, False
    for name in [name for name in table if any(fnmatch.fnmatch(name, glob) for glob in options.targets)]:
        log = findings.HOME / f"{name.replace(':', '-')}.log"
        with tempfile.TemporaryDirectory() as folder:
            if not (child := os.fork()):
                os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), sys.stderr.fileno())
                os.chdir(folder)
                fuzz(name, table[name], options.seconds)
                os._exit(0)
            _, status, usage = os.wait4(child, 0)
        total += (seconds := usage.ru_utime + usage.ru_stime)
        died |= status != 0
        print(f"{name}: {seconds:.1f} CPU seconds" + f"; it died, see {log}" * (status != 0), flush=True)
    found = len(os.listdir(findings.FOLDER))
    print(f"{total / 60:.1f} CPU minutes in all. {findings.FOLDER} holds {found} findings.")
    return int(died or found > 0)


sys.exit(main())
