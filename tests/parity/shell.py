"""Shell scripts that source and run each other."""

from hypothesis import strategies as st

_LINES = st.sampled_from(
    [
        'ROOT="$(dirname "$0")"',
        'ROOT="${BASH_SOURCE%/*}/.."',
        '. "$ROOT/lib/a.sh"',
        '. "${BASH_SOURCE%/*}/a.sh"',
        "[ -f b.sh ] && . ./b.sh",
        'for each in "$ROOT"/lib/*; do . "$each"; done',
        "# shellcheck source=main.sh\n. $1",
        "log() { step; }",
        "step() { log; python tool.py; }",
        "trap step EXIT",
        '"$ROOT/bin/run"',
        '. "$(git rev-parse --show-toplevel)/bin/run"',
        "log() {",
    ]
)
_SCRIPT = st.lists(_LINES, max_size=4).map("\n".join)

FILES = {
    **dict.fromkeys(["main.sh", "b.sh", "lib/a.sh", "lib/b.sh"], _SCRIPT),
    "bin/run": st.tuples(st.sampled_from(["#!/bin/sh", "#!/usr/bin/env python"]), _SCRIPT).map("\n".join),
    **dict.fromkeys(["tool.py", "lib/tool.py"], st.just("")),
    ".gitignore": st.sampled_from(["a.sh", "run", ""]),
}
