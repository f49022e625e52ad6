"""Finds the frameworks that a project uses, and lets each add to the links of a file."""

from graphify.model.code import SourceFile
from graphify.model.frameworks import USES, load
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.registry.frameworks import all_frameworks

# The key of `switched_on` for the frameworks of every language.
EVERY_LANGUAGE = ""


@derived_table(list[str])
def switched_on(lookup: Lookup) -> dict[str, list[str]]:
    """Lists, by language, the frameworks that some file imports."""
    table: dict[str, list[str]] = {}
    for framework in all_frameworks():
        if lookup.is_declared(USES + framework.name):
            for language in (EVERY_LANGUAGE, *framework.languages):
                table.setdefault(language, []).append(framework.name)
    return table


def link_own_passes(path: str, bodies: dict[str, bytes], lookup: Lookup, links: Links) -> None:
    """Links what the frameworks' own passes found in a file."""
    for framework in all_frameworks() if bodies else ():
        if framework.own_pass and framework.name in bodies:
            added = Links()
            load(framework.own_pass.linker)(path, bodies[framework.name], lookup, added)
            links.absorb(added, framework.name)


def link_frameworks(file: SourceFile, language: str, links: Links) -> None:
    for framework in file.lookup.frameworks(language):
        added = Links()
        if framework.routes:
            from graphify.toolkit.routes import link_declared

            link_declared(file, framework.name, added)
        for linker in framework.linkers:
            load(linker)(file, added)
        links.absorb(added, framework.name)
