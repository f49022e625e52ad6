"""Finds graphify's regular expressions, and writes the texts on which each is likeliest to backtrack."""

import ast
import importlib
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from re import _constants as op
from re import _parser
from typing import NamedTuple

import graphify
from tests.fuzz import findings
from tests.fuzz.targets import Seed

_SEARCHES = ("search", "sub", "subn", "split", "findall", "finditer")
_CALLS = {f"re.{name}" for name in ("compile", "match", "fullmatch", *_SEARCHES)}
_REPEATS = (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT)
_SIZES = (1500, 6000)
# On the smaller size, linear work takes less than the first, and quadratic work less than the second.
_QUICK_SECONDS, _CUBIC_SECONDS = 0.001, 0.3
_CHARACTERS = "a \n1A_./-,:=*\\\"'<>()[]{}"


class Expression(NamedTuple):
    # Such as `toolkit/markup.py:20`.
    place: str
    pattern: re.Pattern
    # `search` is tried at every offset, and `match` and `fullmatch` at one.
    method: str


def fuzz():
    """Prints the expressions whose time grows with the square of a text, and keeps worse ones as findings.

    The former are harmless on a name or a path, and not on a file's text.
    """
    for expression in expressions():
        for start, piece in pumps(expression.pattern):
            short, long = (Seed((start + piece * (size // len(piece)) + "\1").encode()) for size in _SIZES)
            note = f"{expression.place}: {start!r} + {piece!r} * n"
            run = partial(_apply, expression)
            seconds, error = findings.attempt(run, short, _CUBIC_SECONDS)
            if error:
                findings.keep("expressions", short, error, note, expression.place)
                break
            if seconds > _QUICK_SECONDS and findings.attempt(run, long, 9 * seconds)[1]:
                print(f"quadratic: {note}", flush=True)
                break


def _apply(expression, seed):
    pattern = expression.pattern
    text = seed.data if isinstance(pattern.pattern, bytes) else seed.data.decode()
    return getattr(pattern, "findall" if expression.method == "search" else expression.method)(text)


def expressions() -> Iterator[Expression]:
    """Yields the expressions in calls of `re`, but for those that are built from a function's variables."""
    package = Path(graphify.__file__).parent
    for path in sorted(package.rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        if "\nimport re\n" not in text:
            continue
        module = path.relative_to(package.parent).with_suffix("").as_posix().replace("/", ".")
        names = vars(importlib.import_module(module))
        nodes = list(ast.walk(ast.parse(text)))
        assigned = {
            node.value: ast.unparse(node.targets[0]) for node in nodes if isinstance(node, ast.Assign)
        }
        taken = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
        for call in nodes:
            if isinstance(call, ast.Call) and (callee := ast.unparse(call.func)) in _CALLS:
                flags = [
                    each for each in (*call.args[1:], *[k.value for k in call.keywords]) if _is_flag(each)
                ]
                try:
                    pattern = re.compile(*[eval(ast.unparse(each), names) for each in (call.args[0], *flags)])
                except (NameError, AttributeError):
                    continue
                used = {taken.get(call, callee[3:])}
                if used == {"compile"}:
                    used = set(re.findall(rf"\b{re.escape(assigned.get(call, 're'))}\.(\w+)", text))
                method = "fullmatch" if "fullmatch" in used else "match"
                method = method if method in used and used.isdisjoint(_SEARCHES) else "search"
                yield Expression(f"{path.relative_to(package).as_posix()}:{call.lineno}", pattern, method)


def _is_flag(node):
    return re.match(r"re\.[A-Z]", ast.unparse(node))


def pumps(pattern: re.Pattern) -> list[tuple[str, str]]:
    """Returns pairs of a start and a piece to repeat after it."""
    source = pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode("latin-1")
    found = []
    _examples(_parser.parse(source, pattern.flags), "", found)
    return [pair for pair in dict.fromkeys(found) if pair[1]]


def _examples(items, before, found):
    """Returns a few texts that a sequence matches, and notes the pumps of each repeat in it."""
    texts = [""]
    for kind, value in items:
        start = before + texts[0]
        if kind in _REPEATS:
            least, most, body = value
            pieces = _examples(body, start, found)
            if most > 100:
                for piece in pieces:
                    found += [(start, piece), ("", start + piece), ("", start), ("", f"{start}{piece} ")]
            options = [piece * least for piece in pieces] + pieces * (least == 0)
        elif kind is op.BRANCH:
            each = [_examples(branch, start, found) for branch in value[1]]
            options = [one[0] for one in each] + [text for one in each for text in one[1:]]
        elif kind in (op.SUBPATTERN, op.ATOMIC_GROUP):
            options = _examples(value[3] if kind is op.SUBPATTERN else value, start, found)
        elif kind in (op.ASSERT, op.ASSERT_NOT):
            inner = _examples(value[1], start, found)
            options = inner if kind is op.ASSERT and value[0] < 0 else [""]
        else:
            options = _characters(kind, value)
        texts = [text + options[0] for text in texts] + [texts[0] + option for option in options[1:]]
        texts = list(dict.fromkeys(texts))[:8]
    return texts


def _characters(kind, value):
    if kind is op.LITERAL:
        return [chr(value)]
    if kind not in (op.IN, op.ANY, op.NOT_LITERAL):
        return [""]
    one = re._compiler.compile(_parser.SubPattern(_parser.State(), [(kind, value)]))
    return [*filter(one.match, _CHARACTERS + "".join(map(chr, range(128))))][:3] or [""]
