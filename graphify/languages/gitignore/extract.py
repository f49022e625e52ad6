"""Extracts the rules of an ignore file."""

import re

from msgspec import msgpack

from graphify.languages.gitignore.config_formats import RULES_KEY
from graphify.model.facts import Facts
from graphify.model.settings import Limits


def ignore_file(source: bytes, limits: Limits) -> Facts:
    """Keeps the rules without comments and blank lines, whose change then relinks nothing."""
    rules = [line for line in source.split(b"\n") if line.strip() and not line.startswith(b"#")]
    return _facts(rules)


def submodules(source: bytes, limits: Limits) -> Facts:
    """Reads a `.gitmodules` as rules that ignore each submodule."""
    return _facts([b"/" + path for path in re.findall(rb'(?m)^[ \t]*path\s*=\s*+"?([^"\n]*[^"\s])', source)])


def _facts(rules: list[bytes]) -> Facts:
    return Facts(interface={RULES_KEY: msgpack.encode(b"\n".join(rules))})
