"""The build hook that compiles the modules which `pyproject.toml` lists. It is off unless asked for.

The hatch-mypyc plug-in would leave the compiled files in the checkout, where they hide edits to the source.
"""

import os
import sys
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The one library that holds all compiled code. In this folder, it is part of every digest of our code.
LIBRARY = "graphify.toolkit.compiled"


def listed_files(config: dict[str, Any]) -> list[str]:
    """Returns the paths of the modules to compile, given the hook's table in `pyproject.toml`."""
    return [f"graphify/{folder}/{name}.py" for folder, names in config["modules"].items() for name in names]


class CompileHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        from mypyc.build import mypycify
        from setuptools import Distribution

        # It must last until the wheel is written.
        self._scratch = TemporaryDirectory()
        # Errors in other modules are not shown: the stubs that they need are not installed here.
        extensions = mypycify(
            [f"--cache-dir={os.devnull}", "--follow-imports=silent", *listed_files(self.config)],
            opt_level=os.environ.get("MYPYC_OPT_LEVEL", "2"),
            debug_level="0",
            multi_file=True,
            group_name=LIBRARY,
            target_dir=os.path.join(self._scratch.name, "c"),
        )
        library = extensions[0]
        # mypyc writes the headers below the library's package, and does not look for them there.
        library.include_dirs.append(os.path.join(self._scratch.name, "c", *LIBRARY.split(".")[:-1]))
        if sys.platform != "win32":
            # GCC spends more time on this warning than on the rest of an unoptimised build.
            library.extra_compile_args.append("-Wno-misleading-indentation")
        build = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
        build.build_temp = os.path.join(self._scratch.name, "objects")
        build.build_lib = os.path.join(self._scratch.name, "lib")
        build.parallel = True
        build.ensure_finalized()
        build.run()
        built = {path: os.path.relpath(path, build.build_lib) for path in build.get_outputs()}
        build_data["force_include"].update(built)
        build_data.update(pure_python=False, infer_tag=True)
