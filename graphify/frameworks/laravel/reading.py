"""Reads what all parts of Laravel have in common: facades, chains of calls, and paths."""

from graphify.languages.php.reading import PhpCode
from graphify.model import paths
from graphify.model.code import HOLE, Expression, Invocation, Symbol
from graphify.model.lookup import Lookup

NAME = "laravel"
FACADES = "Illuminate.Support.Facades"
_MAX_CHAIN = 40
# The folder of the application that each of these functions starts from.
_PATH_FUNCTIONS = {"base_path": "", "basePath": "", "app_path": "app", "resource_path": "resources"}


def php_code(lookup: Lookup) -> PhpCode:
    code = lookup.code("php")
    assert isinstance(code, PhpCode)
    return code


def facade_names(facade: str) -> tuple[str, str]:
    """Returns the full name of one of Laravel's facades, and its global alias."""
    return f"{FACADES}.{facade}", facade


def is_on_facade(call: Invocation, *facades: str) -> bool:
    names = [name for facade in facades for name in facade_names(facade)]
    return any(one.kind == "outside" and one.name in names for one in call.receiver().symbols())


def is_helper(call: Invocation, *names: str) -> bool:
    """Tells whether it calls one of Laravel's global functions."""
    return call.name in names and Symbol("outside", "", call.name) in call.callees()


def chain_of(call: Invocation) -> list[Invocation]:
    """Returns `a()`, `b()` and `c()`, given the last of `a()->b()->c()`."""
    chain = [call]
    while len(chain) < _MAX_CHAIN and (before := chain[-1].receiver().invocations()):
        chain.append(before[0])
    return chain[::-1]


def classes_in(expression: Expression) -> list[Symbol]:
    """Returns the project's classes that an expression names, or lists."""
    return [one for each in (expression, *expression.items()) for one in each.classes()]


def application_of(lookup: Lookup, path: str) -> str:
    """Returns the folder of the application that a file belongs to: the nearest with `artisan`.

    Failing that, it is the nearest with a `composer.json`.
    """
    for mark in ("artisan", "composer.json"):
        if (folder := paths.nearest_holding(path, lookup.is_file, mark)) is not None:
            return folder
    return ""


def paths_meant(lookup: Lookup, expression: Expression, path: str) -> list[str]:
    """Returns the files and folders that the file at `path` means by a path, or by a list of them.

    The written end of `__DIR__ . '/a.php'` is looked for in each folder above the file, nearest first.
    """
    found: list[str] = []
    for one in expression.as_list():
        texts, folders = one.texts(), list(paths.ancestors(path))
        for call in [] if texts else one.invocations()[:1]:
            texts = call.argument(max(call.count - 1, 0)).texts()
            if call.name in _PATH_FUNCTIONS:
                folders = [paths.join(application_of(lookup, path), _PATH_FUNCTIONS[call.name])]
        for ending in [text.lstrip(HOLE).lstrip("/") for text in texts]:
            tried = [paths.join(folder, ending) for folder in folders if ending and HOLE not in ending]
            found += [each for each in tried if lookup.is_file(each) or lookup.is_folder(each)][:1]
    return found
