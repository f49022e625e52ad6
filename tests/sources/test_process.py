import os
import select
import sys

import pytest

from graphify.sources.process import run_process

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def test_input_output_and_status():
    outcome = run_process("cat; echo first >&2; echo last >&2; exit 3", 60, feed=b"fed" * 100_000)
    assert (outcome.stdout, outcome.last_stderr_line()) == (b"fed" * 100_000, "last")
    assert outcome.failure() == "exited with status 3"


def test_only_the_end_of_stderr_is_kept():
    outcome = run_process("seq 100000", 60, stdout_to_stderr=True)
    assert (outcome.stdout, len(outcome.stderr), outcome.last_stderr_line()) == (b"", 16 << 10, "100000")


@pytest.mark.parametrize("low_priority", [False, True])
@pytest.mark.parametrize(("ending", "timeout", "status"), [("exit 0", 60, 0), ("sleep 600", 2, None)])
def test_no_process_of_the_group_is_left(tmp_path, low_priority, ending, timeout, status):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        command = f"trap '' TERM; exec 3>pipe; sleep 600 & trap - TERM; echo up; {ending}"
        outcome = run_process(
            command, timeout, folder=str(tmp_path), stdout_to_stderr=True, low_priority=low_priority
        )
        assert (outcome.status, outcome.stderr) == (status, "up\n")
        # The pipe reads as ended only when every process that held it is gone.
        assert select.select([pipe], [], [], 60)[0] and pipe.read() == b""
