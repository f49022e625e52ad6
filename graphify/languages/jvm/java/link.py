"""Java's linker."""

from functools import partial

from graphify.languages.jvm.doubts import may_exist
from graphify.model.code import SourceFile
from graphify.model.ids import external
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.link import Linker
from graphify.toolkit.typed.records import WILDCARD

from .names import find_qualified, is_project_package
from .rules import Java


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> SourceFile | None:
    rules = Java(lookup)
    linker = Linker(rules, path, body, links)
    linker.link()
    # A package has no node, so its import stands for the files that are used through it.
    for imported, line in linker.body.imports:
        package = ".".join(imported.parts)
        if imported.name != WILDCARD or find_qualified(rules, path, imported.parts).form != "namespace":
            continue
        used = [type.path for type in linker.named if type.name == f"{package}.{type.definition}"]
        linker.import_files(used, line)
        if not used and not is_project_package(rules, package):
            linker.add_import(external("java", package), line)
    links.doubt(partial(may_exist, lookup))
    return linker.source_file()
