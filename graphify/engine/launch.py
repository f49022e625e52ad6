"""The command that runs one of our functions in a new interpreter."""

import os
import sys

_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# `-m` and multiprocessing would import from the scanned folder, or run the host's `__main__`.
_BOOT = (
    "import sys; count = int(sys.argv.pop(1)); sys.path[:] = [sys.argv.pop(1) for _ in range(count)]; "
    "module, name = sys.argv.pop(1).split(':'); __import__(module); getattr(sys.modules[module], name)()"
)

COMMAND_LINE = "graphify.cli.main:run"


def python_command(function: str, *arguments: str, utf8: bool = False) -> list[str]:
    """Returns a command that calls `function`, given as `module:name`, with our `sys.path`.

    The function finds the `arguments` in `sys.argv`.
    """
    search = [*filter(os.path.isabs, sys.path), _HOME]
    options = ["-P", "-X", "utf8"] if utf8 else ["-P"]
    return [sys.executable, *options, "-c", _BOOT, str(len(search)), *search, function, *arguments]
