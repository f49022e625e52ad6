"""Rewrites IPython's syntax in one cell as Python. Every line keeps its number, and code keeps its column.

| Written | Becomes |
|---|---|
| `%time f()` | `0;    f()` |
| `%run other.ipynb` | A star import of that file |
| `!ls`, `%matplotlib inline`, `f?`, each line of `%%bash` | `...["text"]`: a string, of unknown value |
"""

import re
import shlex
from typing import NamedTuple

from graphify.languages.python.extraction.outline import COMMENT_OR_STRING
from graphify.languages.python.records import module_for_run

# The magics whose argument, or whose cell, is Python.
_TAKE_A_STATEMENT = (b"time", b"timeit", b"prun", b"debug", b"memit", b"lprun", b"mprun", b"snakeviz")
_TAKE_A_CELL = (*_TAKE_A_STATEMENT, b"capture", b"px", b"pyinstrument", b"scalene", b"ipytest", b"pyspark")
# Their options, of which these letters take a value.
_OPTIONS = re.compile(rb"(?:\s+(?:-[nrplsTDfbmu]\s*[\w.:/]+|--?[a-z][\w-]*)(?!\S))*\s*")
_RUN_OPTIONS_WITH_VALUE = ("-N", "-b", "-l", "-s", "-T", "-D")
# Databricks starts a cell in another language with one `%`. In IPython, `%sql` is followed by its query.
_OTHER_LANGUAGE = re.compile(rb"%(?:(?:md|md-sandbox|sh|fs|scala|r)(?!\S)|sql$)")
# These bring in names that their own text does not show.
_OPAQUE = re.compile(rb"%(?:store\s+-r\s*$|load\s|loadpy\s|%?pylab\b)")
# The magics that are often written with no `%`, alone in a cell.
_AUTOMAGIC = re.compile(
    rb"\s*+(?:(?:ls|ll|pwd|who|whos|history|lsmagic|env)\s*$"
    rb"|(?:pip|conda|cd|ls|ll|cat|cp|mv|rm|mkdir|run|time|timeit|matplotlib|load_ext) +(?:[\w~\"']|[-./]\S))"
)
# What may stand before the `=` of `files = !ls`, or of `found["files"] = !ls`.
_TARGET = rb"""(?>(?:[\w.,*()\[\] ]++|(?<=\[)(?:"[^"\n]*+"|'[^'\n]*+'))+)"""
_ESCAPED = re.compile(rb"([ \t]*+)((?:%b= *)?)([%%!].*)" % _TARGET, re.DOTALL)
_HELP = re.compile(rb"([ \t]*+)(\?.*|[\w.*%\[\]-]+\?\??)\s*", re.DOTALL)
_MAGIC = re.compile(rb"%+(\w*)(.*)", re.DOTALL)
_COMPOUND = re.compile(rb"(?:for|while|with|if|try|async)\b")
_PROMPT = re.compile(rb"^(?:>>>|\.\.\.|In \[\d+\]:| *\.{3,}:)(?: |$)", re.MULTILINE)
_TOKEN = re.compile(COMMENT_OR_STRING + rb"|\\\n|[][(){}\n]", re.DOTALL)
_CONTINUED_LINE = re.compile(rb"(?:\\\n|[^\n])*")
_WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")


class Rewritten(NamedTuple):
    """One cell as Python."""

    code: bytes
    # The words of its magics, any of which they may bind, as `%%capture out` does.
    may_bind: set[bytes]
    # The files that `%run` runs.
    runs: list[str]
    # The magics that may bind any name at all.
    opaque: list[bytes]


def as_python(cell: bytes) -> Rewritten:
    """Rewrites a cell, which ends with a line feed."""
    found = Rewritten(b"", set(), [], [])
    cell, pieces, position = _without_margin(cell), [], 0
    is_one_line = b"\n" not in cell.strip()
    is_first = True
    while position < len(cell):
        line = _line_at(cell, position)
        bare = line.strip()
        is_cell_magic = is_first and (bare.startswith(b"%%") or _OTHER_LANGUAGE.match(bare))
        if is_cell_magic and (magic := _MAGIC.match(bare)):
            if magic[1] not in _TAKE_A_CELL:
                pieces.append(_as_text_that_may_bind(cell[position:], found))
                break
            found.may_bind.update(_WORD.findall(line))
            rewritten = _unknown(line)
        elif is_one_line and _AUTOMAGIC.match(line) and not re.match(rb"\w+ (?:if|in|is|or|and|not) ", bare):
            rewritten = _magic(b"%" + bare, b"", found)
        elif escaped := _ESCAPED.fullmatch(line):
            rewritten = escaped[1] + escaped[2] + _magic(escaped[3], escaped[2], found)
        elif asked := _HELP.fullmatch(line):
            rewritten = asked[1] + _unknown(asked[2])
        else:
            line = rewritten = cell[position : _end_of_statement(cell, position)]
        is_first &= bare[:1] in (b"", b"#") or bare.startswith(b"%%")
        pieces.append(rewritten + b"\n" * (line.count(b"\n") - rewritten.count(b"\n") + 1))
        position += len(line) + 1
    return found._replace(code=b"".join(pieces))


