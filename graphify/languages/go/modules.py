"""Reads `go.mod` and `go.work`, and finds the folder that an import path means."""

import re
from collections.abc import Iterator

from msgspec import msgpack

from graphify.model import paths, text
from graphify.model.facts import Facts
from graphify.model.lookup import Lookup
from graphify.model.settings import Limits

_TEXT = msgpack.Decoder(str)
_TEXTS = msgpack.Decoder(tuple[str, ...])
# What replaces a module, by the version that it replaces. The empty version stands for all.
_REPLACEMENTS = msgpack.Decoder(dict[str, str])
_WORD = r'//.*|"[^"]*"|`[^`]*`|[()]|=>|(?:(?!//|=>)[^\s()])+'


def extract(source: bytes, limits: Limits) -> Facts:
    entries: dict[str, object] = {}
    used = []
    replacements: dict[str, dict[str, str]] = {}
    for verb, first, *rest in _directives(source.decode()):
        if verb == "module":
            entries[verb] = first
        elif verb == "use":
            used.append(first)
        elif verb == "require":
            # The version has its own entry, so that a new one relinks only where a `replace` names versions.
            entries[f"require {first}"] = ""
            entries[f"version {first}"] = "".join(rest[:1])
        elif verb == "replace" and "=>" in rest[:-1]:
            arrow = rest.index("=>")
            replacements.setdefault(f"replace {first}", {})["".join(rest[:arrow])] = rest[arrow + 1]
    entries |= replacements
    entries["use"] = used
    interface = {key: msgpack.encode(value) for key, value in entries.items()}
    return Facts(interface=interface, end_line=text.line_count(source))


def _directives(source: str) -> Iterator[list[str]]:
    """Yields each directive as its words: a verb and at least one argument."""
    block: list[str] = []
    for line in source.split("\n"):
        words = [word.strip('"`') for word in re.findall(_WORD, line) if not word.startswith("//")]
        directive = [*block, *(word for word in words if word not in ("(", ")"))]
        if len(directive) > 1:
            yield [re.sub(r"\\+", "/", word) for word in directive]
        if words[-1:] in (["("], [")"]):
            block = words[:1] if words[-1] == "(" else []


def folder_of(lookup: Lookup, importer: str, import_path: str) -> str | None:
    """Returns where an imported package belongs, even if it is not there. None means outside the project."""
    if _is_relative(import_path):
        return _inside(importer, import_path)
    home = _nearest(lookup, importer, "go.mod")
    if home is None:
        return None
    manifest = paths.child(home, "go.mod")
    members = lookup.memo(_workspace, home, fallback=("", dict[str, str]()))[1]
    for module in (import_path, *filter(None, paths.ancestors(import_path))):
        rest = import_path[len(module) :]
        if module in members:
            return _inside(members[module], rest)
        folder, other = lookup.memo(_replacement, home, module, fallback=("", ""))
        if _is_relative(other):
            return _inside(folder, other + rest)
        if other or lookup.entry(manifest, f"require {module}", _TEXT) is not None:
            break
    vendored = paths.join(home, f"vendor/{import_path}")
    return vendored if lookup.holds(vendored, "go") else None


def _replacement(lookup: Lookup, home: str, module: str) -> tuple[str, str]:
    """Returns the folder of the file that replaces a module, and what with. Both are empty if none does."""
    workspace, members = lookup.memo(_workspace, home, fallback=("", dict[str, str]()))
    manifests = [paths.child(folder, "go.mod") for folder in dict.fromkeys([home, *members.values()])]
    for path in filter(None, (workspace, *manifests)):
        listed = lookup.entry(path, f"replace {module}", _REPLACEMENTS) or {}
        version = _selected_version(lookup, manifests, module) if any(listed) else ""
        if other := listed.get(version) or listed.get(""):
            return paths.parent(path), other
    return "", ""


def _selected_version(lookup: Lookup, manifests: list[str], module: str) -> str:
    """Returns the highest version of a module that one of the manifests requires."""
    required = [lookup.entry(path, f"version {module}", _TEXT) or "" for path in manifests]
    return max(required, key=_precedence)


def _precedence(version: str) -> tuple[list[int], bool, str]:
    release, _, prerelease = version.partition("+")[0].partition("-")
    return [int(number) for number in re.findall(r"\d{1,18}", release)], not prerelease, prerelease


def _workspace(lookup: Lookup, home: str) -> tuple[str, dict[str, str]]:
    """Returns the `go.work` that uses a module, if any, and the folder of each module built with it."""
    top = _nearest(lookup, home, "go.work")
    path, folders = "", [home]
    if top is not None:
        written = lookup.entry(paths.child(top, "go.work"), "use", _TEXTS) or ()
        used = [each for folder in written if (each := _inside(top, folder)) is not None]
        if home in used:
            path, folders = paths.child(top, "go.work"), [*used, home]
    names = [lookup.entry(paths.child(folder, "go.mod"), "module", _TEXT) for folder in folders]
    return path, {name: folder for name, folder in zip(names, folders, strict=True) if name}


def _nearest(lookup: Lookup, folder: str, name: str) -> str | None:
    return paths.nearest_holding(paths.child(folder, name), lookup.is_file, name)


def _is_relative(path: str) -> bool:
    return path.partition("/")[0] in (".", "..")


def _inside(folder: str, relative: str) -> str | None:
    joined = paths.join(folder, relative)
    return None if paths.leaves_root(joined) else joined
