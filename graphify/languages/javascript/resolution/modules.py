"""Resolves an import specifier."""

from msgspec.msgpack import Decoder

from graphify.languages.javascript.reach import is_built_in
from graphify.languages.javascript.resolution import (
    aliases,
    bundles,
    conditions,
    configs,
    nuxt,
    platforms,
    suffixes,
    tsconfig,
    unknown,
    workspaces,
)
from graphify.languages.javascript.resolution.patterns import best_pattern
from graphify.languages.javascript.resolution.probing import (
    Importer,
    absent,
    main_files,
    probe,
    probe_entry,
    probe_file,
    source_of_output,
)
from graphify.languages.javascript.resolution.records import Resolved, Subpaths
from graphify.model import paths
from graphify.model.lookup import Lookup

_SUBPATHS = Decoder(Subpaths)
_REDIRECTS = Decoder(dict[str, list[str]])


def resolve(lookup: Lookup, path: str, specifier: str, required: bool, dynamic: bool = False) -> Resolved:
    """Returns what a file means by a specifier. Files that import alike, in one folder, share the answer."""
    is_relative, outside = specifier.startswith(("./", "../")), Resolved("external", specifier)
    found = lookup.memo(_importer_at, path, required, dynamic, is_relative, fallback=None)
    return lookup.memo(_resolve, *found, specifier, fallback=outside) if found else outside


def _importer_at(
    lookup: Lookup, path: str, required: bool, dynamic: bool, is_relative: bool
) -> tuple[Importer, tsconfig.Config | None] | None:
    """Returns all that bears on how a file's specifiers are resolved."""
    config = tsconfig.governing(lookup, path)
    importer = Importer(
        paths.parent(path),
        required or path.endswith(".cts"),
        suffixes.is_untyped(lookup, path),
        tuple(config.get("moduleSuffixes")) if config else (),
        frozenset() if is_relative else conditions.holding(lookup, path, config, required, dynamic),
        platforms.platform_of(path),
    )
    return importer, config


def _resolve(lookup: Lookup, importer: Importer, config: tsconfig.Config | None, specifier: str) -> Resolved:
    # A bundler's `?raw` or `?worker` says how to load the file, not which.
    specifier = (specifier.partition("?")[0] or specifier).replace("\\\\", "/").replace("\\", "/")
    if specifier in (".", "..") or specifier.startswith(("./", "../")):
        return _relative(lookup, importer, config, specifier)
    return _bare(lookup, importer, config, specifier)


def _relative(lookup: Lookup, importer: Importer, config: tsconfig.Config | None, specifier: str) -> Resolved:
    wanted = paths.join(importer.folder, specifier)
    candidates = [wanted]
    roots = config.get("rootDirs") if config else []
    if holders := [root for root in roots if not root or wanted.startswith(f"{root}/")]:
        candidates += [paths.join(root, wanted[len(max(holders, key=len)) :]) for root in roots]
    names_folder = specifier.rpartition("/")[2] in ("", ".", "..")
    for candidate in candidates:
        if found := probe(lookup, importer, candidate, names_folder):
            return Resolved("file", found)
    if not paths.leaves_root(wanted):
        for package in workspaces.enclosing_packages(lookup, paths.parent(wanted))[:1]:
            if found := source_of_output(lookup, importer, package, wanted):
                return Resolved("file", found)
    return absent(lookup, importer, candidates)


def _bare(lookup: Lookup, importer: Importer, config: tsconfig.Config | None, specifier: str) -> Resolved:
    """Resolves a specifier that is not relative: an alias, a `#` import, a workspace or a package."""
    rules = _by_tsconfig(config, specifier) if config else []
    for rule in aliases.rewritten(lookup, importer.folder, specifier):
        if not (rule.is_for_tests and _is_package(lookup, importer.folder, specifier)):
            rules.append(rule)
    for target in (target for rule in rules for target in rule.targets):
        if found := _alias_target(lookup, importer, target):
            return Resolved("file", found)
    if specifier.startswith("#") and (imported := _package_import(lookup, importer, specifier)):
        return imported
    name, subpath = workspaces.split_specifier(specifier)
    if (package := workspaces.package_folder(lookup, importer.folder, name)) is not None:
        return _package_entry(lookup, importer, package, subpath)
    if name == "$lib" and (library := _svelte_library(lookup, importer.folder)) is not None:
        wanted = paths.join(library, subpath)
        if found := probe(lookup, importer, wanted):
            return Resolved("file", found)
        rules.append(aliases.Aliased([f"/{wanted}"]))
    return _unfound(lookup, importer, specifier, [rule for rule in rules if not rule.is_search])


def _by_tsconfig(config: tsconfig.Config, specifier: str) -> list[aliases.Aliased]:
    found = []
    if match := best_pattern(config.paths, specifier):
        targets = [f"/{each.replace('*', match.wildcard)}" for each in config.paths[match.pattern]]
        found += [aliases.Aliased(targets, is_search=match.pattern == "*")] if targets else []
    bases = [f"/{paths.join(base, specifier)}" for base in config.get("baseUrl")]
    return [*found, aliases.Aliased(bases, is_search=True)]


def _unfound(lookup: Lookup, importer: Importer, specifier: str, rules: list[aliases.Aliased]) -> Resolved:
    """Returns what stands for a specifier that leads to no file, given the aliases that fit it."""
    outside = Resolved("external", specifier)
    is_own = rules or _looks_like_alias(lookup, importer, specifier)
    if not is_own or unknown.is_generated(specifier) or _is_package(lookup, importer.folder, specifier):
        return outside
    targets = [target for rule in rules for target in rule.targets]
    is_path = any(each.startswith("/") for each in targets)
    leads_to_package = not is_path and any(_is_package(lookup, importer.folder, each) for each in targets)
    if not (is_path or leads_to_package or (targets and unknown.can_be_package(specifier))):
        return Resolved("file" if lookup.is_file(specifier) else "alias", specifier)
    if not targets[0].startswith("/") or "node_modules" in targets[0]:
        return outside
    return absent(lookup, importer, [paths.join("", each) for each in targets if each.startswith("/")])


