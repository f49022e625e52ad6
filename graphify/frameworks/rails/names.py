"""Turns the names of classes, files and tables into each other, by the project's own inflections too."""

from graphify.languages.ruby.constants import homes_of
from graphify.languages.ruby.reading import RubyCode
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm import english
from graphify.toolkit.spelling import snake_case, studly_case


@derived_table(dict[str, str])
def _inflections(lookup: Lookup) -> dict[str, dict[str, str]]:
    """Holds the plurals by their singulars, and the acronyms by their lower case."""
    code = RubyCode(lookup)

    def words(name: str) -> list[list[str]]:
        calls = [call for call in code.invocations(name) if "config/" in call.path]
        return [
            [text for one in call.arguments() for item in (one, *one.items()) if (text := item.text())]
            for call in calls
        ]

    plurals = {pair[0]: pair[1] for pair in words("irregular") if len(pair) == 2}
    plurals |= {word: word for listed in words("uncountable") for word in listed}
    return {"plurals": plurals, "acronyms": {one.lower(): one for each in words("acronym") for one in each}}


def plural(lookup: Lookup, name: str) -> str:
    return english.plural(name, lookup.derived(_inflections, (), "plurals"))


def singular(lookup: Lookup, name: str) -> str:
    return english.singular(name, lookup.derived(_inflections, (), "plurals"))


def camelize(lookup: Lookup, path: str) -> str:
    """Returns `Admin::LineItem` for `admin/line_item`."""
    acronyms = lookup.derived(_inflections, (), "acronyms") or {}
    parts = [part.split("_") for part in path.split("/")]
    return "::".join("".join(acronyms.get(one, studly_case(one)) for one in part) for part in parts)


def underscore(lookup: Lookup, name: str) -> str:
    """Returns `admin/line_item` for `Admin::LineItem`."""
    for lower, acronym in (lookup.derived(_inflections, (), "acronyms") or {}).items():
        name = name.replace(acronym, lower.capitalize())
    return snake_case(name).replace("::", "/")


def class_at(lookup: Lookup, path: str) -> str:
    """Returns the class that is loaded from a path such as `admin/users_controller`, if there is one."""
    name = camelize(lookup, path)
    return name if any(home.path for home in homes_of(lookup, name)) else ""


def application_of(path: str) -> str:
    """Returns the folder, with its slash, of the application or engine that a file is part of."""
    for folder in ("/app/views/", "/app/", "/config/", "/db/", "/spec/", "/test/", "/lib/"):
        if folder in f"/{path}":
            return path[: f"/{path}".rindex(folder)]
    return ""