def as_text(cell: bytes) -> Rewritten:
    """Rewrites a cell that cannot be read as Python."""
    found = Rewritten(b"", set(), [], [cell] if re.search(rb"import +\*|%run", cell) else [])
    return found._replace(code=_as_text_that_may_bind(cell, found))


def _as_text_that_may_bind(cell: bytes, found: Rewritten) -> bytes:
    found.may_bind.update(_WORD.findall(cell))
    return b"\n".join([line.strip() and _unknown(line) for line in cell.split(b"\n")])


def _without_margin(cell: bytes) -> bytes:
    """Takes off pasted prompts, and the indentation of the first line, as IPython does."""
    first = next((line for line in cell.split(b"\n") if line.strip()), b"")
    if first.startswith((b">>> ", b"In [")) and _PROMPT.match(first):
        return _PROMPT.sub(b"", cell)
    margin = first[: len(first) - len(first.lstrip(b" \t"))]
    return b"\n".join([line.removeprefix(margin) for line in cell.split(b"\n")]) if margin else cell


def _line_at(cell: bytes, position: int) -> bytes:
    found = _CONTINUED_LINE.match(cell, position, len(cell) - 1)
    return found[0] if found else b""


def _end_of_statement(cell: bytes, position: int) -> int:
    """Returns the offset of the next line feed outside brackets and strings."""
    depth = 0
    for token in _TOKEN.finditer(cell, position):
        if token[0] == b"\n" and depth <= 0:
            return token.start()
        depth += (token[0] in (b"(", b"[", b"{")) - (token[0] in (b")", b"]", b"}"))
    return len(cell) - 1


def _magic(written: bytes, assigned: bytes, found: Rewritten) -> bytes:
    """Rewrites a line magic or a shell command. `assigned` is the `x = ` before it, if any."""
    magic = _MAGIC.match(written)
    if magic is None:
        return _unknown(written)
    if magic[1] in _TAKE_A_STATEMENT and (options := _OPTIONS.match(magic[2])):
        statement = magic[2][options.end() :]
        if statement.strip()[:1] in (b"", b"#", b"!", b"%", b"?"):
            return _magic(statement, assigned, found) if statement.startswith(b"%run") else _unknown(written)
        if _COMPOUND.match(statement):
            return statement
        return (b"" if assigned else b"0;").ljust(len(written) - len(statement)) + statement
    if magic[1] == b"run" and not assigned:
        return _run(magic[2].decode(), found) or _unknown(written)
    found.may_bind.update(_WORD.findall(magic[2]))
    if _OPAQUE.match(written):
        found.opaque.append(written)
    return _unknown(written)


def _run(arguments: str, found: Rewritten) -> bytes:
    """Returns the import that stands for `%run`, or nothing if its file cannot be told."""
    try:
        words = shlex.split(arguments.replace("\\\n", " ").replace("\\ ", "\0").replace("\\", "/"), True)
    except ValueError:
        words = []
    while words and words[0].startswith("-") and words[0] != "-m":
        del words[: 1 + (words[0] in _RUN_OPTIONS_WITH_VALUE)]
    if words[:1] == ["-m"] and all(part.isidentifier() for part in "".join(words[1:2]).split(".")):
        return f"from {words[1]} import *".encode()
    if not words or re.search(r"[${*?]|^[-/~]|^\w+:", words[0]):
        found.opaque.append(arguments.encode())
        return b""
    found.runs.append(words[0].replace("\0", " "))
    rest = _unknown(" ".join(words[1:]).encode())
    return b"from %b import *; %b" % (module_for_run(found.runs[-1]).encode(), rest)


def _unknown(text: bytes) -> bytes:
    """Returns an expression of unknown value that holds the text as a string, on one line."""
    plain = re.sub(rb"[\0\n\\]", b" ", text.strip()).replace(b'"', b"'")
    return b'...["%b"]' % plain
