"""The ways in which Python code is in use with no edge to it."""

import re
import sys
from collections.abc import Collection

from graphify.model import paths
from graphify.model.usage import DOUBLE_QUOTED, SINGLE_QUOTED, Declaration, Packaging, Usage

_TRIPLE_QUOTED = r'"""(?:[^\\]|\\(?s:.))*?"""' + r"|'''(?:[^\\]|\\(?s:.))*?'''"
# What the standard library calls on any object that it is handed: files, mappings, loaders and so on.
_PROTOCOLS = re.compile(
    r"close|fileno|flush|isatty|(read|seek|writ)able|read(into|lines?)?|seek|tell|truncate|write(lines)?"
    r"|keys|filter|find_spec|(create|exec)_module|finalize|_repr_\w+_|_\w+_"
)


def _is_public(declaration: Declaration) -> bool:
    return not declaration.node.label.startswith("__" if declaration.node.kind == "method" else "_")


def _is_needed(declaration: Declaration) -> bool:
    node, lines = declaration
    above = "".join(lines[max(0, node.first_line - 2) : node.first_line - 1])
    return node.kind == "method" and bool(_PROTOCOLS.fullmatch(node.label) or above.endswith("override"))


def _entry_files(manifest: str, text: str, files: Collection[str]) -> list[str]:
    """Returns the `__init__.py` of each top package, and a module that is the whole distribution."""
    if paths.name(manifest) == "pyproject.toml" and "[build-system]" not in text:
        return []
    folder = paths.parent(manifest)
    tops = {folder, paths.child(folder, "src")}
    name = re.search(r"""\bname\s*=\s*["']?([\w-]+)""", text)
    module = name[1].replace("-", "_") + ".py" if name else ""
    return [
        path
        for path in files
        if (paths.name(path) == module and paths.parent(path) in tops)
        or (paths.name(path) == "__init__.py" and paths.parent(paths.parent(path)) in tops)
    ]


def _may_be_own(external: str, path: str, manifests: str) -> bool:
    """Tells whether the external starts with a folder or the stem of the path, and goes on along it."""
    top, *rest = external.removeprefix("ext:python:").split(".")
    steps = path.rpartition(".")[0].removesuffix("/__init__").split("/")
    if top in sys.stdlib_module_names or top not in steps:
        return False
    below = steps[len(steps) - steps[::-1].index(top) :]
    return rest[: len(below)] == below


USAGE = Usage(
    comment=r"#[^\n]*",
    string=f"{_TRIPLE_QUOTED}|{DOUBLE_QUOTED}|{SINGLE_QUOTED}",
    is_public=_is_public,
    is_needed=_is_needed,
    duck_typing=True,
    loads_files=True,
    script=r"__name__\s*==\s*.__main__",
    loaded_for_classes=True,
    module_alias=r"(?:\bimport\b.*|^\s*)\b(?:STEM\s+as\s+(\w+)|(STEM)\b(?!\s+as|\s+import|\.))",
    reflection=r"getattr\(|getmembers\(|globals\(|locals\(|methodcaller\(| dir\(| vars\(|__dict__",
    computed_call=r"getattr\((self|cls), *[\w.\[\]]+\)\("
    r"|(globals|locals)\(\)(\[|\.get\()[\w.\[\]]+[\])]\(",
    computed_member=r"getattr\((\w+), *[\w.\[\]]+[,)]",
    may_be_own=_may_be_own,
    packaging=Packaging(
        manifests=("pyproject.toml", "setup.cfg", "setup.py"),
        published=r"Intended Audience :: Developers|Software Development :: Libraries",
        private=r"Intended Audience :: End Users|Private :: ",
        library_by_default=False,
        internal=r"(^|/)_[^_]",
        entry_files=_entry_files,
    ),
)
