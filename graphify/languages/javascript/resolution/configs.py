"""Extracts the facts of tsconfig, package.json and pnpm-workspace.yaml files."""

import re
from typing import Any, Final

import msgspec
from msgspec import msgpack

from graphify.languages.javascript.configuration.records import DEFAULT, SETTINGS_KEY, expression_of
from graphify.languages.javascript.resolution.records import Choice, Entries, RawConfig, Subpaths
from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits

TSCONFIG_KEY: Final = "tsconfig"
NAME_KEY: Final = "name"
ENTRIES_KEY: Final = "entries"
IMPORTS_KEY: Final = "imports"
IS_ES_KEY: Final = "is ES"
VERSION_KEY: Final = "version"
TYPES_VERSIONS_KEY: Final = "types versions"
WORKSPACES_KEY: Final = "workspaces"
NUXT_VERSION_KEY: Final = "nuxt version"
BUILD_COMMANDS_KEY: Final = "build commands"
# A package declares this if its builds pick files by their platform.
PLATFORMS_KEY: Final = "js:platforms"

_DEPENDENCY_FIELDS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_ENTRY_FIELDS = ("types", "typings", "main", "module", "source", "svelte", "browser")
_TOOL_FIELDS = ("babel", "jest", "tsup")
_BUILD_COMMAND = r"(?<![\w./-])(?:tsup(?:-node)?|tsdown|unbuild|pkgroll|svelte-package)(?![\w.-])[^&|;]*"
_MAX_CONDITION_DEPTH = 8
_STRING = rb'("(?>(?:[^"\\\n]++|\\.)*)"?)'


def package_key(name: str) -> str:
    return f"js:package:{name}"


def dependency_key(name: str) -> str:
    return f"dependency:{name}"


def range_key(name: str) -> str:
    return f"range:{name}"


def _read_json(source: bytes) -> tuple[dict[str, Any], str]:
    """Reads a JSON object that may have comments and trailing commas. Also returns the problem, if any."""
    try:
        try:
            document = msgspec.json.decode(source)
        except msgspec.DecodeError:
            source = re.sub(_STRING + rb"|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)", rb"\1", source)
            source = re.sub(_STRING + rb"|,(?=\s*+[\]}])", rb"\1", source)
            document = msgspec.json.decode(source.strip() or b"{}")
    except (msgspec.DecodeError, RecursionError):
        return {}, "not valid JSON"
    return (document, "") if isinstance(document, dict) else ({}, "")


