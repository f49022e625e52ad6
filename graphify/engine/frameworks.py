"""Finds the frameworks that a project uses, and lets each add to the links of a file."""

from collections.abc import Callable

from graphify.model.code import SourceFile
from graphify.model.facts import Facts
from graphify.model.formats import Format
from graphify.model.frameworks import USES, Framework, load
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.registry.formats import optional_formats
from graphify.registry.frameworks import all_frameworks

# The key of `switched_on` for the frameworks of every language.
EVERY_LANGUAGE = ""


@derived_table(list[str])
def switched_on(lookup: Lookup) -> dict[str, list[str]]:
    """Lists, by language, the frameworks that some file imports."""
    table: dict[str, list[str]] = {}
    for framework in all_frameworks():
        if lookup.is_declared(USES + framework.name):
            for language in (EVERY_LANGUAGE, *framework.languages, *dict(framework.other_languages)):
                table.setdefault(language, []).append(framework.name)
    return table


def link_own_passes(
    path: str, format: Format, bodies: dict[str, bytes], lookup: Lookup, links: Links
) -> None:
    """Links what the frameworks' own passes found in a file."""
    for framework in all_frameworks() if bodies else ():
        own_pass = framework.markup if format.is_markup else framework.own_pass
        if own_pass and framework.name in bodies:
            if format.is_markup and not lookup.is_declared(USES + framework.name):
                continue
            added = Links()
            load(own_pass.linker)(path, bodies[framework.name], lookup, added)
            links.absorb(added, framework.name)


def is_foreign_markup(format: Format, facts: Facts, lookup: Lookup) -> bool:
    """Tells whether only frameworks that are not switched on can read an HTML file."""
    readers = facts.framework_bodies if format.is_markup and not facts.body else ()
    return bool(readers) and not any(lookup.is_declared(USES + name) for name in readers)


def reads(framework: Framework, format: Format) -> bool:
    """Tells whether a framework gives meaning to the files of an optional format."""
    languages = (*framework.languages, *dict(framework.other_languages))
    return format.language in languages or (format.is_markup and bool(framework.markup))


def optional_formats_in_use(is_declared: Callable[[str], bool]) -> set[Format]:
    """Returns the optional formats that some framework of the project reads."""
    return {
        format
        for format in optional_formats()
        for framework in all_frameworks()
        if reads(framework, format) and is_declared(USES + framework.name)
    }


def linkers_for(format: Format, is_declared: Callable[[str], bool]) -> list[str]:
    """Names the linker of a format, and those of the project's frameworks for its language."""
    frameworks = [one for one in all_frameworks() if format.framework_language in one.languages]
    added = [linker for one in frameworks if is_declared(USES + one.name) for linker in one.linkers]
    return [format.linker, *added] if format.linker else []


def link_frameworks(file: SourceFile, facts: Facts, language: str, links: Links) -> None:
    # What the linker of a template gives is no `SourceFile`.
    if isinstance(file, SourceFile):
        file.definitions = facts.definitions
    for framework in file.lookup.frameworks(language):
        added = Links()
        other = dict(framework.other_languages).get(language)
        if framework.routes and not other:
            from graphify.toolkit.web.routes import link_declared

            link_declared(file, facts.definitions, framework.name, added)
        for linker in (other,) if other else framework.linkers:
            load(linker)(file, added)
        links.absorb(added, framework.name)
