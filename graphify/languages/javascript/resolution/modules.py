"""Resolves an import specifier."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.msgpack import Decoder

from graphify.languages.javascript.resolution import configs, tsconfig, workspaces
from graphify.languages.javascript.resolution.patterns import best_pattern
from graphify.model import paths
from graphify.model.lookup import Lookup

_SUBPATHS = Decoder(configs.Subpaths)

_TYPED_FIRST = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
# Past the compiler's own come those that Node and the bundlers add.
_ADDED_SUFFIXES = (*_TYPED_FIRST, ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue", ".svelte")
_SOURCES_OF = {
    ".d.ts": _TYPED_FIRST,
    ".d.mts": (".mts", ".d.mts"),
    ".d.cts": (".cts", ".d.cts"),
    ".js": _TYPED_FIRST,
    ".jsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
_OUTPUT_SUFFIXES = (*_SOURCES_OF, "")


class Resolved(NamedTuple):
    kind: Literal["file", "missing", "external"]
    # A path, or for an external the specifier.
    name: str


class _Asker(NamedTuple):
    """What the answer depends on, of the file that imports."""

    folder: str
    required: bool
    # Untyped code runs the script beside a declaration file, so that is what it means.
    is_untyped: bool
    module_suffixes: tuple[str, ...]
    conditions: tuple[str, ...]


def resolve(lookup: Lookup, path: str, specifier: str, required: bool) -> Resolved:
    return lookup.memo(_resolve, path, specifier, required, fallback=Resolved("external", specifier))


def _resolve(lookup: Lookup, path: str, specifier: str, required: bool) -> Resolved:
    config = tsconfig.governing(lookup, path)
    asker = _Asker(
        paths.parent(path),
        required or path.endswith(".cts"),
        path.endswith((".js", ".jsx", ".mjs", ".cjs")),
        tuple(config.get("moduleSuffixes")) if config else (),
        tuple(config.get("customConditions")) if config else (),
    )
    # A bundler's `?raw` or `?worker` says how to load the file, not which.
    specifier = (specifier.partition("?")[0] or specifier).replace("\\\\", "/").replace("\\", "/")
    if specifier in (".", "..") or specifier.startswith(("./", "../")):
        return _relative(lookup, asker, config, specifier)
    return _bare(lookup, asker, config, specifier)


def _relative(lookup: Lookup, asker: _Asker, config: tsconfig.Config | None, specifier: str) -> Resolved:
    wanted = paths.join(asker.folder, specifier)
    candidates = [wanted]
    roots = config.get("rootDirs") if config else []
    if holders := [root for root in roots if not root or wanted.startswith(f"{root}/")]:
        candidates += [paths.join(root, wanted[len(max(holders, key=len)) :]) for root in roots]
    names_folder = specifier.rpartition("/")[2] in ("", ".", "..")
    for candidate in candidates:
        if found := _probe(lookup, asker, candidate, names_folder):
            return Resolved("file", found)
    if not paths.leaves_root(wanted):
        for package in workspaces.enclosing_packages(lookup, paths.parent(wanted))[:1]:
            if found := _unbuilt(lookup, asker, package, wanted):
                return Resolved("file", found)
    return Resolved("missing", wanted)


def _bare(lookup: Lookup, asker: _Asker, config: tsconfig.Config | None, specifier: str) -> Resolved:
    pattern, aliased = "*", []
    if config is not None:
        if match := best_pattern(config.paths, specifier):
            pattern = match[0]
            aliased = [paths.join("", target.replace("*", match[1])) for target in config.paths[pattern]]
        for candidate in (*aliased, *(paths.join(base, specifier) for base in config.get("baseUrl"))):
            if "node_modules" not in candidate and (found := _probe(lookup, asker, candidate)):
                return Resolved("file", found)
    if specifier.startswith("#") and (imported := _package_import(lookup, asker, specifier)):
        return imported
    name, subpath = workspaces.split_specifier(specifier)
    if (package := workspaces.package_folder(lookup, asker.folder, name)) is not None:
        return _package_entry(lookup, asker, package, subpath)
    if name == "$lib" and (library := _svelte_library(lookup, asker.folder)) is not None:
        wanted = paths.join(library, subpath)
        return (
            Resolved("file", found)
            if (found := _probe(lookup, asker, wanted))
            else Resolved("missing", wanted)
        )
    # An alias names something of the project's, unless it is a catch-all or stands for a dependency.
    is_ours = aliased and pattern != "*" and "node_modules" not in aliased[0]
    if is_ours and workspaces.declared_dependency(lookup, asker.folder, name) is None:
        return Resolved("missing", aliased[0])
    return Resolved("external", specifier)


def _svelte_library(lookup: Lookup, folder: str) -> str | None:
    """SvelteKit maps `$lib` in a tsconfig that it generates, and that git ignores."""
    if workspaces.declared_dependency(lookup, folder, "@sveltejs/kit") is None:
        return None
    return paths.child(workspaces.enclosing_packages(lookup, folder)[0], "src/lib")


def _probe(lookup: Lookup, asker: _Asker, path: str, names_folder: bool = False) -> str | None:
    """The file that the path means: with another suffix, with one added, or the entry of a folder."""
    if paths.leaves_root(path):
        return None
    if path and not names_folder and (found := _probe_file(lookup, asker, path)):
        return found
    if not lookup.is_folder(path):
        return None
    entries = lookup.entry(workspaces.manifest(path), configs.ENTRIES_KEY, workspaces.ENTRIES)
    for main in _mains(asker, entries):
        if found := _probe_entry(lookup, asker, path, paths.join(path, main)):
            return found
    return _probe_file(lookup, asker, paths.child(path, "index"))


def _mains(asker: _Asker, entries: configs.Entries | None) -> list[str]:
    mains = entries.mains if entries else []
    return sorted(mains, key=is_declaration) if asker.is_untyped else mains


def is_declaration(name: str) -> bool:
    return name.endswith((".d.ts", ".d.mts", ".d.cts"))


def _probe_file(lookup: Lookup, asker: _Asker, path: str) -> str | None:
    return next(filter(lookup.is_file, _file_candidates(asker, path)), None)


def _file_candidates(asker: _Asker, path: str) -> Iterator[str]:
    written = next((suffix for suffix in _SOURCES_OF if path.endswith(suffix)), "")
    if not written or asker.is_untyped or is_declaration(written):
        yield path
    attempts = [(path.removesuffix(written), _SOURCES_OF[written])] if written else []
    for stem, suffixes in (*attempts, (path, _ADDED_SUFFIXES)):
        for suffix in sorted(suffixes, key=is_declaration) if asker.is_untyped else suffixes:
            for variant in asker.module_suffixes or ("",):
                yield f"{stem}{variant}{suffix}"


def _probe_entry(lookup: Lookup, asker: _Asker, package: str, path: str) -> str | None:
    """The file that one of a package's entry points means. Its sources win over committed output."""
    if paths.leaves_root(path):
        return None
    found = _unbuilt(lookup, asker, package, path) or (_probe_file(lookup, asker, path) if path else None)
    return found or _probe_file(lookup, asker, paths.child(path, "index"))


