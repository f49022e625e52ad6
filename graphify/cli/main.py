"""The entry point. It offers the command to a running watcher before it imports the rest of graphify."""

import gc
import os
import sys

from graphify.triggers.watch.client import Answer, ask_watcher

# The commands that a watcher can run: those that update the graph, and those that only read it.
UPDATES = ("rebuild", "update")
QUERIES = ("affected", "callees", "callers", "explain", "find", "path", "query", "routes", "show")


def main(words: list[str]) -> int:
    """Runs a command in this process, and returns its exit status."""
    from graphify.cli.commands import run_command

    return run_command(words)


def run() -> None:
    # Start-up makes many objects and no garbage, so the usual threshold only adds collections.
    gc.set_threshold(50_000)
    words = sys.argv[1:]
    try:
        answer = ask_watcher(words) if any(word in UPDATES + QUERIES for word in words) else None
        status = _show(answer) if answer else _run_here(words)
    except (KeyboardInterrupt, OSError) as failure:
        from graphify.cli.commands import report

        status = report(failure)
    # Everything is written and closed. Freeing a large build's objects one by one would only cost time.
    os._exit(status)


def _run_here(words: list[str]) -> int:
    from contextlib import suppress

    from graphify.cli import output

    output.prepare_streams()
    status = main(words)
    with suppress(OSError):
        output.flush()
    return status


def _show(answer: Answer) -> int:
    """Prints what the watcher's run of the command printed, and returns its exit status."""
    status, pieces = answer
    for descriptor, text in pieces:
        stream = sys.stdout if descriptor == 1 else sys.stderr
        data = memoryview(text.encode(stream.encoding, "backslashreplace") if stream else b"")
        try:
            while data:
                data = data[os.write(descriptor, data) :]
        except OSError:
            if descriptor == 1:
                raise
    return status
