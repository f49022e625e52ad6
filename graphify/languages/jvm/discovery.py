"""Leaves out the classes that look like tests and are part of the product."""

import re
from collections.abc import Set

from graphify.model.runners import Codebase, Discovery

_MAIN_SOURCES = re.compile(r"(^|/)src/(main|\w+Main)/(java|kotlin)/")


def discover(codebase: Codebase, sources: Set[str], named: Set[str]) -> Discovery:
    """Finds the test files. Neither Maven nor Gradle looks for tests among the main sources."""
    return Discovery(named, {path for path in named if _MAIN_SOURCES.search(path)})
