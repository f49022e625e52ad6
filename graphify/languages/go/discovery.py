"""Finds the test files that the go command passes over."""

import re
from collections.abc import Set

from graphify.model.runners import Codebase, Discovery, nearest_folder, relative

_PASSED_OVER = re.compile(r"(^|/)(testdata/|vendor/|[._])")


def discover(codebase: Codebase, sources: Set[str], named: Set[str]) -> Discovery:
    return Discovery(
        named, {path for path in named if _PASSED_OVER.search(relative(path, module_of(codebase, path)))}
    )


def module_of(codebase: Codebase, path: str) -> str:
    return nearest_folder(codebase, path, "go.mod") or ""
