"""The ways in which JavaScript and TypeScript code is in use with no edge to it."""

import re
from collections.abc import Collection, Iterator

from msgspec import msgpack

from graphify.languages.javascript.resolution import configs
from graphify.languages.javascript.resolution.records import Entries
from graphify.model import paths
from graphify.model.settings import Limits
from graphify.model.usage import DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENT, Declaration, Packaging, Usage

_MODULE = r"(?m:^[ \t]*(import|export)\b)|\brequire\(|\bmodule\.exports\b|\bexports\.\w"
# What the language and its hosts call on any object that they are handed.
_PROTOCOLS = re.compile(r"handleEvent|next|return|throw|pull|start|transform|flush|cancel|abort|write|close")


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
    interface = configs.package(manifest.encode(), Limits()).interface
    entries = msgpack.decode(interface[configs.ENTRIES_KEY], type=Entries)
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


USAGE = Usage(
    # After a colon or a backslash, two slashes are part of a URL in markup or of a regular expression.
    comment=rf"(?<![:\\])(?:{SLASH_COMMENT})|<!--(?s:.*?)-->",
    string=rf"{DOUBLE_QUOTED}|{SINGLE_QUOTED}|`(?:[^`\\]|\\(?s:.))*+`",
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
    computed_call=r"\b(this|window|globalThis|exports)\[[\w$.]+\](\(|\.(call|apply)\()",
    packaging=Packaging(
        manifests=("package.json",),
        private=r'"private"\s*:\s*"?true',
        library_by_default=False,
        entry_files=_entry_files,
    ),
)
