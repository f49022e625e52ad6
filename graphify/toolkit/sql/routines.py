"""Finds the plain SQL statements among the procedural code of triggers and stored routines."""

import re
from collections.abc import Iterator

from graphify.toolkit.sql.splitting import masked

_CHANGE = (
    r"(?:insert|replace|merge)\s+(?:\w+\s+){0,2}?into\b|delete\s+from\b|truncate\s+(?!on\b|or\b)\w"
    r"|update\s+(?:only\s+)?(?!on\b|of\b)\S+\s+(?:(?:as\s+)?\w+\s+)?set\b"
)
_START = re.compile(
    rf"(?i)(?<![\w.@])(?:select\b|perform\b|{_CHANGE}|create\s+temp\w*\s+table\b"
    r"|with\s+(?:recursive\s+)?\w+\s*(?:\([^()]*\)\s*)?as\s*(?:\w+\s+){0,2}\()"
)
# Outside brackets and `CASE`, all but `case` end a statement. T-SQL needs no `;`.
_SIGN = re.compile(
    rf"(?i)[();]|\$\w*\$|(?<![\w.@])(?:(?P<change>{_CHANGE})|(?P<select>select)\b"
    r"|(?:case|end|else|loop|begin|while|return|declare|exec|execute|print)\b|if\b(?!\s*\(|\s+not\s+exists\s+\w))"
)
_INTO_VARIABLES = re.compile(r"(?i)\binto\s+(?:strict\s+)?[\w.@]+(?:\s*,\s*[\w.@]+)*")
_BEFORE_SELECT = re.compile(r"(?i)\b(?:union|all|distinct|except|intersect|minus|as)\s+\Z")
_QUOTED_BODY = re.compile(r"(?is)\A((?:create|alter)\b[^']*?\bas\s*)'((?>(?:[^']++|'')*))'")
# A name and a type, where a parameter or a variable is declared.
_DECLARED = re.compile(
    r"(?i)(?:\A|[(,;]|\bdeclare\b|\bis\b)\s*+(?:(?:in|out|inout|variadic)\s+)*(\w+)(?=[\s,]+\w)"
)
_LOOP_VARIABLE = re.compile(r"(?i)\bfor(?:each)?\s+(\w+)\s+in\b")


def unquoted(piece: str) -> str:
    """Returns a piece of a routine with a body in single quotes laid open. Offsets are kept."""
    return _QUOTED_BODY.sub(lambda found: f"{found[1]} " + found[2].replace("''", "' ") + ";", piece)


def statements(piece: str) -> Iterator[tuple[int, str]]:
    """Yields each statement with its offset, as it would be written outside a routine."""
    code, at = masked(piece), 0
    while first := _START.search(code, at):
        start, at = first.start(), _end(code, first)
        text = piece[start:at]
        is_query = re.match(r"(?i)select|with|perform", text)
        for into in _INTO_VARIABLES.finditer(code, start, at):
            before = code[max(start, into.start() - 20) : into.start()]
            is_table = re.search(r"(?i)\b(?:insert|replace|merge|ignore)\s+\Z", before)
            if not is_table and (is_query or into.start() > first.end()):
                text = text[: into.start() - start] + " " * len(into[0]) + text[into.end() - start :]
        yield start, re.sub(r"(?i)\Aperform", "select ", text)


def variables(piece: str) -> set[str]:
    """Returns the names, in lower case, that may be parameters or variables declared in a piece."""
    code, at = masked(piece), 0
    procedural = []
    while first := _START.search(code, at):
        procedural.append(code[at : first.start()])
        at = _end(code, first)
    outside = " ; ".join([*procedural, code[at:]])
    return {name.lower() for name in (*_DECLARED.findall(outside), *_LOOP_VARIABLE.findall(outside))}


def _end(code: str, first: re.Match[str]) -> int:
    """Returns where the statement ends that starts with this match."""
    verb = first[0][:4].lower()
    takes_select, takes_change = verb in ("with", "inse", "repl", "crea"), verb in ("with", "merg")
    depth = first[0].count("(") - first[0].count(")")
    for sign in _SIGN.finditer(code, first.end()):
        word = sign[0].lower()
        if word in ("(", "case"):
            depth += 1
        elif depth and word in (")", "end"):
            depth -= 1
        elif word[0] in ";$":
            return sign.start()
        elif depth or (sign["change"] and takes_change):
            continue
        elif sign["select"] and (
            takes_select or _BEFORE_SELECT.search(code[max(sign.start() - 100, 0) : sign.start()])
        ):
            takes_select = False
        else:
            return sign.start()
    return len(code)
