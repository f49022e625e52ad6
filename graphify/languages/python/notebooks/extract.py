"""The extractor for notebooks: it rewrites each cell as Python, and hands the whole to Python's extractor."""

from msgspec import msgpack

from graphify.languages.python import records
from graphify.languages.python.extraction import extract as python
from graphify.languages.python.notebooks import magics
from graphify.languages.python.notebooks.script import HEADER
from graphify.model import paths
from graphify.model.errors import Skip
from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit import syntax


def extract(script: bytes, limits: Limits, interests: Interests) -> Facts:
    if len(script) > limits.max_file_bytes:
        raise Skip(f"its code is larger than max_file_bytes ({limits.max_file_bytes})")
    _, *parts = HEADER.split(script)
    cells: list[magics.Rewritten] = []
    errors: list[str] = []
    for number, language, code in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if language:
            raise Skip(f"a notebook in {language.decode()}, and only those in Python are read")
        cell = magics.as_python(code[1:])
        # Each cell is parsed alone, so that an open bracket or string cannot swallow the next ones.
        root = python.parse(cell.code, limits)[1]
        if root.has_error or cell.code.rstrip().endswith(b"\\"):
            errors.append(f"{syntax.diagnostic(root) or 'syntax error at the end'} of cell {number.decode()}")
            cell = magics.as_text(code[1:])
        cells.append(cell)
    facts = python.extract(b"".join([b"\n" + cell.code for cell in cells]), limits, interests)
    words = sorted({word.decode() for cell in cells for word in cell.may_bind})
    runs = [path for cell in cells for path in cell.runs]
    notebook = records.Notebook(words, runs, any(cell.opaque for cell in cells))
    facts.interface[records.NOTEBOOK] = msgpack.encode(notebook)
    names = {name for path in runs for name in records.files_for_run(paths.name(path))}
    facts.declares += tuple(sorted({records.EXECUTED + name for name in names}.difference(facts.declares)))
    others = f", and in {len(errors) - 1} more" * (len(errors) > 1)
    facts.diagnostic = errors[0] + others if errors else facts.diagnostic and "syntax error between cells"
    return facts
