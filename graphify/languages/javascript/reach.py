"""Says how this language's code can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

# An argument that starts with a name or a folder is followed as a string.
_COMPUTED = r"""\((?>(\s|/\*.*?\*/|//.*)*)(?!["'`][^$"'`]|\))"""
_BUILT_IN = (
    "assert|async_hooks|buffer|child_process|cluster|console|constants|crypto|dgram|dns|events|fs|http|http2"
    "|https|module|net|os|path|perf_hooks|process|querystring|readline|stream|string_decoder|timers|tls|tty"
    "|url|util|v8|vm|worker_threads|zlib"
)


def is_built_in(package: str) -> bool:
    """Tells whether a name is that of one of Node's own modules."""
    return package.startswith("node:") or package in _BUILT_IN.split("|")


REACH = Reach(
    manifests=("package.json",),
    # Prisma's client is generated from its schema, and raw SQL depends on that with no edge.
    locks=(
        "package-lock.json",
        "yarn.lock",
        "pnpm-*.yaml",
        "bun.lock*",
        ".npmrc",
        "tsconfig*.json",
        "*.prisma",
    ),
    loads_by_path=True,
    standard_bases=r"ext:\w+:(\w+[.:])?(\w*Error|Array|Event\w*|Map|Set)",
    computed_loads=(rf"require(?<![\w.]require){_COMPUTED}", rf"import(?<![\w.]import){_COMPUTED}"),
    starts_programs=(
        "child_process",
        "execa",
        r"Bun\.spawn",
        r"Deno\.Command",
        r"\.goto\(",
        r"\.visit\(",
        "webdriver",
    ),
    specifiers=(
        rf"""(?:from|import|require)[\s(]*["'](?!(?:{_BUILT_IN})(?:/promises|/strict)?["'])"""
        r"""([^"'./:][^"':\n]*)["']"""
    ),
    auto_imports=True,
    mock_folder="__mocks__",
)