def _strings(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [item.replace("\\", "/") for item in values if isinstance(item, str)]


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


_OPTIONS = (
    "baseUrl",
    "rootDir",
    "rootDirs",
    "outDir",
    "declarationDir",
    "moduleSuffixes",
    "customConditions",
    "module",
    "moduleResolution",
)


def tsconfig(source: bytes, limits: Limits) -> Facts:
    document, problem = _read_json(source)
    options = _object(document.get("compilerOptions"))
    settings = {name: _strings(options[name]) for name in _OPTIONS if name in options}
    settings |= {
        name: _strings(document[name]) for name in ("files", "include", "exclude") if name in document
    }
    if "allowJs" in options:
        settings["allowJs"] = ["true"] if options["allowJs"] else []
    paths = {pattern: _strings(targets) for pattern, targets in _object(options.get("paths")).items()}
    listed = document.get("references")
    references = [_object(each).get("path") for each in listed] if isinstance(listed, list) else []
    config = RawConfig(
        _strings(document.get("extends")),
        _strings(references),
        settings,
        paths if "paths" in options else None,
    )
    return Facts(interface={TSCONFIG_KEY: msgpack.encode(config)}, diagnostic=problem)


def _choices(
    value: object, conditions: tuple[str, ...] = (), depth_left: int = _MAX_CONDITION_DEPTH
) -> list[Choice]:
    """Flattens the nested conditions of one subpath, in the order written."""
    if isinstance(value, dict) and depth_left:
        return [
            each
            for name, inner in value.items()
            for each in _choices(inner, (*conditions, name), depth_left - 1)
        ]
    if isinstance(value, list) and depth_left:
        return [each for inner in value for each in _choices(inner, conditions, depth_left - 1)]
    return [Choice(conditions, value if isinstance(value, str) else None)]


def _exports(value: object) -> Subpaths | None:
    if isinstance(value, dict) and any(key.startswith(".") for key in value):
        return {subpath: _choices(target) for subpath, target in value.items()}
    return None if value is None else {".": _choices(value)}


def _entries(document: dict[str, Any]) -> Entries:
    mains = [main for field in _ENTRY_FIELDS for main in _strings(document.get(field))]
    return Entries(_exports(document.get("exports")), mains)


def _types_versions(document: dict[str, Any]) -> dict[str, list[str]]:
    """Returns the paths that `typesVersions` gives to the newest compiler: its range has no upper bound."""
    for versions, redirects in _object(document.get("typesVersions")).items():
        if versions.strip() == "*" or (versions.lstrip().startswith(">") and "<" not in versions):
            return {pattern: _strings(targets) for pattern, targets in _object(redirects).items()}
    return {}


def entries_in(source: bytes) -> Entries:
    """Returns what a package.json offers for others to import."""
    return _entries(_read_json(source)[0])


def package(source: bytes, limits: Limits, interests: Interests) -> Facts:
    document, problem = _read_json(source)
    entries: dict[str, object] = {ENTRIES_KEY: _entries(document)}
    entries[IMPORTS_KEY] = {
        name: _choices(target) for name, target in _object(document.get("imports")).items()
    }
    if document.get("type") == "module":
        entries[IS_ES_KEY] = True
    if isinstance(version := document.get("version"), str):
        entries[VERSION_KEY] = version
    if redirects := _types_versions(document):
        entries[TYPES_VERSIONS_KEY] = redirects
    if (workspaces := document.get("workspaces")) is not None:
        entries[WORKSPACES_KEY] = _strings(_object(workspaces).get("packages", workspaces))
    for field in _DEPENDENCY_FIELDS:
        for dependency, wanted in _object(document.get(field)).items():
            # A protocol, such as `file:`, says where the package is. A range matters only in a workspace.
            entries[dependency_key(dependency)] = wanted if isinstance(wanted, str) and ":" in wanted else ""
            if isinstance(wanted, str) and ":" not in wanted:
                entries[range_key(dependency)] = wanted
            if dependency == "nuxt" and (major := re.search(r"(?<![\w.])(\d)(?!\d)", str(wanted))):
                entries[NUXT_VERSION_KEY] = int(major[1])
    used = interests.switched_on_by(
        [one for field in _DEPENDENCY_FIELDS for one in _object(document.get(field))], "/"
    )
    if tools := {name: document[name] for name in _TOOL_FIELDS if name in document}:
        entries[SETTINGS_KEY] = {DEFAULT: [expression_of(tools)]}
        used = (*used, SETTINGS_KEY)
    scripts = _strings(list(_object(document.get("scripts")).values()))
    if commands := [command for script in scripts for command in re.findall(_BUILD_COMMAND, script)]:
        entries[BUILD_COMMANDS_KEY] = commands
    if dependency_key("react-native") in entries or dependency_key("expo") in entries:
        used = (*used, PLATFORMS_KEY)
    name = document.get("name")
    if isinstance(name, str):
        entries[NAME_KEY] = name
    return Facts(
        interface={key: msgpack.encode(entry) for key, entry in entries.items()},
        declares=(package_key(name), *used) if isinstance(name, str) else used,
        diagnostic=problem,
    )


def pnpm_workspace(source: bytes, limits: Limits) -> Facts:
    """Reads the `packages` list, in block or flow style. A YAML parser would slow every start."""
    code = re.sub(r"(?m)(^|\s)#.*", "", source.decode())
    listed = re.search(r"""(?m)^["']?packages["']?\s*:[ \t]*(\s*\[[^\]]*\]|(?:\n(?:[ \t-].*)?)*)""", code)
    items = re.findall(
        r"""'([^']*)'|"([^"]*)"|((?:[^\s,\[\]-]|-\S)[^\n,\[\]]*)""", listed[1] if listed else ""
    )
    return Facts(interface={WORKSPACES_KEY: msgpack.encode(["".join(item).strip() for item in items])})
