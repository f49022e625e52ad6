"""The ways in which JavaScript and TypeScript code is in use with no edge to it."""

import re
from collections.abc import Collection, Iterator

from graphify.languages.javascript.resolution import configs, unknown
from graphify.model import paths
from graphify.model.usage import DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENT, Declaration, Packaging, Usage

_MODULE = r"(?m:^[ \t]*(import|export)\b)|\brequire\(|\bmodule\.exports\b|\bexports\.\w"
# What the language and its hosts call on any object that they are handed.
_PROTOCOLS = re.compile(r"handleEvent|next|return|throw|pull|start|transform|flush|cancel|abort|write|close")
_NODE_MODULES = re.compile(
    r"(node|bun|npm|jsr|https?):.*|assert|buffer|child_process|cluster|console|crypto|dgram|dns|events|fs"
    r"|http[2s]?|module|net|os|path|perf_hooks|process|querystring|readline|stream|timers|tls|tty|url|util|v8"
    r"|vm|worker_threads|zlib"
)
# `[item.type]`, after a name that may have a cast. A literal or an empty pair is no computed key.
_COMPUTED_KEY = r"(?: as [^()\n]+\))?(?:\?\.)?\[[A-Za-z_$](?>(?:[^\[\]\n]++|\[[^\[\]\n]*\])*)\]"
_OWN_MEMBER = rf"\b(?:this(?:\.constructor)?|window|globalThis|exports){_COMPUTED_KEY}"
_CALLED = r"(?: as [^\n]+?\))?!?(?:(?:\?\.)?\(|\??\.(?:call|apply|bind)\()"


def _is_public(declaration: Declaration) -> bool:
    node, line = declaration.node, declaration.line
    before = line.partition(node.label)[0]
    if node.kind == "method":
        return not node.label.startswith("#") and "private" not in before.split()
    code, name = "\n".join(declaration.lines), re.escape(node.label)
    listed = rf"\bexport\s*(\{{[^}}]*|default\s+|=\s*)(?<![\w$]){name}(?![\w$])"
    # The functions of a classic script are global.
    return "export" in before or bool(re.search(listed, code)) or not re.search(_MODULE, code)


def _is_needed(declaration: Declaration) -> bool:
    node = declaration.node
    before = declaration.line.partition(node.label)[0]
    if node.kind == "method":
        return "override" in before.split() or bool(_PROTOCOLS.fullmatch(node.label))
    # A function that is a value in an expression, or is assigned to a property, has been handed on.
    is_handed_on = re.search(r"([(,=:]|\breturn)\s*(async\s+)?function\W*$|(?<!exports)\.$", before)
    return bool(is_handed_on) or "declare" in before.split()


def _entries(manifest: str) -> list[str]:
    """Returns the paths that a package.json gives for others to import."""
    entries = configs.entries_in(manifest.encode())
    exports = [choice.target for choices in (entries.exports or {}).values() for choice in choices]
    return [*entries.mains, *filter(None, exports)]


def _entry_files(manifest: str, text: str, files: Collection[str]) -> Iterator[str]:
    """Yields the sources of what a package offers. `dist/esm/a/b.js` may be built from `src/a/b.ts`."""
    folder = paths.parent(manifest)
    stems = set()
    for entry in _entries(text):
        parts = re.sub(r"(\.(d|min|esm?|cjs|umd))*\.\w+$", "", paths.join("", entry)).split("/")
        # A wildcard alone would match every file of the package, which only the whole path can mean.
        stems |= {"/".join(parts[at:]) for at in range(len(parts)) if at < 2 or parts[at] != "*"}
    if stems:
        choices = "|".join(re.escape(stem).replace(r"\*", ".*") for stem in sorted({*stems, "index"}))
        start = re.escape(paths.child(folder, ""))
        source = re.compile(rf"{start}((src|lib|source)/)?({choices})(/index)?\.\w+")
        yield from filter(source.fullmatch, files)


def _may_be_own(external: str, path: str, manifests: str) -> bool:
    """Tells whether it comes from neither the runtime nor a package that the project depends on."""
    name = external.removeprefix("ext:js:")
    if unknown.is_generated(name):
        return False
    steps = name.split("/")[: 1 + name.startswith("@")]
    # A package's name may have dots, as in `chart.js`, so any of them may be where it ends.
    parts = "/".join(steps).split(".")
    packages = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    is_declared = any(each and f'"{each}":' in manifests for each in packages)
    return not (is_declared or _NODE_MODULES.fullmatch(parts[0]))


USAGE = Usage(
    # After a colon or a backslash, two slashes are part of a URL in markup or of a regular expression.
    comment=rf"(?<![:\\])(?:{SLASH_COMMENT})|<!--(?s:.*?)-->",
    string=rf"{DOUBLE_QUOTED}|{SINGLE_QUOTED}|`(?>(?:[^`\\]++|\\(?s:.))*)`",
    has_banners=True,
    restatement=r"\bexport\s*\{(?:(?!\bas\b)[^}])*\}(?!\s*from)|\bexport\s+default\s+[\w$]+;?$",
    is_public=_is_public,
    is_needed=_is_needed,
    private_to_file=True,
    has_object_methods=True,
    duck_typing=True,
    loads_files=True,
    main_export=r"\bexport\s+default\b|\bas\s+default\b",
    script=rf"\A(?!(?s:.*?)(?:{_MODULE}))",
    module_alias=r"\*\s*as\s+([\w$]+)|([\w$]+)\s*=\s*require\([^)]*\)(?!\.)|require\([^)]*\)\s*[,)(]",
    reflection=r"""[\w$)]\[[^\]\n]*["'`+]|\]\(|\bgetOwnPropertyNames\(""",
    # The member is called at once, or is kept in a variable that is soon called.
    computed_call=rf"{_OWN_MEMBER}{_CALLED}"
    rf"|\b(?:const|let|var) ([\w$]+)[^=\n]*= \(?{_OWN_MEMBER}(?=(?s:.{{0,400}}?)\b\1{_CALLED})",
    computed_member=rf"(?<![\w$])([A-Z][\w$]*+){_COMPUTED_KEY}",
    may_be_own=_may_be_own,
    packaging=Packaging(
        manifests=("package.json",),
        private=r'"private"\s*:\s*"?true',
        library_by_default=False,
        entry_files=_entry_files,
    ),
)
