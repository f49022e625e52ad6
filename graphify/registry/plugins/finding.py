"""Finds a plug-in among the installed packages, and never in the repository that is scanned."""

import os
import site
import sys
from hashlib import sha1
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from graphify.model.errors import GraphifyError
from graphify.model.plugins import ENTRY_POINT_GROUP
from graphify.registry.plugins.active import Installation


def find(name: str, repository: str) -> Installation:
    """Returns the installed plug-in of that name. None of its own code is run."""
    offered = _entry_points([folder for folder in sys.path if not _is_scanned(folder, repository)])
    found = [(version, entry) for version, entry in offered if entry.name == name]
    if not found:
        others = ", ".join(sorted({entry.name for _, entry in offered}))
        raise GraphifyError(
            f"the setting plugins names {name!r}, which is not installed for {sys.executable}"
            + (f"; there are {others}" if others else "")
        )
    if len(found) > 1:
        targets = " and ".join(sorted(entry.value for _, entry in found))
        raise GraphifyError(f"two packages offer the plug-in {name!r}, as {targets}; uninstall one")
    version, entry = found[0]
    package = _package_of(name, entry.module)
    check_outside(name, package, repository)
    return Installation(name, version, f"{entry.module}:{entry.attr}", package, code_hash(package))


def check_outside(name: str, package: str, repository: str) -> None:
    """Raises `GraphifyError` if importing a plug-in's package would run code of the repository."""
    if (place := _place(package)) and _is_scanned(place, repository):
        raise GraphifyError(
            f"the plug-in {name!r} would be imported from {place}, and graphify runs no code of the "
            "repository that it scans; install a copy of it, without --editable"
        )


def is_current(installation: Installation) -> bool:
    """Tells whether the same version is still installed, with the same code."""
    versions = [version for version, entry in _entry_points(sys.path) if entry.name == installation.name]
    return installation.version in versions and code_hash(installation.package) == installation.code


def code_hash(package: str) -> str:
    """Hashes a package's files, since a plug-in that is being written changes without a new version."""
    digest, place = sha1(usedforsecurity=False), _place(package)
    try:
        for path in sorted([Path(place), *Path(place).rglob("*")]) if place else ():
            below = path.relative_to(place)
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in below.parts):
                digest.update(os.fsencode(below) + b"\0" + path.read_bytes() + b"\0")
    except OSError as error:
        raise GraphifyError(f"cannot read the plug-in in {place}: {error.strerror}") from None
    return digest.hexdigest()


def _entry_points(folders: list[str]) -> list[tuple[str, metadata.EntryPoint]]:
    """Returns each of our entry points after its package's version. Of two installations the first counts."""
    first: dict[str, list[tuple[str, metadata.EntryPoint]]] = {}
    for package in metadata.distributions(path=folders):
        if entries := package.entry_points.select(group=ENTRY_POINT_GROUP):
            first.setdefault(package.name, [(package.version, entry) for entry in entries])
    return [pair for pairs in first.values() for pair in pairs]


def _package_of(name: str, module: str) -> str:
    """Returns the outermost package around a module that has code. Those around it are only namespaces."""
    parts = module.split(".")
    for count in range(1, len(parts) + 1):
        if _place(package := ".".join(parts[:count])):
            return package
    raise GraphifyError(f"the plug-in {name!r} is broken: there is no module {module}; install it again")


def _place(package: str) -> str:
    """Returns the folder of a package or the file of a module. A namespace has neither."""
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):
        return ""
    if spec is None or not spec.has_location or not spec.origin:
        return ""
    return os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin


def _is_scanned(path: str, repository: str) -> bool:
    """Tells whether a path lies in the repository, and not in the environment that graphify runs in.

    That environment is often a `.venv` inside the repository.
    """
    environment = (*site.getsitepackages(), site.getusersitepackages())
    return _is_below(path, repository) and not any(_is_below(path, folder) for folder in environment)


def _is_below(path: str, folder: str) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
