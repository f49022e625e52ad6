"""Which tsconfig or jsconfig governs a file, and what it says once `extends` is followed."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.msgpack import Decoder

from graphify.languages.javascript.resolution import configs, workspaces
from graphify.languages.javascript.resolution.patterns import best_pattern, matches_glob
from graphify.model import paths
from graphify.model.lookup import Lookup

_WRITTEN = Decoder(configs.WrittenConfig)
_NOT_PATHS = ("moduleSuffixes", "customConditions", "allowJs")
_CONFIG_DIR = "${configDir}"


class _Merged(NamedTuple):
    """Each setting with the folder of the file that gave it, which is what it is relative to."""

    settings: dict[str, tuple[str, list[str]]]
    paths: tuple[str, dict[str, list[str]]] | None


class Config(NamedTuple):
    """Every path in it is relative to the root."""

    folder: str
    settings: dict[str, list[str]]
    paths: dict[str, list[str]]
    references: list[str]

    def get(self, name: str) -> list[str]:
        return self.settings.get(name, [])

    def compiles(self, path: str) -> bool:
        """Whether it takes in files of this kind: JavaScript needs a jsconfig, or `allowJs`."""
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
    base, patterns = merged.paths or ("", {})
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
    settings: dict[str, tuple[str, list[str]]] = {}
    patterns = None
    for specifier in written.extends:
        base_path = next(filter(lookup.is_file, _base_candidates(lookup, folder, specifier)), None)
        if base_path is not None and (base := lookup.memo(_merged, base_path, fallback=None)) is not None:
            settings |= base.settings
            patterns = base.paths or patterns
    settings |= {name: (folder, values) for name, values in written.settings.items()}
    return _Merged(settings, patterns if written.paths is None else (folder, written.paths))


def _base_candidates(lookup: Lookup, folder: str, specifier: str) -> Iterator[str]:
    if not specifier.startswith("."):
        name, specifier = workspaces.split_specifier(specifier)
        package = workspaces.package_folder(lookup, folder, name)
        if package is None:
            return
        folder = package
        entries = lookup.entry(workspaces.manifest(folder), configs.ENTRIES_KEY, workspaces.ENTRIES)
        if entries and entries.exports and (match := best_pattern(entries.exports, specifier)):
            for choice in entries.exports[match[0]]:
                if choice.target and choice.target.endswith(".json"):
                    yield paths.join(folder, choice.target.replace("*", match[1]))
    path = paths.join(folder, specifier)
    yield from (path, f"{path}.json", paths.child(path, "tsconfig.json"))


def with_references(lookup: Lookup, roots: list[str]) -> Iterator[Config]:
    """The configs at these paths, then those that they refer to, each once."""
    pending = list(roots)
    for path in pending:
        if (config := load(lookup, path)) is not None:
            yield config
            pending += [
                reference for reference in dict.fromkeys(config.references) if reference not in pending
            ]


def governing(lookup: Lookup, path: str) -> Config | None:
    """The first config that includes the file, as an editor finds it. With none, the nearest one."""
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
    """Where the sources of a built file would be, by the configs of its package. Suffixes are kept."""
    names = [
        name for name in lookup.children(package) if name.startswith("tsconfig") and name.endswith(".json")
    ]
    for config in with_references(lookup, [paths.child(package, name) for name in names]):
        for folder in (*config.get("outDir"), *config.get("declarationDir")):
            if output.startswith(f"{folder}/") or output == folder:
                for root in config.get("rootDir") or _implied_roots(config):
                    yield paths.join(root, output[len(folder) :])


def _implied_roots(config: Config) -> list[str]:
    """With no `rootDir`, it is the config's folder or the one that all the inputs lie in."""
    included = [glob.partition("*")[0].rstrip("/") for glob in config.get("include")]
    listed = [paths.parent(file) for file in config.get("files")]
    return (
        [config.folder, *included, *listed]
        if included or listed
        else [config.folder, paths.child(config.folder, "src")]
    )
