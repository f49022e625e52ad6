"""Finds the files that a notebook runs, and the names that it has with no import."""

import re

from msgspec.msgpack import Decoder

from graphify.languages.python import records
from graphify.languages.python.resolution.values import External, Missing, Module, Value, Values
from graphify.model import paths
from graphify.model.lookup import Lookup

_NOTEBOOK = Decoder(records.Notebook)
_FROM_IPYTHON = {"display": "IPython.display.display", "get_ipython": "IPython.get_ipython"}
# IPython's history, and what Spark's kernels and Databricks add.
_SUPPLIED = r"In|Out|_+|_i?\d+|_i+|_[dio]h|_exit_code|dbutils|displayHTML|sc|spark|sqlContext"


def file_run(lookup: Lookup, path: str, written: str) -> Value:
    """Returns what `%run` means in the notebook. Its kernel may start in its own folder, or at the top."""
    choices = [
        paths.join(folder, name)
        for folder in (paths.parent(path), "")
        for name in records.files_for_run(written)
    ]
    if found := next(filter(lookup.is_file, choices), None):
        is_python = paths.suffix(found) in (".py", ".ipynb")
        return Module(found) if is_python else External(found)
    return External(choices[0]) if lookup.is_ignored(choices[0]) else Missing(choices[0])


def files_run(lookup: Lookup, path: str) -> list[str]:
    """Returns the files that a notebook runs, the last first. Any other file runs none."""
    notebook = _notebook(lookup, path)
    found = [file_run(lookup, path, written) for written in reversed(notebook.runs)] if notebook else []
    return [one.file for one in found if type(one) is Module]


def supplied(lookup: Lookup, path: str, name: str) -> Values | None:
    """Returns what a name that no code binds stands for, or None if the kernel cannot have it."""
    notebook = _notebook(lookup, path)
    if notebook is None:
        return None
    if name in _FROM_IPYTHON:
        return (External(_FROM_IPYTHON[name]),)
    if re.fullmatch(_SUPPLIED, name):
        return ()
    others = [_notebook(lookup, file) for file in files_run(lookup, path)]
    return () if any(one and (one.is_open or name in one.may_bind) for one in (notebook, *others)) else None


def _notebook(lookup: Lookup, path: str) -> records.Notebook | None:
    return lookup.entry(path, records.NOTEBOOK, _NOTEBOOK) if paths.suffix(path) == ".ipynb" else None