def _unbuilt(lookup: Lookup, asker: _Asker, package: str, output: str) -> str | None:
    for source in tsconfig.sources_of(lookup, package, output):
        stem = next(source.removesuffix(suffix) for suffix in _OUTPUT_SUFFIXES if source.endswith(suffix))
        for candidate in (source, stem, paths.child(source, "index")):
            if found := _probe_file(lookup, asker, candidate):
                return found
    return None


def _package_entry(lookup: Lookup, asker: _Asker, package: str, subpath: str) -> Resolved:
    entries = lookup.entry(workspaces.manifest(package), configs.ENTRIES_KEY, workspaces.ENTRIES)
    mains = _mains(asker, entries) if subpath == "." else []
    if entries is not None and entries.exports is not None:
        targets = _targets(asker, entries.exports, subpath)
        # `source` often says what `exports` leaves to the build.
        targets += mains if targets else []
    else:
        targets = [*mains, subpath]
    wanted = [paths.join(package, target) for target in targets]
    for path in wanted:
        if found := _probe_entry(lookup, asker, package, path):
            return Resolved("file", found)
    is_open = entries is None or entries.exports is None
    if is_open and (found := _probe(lookup, asker, wanted[-1], names_folder=True)):
        return Resolved("file", found)
    return Resolved("missing", wanted[0] if wanted else paths.join(package, subpath))


def _targets(asker: _Asker, subpaths: configs.Subpaths, subpath: str) -> list[str]:
    """The targets whose conditions hold, then the others: those lead to sources when nothing is built."""
    match = best_pattern(subpaths, subpath)
    if match is None:
        return []
    holding = {"default", "node", "require" if asker.required else "import", *asker.conditions}
    if not asker.is_untyped:
        holding.add("types")
    choices = sorted(subpaths[match[0]], key=lambda choice: not holding.issuperset(choice.conditions))
    if not choices or choices[0].target is None:
        return []
    return [choice.target.replace("*", match[1]) for choice in choices if choice.target]


def _package_import(lookup: Lookup, asker: _Asker, specifier: str) -> Resolved | None:
    for package in workspaces.enclosing_packages(lookup, asker.folder)[:1]:
        imports = lookup.entry(workspaces.manifest(package), configs.IMPORTS_KEY, _SUBPATHS)
        targets = _targets(asker, imports or {}, specifier)
        for target in targets:
            if not target.startswith((".", "#")):
                return _bare(lookup, asker, None, target)
            if found := _probe_entry(lookup, asker, package, paths.join(package, target)):
                return Resolved("file", found)
        if targets:
            return Resolved("missing", paths.join(package, targets[0]))
    return None
