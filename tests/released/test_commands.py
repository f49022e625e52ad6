"""Every released command still takes its arguments, and gives its JSON keys and exit statuses."""

import fcntl
import json
import os
import re
import select
import signal
import subprocess

import pytest

from tests.released.checkout import PATIENCE_SECONDS, RELEASED, read
from tests.released.transcripts import json_fields, lost_fields, replay, steps_in
from tests.released.usage import choices_in, flags_in, positionals_in

USAGE = json.loads(read("usage.json"))
TRANSCRIPTS = sorted(f"commands/{path.name}" for path in (RELEASED / "commands").iterdir())


def still_takes(released, now):
    """Tells whether an argument accepts all that it did. It may have more choices, or allow any value."""
    if choices := choices_in(released):
        return now == "VALUE" or choices <= (choices_in(now or "") or set())
    return now == released


@pytest.mark.parametrize("command", USAGE)
def test_flags_and_positionals(folder, command):
    help = folder.run(f"{command} --help").stdout
    flags, positionals = flags_in(help), positionals_in(help, command)
    released = USAGE[command]
    assert [
        flag for flag, takes in released["flags"].items() if not still_takes(takes, flags.get(flag))
    ] == []
    count = len(released["positionals"])
    assert len(positionals) >= count, positionals
    assert all(map(still_takes, released["positionals"], positionals)), positionals
    assert all(added.startswith("[") for added in positionals[count:]), positionals


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_transcript(shop, name):
    broken = replay(shop, name)
    assert not broken, "\n".join(broken)


def test_the_transcripts_run_every_command_and_flag():
    lines = [step.command for name in (*TRANSCRIPTS, "watch.txt") for step in steps_in(name)]
    unused = []
    for command, usage in USAGE.items():
        words = {word for line in lines if command in line for word in re.split(r"[\s=]", line)}
        # `serve` is run by the tests of the MCP tools. The flags left out are the same for every command.
        flags = usage["flags"].keys() - {"-h", "--help", "--root", "--json"}
        unused += [(command, flag) for flag in flags - words]
        assert words or command == "graphify serve", command
    assert unused == []


def test_a_wait_for_the_lock_times_out_with_5(shop):
    # A released watcher or hook that is still running holds this same file.
    shop.run("graphify rebuild")
    with open(shop.root / ".graphify" / "lock", "ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shop.run("graphify rebuild --lock-timeout 1", status=5)


def test_a_closed_pipe_exits_with_141(shop):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        shop.run("exec graphify status", status=141, stdout=pipe)


def test_watch(shop):
    watch, *beside = steps_in("watch.txt")
    options = {"cwd": shop.root, "env": shop.environment(), "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(f"exec {watch.command}", shell=True, **options) as watcher:
        try:
            assert select.select([watcher.stdout], [], [], PATIENCE_SECONDS)[0], "no update came"
            assert lost_fields(watch.fields, json_fields(watcher.stdout.readline())) == []
            for step in beside:
                assert lost_fields(step.fields, json_fields(shop.run(step.command, step.status).stdout)) == []
            watcher.send_signal(signal.SIGTERM)
            assert watcher.wait(PATIENCE_SECONDS) == 0
        finally:
            watcher.kill()