def _looks_like_alias(lookup: Lookup, importer: Importer, specifier: str) -> bool:
    """Tells whether no package can have such a name, or it is a path in the importer's own package."""
    if ":" in specifier or "!" in specifier:
        return False
    if specifier.startswith("#"):
        # Each of Nuxt's modules may add such a name.
        return nuxt.app_of(lookup, paths.child(importer.folder, "-")) is None
    if not unknown.can_be_package(specifier):
        # webpack reads `~name` as the package.
        return not (specifier.startswith("~") and _is_package(lookup, importer.folder, specifier[1:]))
    if "/" not in specifier or specifier.startswith("/") or _is_package(lookup, importer.folder, specifier):
        return False
    own = specifier.removeprefix("@")
    packages = workspaces.enclosing_packages(lookup, importer.folder)[:1]
    places = (paths.join(package, each) for package in packages for each in (own, f"src/{own}"))
    return any(probe(lookup, importer, each) for each in places)


def _is_package(lookup: Lookup, folder: str, specifier: str) -> bool:
    """Tells whether a specifier names a dependency or a part of Node, and no package of the repository."""
    name = workspaces.split_specifier(specifier)[0]
    if workspaces.package_folder(lookup, folder, name) is not None:
        return False
    return is_built_in(name) or workspaces.declared_dependency(lookup, folder, name) is not None


def _alias_target(lookup: Lookup, importer: Importer, target: str) -> str | None:
    """Returns the file that an alias leads to, by a path from the root or by a package of the repository."""
    if target.startswith("/"):
        return None if "node_modules" in target else probe(lookup, importer, paths.join("", target or "."))
    name, subpath = workspaces.split_specifier(target)
    package = workspaces.package_folder(lookup, importer.folder, name)
    entry = None if package is None else _package_entry(lookup, importer, package, subpath)
    return entry.name if entry and entry.kind == "file" else None


def _svelte_library(lookup: Lookup, folder: str) -> str | None:
    """Returns the folder of `$lib`. SvelteKit maps it in a generated tsconfig, which git ignores."""
    if workspaces.declared_dependency(lookup, folder, "@sveltejs/kit") is None:
        return None
    return paths.child(workspaces.enclosing_packages(lookup, folder)[0], "src/lib")


def _package_entry(lookup: Lookup, importer: Importer, package: str, subpath: str) -> Resolved:
    entries = lookup.entry(workspaces.manifest(package), configs.ENTRIES_KEY, workspaces.ENTRIES)
    mains = main_files(importer, entries) if subpath == "." else []
    if entries is not None and entries.exports is not None:
        targets = _targets(importer, entries.exports, subpath)
        # `source` often says what `exports` leaves to the build.
        targets += mains if targets else []
    else:
        targets = [*_for_types(lookup, importer, package, mains, subpath), *mains, subpath]
    wanted = [paths.join(package, target) for target in targets]
    for path in wanted:
        if found := probe_entry(lookup, importer, package, path):
            return Resolved("file", found)
    is_open = entries is None or entries.exports is None
    if is_open and (found := probe(lookup, importer, wanted[-1], names_folder=True)):
        return Resolved("file", found)
    main = bundles.main_source(lookup, package) if subpath == "." else None
    if main and (found := probe_file(lookup, importer, main)):
        return Resolved("file", found)
    return absent(lookup, importer, wanted or [paths.join(package, subpath)])


def _for_types(lookup: Lookup, importer: Importer, package: str, mains: list[str], subpath: str) -> list[str]:
    """Returns where a package's `typesVersions` sends the compiler."""
    if importer.is_untyped:
        return []
    redirects = lookup.entry(workspaces.manifest(package), configs.TYPES_VERSIONS_KEY, _REDIRECTS) or {}
    wanted = paths.join("", [*mains, "index"][0] if subpath == "." else subpath)
    match = best_pattern(redirects, wanted)
    return [each.replace("*", match.wildcard) for each in redirects[match.pattern]] if match else []


def _targets(importer: Importer, subpaths: Subpaths, subpath: str) -> list[str]:
    """Returns the targets whose conditions hold, then the others, which may lead to unbuilt sources."""
    match = best_pattern(subpaths, subpath)
    if match is None:
        return []
    holding = importer.conditions
    choices = sorted(subpaths[match.pattern], key=lambda choice: not holding.issuperset(choice.conditions))
    if not choices or choices[0].target is None:
        return []
    return [choice.target.replace("*", match.wildcard) for choice in choices if choice.target]


def _package_import(lookup: Lookup, importer: Importer, specifier: str) -> Resolved | None:
    """Resolves `#name` by the `imports` of the nearest package.json."""
    for package in workspaces.enclosing_packages(lookup, importer.folder)[:1]:
        imports = lookup.entry(workspaces.manifest(package), configs.IMPORTS_KEY, _SUBPATHS)
        targets = _targets(importer, imports or {}, specifier)
        for target in targets:
            if not target.startswith((".", "#")):
                return _bare(lookup, importer, None, target)
            if found := probe_entry(lookup, importer, package, paths.join(package, target)):
                return Resolved("file", found)
        if targets:
            return absent(lookup, importer, [paths.join(package, target) for target in targets])
    return None
