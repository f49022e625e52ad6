"""Finds the tsconfig or jsconfig that governs a file, and what it says once `extends` is followed."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.msgpack import Decoder

from graphify.languages.javascript.resolution import configs, workspaces
from graphify.languages.javascript.resolution.patterns import best_pattern, matches_glob
from graphify.languages.javascript.resolution.records import RawConfig
from graphify.model import paths
from graphify.model.lookup import Lookup

_WRITTEN = Decoder(RawConfig)
_NOT_PATHS = ("moduleSuffixes", "customConditions", "allowJs", "module", "moduleResolution")
_CONFIG_DIR = "${configDir}"


class _Setting(NamedTuple):
    # The folder of the file that gave the setting, to which its values are relative.
    folder: str
    values: list[str]


class _Aliases(NamedTuple):
    """The `paths` setting, with the folder of the file that gave it."""

    folder: str
    patterns: dict[str, list[str]]


class _Merged(NamedTuple):
    """The settings of a config and of all that it extends."""

    settings: dict[str, _Setting]
    paths: _Aliases | None


class Config(Struct, eq=False):
    """A config with all that it inherits. Every path in it is relative to the root.

    It is compared and hashed by identity, so it can be an argument of a remembered answer.
    """

    folder: str
    settings: dict[str, list[str]]
    paths: dict[str, list[str]]
    references: list[str]

    def get(self, name: str) -> list[str]:
        return self.settings.get(name, [])

    def compiles(self, path: str) -> bool:
        """Tells whether the config takes in files of this kind: JavaScript needs a jsconfig, or `allowJs`."""
        return not path.endswith((".js", ".jsx", ".mjs", ".cjs")) or bool(self.get("allowJs"))

    def includes(self, path: str) -> bool:
        if path in self.get("files"):
            return True
        included = self.settings.get("include", [] if "files" in self.settings else [self.folder])
        return any(matches_glob(glob, path, or_below=True) for glob in included) and not any(
            matches_glob(glob, path, or_below=True) for glob in self.get("exclude")
        )


def load(lookup: Lookup, path: str) -> Config | None:
    return lookup.memo(_load, path, fallback=None)


def _load(lookup: Lookup, path: str) -> Config | None:
    written, merged = lookup.entry(path, configs.TSCONFIG_KEY, _WRITTEN), _merged(lookup, path)
    if written is None or merged is None:
        return None
    folder = paths.parent(path)

    def anchored(base: str, values: list[str]) -> list[str]:
        return [
            paths.join(folder if value.startswith(_CONFIG_DIR) else base, value.removeprefix(_CONFIG_DIR))
            for value in values
        ]

    settings = {
        name: values if name in _NOT_PATHS else anchored(base, values)
        for name, (base, values) in merged.settings.items()
    }
    if paths.name(path) == "jsconfig.json":
        settings.setdefault("allowJs", ["true"])
    base, patterns = merged.paths or _Aliases("", {})
    base = (settings.get("baseUrl") or [base])[0]
    references = [
        each if each.endswith(".json") else paths.child(each, "tsconfig.json")
        for each in anchored(folder, written.references)
    ]
    return Config(
        folder, settings, {key: anchored(base, value) for key, value in patterns.items()}, references
    )


def _merged(lookup: Lookup, path: str) -> _Merged | None:
    written = lookup.entry(path, configs.TSCONFIG_KEY, _WRITTEN)
    if written is None:
        return None
    folder = paths.parent(path)
    settings: dict[str, _Setting] = {}
    patterns = None
    for specifier in written.extends:
        base_path = next(filter(lookup.is_file, _base_candidates(lookup, folder, specifier)), None)
        if base_path is not None and (base := lookup.memo(_merged, base_path, fallback=None)) is not None:
            settings |= base.settings
            patterns = base.paths or patterns
    settings |= {name: _Setting(folder, values) for name, values in written.settings.items()}
    return _Merged(settings, patterns if written.paths is None else _Aliases(folder, written.paths))


def _base_candidates(lookup: Lookup, folder: str, specifier: str) -> Iterator[str]:
    """Yields the paths that an entry of `extends` may mean, the likeliest first."""
    if not specifier.startswith("."):
        name, specifier = workspaces.split_specifier(specifier)
        package = workspaces.package_folder(lookup, folder, name)
        if package is None:
            return
        folder = package
        entries = lookup.entry(workspaces.manifest(folder), configs.ENTRIES_KEY, workspaces.ENTRIES)
        if entries and entries.exports and (match := best_pattern(entries.exports, specifier)):
            for choice in entries.exports[match.pattern]:
                if choice.target and choice.target.endswith(".json"):
                    yield paths.join(folder, choice.target.replace("*", match.wildcard))
    path = paths.join(folder, specifier)
    yield from (path, f"{path}.json", paths.child(path, "tsconfig.json"))


def with_references(lookup: Lookup, roots: list[str]) -> Iterator[Config]:
    """Yields the configs at these paths, then those that they refer to, each once."""
    pending = list(roots)
    for path in pending:
        if (config := load(lookup, path)) is not None:
            yield config
            pending += [
                reference for reference in dict.fromkeys(config.references) if reference not in pending
            ]


def governing(lookup: Lookup, path: str) -> Config | None:
    """Returns the first config that includes the file, as an editor finds it, or else the nearest one."""
    return lookup.memo(_governing, path, fallback=None)


def _governing(lookup: Lookup, path: str) -> Config | None:
    nearest = None
    for folder in paths.ancestors(path):
        present = [
            each
            for name in ("tsconfig.json", "jsconfig.json")
            if lookup.is_file(each := paths.child(folder, name))
        ]
        if not path.endswith((".ts", ".tsx", ".mts", ".cts")):
            present.reverse()
        for config in with_references(lookup, present):
            if config.includes(path):
                return config
            nearest = nearest or config
    return nearest


def sources_of(lookup: Lookup, package: str, output: str) -> Iterator[str]:
    """Yields where the source of a built file may be, by the configs of its package. Its suffix is kept."""
    names = [
        name for name in lookup.children(package) if name.startswith("tsconfig") and name.endswith(".json")
    ]
    for config in with_references(lookup, [paths.child(package, name) for name in names]):
        for folder in (*config.get("outDir"), *config.get("declarationDir")):
            if output.startswith(f"{folder}/") or output == folder:
                for root in config.get("rootDir") or _implied_roots(config):
                    yield paths.join(root, output[len(folder) :])


def _implied_roots(config: Config) -> list[str]:
    """Returns what an unset `rootDir` may be: the config's folder, or one that the inputs lie in."""
    included = [glob.partition("*")[0].rstrip("/") for glob in config.get("include")]
    listed = [paths.parent(file) for file in config.get("files")]
    return (
        [config.folder, *included, *listed]
        if included or listed
        else [config.folder, paths.child(config.folder, "src")]
    )
