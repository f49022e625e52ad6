"""Lists the files that this language reads. It is imported at every start, so it imports nothing heavy."""

from graphify.languages.javascript.reach import REACH
from graphify.languages.javascript.suites import SUITE
from graphify.model.formats import Conventions, Format

# A framework that serves any script lists all of these.
LANGUAGES = ("javascript", "typescript", "vue", "svelte", "astro")

SETTINGS_IN_JSON = (".babelrc", ".babelrc.json", "babel.config.json", "jest.config.json", "tsup.config.json")

_HERE = "graphify.languages.javascript"
_PARSERS = ("tree_sitter", "tree_sitter_javascript", "tree_sitter_typescript")
_CONVENTIONS = Conventions(
    folder_modules=("index",),
    stub_suffixes=(".d.ts", ".d.mts", ".d.cts"),
    constructors=("constructor",),
    implicit_members=r"\[.*|then|toJSON|toString|valueOf",
    entry_points=("default",),
    ambient_names=(
        r"AbortController|Blob|Buffer|Event(Target)?|File|FormData|Headers|(Weak)?(Map|Set)|Promise"
        r"|(Readable|Writable|Transform)Stream|Text(De|En)coder|URL(SearchParams)?|WebSocket|atob|btoa"
        r"|Request|Response|crypto|fetch|queueMicrotask|set(Immediate|Interval|Timeout)|structuredClone"
        r"|describe|expect|it|test"
        r"|Awaited|Exclude|Extract|NoInfer|NonNullable|Omit|Partial|Pick|Readonly|Record|Required|ReturnType"
    ),
    fixed_arity=("typescript",),
    unchecked_calls=("javascript",),
    expects_error="@ts-(expect-error|ignore)",
    lenient_await=True,
    inert_bases=r"ext:\w+:(\w*Error|Map|Set|Array)",
    usage="graphify.languages.javascript.usage",
    members="graphify.languages.javascript.member_rules",
    tests=SUITE,
    reach=REACH,
)


def _script(name: str, language: str, extractor: str, *suffixes: str) -> Format:
    code = f"{_HERE}.extraction.{extractor}", f"{_HERE}.linker:link"
    return Format(
        name,
        language,
        *code,
        suffixes,
        parsers=_PARSERS,
        code=f"{_HERE}.reading:ScriptCode",
        conventions=_CONVENTIONS,
    )


_CONFIGS = f"{_HERE}.resolution.configs"

FORMATS: tuple[Format, ...] = (
    _script("minified", "javascript", "script:minified", ".min.js", ".min.mjs", ".min.cjs"),
    _script("javascript", "javascript", "script:javascript", ".js", ".jsx", ".mjs", ".cjs"),
    _script("typescript", "typescript", "script:typescript", ".ts", ".mts", ".cts"),
    _script("tsx", "typescript", "script:tsx", ".tsx"),
    _script("vue", "vue", "components:vue", ".vue"),
    _script("svelte", "svelte", "components:svelte", ".svelte"),
    _script("astro", "astro", "components:astro", ".astro"),
    Format("package.json", "json", f"{_CONFIGS}:package", names=("package.json",), manifest_of="javascript"),
    Format("pnpm-workspace", "yaml", f"{_CONFIGS}:pnpm_workspace", names=("pnpm-workspace.yaml",)),
    Format(
        "tool settings",
        "json",
        f"{_HERE}.configuration.extract:json_settings",
        names=SETTINGS_IN_JSON,
        parsers=_PARSERS,
    ),
    Format("tsconfig", "json", f"{_CONFIGS}:tsconfig", suffixes=(".json", ".jsonc"), on_demand=True),
)
