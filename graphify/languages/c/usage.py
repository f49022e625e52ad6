"""The ways in which C and C++ code is in use with no edge to it."""

import re

from graphify.model.usage import CHARACTER, DOUBLE_QUOTED, SLASH_COMMENT, Declaration, Packaging, Usage

# What a loader, a linker script, a parser generator or the standard library finds by name.
_BY_NAME = re.compile(
    r"w?(Win|Dll)Main|wmain|_\w+|Java_\w+|JNI_\w+|PyInit_\w+|luaopen_\w+|LLVMFuzzer\w+|yy(error|wrap|lex)"
    r"|\w+_(IRQ)?Handler|swap|lock|unlock|try_lock|push_back|(de)?allocate|c?r?(begin|end)|what|await_\w+"
)
_EXPORTED = re.compile(r'extern "C"|__attribute__|__declspec|\b\w*(API|EXPORT|EXTERN)\w*\b|\boverride\b')
# A type and a name before a parenthesis, unless it says that the method is called through a base.
# On an indented line, `a * f(` is more likely to be a product.
_PROTOTYPE = (
    r"^(?![ \t]*(?:return|else|case|do|new|throw|emit|co_\w+)\b|.*\b(?:virtual|override|final)\b)"
    r"(?:(?:[\w:<>]+[ \t*&]+)+|[ \t]+(?:[\w<>]+(?:::[\w<>]+)*(?:[ \t]+[*&]*|[*&]+[ \t]*))+)\w+(?=[ \t]*\()"
)


def _is_public(declaration: Declaration) -> bool:
    node = declaration.node
    is_compiled_alone = node.file.endswith((".c", ".cc", ".cpp", ".cxx"))
    return node.kind == "method" or not is_compiled_alone or "static" not in declaration.modifiers


def _is_needed(declaration: Declaration) -> bool:
    node = declaration.node
    return bool(_BY_NAME.fullmatch(node.label) or _EXPORTED.search(node.signature.replace(node.label, "")))


USAGE = Usage(
    comment=SLASH_COMMENT,
    string=f"{DOUBLE_QUOTED}|{CHARACTER}",
    restatement=_PROTOTYPE,
    is_public=_is_public,
    is_needed=_is_needed,
    alternatives="project",
    reflection=r"##|\b(dlsym|GetProcAddress)\(",
    packaging=Packaging(
        manifests=("CMakeLists.txt", "Makefile", "Makefile.am", "meson.build"),
        published=r"\b(lib_LTLIBRARIES|include_HEADERS|install_headers|PUBLIC_HEADER)\b|\.pc\.in\b",
    ),
)
