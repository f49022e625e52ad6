"""Tells which placeholders the build may account for, by a library, a generator or an include folder."""

from graphify.model import ids, paths
from graphify.model.lookup import Lookup

_BUILD_FILES = frozenset(
    {"BUILD", "BUILD.bazel", "BUILD.gn", "CMakeLists.txt", "Cargo.toml", "GNUmakefile", "Kbuild", "Makefile"}
    | {"Makefile.am", "Makefile.in", "SConstruct", "binding.gyp", "build.zig", "configure", "configure.ac"}
    | {"go.mod", "makefile", "meson.build", "platformio.ini", "premake5.lua", "setup.py", "xmake.lua"}
    | {
        "BUCK",
        "build.bat",
        "build.ninja",
        "build.sh",
        "justfile",
        "package.json",
        "pyproject.toml",
        "wscript",
    }
)
_BUILD_SUFFIXES = (
    ".gradle",
    ".ino",
    ".mk",
    ".podspec",
    ".pro",
    ".sln",
    ".uproject",
    ".vcxproj",
    ".xcodeproj",
)
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")


def may_exist(lookup: Lookup, path: str, placeholder: str) -> bool:
    """Tells whether what the file at `path` refers to may be there when the program is built.

    Build files are not read, so where there is one, only a broken pair of header and source is sure.
    """
    home, name = ids.path_of(placeholder), ids.qualified_name(placeholder)
    if not name and lookup.named(paths.name(home)):
        return True
    if not any(lookup.memo(_has_build_file, folder, fallback=True) for folder in paths.ancestors(path)):
        return False
    stem = home.removesuffix(paths.suffix(home))
    if name:
        # In C++ a generator may define a declared member. A name in capitals is likely a macro's work.
        is_plain = name.isidentifier() and not name.isupper()
        return not (is_plain and home.endswith(".h") and lookup.is_file(stem + ".c"))
    has_source = any(lookup.is_file(stem + suffix) for suffix in _SOURCE_SUFFIXES)
    has_template = any(lookup.named(paths.name(home) + suffix) for suffix in (".in", ".cmake", ".cmake.in"))
    return has_template or not has_source or paths.suffix(home) not in (".h", ".hh", ".hpp", ".hxx")


def _has_build_file(lookup: Lookup, folder: str) -> bool:
    return any(name in _BUILD_FILES or name.endswith(_BUILD_SUFFIXES) for name in lookup.children(folder))
