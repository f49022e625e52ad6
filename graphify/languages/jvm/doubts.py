"""Tells which placeholders generated code, another language or a library may account for."""

import re

from graphify.model import ids, paths
from graphify.model.lookup import Lookup

# The folders of a source set from which a build makes classes that we do not read.
_OTHER_SOURCES = re.compile(
    r"aidl|antlr\d?|aspect|avro|clojure|codegen|gen.*|graphql|groovy|idl|java[-\w]+|jflex|jjtree|openapi"
    r"|kotlin[-\w]+|proto(buf)?|scala|schemas?|sqldelight|swagger|templates|thrift|wsdl|xjb|xsd"
)
_OTHER_LANGUAGES = (".scala", ".groovy")
_SUFFIXES = (".java", ".kt")
# How annotation processors name what they make of a class. The group is the name of that class.
_DERIVED_NAMES = (
    r"(?:Q|Dagger|Immutable|Modifiable|[A-Z][A-Za-z]*_)([A-Z]\w*)",
    r"(\w+?)(?:_\w*|Impl|Builder|Assert|Fluent)",
)
_MADE_BY_BUILDS = r"R|BR|BuildConfig|\w+(Binding|Grpc|OuterClass|OrBuilder)"


def may_exist(lookup: Lookup, placeholder: str) -> bool:
    """Tells whether a type that no source declares may be there when the project is compiled."""
    home = ids.path_of(placeholder)
    if lookup.is_file(home):
        return False
    # The placeholder of a top-level function of Kotlin's has the folder of its package for a path.
    is_type, name = home.endswith(_SUFFIXES), ids.short_name(placeholder).partition(".")[0]
    folder = paths.parent(home) if is_type else "" if home == "." else home
    has_sources = any(lookup.with_suffix(folder, suffix) for suffix in _SUFFIXES)
    # A package with no source at all may be generated, or belong to a library of the same makers.
    if not has_sources or lookup.is_ignored(home) or _is_derived(lookup, name):
        return True
    if any(lookup.with_suffix(folder, suffix) for suffix in _OTHER_LANGUAGES):
        return True
    sources = [above for above in paths.ancestors(home) if paths.name(above) == "src"]
    return any(lookup.memo(_has_other_sources, each, fallback=False) for each in sources[-1:])


def _is_derived(lookup: Lookup, name: str) -> bool:
    matches = filter(None, (re.fullmatch(pattern, name) for pattern in _DERIVED_NAMES))
    sources = (match[1] + suffix for match in matches for suffix in _SUFFIXES)
    return bool(re.fullmatch(_MADE_BY_BUILDS, name)) or any(map(lookup.named, sources))


def _has_other_sources(lookup: Lookup, sources: str) -> bool:
    """Tells whether `src` has a folder such as `main/proto` or `test/scala`, whose classes we do not see."""
    source_sets = (paths.child(sources, name) for name in ("main", "test"))
    return any(_OTHER_SOURCES.fullmatch(name) for folder in source_sets for name in lookup.children(folder))
