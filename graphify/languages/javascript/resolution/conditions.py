"""Works out which conditions of `exports` and `imports` hold for an importer, as tsc or Node would."""

from msgspec.msgpack import Decoder

from graphify.languages.javascript.resolution import configs, suffixes, tsconfig, workspaces
from graphify.model import paths
from graphify.model.lookup import Lookup

_FLAG = Decoder(bool)


def holding(
    lookup: Lookup, path: str, config: tsconfig.Config | None, required: bool, dynamic: bool
) -> frozenset[str]:
    module, resolution = (
        "".join(config.get(name)).lower() if config else "" for name in ("module", "moduleResolution")
    )
    is_bundled = resolution == "bundler" or (module == "preserve" and not resolution)
    found = {"default", *(config.get("customConditions") if config else ())}
    if suffixes.is_untyped(lookup, path):
        is_bundled &= config is not None and config.compiles(path)
        # Node has this condition, and the compiler does not.
        found |= set() if is_bundled else {"module-sync"}
    else:
        found.add("types")
        # Under these settings the compiler leaves `import()` as it is, even in a CommonJS file.
        is_kept = module.startswith("node") or module == "preserve" or resolution in ("node16", "nodenext")
        if not (required or (dynamic and is_kept)):
            required = _is_emitted_as_commonjs(lookup, path, module, resolution)
    return frozenset({*found, "require" if required else "import", *(() if is_bundled else ("node",))})


def _is_emitted_as_commonjs(lookup: Lookup, path: str, module: str, resolution: str) -> bool:
    """Tells whether the compiler turns a file's imports into calls of `require`."""
    if not path.endswith((".ts", ".tsx")):
        return path.endswith(".cts")
    if not module.startswith("node") and resolution not in ("node16", "nodenext"):
        return module == "commonjs"
    packages = workspaces.enclosing_packages(lookup, paths.parent(path))[:1]
    return not any(lookup.entry(workspaces.manifest(each), configs.IS_ES_KEY, _FLAG) for each in packages)
