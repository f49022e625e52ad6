"""Reads a notebook's JSON as one script: the code of its cells, without outputs, counts or prose."""

import json
import re
from typing import Any

from graphify.model.cells import CellLine
from graphify.model.errors import Skip
from graphify.model.text import Source, to_source

# The line above each cell. It names the kernel's language, unless that is Python.
HEADER = re.compile(rb"^# %% cell (\d+)(?: in (.+))?$", re.MULTILINE)

_PYTHON = re.compile(r"i?python|pyspark|pypy|$", re.IGNORECASE)
# The names of kernels that tell their language. Any other name may be that of a virtual environment.
_OTHER_KERNEL = re.compile(r"(ir|julia|bash|scala|octave|matlab|deno|kotlin|ruby)(-[\d.]+)?")
_JSON_TOKEN = rb'("[^"\\]*+(?>(?:\\.[^"\\]*+)*)")(\s*:)?|[][{}]'
# A cell's code is its `input` in format 3.
_CODE_KEYS = ("input", "source")


def script_of(text: bytes) -> Source:
    """Returns the script of a notebook. Raises `Skip` for anything else."""
    notebook = _decoded(text)
    language = _language(notebook)
    ending = "" if _PYTHON.match(language) else f" in {language}"
    pieces: list[bytes] = []
    cells: list[int] = []
    line = 1
    for number, cell in enumerate(_cells(notebook), 1):
        if _field(cell, "cell_type") == "code" and (code := _code(cell)).strip():
            cells += [line] * (number - len(cells))
            # A space keeps a user's own comment from being taken for a header.
            pieces += (f"# %% cell {number}{ending}\n".encode(), HEADER.sub(rb" \g<0>", code))
            line += 1 + code.count(b"\n")
    return Source(b"".join(pieces), cells=tuple(cells))


def _decoded(text: bytes) -> Any:
    if text.startswith(b"version https://git-lfs"):
        raise Skip("a Git LFS pointer, and not the notebook itself")
    try:
        return json.loads(text, strict=False) if text.strip() else {"cells": []}
    except json.JSONDecodeError as error:
        is_conflict = text.find(b"\n<<<<<<< ") >= 0
        cause = "it has conflict markers" if is_conflict else f"invalid JSON at line {error.lineno}"
        raise Skip(f"not a notebook: {cause}") from None
    except (ValueError, RecursionError):
        raise Skip("not a notebook: its JSON cannot be read") from None


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _cells(notebook: Any) -> list[Any]:
    sheets = _field(notebook, "worksheets")
    lists = [_field(holder, "cells") for holder in (sheets if isinstance(sheets, list) else [notebook])]
    if not all(isinstance(cells, list) for cells in lists):
        raise Skip("not a notebook: it has no list of cells")
    return [cell for cells in lists for cell in cells]


def _language(notebook: Any) -> str:
    """Returns the language of the kernel, or nothing if the notebook does not say."""
    metadata = _field(notebook, "metadata")
    kernel = _OTHER_KERNEL.fullmatch(str(_field(metadata, "kernelspec", "name")))
    said = (
        _field(metadata, "kernelspec", "language"),
        _field(metadata, "language_info", "name"),
        _field(metadata, "language"),
        kernel and {"ir": "R"}.get(kernel[1], kernel[1]),
    )
    name = next((each for each in said if each and isinstance(each, str)), "")
    return " ".join(re.findall(r"[\w#+.-]+", name[:40], re.ASCII))


def _code(cell: Any) -> bytes:
    written = _field(cell, "source") or _field(cell, "input")
    pieces = written if isinstance(written, list) else [written]
    code = "".join([each for each in pieces if isinstance(each, str)])
    return to_source(code.encode("utf-8", "replace")).text


def line_in_json(text: bytes, wanted: CellLine) -> int:
    """Returns the line of the notebook's own file on which a line of a cell is stored."""
    # The key under which each open object or list stands, outermost first.
    keys: list[str] = []
    key, cell, line, offset = "", 0, 1, 0
    for token in re.finditer(_JSON_TOKEN, text):
        if token[2]:
            key = token[1][1:-1].decode(errors="replace")
            continue
        if token[0] in (b"[", b"{"):
            cell += keys[1:] in (["cells"], ["worksheets", "", "cells"])
            keys.append(key)
        elif token[0] in (b"]", b"}"):
            del keys[-1:]
        elif cell == wanted.cell and (below := _below_cell([*keys, key])) and below in _CODE_KEYS:
            offset = token.start()
            line += re.findall(rb"\\.", token[1]).count(rb"\n")
            if line > wanted.line:
                break
        key = ""
    return text.count(b"\n", 0, offset) + 1


def _below_cell(keys: list[str]) -> str:
    """Returns the key of the cell's own field that some nested keys lead into."""
    depth = 5 if keys[1:2] == ["worksheets"] else 3
    return "".join(keys[depth : depth + 1]) if keys[depth - 2 : depth - 1] == ["cells"] else ""
