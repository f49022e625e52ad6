"""`python -m graphify`."""

import os
import sys

if __name__ == "__main__":
    # Python looks in the current folder first, where a scanned `json.py` would be taken for the real one.
    if not sys.flags.safe_path and sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(os.curdir):
        del sys.path[0]

    from graphify.cli.main import run

    run()
