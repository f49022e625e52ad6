"""Expands MSBuild's `$(...)`, as far as the repository alone decides it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.languages.dotnet.locations import absolute, file_above, locate
from graphify.model import paths
from graphify.model.cuts import note_cut
from graphify.model.lookup import Lookup

# Stands in a text for what depends on the machine, the SDK or the command line. XML cannot hold it.
UNKNOWN = "\x01"
# Properties that double each other would otherwise fill the memory.
_MAX_LENGTH = 4000
_MAX_BRACKETS = 100
_TOO_LARGE = "msbuild: size of a property or condition"


class Scope(NamedTuple):
    """Where a text is expanded: in which file, on behalf of which project."""

    lookup: Lookup
    project: str
    file: str
    properties: dict[str, str]

    def value(self, name: str) -> str:
        name = name.lower()
        for prefix, path in (("msbuildthisfile", self.file), ("msbuildproject", self.project)):
            if name.startswith(prefix) and (reserved := _reserved(prefix, path).get(name)):
                return reserved
        return self.properties.get(name, UNKNOWN)

    def locate(self, written: str) -> str | None:
        """Returns a repository path. A relative one starts at the project, even in a file that it imports."""
        return None if UNKNOWN in written else locate(paths.parent(self.project), written)


def is_within_limits(text: str) -> bool:
    """Tells whether a text is small enough to evaluate, and counts the cut if it is not."""
    if len(text) <= _MAX_LENGTH and text.count("(") <= _MAX_BRACKETS:
        return True
    note_cut(_TOO_LARGE)
    return False


def expand(text: str, scope: Scope) -> str:
    """Returns the text with each `$(...)` replaced by its value, or by UNKNOWN."""
    if "(" not in text:
        return text
    if not is_within_limits(text):
        return UNKNOWN
    expanded, offset = "", 0
    while match := re.compile(r"[$@%]\(").search(text, offset):
        end = find_closing(text, match.end())
        is_property = match[0] == "$(" and end < len(text)
        expanded += text[offset : match.start()]
        expanded += _expression(text[match.end() : end].strip(), scope) if is_property else UNKNOWN
        offset = end + 1
    expanded += text[offset:]
    if len(expanded) > _MAX_LENGTH:
        note_cut(_TOO_LARGE)
        return UNKNOWN
    return expanded


def entries(text: str, scope: Scope) -> Iterator[str]:
    """Yields the known entries of a `;`-separated list, with escapes such as `%20` decoded."""
    for entry in expand(text, scope).split(";"):
        if "%" in entry:
            from urllib.parse import unquote

            entry = unquote(entry)
        if UNKNOWN not in entry and 0 < len(entry.strip()) <= _MAX_LENGTH:
            yield entry.strip()


def find_closing(text: str, offset: int, stops: str = ")") -> int:
    """Returns the offset of the first of `stops` outside brackets and quotes, or else of the text's end."""
    depth, quote = 0, ""
    for index in range(offset, len(text)):
        character = text[index]
        if quote:
            quote = "" if character == quote else quote
        elif depth == 0 and character in stops:
            return index
        elif character in "'\"`":
            quote = character
        else:
            depth += (character == "(") - (character == ")")
    return len(text)


def _reserved(prefix: str, path: str) -> dict[str, str]:
    """Returns the properties that MSBuild derives from a path, such as `MSBuildThisFileDirectory`."""
    name, folder = paths.name(path), absolute(paths.parent(path))
    stem, dot, extension = name.rpartition(".")
    is_project = prefix == "msbuildproject"
    return {
        f"{prefix}file" if is_project else prefix: name,
        f"{prefix}name": stem,
        f"{prefix}extension": dot + extension,
        f"{prefix}fullpath": absolute(path),
        f"{prefix}directory": folder if is_project else f"{folder}/",
    }


def _expression(text: str, scope: Scope) -> str:
    """Evaluates a property or static function and its members, as in `[A.B]::GetParent(x).Name`."""
    head = re.match(r"\[([\w.]+)\]:(?=:)|[\w-]+", text)
    if not head:
        return UNKNOWN
    owner, offset = head[1], head.end()
    value = "" if owner else scope.value(head[0])
    while member := re.compile(r"[.:](\w+)\s*(\(?)").match(text, offset):
        name, offset, arguments = member[1].lower(), member.end(), []
        if member[2]:
            end = find_closing(text, offset)
            arguments = [expand(argument, scope) for argument in _arguments(text[offset:end])]
            offset = end + 1
        if any(UNKNOWN in each for each in (value, *arguments)):
            return UNKNOWN
        if owner:
            value, owner = _function(f"{owner.lower()}::{name}", arguments, scope), None
        else:
            value = _member(value, name, arguments, scope)
    return value if offset == len(text) else UNKNOWN


def _arguments(listed: str) -> Iterator[str]:
    offset = 0
    while listed[offset:].strip():
        end = find_closing(listed, offset, ",")
        yield listed[offset:end].strip().strip("'\"`")
        offset = end + 1


def _member(value: str, name: str, arguments: list[str], scope: Scope) -> str:
    """Evaluates a method or property of a string or a folder."""
    match name, arguments:
        case "startswith", [part]:
            return str(value.startswith(part))
        case "endswith", [part]:
            return str(value.endswith(part))
        case "contains", [part]:
            return str(part in value)
        case "tolower" | "tolowerinvariant", []:
            return value.lower()
        case "trimend", [_, *_]:
            return value.rstrip("".join(arguments).replace("\\", "\\/"))
        case "fullname" | "tostring", []:
            return value
        case "parent", []:
            return _full_path(f"{value}/..", scope)
        case "replace", [old, new] if old and len(value) + value.count(old) * len(new) <= _MAX_LENGTH:
            return value.replace(old, new)
    return UNKNOWN


def _function(name: str, arguments: list[str], scope: Scope) -> str:
    """Evaluates a static function."""
    match name, arguments:
        case "msbuild::getpathoffileabove", [file, *start]:
            found = _above(start[0] if start else absolute(paths.parent(scope.file)), file, scope)
            return absolute(found) if found else UNKNOWN
        case "msbuild::getdirectorynameoffileabove", [folder, file] if "/" not in file:
            found = _above(folder, file, scope)
            return absolute(paths.parent(found)) if found else UNKNOWN
        case "msbuild::ensuretrailingslash", [folder]:
            return folder if not folder or folder.endswith(("/", "\\")) else f"{folder}/"
        case "system.io.path::combine", _:
            return "/".join(arguments)
        case "msbuild::normalizepath" | "system.io.path::getfullpath", _:
            return _full_path("/".join(arguments), scope)
        case "msbuild::normalizedirectory", _:
            return _full_path("/".join([*arguments, ""]), scope)
        case "system.io.directory::getparent" | "system.io.path::getdirectoryname", [path]:
            # The parent of `a/b/` is `a/b`.
            return _full_path(f"{path}." if path.endswith(("/", "\\")) else f"{path}/..", scope)
    return UNKNOWN


def _full_path(written: str, scope: Scope) -> str:
    path = scope.locate(written)
    return UNKNOWN if path is None else absolute(path) + "/" * written.endswith(("/", "\\"))


def _above(start: str, name: str, scope: Scope) -> str | None:
    folder = scope.locate(start)
    return None if folder is None else file_above(scope.lookup, folder, name)
