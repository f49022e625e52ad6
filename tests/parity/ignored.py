"""Imports of files that may be there, absent, ignored by git or brought in, in several languages."""

from hypothesis import strategies as st

from tests.choices import some_lines


def _lines(*choices):
    return some_lines(*choices, last="", max_size=3)


_RULES = _lines("gen/", "*_pb2.py", "*.js", "api.js", "*.pb.go", "*.py", "!kept.py", "# note", "built.md")

FILES = {
    ".gitignore": _RULES,
    "wire/.gitignore": _RULES,
    ".graphifyignore": _lines("!gen/", "!*_pb2.py", "!wire/gen/api.py", "kept.py"),
    ".gitmodules": _lines("path = wire/gen", "path = other"),
    "pyproject.toml": st.sampled_from(
        [
            "",
            "[tool.pytest.ini_options]\npythonpath = ['wire/gen']\n",
            "[project]\ndependencies = ['wire']\n",
            "[tool.ruff]\nbuiltins = ['unknown']\n",
        ]
    ),
    "main.py": _lines("import api", "from wire import a_pb2", "from wire.gen.api import call", "unknown()"),
    "wire/__init__.py": _lines("from . import a_pb2", "from .gen import *"),
    "wire/a_pb2.py": st.just("class Parcel: ...\n"),
    "wire/gen/api.py": st.just("def call(): ...\n"),
    "wire/gen/kept.py": _lines("from .api import call", "from . import gone"),
    "wire/app.ts": _lines("import { a } from './api'", "import './gen'", "import './gen/x.css'"),
    "wire/api.js": st.just("export const a = 1\n"),
    "go.mod": st.just("module m\n"),
    "wire/use.go": st.just("package wire\nfunc use() { Made() }\n"),
    "wire/a.pb.go": st.just("package wire\nfunc Made() {}\n"),
    "README.md": _lines("[a](built.md)", "[b](wire/gen/api.py)"),
}
